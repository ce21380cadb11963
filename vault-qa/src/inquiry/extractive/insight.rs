//! Insights that a writer has already marked as such.

use orienteer_search::words;

use super::quote::in_words;
use crate::Insight;
use crate::inquiry::Reading;
use crate::inquiry::spans::Span;
use crate::pages::Form;
use crate::pages::files::{CONTRACTS, PITFALLS};

#[derive(Clone, Copy)]
enum Mark {
    Pitfall,
    Contract,
}

/// An insight, if the paragraph of the best sentence starts as `Warning:` or `> [!danger]` or `**Contract**` do.
pub(super) fn marked_in(reading: &Reading) -> Option<Insight> {
    let page = &*reading.step.lead.page;
    let all = &page.layout().sentences;
    let Span { sentences, anchor, .. } = &reading.best;
    let opening = (0..=*anchor).rev().find(|&at| all[at].starts_block)?;
    let (first, last) = (opening.max(*sentences.start()), *sentences.end());
    let is_text = |at: usize| matches!(all[at].form, Form::Prose | Form::Item);
    if [PITFALLS, CONTRACTS].contains(&page.path())
        || reading.cut_at.is_some()
        || !(first..=last).all(is_text)
    {
        return None;
    }
    let (mark, _) = split_mark(page.text_of(opening))?;
    let text = &page.body()[all[first].range().start..all[last].range().end];
    let claim = in_words(split_mark(text).map_or(text, |(_, rest)| rest));
    // What followed a colon now starts a sentence.
    let mut rest = claim.chars();
    let claim: String = rest.next()?.to_uppercase().chain(rest).collect();
    Some(match mark {
        Mark::Pitfall => Insight::pitfall(claim),
        Mark::Contract => {
            let heading = page.layout().heading_of(first);
            let name =
                if heading.is_empty() { plaintext::path::stem(page.path()) } else { heading };
            let split = [" Otherwise", " otherwise", " or else", " Breaks if"]
                .iter()
                .find_map(|word| claim.split_once(word));
            let (rule, breaks_if) = split.unwrap_or((&claim, "The source does not say."));
            Insight::contract(
                name,
                rule.trim_end_matches([',', ';']),
                breaks_if.trim_start_matches([',', ':', ' ']),
            )
        }
    })
}

/// The mark at the start of `text`, and what follows it.
fn split_mark(text: &str) -> Option<(Mark, &str)> {
    let rest = text.trim_start_matches(|c: char| !c.is_alphabetic() && c != '⚠');
    if let Some(rest) =
        rest.strip_prefix('⚠').map(|rest| rest.trim_start_matches(['\u{fe0f}', ' ']))
    {
        return split_mark(rest).or(Some((Mark::Pitfall, rest)));
    }
    let (word, rest) = rest.split_at(rest.find(|c: char| !c.is_alphabetic())?);
    let mark = match &*words::fold(word) {
        "warning" | "caution" | "danger" | "gotcha" | "pitfall" | "警告" | "注意" | "陷阱" => {
            Mark::Pitfall
        }
        "contract" | "invariant" | "契约" | "契約" => Mark::Contract,
        _ => return None,
    };
    // "Warning lights are red" is about warnings, and is not one.
    let ends_mark = [':', '：', ']', '*', '!'];
    rest.starts_with(ends_mark).then(|| (mark, rest.trim_start_matches(ends_mark).trim_start()))
}
