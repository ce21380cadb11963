//! What a report copies out of the source: frames, file names, identifiers and messages.

use foldhash::{HashMap, HashSet};
use orienteer_search::Analyzer;
use orienteer_search::everyday::{self, Class};
use orienteer_search::index::{Damaged, Posting};
use orienteer_search::words::{self, Kind};

use super::resolve::resolve;
use super::results::Reason;
use crate::files::fields::{self, DEFINED, NAME, PHRASES, TEXT};
use crate::files::{Files, phrases};
use crate::outline::guess::is_in_identifier;
use crate::weights::FileFeatures;
use crate::{Location, Report};

/// What more files than this share does not point at any of them.
const FEW_FILES: usize = 3;
/// A phrase that more files hold is a figure of speech.
const COMMON_PHRASE: usize = 10;
/// Bounds the look-ups for a pasted log.
const MOST_KEYS: usize = 1000;

#[derive(Default)]
pub(super) struct Exact {
    pub(super) features: HashMap<u32, FileFeatures>,
    /// For the files that something points at, the surest such thing.
    pub(super) pointers: HashMap<u32, Pointer>,
    pub(super) frames: Vec<Frame>,
    /// The files and lines, from 0, that the report links to.
    pub(super) links: Vec<(u32, usize)>,
    /// The frames inside the first of ours that match no file.
    pub(super) foreign_frames: Vec<Location>,
    /// The report's identifiers, by their keys.
    pub(super) names: HashMap<String, Name>,
    /// The hashes of its phrases that are in a message of the source.
    pub(super) phrases: HashSet<u64>,
}

/// Something in a report that points at a file. An earlier kind tells a reader more.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Pointer {
    /// So many of our other files come before it in the trace.
    Frame(usize),
    Link,
    Quote(String),
    /// The name's place among those of the report, and the name.
    Definition(usize, String),
    Name(usize, String),
    Use(usize, String),
}

pub(super) struct Frame {
    pub(super) doc: u32,
    /// From 0.
    pub(super) line: Option<usize>,
    pub(super) function: Option<String>,
    /// 1 for the innermost frame of ours, and less outwards.
    pub(super) weight: f32,
}

/// A word of the report, or `Class.method`, as a programmer would read it.
pub(super) struct Name {
    pub(super) written: String,
    /// From 0 to 1: how sure it is that the author meant a name of the source.
    pub(super) certainty: f32,
    pub(super) is_in_title: bool,
    order: usize,
}

impl Exact {
    pub(super) fn find(files: &Files, report: &Report) -> Result<Self, Damaged> {
        let mut exact = Self::default();
        exact.add_locations(files, report)?;
        exact.add_quotes(files, report)?;
        exact.add_names(files, report)?;
        // A second identifier or phrase adds less than the first.
        for it in exact.features.values_mut() {
            let sums =
                [&mut it.defines_title, &mut it.defines_body, &mut it.identifiers, &mut it.quote];
            sums.into_iter().for_each(|sum| *sum = sum.ln_1p());
        }
        Ok(exact)
    }

    fn add_locations(&mut self, files: &Files, report: &Report) -> Result<(), Damaged> {
        let mut seen = Vec::new();
        for (frame, order) in report.frames.iter().zip(0..) {
            let docs = resolve(files, frame)?;
            if docs.is_empty() {
                // Further out than a frame of ours, it is only a caller.
                self.foreign_frames.extend(seen.is_empty().then(|| frame.clone()));
                continue;
            }
            let depth = seen.iter().position(|other| *other == docs).unwrap_or(seen.len());
            let (weight, inner) = (share(docs.len()), order - self.foreign_frames.len());
            for &doc in &docs {
                raise(&mut self.of(doc).frame, weight / (depth + 1) as f32);
                raise(&mut self.of(doc).in_trace, weight);
                self.point(doc, docs.len(), || Pointer::Frame(depth));
                // The line of a compiled file is not its source's.
                let line = frame.line.filter(|_| files.path(doc).ends_with(&frame.name));
                let (line, function) =
                    (line.map(|it| it.saturating_sub(1)), frame.function.clone());
                self.frames.push(Frame {
                    doc,
                    line,
                    function,
                    weight: weight / ((inner + 1) as f32).sqrt(),
                });
            }
            seen.extend((depth == seen.len()).then_some(docs));
        }
        for location in &report.paths {
            let docs = resolve(files, location)?;
            let is_in_title = report.title().contains(&location.name);
            for &doc in &docs {
                let features = self.of(doc);
                raise(&mut features.path_given, share(docs.len()));
                raise(&mut features.linked, share(docs.len()) * f32::from(location.is_link));
                raise(named(features, is_in_title), share(docs.len()));
                self.point(doc, docs.len(), || Pointer::Name(0, location.name.clone()));
                self.links.extend(location.line.map(|line| (doc, line.saturating_sub(1))));
            }
        }
        Ok(())
    }

    fn add_quotes(&mut self, files: &Files, report: &Report) -> Result<(), Damaged> {
        let (mut seen, mut all) = (HashSet::default(), Vec::new());
        for line in report.text.lines() {
            phrases::each(line, |phrase| {
                if seen.len() < MOST_KEYS && seen.insert(phrase.hash) {
                    all.push((line, phrase));
                }
            });
        }
        let postings =
            files.postings(PHRASES, &Vec::from_iter(all.iter().map(|it| it.1.term())))?;
        for (at, holders) in postings.iter().enumerate() {
            let (line, phrase) = &all[at];
            for &Posting { doc, .. } in holders.iter().filter(|_| holders.len() < COMMON_PHRASE) {
                let holds = |other: &Vec<Posting>| other.iter().any(|posting| posting.doc == doc);
                let run = (at..all.len())
                    .take_while(|&it| std::ptr::eq(all[it].0, *line) && holds(&postings[it]));
                let (count, end) =
                    run.take(10).fold((0, 0), |(count, _), it| (count + 1, all[it].1.range.end));
                let text = &line[phrase.range.start..end];
                if is_everyday(text) {
                    continue;
                }
                self.phrases.insert(phrase.hash);
                self.of(doc).quote += 1.0 / holders.len() as f32;
                // Three words in a row may be chance, unless they are in quotes or are all there is.
                let is_quoted = line[..phrase.range.start].matches(['"', '`']).count() % 2 == 1;
                let is_first = !matches!(self.pointers.get(&doc), Some(Pointer::Quote(_)));
                if is_first && (count > 1 || is_quoted || all.len() == 1) {
                    raise(&mut self.of(doc).message, share(holders.len()));
                    self.point(doc, holders.len(), || Pointer::Quote(text.to_owned()));
                }
            }
        }
        Ok(())
    }

    fn add_names(&mut self, files: &Files, report: &Report) -> Result<(), Damaged> {
        self.names = names(report);
        let mut all =
            Vec::from_iter(self.names.iter().map(|(key, name)| (name.order, key.clone())));
        all.sort_unstable();
        let keys = Vec::from_iter(all.into_iter().map(|(_, key)| key));
        let stem = |key: &String| match self.names[key].certainty == 1.0 {
            true => Analyzer::Code.stem(key).into_owned(),
            false => String::new(),
        };
        let users = files.postings(TEXT, &Vec::from_iter(keys.iter().map(stem)))?;
        let (namesakes, definers) = (files.postings(NAME, &keys)?, files.postings(DEFINED, &keys)?);
        // What a report mentions first is likelier to be what it is about.
        let (mut files_seen, mut definers_seen) = (0, 0);
        let decay = |earlier: usize| 1.0 / (1.0 + 0.3 * earlier as f32);
        let is_only_name = !report.text.contains(char::is_whitespace);
        for (order, key) in keys.iter().enumerate() {
            let Name { certainty, is_in_title, .. } = self.names[key];
            let (written, is_sure) = (self.names[key].written.clone(), certainty == 1.0);
            // A test's own helper of the same name is no rival of the product's.
            let rivals = |all: &[Posting], doc: u32| match files.is_test(doc) {
                true => all.len(),
                false => all.iter().filter(|it| !files.is_test(it.doc)).count(),
            };
            let few = |all: &'_ Vec<Posting>| {
                all.iter()
                    .take(if all.len() > 200 { 0 } else { 200 })
                    .map(|it| (it.doc, rivals(all, it.doc)))
                    .collect::<Vec<_>>()
            };
            for (doc, rivals) in few(&namesakes[order]) {
                raise(
                    named(self.of(doc), is_in_title),
                    certainty * share(rivals) * decay(files_seen),
                );
                if is_sure {
                    self.point(doc, rivals, || Pointer::Name(order, written.clone()));
                }
            }
            for (doc, rivals) in few(&definers[order]) {
                let (features, value) = (self.of(doc), certainty * share(rivals));
                let sum = if is_in_title {
                    &mut features.defines_title
                } else {
                    &mut features.defines_body
                };
                *sum += value * decay(definers_seen);
                if key.contains('.') {
                    raise(&mut features.defines_member, value * decay(definers_seen));
                }
                if is_only_name && order == 0 {
                    features.defines_all = 1.0;
                }
                if is_sure {
                    self.point(doc, rivals, || Pointer::Definition(order, written.clone()));
                }
            }
            // `GitHub` and `iPhone` have parts too, but are no code.
            let is_code = written.contains('_') || written.len() > 10;
            for (doc, rivals) in few(&users[order]) {
                self.of(doc).identifiers += 1.0 / rivals as f32;
                if is_code {
                    self.point(doc, rivals, || Pointer::Use(order, written.clone()));
                }
            }
            files_seen += usize::from(is_sure && !namesakes[order].is_empty());
            definers_seen += usize::from(is_sure && !definers[order].is_empty());
        }
        Ok(())
    }

    fn of(&mut self, doc: u32) -> &mut FileFeatures {
        self.features.entry(doc).or_default()
    }

    /// Keeps a pointer that `holders` files share, if they are few and `doc` has no better one.
    fn point(&mut self, doc: u32, holders: usize, pointer: impl FnOnce() -> Pointer) {
        if holders <= FEW_FILES {
            let pointer = pointer();
            if self.pointers.get(&doc).is_none_or(|old| pointer < *old) {
                self.pointers.insert(doc, pointer);
            }
        }
    }
}

impl Pointer {
    pub(super) fn explain(&self) -> (Reason, String) {
        match self {
            Self::Frame(0) => (Reason::Frame, "the failing frame".to_owned()),
            Self::Frame(_) => (Reason::Frame, "in the stack trace".to_owned()),
            Self::Link => (Reason::Name, "the text links to it".to_owned()),
            Self::Quote(text) => {
                (Reason::Quote, format!("has the message `{}`", words::fold(text)))
            }
            Self::Definition(_, name) => (Reason::Identifier, format!("defines `{name}`")),
            Self::Name(_, name) => (Reason::Name, format!("named as `{name}`")),
            Self::Use(_, name) => (Reason::Identifier, format!("uses `{name}`")),
        }
    }
}

/// The names of the title, then those of the body.
fn names(report: &Report) -> HashMap<String, Name> {
    let mut all = HashMap::<String, Name>::default();
    let is_alone = !report.text.contains(char::is_whitespace);
    let mut add = |key: String, written: &str, certainty: f32, is_in_title: bool| {
        let order = all.len();
        if order < MOST_KEYS && !words::is_stop_word(&key) {
            let new = || Name { written: written.to_owned(), certainty, is_in_title, order };
            let name = all.entry(key).or_insert_with(new);
            if certainty > name.certainty {
                (name.certainty, name.written) = (certainty, written.to_owned());
            }
        }
    };
    for (text, is_in_title) in [(report.title(), true), (report.body(), false)] {
        let mut previous = 0..0;
        for word in text.split(|c| !is_in_identifier(c)).filter(|word| word.len() > 1) {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let (end, owner) = (start + word.len(), &text[previous.clone()]);
            if !owner.is_empty() && matches!(&text[previous.end..start], "." | "::" | "#" | "->") {
                add(fields::member_key(owner, word), &text[previous.start..end], 1.0, is_in_title);
            }
            let mut has_parts = false;
            words::each(word, |word| has_parts |= word.kind == Kind::Compound);
            let is_marked =
                text[end..].starts_with(['(', '`']) || text[..start].ends_with(['`', '.']);
            let certainty = match word.starts_with(char::is_uppercase) {
                _ if has_parts || is_alone => 1.0,
                _ if is_marked => 0.6,
                true => 0.5,
                false => 0.2,
            };
            add(fields::key(word), word, certainty, is_in_title);
            previous = start..end;
        }
        // Files and options are often named with hyphens, as in `no-unused-vars`.
        for word in text.split(|c| !is_in_identifier(c) && c != '-').map(|it| it.trim_matches('-'))
        {
            if word.contains('-') && word.starts_with(char::is_alphabetic) {
                add(fields::key(word), word, 0.9, is_in_title);
            }
        }
    }
    all
}

/// Whether anybody might say these words, so that they are no sign of a message.
fn is_everyday(text: &str) -> bool {
    let mut is_everyday = true;
    Analyzer::Code.each_word(text, |word, _, _| {
        is_everyday &= matches!(everyday::class(word, &Analyzer::Code.stem(word)), Class::Filler);
    });
    is_everyday
}

fn named(features: &mut FileFeatures, is_in_title: bool) -> &mut f32 {
    if is_in_title { &mut features.named_in_title } else { &mut features.named_in_body }
}

pub(super) fn raise(value: &mut f32, least: f32) {
    *value = value.max(least);
}

/// What each of several files gets of a match.
fn share(files: usize) -> f32 {
    1.0 / (files as f32).sqrt()
}
