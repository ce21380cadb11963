//! The CommonMark parser, in bounded memory.
//!
//! It builds a node of some 50 bytes for every line and every character that could be markup. A text
//! with very many of those is therefore parsed in parts, which end between blocks where they can.
//! A link's definition then counts only within its part.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, OffsetIter, Options, Parser, Tag};

use super::Fence;

/// The most characters that could be markup in one part. Several megabytes of prose have fewer.
const PART_MARKS: usize = 1 << 18;

/// The events of `text`, each with its range.
pub(super) fn parser(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    in_parts(text, PART_MARKS)
}

fn in_parts(text: &str, marks: usize) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let (mut start, mut end) = (0, part_len(text, marks));
    let mut part = events(&text[..end]);
    std::iter::from_fn(move || {
        loop {
            if let Some((event, range)) = part.next() {
                return Some((event, start + range.start..start + range.end));
            }
            if end == text.len() {
                return None;
            }
            // Frees this part's tree before the next is built.
            part = events("");
            (start, end) = (end, end + part_len(&text[end..], marks));
            part = events(&text[start..end]);
        }
    })
}

fn events(text: &str) -> OffsetIter<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_WIKILINKS).into_offset_iter()
}

fn part_len(text: &str, marks: usize) -> usize {
    if text.len() <= marks {
        return text.len();
    }
    let is_mark = |(_, byte): &(usize, u8)| b"\n\r[]*_`<>&!\\|-+".contains(byte);
    let Some((limit, _)) = text.bytes().enumerate().filter(is_mark).nth(marks) else {
        return text.len();
    };
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |end| end + 1);
    let (mut depth, mut last, mut is_fence) = (0, 0, false);
    for (event, range) in events(&text[..limit]) {
        match event {
            Event::Start(tag) => {
                if depth == 0 || (depth == 1 && tag == Tag::Item) {
                    last = range.start;
                    is_fence = matches!(tag, Tag::CodeBlock(CodeBlockKind::Fenced(_)));
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    match (line_start(last), line_start(limit)) {
        // Code is cheap to parse, and a cut would turn its closing fence into an opening one.
        (0, _) if is_fence => fenced_len(text),
        (0, 0) => limit,
        (0, line) | (line, _) => line,
    }
}

/// The length of the fenced code that `text` starts with.
fn fenced_len(text: &str) -> usize {
    let (mut len, mut lines) = (0, text.split_inclusive('\n'));
    let mut fence = None;
    lines.any(|line| {
        len += line.len();
        let is_closed = fence.is_some_and(|open: Fence| open.is_closed_by(line));
        fence = fence.or_else(|| Fence::opened_by(line));
        is_closed
    });
    len
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_have_the_same_text_as_the_whole() {
        let code = format!("```\n{}```\n\n", "# [x]\n".repeat(30));
        let text = format!("# A *b*\n\n- [[c]]\n  d\n- e\n\n{code}f\n===\n\n").repeat(5);
        let headings = |marks| {
            let is_heading = |event: &Event<'_>| matches!(event, Event::Start(Tag::Heading { .. }));
            Vec::from_iter(in_parts(&text, marks).filter(|(event, _)| is_heading(event)))
        };
        assert_eq!(headings(usize::MAX).len(), 10);
        for marks in 12..60 {
            assert_eq!(headings(marks), headings(usize::MAX), "{marks}");
        }
    }

    #[test]
    fn no_part_has_more_marks_than_allowed() {
        for piece in ["[[", "*a", "- a\n", "> ", "|é", "![\n"] {
            let len = part_len(&piece.repeat(1000), 100);
            assert!((50..=300).contains(&len), "{piece}: {len}");
        }
    }
}
