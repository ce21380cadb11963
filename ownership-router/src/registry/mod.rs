//! What a workspace declares under `.repo-orchestrator/`. Every other part builds on it.

pub(crate) mod conflict;
pub(crate) mod contracts;
pub(crate) mod current;
pub(crate) mod discovery;
mod file;
pub(crate) mod globs;
pub(crate) mod layout;
pub(crate) mod repo;
pub(crate) mod synonyms;
pub(crate) mod tokens;

pub(crate) use self::file::{read, refuse_newer_version};
