use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::fold_into;

/// One searchable unit of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Word<'a> {
    /// The word, folded.
    pub text: &'a str,
    /// Where it is written, in bytes.
    pub range: Range<usize>,
    /// How it relates to its neighbours.
    pub kind: Kind,
}

/// How a [`Word`] relates to its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// An ordinary word, or `c++`.
    Plain,
    /// A whole identifier, such as `userid`, `order.created` or `blue-green`. Its parts follow.
    Compound,
    /// A part of the last compound.
    Part,
    /// One character of a script without spaces.
    Character,
    /// Two neighbouring characters of such a script.
    Pair,
}

/// Calls `visit` with each word of `text`, in the order of their starts.
///
/// All words share one buffer, and lower-case ASCII does not even need that.
pub fn each(text: &str, visit: impl FnMut(Word<'_>)) {
    let mut splitter = Splitter { text, folded: String::new(), visit };
    let mut at = 0;
    while at < text.len() {
        at = match class_at(text, at) {
            (Class::Lower, _) if let Some(end) = plain_end(text.as_bytes(), at) => {
                (splitter.visit)(Word { text: &text[at..end], range: at..end, kind: Kind::Plain });
                end
            }
            (Class::Other | Class::Mark, width) => at + width,
            (Class::Unspaced, _) => splitter.unspaced(at),
            _ => splitter.identifier(at),
        };
    }
}

/// The end of the word at `start`, if it is the common kind that needs no folding or splitting:
/// lower-case ASCII or Russian, before a space or the like.
#[inline]
fn plain_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    loop {
        at += match bytes[at..] {
            [b'a'..=b'z' | b'0'..=b'9', ..] => 1,
            [0xd0, 0xb0..=0xbf, ..] | [0xd1, 0x80..=0x8f, ..] => 2,
            [next, ..] if !is_break(next) => return None,
            _ => return Some(at),
        };
    }
}

/// Whether no word holds this byte, so that text can be cut at it and split piece by piece.
#[inline]
pub fn is_break(byte: u8) -> bool {
    byte.is_ascii()
        && !byte.is_ascii_alphanumeric()
        && !matches!(byte, b'_' | b'.' | b'-' | b'\\' | b'+' | b'#')
}

/// Whether `c` is of a script that is searched by characters and pairs, since spaces do not
/// mark its words: Chinese, Japanese, Korean, Thai, Lao, Khmer and Burmese.
#[inline]
pub fn is_unspaced(c: char) -> bool {
    matches!(c as u32,
        0x0E00..=0x0EFF | 0x1000..=0x109F | 0x1100..=0x11FF | 0x1780..=0x17FF | 0x3005..=0x3007
        | 0x3040..=0x30FF | 0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xAC00..=0xD7A3 | 0xF900..=0xFAFF
        | 0xFF66..=0xFF9F | 0x20000..=0x323AF)
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Lower,
    Upper,
    Digit,
    Unspaced,
    Mark,
    Other,
}

impl Class {
    fn starts_word(self) -> bool {
        matches!(self, Class::Lower | Class::Upper | Class::Digit)
    }
}

/// The class and width of the character at `at`. The end of the text is `Other`.
#[inline]
fn class_at(text: &str, at: usize) -> (Class, usize) {
    match text.as_bytes().get(at) {
        Some(b'a'..=b'z') => (Class::Lower, 1),
        Some(b'A'..=b'Z') => (Class::Upper, 1),
        Some(b'0'..=b'9') => (Class::Digit, 1),
        Some(0x80..) => text[at..].chars().next().map_or((Class::Other, 1), wide_class),
        _ => (Class::Other, 1),
    }
}

fn wide_class(c: char) -> (Class, usize) {
    let class = match c {
        'а'..='я' => Class::Lower,
        'А'..='Я' => Class::Upper,
        '一'..='鿿' => Class::Unspaced,
        '«' | '»' | '‐'..='‧' | '、' | '。' | '〈'..='】' | '！'..='／' | '：'..='＠' => {
            Class::Other
        }
        // The vowels and finals of decomposed Hangul belong to the letter before them.
        '\u{1160}'..='\u{11ff}' => Class::Mark,
        _ if is_combining_mark(c) => Class::Mark,
        _ if !c.is_alphanumeric() => Class::Other,
        _ if is_unspaced(c) => Class::Unspaced,
        _ if c.is_uppercase() => Class::Upper,
        _ => Class::Lower,
    };
    (class, c.len_utf8())
}

struct Splitter<'a, F> {
    text: &'a str,
    folded: String,
    visit: F,
}

impl<F: FnMut(Word<'_>)> Splitter<'_, F> {
    /// Emits the word or identifier at `start` and returns its end.
    fn identifier(&mut self, start: usize) -> usize {
        let first_end = self.part_end(start);
        let mut end = first_end;
        while let Some(next) = self.next_part(end) {
            end = self.part_end(next);
        }
        if end == first_end {
            self.emit(start..end, Kind::Plain);
            return end;
        }
        self.emit(start..end, Kind::Compound);
        let mut next = Some(start);
        while let Some(part) = next {
            let part_end = self.part_end(part);
            self.emit(part..part_end, Kind::Part);
            next = self.next_part(part_end);
        }
        end
    }

    #[inline]
    fn part_end(&self, start: usize) -> usize {
        let (mut previous, width) = class_at(self.text, start);
        let mut at = start + width;
        loop {
            let (class, width) = class_at(self.text, at);
            match class {
                Class::Other | Class::Unspaced => return at + self.language_suffix(start, at),
                Class::Upper if previous == Class::Lower => return at,
                Class::Upper if self.starts_capitalised_word(at + width) => return at,
                Class::Mark => {}
                _ => previous = class,
            }
            at += width;
        }
    }

    /// Two lower-case letters after a capital: `HTTPServer` splits, `URLs` does not.
    fn starts_capitalised_word(&self, after_capital: usize) -> bool {
        let (class, width) = class_at(self.text, after_capital);
        class == Class::Lower && class_at(self.text, after_capital + width).0 == Class::Lower
    }

    /// The length of the `++` of `C++` or the `#` of `F#`.
    #[inline]
    fn language_suffix(&self, start: usize, end: usize) -> usize {
        let bytes = self.text.as_bytes();
        if end - start != 1 || !bytes[start].is_ascii_alphabetic() {
            return 0;
        }
        match bytes[end..] {
            [b'+', b'+', ..] => 2,
            [b'\\', b'+', b'\\', b'+', ..] => 4,
            [b'#', ..] if !class_at(self.text, end + 1).0.starts_word() => 1,
            [b'\\', b'#', ..] => 2,
            _ => 0,
        }
    }

    /// Where the identifier goes on after a part that ends at `end`.
    #[inline]
    fn next_part(&self, end: usize) -> Option<usize> {
        let joiner = match self.text.as_bytes()[end..] {
            [b'_', b'_', ..] | [b'\\', b'_' | b'.' | b'-', ..] => 2,
            [b'_' | b'.' | b'-', ..] => 1,
            _ => 0,
        };
        class_at(self.text, end + joiner).0.starts_word().then_some(end + joiner)
    }

    /// Emits the characters and pairs of the run at `start` and returns its end.
    fn unspaced(&mut self, start: usize) -> usize {
        let mut at = start;
        let mut previous = None;
        // Han characters, the commonest here, need no folding unless a mark follows.
        let mut was_folded = true;
        while let (Class::Unspaced, width) = class_at(self.text, at) {
            let mut end = at + width;
            while let (Class::Mark, width) = class_at(self.text, end) {
                end += width;
            }
            let is_folded = matches!(self.text.as_bytes()[at..end], [0xe4..=0xe9, _, _]);
            if let Some(previous) = previous {
                self.emit_unspaced(previous..end, Kind::Pair, was_folded && is_folded);
            }
            self.emit_unspaced(at..end, Kind::Character, is_folded);
            was_folded = is_folded;
            previous = Some(at);
            at = end;
        }
        at
    }

    #[inline]
    fn emit_unspaced(&mut self, range: Range<usize>, kind: Kind, is_folded: bool) {
        if is_folded {
            (self.visit)(Word { text: &self.text[range.clone()], range, kind });
        } else {
            self.emit(range, kind);
        }
    }

    #[inline]
    fn emit(&mut self, range: Range<usize>, kind: Kind) {
        let mut text = &self.text[range.clone()];
        if !text.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
            fold_into(text, &mut self.folded);
            if text.as_bytes().contains(&b'\\') {
                // Markdown escapes, as in `order\_id`.
                self.folded.retain(|c| c != '\\');
            }
            text = &self.folded;
        }
        (self.visit)(Word { text, range, kind });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn split(text: &str) -> String {
        let mut words = Vec::new();
        each(text, |word| words.push(word.text.to_owned()));
        words.join(" ")
    }

    #[test]
    fn words_identifiers_and_scripts() {
        for (text, words) in [
            ("Fire the kiln. Twice!", "fire the kiln twice"),
            ("userId", "userid user id"),
            ("order.created", "order.created order created"),
            (r"order\_id, blue-green", "order_id order id blue-green blue green"),
            ("HTTPServer URLs EC2 S3Bucket", "httpserver http server urls ec2 s3bucket s3 bucket"),
            (r"C++, C# and C\+\+; a#top", "c++ c# and c++ a top"),
            ("_slip_ -- glaze...", "slip glaze"),
            ("Cafe\u{301} ГЛИНА", "café глина"),
            ("窯の温度", "窯 窯の の の温 温 温度 度"),
            ("用Rust写", "用 rust 写"),
            ("ab🏺cd", "ab cd"),
            ("", ""),
        ] {
            assert_eq!(split(text), words, "{text}");
        }
    }

    #[test]
    fn the_shortcuts_agree_with_unicode() {
        for c in '\u{80}'..='\u{ffff}' {
            let is_word = c.is_alphanumeric() || is_combining_mark(c);
            assert_eq!(wide_class(c).0 != Class::Other, is_word, "{c:?}");
            let text = format!("a{c} 窯{c}窯 {c}я");
            each(&text, |word| assert_eq!(word.text, crate::words::fold(&text[word.range])));
        }
    }

    #[test]
    fn ranges_point_at_the_spelling() {
        let text = "Ёж userId";
        let mut spellings = Vec::new();
        each(text, |word| spellings.push((&text[word.range], word.kind)));
        let parts = [("userId", Kind::Compound), ("user", Kind::Part), ("Id", Kind::Part)];
        assert_eq!(spellings[0], ("Ёж", Kind::Plain));
        assert_eq!(spellings[1..], parts);
    }
}
