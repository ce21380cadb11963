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
//! 5. A second model ranks the passages of a page that is read. A third says how likely the best one
//!    is to answer, from what it covers and from the page's odds against those that say something
//!    else ([`rivals`]).
//!
//! To add a signal, add a field and a weight in [`weights`], compute it in [`features`], and run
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
mod shortlist;
mod spelling;
pub(crate) mod weights;

pub(crate) use bm25::TermStats;
pub(crate) use coverage::Scratch;
pub(crate) use features::Lead;
pub(crate) use includes::Follower;
pub(crate) use rank::Ranking;
pub(crate) use rivals::Margins;
pub(crate) use shortlist::Shortlist;
pub use spelling::Correction;
