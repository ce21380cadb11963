//! A page as a list of sentences, each tied to its neighbours and to what introduces it.

use std::borrow::Cow;
use std::ops::Range;

use plaintext::markdown::{self, BlockKind, Line, Lines};

use super::markup::Document;
use super::sentences;

#[derive(Clone, Default)]
pub(crate) struct Layout {
    pub(crate) sentences: Vec<Sentence>,
    /// The text of each heading, by its sentence.
    headings: Vec<(u32, Box<str>)>,
    /// For each stretch of the body, the first sentence that ends after its start.
    shortcuts: Vec<u32>,
    /// The sentence of each include, and its place among the document's.
    pub(super) includes: Vec<(usize, usize)>,
    /// While it is built: whether the next sentence [`follows_gap`](Sentence::follows_gap).
    has_gap: bool,
}

/// A sentence, heading, table row or line of code.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sentence {
    start: u32,
    end: u32,
    /// The heading, table header or list introduction above it; `u32::MAX` if none.
    parent: u32,
    pub(crate) form: Form,
    /// The form of its block, which differs from its own for a pointer.
    pub(crate) block: Form,
    pub(crate) has_number: bool,
    pub(crate) starts_block: bool,
    /// Whether a tab or an admonition ends just before it, or text was left out there, so that it
    /// does not go on from the last sentence.
    pub(crate) follows_gap: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Heading,
    Prose,
    Item,
    TableHead,
    TableRow,
    Code,
    /// A fact from the frontmatter.
    Field,
    /// Little more than a link: it names a topic and says nothing about it.
    Pointer,
}

const STRETCH: usize = 64;

/// How deep blocks lie: headings at their level, then tabs and admonitions, then all other text.
const ASIDE: usize = 7;
const TEXT: usize = 20;
const LEAF: usize = 300;

/// A block that those after it stand under.
struct Open {
    depth: usize,
    sentence: u32,
    last_line: usize,
    /// The place in `headings` of a heading or label.
    heading: Option<usize>,
}

impl Layout {
    /// An included page has a heading, which stands above all of it, in place of its fields.
    pub(super) fn new(document: &Document, is_included: bool) -> Self {
        let (body, start) = (document.markdown(), document.fields_end);
        let fields = Lines::new(&body[..start], 0).filter(|line| !line.is_blank()).map(|line| {
            match is_included {
                true => (Form::Heading, 0, line.range()),
                false => (Form::Field, TEXT, line.range()),
            }
        });
        let (mut layout, mut open) = (Self::default(), Vec::<Open>::new());
        let asides = &document.structure.asides;
        let is_unusable =
            |line: &Line<'_>| document.structure.unusable.binary_search(&line.number).is_ok();
        let lines =
            Lines::new(body, 0).take(document.structure.unusable.last().map_or(0, |it| *it));
        let unusable: Vec<_> = lines.filter(is_unusable).map(|line| line.range()).collect();
        let (mut line, mut counted) = (1, 0);
        for (mut form, mut depth, range) in fields.chain(blocks(document)) {
            if !asides.is_empty() {
                line += plaintext::line_of(&body[counted..], range.start - counted) - 1;
                counted = range.start;
                layout.has_gap |= layout.close_asides(&mut open, line);
            }
            let aside = asides.binary_search_by_key(&line, |lines| *lines.start()).ok();
            let outer_asides = open.iter().filter(|above| (ASIDE..TEXT).contains(&above.depth));
            if aside.is_some() {
                (form, depth) = (Form::Heading, (ASIDE + outer_asides.count()).min(TEXT - 1));
            }
            while open.pop_if(|above| above.depth >= depth).is_some() {}
            let (first, text) = (layout.sentences.len(), &body[range.clone()]);
            layout.add(
                text,
                range.start,
                form,
                open.last().map_or(u32::MAX, |above| above.sentence),
                &unusable,
            );
            if layout.sentences.len() == first {
                continue;
            }
            let (sentence, mut heading) = (layout.sentences.len() as u32 - 1, None);
            if form == Form::Heading {
                let mut words = heading_text(&body[layout.sentences[first].range()]);
                if let Some(above) =
                    aside.and_then(|_| open.iter().rev().find_map(|above| above.heading))
                {
                    words = format!("{} > {words}", layout.headings[above].1).into();
                }
                heading = Some(layout.headings.len());
                layout.headings.push((sentence, words));
            }
            let introduces =
                form == Form::Prose && (text.ends_with([':', '：']) || text.ends_with("**"));
            if introduces || matches!(form, Form::Heading | Form::TableHead | Form::Item) {
                let last_line = aside.map_or(usize::MAX, |aside| *asides[aside].end());
                open.push(Open { depth, sentence, last_line, heading });
            }
        }
        layout.sentences.shrink_to_fit();
        let first_after = |stretch| {
            layout.sentences.partition_point(|s| s.end as usize <= stretch * STRETCH) as u32
        };
        layout.shortcuts = (0..=body.len() / STRETCH).map(first_after).collect();
        layout.place_includes(document);
        layout
    }

    /// Adds the sentences of a block's `text`, which starts at `start`, less those that touch the
    /// `unusable` ranges. What follows such a gap starts a block, so that no quote spans it.
    fn add(
        &mut self,
        text: &str,
        start: usize,
        form: Form,
        parent: u32,
        unusable: &[Range<usize>],
    ) {
        let mut first = self.sentences.len();
        let mut add = |range: Range<usize>| {
            let piece = &text[range.clone()];
            let next = unusable.get(unusable.partition_point(|it| it.end <= start + range.start));
            if next.is_some_and(|it| it.start < start + range.end) {
                first = self.sentences.len();
                self.has_gap = true;
                return;
            }
            let is_fence =
                form == Form::Code && (piece.starts_with("```") || piece.starts_with("~~~"));
            let is_anchor =
                piece.starts_with("<a ") && piece.ends_with("></a>") && !piece.contains("href");
            if !is_fence
                && (form == Form::Code || piece.contains(char::is_alphanumeric) && !is_anchor)
            {
                let starts_block = self.sentences.len() == first;
                let sentence = Sentence::new(piece, start + range.start, form);
                let follows_gap = std::mem::take(&mut self.has_gap);
                self.sentences.push(Sentence { parent, starts_block, follows_gap, ..sentence });
            }
        };
        match form {
            Form::Prose | Form::Item => sentences::of_prose(text).for_each(&mut add),
            Form::Code => sentences::of_lines(text).for_each(&mut add),
            _ => sentences::of_whole(text).for_each(&mut add),
        }
    }

    /// Ends the tabs and admonitions that are over at `line`, and says whether there were any. The
    /// heading above them counts again.
    fn close_asides(&mut self, open: &mut Vec<Open>, line: usize) -> bool {
        let Some(ended) = open.iter().position(|above| above.last_line < line) else {
            return false;
        };
        open.truncate(ended);
        let above = open.iter().rev().find_map(|above| above.heading);
        let words = above.map(|at| self.headings[at].1.clone()).unwrap_or_default();
        self.headings.push((self.sentences.len() as u32, words));
        true
    }

    /// Finds the sentence of each include. It only points to the text, so it is no answer.
    fn place_includes(&mut self, document: &Document) {
        let mut lines = Lines::new(document.markdown(), 0);
        let mut line = lines.next();
        for (at, include) in document.structure.includes.iter().enumerate() {
            line = line.into_iter().chain(&mut lines).find(|line| line.number >= include.line);
            let embed = line.and_then(|line| Some(line.start + line.text.find("![[")?));
            let sentence = embed.and_then(|at| self.sentence_at(at as u32)).map(|at| at as usize);
            if let Some(sentence) = sentence.filter(|&at| self.sentences[at].form != Form::Code) {
                let Sentence { form, start, end, .. } = &mut self.sentences[sentence];
                if *form != Form::Heading
                    && document.markdown()[*start as usize..*end as usize].ends_with("]]")
                {
                    *form = Form::Pointer;
                }
                self.includes.push((sentence, at));
            }
        }
    }

    /// A sentence, then what introduces it, up to the highest heading.
    pub(crate) fn with_parents(&self, sentence: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(sentence), |&at| self.sentences[at].parent())
    }

    /// The sentence that holds an offset. Comments and fences are in none.
    #[inline]
    pub(crate) fn sentence_at(&self, at: u32) -> Option<u32> {
        let first = *self.shortcuts.get(at as usize / STRETCH)?;
        let found = self.sentences[first as usize..].iter().zip(first..).find(|(s, _)| s.end > at);
        found.filter(|(sentence, _)| sentence.start <= at).map(|(_, number)| number)
    }

    /// The nearest heading above a sentence, or `""`.
    pub(crate) fn heading_of(&self, sentence: usize) -> &str {
        let after = self.headings.partition_point(|(at, _)| *at as usize <= sentence);
        self.headings[..after].last().map_or("", |(_, text)| text)
    }
}

/// A block's form, its depth and its text.
type Block = (Form, usize, Range<usize>);

/// The blocks after the fields, in order.
fn blocks(document: &Document) -> Vec<Block> {
    let (mut blocks, start) = (rows(document), document.fields_end);
    let mut rest = Cow::from(document.body());
    for (.., row) in &blocks {
        rest.to_mut().replace_range(row.start - start..row.end - start, &"\n".repeat(row.len()));
    }
    let has_rows = !blocks.is_empty();
    blocks.extend(markdown::blocks(&rest).into_iter().map(|block| {
        let (form, depth) = match block.kind {
            BlockKind::Heading(level) => (Form::Heading, usize::from(level)),
            BlockKind::Item(depth) => (Form::Item, TEXT + usize::from(depth)),
            BlockKind::TableHead => (Form::TableHead, LEAF),
            BlockKind::TableRow => (Form::TableRow, LEAF + 1),
            BlockKind::Code | BlockKind::Html => (Form::Code, LEAF),
            _ => (Form::Prose, TEXT),
        };
        (form, depth, start + block.range.start..start + block.range.end)
    }));
    if has_rows {
        blocks.sort_by_key(|block| block.2.start);
        // A fence that was left open has the rows after it for code.
        blocks.dedup_by(|next, last| next.2.start < last.2.end);
    }
    blocks
}

/// The rows of the tables that are not in Markdown.
fn rows(document: &Document) -> Vec<Block> {
    let (mut lines, mut rows) = (Lines::new(document.markdown(), document.fields_end), Vec::new());
    for table in &document.structure.tables {
        for (at, row) in table.rows.iter().enumerate() {
            let (form, depth) = match (table.has_head, at) {
                (true, 0) => (Form::TableHead, LEAF),
                (true, _) => (Form::TableRow, LEAF + 1),
                (false, _) => (Form::TableRow, LEAF),
            };
            let own = std::iter::from_fn(|| lines.next_if(|line| line.number <= *row.end()));
            let own = own.filter(|line| row.contains(&line.number)).map(|line| line.range());
            rows.extend(own.reduce(|a, b| a.start..b.end).map(|range| (form, depth, range)));
        }
    }
    rows
}

impl Sentence {
    fn new(text: &str, start: usize, block: Form) -> Self {
        let is_pointer = matches!(block, Form::Prose | Form::Item) && is_pointer(text)
            // It tells what the page is about, in the words that a question has too.
            || block == Form::Field && text.starts_with("description: ");
        Self {
            start: start as u32,
            end: (start + text.len()) as u32,
            parent: u32::MAX,
            form: if is_pointer { Form::Pointer } else { block },
            block,
            has_number: has_number(text),
            starts_block: false,
            follows_gap: false,
        }
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    #[inline]
    pub(crate) fn parent(&self) -> Option<usize> {
        (self.parent != u32::MAX).then_some(self.parent as usize)
    }
}

/// Whether a word after any list marker starts with a digit or is a small number in English.
fn has_number(text: &str) -> bool {
    const SPELLED: [&str; 14] = [
        "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twelve",
        "twenty", "hundred", "thousand",
    ];
    let is_marker = text.split_once(". ").is_some_and(|(start, _)| start.len() <= 2);
    // In a key such as `SHOP-124` it is a name.
    let is_key = |word: &&str| {
        word.split_once('-').is_some_and(|(head, _)| {
            head.len() > 1 && head.bytes().all(|byte| byte.is_ascii_uppercase())
        })
    };
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').skip(is_marker.into());
    let mut words = words.filter(|word| !is_key(word)).flat_map(|word| word.split('-'));
    words.any(|word| {
        word.starts_with(|c: char| c.is_ascii_digit())
            || SPELLED.iter().any(|number| number.eq_ignore_ascii_case(word))
    })
}

fn heading_text(line: &str) -> Box<str> {
    const MAX_CHARS: usize = 80;
    plaintext::one_line(&markdown::plain(line)).chars().take(MAX_CHARS).collect()
}

/// Whether the text says "see" before a link, or ends with one and has next to nothing before it.
fn is_pointer(text: &str) -> bool {
    let text = text.trim_end_matches(['.', '\\', ' ', '*']);
    let Some((before, _)) = text.split_once('[') else { return false };
    let ends_with_link = text.ends_with("]]") || text.ends_with(')') && text.contains("](");
    let mut words = before.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    before == "See "
        || ends_with_link && (words.next_back().is_none_or(|word| word.eq_ignore_ascii_case("see")))
}
