//! The syntax of one line.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till, take_while1};
use nom::character::complete::{anychar, char, space1};
use nom::combinator::{all_consuming, eof, opt, peek, recognize};
use nom::multi::{many0_count, many1_count};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::{Dialect, Section};

pub(super) enum Line<'a> {
    /// A section, and its default owners.
    Heading(Section, Vec<String>),
    Entry {
        pattern: &'a str,
        is_exclusion: bool,
        owners: Vec<String>,
    },
}

/// `None` for a blank line, a comment, or a line that `warn` was told of.
pub(super) fn line<'a>(
    text: &'a str,
    dialect: Dialect,
    warn: &mut dyn FnMut(String),
) -> Option<Line<'a>> {
    let text = text.trim();
    if text.is_empty() || text.starts_with('#') {
        return None;
    }
    let parsed = match dialect {
        Dialect::GitHub => github_line(text),
        Dialect::GitLab => gitlab_line(text, warn),
    };
    parsed.map_err(|cause| warn(format!("line skipped: {cause}"))).ok()
}

pub(super) fn is_gitlab_only(text: &str) -> bool {
    let text = text.trim();
    let mut words = text.split_whitespace().take_while(|w| !w.starts_with('#'));
    heading(text).is_ok() || words.any(|word| word.starts_with("@@") && is_owner(word))
}

fn github_line(text: &str) -> Result<Line<'_>, String> {
    let (pattern, rest) = split_pattern(text)?;
    if pattern.starts_with('!') {
        return Err("GitHub has no `!` patterns; write the pattern with no owners instead".into());
    }
    if pattern.starts_with("\\#") {
        return Err("GitHub cannot escape a leading `#`; start the pattern with `/` or `?`".into());
    }
    if pattern == "/" {
        return Err("`/` matches no file on GitHub; write `*`".into());
    }
    let owners =
        rest.split_whitespace().take_while(|word| !word.starts_with('#')).map(
            |word| match is_owner(word) && !word.starts_with("@@") {
                true => Ok(word.to_owned()),
                false => Err(not_an_owner(word)),
            },
        );
    Ok(Line::Entry { pattern, is_exclusion: false, owners: owners.collect::<Result<_, _>>()? })
}

fn gitlab_line<'a>(text: &'a str, warn: &mut dyn FnMut(String)) -> Result<Line<'a>, String> {
    if let Ok((rest, section)) = heading(text) {
        return Ok(Line::Heading(section, gitlab_owners(rest, warn)));
    }
    if text.starts_with('[') || text.starts_with("^[") {
        return Err("write a section heading as `[Name]`, `^[Name]` or `[Name][2]`".into());
    }
    let excluded = text.strip_prefix('!');
    let (pattern, rest) = split_pattern(excluded.unwrap_or(text))?;
    Ok(Line::Entry { pattern, is_exclusion: excluded.is_some(), owners: gitlab_owners(rest, warn) })
}

/// GitLab keeps the valid owners of a line, and knows no comment at its end.
fn gitlab_owners(text: &str, warn: &mut dyn FnMut(String)) -> Vec<String> {
    let (mut owners, mut in_comment, mut problem) = (Vec::new(), false, None);
    let words = text.split(|c: char| c.is_whitespace() || c == ',');
    for word in words.filter(|word| !word.is_empty()) {
        in_comment |= word.starts_with('#');
        match (is_owner(word), in_comment) {
            (true, false) => owners.push(word.to_owned()),
            (true, true) => {
                owners.push(word.to_owned());
                problem.get_or_insert_with(|| {
                    format!("GitLab counts `{word}` as an owner; move the comment to its own line")
                });
            }
            (false, false) => _ = problem.get_or_insert_with(|| not_an_owner(word)),
            (false, true) => {}
        }
    }
    problem.into_iter().for_each(warn);
    owners
}

fn not_an_owner(word: &str) -> String {
    let word: String = word.chars().take(60).collect();
    format!(
        "`{word}` is not an owner; write @user, @org/team or an email address, \
         and a space in a path as `\\ `"
    )
}

/// The pattern, which ends at the first space that has no backslash, and the rest.
fn split_pattern(text: &str) -> Result<(&str, &str), String> {
    let plain = take_while1(|c: char| !c.is_whitespace() && c != '\\');
    let escaped = recognize(preceded(char('\\'), anychar));
    let parsed: IResult<&str, &str> = recognize(many1_count(alt((plain, escaped)))).parse(text);
    match parsed {
        Ok((rest, pattern)) if !rest.starts_with('\\') => Ok((pattern, rest)),
        _ => Err("the pattern is missing or ends in a backslash".into()),
    }
}

fn heading(text: &str) -> IResult<&str, Section> {
    let name = delimited(char('['), is_not("]"), many1_count(char(']')));
    let approvals = delimited(char('['), take_till(|c| c == ']'), char(']'));
    let end = peek(alt((space1, eof, tag("@"))));
    (opt(char('^')), name, opt(approvals), end)
        .map(|(caret, name, approvals, _): (_, &str, Option<&str>, _)| {
            let approvals = approvals.and_then(|count| count.trim().parse().ok());
            Section {
                name: name.trim().to_owned(),
                is_optional: caret.is_some(),
                approvals: approvals.unwrap_or(1).max(1),
            }
        })
        .parse(text)
}

fn is_owner(word: &str) -> bool {
    let name = |extra: &'static str| {
        take_while1(move |c: char| c.is_alphanumeric() || "-_.".contains(c) || extra.contains(c))
    };
    let groups = many0_count(preceded(char('/'), name("")));
    let handle = recognize((alt((tag("@@"), tag("@"))), name("[]"), groups));
    let email = recognize((name("+%'[]"), char('@'), name("")));
    let parsed: IResult<&str, &str> = all_consuming(alt((handle, email))).parse(word);
    parsed.is_ok()
}
