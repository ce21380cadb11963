//! What would help where an inquiry found no answer.

use super::{Inquiry, Promise, unsearched};

const FILES_SHOWN: usize = 3;

/// `leads` are the best paths, each with whether it is worth reading. There is always some need.
pub(super) fn of(inquiry: &Inquiry, leads: &[(String, Promise)]) -> Vec<String> {
    let unread = |promise: Promise| {
        let pages =
            leads.iter().filter(move |lead| lead.1 == promise && !inquiry.has_read(&lead.0));
        pages.map(|(path, _)| format!("Reading of `{path}`, which the budget left unread"))
    };
    // A page that is likely right is the cheapest next step, so it comes first.
    let mut needs: Vec<_> = unread(Promise::Strong).take(FILES_SHOWN).collect();
    let likely = needs.len();
    let lacking = inquiry.query.words(|term| inquiry.stats.is_missing[term]);
    if !lacking.is_empty() {
        needs.extend(unsearched::needs(inquiry, &lacking));
    }
    let is_partly_read = |path: &str| {
        inquiry
            .readings
            .iter()
            .any(|reading| reading.step.lead.page.path() == path && !reading.is_whole())
    };
    if let Some((path, _)) = leads.first().filter(|(path, _)| is_partly_read(path)) {
        needs.push(format!("Full reading of `{path}`"));
    }
    needs.extend(unread(Promise::Fair).take(FILES_SHOWN.saturating_sub(likely)));
    if !inquiry.store.withheld_files().is_empty() {
        needs.push(
            "Reading of the pages that git ignores, which are private and were not used".into(),
        );
    }
    let damaged = inquiry.warnings.iter().filter(|it| it.code == "not-utf8" && !it.is_skip());
    needs.extend(damaged.filter(|it| leads.iter().any(|lead| lead.0 == it.path)).map(|it| {
        format!("Reading of the lines of `{}` that are not UTF-8, which were left out", it.path)
    }));
    if needs.is_empty() {
        needs.push(match inquiry.query.terms.is_empty() {
            true => "A question that names its topic".to_owned(),
            false => "A source outside the vault, such as the code, or the question in other words"
                .to_owned(),
        });
    }
    needs
}
