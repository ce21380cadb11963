use ownership_router::{Answer, Memory, Options, Router, Routing, Scoring};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

pub(crate) const REGISTRY: &str = ".repo-orchestrator/registry.json";

pub(crate) fn now() -> jiff::Timestamp {
    "2026-03-02T09:00:00Z".parse().unwrap()
}

pub(crate) fn workspace(repos: Value) -> Memory {
    Memory::new().with(REGISTRY, json!({"version": 1, "repos": repos}).to_string())
}

pub(crate) fn load(files: &Memory) -> Router {
    Router::load(files.clone(), &Options::new()).unwrap()
}

pub(crate) fn router(repos: Value) -> Router {
    load(&workspace(repos))
}

pub(crate) fn answer(files: &Memory, text: &str) -> Answer {
    load(files).answer(text, Scoring::Points, now()).unwrap()
}

pub(crate) fn names(routing: &Routing) -> Vec<&str> {
    routing.candidates.iter().map(|candidate| &*candidate.name).collect()
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
