//! Where to start reading when a title or heading is the question.
//!
//! Under "Import from Evernote" many sentences say "import" and "Evernote", and the one that scores
//! best is as likely a footnote as the answer. The answer is the section's first steps, or its opening.

use super::unit::is_step;
use crate::pages::{Form, Page};
use crate::question::{Expects, Query};
use crate::ranking::{Coverage, TermStats};

/// The section that a question is about.
pub(super) struct Topic {
    /// The sentence to quote.
    pub(super) start: usize,
    /// How strongly the headings above it hold each term.
    pub(super) held: Vec<f32>,
}

/// The least share of the question in a topic's headings, and how much less than the best sentence's.
const LEAST_SHARE: f32 = 0.6;
const SLACK: f32 = 0.12;
/// The least part of its heading that the question must have, and how much more of it is worth.
const LEAST_ASKED: f32 = 0.5;
const ASKED: f32 = 0.3;
/// An earlier sentence is preferred if it has this much of what the best one has.
const AS_GOOD: f32 = 0.75;
/// How many sentences into a section its steps or its code may start.
const STEPS_WITHIN: usize = 40;
const CODE_WITHIN: usize = 10;

/// The topic, unless the sentence at `best` matches more of the question than any heading does.
pub(super) fn find(
    page: &Page,
    coverage: &Coverage<'_>,
    query: &Query,
    stats: &TermStats,
    best: usize,
) -> Option<Topic> {
    if query.expects.is_number() {
        return None;
    }
    let (layout, all) = (page.layout(), &page.layout().sentences);
    let (in_title, title_asked) = stats.held_by(query, page.title_keys());
    let held_at = |at: usize, reach: usize| -> Vec<f32> {
        let of_term = |(term, in_title): (usize, &f32)| {
            let near = coverage.within(&(at.saturating_sub(reach)..=at + reach), term);
            let above = layout.with_parents(at).map(|at| coverage.within(&(at..=at), term));
            above.fold(near.max(*in_title), f32::max)
        };
        in_title.iter().enumerate().map(of_term).collect()
    };
    let least = LEAST_SHARE.max(stats.weigh(&held_at(best, 1)) - SLACK);
    let headings = coverage
        .best_headings()
        .into_iter()
        .map(|at| (Some(at), held_at(at, 0), stats.held_by(query, page.heading_keys(at)).1));
    let fit = |topic: &(Option<usize>, Vec<f32>, f32)| stats.weigh(&topic.1) + ASKED * topic.2;
    let (heading, held, _) = headings
        .chain([(None, in_title.clone(), title_asked)])
        .filter(|(_, held, asked)| *asked >= LEAST_ASKED && stats.weigh(held) >= least)
        .reduce(|a, b| if fit(&b) > fit(&a) { b } else { a })?;

    let is_inside = |at: &usize| {
        heading.is_none_or(|heading| layout.with_parents(*at).any(|above| above == heading))
    };
    let section = || (heading.map_or(0, |at| at + 1)..all.len()).take_while(is_inside);
    let is_text = |at: &usize| matches!(all[*at].form, Form::Prose | Form::Item);
    let own = coverage.own_shares(&stats.shares);
    let is_as_good = |at: &usize| is_text(at) && own[*at] >= AS_GOOD * own[best];
    // As in "To clear the cache, run `clean`."
    let is_command = |at: &usize| is_as_good(at) && page.text_of(*at).contains('`');
    let is_code = |at: &usize| all[*at].form == Form::Code;
    let way = || match is_inside(&best) && is_step(page, best) {
        true => Some(best),
        false => (section().take(STEPS_WITHIN).find(|&at| is_step(page, at)))
            .or_else(|| section().take(CODE_WITHIN).find(|at| is_command(at) || is_code(at))),
    };
    let opening = || match is_inside(&best) {
        true => section().take_while(|&at| at <= best).find(is_as_good),
        false => section().find(is_text),
    };
    let start = (query.expects == Expects::Steps).then(way).flatten().or_else(opening)?;
    Some(Topic { start, held })
}
