//! Counting a model's tokens without its vocabulary.

use std::fmt;
use std::sync::Arc;

/// Estimates how many tokens `text` costs a model, erring high.
fn estimate(text: &str) -> usize {
    let mut meter = Meter::default();
    text.chars().map(|c| meter.cost(c)).sum::<usize>().div_ceil(TOKEN)
}

/// Counts tokens: by default with an estimate that errs high, or with the host's own tokenizer.
#[derive(Clone, Default)]
pub struct TokenCounter(Option<Arc<CountFn>>);

type CountFn = dyn Fn(&str) -> usize + Send + Sync;

impl TokenCounter {
    /// A counter that calls `count`.
    pub fn new(count: impl Fn(&str) -> usize + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(count)))
    }

    /// The tokens in `text`.
    pub fn count(&self, text: &str) -> usize {
        self.0.as_ref().map_or_else(|| estimate(text), |count| count(text))
    }

    /// The longest start of `text` that has at most `max` tokens.
    pub fn cut<'a>(&self, text: &'a str, max: usize) -> &'a str {
        let start = |len| &text[..text.floor_char_boundary(len)];
        // Doubling first keeps the work in step with the result, however long the text is.
        let (mut fits, mut too_long) = (0, max.saturating_mul(4).max(16));
        while self.count(start(too_long)) <= max {
            if too_long >= text.len() {
                return text;
            }
            (fits, too_long) = (too_long, too_long * 2);
        }
        too_long = too_long.min(text.len());
        while too_long - fits > 1 {
            let middle = fits.midpoint(too_long);
            if self.count(start(middle)) <= max {
                fits = middle;
            } else {
                too_long = middle;
            }
        }
        start(fits)
    }

    /// Whether `text` has at most `max` tokens. It does not count all of a long text.
    #[doc(hidden)]
    pub fn fits(&self, text: &str, max: usize) -> bool {
        self.cut(text, max).len() == text.len()
    }

    /// The most items, from 1 to `items`, that `render` shows in `max` tokens, and that text.
    ///
    /// The whole text is measured each time, since tokens do not add up across a seam.
    #[doc(hidden)]
    pub fn fit_items(
        &self,
        items: usize,
        max: usize,
        render: impl Fn(usize) -> String,
    ) -> Option<(usize, String)> {
        let (mut best, mut too_many) = ((0, String::new()), items + 1);
        while too_many - best.0 > 1 {
            let count = best.0.midpoint(too_many);
            match render(count) {
                text if self.fits(&text, max) => best = (count, text),
                _ => too_many = count,
            }
        }
        (best.0 > 0).then_some(best)
    }

    /// The longest start of `text` that `frame` shows in `max` tokens, as with a notice of the cut;
    /// and that start in its frame.
    #[doc(hidden)]
    pub fn fit_text<'a>(
        &self,
        text: &'a str,
        max: usize,
        frame: impl Fn(&str) -> String,
    ) -> Option<(&'a str, String)> {
        let start = |len| &text[..text.ceil_char_boundary(len)];
        let (len, framed) =
            self.fit_items(self.cut(text, max).len(), max, |len| frame(start(len)))?;
        Some((start(len), framed))
    }
}

impl fmt::Debug for TokenCounter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0.is_some() { "TokenCounter(host)" } else { "TokenCounter(estimate)" })
    }
}

/// Costs are in sixteenths of a token.
const TOKEN: usize = 16;

/// Estimates byte-pair encoding one character at a time. The first letter of a word costs a token,
/// and long words, capitals and runs of consonants cost more.
#[derive(Default)]
struct Meter {
    previous: char,
    /// How many letters, digits or equal characters came before this one.
    run: usize,
    consonants: usize,
}

impl Meter {
    #[inline]
    fn cost(&mut self, c: char) -> usize {
        let previous = std::mem::replace(&mut self.previous, c);
        let continues = match c {
            'a'..='z' => previous.is_ascii_alphabetic(),
            'A'..='Z' => previous.is_ascii_uppercase(),
            '0'..='9' => previous.is_ascii_digit(),
            _ => previous == c,
        };
        self.run = if continues { self.run + 1 } else { 0 };
        match c {
            'a'..='z' | 'A'..='Z' => self.letter(c),
            '0'..='9' if previous == ' ' => 2 * TOKEN,
            '0'..='9' if self.run.is_multiple_of(3) => TOKEN,
            '0'..='9' => 0,
            ' ' if self.run == 0 => 0,
            ' ' if self.run == 1 => TOKEN,
            ' ' => 1,
            '\n' | '\t' | '-' | '=' | '#' | '*' | '`' | '.' | '_' | '/' if continues => 6,
            '\0'..='\x7f' => TOKEN,
            _ => wide_cost(c),
        }
    }

    #[inline]
    fn letter(&mut self, c: char) -> usize {
        let is_vowel = matches!(c.to_ascii_lowercase(), 'a' | 'e' | 'i' | 'o' | 'u' | 'y');
        let before = if self.run == 0 { 0 } else { self.consonants };
        self.consonants = if is_vowel { 0 } else { before + 1 };
        match self.run {
            0 => TOKEN,
            _ if self.consonants > 3 || c.is_ascii_uppercase() => 10,
            _ if matches!(c, 'j' | 'k' | 'q' | 'x' | 'z') => 10,
            1..=3 => 0,
            4..=11 => 6,
            _ => 9,
        }
    }
}

fn wide_cost(c: char) -> usize {
    match c as u32 {
        0x0410..=0x042F => 20,     // Russian capitals
        0x0430..=0x044F => 10,     // Russian
        0x00A0..=0x00FF => 20,     // Western European letters and signs
        0x0370..=0x03FF => 20,     // Greek
        0x0590..=0x06FF => 22,     // Hebrew and Arabic
        0x0900..=0x097F => 24,     // Devanagari
        0x0E00..=0x0E7F => 20,     // Thai
        0x1E00..=0x1EFF => 24,     // Vietnamese
        0x2010..=0x2027 => 20,     // dashes and quotation marks
        0x3000..=0x30FF => 20,     // CJK punctuation and kana
        0x4E00..=0x9FFF => 28,     // Han
        0xAC00..=0xD7A3 => 28,     // Hangul
        0xFF01..=0xFF1F => 20,     // full-width punctuation
        _ => c.len_utf8() * TOKEN, // no byte costs more than a token
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_is_the_longest_valid_start_that_fits() {
        let by_bytes = TokenCounter::new(str::len);
        for counter in [TokenCounter::default(), by_bytes] {
            for text in ["ab🏺cd", "窯の温度は千二百度です", &"fire the kiln ".repeat(40), ""]
            {
                for max in 0..=counter.count(text) + 1 {
                    let cut = counter.cut(text, max);
                    assert!(counter.count(cut) <= max);
                    let longer = &text[..text.ceil_char_boundary(cut.len() + 1)];
                    assert!(cut == text || counter.count(longer) > max);
                }
            }
        }
    }

    #[test]
    fn the_frame_counts_toward_the_cap() {
        let fit = |max| {
            TokenCounter::new(str::len).fit_text("窯 is hot", max, |start| format!("[{start}]"))
        };
        assert_eq!(fit(4), None);
        assert_eq!(fit(8), Some(("窯 is", "[窯 is]".to_owned())));
        assert_eq!(fit(99).unwrap().0, "窯 is hot");
    }

    #[test]
    fn no_cap_is_too_large() {
        assert_eq!(TokenCounter::default().cut("kiln", usize::MAX), "kiln");
    }
}
