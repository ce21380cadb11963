//! Seeded vaults and questions.

#[cfg(feature = "peers")]
mod peers;

use fastrand::Rng;

#[cfg(feature = "peers")]
pub use peers::compare;

/// Pages by their paths, and questions about them.
#[derive(Debug)]
#[non_exhaustive]
pub struct Corpus {
    /// Each page's path and text.
    pub pages: Vec<(String, String)>,
    /// Questions, each made of words of one sentence.
    pub questions: Vec<String>,
}

const VOCABULARY: f64 = 60_000.0;
const GRAMMAR: [&str; 8] = ["the", "of", "and", "to", "a", "is", "in", "with"];

impl Corpus {
    /// Pages of about 5 KB. Their words follow Zipf's law, and each has a few words of its own topic.
    pub fn generate(pages: usize) -> Self {
        let rng = &mut Rng::with_seed(7);
        let mut corpus = Self { pages: Vec::new(), questions: Vec::new() };
        for number in 0..pages {
            let topic: Vec<String> =
                (0..6).map(|_| word(rng.usize(200..VOCABULARY as usize))).collect();
            let sentence = |rng: &mut Rng, words: usize| {
                let next = |_| match rng.u8(..10) {
                    0 => topic[rng.usize(..topic.len())].clone(),
                    1..=4 => GRAMMAR[rng.usize(..GRAMMAR.len())].to_owned(),
                    _ => word(VOCABULARY.powf(rng.f64()) as usize),
                };
                (0..words).map(next).collect::<Vec<_>>().join(" ")
            };
            let mut text =
                format!("---\ntags: [{}]\n---\n\n# {} {}\n", topic[0], topic[1], topic[2]);
            for _ in 0..rng.usize(2..10) {
                text += &format!("\n## {}\n\n", sentence(rng, 3));
                for _ in 0..rng.usize(4..12) {
                    text += &format!(
                        "The {}.{}",
                        sentence(rng, 16),
                        if rng.u8(..3) == 0 { "\n\n" } else { " " }
                    );
                }
            }
            if number % pages.div_ceil(100) == 0 {
                let asked = sentence(rng, 12);
                text += &format!("\n\nThe {} {asked}.\n", sentence(rng, 6));
                corpus.questions.push(format!("What is {asked}?"));
            }
            corpus
                .pages
                .push((format!("wiki/area-{}/{}-{number}.md", number % 50, topic[1]), text));
        }
        corpus.pages.push(("wiki/index.md".to_owned(), "# Index\n".to_owned()));
        corpus
    }

    /// The pages, in memory.
    pub fn files(&self) -> vault_qa::Memory {
        self.pages
            .iter()
            .fold(vault_qa::Memory::new(), |files, (path, text)| files.with(path, text))
    }
}

/// A pronounceable word. The commoner, the shorter.
fn word(rank: usize) -> String {
    const CONSONANTS: &[u8] = b"bcdfghklmnprstvw";
    let mut rng = Rng::with_seed(rank as u64);
    let letter = |at: u32| match at % 2 {
        0 => char::from(CONSONANTS[rng.usize(..CONSONANTS.len())]),
        _ => char::from(b"aeiou"[rng.usize(..5)]),
    };
    (0..5 + rank.max(1).ilog10()).map(letter).collect()
}
