//! Statements of SQL that set a password.

use std::ops::Range;

use super::names::Sign;
use super::values::{JUDGED, is_secret, value_at};
use super::{is_blank, run_end};

/// What starts a statement of SQL that sets a password.
#[rustfmt::skip]
const STATEMENTS: [&str; 8] = [
    "create user ", "alter user ", "create role ", "alter role ", "create login ", "alter login ",
    "set password ", "grant all ",
];

pub(super) fn is_in_statement(text: &str, at: usize) -> bool {
    let before = text[text.ceil_char_boundary(at.saturating_sub(JUDGED))..at].to_ascii_lowercase();
    let statement = before.rsplit([';', '`']).next().unwrap_or_default();
    let statement = statement.rsplit(". ").next().unwrap_or_default();
    STATEMENTS.iter().any(|start| statement.contains(start))
}

/// The password in `IDENTIFIED BY '…'`, or in `IDENTIFIED WITH plugin BY '…'`.
pub(super) fn identified_by(text: &str, by: Range<usize>) -> Option<Range<usize>> {
    let before = &text[text.ceil_char_boundary(by.start.saturating_sub(64))..by.start];
    let mut words = before.split_whitespace().rev();
    let mut keyword = words.next()?;
    if words.next().is_some_and(|word| word.eq_ignore_ascii_case("with")) {
        keyword =
            words.next().filter(|word| word.eq_ignore_ascii_case("identified")).unwrap_or(keyword);
    }
    // In lower case these are everyday words.
    let is_sql = keyword == "IDENTIFIED"
        || (keyword.eq_ignore_ascii_case("identified") && is_in_statement(text, by.start));
    let (value, is_quoted) =
        is_sql.then(|| value_at(text, run_end(text, by.end, is_blank), false, JUDGED))?;
    let written = &text[value.clone()];
    // Oracle needs no quotes. A bare word may then be a keyword, as in `IDENTIFIED BY RANDOM PASSWORD`.
    let is_keyword = !is_quoted
        && ["password", "random", "values"].iter().any(|word| word.eq_ignore_ascii_case(written));
    let is_literal = is_quoted || is_in_statement(text, by.start);
    (!is_keyword
        && is_secret(written, is_quoted, if is_literal { Sign::Strong } else { Sign::Fair }))
    .then_some(value)
}
