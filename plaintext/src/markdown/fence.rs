//! Telling code from text without a parser.

/// The line that opens fenced code, for readers that go line by line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fence<'a> {
    /// Its backticks or tildes.
    marks: &'a str,
    /// What follows them, such as the language.
    pub info: &'a str,
}

impl<'a> Fence<'a> {
    /// The fence that `line` opens, at any depth of quotes and lists.
    pub fn opened_by(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches(|c: char| " \t>-*+.".contains(c) || c.is_ascii_digit());
        let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let info = line.trim_start_matches(mark);
        let marks = &line[..line.len() - info.len()];
        (marks.len() >= 3 && (mark == '~' || !info.contains('`')))
            .then(|| Self { marks, info: info.trim() })
    }

    /// Whether `line` is the end of this fence's code.
    pub fn is_closed_by(&self, line: &str) -> bool {
        let rest = line.trim_start_matches([' ', '\t', '>']).strip_prefix(self.marks);
        rest.is_some_and(|rest| rest.trim_start_matches(&self.marks[..1]).trim().is_empty())
    }
}

/// The length of the code span that `text` starts with, or of its backticks if nothing closes them
/// on that line or the next.
pub fn code_span_len(text: &str) -> usize {
    const LONGEST: usize = 1_000;
    let run = |from: usize| text[from..].bytes().take_while(|byte| *byte == b'`').count();
    let marks = run(0);
    let (mut at, mut line_ends) = (marks, 0);
    while at < text.len().min(marks + LONGEST) && line_ends < 2 {
        match text.as_bytes()[at] {
            b'`' if run(at) == marks => return at + marks,
            b'`' => at += run(at),
            byte => (at, line_ends) = (at + 1, line_ends + u8::from(byte == b'\n')),
        }
    }
    marks
}
