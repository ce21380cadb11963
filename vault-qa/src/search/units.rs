//! The passages that stand for a page in a search.

use crate::Passage;
use crate::inquiry::passages::{is_part_of_lines, sentence_scores};
use crate::inquiry::unit;
use crate::pages::Form;
use crate::question::Query;
use crate::ranking::{Coverage, Lead, Scratch, TermStats};

/// A section with less than this share of the best one's score is left out.
const WORTH_LISTING: f32 = 0.5;

/// The answering units of a page, best first and one to a section. The best has a score of 1.
pub(super) fn of<'a>(
    lead: &'a Lead,
    query: &'a Query,
    stats: &TermStats,
) -> impl Iterator<Item = Passage> + use<'a> {
    let (page, layout) = (&*lead.page, lead.page.layout());
    let coverage = Coverage::new(page, &lead.hits, query, stats);
    let (scores, _) = sentence_scores(lead, &coverage, query, stats, &mut Scratch::default());
    let top = scores.iter().copied().fold(0.0, f32::max);
    let mut best: Vec<(usize, f32)> = Vec::new();
    let mut is_new_section = true;
    for (at, &score) in scores.iter().enumerate() {
        is_new_section |= layout.sentences[at].form == Form::Heading;
        match best.last_mut() {
            _ if score <= WORTH_LISTING * top => continue,
            Some(last) if !is_new_section => {
                *last = if score > last.1 { (at, score) } else { *last }
            }
            _ => best.push((at, score)),
        }
        is_new_section = false;
    }
    best.sort_by(|a, b| b.1.total_cmp(&a.1));
    best.into_iter().map(move |(best, score)| {
        let (body, range) = (page.written(), |at: usize| layout.sentences[at].range());
        // What stands between two sentences may be a comment or struck-out text, which is never handed out.
        let is_open = |at: &usize| {
            let gap = page.written_between(range(*at - 1), range(*at));
            let is_markup = |line: &str| is_fence(&line) || !line.contains(char::is_alphabetic);
            gap.lines().all(is_markup)
        };
        let unit = unit::around(page, best, query.expects);
        let first =
            (unit.start() + 1..=best).rev().take_while(is_open).last().map_or(best, |at| at - 1);
        let last = (best + 1..=*unit.end()).take_while(is_open).last().unwrap_or(best);
        let lines = page.lines(range(first).start..range(last).end);
        let mut span = page.written_range(range(first).start..range(last).end);
        if body[span.clone()].lines().filter(is_fence).count() % 2 == 1 {
            let closing = body[span.end..].split('\n').nth(1).filter(is_fence);
            span.end +=
                closing.map_or(0, |line| body[span.end..].find(line).unwrap_or(0) + line.len());
        }
        Passage {
            path: page.path().to_owned(),
            lines: [lines[0], lines[0] + body[span.clone()].matches('\n').count()],
            heading: layout.heading_of(first).to_owned(),
            text: body[span.clone()].to_owned(),
            mark: page.mark(),
            cut: is_part_of_lines(body, span),
            score: score / top,
        }
    })
}

fn is_fence(line: &&str) -> bool {
    ["```", "~~~"].iter().any(|mark| line.trim().starts_with(mark))
}
