//! What `cargo xtask fit qa` needs. It may change in any release.

pub use crate::ranking::weights::{
    AnswerFeatures, BearingFeatures, PageFeatures, QuoteFeatures, WEIGHTS, Weights,
};
use crate::ranking::{Ranking, Shortlist};
use crate::search::about;
use crate::{Inquiry, Question, Result, Vault};

/// An inquiry with other weights than those that ship.
pub fn inquire(vault: &Vault, question: Question, weights: &Weights) -> Result<Inquiry> {
    vault.inquire_weighed(question, vault.store().options().budget, weights)
}

/// The path and features of each candidate, best first.
pub fn candidates(inquiry: &Inquiry) -> Vec<(&str, PageFeatures)> {
    inquiry.candidates().iter().map(|lead| (lead.page.path(), lead.features)).collect()
}

/// The text and features of all that there is to quote from a page that was read, best first.
pub fn quotes(inquiry: &Inquiry, path: &str) -> Vec<(String, QuoteFeatures, AnswerFeatures)> {
    crate::inquiry::quotes(inquiry, path)
}

/// The path and features of each page that may bear on a task.
pub fn bearings(
    vault: &Vault,
    task: &Question,
    weights: &Weights,
) -> Result<Vec<(String, BearingFeatures)>> {
    let (task, shortlist) = (about::titled(task), Shortlist::FOR_ANSWER);
    let ranking = Ranking::new(vault.store(), &task, &shortlist, &weights.page, &mut Vec::new())?;
    let candidates = about::candidates(&ranking, weights);
    Ok(candidates.map(|(lead, _, features)| (lead.page.path().to_owned(), features)).collect())
}
