//! One entry of the registry.

use plaintext::path;
use serde::Serialize;

use crate::registry::layout;

/// The most keywords, endpoints or events that count, so that no repo wins by listing everything.
pub(crate) const MAX_DECLARED: usize = 100;
/// The keys that only say which repo an entry is, and when it was read.
#[rustfmt::skip]
pub(crate) const BOOKKEEPING: [&str; 8] = [
    "name", "path", "agentType", "agentFile", "contextFile", "fingerprint", "lastIndexed", "userEdited",
];

/// What the registry says about one repo. It serialises to a registry entry.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Repo {
    /// Its name, unique in the registry.
    pub name: String,
    /// Its folder, such as `./services/auth`.
    pub path: String,
    /// The name of the agent that specialises in it.
    pub agent_type: String,
    /// That agent's definition.
    pub agent_file: String,
    /// The note that describes it.
    pub context_file: String,
    /// The languages that it is written in.
    pub languages: Vec<String>,
    /// The frameworks that it uses.
    pub frameworks: Vec<String>,
    /// Keywords and phrases for what it is responsible for.
    pub owns: Vec<String>,
    /// What it serves, such as `POST /login`.
    pub endpoints: Vec<String>,
    /// The events that it publishes.
    pub emits: Vec<String>,
    /// The events that it subscribes to.
    pub consumes: Vec<String>,
    /// The repos that it needs.
    pub depends_on: Vec<String>,
    /// The repos that need it.
    pub provides_to: Vec<String>,
    /// A hash of what the scan that last changed the entry found, or empty.
    pub fingerprint: String,
    /// When that was, as written, or empty.
    pub last_indexed: String,
    /// Whether a person has edited the entry.
    pub user_edited: bool,
    /// Who looks after it.
    #[serde(skip_serializing_if = "is_default")]
    pub owner: Owner,
    /// The current version of its API.
    #[serde(skip_serializing_if = "is_default")]
    pub api_version: Option<String>,
    /// The versions that this one replaces.
    #[serde(skip_serializing_if = "is_default")]
    pub deprecates: Vec<String>,
    /// Token claims and scopes.
    #[serde(skip_serializing_if = "is_default")]
    pub auth_contracts: AuthContracts,
    /// How it fails.
    #[serde(skip_serializing_if = "is_default")]
    pub error_contracts: ErrorContracts,
    /// Settings that others depend on.
    #[serde(skip_serializing_if = "is_default")]
    pub config_contracts: ConfigContracts,
    /// Data that others reach directly.
    #[serde(skip_serializing_if = "is_default")]
    pub data_contracts: DataContracts,
    /// What it promises in production.
    #[serde(skip_serializing_if = "is_default")]
    pub service_level: ServiceLevel,
    /// Tests that hold its contracts.
    #[serde(skip_serializing_if = "is_default")]
    pub test_contracts: TestContracts,
}

/// Declares a part of an entry. Each of its fields is optional, and is not written when empty.
macro_rules! section {
    ($(#[$about:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* #[serde(skip_serializing_if = "is_default")] pub $field: $type,)*
        }
    };
}

section! {
    /// Who looks after a repo.
    Owner {
        /// The team, or several with commas between them.
        team: Option<String>,
        /// A channel or address.
        contact: Option<String>,
        /// The on-call rotation.
        oncall: Option<String>,
    }
}

section! {
    /// A repo's token claims and scopes. An item may have a remark, as in `sub (user id)`.
    AuthContracts {
        /// The claims that it needs in a request.
        requires: Vec<String>,
        /// The claims in the tokens that it makes.
        issues: Vec<String>,
        /// The scopes that callers need.
        scopes: Vec<String>,
    }
}

section! {
    /// How a repo fails.
    ErrorContracts {
        /// The codes that it returns, such as `401 expired token`.
        codes: Vec<String>,
        /// Whether a call may be repeated.
        idempotent: Option<Idempotent>,
        /// The codes after which to try again.
        retry_on: Vec<String>,
        /// How to try again.
        retry_strategy: Option<String>,
    }
}

section! {
    /// A repo's settings that others depend on.
    ConfigContracts {
        /// Environment variables.
        env_vars: Vec<String>,
        /// Feature flags.
        feature_flags: Vec<String>,
    }
}

section! {
    /// A repo's data that others reach directly.
    DataContracts {
        /// Tables and columns, such as `users.id (read by mail)`.
        shared_tables: Vec<String>,
        /// Cache keys.
        shared_cache_keys: Vec<String>,
    }
}

section! {
    /// What a repo promises in production.
    ServiceLevel {
        /// How fast it answers.
        latency_target: Option<String>,
        /// How much it handles.
        throughput: Option<String>,
        /// How much of the time it is up.
        availability: Option<String>,
        /// What it does when a dependency is down.
        degraded_mode: Option<String>,
    }
}

section! {
    /// The tests that hold a repo's contracts.
    TestContracts {
        /// The command that runs its integration tests.
        integration_suite: Option<String>,
        /// Contract test files.
        contract_tests: Vec<String>,
        /// End-to-end scenarios.
        e2e_scenarios: Vec<String>,
    }
}

/// Whether a repo's calls may be repeated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Idempotent {
    /// All of them may, or none.
    All(bool),
    /// It depends, as described.
    Described(String),
}

impl Repo {
    /// The teams in `owner.team`, as written.
    pub fn teams(&self) -> impl Iterator<Item = &str> {
        let listed = self.owner.team.as_deref().unwrap_or_default().split(',').map(str::trim);
        // CODEOWNERS puts only spaces between handles, and a team's name may hold spaces too.
        listed.filter(|team| !team.is_empty()).flat_map(|team| {
            let handles = team.split_whitespace().all(|word| word.contains('@'));
            team.split(move |c: char| handles && c.is_whitespace()).filter(|team| !team.is_empty())
        })
    }

    /// An entry with only the fields that follow from its name.
    pub(crate) fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            path: format!("./{name}"),
            agent_type: format!("repo-{name}"),
            agent_file: format!(".claude/agents/repo-{name}.md"),
            context_file: layout::context_file(name),
            ..Self::default()
        }
    }

    /// Its folder relative to the root, unless that is outside.
    pub fn folder(&self) -> Option<String> {
        path::normalize(&self.path.replace('\\', "/")).ok()
    }
}

/// Splits an item such as `sub (user id)` into its name and its remark.
pub(crate) fn name_and_remark(item: &str) -> (&str, &str) {
    let end = ["(", " - ", " — ", ": "].iter().filter_map(|mark| item.find(mark)).min();
    let (name, remark) = item.split_at(end.unwrap_or(item.len()));
    (name.trim(), remark)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Each repo's position by its folder. Of two with one folder, the first counts.
pub(crate) fn by_folder(repos: &[Repo]) -> foldhash::HashMap<String, usize> {
    repos.iter().enumerate().rev().filter_map(|(id, repo)| Some((repo.folder()?, id))).collect()
}
