//! What a router tells beyond a ranking: hand-offs, impact, diagrams and health.

pub(crate) mod answer;
pub(crate) mod check;
pub(crate) mod dependents;
mod finding;
pub(crate) mod graph;
pub(crate) mod impact;
mod staleness;
