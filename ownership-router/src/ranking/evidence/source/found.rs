//! What a search of the source found, and how a file of it is put to a reader.

use foldhash::HashMap;
use orienteer_search::index::Posting;
use orienteer_search::words;
use plaintext::{Source, Text};

use super::analyze;
use crate::ranking::bug_report::Place;
use crate::ranking::evidence::features::FileRow;
use crate::ranking::evidence::query::Term;
use crate::{FileReason, SourceFile};

pub(in crate::ranking::evidence) struct Found {
    pub(in crate::ranking::evidence) rows: Vec<FileRow>,
    /// Each repo's best file by its words.
    pub(in crate::ranking::evidence) best_docs: Vec<u32>,
    /// The frames inside the first of ours that match no file.
    pub(in crate::ranking::evidence) unmatched_frames: Vec<Place>,
    pub(in crate::ranking::evidence) is_on_topic: bool,
    pub(super) reasons: HashMap<u32, Exact>,
    /// The files that hold each term of the query.
    pub(super) postings: Vec<Vec<Posting>>,
}

/// Something in a report that points at a file.
pub(super) enum Exact {
    /// `depth` of our other files come before it in the trace.
    Frame {
        depth: usize,
        line: Option<usize>,
    },
    /// Phrases that follow each other in the report.
    Quote(Vec<String>),
    Definition(String),
    Name(String),
    Use(String),
}

impl Exact {
    /// The lower, the more it tells a reader.
    pub(super) fn order(&self) -> u8 {
        match self {
            Self::Frame { line: Some(_), .. } => 0,
            Self::Frame { .. } => 1,
            Self::Quote(_) => 2,
            Self::Definition(_) => 3,
            Self::Name(_) => 4,
            Self::Use(_) => 5,
        }
    }
}

impl Found {
    pub(in crate::ranking::evidence) fn has_exact_match(&self) -> bool {
        !self.reasons.is_empty()
    }

    /// The part of the report that says most for a file.
    pub(in crate::ranking::evidence) fn main_term(
        &self,
        doc: u32,
        terms: &[Term],
    ) -> Option<String> {
        Some(match self.reasons.get(&doc) {
            Some(Exact::Frame { .. }) => "stack frame".to_owned(),
            Some(Exact::Quote(phrases)) => joined(phrases),
            Some(Exact::Definition(name) | Exact::Name(name) | Exact::Use(name)) => {
                words::fold(name).into_owned()
            }
            None => self.best_words(doc, terms).first().map_or("path", |word| *word).to_owned(),
        })
    }

    /// The file with its reason and line, unless it is gone.
    pub(in crate::ranking::evidence) fn describe(
        &self,
        doc: u32,
        path: &str,
        repo: &str,
        terms: &[Term],
        source: &dyn Source,
    ) -> Option<SourceFile> {
        if !source.exists(path).unwrap_or(false) {
            return None;
        }
        // The index may be older than the file, so lines are looked for in the file.
        let read =
            || Text::read(source, path, analyze::LONGEST_FILE, &mut Vec::new()).ok().flatten();
        let line_with = |merit: &dyn Fn(&str) -> usize| {
            let text = read()?;
            let merits = text.as_str().lines().map(|line| merit(line.trim())).zip(1..);
            let best = merits
                .filter(|(merit, _)| *merit > 0)
                .min_by_key(|&(merit, _)| std::cmp::Reverse(merit));
            best.map(|(_, line)| line)
        };
        let line_of = |name: &str| {
            let key = analyze::key(name);
            line_with(&|line| match analyze::definition(line) {
                _ if analyze::is_comment(line) => usize::from(line.contains(name)),
                Some(defined) if analyze::key(defined) == key => 3,
                _ => 2 * usize::from(line.contains(name)),
            })
        };
        let (reason, why, line) = match self.reasons.get(&doc) {
            Some(Exact::Frame { depth: 0, line }) => {
                (FileReason::Frame, "the failing frame".to_owned(), *line)
            }
            Some(Exact::Frame { line, .. }) => {
                (FileReason::Frame, "in the stack trace".to_owned(), *line)
            }
            Some(Exact::Quote(phrases)) => {
                let held = |line: &str| match line.contains(' ') && !analyze::is_comment(line) {
                    true => {
                        analyze::phrases(line).iter().filter(|own| phrases.contains(own)).count()
                    }
                    false => 0,
                };
                (
                    FileReason::Quote,
                    format!("has the message `{}`", joined(phrases)),
                    line_with(&held),
                )
            }
            Some(Exact::Definition(name)) => {
                (FileReason::Identifier, format!("defines `{name}`"), line_of(name))
            }
            Some(Exact::Use(name)) => {
                (FileReason::Identifier, format!("uses `{name}`"), line_of(name))
            }
            Some(Exact::Name(name)) => (FileReason::Name, format!("named as `{name}`"), None),
            None => match &self.best_words(doc, terms)[..] {
                [] => (FileReason::Words, "its path matches".to_owned(), None),
                words => (FileReason::Words, format!("has `{}`", words.join("`, `")), None),
            },
        };
        Some(SourceFile {
            path: path.to_owned(),
            repo: repo.to_owned(),
            line,
            why,
            reason,
            owners: Vec::new(),
        })
    }

    /// The three words of the report that best set a file apart.
    fn best_words<'a>(&self, doc: u32, terms: &'a [Term]) -> Vec<&'a str> {
        let merit = |(term, postings): (&'a Term, &Vec<Posting>)| {
            let count =
                postings[postings.binary_search_by_key(&doc, |posting| posting.doc).ok()?].count;
            let place = if term.is_in_title { 3.0 } else { 1.0 };
            Some((
                place * term.weight * (count as f32).ln_1p() / (postings.len() as f32).powf(0.3),
                &*term.word,
            ))
        };
        let mut held: Vec<_> = terms.iter().zip(&self.postings).filter_map(merit).collect();
        held.sort_by(|a, b| b.0.total_cmp(&a.0));
        held.into_iter().take(3).map(|(_, word)| word).collect()
    }
}

/// Overlapping phrases as one text.
fn joined(phrases: &[String]) -> String {
    let mut all: Vec<&str> = Vec::new();
    for phrase in phrases {
        let new: Vec<_> = phrase.split(' ').collect();
        let overlap = (1..new.len()).rev().find(|&count| all.ends_with(&new[..count]));
        all.extend(&new[overlap.unwrap_or(0)..]);
    }
    all.join(" ")
}
