use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Comments, parser};

/// A heading that starts a section: one that is not inside a quote or a list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heading {
    /// From 1 to 6.
    pub level: u8,
    /// Its words, without markup.
    pub text: String,
    /// Its lines, with the last line end. The section's content starts at `range.end`.
    pub range: Range<usize>,
}

/// A piece of a document that holds no other piece.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// What it is.
    pub kind: BlockKind,
    /// Its text, with a list marker or fence, without white space at the end.
    pub range: Range<usize>,
}

/// What a [`Block`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BlockKind {
    /// A heading that starts a section, and its level.
    Heading(u8),
    /// A paragraph.
    Paragraph,
    /// The first text of a list item, and how many lists hold it.
    Item(u8),
    /// The header row of a table.
    TableHead,
    /// Any other row.
    TableRow,
    /// Fenced or indented code.
    Code,
    /// HTML other than a comment.
    Html,
}

/// The headings of `text`, in order.
pub fn headings(text: &str) -> Vec<Heading> {
    each_heading(text).collect()
}

/// The first heading.
pub fn first_heading(text: &str) -> Option<Heading> {
    each_heading(text).next()
}

fn each_heading(text: &str) -> impl Iterator<Item = Heading> {
    let comments = Comments::find(text);
    let mut depth = 0_usize;
    let mut open: Option<Heading> = None;
    parser(text).filter_map(move |(event, range)| {
        match event {
            Event::Start(tag) => {
                if let Tag::Heading { level, .. } = tag
                    && depth == 0
                    && !comments.hide(range.start)
                {
                    let start = text[..range.start].trim_end_matches(' ').len();
                    let range = start..range.end;
                    open = Some(Heading { level: level as u8, text: String::new(), range });
                }
                depth += 1;
            }
            Event::End(tag) => {
                depth = depth.saturating_sub(1);
                if let TagEnd::Heading(_) = tag {
                    let heading = open.take()?;
                    return Some(Heading { text: heading.text.trim().to_owned(), ..heading });
                }
            }
            Event::Text(words) | Event::Code(words) => {
                let heading = &mut open.as_mut()?.text;
                if *words == text[range.clone()] {
                    comments.subtract(range, |piece| heading.push_str(&text[piece]));
                } else if !comments.hide(range.start) {
                    heading.push_str(&words);
                }
            }
            Event::SoftBreak | Event::HardBreak => open.as_mut()?.text.push(' '),
            _ => {}
        }
        None
    })
}

/// The blocks of `text`, in order and without overlap. Comments and rules are left out.
pub fn blocks(text: &str) -> Vec<Block> {
    let comments = Comments::find(text);
    let mut blocks = Vec::new();
    let mut push = |kind, range| {
        comments.subtract(range, |piece| {
            let end = piece.start + text[piece.clone()].trim_end().len();
            let start = blocks.last().map_or(0, |last: &Block| last.range.end).max(piece.start);
            if start < end {
                blocks.push(Block { kind, range: start..end });
            }
        });
    };
    let (mut lists, mut quotes) = (0_usize, 0_usize);
    // The items of a tight list hold text with no paragraph around it.
    let mut marker = None;
    let mut loose_text: Option<(BlockKind, Range<usize>)> = None;
    let mut events = parser(text);
    while let Some((event, range)) = events.next() {
        let text_block = |marker: Option<usize>| match marker {
            Some(start) => (BlockKind::Item(lists.min(255) as u8), start..range.end),
            None => (BlockKind::Paragraph, range.clone()),
        };
        if is_inline(&event) {
            let (_, so_far) = loose_text.get_or_insert_with(|| text_block(marker.take()));
            so_far.end = so_far.end.max(range.end);
            continue;
        }
        if let Some((kind, range)) = loose_text.take() {
            push(kind, range);
        }
        let item = marker.take();
        match &event {
            Event::Start(Tag::List(_)) => lists += 1,
            Event::End(TagEnd::List(_)) => lists = lists.saturating_sub(1),
            Event::Start(Tag::BlockQuote(_)) => quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => quotes = quotes.saturating_sub(1),
            Event::Start(Tag::Item) => marker = Some(range.start),
            Event::Start(Tag::Table(_)) => {}
            Event::Start(tag) => {
                match tag {
                    Tag::Heading { level, .. } if lists + quotes == 0 => {
                        push(BlockKind::Heading(*level as u8), range);
                    }
                    Tag::TableHead => push(BlockKind::TableHead, range),
                    Tag::TableRow => push(BlockKind::TableRow, range),
                    Tag::CodeBlock(_) => push(BlockKind::Code, range),
                    Tag::HtmlBlock => {
                        outside_html_comments(text, range, |piece| push(BlockKind::Html, piece));
                    }
                    _ => {
                        let (kind, range) = text_block(item);
                        push(kind, range);
                    }
                }
                let end = Event::End(tag.to_end());
                events.find(|(event, _)| *event == end);
            }
            _ => {}
        }
    }
    blocks
}

fn outside_html_comments(text: &str, mut range: Range<usize>, mut keep: impl FnMut(Range<usize>)) {
    while let Some(open) = text[range.clone()].find("<!--") {
        let open = range.start + open;
        keep(range.start..open);
        range.start = text[open..range.end].find("-->").map_or(range.end, |at| open + at + 3);
    }
    keep(range);
}

fn is_inline(event: &Event<'_>) -> bool {
    let end = match event {
        Event::Start(tag) => tag.to_end(),
        Event::End(end) => *end,
        Event::Rule | Event::Html(_) => return false,
        _ => return true,
    };
    matches!(end, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_headings_count() {
        let text = "```\n# code\n```\n<!--\n# html\n-->\n%%\n# hidden\n%%\n\n> # quoted\n\n  \
                    ## The *big* `kiln` %%x%%<a name=\"k\"></a>\r\nGlaze\n===\n";
        let found = headings(text);
        let found: Vec<_> =
            found.iter().map(|h| (h.level, &*h.text, &text[h.range.clone()])).collect();
        let first = "  ## The *big* `kiln` %%x%%<a name=\"k\"></a>\r\n";
        assert_eq!(found, [(2, "The big kiln", first), (1, "Glaze", "Glaze\n===\n")]);
    }

    #[test]
    fn blocks_are_the_leaves() {
        let text = "# T\n\nOne\ntwo.\n\n- a *b*\n  - c\n\n<!-- no -->\n\n%% no %%\n\n1. d\n\n   e\n\n\
                    |h|\n|-|\n|r|\n\n```\nx\n```\n";
        let found: Vec<_> = blocks(text).into_iter().map(|b| (b.kind, &text[b.range])).collect();
        let expected = [
            (BlockKind::Heading(1), "# T"),
            (BlockKind::Paragraph, "One\ntwo."),
            (BlockKind::Item(1), "- a *b*"),
            (BlockKind::Item(2), "- c"),
            (BlockKind::Item(1), "1. d"),
            (BlockKind::Paragraph, "e"),
            (BlockKind::TableHead, "|h|"),
            (BlockKind::TableRow, "|r|"),
            (BlockKind::Code, "```\nx\n```"),
        ];
        assert_eq!(found, expected);
    }
}
