#![doc = include_str!("../README.md")]

mod answer;
mod check;
mod contracts;
mod declared;
mod discovery;
mod error;
mod evidence;
mod finding;
mod graph;
mod impact;
mod layout;
mod learn;
mod options;
#[cfg(feature = "owners")]
mod owners;
mod points;
#[cfg(feature = "scan")]
mod profile;
mod question;
mod registry;
mod repo;
mod router;
mod routing;
#[cfg(feature = "scan")]
mod scan;
mod staleness;
mod synonyms;
mod tokens;

pub mod remedy;

pub use answer::{Answer, Citation, Handoff, HandoffSource};
pub use check::Report;
pub use contracts::{Contract, ContractKind};
pub use error::{Error, Result};

pub use graph::Graph;
pub use impact::{Affected, Impact};
pub use learn::{Commit, Learning, Ticket};
pub use options::Options;
#[cfg(feature = "owners")]
pub use owners::{OwnerRule, Owners, Ownership, codeowners};
pub use plaintext::{
    Cache, CacheUsage, Change, Changes, Damage, Disk, Entry, EntryKind, FileError, Finding, Limits,
    Memory, Progress, ReadOptions, Remedy, Source, Store, Version, Warning, Wording,
};
pub use repo::{
    AuthContracts, ConfigContracts, DataContracts, ErrorContracts, Idempotent, Owner, Repo,
    ServiceLevel, TestContracts,
};
pub use router::Router;
pub use routing::{Candidate, Evidence, EvidenceKind, QuestionKind, Routing, Scoring, Verdict};
#[cfg(feature = "scan")]
pub use scan::{RepoStatus, Scan, ScannedRepo};
pub use synonyms::Synonyms;
