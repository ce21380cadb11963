//! One source file.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use orienteer_search::words;
use plaintext::frontmatter::Frontmatter;
use plaintext::standing::{self, Standing};
use plaintext::{FileError, Limits, Text, Warning, credentials, markdown, path};

use super::files::{RESEARCH, Stage};
use super::layout::Layout;
use super::markup::{self, Document, Include};
use super::{Form, excerpt};
use crate::terms::{Literal, TitleKey, each_literal, title_keys_of};

#[derive(Clone)]
pub(crate) struct Page {
    path: String,
    stage: Stage,
    document: Document,
    /// What the page is called: its title on a line of its own, then its path, tags and aliases.
    label: String,
    /// The pages that it is shown in. It has their headings in place of its own fields.
    hosts: Vec<String>,
    /// The bytes of its file, or of the part that is shown.
    size: usize,
    limits: Limits,
    succession: OnceLock<Succession>,
    is_changelog: OnceLock<bool>,
    layout: OnceLock<Layout>,
    title_keys: OnceLock<Vec<TitleKey>>,
    headings: OnceLock<Vec<Heading>>,
}

/// A heading's sentence, and its keys once a question has needed them.
#[derive(Clone)]
struct Heading(usize, OnceLock<Vec<TitleKey>>);

/// What took the place of a page, and whose place it took.
#[derive(Clone)]
struct Succession {
    standing: Option<Standing>,
    predecessors: Vec<String>,
}

/// A link to another page, with the text that describes it.
#[derive(Clone, Debug)]
pub(crate) struct LinkEntry {
    pub(crate) file: usize,
    pub(crate) text: Range<usize>,
}

/// The key by which a page names those whose place it took, and a word of its label if it does.
pub(crate) const SUPERSEDES: &str = "supersedes";

/// Offsets are kept in 32 bits, whatever limit the caller sets. Rewriting may add to a page.
const MAX_BYTES: usize = 1 << 28;

impl Page {
    /// `None` for a note that may not be a source. Credentials are redacted here, before anything is
    /// cut, indexed or embedded.
    pub(crate) fn new(text: Text, limits: &Limits, warnings: &mut Vec<Warning>) -> Option<Self> {
        Self::parse(text, redacted, limits, warnings)
    }

    /// A page whose words are only counted, and then dropped. Redacting would take most of a scan's time.
    pub(crate) fn to_count(
        text: Text,
        limits: &Limits,
        warnings: &mut Vec<Warning>,
    ) -> Option<Self> {
        Self::parse(text, std::convert::identity, limits, warnings)
    }

    fn parse(
        text: Text,
        prepare: fn(String) -> String,
        limits: &Limits,
        warnings: &mut Vec<Warning>,
    ) -> Option<Self> {
        let path = text.path().to_owned();
        let too_large = || FileError::TooLarge { path: path.clone(), limit: MAX_BYTES as u64 };
        // Half of a merge is not something to quote as fact.
        let refusal = text.refuse_conflict_markers().err();
        if let Some(error) = refusal.or_else(|| (text.as_str().len() > MAX_BYTES).then(too_large)) {
            warnings.push(Warning::skipped(&path, &error));
            return None;
        }
        let (damaged, size) = (text.damaged_lines(), text.as_str().len());
        let text = prepare(text.into_string());
        let frontmatter = Frontmatter::parse(&path, &text, limits, warnings);
        let is_question =
            frontmatter.string("type").is_some_and(|kind| words::fold(&kind) == "question");
        if is_question || is_tag_index(&text) {
            return None;
        }
        let (title, names) =
            (frontmatter.string("title").map(String::from), names(&path, &frontmatter));
        let (fields, body_len) =
            (markup::as_facts(&path, &text, &frontmatter), frontmatter.body().len());
        let mut document = Document::new(&path, text, fields, body_len);
        document.structure.unusable = damaged;
        let title = title.as_deref().or_else(|| first_line_heading(document.body()));
        let title =
            title.map_or(path::stem(&path), |title| title.split("<a ").next().unwrap_or(title));
        let label = [title, "\n", &names].concat();
        Some(Self { size, ..Self::of(path, document, label, *limits) })
    }

    fn of(path: String, document: Document, label: String, limits: Limits) -> Self {
        let (succession, layout, title_keys, headings) = Default::default();
        let (stage, hosts, size) = (Stage::of(&path), Vec::new(), document.markdown().len());
        Self {
            path,
            stage,
            document,
            label,
            hosts,
            size,
            limits,
            succession,
            is_changelog: OnceLock::new(),
            layout,
            title_keys,
            headings,
        }
    }

    /// The part of this page that `host` includes at one of its sentences, under the title and headings
    /// that it has there. `None` if there is no such part.
    pub(crate) fn shown_in(&self, host: &Self, sentence: usize, include: &Include) -> Option<Self> {
        let mut above: Vec<_> =
            host.layout().with_parents(sentence).map(|at| host.text_of(at)).collect();
        above[0] = above[0].split("![[").next().unwrap_or("");
        let words =
            above.iter().rev().map(|text| markdown::plain(text)).filter(|text| !text.is_empty());
        let heading = words.collect::<Vec<_>>().join(" > ");
        let lines = excerpt::lines_of(&self.document, &include.part)?;
        let document = self.document.excerpt(&lines, &heading)?;
        // What an old page shows is as old as that page.
        let succession = if self.is_superseded() { self.succession() } else { host.succession() };
        let page = Self::of(self.path.clone(), document, host.label.clone(), self.limits);
        let hosts = host.files().map(str::to_owned).collect();
        Some(Self { hosts, succession: succession.clone().into(), ..page })
    }

    /// This page with no sentence on these lines. Its offsets stay.
    pub(crate) fn without_lines(&self, lines: Vec<usize>) -> Self {
        let mut page = self.clone();
        page.document.structure.unusable.extend(lines);
        page.document.structure.unusable.sort_unstable();
        (page.layout, page.headings) = Default::default();
        page
    }

    /// The files that its text and headings come from.
    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        self.hosts.iter().chain([&self.path]).map(String::as_str)
    }

    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    pub(crate) fn stage(&self) -> Stage {
        self.stage
    }

    /// The page as plain Markdown, after the facts of its frontmatter. All offsets count in this, and
    /// its lines are those of the file.
    pub(crate) fn body(&self) -> &str {
        self.document.markdown()
    }

    /// The file's own text, less its credentials.
    pub(crate) fn written(&self) -> &str {
        self.document.written()
    }

    /// Where a range of the body stands in the [`written`](Self::written) text.
    pub(crate) fn written_range(&self, range: Range<usize>) -> Range<usize> {
        self.document.written_range(range)
    }

    /// How far a range of the body goes within its first `len` written bytes.
    pub(crate) fn end_within(&self, range: Range<usize>, len: usize) -> usize {
        let fits = |end: &usize| {
            self.body().is_char_boundary(*end) && self.written_range(range.start..*end).len() <= len
        };
        (range.start..=range.end).rfind(fits).unwrap_or(range.start)
    }

    /// What the file has between two ranges of the body.
    pub(crate) fn written_between(&self, first: Range<usize>, second: Range<usize>) -> &str {
        let gap = self.written_range(first).end..self.written_range(second).start;
        self.written().get(gap).unwrap_or("")
    }

    pub(crate) fn label(&self) -> &str {
        &self.label
    }

    /// It is never 0.
    pub(crate) fn size(&self) -> usize {
        self.size.max(1)
    }

    pub(crate) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::new(&self.document, !self.hosts.is_empty()))
    }

    /// Its embeds and includes, each with its sentence.
    pub(crate) fn includes(&self) -> impl Iterator<Item = (usize, &Include)> {
        let includes = &self.document.structure.includes;
        self.layout().includes.iter().map(|&(sentence, at)| (sentence, &includes[at]))
    }

    /// Whether it is superseded, deprecated or archived.
    pub(crate) fn is_superseded(&self) -> bool {
        self.succession().standing.is_some()
    }

    /// The page that took its place, as it is written here.
    pub(crate) fn successor(&self) -> Option<&str> {
        self.succession().standing.as_ref()?.successor.as_deref()
    }

    /// The pages whose place it says it took, as they are written here.
    pub(crate) fn predecessors(&self) -> &[String] {
        &self.succession().predecessors
    }

    /// This page, once `successor` is known to have taken its place.
    pub(crate) fn superseded_by(&self, successor: &str) -> Self {
        let standing = Some(Standing::superseded_by(successor));
        Self {
            succession: Succession { standing, ..self.succession().clone() }.into(),
            ..self.clone()
        }
    }

    /// Whether it lists what changed in each release.
    pub(crate) fn is_changelog(&self) -> bool {
        *self.is_changelog.get_or_init(|| {
            let names = || {
                self.path.split(['/', '.']).map(|it| it.replace(['-', '_', ' '], "").to_lowercase())
            };
            let is_named =
                |among: &[&str]| names().any(|name| among.iter().any(|it| name.starts_with(it)));
            // A page called History or News may be about anything.
            let mut headings = self.layout().sentences.iter().filter(|it| it.form == Form::Heading);
            is_named(&["changelog", "releasenotes", "whatsnew"])
                || is_named(&["changes", "history", "news", "releases"])
                    && headings.any(|heading| has_version(&self.body()[heading.range()]))
        })
    }

    /// Whether it is research, which CorgiSpec does not let stand for how things are.
    fn is_unverified(&self) -> bool {
        path::is_within(&self.path, RESEARCH)
    }

    /// What a reader must be told wherever its text is shown.
    pub(crate) fn mark(&self) -> Option<String> {
        let retired = self.succession().standing.as_ref().map(ToString::to_string);
        let unverified = self.is_unverified().then(|| "unverified research".to_owned());
        [retired, unverified].into_iter().flatten().reduce(|a, b| format!("{a}; {b}"))
    }

    /// Few pages are ever asked for this, so the frontmatter is read again then.
    fn succession(&self) -> &Succession {
        self.succession.get_or_init(|| {
            let frontmatter =
                Frontmatter::parse(&self.path, self.written(), &self.limits, &mut Vec::new());
            Succession {
                standing: standing::of(&self.path, &frontmatter, self.document.body()),
                predecessors: standing::predecessors(&frontmatter),
            }
        })
    }

    /// The keys of the words of its title.
    pub(crate) fn title_keys(&self) -> &[TitleKey] {
        self.title_keys.get_or_init(|| title_keys_of(self.label.lines().next().unwrap_or("")))
    }

    /// The keys of a sentence, if it is a heading. They are kept, since stemming is slow.
    pub(crate) fn heading_keys(&self, sentence: usize) -> &[TitleKey] {
        let headings = self.headings.get_or_init(|| {
            let all = self.layout().sentences.iter().enumerate();
            let headings = all.filter(|(_, sentence)| sentence.form == Form::Heading);
            headings.map(|(at, _)| Heading(at, OnceLock::new())).collect()
        });
        headings
            .binary_search_by_key(&sentence, |heading| heading.0)
            .map_or(&[], |at| headings[at].1.get_or_init(|| title_keys_of(self.text_of(sentence))))
    }

    pub(crate) fn text_of(&self, sentence: usize) -> &str {
        &self.body()[self.layout().sentences[sentence].range()]
    }

    /// The first and last line of a range of the body.
    pub(crate) fn lines(&self, range: Range<usize>) -> [usize; 2] {
        let Range { start, end } = self.written_range(range);
        let first = plaintext::line_of(self.written(), start);
        [first, first - 1 + plaintext::line_of(&self.written()[start..], end - start)]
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

/// Every line stays where it is, also after a key of several lines.
fn redacted(mut text: String) -> String {
    let (mut out, mut end) = (String::new(), 0);
    for secret in credentials::find(&text) {
        out.extend([&text[end..secret.start], credentials::MARK]);
        out.extend(text[secret.clone()].matches('\n'));
        end = secret.end;
    }
    text.replace_range(..end, &out);
    text
}

fn has_version(text: &str) -> bool {
    let mut found = false;
    each_literal(text, |literal, _| found |= matches!(literal, Literal::Version(_)));
    found
}

/// The index of a knowledge folder repeats every note's title and tags, and answers nothing.
fn is_tag_index(text: &str) -> bool {
    text.starts_with("# Knowledge Index") && text.contains("\n## Tag Index")
}

/// What a page is called apart from its title.
fn names(file: &str, frontmatter: &Frontmatter<'_>) -> String {
    let mut label = name_of(file).to_owned();
    let mut add = |text: &str| label.extend([" ", text]);
    let (tags, aliases) = (frontmatter.tags(), frontmatter.list("aliases"));
    tags.iter()
        .chain(&aliases)
        .chain(&frontmatter.list("keywords"))
        .chain(&frontmatter.list("semantic-hints"))
        .chain(&frontmatter.string("description"))
        .for_each(|text| add(text));
    if frontmatter.node(SUPERSEDES).is_some_and(|node| !node.is_null()) {
        add(SUPERSEDES);
    }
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
