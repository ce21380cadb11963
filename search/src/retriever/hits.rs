use plaintext::Warning;

/// A page, or some of its lines, that a retriever found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    #[doc(hidden)]
    pub path: String,
    #[doc(hidden)]
    pub lines: Option<[usize; 2]>,
    #[doc(hidden)]
    pub score: f32,
}

/// What one retriever found for one question.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hits {
    #[doc(hidden)]
    pub name: String,
    #[doc(hidden)]
    pub hits: Vec<Hit>,
    #[doc(hidden)]
    pub coverage: f32,
    #[doc(hidden)]
    pub warnings: Vec<Warning>,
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
    /// Hits in any order. `name` goes into the answer's `ranked_by`.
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
