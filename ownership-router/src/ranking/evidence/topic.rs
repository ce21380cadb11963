//! Whether a text is about the workspace at all, judged by its profiles and past tickets.

use foldhash::HashSet;
use orienteer_search::words::Kind;

use super::corpus::{Corpus, Posting};
use super::query::{Class, Term};
use super::terms::MENTION;

/// The number of mentions at which a workspace counts as half documented.
const HALF_DOCUMENTED: f32 = 3000.0;

/// Whether the words that the workspace knows outweigh those that it does not.
pub(super) fn is_on_topic<'a>(
    corpus: &Corpus,
    terms: impl Iterator<Item = (&'a Term, &'a Vec<Posting>)> + Clone,
) -> bool {
    // A large corpus holds most words once by chance. So it needs more mentions to know a word,
    // and a word that it lacks is stronger evidence of another topic.
    let documented = corpus.total_size / (corpus.total_size + HALF_DOCUMENTED);
    let to_know = (4.0 * documented).max(corpus.total_size / 20_000.0).max(1.0) * MENTION as f32;
    let found = terms.clone().filter(|(_, postings)| !postings.is_empty());
    let translated: HashSet<&str> = found.filter_map(|(term, _)| term.via.as_deref()).collect();
    let (mut known, mut framing, mut foreign, mut is_framing_owned) = (0.0, 0.0, 0.0, false);
    for (term, postings) in terms.filter(|(term, _)| term.via.is_none()) {
        let is_theme = || postings.iter().any(|posting| corpus.saturation(posting, true) > 0.5);
        match term.class {
            Class::Framing => {
                framing += 0.75;
                is_framing_owned = is_framing_owned || is_theme();
            }
            _ if term.kind == Kind::Character => {}
            Class::Everyday if is_theme() => known += 0.5,
            Class::Everyday => {}
            Class::Topical if postings.is_empty() => match term.kind {
                Kind::Compound => {}
                _ if translated.contains(&*term.word) => {}
                // Every other pair of characters straddles two words.
                Kind::Pair => foreign += 0.3,
                _ => foreign += 1.0,
            },
            Class::Topical if corpus.is_declared(&term.stem) => known += 1.0,
            Class::Topical => {
                let weight: f32 = postings.iter().map(|found| found.profile + found.tickets).sum();
                known += (weight / to_know).min(1.0);
            }
        }
    }
    known += 0.5 * translated.len() as f32;
    if known == 0.0 {
        return foreign == 0.0 && is_framing_owned;
    }
    known + f32::min(framing, 2.0 * known + 0.5) > (0.25 + 0.4 * documented) * foreign
}
