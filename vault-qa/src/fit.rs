//! What `cargo xtask fit qa` needs. It may change in any release.

use crate::inquiry::first_quote;
pub use crate::ranking::weights::{AnswerFeatures, MODELS, Models, PageFeatures, Weights};
use crate::{Inquiry, Question, Result, Vault};

/// An inquiry with other weights than those that ship.
pub fn inquire(vault: &Vault, question: Question, models: &Models) -> Result<Inquiry> {
    vault.inquire_weighed(question, vault.store().options().budget, models)
}

/// The path and features of each candidate, best first.
pub fn candidates(inquiry: &Inquiry) -> Vec<(&str, PageFeatures)> {
    inquiry.candidates().iter().map(|lead| (lead.page.path(), lead.features)).collect()
}

/// The path, quote and features of the best candidate, if the budget lets it be read.
pub fn quote(mut inquiry: Inquiry) -> Option<(String, String, AnswerFeatures)> {
    inquiry.read_all();
    first_quote(&inquiry)
}

/// Whether a question comes with hits, so that the joint weights rank it.
pub fn has_hits(question: &Question) -> bool {
    question.hits().iter().any(|hits| !hits.hits.is_empty())
}
