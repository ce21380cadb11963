//! The few sentences that stand for a read.

use std::ops::RangeInclusive;

use plaintext::markdown;

use crate::inquiry::{Reading, unit};
use crate::pages::{Form, Page};

pub(super) struct Quote {
    pub(super) lines: [usize; 2],
    /// A block quote.
    pub(super) markdown: String,
}

impl Quote {
    /// The answering unit, as far as it was handed out.
    pub(super) fn new(reading: &Reading) -> Self {
        let page = &*reading.step.lead.page;
        let all = &page.layout().sentences;
        let was_read = |at: usize| reading.has_read(at);
        let (first, last) = reading.best.sentences.clone().into_inner();
        let span = all[first].range().start..reading.cut_at.unwrap_or(all[last].range().end);
        let lines = match reading.cut_at {
            Some(_) => vec![markdown::plain(&page.body()[span.clone()]) + "…"],
            None => render(page, first..=last, was_read),
        };
        let quoted: Vec<_> =
            lines.iter().map(|line| format!("> {line}").trim_end().to_owned()).collect();
        Self { lines: page.lines(span), markdown: quoted.join("\n") }
    }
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
    let (mut lines, mut step) = (Vec::new(), 0);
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
            _ if first.block == Form::Item => {
                // Lists are often written with 1 for every step.
                let written = unit::step_number(page, block[0]).filter(|_| blocks.len() > 1);
                step = written.map_or(step, |written| if written > 1 { written } else { step + 1 });
                let marker = written.map_or(bullet.to_owned(), |_| format!("{step}. "));
                lines.push(format!("{marker}{}", in_words(text)));
            }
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
