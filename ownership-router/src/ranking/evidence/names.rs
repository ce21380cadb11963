//! How much of each repo's name a question says.
//!
//! A name's words are weighed by their rarity among names: `backend` says little about `rbac-backend`.

use foldhash::HashMap;
use plaintext::words::{self, Kind};

use super::lexicon::{self, Class};
use super::terms::stem;
use crate::Repo;

/// What a word counts for when it only shares a stem with one of the name's, or starts or ends it.
const PARTLY: f32 = 0.5;
/// What all the words of a name count for in a row, so that `tax backend` is not taken for `tax`.
pub(super) const IN_A_ROW: f32 = 1.5;
const SHORTEST_PART: usize = 4;
const LONGEST_WORD: usize = 48;

#[derive(Debug, Default)]
pub(super) struct Names {
    /// For each word in the singular, the repos whose name has it and its share of that name.
    words: HashMap<String, Vec<(u32, f32)>>,
    /// For a name of several words, those words run together.
    joined: HashMap<String, Vec<u32>>,
    /// For the stem, start or end of a word, the whole words.
    wholes: HashMap<String, Vec<String>>,
    pub(super) word_counts: Vec<usize>,
}

/// A part of a name that a question says.
pub(super) struct Said {
    pub(super) repo: u32,
    pub(super) share: f32,
    /// The first of the question's words that say it.
    pub(super) word: usize,
}

/// The words of a name or a question, with identifiers in parts.
pub(super) fn parts(text: &str) -> Vec<String> {
    let mut parts = Vec::new();
    words::each(text, |word| {
        if !matches!(word.kind, Kind::Compound | Kind::Pair) && word.text.len() <= LONGEST_WORD {
            parts.push(word.text.to_owned());
        }
    });
    parts
}

impl Names {
    pub(super) fn new(repos: &[Repo]) -> Self {
        let mut names = Self::default();
        for (repo, id) in repos.iter().zip(0..) {
            let parts = parts(&repo.name);
            if parts.len() > 1 {
                names.joined.entry(singular(&parts.concat()).to_owned()).or_default().push(id);
            }
            names.word_counts.push(parts.len().max(1));
            for part in parts.iter().filter(|part| !words::is_stop_word(part)) {
                let holders = names.words.entry(singular(part).to_owned()).or_default();
                if holders.last().is_none_or(|last| last.0 != id) {
                    holders.push((id, 0.0));
                }
            }
        }
        // Whole numbers, so that the sums do not depend on the order of the map.
        let rarity = |holders: usize| {
            let odds = ((repos.len() - holders) as f32 + 0.5) / (holders as f32 + 0.5);
            (odds.ln_1p() * 1024.0).ceil() as u32
        };
        let mut totals = vec![0; repos.len()];
        for holders in names.words.values() {
            holders.iter().for_each(|&(repo, _)| totals[repo as usize] += rarity(holders.len()));
        }
        for (word, holders) in &mut names.words {
            let rarity = rarity(holders.len()) as f32;
            holders.iter_mut().for_each(|held| held.1 = rarity / totals[held.0 as usize] as f32);
            for end in ends(word).chain([&*stem(word)]) {
                names.wholes.entry(end.to_owned()).or_default().push(word.clone());
            }
        }
        names
    }

    /// Whether `word` is in more than one name.
    pub(super) fn is_shared(&self, word: &str) -> bool {
        self.words.get(singular(word)).is_some_and(|holders| holders.len() > 1)
    }

    /// What the question's `words` say of each name. A repo's shares may add up to more than the whole.
    pub(super) fn said(&self, words: &[String]) -> Vec<Said> {
        let mut said = Vec::new();
        let mut found: Vec<(&str, f32, usize)> = Vec::new();
        let mut run = String::new();
        for (word, first) in words.iter().enumerate() {
            run.clear();
            // `post processing` names `postprocessing`, and `authbasic` names `auth-basic`.
            for next in words[word..].iter().take(3) {
                run.push_str(next);
                let term = singular(&run);
                found.extend(self.words.get_key_value(term).map(|(key, _)| (&**key, 1.0, word)));
                let repos = self.joined.get(term).into_iter().flatten();
                said.extend(repos.map(|&repo| Said { repo, share: IN_A_ROW, word }));
            }
            let stem = stem(first);
            if !words::is_stop_word(first) && lexicon::class(first, &stem) == Class::Topical {
                let held = ends(first)
                    .chain([&*stem])
                    .filter_map(|end| Some(self.words.get_key_value(end)?.0));
                let holding = [singular(first), &stem]
                    .into_iter()
                    .filter_map(|end| self.wholes.get(end))
                    .flatten();
                found.extend(held.chain(holding).map(|key| (&**key, PARTLY, word)));
            }
        }
        found.sort_by(|a, b| a.0.cmp(b.0).then(b.1.total_cmp(&a.1)));
        found.dedup_by_key(|found| found.0);
        for (key, part, word) in found {
            let holders = self.words[key].iter();
            said.extend(holders.map(|&(repo, share)| Said { repo, share: share * part, word }));
        }
        said
    }
}

/// A form that a noun and its plural share. Stemming would go further, and take `set` for `settings`.
fn singular(word: &str) -> &str {
    let endings = ["ies", "es", "s", "e", "y"].into_iter();
    let mut roots =
        endings.filter(|_| !word.ends_with("ss")).filter_map(|ending| word.strip_suffix(ending));
    roots.find(|root| root.len() >= 3).unwrap_or(word)
}

/// The starts and ends of `word` that are long enough to mean something.
fn ends(word: &str) -> impl Iterator<Item = &str> {
    let cuts = word.char_indices().skip(1).map(|(at, _)| word.split_at(at));
    cuts.flat_map(<[&str; 2]>::from).filter(|end| end.len() >= SHORTEST_PART)
}
