//! A generated workspace of any number of repos, and tickets about it.

#[cfg(feature = "peers")]
pub mod peers;
pub mod reports;

use anyhow::Result;
use fastrand::Rng;
use ownership_router::{Memory, Options, Scan};
use serde_json::{Value, json};

const VOCABULARY: usize = 30_000;
const README_WORDS: usize = 300;

/// A scanned workspace.
#[derive(Debug)]
#[non_exhaustive]
pub struct Workspace {
    /// Its files: a README for each repo, the registry and the profiles.
    pub files: Memory,
    /// Its repos.
    pub repos: Vec<Repo>,
}

/// One generated repo.
#[derive(Debug)]
#[non_exhaustive]
pub struct Repo {
    /// Its name.
    pub name: String,
    /// What it is about: its keywords, which its README keeps returning to.
    pub topics: Vec<String>,
    /// Its README.
    pub readme: String,
    /// Its registry entry.
    pub entry: Value,
}

impl Workspace {
    /// The same `count` repos on every run.
    pub fn generate(count: usize) -> Result<Self> {
        let mut rng = Rng::with_seed(5);
        let mut repos: Vec<Repo> = Vec::new();
        for number in 0..count {
            let repo = Repo::generate(&mut rng, number, &repos);
            repos.push(repo);
        }
        let files = Memory::new();
        repos
            .iter()
            .for_each(|repo| files.insert(format!("{}/README.md", repo.name), &repo.readme));
        Scan::run(&files, &Options::new(), jiff::Timestamp::UNIX_EPOCH)?;
        let entries: Vec<_> = repos.iter().map(|repo| &repo.entry).collect();
        let registry = json!({"version": 1, "repos": entries});
        files.insert(".repo-orchestrator/registry.json", format!("{registry:#}"));
        Ok(Self { files, repos })
    }

    /// Distinct tickets, each with its owner's name: two of its keywords among five words of any kind.
    pub fn tickets(&self, count: usize) -> Vec<(String, &str)> {
        let mut rng = Rng::with_seed(6);
        let ticket = |_| {
            let repo = &self.repos[rng.usize(..self.repos.len())];
            let mut words: Vec<_> = (0..5).map(|_| common_word(&mut rng, 1)).collect();
            words.extend(rng.choose_multiple(repo.topics.iter().cloned(), 2));
            rng.shuffle(&mut words);
            (words.join(" "), &*repo.name)
        };
        (0..count).map(ticket).collect()
    }
}

impl Repo {
    fn generate(rng: &mut Rng, number: usize, earlier: &[Self]) -> Self {
        let topics: Vec<_> = (0..rng.usize(4..9)).map(|_| common_word(rng, 100)).collect();
        let name = format!("{}-{number}", topics[0]);
        let mut readme = format!("# {name}\n\n");
        for _ in 0..README_WORDS {
            let is_topic = rng.u8(..10) == 0;
            readme += &if is_topic {
                topics[rng.usize(..topics.len())].clone()
            } else {
                common_word(rng, 1)
            };
            readme += if rng.u8(..40) == 0 { ".\n\n" } else { " " };
        }
        let mut others = |count| -> Vec<&Self> {
            (0..earlier.len().min(count)).map(|_| &earlier[rng.usize(..earlier.len())]).collect()
        };
        let depends_on: Vec<_> = others(2).iter().map(|repo| &repo.name).collect();
        let consumes: Vec<_> = others(2).iter().map(|repo| &repo.entry["emits"][0]).collect();
        let endpoints: Vec<_> =
            topics.iter().map(|topic| format!("GET /v1/{topic}/{{id}}")).collect();
        let entry = json!({
            "name": name, "owns": topics, "endpoints": endpoints, "dependsOn": depends_on,
            "emits": [format!("{}{number}.changed", topics[1])], "consumes": consumes,
            "languages": [(["Go", "Java", "Python", "Rust", "TypeScript"][number % 5])],
            "owner": {"team": format!("@team{}", number / 8)},
        });
        Self { name, topics, readme, entry }
    }
}

/// A made-up word from the `commonest`th down, by Zipf's law.
fn common_word(rng: &mut Rng, commonest: usize) -> String {
    let rank = commonest as f64 * (VOCABULARY as f64 / commonest as f64).powf(rng.f64());
    let mut letters = Rng::with_seed(rank as u64);
    let syllables = 0..letters.usize(3..5);
    let mut pick = |from: &[u8]| char::from(from[letters.usize(..from.len())]);
    syllables.flat_map(|_| [pick(b"bdfgklmnprtvz"), pick(b"aiou")]).collect()
}
