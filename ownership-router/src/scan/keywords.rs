//! Choosing the few words that each repo `owns`.

use foldhash::{HashMap, HashSet};
use orienteer_search::everyday::{self, Class};
use orienteer_search::words::{self, Kind};

use super::facts::Facts;
use crate::ranking::evidence::terms::TERMS;
use crate::registry::discovery::Folder;

/// The `points` model divides a score by the number of keywords, so each must earn its place, and
/// every repo should have as many.
const KEYWORDS: usize = 6;

/// Where a word stands, as what it adds to the word's weight.
#[derive(Clone, Copy)]
pub(super) enum Weight {
    Mention = 1,
    /// In a heading, an endpoint or an event.
    Heading = 3,
    /// In the title, the opening paragraph or a description.
    Purpose = 5,
    /// A tag or keyword that the authors chose.
    Label = 12,
}

pub(super) fn weigh(facts: &mut Facts, text: &str, weight: Weight) {
    let text = facts.withheld.words_of(text);
    for piece in text.split_whitespace().filter(|piece| !piece.contains("://")) {
        // `SonarQube` is one word, but `/listRoles` holds two.
        let piece =
            if piece.starts_with(char::is_uppercase) { words::fold(piece) } else { piece.into() };
        words::each(&piece, |word| {
            let is_word = match word.kind {
                Kind::Plain | Kind::Part => (3..=24).contains(&word.text.len()),
                kind => kind == Kind::Pair,
            };
            if is_word && word.text.starts_with(char::is_alphabetic) {
                match facts.words.get_mut(word.text) {
                    Some(total) => *total = total.saturating_add(weight as u32),
                    None => _ = facts.words.insert(word.text.to_owned(), weight as u32),
                }
            }
        });
    }
}

/// Each repo's keywords: the words of its name, then those that it uses more than any other repo.
///
/// Its `earlier` keywords stay while it still uses them.
pub(super) fn choose(repos: &[Folder], facts: &[Facts], earlier: &[&[String]]) -> Vec<Vec<String>> {
    let is_adverb = |word: &str| word.len() > 6 && word.ends_with("ly") && !word.ends_with("bly");
    let is_topic = |word: &str| {
        let stem = TERMS.stem(word);
        // A customer is a subject, though its stem is `custom`.
        let is_subject = matches!(everyday::class(word, &stem), Class::Topical | Class::Everyday)
            || (root(word).ends_with("er") && !stem.ends_with("er"));
        !words::is_stop_word(word) && !is_adverb(word) && is_subject
    };
    let topics: Vec<_> = facts.iter().map(|facts| Topic::all(facts, is_topic)).collect();
    let mut usage = HashMap::<&str, Usage>::default();
    for (root, topic) in topics.iter().flatten() {
        let usage = usage.entry(root).or_default();
        usage.repos += 1;
        usage.most = usage.most.max(topic.prominence);
    }
    for word in repos.iter().flat_map(|repo| repo.name.split('-')) {
        usage.entry(root(word)).or_default().names += 1;
    }
    let still_holds = |at: usize, word: &str| {
        let is_a_name = usage.get(root(word)).is_some_and(|usage| usage.names > 0);
        is_in_name(&repos[at], word)
            || ((facts[at].words.contains_key(word) || topics[at].contains_key(root(word)))
                && !is_a_name)
    };
    let kept = |at: usize| {
        earlier[at].iter().map(|word| &**word).filter(move |word| still_holds(at, word))
    };
    let taken: HashSet<&str> = (0..repos.len()).flat_map(kept).map(root).collect();
    let choose = |(at, (repo, topics)): (usize, (&Folder, &HashMap<&str, Topic<'_>>))| {
        let mut owns: Vec<&str> = kept(at).collect();
        if owns.len() == earlier[at].len() && owns.iter().any(|word| !is_in_name(repo, word)) {
            return earlier[at].to_vec();
        }
        // A word in the names of many repos, such as the company's, tells none of them apart.
        let is_telling = |word: &&str| {
            is_topic(word) && word.len() > 1 && usage[root(word)].names <= 2.max(repos.len() / 4)
        };
        let mut ranked: Vec<_> = topics
            .iter()
            .filter(|(root, _)| !taken.contains(*root))
            .map(|(root, topic)| (&usage[root], topic))
            .filter(|(usage, topic)| usage.names == 0 && topic.prominence == usage.most)
            .filter(|(usage, topic)| {
                usage.repos <= 2.max(repos.len() / 2) && topic.weight > Weight::Mention as u32
            })
            .map(|(usage, topic)| {
                let rarity = (1.0 + repos.len() as f64 / usage.repos as f64).log2();
                (f64::from(topic.weight).sqrt() * rarity, topic.spelling)
            })
            .collect();
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        if owns.is_empty() {
            let mut seen = HashSet::default();
            owns.extend(
                repo.name.split('-').filter(is_telling).filter(|word| seen.insert(root(word))),
            );
        }
        if owns.is_empty() {
            owns.push(&repo.name);
        }
        owns.extend(ranked.into_iter().map(|(_, word)| word));
        owns.into_iter().take(KEYWORDS).map(str::to_owned).collect()
    };
    repos.iter().zip(&topics).enumerate().map(choose).collect()
}

fn is_in_name(repo: &Folder, word: &str) -> bool {
    repo.name == word || repo.name.split('-').any(|part| part == word)
}

/// The forms of one word in one repo.
struct Topic<'a> {
    /// The most used of them, and its weight.
    spelling: &'a str,
    spelling_weight: u32,
    weight: u32,
    /// The weight, normalised by the square root of the repo's total weight.
    prominence: u64,
}

#[derive(Default)]
struct Usage {
    repos: usize,
    names: usize,
    most: u64,
}

impl<'a> Topic<'a> {
    fn all(facts: &'a Facts, is_topic: impl Fn(&str) -> bool) -> HashMap<&'a str, Self> {
        let mut topics = HashMap::<&str, Self>::default();
        let mut total = 0;
        for (word, &weight) in facts.words.iter().filter(|(word, _)| is_topic(word)) {
            let new = Self { spelling: word, spelling_weight: 0, weight: 0, prominence: 0 };
            let topic = topics.entry(root(word)).or_insert(new);
            if (weight, topic.spelling) > (topic.spelling_weight, word) {
                (topic.spelling, topic.spelling_weight) = (word, weight);
            }
            topic.weight = topic.weight.saturating_add(weight);
            total += u64::from(weight);
        }
        for topic in topics.values_mut() {
            topic.prominence = (u64::from(topic.weight) << 16) / (total + 100).isqrt();
        }
        topics
    }
}

/// A crude stem, so that `firing`, `fires` and `fired` count as one keyword.
fn root(word: &str) -> &str {
    let stripped = ["ies", "ing", "ed", "es", "s", "e", "y"].iter().filter_map(|ending| {
        word.strip_suffix(ending)
            .filter(|root| root.len() >= 3 && !(*ending == "s" && root.ends_with('s')))
    });
    stripped.into_iter().next().unwrap_or(word)
}
