//! A page's own lines.

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::str::FromStr;

use plaintext::{Text, Warning, one_line, path};
use serde::Serialize;

use crate::{Error, Result, Vault};

/// Some lines of a page, as they are written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// The file.
    pub path: String,
    /// The first and last line, from 1.
    pub lines: [usize; 2],
    /// How many lines the file has.
    pub total_lines: usize,
    /// The text, without a last line end.
    pub text: String,
    /// Why the page may not say how things are, as in [`Passage::mark`](crate::Passage::mark).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<String>,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

/// A range of lines as people write it: `12-40`, `12-` or `12`. The default is all lines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lines {
    first: Option<usize>,
    last: Option<usize>,
}

impl Vault {
    /// Reads lines of a page in scope, counted from 1. A range that runs past the end stops there.
    ///
    /// `page` is a root-relative path, or a `[[link]]` as an answer cites it.
    ///
    /// ```
    /// use vault_qa::{Memory, Options, Vault};
    ///
    /// let vault = Vault::load(Memory::new().with("kiln.md", "# Kiln\n\nHot.\n"), &Options::new())?;
    /// assert_eq!(vault.read("kiln.md", 3..=3)?.text, "Hot.");
    /// assert_eq!(vault.read("[[kiln]]", ..)?.lines, [1, 3]);
    /// # Ok::<(), vault_qa::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NotInScope`] for a file that is not one of [`paths`](Self::paths), whether it
    /// exists or not; [`Error::NoSuchLines`]; or [`Error::File`] if the page cannot be read.
    pub fn read(&self, page: &str, lines: impl RangeBounds<usize>) -> Result<Excerpt> {
        let store = self.store();
        let outside = || Error::NotInScope { path: one_line(page).into_owned() };
        let exact = |path: &str| Some(self.paths()[store.files().position(path)?].as_str());
        let path = exact(page)
            .or_else(|| exact(&path::normalize(&page.replace('\\', "/")).ok()?))
            .or_else(|| self.resolve("", page.strip_prefix("[[")?.strip_suffix("]]")?))
            .ok_or_else(outside)?;
        let (limit, mut warnings) = (store.options().read.get_limits().note_bytes, Vec::new());
        let text = Text::read(store.source(), path, limit, &mut warnings)?.ok_or_else(outside)?;

        let total_lines = text.as_str().lines().count();
        let first = match lines.start_bound() {
            Bound::Included(first) => *first,
            Bound::Excluded(before) => before.saturating_add(1),
            Bound::Unbounded => 1,
        };
        let first = first.max(1);
        let wanted = text.as_str().lines().zip(1_usize..).skip(first - 1);
        let shown: Vec<_> = wanted.take_while(|(_, at)| lines.contains(at)).map(|l| l.0).collect();
        if shown.is_empty() && (total_lines, first) != (0, 1) {
            return Err(Error::NoSuchLines { path: path.to_owned(), total_lines });
        }
        let mark = store.files().position(path).and_then(|file| store.page(file)?.mark());
        let (path, lines) = (path.to_owned(), [first, first + shown.len().max(1) - 1]);
        Ok(Excerpt { path, lines, total_lines, text: shown.join("\n"), mark, warnings })
    }
}

impl Excerpt {
    /// What was odd about the file.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// A line such as `wiki/kiln.md:12-14 (of 80 lines)`, then the text.
impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, lines: [first, last], total_lines, text, .. } = self;
        write!(f, "{}:{first}-{last} (of {total_lines} lines)", one_line(path))?;
        self.mark.iter().try_for_each(|mark| write!(f, " [{mark}]"))?;
        write!(f, "\n{text}")
    }
}

impl FromStr for Lines {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let bad = || Error::BadLines { text: one_line(text).into_owned() };
        let number = |part: &str| match part.trim() {
            "" => Ok(None),
            part => part.parse().ok().filter(|line| *line > 0).map(Some).ok_or_else(bad),
        };
        let (first, last) = text.split_once(['-', '–', ':', ',']).unwrap_or((text, text));
        match (number(first)?, number(last)?) {
            (Some(first), Some(last)) if first > last => Err(bad()),
            (first, last) => Ok(Self { first, last }),
        }
    }
}

impl RangeBounds<usize> for Lines {
    fn start_bound(&self) -> Bound<&usize> {
        self.first.as_ref().map_or(Bound::Unbounded, Bound::Included)
    }

    fn end_bound(&self) -> Bound<&usize> {
        self.last.as_ref().map_or(Bound::Unbounded, Bound::Included)
    }
}
