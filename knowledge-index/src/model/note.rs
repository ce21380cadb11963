use std::borrow::Cow;
use std::fmt;

use foldhash::{HashSet, HashSetExt};
use jiff::civil::Date;
use orienteer_search::words;
use plaintext::{one_line, path, shown};
use serde::Serialize;

use super::links::{Pattern, is_mention_of};
use super::{Details, Retired};
use crate::wording::listed;

/// The index repeats a description under every tag, so one long line must not multiply.
const DESCRIPTION_BYTES: usize = 1000;

/// What the index knows of one note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Note {
    path: String,
    description: String,
    tags: Vec<String>,
    hints: Vec<String>,
    #[serde(flatten)]
    pub(crate) details: Details,
    #[serde(skip)]
    pub(crate) updated: Option<Date>,
}

impl Note {
    /// A note without tags. The description is put on one line; a blank one becomes the file's name.
    pub fn new(path: impl Into<String>, description: &str) -> Self {
        let path = path.into();
        let description = describe(&path, description).into_owned();
        let (tags, hints, details) = (Vec::new(), Vec::new(), Details::default());
        Self { path, description, tags, hints, details, updated: None }
    }

    /// Adds tags, in lower case. Blank and repeated ones are dropped.
    #[must_use]
    pub fn with_tags(mut self, tags: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.tags.extend(tags.into_iter().map(|tag| tag.as_ref().trim().to_lowercase()));
        keep_distinct(&mut self.tags, words::fold);
        self
    }

    /// Adds hint phrases. Blank and repeated ones are dropped.
    #[must_use]
    pub fn with_hints(mut self, hints: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.hints.extend(hints.into_iter().map(|hint| hint.as_ref().trim().to_owned()));
        keep_distinct(&mut self.hints, |hint| hint.into());
        self
    }

    /// Adds the files that it is about: paths or globs, from the project's root.
    #[must_use]
    pub fn with_paths(mut self, paths: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.details.paths.extend(paths.into_iter().map(|path| path.as_ref().trim().to_owned()));
        keep_distinct(&mut self.details.paths, |path| path.into());
        self
    }

    /// The same note under another path, as the index file names a team-shared one.
    pub(crate) fn at(self, path: &str) -> Self {
        Self { path: path.to_owned(), ..self }
    }

    /// The file, relative to the knowledge folder.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Its first `#` heading, else its title, else its file's name.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Its tags, in lower case.
    pub fn tags(&self) -> &[String] {
        &self.tags
    }

    /// Its hint phrases.
    pub fn hints(&self) -> &[String] {
        &self.hints
    }

    /// The files that it is about: paths or globs, from the project's root.
    pub fn paths(&self) -> &[String] {
        &self.details.paths
    }

    /// A test of whether a project's file is one that its `paths` match or its text mentions.
    ///
    /// With [`updated`](Self::updated) and a project's history, it tells how much a note's files have
    /// changed since it was written.
    ///
    /// ```
    /// let note = knowledge_index::Note::new("kiln.md", "The kiln").with_paths(["src/kiln/*.rs"]);
    /// let is_about = note.file_matcher();
    /// assert!(is_about("src/kiln/timer.rs") && !is_about("src/glaze.rs"));
    /// ```
    pub fn file_matcher(&self) -> impl Fn(&str) -> bool {
        let patterns = Vec::from_iter(self.details.paths.iter().map(|path| Pattern::new(path)));
        move |file| {
            patterns.iter().any(|pattern| pattern.covers(file))
                || self.details.mentions.iter().any(|mention| is_mention_of(mention, file))
        }
    }

    /// Its mark, if it is superseded, deprecated or archived.
    pub fn retired(&self) -> Option<&Retired> {
        self.details.retired.as_ref()
    }

    /// The day of its last update, if the note was read from its file and gives one.
    pub fn updated(&self) -> Option<Date> {
        self.updated
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_note(f, &self.path, &self.description, &self.tags, [""; 0])?;
        self.retired().iter().try_for_each(|retired| write!(f, " ({retired})"))
    }
}

/// `path — description [tags] [hint: phrase]`, the line by which every list shows a note.
pub(crate) fn write_note(
    f: &mut fmt::Formatter<'_>,
    path: &str,
    description: &str,
    tags: impl IntoIterator<Item: AsRef<str>>,
    hints: impl IntoIterator<Item: AsRef<str>>,
) -> fmt::Result {
    let mut line = format!("{} — {}", one_line(path), one_line(description));
    let tags = listed(tags);
    if !tags.is_empty() {
        line.extend([" [", &tags, "]"]);
    }
    hints.into_iter().for_each(|hint| line.extend([" [hint: ", &one_line(hint.as_ref()), "]"]));
    f.write_str(&shown(&line))
}

/// Whether `path` names a note: Markdown, or MDX.
pub(crate) fn is_note(path: &str) -> bool {
    path::is_note(path)
        || path.rsplit_once('.').is_some_and(|(_, ext)| ext.eq_ignore_ascii_case("mdx"))
}

fn describe<'a>(path: &'a str, description: &'a str) -> Cow<'a, str> {
    let text = [description, path::stem(path), path]
        .into_iter()
        .map(str::trim)
        .find(|text| !text.is_empty());
    shortened(text.unwrap_or_default())
}

/// `text` on one line, cut to the length of a description.
pub(crate) fn shortened(text: &str) -> Cow<'_, str> {
    let line = one_line(text);
    if line.len() <= DESCRIPTION_BYTES {
        return line;
    }
    format!("{}…", &line[..line.floor_char_boundary(DESCRIPTION_BYTES - '…'.len_utf8())]).into()
}

fn keep_distinct(items: &mut Vec<String>, key: fn(&str) -> Cow<'_, str>) {
    items.retain(|item| !item.is_empty());
    if items.len() > 1 {
        let mut seen = HashSet::with_capacity(items.len());
        let is_first = Vec::from_iter(items.iter().map(|item| seen.insert(key(item))));
        drop(seen);
        let mut is_first = is_first.into_iter();
        items.retain(|_| is_first.next() == Some(true));
    }
}
