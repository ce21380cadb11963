//! Reading the text of chosen notes, within a token cap.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use foldhash::HashSet;
use plaintext::{Warning, credentials, one_line, shown};
use serde::Serialize;

use crate::folder::{InScope, note_file};
use crate::model::{Details, Retired, is_note};
use crate::wording::some_of;
use crate::{Error, Index, Result};

const CUT_MARK: &str = "[cut at the token limit]";

/// Which of the listed notes to load.
///
/// It parses from `all`, `none`, or numbers from 1 and ranges, split by spaces or commas: `1, 3-5`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection(Option<Vec<RangeInclusive<usize>>>);

/// The text of some notes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Loaded {
    /// The notes, in the order asked for.
    pub files: Vec<LoadedNote>,
    /// The notes that the cap left no room for.
    pub left_out: Vec<String>,
    /// What the notes cost, with the line that names each.
    pub tokens: usize,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

/// The text of one note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LoadedNote {
    /// The file, relative to the knowledge folder.
    pub path: String,
    /// Its content, frontmatter included and credentials redacted.
    pub text: String,
    /// Whether the cap cut it short.
    pub cut: bool,
    /// Its mark, if it no longer holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retired: Option<Retired>,
}

impl Selection {
    /// Every listed note.
    pub fn all() -> Self {
        Self(None)
    }

    /// The notes at these places in the list, counted from 1.
    pub fn numbers(numbers: impl IntoIterator<Item = usize>) -> Self {
        Self(Some(numbers.into_iter().map(|number| number..=number).collect()))
    }

    /// The chosen places in a list of `len`, counted from 0.
    pub(crate) fn positions(&self, len: usize) -> Result<Vec<usize>> {
        let Some(ranges) = &self.0 else { return Ok((0..len).collect()) };
        let mut ends = ranges.iter().flat_map(|range| [*range.start(), *range.end()]);
        if let Some(number) = ends.find(|number| !(1..=len).contains(number)) {
            return Err(Error::BadSelection { item: number.to_string() });
        }
        let mut is_taken = vec![false; len];
        let positions = ranges.iter().cloned().flatten().map(|number| number - 1);
        Ok(positions.filter(|&at| !std::mem::replace(&mut is_taken[at], true)).collect())
    }
}

impl FromStr for Selection {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let range = |item: &str| {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
            range
                .filter(|range| !range.is_empty())
                .ok_or_else(|| Error::BadSelection { item: item.to_owned() })
        };
        let items =
            text.split(|c: char| c == ',' || c.is_whitespace()).filter(|item| !item.is_empty());
        match text.trim().to_lowercase().as_str() {
            "all" => Ok(Self::all()),
            "none" => Ok(Self::numbers([])),
            _ => Ok(Self(Some(items.map(range).collect::<Result<_>>()?))),
        }
    }
}

impl Loaded {
    /// The notes that could not be read, and why.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl Index {
    /// The text of the notes at `paths` in the folder, in order, within `max_tokens` if given.
    ///
    /// Credentials are redacted. A path that is missing, is not Markdown, is out of scope or leads
    /// outside the folder costs a warning.
    pub fn read(
        &self,
        paths: impl IntoIterator<Item: AsRef<str>>,
        max_tokens: Option<usize>,
    ) -> Loaded {
        let (mut loaded, mut seen, mut is_full) = (Loaded::default(), HashSet::default(), false);
        let (counter, scope) = (&self.0.options.tokens, self.scope());
        for path in paths {
            let path = path.as_ref().to_owned();
            if !seen.insert(path.clone()) {
                continue;
            }
            if is_full {
                loaded.left_out.push(path);
                continue;
            }
            let Some(text) = read_note(self, scope.as_ref(), &path, &mut loaded.warnings) else {
                continue;
            };
            let room = max_tokens.map_or(usize::MAX, |max| max - loaded.tokens);
            let retired = details(self, &path).retired.clone();
            let mut note = LoadedNote { path, text, cut: false, retired };
            let mut cost = counter.count(&note.to_string());
            if cost > room {
                is_full = true;
                let whole = std::mem::take(&mut note.text);
                note.cut = true;
                let frame =
                    |start: &str| LoadedNote { text: start.into(), ..note.clone() }.to_string();
                let Some((start, shown)) = counter.fit_text(&whole, room, frame) else {
                    loaded.left_out.push(note.path);
                    continue;
                };
                (note.text, cost) = (start.to_owned(), counter.count(&shown));
            }
            loaded.tokens += cost;
            loaded.files.push(note);
        }
        loaded
    }
}

fn details<'a>(index: &'a Index, path: &str) -> &'a Details {
    let catalog = &index.tables().catalog;
    catalog.find(path).map_or(Details::NONE, |note| catalog.details(note))
}

/// A note's text without its credentials, which a cut might make unrecognisable later.
fn read_note(
    index: &Index,
    scope: Option<&InScope<'_>>,
    path: &str,
    warnings: &mut Vec<Warning>,
) -> Option<String> {
    let is_team_shared = details(index, path).shared;
    let left_out = scope.and_then(|scope| scope.why_not(path, is_team_shared));
    let read = match index.place(path) {
        _ if !is_note(path) => {
            Err(Warning::skip("not-a-note", path, "only Markdown notes are loaded"))
        }
        _ if let Some(reason) = left_out => {
            Err(Warning::skip("out-of-scope", path, format_args!("it is out of scope ({reason})")))
        }
        Some((source, file)) => note_file::read_text(source, file, &index.0.options, warnings)
            .map_err(|error| Warning::skipped(path, &error)),
        None if is_team_shared => {
            let warning = Warning::skip("not-granted", path, "it is in another project");
            Err(warning.remedied_by(crate::remedy::GRANT_FOLDER))
        }
        None => Ok(None),
    };
    let missing = || {
        Warning::skip(
            "missing",
            path,
            "there is no such note; check the path, or rebuild the index",
        )
    };
    let text = read
        .and_then(|text| text.ok_or_else(missing))
        .map_err(|warning| warnings.push(warning))
        .ok()?;
    Some(credentials::redact(text.as_str()).into_owned())
}

impl fmt::Display for LoadedNote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "==> {} <==", shown(&one_line(&self.path)))?;
        self.retired.iter().try_for_each(|retired| write!(f, " ({retired})"))?;
        // A line of the note must not pass for the start of another.
        let text = format!("\n{}", shown(self.text.trim_end()));
        writeln!(f, "{}", text.replace("\n==>", "\n\\==>"))?;
        if self.cut {
            writeln!(f, "{CUT_MARK}")?;
        }
        writeln!(f)
    }
}

impl fmt::Display for Loaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.iter().try_for_each(|note| write!(f, "{note}"))?;
        write!(f, "Loaded {}.", plaintext::count(self.files.len(), "knowledge file"))?;
        if !self.left_out.is_empty() {
            write!(f, " Left out by the token limit: {}.", some_of(&self.left_out, 5))?;
        }
        Ok(())
    }
}
