//! What would help where an inquiry found no answer.

use super::Inquiry;

const WORDS_SHOWN: usize = 8;
const FILES_SHOWN: usize = 3;

/// `leads` are the best paths, each with whether it is worth reading. There is always some need.
pub(super) fn of(inquiry: &Inquiry, leads: &[(String, bool)]) -> Vec<String> {
    let mut needs = Vec::new();
    let lacking = inquiry.query.words(|term| inquiry.weights.is_lacking[term]);
    if !lacking.is_empty() {
        let words: Vec<_> =
            lacking.iter().take(WORDS_SHOWN).map(|word| format!("\"{word}\"")).collect();
        needs.push(format!("A source on {}, which no page mentions", words.join(", ")));
    }
    let was_read = |path: &str| inquiry.reads.iter().any(|read| read.path == path);
    let is_partly_read = |path: &str| {
        inquiry
            .readings
            .iter()
            .any(|reading| reading.step.lead.page.path() == path && !reading.is_whole())
    };
    if let Some((path, _)) = leads.first().filter(|(path, _)| is_partly_read(path)) {
        needs.push(format!("Full reading of `{path}`"));
    }
    let unread: Vec<_> =
        leads.iter().filter(|(path, is_fair)| *is_fair && !was_read(path)).collect();
    for (path, _) in unread.iter().take(FILES_SHOWN) {
        needs.push(format!("Reading of `{path}`, which the budget left unread"));
    }
    if needs.is_empty() {
        needs.push(match inquiry.query.terms.is_empty() {
            true => "A question that names its topic".to_owned(),
            false => "A source outside the vault, such as the code, or the question in other words"
                .to_owned(),
        });
    }
    needs
}
