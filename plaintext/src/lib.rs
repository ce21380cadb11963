#![doc = include_str!("../README.md")]

mod cache;
mod changes;
mod disk;
mod error;
mod finding;
mod load;
mod memory;
mod options;
mod print;
mod remedy;
mod reread;
mod shared;
mod shown;
mod source;
mod sync;
mod text;
mod tokens;
mod warning;

pub use cache::{Cache, CacheUsage};
pub use changes::{Change, Changes, Store};
pub use disk::Disk;
pub use error::{Damage, FileError};
pub use finding::Finding;
pub use memory::Memory;
pub use options::{Limits, Progress, ReadOptions};
pub use remedy::{Remedy, Wording};
pub use source::{Entry, EntryKind, Source, Version};
pub use tokens::TokenCounter;
pub use warning::Warning;

use sync::lock;

// Everything below serves the Orienteer crates and may change in any release.
#[doc(hidden)]
pub use cache::{Draft, ProjectCache, random};
#[doc(hidden)]
pub use disk::LOCAL_DIR;
#[doc(hidden)]
pub use load::read_each;
#[doc(hidden)]
pub use print::{count, line_of, one_line, printable};
#[doc(hidden)]
pub use reread::{Parsed, reread, reread_each};
#[doc(hidden)]
pub use shared::SharedStore;
#[doc(hidden)]
pub use shown::{quoted, show_strings, shown};
#[doc(hidden)]
pub use source::{GitIgnores, IgnoreFile};
#[doc(hidden)]
pub use text::Text;

#[doc(hidden)]
pub mod credentials;
#[doc(hidden)]
pub mod dates;
#[cfg(feature = "frontmatter")]
#[doc(hidden)]
pub mod frontmatter;
#[doc(hidden)]
pub mod git;
#[doc(hidden)]
pub mod json;
pub mod kinds;
#[cfg(feature = "markdown")]
#[doc(hidden)]
pub mod markdown;
#[doc(hidden)]
pub mod path;
#[cfg(all(feature = "frontmatter", feature = "markdown"))]
#[doc(hidden)]
pub mod standing;
#[cfg(feature = "walk")]
#[doc(hidden)]
pub mod walk;
#[cfg(feature = "yaml")]
#[doc(hidden)]
pub mod yaml;
