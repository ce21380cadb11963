#![doc = include_str!("../README.md")]

mod discovery;
mod error;
mod evidence;
mod layout;
mod options;
#[cfg(feature = "scan")]
mod profile;
mod registry;
mod repo;
mod synonyms;

pub use error::{Error, Result};
pub use options::Options;
pub use plaintext::{
    Change, Changes, Damage, Disk, Entry, EntryKind, FileError, Limits, Memory, Progress,
    ReadOptions, Source, Store, Version, Warning,
};
pub use repo::{
    AuthContracts, ConfigContracts, DataContracts, ErrorContracts, Idempotent, Owner, Repo,
    ServiceLevel, TestContracts,
};
pub use synonyms::Synonyms;
