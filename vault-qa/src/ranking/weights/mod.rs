//! The fitted models: the features of each, and their weights, which `cargo xtask fit qa` writes.
//!
//! Raw scores do not carry from one vault to another, so a feature is a share or a ratio. A *share*
//! is of the question, each term counting by its idf.

mod answer;
mod bearing;
mod page;
mod quote;

pub use answer::AnswerFeatures;
pub use bearing::BearingFeatures;
pub use page::PageFeatures;
pub use quote::QuoteFeatures;

/// The weights of every model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weights {
    /// For ranking pages.
    pub page: PageFeatures,
    /// For ranking the passages of a page.
    pub quote: QuoteFeatures,
    /// For the confidence in an answer.
    pub answer: AnswerFeatures,
    /// For whether a page bears on a task.
    pub bearing: BearingFeatures,
}

/// The weights that ship.
pub const WEIGHTS: Weights = Weights {
    page: page::WEIGHTS,
    quote: quote::WEIGHTS,
    answer: answer::WEIGHTS,
    bearing: bearing::WEIGHTS,
};

/// Flattens the odds between pages and passages into scores, so that a long list keeps distinct ones.
pub(crate) const TEMPERATURE: f32 = 6.0;

/// The probability that has this logit.
pub(crate) fn probability(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
