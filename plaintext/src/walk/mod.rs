//! Which files of a project count, decided the same way for every [`Source`].
//!
//! `git` holds the ignore rules, `patterns` the caller's `include` and `exclude`, `editors` what
//! Obsidian and Logseq were told, and `conventions` what a name says. `scope` puts them in order.
//! `audience` says who may see what was read.

mod audience;
mod conventions;
mod editors;
mod git;
mod list;
mod patterns;
mod reason;
mod scope;
mod workspace;

use crate::{FileError, ReadOptions, Source, Warning};
pub use audience::Audience;
pub use conventions::{is_installed, may_be_foreign};
pub use list::{LeftOut, Listing};
pub use reason::Reason;
pub use scope::Scope;

/// The files in scope below `dir` whose path `keep` accepts, sorted. See [`Scope::list`].
pub fn files(
    source: &(impl Source + ?Sized),
    dir: &str,
    options: &ReadOptions,
    keep: impl Fn(&str) -> bool + Sync,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<String>, FileError> {
    let scope = Scope::new(&source, options);
    let listing = scope.list(dir, keep);
    warnings.extend(scope.into_warnings());
    Ok(listing?.files)
}
