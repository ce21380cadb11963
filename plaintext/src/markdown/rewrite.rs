//! Rewriting a text so that every line keeps its number, and every range leads back to the old text.

use std::ops::Range;

/// One line, without its line end.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Line<'a> {
    /// Its text.
    pub text: &'a str,
    /// Where it starts.
    pub start: usize,
    /// From 1.
    pub number: usize,
}

impl<'a> Line<'a> {
    /// Where its text ends.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// All of its text.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// Its text after the indentation.
    pub fn content(&self) -> Range<usize> {
        self.margin(usize::MAX).end..self.end()
    }

    /// Its text without white space at either end.
    pub fn trimmed(&self) -> &'a str {
        self.text.trim_ascii()
    }

    /// Whether it is only white space.
    pub fn is_blank(&self) -> bool {
        self.trimmed().is_empty()
    }

    /// The columns of white space before its text. A tab is four.
    pub fn indent(&self) -> usize {
        let width = |byte| if byte == b'\t' { 4 } else { 1 };
        self.text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).map(width).sum()
    }

    /// The white space that fills its first `columns`.
    pub fn margin(&self, columns: usize) -> Range<usize> {
        let mut filled = 0;
        let fills = |byte: &u8| {
            let has_room = filled < columns && matches!(byte, b' ' | b'\t');
            filled += if *byte == b'\t' { 4 } else { 1 };
            has_room
        };
        self.start..self.start + self.text.bytes().take_while(fills).count()
    }

    /// Where `part`, a slice of its text, starts.
    pub fn offset_of(&self, part: &str) -> usize {
        self.start + (part.as_ptr() as usize - self.text.as_ptr() as usize)
    }
}

/// The lines of a text. Clone it to look ahead.
#[derive(Clone, Debug)]
pub struct Lines<'a> {
    text: &'a str,
    start: usize,
    number: usize,
}

impl<'a> Lines<'a> {
    /// The lines of `text` from the offset `start` on.
    pub fn new(text: &'a str, start: usize) -> Self {
        Self { text, start, number: crate::line_of(text, start) }
    }

    /// The next line, without moving on.
    pub fn peek(&self) -> Option<Line<'a>> {
        self.clone().next()
    }

    /// The next line that is not blank, without moving on.
    pub fn peek_text(&self) -> Option<Line<'a>> {
        self.clone().find(|line| !line.is_blank())
    }

    /// The next line, if `accept` takes it.
    pub fn next_if(&mut self, accept: impl FnOnce(&Line<'a>) -> bool) -> Option<Line<'a>> {
        self.peek().filter(accept).and_then(|_| self.next())
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline]
    fn next(&mut self) -> Option<Line<'a>> {
        let rest = self.text.get(self.start..).filter(|rest| !rest.is_empty())?;
        let len = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let text = rest[..len].strip_suffix('\r').unwrap_or(&rest[..len]);
        let line = Line { text, start: self.start, number: self.number };
        (self.start, self.number) = (self.start + len + 1, self.number + 1);
        Some(line)
    }
}

/// Makes a new text from an old one, by replacements in the order of the text.
#[derive(Debug)]
pub struct Rewriter<'a> {
    old: &'a str,
    new: String,
    done: usize,
    map: SourceMap,
}

/// Where the parts of a [`Rewriter`]'s new text stood in the old one.
#[derive(Clone, Debug, Default)]
pub struct SourceMap(Vec<Edit>);

#[derive(Clone, Debug)]
struct Edit {
    new: Range<usize>,
    old: Range<usize>,
}

impl<'a> Rewriter<'a> {
    /// Starts on `old`.
    pub fn new(old: &'a str) -> Self {
        Self { old, new: String::new(), done: 0, map: SourceMap::default() }
    }

    /// Puts `with` on one line in the place of `range`, and after it the line ends that were there.
    ///
    /// What an earlier call has replaced stays so. Text that has doubled is not made longer still.
    pub fn replace(&mut self, range: Range<usize>, with: &str) {
        if range.start < self.done && range.end <= self.done {
            return;
        }
        let start = range.start.max(self.done);
        let Some(removed) = self.old.get(start..range.end).filter(|old| *old != with) else {
            return;
        };
        if with.len() > removed.len() && self.new.len() + with.len() > 2 * self.old.len() + 65_536 {
            return;
        }
        if self.map.0.is_empty() {
            self.new.reserve(self.old.len());
        }
        self.new.push_str(&self.old[self.done..start]);
        let new = self.new.len();
        self.new.extend(with.chars().map(|c| if matches!(c, '\n' | '\r') { ' ' } else { c }));
        self.new.extend(removed.matches('\n'));
        self.map.0.push(Edit { new: new..self.new.len(), old: start..range.end });
        self.done = range.end;
    }

    /// Takes `range` out, but for its line ends.
    pub fn remove(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    /// The new text, unless nothing was replaced.
    pub fn finish(mut self) -> Option<(String, SourceMap)> {
        (!self.map.0.is_empty()).then(|| {
            self.new.push_str(&self.old[self.done..]);
            (self.new, self.map)
        })
    }
}

impl SourceMap {
    /// Where `range` of the new text stood.
    ///
    /// A replacement that it has a part of counts whole. What was taken out just before or after it
    /// does not count.
    pub fn old_range(&self, range: Range<usize>) -> Range<usize> {
        let last = |count: usize| self.0[..count].last();
        let start = match last(self.0.partition_point(|edit| edit.new.start <= range.start)) {
            Some(edit) if range.start < edit.new.end => edit.old.start,
            Some(edit) => edit.old.end + (range.start - edit.new.end),
            None => range.start,
        };
        let end = match last(self.0.partition_point(|edit| edit.new.start < range.end)) {
            Some(edit) => edit.old.end + range.end.saturating_sub(edit.new.end),
            None => range.end,
        };
        start..if range.is_empty() { start } else { end.max(start) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_stay_and_ranges_lead_back() {
        let old = "<a\nb>Fire :ref:`kiln` now</a>";
        let mut rewriter = Rewriter::new(old);
        rewriter.remove(0..5);
        rewriter.replace(10..21, "kiln");
        rewriter.remove(25..old.len());
        let (new, map) = rewriter.finish().unwrap();
        assert_eq!(new, "\nFire kiln now");
        assert_eq!(&old[map.old_range(1..new.len())], "Fire :ref:`kiln` now");
        assert_eq!(&old[map.old_range(7..9)], ":ref:`kiln`");
    }
}
