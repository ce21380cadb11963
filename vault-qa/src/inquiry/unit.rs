//! The answering unit: a sentence with all that a reader needs beside it.

use std::ops::RangeInclusive;

use crate::pages::{Form, Page};
use crate::question::Expects;

/// The most prose that is taken for context, and the most of all, in characters.
const PROSE_CHARS: usize = 520;
const MAX_CHARS: usize = 1_300;
/// A sentence shorter than this, with its neighbours, takes one more.
pub(super) const SHORT_CHARS: usize = 160;

/// The sentences to quote for the one at `best`.
///
/// Prose comes with its neighbours in the paragraph, and with the list, table or code that it
/// introduces. A line of code comes with its block, and a step with the other steps.
pub(crate) fn around(page: &Page, best: usize, expects: Expects) -> RangeInclusive<usize> {
    let mut unit = Unit { page, first: best, last: best, chars: 0 };
    unit.chars = unit.chars_of(best..=best);
    let all = &page.layout().sentences;
    match all[best].block {
        Form::Code => {
            unit.grow_within(block_of(page, best), MAX_CHARS);
            unit.take_introduction();
        }
        Form::TableRow => {}
        Form::Item if expects == Expects::Steps && is_step(page, best) => {
            unit.grow_within(list_of(page, best), MAX_CHARS);
            unit.take_introduction();
        }
        _ => {
            let block = block_of(page, best);
            let near = best.saturating_sub(1).max(*block.start())..=(best + 1).min(*block.end());
            unit.grow_within(near, PROSE_CHARS);
            let short = if expects == Expects::Steps { PROSE_CHARS } else { SHORT_CHARS };
            unit.grow_within(unit.first..=*block.end(), short);
            unit.take_what_follows(expects);
        }
    }
    unit.first..=unit.last
}

/// The sentences to quote for a section that starts at `first`: whole blocks, until they reach
/// `last_needed` and have what is expected.
pub(crate) fn opening(
    page: &Page,
    first: usize,
    last_needed: usize,
    expects: Expects,
) -> RangeInclusive<usize> {
    let all = &page.layout().sentences;
    let mut unit = Unit { page, first, last: first, chars: 0 };
    unit.chars = unit.chars_of(first..=first);
    unit.grow_within(block_of(page, first), MAX_CHARS);
    loop {
        let is_way = |at: usize| all[at].block == Form::Code || is_step(page, at);
        let has_enough = match expects {
            Expects::Steps => is_way(unit.last),
            Expects::Anything => unit.chars >= SHORT_CHARS,
            _ => (first..=unit.last).any(|at| all[at].has_number),
        };
        let next = unit.last + 1;
        let Some(sentence) = all.get(next).filter(|it| it.form != Form::Heading && !it.follows_gap)
        else {
            break;
        };
        let goes_on =
            introduces(page, unit.last) || is_step(page, next) || sentence.form == Form::Code;
        if has_enough && unit.last >= last_needed && !goes_on {
            break;
        }
        let last =
            *if is_step(page, next) { list_of(page, next) } else { block_of(page, next) }.end();
        if unit.chars + unit.chars_of(next..=last) > MAX_CHARS && !is_way(next) {
            break;
        }
        unit.grow_within(first..=last, MAX_CHARS);
        if unit.last < last {
            break;
        }
    }
    unit.first..=unit.last
}

struct Unit<'a> {
    page: &'a Page,
    first: usize,
    last: usize,
    chars: usize,
}

impl Unit<'_> {
    fn chars_of(&self, sentences: RangeInclusive<usize>) -> usize {
        sentences.map(|at| self.page.text_of(at).chars().count()).sum()
    }

    /// Takes sentences of `bounds`, after and before in turn, while there are at most `most` chars.
    fn grow_within(&mut self, bounds: RangeInclusive<usize>, most: usize) {
        loop {
            let after = self.last < *bounds.end() && self.take(self.last + 1, most);
            let before = self.first > *bounds.start() && self.take(self.first - 1, most);
            if !after && !before {
                return;
            }
        }
    }

    fn take(&mut self, at: usize, most: usize) -> bool {
        let chars = self.chars + self.chars_of(at..=at);
        if chars <= most {
            (self.first, self.last, self.chars) = (self.first.min(at), self.last.max(at), chars);
        }
        chars <= most
    }

    /// Takes the sentence of prose just before a list or code.
    fn take_introduction(&mut self) {
        let all = &self.page.layout().sentences;
        let before = self.first.checked_sub(1).filter(|_| all[self.first].starts_block);
        if let Some(before) = before.filter(|&at| matches!(all[at].form, Form::Prose | Form::Item))
        {
            self.take(before, MAX_CHARS);
        }
    }

    /// Takes the list, table or code that the paragraph leads up to, or the reply to a question.
    fn take_what_follows(&mut self, expects: Expects) {
        let (page, all) = (self.page, &self.page.layout().sentences);
        let mut end = *block_of(page, self.last).end();
        // A how-to often has a paragraph of preamble before its steps.
        let is_prose = |at: usize| all.get(at).is_some_and(|next| next.block == Form::Prose);
        if expects == Expects::Steps && is_prose(end + 1) && !introduces(page, end) {
            end = *block_of(page, end + 1).end();
        }
        let Some(next) = all.get(end + 1).filter(|next| next.form != Form::Heading) else { return };
        let is_way =
            next.form == Form::Code || all[end].block != Form::Item && is_step(page, end + 1);
        // As in "It is licensed under either of", which its list completes.
        let runs_on = (all[end].block, next.block) == (Form::Prose, Form::Item)
            && page.text_of(end).ends_with(char::is_alphabetic);
        let is_introduced = introduces(page, end) || runs_on || next.parent() == Some(end);
        let reach = if expects == Expects::Steps { PROSE_CHARS } else { SHORT_CHARS };
        if !(is_way || is_introduced) || self.chars_of(self.last + 1..=end) > reach {
            return;
        }
        let depends_on_end = |at: usize| {
            std::iter::successors(Some(at), |&at| all[at].parent()).any(|above| above == end)
        };
        let last = match (all[end].block, next.block) {
            (above, Form::Item) if above != Form::Item => *list_of(page, end + 1).end(),
            (_, Form::Item | Form::TableHead) | (Form::Prose, Form::TableRow) => {
                let is_same = |at: usize| all[at].parent() == Some(end + 1) || depends_on_end(at);
                (end + 2..all.len()).take_while(|&at| is_same(at)).last().unwrap_or(end + 1)
            }
            _ => *block_of(page, end + 1).end(),
        };
        self.grow_within(self.first..=last, MAX_CHARS);
    }
}

/// Whether a sentence points at what comes next, by its last mark or as a bold line that heads it.
fn introduces(page: &Page, at: usize) -> bool {
    let (text, sentence) = (page.text_of(at), &page.layout().sentences[at]);
    let bare = text.trim_end_matches(['*', '_']);
    let is_label = sentence.starts_block
        && sentence.form == Form::Prose
        && text.starts_with("**")
        && text.ends_with("**");
    bare.ends_with([':', '：', '?', '？']) || is_label && !bare.ends_with(['.', '!', '。'])
}

/// The paragraph, item, row or code block that a sentence is in.
fn block_of(page: &Page, at: usize) -> RangeInclusive<usize> {
    let all = &page.layout().sentences;
    let first = all[..=at].iter().rposition(|sentence| sentence.starts_block).unwrap_or(0);
    first..=at + all[at + 1..].iter().take_while(|sentence| !sentence.starts_block).count()
}

/// The items around `at`, with the code and paragraphs that are indented under them or, as code
/// often is, set between them.
fn list_of(page: &Page, at: usize) -> RangeInclusive<usize> {
    let all = &page.layout().sentences;
    let is_inside = |at: &usize| match all[*at].block {
        Form::Item | Form::Code => true,
        Form::Heading => false,
        _ => !all[*at].starts_block || line_of(page, *at).starts_with([' ', '\t']),
    };
    let before = (0..at).rev().take_while(is_inside).filter(|&at| all[at].block == Form::Item);
    before.last().unwrap_or(at)..=(at + 1..all.len()).take_while(is_inside).last().unwrap_or(at)
}

/// Whether a sentence is in an item of a numbered list.
pub(super) fn is_step(page: &Page, at: usize) -> bool {
    page.layout().sentences[at].block == Form::Item && step_number(page, at).is_some()
}

/// The number that an item is written with.
pub(super) fn step_number(page: &Page, at: usize) -> Option<u32> {
    let line = line_of(page, *block_of(page, at).start()).trim_start_matches([' ', '\t', '>']);
    line.split_once(['.', ')'])?.0.parse().ok()
}

/// The text from the start of a sentence's line to the sentence's end.
fn line_of(page: &Page, at: usize) -> &str {
    let range = page.layout().sentences[at].range();
    &page.body()[page.body()[..range.start].rfind('\n').map_or(0, |end| end + 1)..range.end]
}
