//! What repos declare in the registry, indexed by what a question would say.

mod endpoints;
mod keywords;

use foldhash::HashSet;

pub(crate) use self::endpoints::{Endpoints, Fit, split_endpoint};
pub(crate) use self::keywords::Keywords;
use crate::ranking::question::Question;
use crate::registry::repo::name_and_remark;
use crate::registry::tokens::{Phrases, Tokens, is_stop_word};
use crate::{Evidence, EvidenceKind as Kind, Repo};

/// One value of one repo's entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Item {
    pub(crate) repo: u32,
    pub(crate) kind: Kind,
    /// Its place in [`values`].
    pub(crate) index: u32,
}

/// A term of a question, and the items that are exactly that.
pub(crate) struct Match<'a> {
    pub(crate) term: &'a str,
    pub(crate) via: Option<&'a str>,
    pub(crate) items: &'a [Item],
}

/// A repo that a question names verbatim.
pub(crate) struct Mention<'a> {
    pub(crate) term: &'a str,
    pub(crate) item: Item,
    /// Whether the question makes plain that the word is a name, as in "the search service".
    pub(crate) is_explicit: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Declared {
    names: Phrases<Item>,
    pub(crate) exact: Phrases<Item>,
    pub(crate) endpoints: Endpoints,
    /// What ranking needs of every repo that scores, packed so that it stays in the cache.
    pub(crate) standings: Vec<Standing>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Standing {
    /// The repo's place among the sorted names.
    pub(crate) by_name: u32,
    pub(crate) keywords: u32,
}

/// Bounds the work for a pasted log: one path with a parameter may match every repo.
const MOST_PATHS: usize = 256;

/// The kinds of value that a term can match as a whole.
const EXACT: [Kind; 9] = [
    Kind::Owns,
    Kind::Emits,
    Kind::Consumes,
    Kind::ErrorCode,
    Kind::Claim,
    Kind::Team,
    Kind::EnvVar,
    Kind::Language,
    Kind::Framework,
];

impl Declared {
    pub(crate) fn new(repos: &[Repo]) -> Self {
        let mut declared = Self::default();
        let standing = |repo: &Repo| Standing { by_name: 0, keywords: repo.owns.len() as u32 };
        declared.standings = repos.iter().map(standing).collect();
        let mut sorted: Vec<_> = repos.iter().map(|repo| &repo.name).zip(0..).collect();
        sorted.sort_unstable();
        sorted
            .into_iter()
            .zip(0..)
            .for_each(|((_, id), place): ((_, usize), _)| declared.standings[id].by_name = place);
        for (repo, id) in repos.iter().zip(0..) {
            let name = Item { repo: id, kind: Kind::Name, index: 0 };
            declared.names.entry(&Tokens::names(&repo.name)).push(name);
            for (endpoint, item) in items(repo, id, Kind::Endpoint) {
                declared.endpoints.insert(endpoint, item);
            }
            for (value, item) in EXACT.into_iter().flat_map(|kind| items(repo, id, kind)) {
                let key = match item.kind {
                    Kind::ErrorCode => value.split([' ', ':', '(']).next().unwrap_or(value),
                    Kind::Claim | Kind::EnvVar | Kind::Emits | Kind::Consumes => {
                        name_and_remark(value).0
                    }
                    _ => value,
                };
                let items = declared.exact.entry(&Tokens::words(key));
                if items.last().is_none_or(|last| (last.repo, last.kind) != (id, item.kind)) {
                    items.push(item);
                }
            }
        }
        declared
    }

    /// The repos that the question names, each once.
    pub(crate) fn mentions<'a>(&self, question: &'a Question<'_>) -> Vec<Mention<'a>> {
        let (names, mut mentions) = (&question.names, Vec::new());
        let quoted: HashSet<&str> = question.text.split('`').skip(1).step_by(2).collect();
        self.names.find(names, |at, term, items| {
            let is_marker = |word| matches!(word, "repo" | "repository");
            let is_explicit = at.len() == names.len()
                || quoted.contains(term)
                || at.start.checked_sub(1).is_some_and(|before| is_marker(names.get(before)))
                || is_marker(names.get(at.end))
                || matches!(names.get(at.end), "service" | "microservice" | "crate");
            if is_explicit || !is_stop_word(term) {
                mentions.extend(items.iter().map(|&item| Mention { term, item, is_explicit }));
            }
        });
        mentions.sort_by_key(|mention| (mention.item.repo, !mention.is_explicit));
        mentions.dedup_by_key(|mention| mention.item.repo);
        mentions
    }

    /// Each distinct term of the question that is a declared value, the added terms last.
    pub(crate) fn matches<'a>(&'a self, question: &'a Question<'_>) -> Vec<Match<'a>> {
        let (mut seen, mut matches) = (HashSet::default(), Vec::new());
        self.exact.find(&question.words, |_, term, items| {
            if !is_stop_word(term) && seen.insert(term) {
                matches.push(Match { term, via: None, items });
            }
        });
        for added in question.added.iter().filter(|added| !seen.contains(added.term)) {
            let items = self.exact.get(added.term);
            matches.push(Match { term: added.term, via: Some(&added.by), items });
        }
        matches
    }

    /// Calls `visit` with each distinct path in the question, and the endpoints that it matches.
    pub(crate) fn each_path<'a>(
        &self,
        question: &'a Question<'_>,
        mut visit: impl FnMut(&'a str, &[(Item, Fit)]),
    ) {
        let mut seen = HashSet::default();
        let previous = std::iter::once("").chain(question.words.iter());
        for (method, path) in previous.zip(question.words.iter()) {
            if path.starts_with('/') && seen.len() < MOST_PATHS && seen.insert(path) {
                visit(path, &self.endpoints.find(method, path));
            }
        }
    }
}

impl Item {
    /// The value as the registry has it.
    pub(crate) fn value(self, repos: &[Repo]) -> &str {
        values(&repos[self.repo as usize], self.kind).nth(self.index as usize).unwrap_or_default()
    }

    pub(crate) fn evidence(
        self,
        repos: &[Repo],
        term: &str,
        via: Option<&str>,
        points: f64,
    ) -> Evidence {
        let (matched, via) = (Some(self.value(repos).to_owned()), via.map(str::to_owned));
        Evidence { kind: self.kind, term: term.to_owned(), matched, via, points }
    }
}

pub(crate) fn items(repo: &Repo, id: u32, kind: Kind) -> impl Iterator<Item = (&str, Item)> {
    values(repo, kind).zip(0..).map(move |(value, index)| (value, Item { repo: id, kind, index }))
}

fn values(repo: &Repo, kind: Kind) -> impl Iterator<Item = &str> {
    let auth = &repo.auth_contracts;
    let list: &[String] = match kind {
        Kind::Name => std::slice::from_ref(&repo.name),
        Kind::Endpoint => &repo.endpoints,
        Kind::ErrorCode => &repo.error_contracts.codes,
        Kind::Owns | Kind::OwnsPartial => &repo.owns,
        Kind::Emits => &repo.emits,
        Kind::Consumes => &repo.consumes,
        Kind::Claim => &auth.issues,
        Kind::EnvVar => &repo.config_contracts.env_vars,
        Kind::FeatureFlag => &repo.config_contracts.feature_flags,
        Kind::Table => &repo.data_contracts.shared_tables,
        Kind::CacheKey => &repo.data_contracts.shared_cache_keys,
        Kind::Language => &repo.languages,
        Kind::Framework => &repo.frameworks,
        Kind::Team | Kind::Documents | Kind::Tickets | Kind::Source | Kind::Frame | Kind::Host => {
            &[]
        }
    };
    let claims = (kind == Kind::Claim).then(|| auth.requires.iter().chain(&auth.scopes));
    let teams = (kind == Kind::Team).then(|| repo.teams());
    let listed = list.iter().chain(claims.into_iter().flatten()).map(String::as_str);
    listed.chain(teams.into_iter().flatten())
}
