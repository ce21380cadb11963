//! Another source of candidates beside words, such as a sentence-embedding model.

use std::fmt;

use plaintext::{Version, Warning};

use super::Question;

/// Finds pages by some other means than their words.
///
/// Its hits join the ranking, under the same budget and scope as any other page. An async host
/// needs no retriever: it searches first, and hands the result to [`Question::with_hits`].
///
/// ```
/// use std::sync::Arc;
/// use vault_qa::{Corpus, Hit, Hits, Memory, Options, Question, Retriever, RetrieverError, Vault};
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
///
/// let files = Memory::new().with("kiln.md", "It burns propane.");
/// let vault = Vault::load(files, &Options::new().retriever(Arc::new(Thesaurus)))?;
/// let answer = vault.ask("What heats the oven?")?;
/// assert_eq!(answer.leads, ["kiln.md"]);
/// assert_eq!(answer.ranked_by, ["words", "thesaurus"]);
/// # Ok::<(), vault_qa::Error>(())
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

/// The pages in scope, as a [`Retriever`] sees them. [`Vault::corpus`](crate::Vault::corpus) gives one.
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

/// A page, or some of its lines, that a retriever found.
#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub(crate) path: String,
    pub(crate) lines: Option<[usize; 2]>,
    pub(crate) score: f32,
}

/// What one retriever found for one question.
#[derive(Clone, Debug, PartialEq)]
pub struct Hits {
    pub(crate) name: String,
    pub(crate) hits: Vec<Hit>,
    pub(crate) coverage: f32,
    pub(crate) warnings: Vec<Warning>,
}

// No constructor lets a NaN in.
impl Eq for Hit {}
impl Eq for Hits {}

impl Hit {
    /// A page, by its root-relative path. A higher `score` is better, on any scale.
    pub fn new(path: impl Into<String>, score: f32) -> Self {
        let score = if score.is_nan() { f32::NEG_INFINITY } else { score };
        Self { path: path.into(), lines: None, score }
    }

    /// Narrows the hit to these lines, counted from 1, which are then read first.
    #[must_use]
    pub fn lines(mut self, first: usize, last: usize) -> Self {
        self.lines = Some([first, last]);
        self
    }
}

impl Hits {
    /// Hits in any order. `name` goes into [`Answer::ranked_by`](crate::Answer::ranked_by).
    ///
    /// A hit on a file that is not in scope, or whose score is not finite, is ignored.
    pub fn new(name: impl Into<String>, hits: impl IntoIterator<Item = Hit>) -> Self {
        let hits = hits.into_iter().filter(|hit| hit.score.is_finite()).collect();
        Self { name: name.into(), hits, coverage: 1.0, warnings: Vec::new() }
    }

    /// Says what share of the corpus was searched, from 0 to 1. The default is all of it.
    #[must_use]
    pub fn coverage(mut self, share: f32) -> Self {
        self.coverage = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        self
    }

    /// Passes a warning on to the result.
    #[must_use]
    pub fn warning(mut self, warning: Warning) -> Self {
        self.warnings.push(warning);
        self
    }
}
