#![doc = include_str!("../README.md")]

mod changes;
mod disk;
mod error;
mod finding;
mod load;
mod memory;
mod options;
mod print;
mod source;
mod text;
mod warning;

pub use changes::{Change, Changes, Store};
pub use disk::Disk;
pub use error::{Damage, FileError};
pub use finding::Finding;
pub use memory::Memory;
pub use options::{Limits, Progress, ReadOptions};
pub use source::{Entry, EntryKind, Source, Version};
pub use tokens::TokenCounter;
pub use warning::Warning;

// Everything below serves the Orienteer crates and may change in any release.
pub use disk::LOCAL_DIR;
pub use load::read_each;
pub use print::{line_of, one_line, printable};
pub use text::Text;

pub mod dates;
#[cfg(feature = "frontmatter")]
pub mod frontmatter;
pub mod json;
#[cfg(feature = "markdown")]
pub mod markdown;
pub mod path;
pub mod tokens;
#[cfg(feature = "walk")]
pub mod walk;
#[cfg(feature = "words")]
pub mod words;
#[cfg(feature = "yaml")]
pub mod yaml;
