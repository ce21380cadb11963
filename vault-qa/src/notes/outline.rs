//! The sections of a note. Ranges are bytes of its whole text, frontmatter included.

use std::ops::Range;

use orienteer_search::words;
use plaintext::markdown::{self, Block, BlockKind, Heading};

pub(super) struct Outline<'a> {
    pub(super) text: &'a str,
    body_start: usize,
    pub(super) headings: Vec<Heading>,
    /// For each name that was asked for and found, its place among the headings.
    named: Vec<(&'a str, usize)>,
}

pub(super) struct Section {
    /// Where its heading starts.
    pub(super) start: usize,
    pub(super) level: u8,
    pub(super) content: Range<usize>,
}

impl<'a> Outline<'a> {
    /// Finds the sections `names`. Of several headings with one name, the highest and first counts.
    pub(super) fn new(text: &'a str, body_start: usize, names: &[&'a str]) -> Self {
        let mut headings = markdown::headings(&text[body_start..]);
        for heading in &mut headings {
            heading.range = shifted(&heading.range, body_start);
        }
        let find = |name: &&'a str| {
            let called = |(_, heading): &(usize, &Heading)| is_called(heading, name);
            // A title such as "# Contracts" gives way to the section of that name.
            let rank =
                |(at, heading): &(usize, &Heading)| (*at == 0 && heading.level == 1, heading.level);
            Some((*name, headings.iter().enumerate().filter(called).min_by_key(rank)?.0))
        };
        let named = names.iter().filter_map(find).collect();
        Self { text, body_start, headings, named }
    }

    /// A section ends at a heading as high as its own, or at another of the named ones.
    pub(super) fn section(&self, name: &str) -> Option<Section> {
        let &(_, at) = self.named.iter().find(|(found, _)| *found == name)?;
        let Heading { level, ref range, .. } = self.headings[at];
        let ends = |&next: &usize| self.headings[next].level <= level || self.is_named(next);
        let next = (at + 1..self.headings.len()).find(ends);
        let end = next.map_or(self.text.len(), |next| self.headings[next].range.start);
        Some(Section { start: range.start, level, content: range.end..end })
    }

    /// The first heading, unless it is one of the named ones.
    pub(super) fn title(&self) -> Option<&Heading> {
        self.headings.first().filter(|first| !first.text.is_empty() && !self.is_named(0))
    }

    /// What stands between the title and the first named section.
    pub(super) fn preamble(&self) -> Range<usize> {
        let first = self.named.iter().map(|&(_, at)| self.headings[at].range.start).min();
        let start = self.title().map_or(self.body_start, |title| title.range.end);
        start..first.unwrap_or(self.text.len())
    }

    pub(super) fn blocks(&self, content: Range<usize>) -> Vec<Block> {
        let mut blocks = markdown::blocks(&self.text[content.clone()]);
        blocks.iter_mut().for_each(|block| block.range = shifted(&block.range, content.start));
        blocks
    }

    /// What a person wrote in `content`: its blocks, without comments and a template's prompts.
    pub(super) fn written(&self, content: Range<usize>) -> String {
        let blocks = self.blocks(content);
        let texts =
            blocks.iter().map(|block| without_comments(self.text[block.range.clone()].trim()));
        let texts = texts.filter(|text| !text.is_empty() && !is_prompt(text));
        texts.collect::<Vec<_>>().join("\n\n").replace("\r\n", "\n")
    }

    /// The line of `content` that only says that nothing is there yet.
    pub(super) fn placeholder(&self, content: Range<usize>) -> Option<Range<usize>> {
        let blocks = self.blocks(content);
        let is_placeholder = |block: &Block| {
            let lines = &self.text[self.lines_of(&block.range)];
            let text = lines.trim().trim_start_matches("- ").trim_matches(['_', '*', '.', ' ']);
            let in_brackets = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
            block.kind != BlockKind::Code
                && !text.contains('\n')
                && (in_brackets.is_some_and(|text| !text.contains([')', '(']))
                    || ["none", "none yet"].contains(&&*words::fold(text)))
        };
        let is_entry = |block: &Block| {
            matches!(block.kind, BlockKind::Item(_) | BlockKind::Heading(_))
                && !is_placeholder(block)
        };
        let last =
            blocks.last().filter(|last| is_placeholder(last) && !blocks.iter().any(is_entry));
        last.map(|block| self.lines_of(&block.range))
    }

    /// The line of `content` by which a template says that the answer goes there.
    pub(super) fn prompt(&self, content: Range<usize>) -> Option<Range<usize>> {
        let last = self.lines_of(&self.blocks(content).last()?.range);
        let line = self.text[last.clone()].trim();
        (is_prompt(line) && words::fold(line).starts_with("<filled")).then_some(last)
    }

    /// Whether no fence or comment is open at `offset`, to swallow what is put there.
    pub(super) fn is_closed_at(&self, offset: usize) -> bool {
        let probe = format!("{}\n\n# next", &self.text[self.body_start..offset]);
        markdown::headings(&probe).last().is_some_and(|last| last.range.end == probe.len())
    }

    /// The whole lines that `range` touches, with the last line end.
    pub(super) fn lines_of(&self, range: &Range<usize>) -> Range<usize> {
        let start = self.text[..range.start].rfind('\n').map_or(0, |at| at + 1);
        start..self.text[range.end..].find('\n').map_or(self.text.len(), |at| range.end + at + 1)
    }

    fn is_named(&self, heading: usize) -> bool {
        self.named.iter().any(|&(_, at)| at == heading)
    }
}

/// Ignores case, and ornaments such as a colon or an emoji.
fn is_called(heading: &Heading, name: &str) -> bool {
    heading.text.trim_matches(|c: char| !c.is_alphanumeric()).eq_ignore_ascii_case(name)
}

/// A line such as `<Optional: more context>`.
fn is_prompt(text: &str) -> bool {
    let inner = text.strip_prefix('<').and_then(|text| text.strip_suffix('>'));
    inner.is_some_and(|inner| inner.contains(' ') && !inner.contains(['<', '>', '\n', '=']))
}

/// A block has no comment of its own, but may have one inside a line.
fn without_comments(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, comment)) = rest.split_once("<!--")
        && let Some((_, after)) = comment.split_once("-->")
    {
        kept.push_str(before);
        rest = after;
    }
    (kept + rest).trim().to_owned()
}

fn shifted(range: &Range<usize>, by: usize) -> Range<usize> {
    range.start + by..range.end + by
}
