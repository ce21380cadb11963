//! The few sentences that stand for a read.

use std::ops::RangeInclusive;

use plaintext::markdown;

use crate::inquiry::Reading;
use crate::pages::{Form, Page};

pub(super) struct Quote {
    pub(super) sentences: RangeInclusive<usize>,
    pub(super) lines: [usize; 2],
    /// A block quote.
    pub(super) markdown: String,
}

/// A quote takes a neighbour that adds little only while it is shorter than this.
const SHORT_CHARS: f32 = 120.0;
const MAX_CHARS: f32 = 480.0;
/// A neighbour with this share of the best score is as likely to hold the answer.
const AS_GOOD: f32 = 0.9;

impl Quote {
    /// The best sentence, and those next to it that it needs. Only what was handed out is quoted.
    pub(super) fn new(reading: &Reading) -> Self {
        let page = &*reading.step.lead.page;
        let all = &page.layout().sentences;
        let (best, best_score) = reading.chosen[0];
        let score = |at: usize| {
            reading
                .chosen
                .iter()
                .find(|(chosen, _)| *chosen == at)
                .map(|(_, score)| score / best_score)
        };
        let len = |at: usize| page.text_of(at).chars().count() as f32;
        let is_text = |at: usize| matches!(all[at].form, Form::Prose | Form::Item);

        let (mut first, mut last, mut chars) = (best, best, len(best));
        if !all[best].starts_block
            && score(best - 1)
                .is_some_and(|score| score >= AS_GOOD || refers_back(page.text_of(best)))
            && chars + len(best - 1) <= MAX_CHARS
        {
            first -= 1;
            chars += len(first);
        }
        let introduces = page.text_of(best).trim_end_matches('*').ends_with([':', '：', '?', '？']);
        while let Some(score) = score(last + 1).filter(|_| chars + len(last + 1) <= MAX_CHARS) {
            let next = &all[last + 1];
            let is_introduced = next.parent() == Some(best) || introduces && last == best;
            let goes_on = !next.starts_block
                && (!is_text(last + 1) || chars < SHORT_CHARS || score >= AS_GOOD);
            if !is_introduced && !goes_on {
                break;
            }
            last += 1;
            chars += len(last);
        }

        let span = all[first].range().start..reading.cut_at.unwrap_or(all[last].range().end);
        let lines = match reading.cut_at {
            Some(_) => vec![markdown::plain(&page.body()[span.clone()]) + "…"],
            None => render(page, first..=last, |at| score(at).is_some()),
        };
        let quoted: Vec<_> =
            lines.iter().map(|line| format!("> {line}").trim_end().to_owned()).collect();
        Self { sentences: first..=last, lines: page.lines(span), markdown: quoted.join("\n") }
    }
}

fn refers_back(sentence: &str) -> bool {
    let first_word = sentence.split([' ', ',']).next().unwrap_or("");
    matches!(
        first_word,
        "It" | "Its"
            | "This"
            | "That"
            | "These"
            | "They"
            | "He"
            | "She"
            | "Otherwise"
            | "However"
            | "So"
    )
}

/// The sentences without markup, as lines.
fn render(
    page: &Page,
    sentences: RangeInclusive<usize>,
    was_read: impl Fn(usize) -> bool,
) -> Vec<String> {
    let all = &page.layout().sentences;
    let numbers: Vec<usize> = sentences.collect();
    let blocks: Vec<_> = numbers.chunk_by(|_, next| !all[*next].starts_block).collect();
    let mut lines = Vec::new();
    for block in &blocks {
        let (first, last) = (&all[block[0]], &all[block[block.len() - 1]]);
        let text = &page.body()[first.range().start..last.range().end];
        let bullet = if blocks.len() > 1 { "- " } else { "" };
        match first.form {
            Form::Code => {
                let fence = "`"
                    .repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
                lines.extend(
                    [&fence]
                        .into_iter()
                        .cloned()
                        .chain(text.lines().map(str::to_owned))
                        .chain([fence.clone()]),
                );
            }
            Form::TableHead if blocks.len() > 1 && block == &blocks[0] => {}
            Form::TableRow | Form::TableHead => {
                let is_head = |head: &usize| {
                    all[*head].form == Form::TableHead && first.starts_block && was_read(*head)
                };
                let head = first.parent().filter(is_head).map_or("", |head| page.text_of(head));
                lines.push(format!("{bullet}{}", row_in_words(head, text)));
            }
            Form::Item => lines.push(format!("{bullet}{}", in_words(text))),
            _ => {
                lines.extend((!lines.is_empty()).then(String::new));
                lines.push(in_words(text));
            }
        }
    }
    lines
}

/// Prose without its markup, or the `[!note]` of a callout.
pub(super) fn in_words(text: &str) -> String {
    let plain = markdown::plain(text);
    match plain.strip_prefix("[!").and_then(|callout| callout.split_once(']')) {
        Some((_, rest)) if !rest.trim().is_empty() => {
            rest.trim_start_matches(['-', '+', ' ']).to_owned()
        }
        _ if plain.is_empty() => plaintext::one_line(text).into_owned(),
        _ => plain,
    }
}

/// `| Cone | Heat |` and `| 6 | 1222 |` as `Cone: 6; Heat: 1222`.
fn row_in_words(head: &str, row: &str) -> String {
    let cells = |row: &str| -> Vec<String> {
        let row = row.replace("\\|", "\0");
        // The word in front keeps a cell such as `-` or `1.` from being read as a list.
        let plain = |cell: &str| {
            markdown::plain(&format!("x {}", cell.replace('\0', "|")))[1..].trim().to_owned()
        };
        row.strip_prefix('|').unwrap_or(&row).split('|').map(plain).collect()
    };
    let names = cells(head);
    let named = cells(row).into_iter().enumerate().filter(|(_, cell)| !cell.is_empty()).map(
        |(at, cell)| {
            names
                .get(at)
                .filter(|name| !name.is_empty())
                .map_or(cell.clone(), |name| format!("{name}: {cell}"))
        },
    );
    named.collect::<Vec<_>>().join("; ")
}
