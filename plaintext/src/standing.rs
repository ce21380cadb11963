//! Whether a page still holds, by its frontmatter, its Status section or its folder.

use std::fmt;

use memchr::memmem;

use crate::frontmatter::Frontmatter;
use crate::markdown::{self, Fence};
use crate::path;

/// How a page that no longer holds was retired.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// The word for it.
    pub kind: Retired,
    /// The page that took its place, as written: a path, a link's target or a name such as `ADR-9`.
    pub successor: Option<String>,
}

/// The ways to retire a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Retired {
    /// Another took its place.
    Superseded,
    /// It is on its way out.
    Deprecated,
    /// It is kept for the record.
    Archived,
}

/// How the page at `path` was retired, if it was. `body` is its Markdown, after the frontmatter.
pub fn of(path: &str, frontmatter: &Frontmatter<'_>, body: &str) -> Option<Standing> {
    let named = ["superseded_by", "superceded_by", "replaced_by"]
        .iter()
        .find_map(|key| target(frontmatter.list(key).first()?));
    let is_set =
        |key: &str| frontmatter.string(key).is_some_and(|value| !is_blank(&value.to_lowercase()));
    let by_kind = |kind| Standing { kind, successor: None };
    let found = (["status", "state"].iter().find_map(|key| stated(&frontmatter.string(key)?)))
        .or_else(|| named.is_some().then(|| by_kind(Retired::Superseded)))
        .or_else(|| {
            let flag = ["superseded", "deprecated", "archived"].into_iter().find(|key| is_set(key));
            flag.and_then(kind_of).map(by_kind)
        })
        .or_else(|| in_text(body))
        .or_else(|| path::parent(path).split('/').find_map(folder_kind).map(by_kind))?;
    Some(Standing { successor: named.or(found.successor), ..found })
}

/// The pages that this one says it `supersedes`, as written.
pub fn predecessors(frontmatter: &Frontmatter<'_>) -> Vec<String> {
    frontmatter.list("supersedes").iter().filter_map(|item| target(item)).collect()
}

impl Standing {
    /// The standing of a page that `successor` says it supersedes.
    pub fn superseded_by(successor: &str) -> Self {
        Self { kind: Retired::Superseded, successor: Some(successor.to_owned()) }
    }
}

/// `archived`, `superseded by 0009.md` or `deprecated, see 0009.md`.
impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_BYTES: usize = 120;
        write!(f, "{}", self.kind)?;
        let Some(successor) = self.successor.as_deref().map(crate::one_line) else { return Ok(()) };
        let link = if self.kind == Retired::Superseded { " by" } else { ", see" };
        write!(f, "{link} {}", &successor[..successor.floor_char_boundary(MAX_BYTES)])
    }
}

impl fmt::Display for Retired {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Superseded => "superseded",
            Self::Deprecated => "deprecated",
            Self::Archived => "archived",
        })
    }
}

fn kind_of(word: &str) -> Option<Retired> {
    match &*word.to_ascii_lowercase() {
        "superseded" | "superceded" | "replaced" => Some(Retired::Superseded),
        "deprecated" | "obsolete" | "outdated" => Some(Retired::Deprecated),
        "archived" | "archive" | "archives" => Some(Retired::Archived),
        _ => None,
    }
}

/// `Archive`, `_archive` or `04 Archives`.
fn folder_kind(name: &str) -> Option<Retired> {
    kind_of(name.trim_matches(|c: char| !c.is_alphabetic()))
}

/// What a template leaves in a field that does not apply.
fn is_blank(value: &str) -> bool {
    ["", "-", "false", "no", "none", "null", "n/a", "tbd"].contains(&value)
}

/// A status such as `Superseded by [ADR 9](0009.md)`. "Archived logs are kept" is none.
fn stated(status: &str) -> Option<Standing> {
    let status =
        status.rsplit_once("~~").filter(|_| status.contains("~~ ")).map_or(status, |s| s.1);
    let status = status.trim_start_matches(|c: char| !c.is_alphabetic() && c != '~' && c != '[');
    let (word, rest) =
        status.split_at(status.find(|c: char| !c.is_alphabetic()).unwrap_or(status.len()));
    let kind = kind_of(word)?;
    let next = rest.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or("");
    if !["", "by", "in", "on", "since", "as", "see"].contains(&&*next.to_ascii_lowercase()) {
        return None;
    }
    let named = rest.split_once("by ").or_else(|| rest.split_once("By ")).map(|(_, name)| name);
    let successor = named.or(rest.contains('[').then_some(rest)).and_then(target);
    Some(Standing { kind, successor })
}

/// The target of the first link in `text`, or else the text.
fn target(text: &str) -> Option<String> {
    let link = text.contains('[').then(|| markdown::links(text).into_iter().next()).flatten();
    let bare = || text.trim_matches(|c| " \t|*`[]".contains(c)).trim_end_matches('.').to_owned();
    Some(link.map_or_else(bare, |link| link.target)).filter(|name| !is_blank(&name.to_lowercase()))
}

/// A `Status: …` line above the second heading, or a line at the top of the Status section.
fn in_text(body: &str) -> Option<Standing> {
    const SECTION_LINES: usize = 4;
    let mention = |word: &str| memmem::find(body.as_bytes(), word.as_bytes());
    mention("tatus").or_else(|| mention("TATUS"))?;
    let (mut headings, mut section_lines, mut code) = (0, 0, None::<Fence<'_>>);
    for line in body.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if let Some(fence) = code {
            code = code.filter(|_| !fence.is_closed_by(line));
            continue;
        }
        code = Fence::opened_by(line);
        let level = line.bytes().take_while(|byte| *byte == b'#').count();
        headings += usize::from(level > 0);
        let words = line.trim_start_matches(|c: char| !c.is_alphabetic());
        let value = words.split_at_checked(6).filter(|(key, _)| key.eq_ignore_ascii_case("status"));
        // A deep heading far down is the status of one item of a list.
        let is_own = headings <= 1 || (1..=2).contains(&level) || (level > 0 && headings == 2);
        let found = match value.map(|(_, value)| value.trim_start_matches(['*', '_', ' '])) {
            Some("" | ":") if is_own => {
                section_lines = SECTION_LINES;
                None
            }
            Some(value) if is_own && value.starts_with([':', '|']) => stated(value),
            _ if level == 0 && section_lines > 0 => {
                section_lines -= 1;
                stated(line)
            }
            _ => {
                section_lines = 0;
                None
            }
        };
        if found.is_some() {
            return found;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Limits;

    fn standing(path: &str, text: &str) -> Option<String> {
        let frontmatter = Frontmatter::parse(path, text, &Limits::default(), &mut Vec::new());
        let Standing { kind, successor } = of(path, &frontmatter, frontmatter.body())?;
        Some(format!("{kind} {}", successor.unwrap_or_default()).trim().to_owned())
    }

    #[test]
    fn a_page_is_retired_in_any_usual_way() {
        for (text, expected) in [
            ("---\nstatus: Superseded\nsuperseded-by: 9.md\n---", "superseded 9.md"),
            ("---\nsuperseded_by: \"[[New plan|it]]\"\n---", "superseded New plan"),
            ("---\nstatus: superseded by ADR-9\n---", "superseded ADR-9"),
            ("---\ndeprecated: true\n---", "deprecated"),
            (
                "# A\n## Status\n\nAccepted\n\nSuperceded by [9. B](0009-b.md)",
                "superseded 0009-b.md",
            ),
            ("# A\n\n* **Status:** ~~Accepted~~ Deprecated since May", "deprecated"),
            ("# A\n\n| Status | Archived |", "archived"),
            ("A\n===\n\nStatus\n------\n\nObsolete.", "deprecated"),
        ] {
            assert_eq!(standing("a.md", text).as_deref(), Some(expected), "{text}");
        }
        assert_eq!(standing("4 Archive/a.md", "").as_deref(), Some("archived"));
    }

    #[test]
    fn talk_of_retired_things_retires_nothing() {
        for text in [
            "---\nstatus: accepted\nsuperseded_by: none\ndeprecated: false\nsupersedes: 3.md\n---",
            "# A\n## Status\nSupersedes [3](3.md)\n\nArchived logs are kept.\n## B\nDeprecated",
            "# API\n## Old call\nStatus: deprecated",
            "# A\n```yaml\nstatus: archived\n```",
        ] {
            assert_eq!(standing("archive.md", text), None, "{text}");
        }
    }
}
