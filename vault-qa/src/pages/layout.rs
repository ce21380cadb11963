//! A page as a list of sentences, each tied to its neighbours and to what introduces it.

use std::ops::Range;

use plaintext::markdown::{self, BlockKind};

use super::sentences;

pub(crate) struct Layout {
    pub(crate) sentences: Vec<Sentence>,
    /// The text of each heading, by its sentence.
    headings: Vec<(u32, Box<str>)>,
    /// For each stretch of the body, the first sentence that ends after its start.
    shortcuts: Vec<u32>,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Heading,
    Prose,
    Item,
    TableHead,
    TableRow,
    Code,
    /// Little more than a link: it names a topic and says nothing about it.
    Pointer,
}

const STRETCH: usize = 64;

impl Layout {
    pub(super) fn new(body: &str) -> Self {
        let mut sentences: Vec<Sentence> = Vec::new();
        let mut headings = Vec::new();
        // What is open above the next block: headings by level, then introductions by depth.
        let mut open: Vec<(usize, u32)> = Vec::new();
        for block in markdown::blocks(body) {
            let text = &body[block.range.clone()];
            let (form, depth) = match block.kind {
                BlockKind::Heading(level) => (Form::Heading, usize::from(level)),
                BlockKind::Item(depth) => (Form::Item, 10 + usize::from(depth)),
                BlockKind::TableHead => (Form::TableHead, 300),
                BlockKind::TableRow => (Form::TableRow, 301),
                BlockKind::Code | BlockKind::Html => (Form::Code, 300),
                _ => (Form::Prose, 10),
            };
            while open.pop_if(|(above, _)| *above >= depth).is_some() {}
            let parent = open.last().map_or(u32::MAX, |(_, parent)| *parent);
            let first = sentences.len();
            let mut add = |range: Range<usize>| {
                let piece = &text[range.clone()];
                let is_fence =
                    form == Form::Code && (piece.starts_with("```") || piece.starts_with("~~~"));
                if !is_fence && (form == Form::Code || piece.contains(char::is_alphanumeric)) {
                    let starts_block = sentences.len() == first;
                    let start = block.range.start + range.start;
                    sentences.push(Sentence {
                        parent,
                        starts_block,
                        ..Sentence::new(piece, start, form)
                    });
                }
            };
            match form {
                Form::Prose | Form::Item => sentences::of_prose(text).for_each(&mut add),
                Form::Code => sentences::of_lines(text).for_each(&mut add),
                _ => sentences::of_whole(text).for_each(&mut add),
            }
            if sentences.len() == first {
                continue;
            }
            let last = sentences.len() as u32 - 1;
            match form {
                Form::Heading => {
                    headings.push((last, heading_text(&body[sentences[first].range()])));
                    open.push((depth, last));
                }
                Form::TableHead | Form::Item => open.push((depth, last)),
                Form::Prose if text.ends_with([':', '：']) || text.ends_with("**") => {
                    open.push((depth, last))
                }
                _ => {}
            }
        }
        sentences.shrink_to_fit();
        let first_after =
            |stretch| sentences.partition_point(|s| s.end as usize <= stretch * STRETCH) as u32;
        let shortcuts = (0..=body.len() / STRETCH).map(first_after).collect();
        Self { sentences, headings, shortcuts }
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

impl Sentence {
    fn new(text: &str, start: usize, block: Form) -> Self {
        let is_pointer = matches!(block, Form::Prose | Form::Item) && is_pointer(text);
        Self {
            start: start as u32,
            end: (start + text.len()) as u32,
            parent: u32::MAX,
            form: if is_pointer { Form::Pointer } else { block },
            block,
            has_number: has_number(text),
            starts_block: false,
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

/// Whether the text ends with a link, and has next to nothing before it or says "see".
fn is_pointer(text: &str) -> bool {
    let text = text.trim_end_matches(['.', '\\', ' ', '*']);
    let Some((before, _)) = text.split_once('[') else { return false };
    let ends_with_link = text.ends_with("]]") || text.ends_with(')') && text.contains("](");
    let mut words = before.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    ends_with_link && (words.next_back().is_none_or(|word| word.eq_ignore_ascii_case("see")))
}
