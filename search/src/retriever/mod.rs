//! Another source of candidates beside words, such as a sentence-embedding model.

mod hits;
mod question;

use std::fmt;

pub use hits::{Hit, Hits};
use plaintext::Version;
pub use question::Question;

/// Finds pages by some other means than their words.
///
/// Its hits join the ranking, under the same budget and scope as any other page. An async host
/// needs no retriever: it searches first, and hands the result to [`Question::with_hits`].
///
/// ```
/// use orienteer_search::retriever::{Corpus, Hit, Hits, Question, Retriever, RetrieverError};
///
/// #[derive(Debug)]
/// struct Thesaurus;
///
/// impl Retriever for Thesaurus {
///     fn retrieve(&self, question: &Question, _: &dyn Corpus, _: usize) -> Result<Hits, RetrieverError> {
///         let hit = question.text().contains("oven").then(|| Hit::new("kiln.md", 1.0));
///         Ok(Hits::new("thesaurus", hit))
///     }
/// }
/// ```
pub trait Retriever: fmt::Debug + Send + Sync {
    /// The best hits in about `limit` pages of `corpus`. A page may have several.
    ///
    /// With no hits, as for a language that a model lacks, words alone rank.
    ///
    /// # Errors
    ///
    /// An error costs the question a `retriever-failed` warning, and words alone rank.
    fn retrieve(
        &self,
        question: &Question,
        corpus: &dyn Corpus,
        limit: usize,
    ) -> Result<Hits, RetrieverError>;
}

/// Whatever went wrong in a [`Retriever`].
pub type RetrieverError = Box<dyn std::error::Error + Send + Sync>;

/// The pages in scope, as a [`Retriever`] sees them. `Vault::corpus` gives one.
pub trait Corpus: Sync {
    /// The pages, sorted.
    fn paths(&self) -> &[String];

    /// A value that changes when the page does, if the source has one.
    fn version(&self, path: &str) -> Option<Version>;

    /// The [`version`](Self::version) of each of the [`paths`](Self::paths), which may be quicker.
    fn versions(&self) -> Vec<Option<Version>> {
        self.paths().iter().map(|path| self.version(path)).collect()
    }

    /// A page in pieces of a size to embed, in order. There are none for a page that is not in
    /// scope or cannot be read.
    fn chunks(&self, path: &str) -> Vec<Chunk>;
}

/// Whole sentences of one section, about 700 bytes at most.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chunk {
    /// The first and last line, from 1.
    pub lines: [usize; 2],
    /// The page's title and the heading above the text, as in `Kiln > Cooling`.
    pub heading: String,
    /// The text, without markup.
    pub text: String,
}

impl Chunk {
    /// The `text` of these `lines`, under its `heading`.
    pub fn new(lines: [usize; 2], heading: String, text: String) -> Self {
        Self { lines, heading, text }
    }
}
