//! Ranking the pages of a vault for a question: retrieve, then weigh.
//!
//! 1. Each term `t` of the question gets a share `s(t)` of it, by its idf ([`bm25`]).
//! 2. The candidates are the best 16 pages by BM25, and the best of any retriever ([`shortlist`]).
//! 3. Each candidate is opened and given a few named features `x` ([`features`]). The chief one is
//!    the score of its best sentence ([`coverage`]):
//!
//!    ```text
//!    sentence score = prior(form, length) · (Σ s(t) · cover(t, sentence) + phrase bonus)
//!    ```
//! 4. One linear model weighs them ([`weights`]), and a softmax makes probabilities:
//!
//!    ```text
//!    logit(page) = w · x          P(page) = exp logit(page) / Σ exp logit(candidate)
//!    ```
//! 5. A page's odds against those that say something else ([`rivals`]) are in turn a feature `y` of
//!    the confidence in its quote, which is `1 / (1 + exp(-v · y))`.
//!
//! To add a signal, add a field in [`weights`], compute it in [`features`], and run
//! `cargo xtask fit qa`.

mod bm25;
mod coverage;
mod editions;
mod features;
mod includes;
mod rank;
mod related;
mod retrieved;
mod rivals;
mod sentence;
mod shortlist;
mod spelling;
pub(crate) mod weights;

pub(crate) use bm25::TermStats;
pub(crate) use coverage::{Coverage, Scratch};
pub(crate) use features::Lead;
pub(crate) use includes::Follower;
pub(crate) use rank::Ranking;
pub(crate) use rivals::Margins;
pub(crate) use sentence::carry_over;
pub(crate) use shortlist::Shortlist;
pub use spelling::Correction;
