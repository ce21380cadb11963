//! One source file.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use plaintext::frontmatter::Frontmatter;
use plaintext::{FileError, Limits, Text, Warning, markdown, path, words};

use super::files::Stage;
use super::layout::Layout;

pub(crate) struct Page {
    path: String,
    stage: Stage,
    text: String,
    body_start: usize,
    /// What the page is called: its title on a line of its own, then its path, tags and aliases.
    label: String,
    layout: OnceLock<Layout>,
    title_keys: OnceLock<Vec<String>>,
}

/// A link to another page, with the text that describes it.
#[derive(Clone, Debug)]
pub(crate) struct LinkEntry {
    pub(crate) file: usize,
    pub(crate) text: Range<usize>,
}

/// Offsets are kept in 32 bits, whatever limit the caller sets.
const MAX_BYTES: usize = 1 << 30;

impl Page {
    /// `None` for a note that may not be a source.
    pub(crate) fn new(text: Text, limits: &Limits, warnings: &mut Vec<Warning>) -> Option<Self> {
        let path = text.path().to_owned();
        let too_large = || FileError::TooLarge { path: path.clone(), limit: MAX_BYTES as u64 };
        // Half of a merge is not something to quote as fact.
        let refusal = text.refuse_conflict_markers().err();
        if let Some(error) = refusal.or_else(|| (text.as_str().len() > MAX_BYTES).then(too_large)) {
            warnings.push(Warning::skipped(&path, &error));
            return None;
        }
        let text = text.into_string();
        let frontmatter = Frontmatter::parse(&path, &text, limits, warnings);
        if frontmatter.string("type").is_some_and(|kind| words::fold(&kind) == "question") {
            return None;
        }
        let (body_start, label) = (frontmatter.body_start(), label(&path, &frontmatter));
        Some(Self {
            stage: Stage::of(&path),
            path,
            text,
            body_start,
            label,
            layout: OnceLock::new(),
            title_keys: OnceLock::new(),
        })
    }

    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    pub(crate) fn stage(&self) -> Stage {
        self.stage
    }

    /// The text after the frontmatter. All offsets count from its start.
    pub(crate) fn body(&self) -> &str {
        &self.text[self.body_start..]
    }

    pub(crate) fn label(&self) -> &str {
        &self.label
    }

    /// The bytes of the body, and never 0.
    pub(crate) fn size(&self) -> usize {
        self.body().len().max(1)
    }

    pub(crate) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::new(self.body()))
    }

    /// The keys of the words of its title.
    pub(crate) fn title_keys(&self) -> &[String] {
        self.title_keys
            .get_or_init(|| crate::terms::keys_of(self.label.lines().next().unwrap_or("")))
    }

    pub(crate) fn text_of(&self, sentence: usize) -> &str {
        &self.body()[self.layout().sentences[sentence].range()]
    }

    /// The first and last line of a range of the body.
    pub(crate) fn lines(&self, range: Range<usize>) -> [usize; 2] {
        let first = plaintext::line_of(&self.text, self.body_start + range.start);
        [first, first - 1 + plaintext::line_of(&self.body()[range.start..], range.len())]
    }

    /// The links that lead to pages, in order. Each has its line, up to any other link.
    pub(crate) fn link_entries(&self, resolve: impl Fn(&str) -> Option<usize>) -> Vec<LinkEntry> {
        let body = self.body();
        let links = markdown::links(body);
        let mut entries = Vec::new();
        let mut done = 0;
        for (at, link) in links.iter().enumerate() {
            let start = link.range.start.max(done);
            let next = links.get(at + 1).map_or(body.len(), |next| next.range.start).max(start);
            let start = body[done..start].rfind('\n').map_or(done, |end| done + end + 1);
            let from = link.range.start.max(done);
            done = body[from..next].find('\n').map_or(next, |end| from + end);
            let file = resolve(&link.target);
            entries.extend(file.map(|file| LinkEntry { file, text: start..done }));
        }
        entries
    }
}

fn label(file: &str, frontmatter: &Frontmatter<'_>) -> String {
    let title = frontmatter.string("title");
    let title = title.as_deref().or_else(|| first_line_heading(frontmatter.body()));
    let title = title.map_or(path::stem(file), |title| title.split("<a ").next().unwrap_or(title));
    let mut label = [title, "\n", name_of(file)].concat();
    let mut add = |text: &str| label.extend([" ", text]);
    let (tags, aliases) = (frontmatter.tags(), frontmatter.list("aliases"));
    tags.iter()
        .chain(&aliases)
        .chain(&frontmatter.string("description"))
        .for_each(|text| add(text));
    // What these two are for goes without saying in them, but not in a question.
    match Stage::of(file) {
        Stage::Bridge => add("current now today status"),
        Stage::Hot => add("recent latest lately"),
        _ => {}
    }
    label
}

/// The part of a path that tells its page from the others.
pub(crate) fn name_of(file: &str) -> &str {
    let bare = file.rsplit_once('.').map_or(file, |(bare, _)| bare);
    ["wiki/", "docs/", "memory/"]
        .iter()
        .find_map(|folder| bare.strip_prefix(folder))
        .unwrap_or(bare)
}

/// The title, if the page starts with one. Looking further would mean parsing every page of a scan.
fn first_line_heading(body: &str) -> Option<&str> {
    let mut lines = body.trim_start().lines();
    let first = lines.next()?;
    let mut is_underlined = || lines.next().is_some_and(|line| line.starts_with("=="));
    (first.starts_with("# ") || is_underlined()).then_some(first)
}

impl fmt::Debug for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Page").field(&path::file_name(&self.path)).finish()
    }
}
