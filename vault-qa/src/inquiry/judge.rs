use std::collections::HashSet;

use serde::Serialize;

use crate::{Error, Inquiry, JudgeError, Result, Status};

/// Decides after each read whether the question can be answered.
///
/// A closure that takes `&Inquiry` is a judge too.
pub trait Judge {
    /// Judges all that `inquiry` has read so far. It is not called before the first read.
    fn judge(&mut self, inquiry: &Inquiry) -> Result<Verdict, JudgeError>;

    /// Whether it sends what it reads to an endpoint. It is then handed no page that git ignores.
    fn is_remote(&self) -> bool {
        false
    }
}

impl<F: FnMut(&Inquiry) -> Result<Verdict, JudgeError>> Judge for F {
    fn judge(&mut self, inquiry: &Inquiry) -> Result<Verdict, JudgeError> {
        self(inquiry)
    }
}

/// What a judge, or a host with its own model, makes of the passages so far.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub(crate) decision: Decision,
    pub(crate) text: String,
    pub(crate) confidence: f32,
    pub(crate) citations: Vec<String>,
    pub(crate) needs: Vec<String>,
    pub(crate) insights: Vec<Insight>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Enough,
    ReadOn,
    Stop,
}

/// Something that an answer showed and that is worth keeping in the vault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Insight {
    /// A common mistake.
    #[non_exhaustive]
    Pitfall {
        /// The mistake, in a sentence.
        description: String,
    },
    /// An unwritten rule.
    #[non_exhaustive]
    Contract {
        /// A few words that name it.
        name: String,
        /// What must be true.
        rule: String,
        /// What happens when it is not.
        breaks_if: String,
    },
}

impl Verdict {
    /// The passages answer the question. [Cite](Self::cite) at least one of their files.
    pub fn answered(text: impl Into<String>) -> Self {
        Self { confidence: 1.0, ..Self::new(Decision::Enough, text.into()) }
    }

    /// Follow the next lead. If there is none, `known` becomes the partial answer; it may be empty.
    pub fn read_on(known: impl Into<String>) -> Self {
        Self::new(Decision::ReadOn, known.into())
    }

    /// To go on would be guessing. `known` becomes the partial answer; it may be empty.
    pub fn stop(known: impl Into<String>) -> Self {
        Self::new(Decision::Stop, known.into())
    }

    fn new(decision: Decision, text: String) -> Self {
        let (citations, needs, insights) = Default::default();
        Self { decision, text, confidence: 0.0, citations, needs, insights }
    }

    /// The status that it gives. It drops repeated citations, and what an answer of that status lacks.
    pub(crate) fn settle(&mut self) -> Result<Status> {
        let mut seen = HashSet::new();
        self.citations.retain(|path| seen.insert(path.clone()));
        if self.decision != Decision::Enough {
            self.needs.retain(|need| !need.trim().is_empty());
            self.insights.clear();
            return Ok(Status::NeedsDeepSession);
        }
        if self.text.trim().is_empty() || self.citations.is_empty() {
            return Err(Error::Unsupported);
        }
        self.needs.clear();
        Ok(Status::Answered)
    }

    /// Names a file that the text rests on. It must be one that was read.
    #[must_use]
    pub fn cite(mut self, path: impl Into<String>) -> Self {
        self.citations.push(path.into());
        self
    }

    /// Sets how sure the judge is, from 0 to 1. The default is 1 for an answer and 0 otherwise.
    #[must_use]
    pub fn confidence(mut self, confidence: f32) -> Self {
        self.confidence = if confidence.is_nan() { 0.0 } else { confidence.clamp(0.0, 1.0) };
        self
    }

    /// Says what else would help. It is kept only when the question is not answered.
    #[must_use]
    pub fn need(mut self, need: impl Into<String>) -> Self {
        self.needs.push(need.into());
        self
    }

    /// Offers an insight to be written back. It is kept only when the question is answered.
    #[must_use]
    pub fn insight(mut self, insight: Insight) -> Self {
        self.insights.push(insight);
        self
    }
}

impl Insight {
    /// A common mistake.
    pub fn pitfall(description: impl Into<String>) -> Self {
        Self::Pitfall { description: description.into() }
    }

    /// An unwritten rule, and what happens when it is broken.
    pub fn contract(
        name: impl Into<String>,
        rule: impl Into<String>,
        breaks_if: impl Into<String>,
    ) -> Self {
        Self::Contract { name: name.into(), rule: rule.into(), breaks_if: breaks_if.into() }
    }
}
