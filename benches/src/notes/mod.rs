//! Generated notes with the spread of a real knowledge folder, and queries for them.

#[cfg(feature = "peers")]
mod bitmaps;
pub mod compare;
pub mod hook;
#[cfg(feature = "peers")]
mod peers;
#[cfg(feature = "peers")]
pub mod queries;

use std::fs;
use std::path::Path;

use fastrand::Rng;
use knowledge_index::{Index, Note};

const FOLDERS: [&str; 4] = ["approaches", "decisions", "guides", "references"];
const KNOWN_TAGS: usize = 360;
const ALIASES: usize = 200;
const QUERIES: usize = 100;

/// Notes with six tags each, a few very common and a long tail, and up to two hints.
///
/// No hint contains a tag, so a peer gets the same matches for a tag without searching the hints.
#[derive(Debug)]
pub struct Corpus {
    /// Sorted by path.
    notes: Vec<Note>,
    tags: usize,
    words: usize,
}

/// A kind of query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "not published")]
pub enum Kind {
    /// One tag.
    Tag,
    /// One alias.
    Alias,
    /// Two tags, both needed.
    And,
    /// Two tags, either enough.
    Or,
    /// A whole word of a hint.
    HintWord,
    /// Three to five letters from inside a word.
    HintPart,
    /// One or two letters.
    HintShort,
    /// One to four Chinese characters.
    HintCjk,
}

impl Kind {
    /// The kinds that tags answer.
    pub const TAGS: [Self; 4] = [Self::Tag, Self::Alias, Self::And, Self::Or];
    /// The kinds that hints answer.
    pub const HINTS: [Self; 4] = [Self::HintWord, Self::HintPart, Self::HintShort, Self::HintCjk];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tag => "tag",
            Self::Alias => "alias",
            Self::And => "AND",
            Self::Or => "OR",
            Self::HintWord => "hint word",
            Self::HintPart => "hint fragment",
            Self::HintShort => "short hint term",
            Self::HintCjk => "CJK hint term",
        }
    }

    /// The query for `terms`, as a person would type it.
    pub fn text(self, terms: &[String]) -> String {
        terms.join(if self == Self::And { " AND " } else { " " })
    }
}

impl Corpus {
    /// The same notes for the same `count`. The vocabulary grows with its square root.
    pub fn new(count: usize) -> Self {
        let growth = (count as f64 / 2000.0).sqrt();
        let (tags, words) = ((4000.0 * growth) as usize, (5000.0 * growth) as usize);
        let rng = &mut Rng::with_seed(1);
        let phrase = |rng: &mut Rng, len| {
            Vec::from_iter((0..len).map(|_| word(popular(rng, words)))).join(" ")
        };
        let mut notes = Vec::from_iter((0..count).map(|number| {
            let path =
                format!("{}/{}-{number}.md", FOLDERS[number % 4], phrase(rng, 2).replace(' ', "-"));
            let hints = Vec::from_iter((0..rng.usize(0..=2)).map(|_| match rng.usize(..10) {
                0 => (0..rng.usize(4..10)).map(|_| han(popular(rng, 2000))).collect(),
                len => phrase(rng, 3 + len % 3),
            }));
            let mut note = Note::new(path, &phrase(rng, 4)).with_hints(hints);
            while note.tags().len() < 6 {
                note = note.with_tags([tag(popular(rng, tags))]);
            }
            note
        }));
        notes.sort_by(|a, b| a.path().cmp(b.path()));
        Self { notes, tags, words }
    }

    /// The index of the notes, as read back from its file, with every table built.
    pub fn index(&self) -> Index {
        let builder = Index::builder().notes(self.notes.iter().cloned());
        let builder = (0..KNOWN_TAGS).fold(builder, |builder, rank| builder.known_tag(&tag(rank)));
        let builder = aliases().fold(builder, |builder, (alias, tag)| builder.alias(&alias, &tag));
        let text = builder.build().expect("no alias is a tag").to_markdown();
        let index = Index::parse(&text).expect("we read what we write");
        index.prepare();
        index
    }

    /// Writes each note as a file of about 2 KB below `folder`.
    pub fn write(&self, folder: &Path) -> std::io::Result<()> {
        FOLDERS.iter().try_for_each(|name| fs::create_dir_all(folder.join(name)))?;
        let rng = &mut Rng::with_seed(2);
        for note in &self.notes {
            let hints = String::from_iter(note.hints().iter().map(|hint| format!("  - {hint}\n")));
            let (tags, month) = (note.tags().join(", "), rng.u8(1..=12));
            let body = Vec::from_iter((0..20).map(|_| self.prose(rng, 14))).join(".\n");
            let text = format!(
                "---\ntags: [{tags}]\nsemantic-hints:\n{hints}Last updated: 2026-{month:02}-15\n---\n\n# {}\n\n{body}\n",
                note.description()
            );
            fs::write(folder.join(note.path()), text)?;
        }
        Ok(())
    }

    /// The terms of each of many queries. Half of the tags asked for are as popular as they are in
    /// the notes, and half are any tag at all.
    pub fn queries(&self, kind: Kind) -> Vec<Vec<String>> {
        let rng = &mut Rng::with_seed(3);
        let any_tag = |rng: &mut Rng| {
            tag(if rng.bool() { popular(rng, self.tags) } else { rng.usize(..self.tags) })
        };
        let part = |rng: &mut Rng, is_han: bool, lengths: std::ops::RangeInclusive<usize>| loop {
            let hints = self.notes[rng.usize(..self.notes.len())].hints();
            let words = hints
                .iter()
                .filter(|hint| hint.is_ascii() != is_han)
                .flat_map(|hint| hint.split(' '));
            let chars =
                Vec::from_iter(rng.choice(Vec::from_iter(words)).unwrap_or_default().chars());
            let len = rng.usize(lengths.clone()).min(chars.len());
            let text = String::from_iter(&chars[rng.usize(..=chars.len() - len)..][..len]);
            if len > 0 && text != "and" {
                return text;
            }
        };
        let query = |_| match kind {
            Kind::Tag => vec![any_tag(rng)],
            Kind::Alias => vec![alias(rng.usize(..ALIASES))],
            // Two tags of one note, so that there is something to find.
            Kind::And => self.notes[rng.usize(..self.notes.len())].tags()[..2].to_vec(),
            Kind::Or => loop {
                let pair = vec![any_tag(rng), any_tag(rng)];
                if pair[0] != pair[1] {
                    break pair;
                }
            },
            Kind::HintWord => vec![part(rng, false, 99..=99)],
            Kind::HintPart => vec![part(rng, false, 3..=5)],
            Kind::HintShort => vec![part(rng, false, 1..=2)],
            Kind::HintCjk => vec![part(rng, true, 1..=4)],
        };
        (0..if Kind::TAGS.contains(&kind) { 10 * QUERIES } else { QUERIES }).map(query).collect()
    }

    /// Prompts of 200 words, a tenth of them tags.
    pub fn prompts(&self) -> Vec<String> {
        let rng = &mut Rng::with_seed(4);
        let mut prompt = |_| {
            let run = |_| format!("{} {}", self.prose(rng, 9), tag(popular(rng, self.tags)));
            Vec::from_iter((0..20).map(run)).join(", ")
        };
        (0..QUERIES).map(&mut prompt).collect()
    }

    fn prose(&self, rng: &mut Rng, len: usize) -> String {
        Vec::from_iter((0..len).map(|_| word(popular(rng, self.words)))).join(" ")
    }
}

fn aliases() -> impl Iterator<Item = (String, String)> {
    (0..ALIASES).map(|rank| (alias(rank), tag(rank)))
}

/// A rank below `count`, with odds that fall as Zipf's law says.
fn popular(rng: &mut Rng, count: usize) -> usize {
    const FLAT_TOP: f64 = 3.0;
    (FLAT_TOP * (1.0 + count as f64 / FLAT_TOP).powf(rng.f64()) - FLAT_TOP) as usize
}

/// Syllables that spell the rank, so that no two ranks share a word.
fn word(rank: usize) -> String {
    const CONSONANTS: &[u8] = b"tnsrldcmpgbfvkwh";
    const VOWELS: &[u8] = b"eaiou";
    let (mut rest, mut word) = (80 + rank * 37, String::new());
    while rest > 0 {
        word.extend([CONSONANTS[rest % 16], VOWELS[rest / 16 % 5]].map(char::from));
        rest /= 80;
    }
    word
}

/// Two consonants never meet in a word.
fn tag(rank: usize) -> String {
    word(rank) + "nt"
}

fn alias(rank: usize) -> String {
    word(rank) + "st"
}

fn han(rank: usize) -> char {
    char::from_u32(0x4e00 + rank as u32 * 7).expect("a Han character")
}
