//! A note that is yet to be saved, and the file that it becomes.

use std::fmt::Write;

use jiff::civil::Date;
use orienteer_search::words::fold;
use plaintext::frontmatter::Frontmatter;
use plaintext::markdown::Fence;
use plaintext::{credentials, line_of, markdown, one_line, path, printable, standing};

use crate::folder::inline_tags;
use crate::{Error, Options, Result};

const TITLE_BYTES: usize = 300;
const NAME_BYTES: usize = 60;

/// Names that this folder, an agent's host or Windows gives a meaning to.
const RESERVED: [&str; 12] = [
    "agents",
    "aliases",
    "aria-config",
    "aux",
    "claude",
    "con",
    "gemini",
    "index",
    "nul",
    "prn",
    "readme",
    "skill",
];

/// A note to save with [`Added::run`](crate::Added::run).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewNote {
    pub(super) title: String,
    pub(super) text: String,
    pub(super) tags: Vec<String>,
    pub(super) paths: Vec<String>,
    pub(super) hints: Vec<String>,
    pub(super) supersedes: Option<String>,
}

impl NewNote {
    /// A note with a one-line title, and a text in Markdown.
    pub fn new(title: &str, text: &str) -> Self {
        Self {
            title: one_line(title).trim().to_owned(),
            text: printable(text).trim_matches('\n').trim_end().to_owned(),
            tags: Vec::new(),
            paths: Vec::new(),
            hints: Vec::new(),
            supersedes: None,
        }
    }

    /// Adds tags. One string may hold several, with commas between them.
    #[must_use]
    pub fn tags(mut self, tags: impl IntoIterator<Item: AsRef<str>>) -> Self {
        for list in tags {
            let tags = list.as_ref().split(',').map(|tag| tag.trim().trim_start_matches('#'));
            self.tags.extend(lines(tags));
        }
        self
    }

    /// Adds the files that it is about: paths or globs, from the project's root.
    #[must_use]
    pub fn paths(mut self, paths: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.paths.extend(lines(paths));
        self
    }

    /// Adds phrases that should bring it back.
    #[must_use]
    pub fn hints(mut self, hints: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.hints.extend(lines(hints));
        self
    }

    /// Names the note that it replaces, by path, file name or title. That file is not edited.
    #[must_use]
    pub fn supersedes(self, note: &str) -> Self {
        Self { supersedes: lines([note]).next(), ..self }
    }

    /// Refuses what no folder would take.
    pub(super) fn validate(&self, options: &Options) -> Result<()> {
        let refuse = |problem: String| Err(Error::BadNote { problem });
        let limit = options.limits().note_bytes;
        let lists = [&self.tags, &self.paths, &self.hints].map(|list| list.join("\n"));
        let parts = [&self.title, &self.text, &lists[0], &lists[1], &lists[2]];
        if self.title.is_empty() || self.text.trim().is_empty() {
            return refuse("it needs both a title and a text".into());
        } else if self.title.len() > TITLE_BYTES {
            return refuse(format!(
                "its title is longer than {TITLE_BYTES} bytes; move the rest to the text"
            ));
        } else if parts.iter().map(|part| part.len() as u64).sum::<u64>() > limit {
            return refuse(format!("it is larger than the limit of {limit} bytes"));
        }
        for (part, text) in ["title", "text", "tags", "paths", "hints"].into_iter().zip(parts) {
            if let Some(found) = credentials::find(text).first() {
                let before = text[..found.start].rsplit('\n').next().unwrap_or_default();
                let (line, column) = (line_of(text, found.start), before.chars().count() + 1);
                return Err(Error::Credential { part, line, column });
            }
        }
        match self.paths.iter().find(|pattern| path::normalize(pattern).is_err()) {
            Some(outside) => refuse(format!("`{outside}` is not a path from the project's root")),
            None => Ok(()),
        }
    }

    /// The file's name, without its extension: the title's words, joined by hyphens.
    pub(super) fn file_stem(&self) -> String {
        let title = fold(&self.title);
        let mut stem = String::new();
        for word in title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            if stem.is_empty() {
                stem.push_str(&word[..word.floor_char_boundary(NAME_BYTES)]);
            } else if stem.len() + word.len() < NAME_BYTES {
                stem.extend(["-", word]);
            } else {
                break;
            }
        }
        let is_port = matches!(
            stem.as_bytes(),
            [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
        );
        match stem.as_str() {
            "" => "note".to_owned(),
            name if is_port || RESERVED.contains(&name) => format!("{name}-note"),
            _ => stem,
        }
    }

    /// The text as it stands in the file, where it can add no heading, tag or status.
    pub(super) fn body(&self, options: &Options) -> String {
        let mut body = markdown::contain(&self.text).into_owned();
        if options.inline_tags {
            let marks = Vec::from_iter(inline_tags(&body).map(|(mark, _)| mark));
            let pieces = [0].iter().chain(&marks).zip(marks.iter().copied().chain([body.len()]));
            body = Vec::from_iter(pieces.map(|(&start, end)| &body[start..end])).join("\\");
        }
        let no_fields = Frontmatter::parse("", "", options.limits(), &mut Vec::new());
        if standing::of("", &no_fields, &format!("# Title\n\n{body}")).is_some() {
            body = without_statuses(&body);
        }
        body
    }

    /// The whole file. Lists are on one line, as aria-knowledge writes them.
    pub(super) fn render(&self, options: &Options, today: Date) -> String {
        let mut file = format!("---\nLast updated: {today}\n");
        let lists = [("tags", &self.tags), ("semantic-hints", &self.hints), ("paths", &self.paths)];
        for (key, values) in lists.into_iter().filter(|(_, values)| !values.is_empty()) {
            let values = Vec::from_iter(values.iter().map(|value| yaml(value)));
            _ = writeln!(file, "{key}: [{}]", values.join(", "));
        }
        if let Some(old) = &self.supersedes {
            _ = writeln!(file, "supersedes: {}", yaml(old));
        }
        let title = markdown::escape_inline(&self.title);
        format!("{file}---\n\n# {title}\n\n{}\n", self.body(options))
    }
}

/// Fenced code retires no note, and would show a character reference as it is written.
fn without_statuses(body: &str) -> String {
    let (mut text, mut code) = (String::new(), None::<Fence<'_>>);
    for line in body.split_inclusive('\n') {
        if let Some(fence) = code {
            code = code.filter(|_| !fence.is_closed_by(line));
            text.push_str(line);
        } else {
            code = Fence::opened_by(line);
            text.push_str(&without_status(line));
        }
    }
    text
}

/// A line that starts with "Status", with a letter as a character reference, which renders the same.
fn without_status(line: &str) -> String {
    let words = line.trim_start_matches(|c: char| !c.is_alphabetic());
    match words.get(..6).filter(|word| word.eq_ignore_ascii_case("status")) {
        Some(word) => line.replacen(word, &format!("{}&#{};", &word[..5], word.as_bytes()[5]), 1),
        None => line.to_owned(),
    }
}

fn lines(items: impl IntoIterator<Item: AsRef<str>>) -> impl Iterator<Item = String> {
    let lines = items.into_iter().map(|item| one_line(item.as_ref()).trim().to_owned());
    lines.filter(|line| !line.is_empty())
}

/// One line as a YAML string, in quotes unless every reader takes it for one without.
fn yaml(value: &str) -> String {
    const KEYWORDS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let is_plain = value.starts_with(char::is_alphabetic)
        && value.chars().all(|c| c.is_alphanumeric() || " -_./".contains(c))
        && !KEYWORDS.contains(&&*value.to_lowercase());
    if is_plain { value.to_owned() } else { format!("'{}'", value.replace('\'', "''")) }
}
