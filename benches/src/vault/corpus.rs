//! Seeded vaults and questions, and real ones where they are at hand.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use vault_qa::{Options, Vault};

/// Pages by their paths, and questions about them.
#[derive(Debug)]
#[non_exhaustive]
pub struct Corpus {
    /// Each page's path and text.
    pub pages: Vec<(String, String)>,
    /// Questions, each made of words of one sentence.
    pub questions: Vec<String>,
}

/// What a corpus is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "not published")]
pub enum Language {
    /// ASCII words.
    English,
    /// Cyrillic words with endings.
    Russian,
    /// Words of one to three characters, with no spaces.
    Chinese,
}

/// The files that [`Corpus::write_copies`] wrote.
#[derive(Debug)]
#[non_exhaustive]
pub struct Written {
    /// Their paths.
    pub paths: Vec<String>,
    /// Their size.
    pub bytes: u64,
}

const VOCABULARY: f64 = 60_000.0;

impl Corpus {
    /// [`generate_in`](Self::generate_in) English.
    pub fn generate(pages: usize) -> Self {
        Self::generate_in(Language::English, pages)
    }

    /// Pages of about 800 words. Those follow Zipf's law, and each page has a few of its own topic.
    pub fn generate_in(language: Language, pages: usize) -> Self {
        let rng = &mut Rng::with_seed(7);
        let (grammar, space, [the, stop, what, mark]) = language.grammar();
        let mut corpus = Self { pages: Vec::new(), questions: Vec::new() };
        for number in 0..pages {
            let topic: Vec<String> =
                (0..6).map(|_| language.word(rng.usize(200..VOCABULARY as usize))).collect();
            let sentence = |rng: &mut Rng, words: usize| {
                let next = |_| match rng.u8(..10) {
                    0 => topic[rng.usize(..topic.len())].clone(),
                    1..=4 => grammar[rng.usize(..grammar.len())].to_owned(),
                    _ => language.word(VOCABULARY.powf(rng.f64()) as usize) + language.ending(rng),
                };
                (0..words).map(next).collect::<Vec<_>>().join(space)
            };
            let mut text =
                format!("---\ntags: [{}]\n---\n\n# {} {}\n", topic[0], topic[1], topic[2]);
            for _ in 0..rng.usize(2..10) {
                text += &format!("\n## {}\n\n", sentence(rng, 3));
                for _ in 0..rng.usize(4..12) {
                    text += &format!(
                        "{the}{}{stop}{}",
                        sentence(rng, 16),
                        if rng.u8(..3) == 0 { "\n\n" } else { space }
                    );
                }
            }
            if number % pages.div_ceil(100) == 0 {
                let asked = sentence(rng, 12);
                text += &format!("\n\n{the}{}{space}{asked}{stop}\n", sentence(rng, 6));
                corpus.questions.push(format!("{what}{asked}{mark}"));
            }
            corpus
                .pages
                .push((format!("wiki/area-{}/{}-{number}.md", number % 50, topic[1]), text));
        }
        corpus.pages.push(("wiki/index.md".to_owned(), "# Index\n".to_owned()));
        corpus
    }

    /// The language's set below `ORIENTEER_DATA` if that is set, else `pages` generated pages; and
    /// which it is.
    pub fn real_or_generated(language: Language, pages: usize) -> Result<(&'static str, Self)> {
        let Some(data) = std::env::var_os("ORIENTEER_DATA") else {
            return Ok(("generated", Self::generate_in(language, pages)));
        };
        let (kind, set) = match language {
            Language::English => ("AWS", "qa/aws"),
            Language::Russian => ("XQuAD", "qa/xquad-ru"),
            Language::Chinese => ("XQuAD", "qa/xquad-zh"),
        };
        Ok((kind, Self::read(&Path::new(&data).join(set))?))
    }

    /// The pages, in memory.
    pub fn files(&self) -> vault_qa::Memory {
        self.pages
            .iter()
            .fold(vault_qa::Memory::new(), |files, (path, text)| files.with(path, text))
    }

    /// Writes the corpus over and over, each time in a folder of its own, up to `pages` pages.
    pub fn write_copies(&self, pages: usize, root: &Path) -> Result<Written> {
        let mut written = Written { paths: Vec::new(), bytes: 0 };
        for (number, (path, text)) in self.pages.iter().cycle().take(pages).enumerate() {
            let path = format!("wiki/copy-{}/{path}", number / self.pages.len());
            let file = root.join(&path);
            fs::create_dir_all(file.parent().context("no folder")?)?;
            fs::write(file, text)?;
            written.paths.push(path);
            written.bytes += text.len() as u64;
        }
        fs::write(root.join("wiki/index.md"), "# Index\n")?;
        Ok(written)
    }

    fn read(set: &Path) -> Result<Self> {
        let root = set.join("vault");
        let listed = Vault::load(vault_qa::Disk::open(&root)?, &Options::new().preload(false))?;
        let page = |path: &String| Ok((path.clone(), fs::read_to_string(root.join(path))?));
        let question = |line: &str| {
            let labelled: serde_json::Value = serde_json::from_str(line)?;
            Ok(labelled["question"].as_str().context("a line has no question")?.to_owned())
        };
        Ok(Self {
            pages: listed.paths().iter().map(page).collect::<Result<_>>()?,
            questions: fs::read_to_string(set.join("questions.jsonl"))?
                .lines()
                .map(question)
                .collect::<Result<_>>()?,
        })
    }
}

impl Language {
    /// Its commonest words, what parts words, and what starts and ends a sentence and a question.
    fn grammar(self) -> ([&'static str; 8], &'static str, [&'static str; 4]) {
        match self {
            Self::English => (
                ["the", "of", "and", "to", "a", "is", "in", "with"],
                " ",
                ["The ", ".", "What is ", "?"],
            ),
            Self::Russian => {
                (["и", "в", "не", "на", "с", "по", "к", "для"], " ", ["Это ", ".", "Что ", "?"])
            }
            Self::Chinese => {
                (["的", "，", "是", "在", "了", "和", "有", "，"], "", ["这", "。", "什么", "？"])
            }
        }
    }

    /// A pronounceable word. The commoner, the shorter.
    fn word(self, rank: usize) -> String {
        let (mut rng, digits) = (Rng::with_seed(rank as u64), rank.max(1).ilog10());
        let (consonants, vowels) = match self {
            Self::English => ("bcdfghklmnprstvw", "aeiou"),
            Self::Russian => ("бвгджзклмнпрстчш", "аеиоу"),
            Self::Chinese => {
                let character = |_| char::from_u32(0x4e00 + 4_000_f64.powf(rng.f64()) as u32);
                return (0..1 + digits.div_ceil(3)).filter_map(character).collect();
            }
        };
        let letter = |at: u32| match at % 2 {
            0 => consonants.chars().nth(rng.usize(..16)),
            _ => vowels.chars().nth(rng.usize(..5)),
        };
        (0..5 + digits).filter_map(letter).collect()
    }

    fn ending(self, rng: &mut Rng) -> &'static str {
        match self {
            Self::Russian => ["", "ы", "ом", "ами", "ов", "ах"][rng.usize(..6)],
            _ => "",
        }
    }
}
