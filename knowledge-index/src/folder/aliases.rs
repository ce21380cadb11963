//! `aliases.md`: one ``- `alias` → `tag` `` a line.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till1, take_while};
use nom::character::complete::{digit1, satisfy, space0};
use nom::combinator::{eof, not, recognize};
use nom::sequence::{delimited, separated_pair};
use nom::{IResult, Parser};
use plaintext::frontmatter::Frontmatter;
use plaintext::markdown::{self, BlockKind};
use plaintext::{Limits, Source, Text, Warning, credentials};

use super::note_file::sound_lines;
use crate::Result;
use crate::model::Alias;

pub(super) const FILE: &str = "aliases.md";

/// The aliases in force, or `None` if there is no such file.
pub(super) fn read(
    source: &dyn Source,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Vec<Alias>>> {
    let Some(file) = Text::read(source, FILE, limits.note_bytes, warnings)? else {
        return Ok(None);
    };
    file.refuse_conflict_markers()?;
    let text = &*sound_lines(&file);
    let body = Frontmatter::parse(FILE, text, limits, warnings).body_start();
    let (mut aliases, mut counted, mut number) = (Vec::new(), 0, 1);
    for block in markdown::blocks(&text[body..]) {
        if !matches!(block.kind, BlockKind::Item(_) | BlockKind::Paragraph) {
            continue;
        }
        let start = body + block.range.start;
        number += text[counted..start].matches('\n').count();
        counted = start;
        for (line, number) in text[start..body + block.range.end].lines().zip(number..) {
            let item = after_marker(line.trim());
            match item.and_then(|item| alias(item).ok()) {
                Some(_) if credentials::contains(line) => {
                    warnings.extend(credentials::report(FILE, line).map(|it| it.at_line(number)));
                }
                Some((_, (name, tag))) => aliases.push(Alias::new(name, tag)),
                None if is_attempt(item.unwrap_or(line)) => {
                    let message = "an alias is written - `alias` → `tag`, one a line";
                    warnings.push(Warning::skip("bad-alias", FILE, message).at_line(number));
                }
                None => {}
            }
        }
    }
    Ok(Some(aliases))
}

fn after_marker(line: &str) -> Option<&str> {
    let marker =
        alt((tag("-"), tag("*"), tag("+"), recognize((digit1, alt((tag("."), tag(")")))))));
    let parsed: IResult<_, _, ()> = (marker, satisfy(char::is_whitespace)).parse(line);
    parsed.ok().map(|(rest, _)| rest.trim_start())
}

/// With backticks, a remark may follow. Without them each side is one word, so that prose is no alias.
fn alias(item: &str) -> IResult<&str, (&str, &str), ()> {
    let gap = || take_while(char::is_whitespace);
    let arrow = || (gap(), alt((tag("→"), tag("->"))), gap());
    let code = || delimited(tag("`"), is_not("`"), tag("`"));
    let word = || take_till1(|c: char| c.is_whitespace() || "`→*".contains(c));
    let bare = (separated_pair(word(), arrow(), word()), space0, eof).map(|(pair, ..)| pair);
    let (rest, (name, target)) =
        alt((separated_pair(code(), arrow(), code()), bare)).parse(item)?;
    // A second arrow or target would be dropped in silence.
    not(alt((recognize(arrow()), tag(", `")))).parse(rest)?;
    Ok((rest, (name.trim_start_matches('#'), target.trim_start_matches('#'))))
}

fn is_attempt(line: &str) -> bool {
    let has_arrow =
        ["→", "->", "=>", "—>", "–>", "⇒", "⟶", "➔", "➜"].iter().any(|arrow| line.contains(arrow));
    has_arrow
        && (line.trim_start_matches('-').starts_with('`') || line.split_whitespace().count() <= 3)
}
