#![doc = include_str!("../README.md")]

mod error;
mod learn;
mod options;
#[cfg(feature = "owners")]
mod owners;
mod ranking;
mod registry;
mod reports;
mod router;
#[cfg(feature = "scan")]
mod scan;
mod signal;

pub mod remedy;

pub use code_search::{Git, Reason as FileReason};
pub use error::{Error, Result};
pub use learn::{Export, ExportFormat, GitLog, Learning, Ticket};
pub use options::{Options, SourceEvidence};
#[cfg(feature = "owners")]
pub use owners::{OwnerRule, Ownership, codeowners};
pub use plaintext::{
    Cache, CacheUsage, Change, Changes, Damage, Disk, Entry, EntryKind, FileError, Finding, Limits,
    Memory, Progress, ReadOptions, Remedy, Source, Store, Version, Warning, Wording,
};
#[doc(hidden)]
pub use ranking::evidence::fitting::Sample;
pub use ranking::routing::{
    Candidate, Evidence, EvidenceKind, QuestionKind, Routing, Scoring, Verdict,
};
pub use ranking::source_file::{Basis, SourceFile};
pub use registry::contracts::{Contract, ContractKind};
pub use registry::repo::{
    AuthContracts, ConfigContracts, DataContracts, ErrorContracts, Idempotent, Owner, Repo,
    ServiceLevel, TestContracts,
};
pub use registry::synonyms::Synonyms;
pub use reports::answer::{Answer, Citation, Handoff, HandoffSource};
pub use reports::check::Report;
pub use reports::dependents::{Dependent, DependentKind};
pub use reports::graph::Graph;
pub use reports::impact::{Affected, Impact};
#[cfg(feature = "owners")]
pub use router::Owners;
pub use router::Router;
#[cfg(feature = "scan")]
pub use scan::{RepoStatus, Scan, ScannedRepo};
pub use signal::{Hint, Signal};
