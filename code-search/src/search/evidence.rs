//! What a text says of every file, for a ranker of larger things such as repos.

use orienteer_search::index::Posting;

use super::clues::Clues;
use super::query::{Query, TITLE, WHOLE};
use super::results::FileMatch;
use super::{files, run};
use crate::snapshot::Snapshot;
use crate::weights::FileFeatures;
use crate::{Location, Result};

/// A file's number is its place in [`CodeIndex::paths`](crate::CodeIndex::paths).
#[derive(Debug)]
#[non_exhaustive]
pub struct Evidence {
    /// The candidates as a search ranks them, each with its number and its unrounded probability.
    pub best: Vec<(u32, f32, FileMatch)>,
    /// For every file, tests too.
    pub files: Vec<FileEvidence>,
    /// The terms of the text.
    pub terms: Vec<TermEvidence>,
    /// How good the best file's words are, for a text of this length.
    pub text_strength: f32,
    /// The same for the title.
    pub title_strength: f32,
    /// The frames inside the first of ours that match no file.
    pub foreign_frames: Vec<Location>,
    /// Whether a frame, message, identifier or file name points at up to three files.
    pub has_exact_match: bool,
}

/// Scores are relative to the best file's.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct FileEvidence {
    /// BM25 of the whole text on the file's.
    pub text: f32,
    /// The same for the title.
    pub text_title: f32,
    /// BM25 on its path.
    pub path: f32,
    /// It defines an identifier of the title.
    pub defines_title: f32,
    /// It holds identifiers that few other files do.
    pub identifiers: f32,
    /// Its messages hold phrases of the text.
    pub quote: f32,
    /// `1 / n` for the `n`th of our files in a stack trace.
    pub frame: f32,
}

/// A term of the text.
#[derive(Debug)]
#[non_exhaustive]
pub struct TermEvidence {
    /// As it is written, folded.
    pub word: String,
    /// What it counts for in the whole text.
    pub weight: f32,
    /// The same in the title, or 0.
    pub title_weight: f32,
    /// Whether any file defines a name with it.
    pub is_in_symbols: bool,
    /// The files that hold it, in order.
    pub postings: Vec<Posting>,
}

impl Evidence {
    pub(crate) fn gather(
        snapshot: &Snapshot,
        text: &str,
        synonyms: &[(&str, &str)],
    ) -> Result<Self> {
        let query = Query::new(text);
        let clues = Clues::gather(snapshot, &query, Clues::read(snapshot, &query)?, synonyms)?;
        let best = files::rank(&clues, |doc| clues.is_subject(doc))?;
        let best =
            best.iter().map(|it| (it.doc, it.probability, run::describe(&clues, it))).collect();
        let file = |doc: u32| {
            let FileFeatures {
                text,
                text_title,
                path,
                defines_title,
                identifiers,
                quote,
                frame,
                ..
            } = clues.features(doc);
            FileEvidence { text, text_title, path, defines_title, identifiers, quote, frame }
        };
        let files = (0..snapshot.files.len() as u32).map(file).collect();
        let Clues { terms, words, exact, .. } = clues;
        let terms = terms.all.into_iter().zip(words.postings).zip(words.is_in_symbols);
        let terms = terms.map(|((term, postings), is_in_symbols)| TermEvidence {
            weight: term.weights()[WHOLE],
            title_weight: term.weights()[TITLE],
            word: term.word,
            is_in_symbols,
            postings,
        });
        Ok(Self {
            best,
            files,
            terms: terms.collect(),
            text_strength: words.strength[WHOLE],
            title_strength: words.strength[TITLE],
            has_exact_match: !exact.pointers.is_empty(),
            foreign_frames: exact.foreign_frames,
        })
    }
}
