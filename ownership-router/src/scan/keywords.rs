//! Choosing the few words that each repo `owns`.

use foldhash::{HashMap, HashSet};
use orienteer_search::words::{self, Kind};

use super::facts::Facts;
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

/// Words that any repo could use of itself.
const GENERIC: &str = "\
    about add admin all allow already also always among another api app application automatic \
    available backend base based basic between boolean build call change check client code com \
    command common component config configuration configure contain core create current custom \
    data default define delete demo dependency describe description detail dev developer \
    development different directory dist doc docker document documentation either empower enable \
    endpoint enhance ensure environment etc every example exist expected false feature file find \
    first flexible folder follow found framework function functionality general get getting \
    github guide handle health healthz help http https implement implementation include index \
    info information inside install installation instead internal introduction json keep lib \
    library license like list live liveness livez local locally main make manage metric \
    microservice minimal module multiple must name need new next node note npm offer old one \
    option optional org overview package page part per ping plugin port possible post powerful \
    prerequisite project provide purpose put read readiness readme ready readyz related relevant \
    repo repository request require requirement response responsible return run running sample \
    seamless see send serve server service set setting setup several show simple source specific \
    src standard start started status step support sure system take test themselves through tool \
    troubleshooting true two type update url usage use used using utility utils value variable \
    various version via want way welcome well within without work write www yaml yarn";

pub(super) fn weigh(facts: &mut Facts, text: &str, weight: Weight) {
    let text = facts.words_of(text);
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
pub(super) fn choose(repos: &[Folder], facts: &[Facts]) -> Vec<Vec<String>> {
    let generic: HashSet<&str> = GENERIC.split(' ').map(root).collect();
    let is_adverb = |word: &str| word.len() > 6 && word.ends_with("ly") && !word.ends_with("bly");
    let is_topic = |word: &str| {
        !words::is_stop_word(word) && !is_adverb(word) && !generic.contains(root(word))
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
    let choose = |(repo, topics): (&Folder, &HashMap<&str, Topic<'_>>)| {
        // A word in the names of many repos, such as the company's, tells none of them apart.
        let is_telling = |word: &&str| {
            is_topic(word) && word.len() > 1 && usage[root(word)].names <= 2.max(repos.len() / 4)
        };
        let mut ranked: Vec<_> = topics
            .iter()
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
        let mut seen = HashSet::default();
        let named = repo.name.split('-').filter(is_telling).filter(|word| seen.insert(root(word)));
        let mut owns: Vec<&str> = named.collect();
        if owns.is_empty() {
            owns.push(&repo.name);
        }
        owns.extend(ranked.into_iter().map(|(_, word)| word));
        owns.into_iter().take(KEYWORDS).map(str::to_owned).collect()
    };
    repos.iter().zip(&topics).map(choose).collect()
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
