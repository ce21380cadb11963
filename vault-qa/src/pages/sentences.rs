//! Where sentences end.

use std::ops::Range;

/// A longer sentence is handed out in pieces.
const MAX_BYTES: usize = 600;
/// A line that stops short of this was ended by its writer, not wrapped.
const WRAPPED_LINE: usize = 50;

/// The sentences of a block of prose, trimmed.
pub(super) fn of_prose(text: &str) -> impl Iterator<Item = Range<usize>> {
    pieces(text, |text, start, limit| {
        let mut in_code = false;
        let mut line_start = start;
        text[start..limit].char_indices().find_map(|(at, c)| {
            let (at, after) = (start + at, start + at + c.len_utf8());
            match c {
                '`' => in_code = !in_code,
                '。' | '！' | '？' | '।' | '؟' => {
                    return Some(after + closers(&text[after..]));
                }
                '.' | '!' | '?' if !in_code => {
                    let end = after + closers(&text[after..]);
                    let is_end = starts_sentence(&text[end..])
                        && (c != '.' || !is_abbreviation(&text[start..at]));
                    return is_end.then_some(end);
                }
                '\n' => {
                    let starts_line = line_start > 0 || start == 0;
                    let is_whole_line = starts_line
                        && text[..line_start].chars().next_back().is_none_or(|c| c == '\n');
                    let is_short = is_whole_line && at - line_start < WRAPPED_LINE;
                    line_start = after;
                    let is_field = text[after..].starts_with("**") && !text[..at].ends_with(',');
                    return (is_field || is_short && starts_sentence(&text[at..])).then_some(at);
                }
                _ => {}
            }
            None
        })
    })
}

/// The lines of code or HTML, trimmed.
pub(super) fn of_lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    pieces(text, |text, start, limit| text[start..limit].find('\n').map(|end| start + end))
}

/// A heading or a table row, which is divided only when it is too long.
pub(super) fn of_whole(text: &str) -> impl Iterator<Item = Range<usize>> {
    pieces(text, |_, _, _| None)
}

/// `end_of` is given the text, a start and a limit, and may find an end after the start.
fn pieces(
    text: &str,
    end_of: impl Fn(&str, usize, usize) -> Option<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let start = text.len() - text[done..].trim_start().len();
        let limit = text.floor_char_boundary(start + MAX_BYTES);
        done = end_of(text, start, limit).unwrap_or_else(|| {
            let rest = &text[start..limit];
            let after = |marks: &[char]| {
                let found =
                    rest.rfind(marks).filter(|at| *at > MAX_BYTES / 3 && limit < text.len());
                found.map(|at| text.ceil_char_boundary(start + at + 1))
            };
            after(&[';', '；', '.', '|'])
                .or_else(|| after(&[',', '，']))
                .or_else(|| after(&[' ']))
                .unwrap_or(limit)
        });
        (start < text.len()).then(|| start..start + text[start..done].trim_end().len())
    })
}

/// The bytes of the quotation marks, brackets and emphasis that close at the start of `text`.
fn closers(text: &str) -> usize {
    let is_closer =
        |c: &char| matches!(c, '"' | '\'' | ')' | '*' | '_' | '”' | '’' | '»' | '」' | '）');
    text.chars().take(4).take_while(is_closer).map(char::len_utf8).sum()
}

/// Whether `text` is white space and then something other than the rest of a sentence.
fn starts_sentence(text: &str) -> bool {
    let next = text.chars().take(40).find(|c| !c.is_whitespace() && *c != '>');
    text.starts_with(char::is_whitespace) && next.is_none_or(|c| !c.is_lowercase())
}

/// Whether a full stop after `text` marks an abbreviation, an initial or an ordinal.
fn is_abbreviation(text: &str) -> bool {
    let text = text.trim_end_matches('\\');
    let word = text.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or("");
    let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    is_number && word.len() == text.len()
        || !is_number
            && word.chars().count() == 1
            && !word.starts_with(orienteer_search::words::is_unspaced)
        || matches!(
            word,
            "Mr" | "Mrs"
                | "Ms"
                | "Dr"
                | "St"
                | "Prof"
                | "No"
                | "Nr"
                | "vs"
                | "cf"
                | "ca"
                | "approx"
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_end_where_a_reader_would_stop() {
        for expected in [
            &["Fire to cone 6.", "Then wait!", "Why?"][..],
            &["1. Ask Dr. Clay, e.g. Today, about v1.2 of `a. B`\\.", "\"Go.\"", "She went."],
            &["窯は熱い。", "「触るな！」", "はい"],
            &["Owner: @kiln-team\n", "Status: hot"],
            &["A line that was wrapped by an editor at about sixty columns in\nMarch goes on."],
        ] {
            let text = expected.join(" ");
            let found: Vec<_> = of_prose(&text).map(|range| &text[range]).collect();
            assert_eq!(found, expected.iter().map(|sentence| sentence.trim()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn endless_text_comes_in_pieces() {
        for text in ["窯".repeat(1000), "clay ".repeat(1000)] {
            let pieces: Vec<_> = of_prose(&text).map(|range| &text[range]).collect();
            assert!(pieces.iter().all(|piece| piece.len() <= MAX_BYTES));
            assert_eq!(pieces.concat().replace(' ', ""), text.replace(' ', ""));
        }
    }
}
