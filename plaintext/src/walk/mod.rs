//! Which files of a project count, decided the same way for every [`Source`].
//!
//! `git` holds the ignore rules, `patterns` the caller's `include` and `exclude`, `editors` what
//! Obsidian and Logseq were told, and `conventions` what a name says. `scope` puts them in order.

mod conventions;
mod editors;
mod git;
mod list;
mod patterns;
mod scope;

use std::fmt;

use crate::{FileError, ReadOptions, Source, Warning};
pub use scope::Scope;

/// The files in scope below `dir` whose path `keep` accepts, sorted. See [`Scope::list`].
pub fn files(
    source: &(impl Source + ?Sized),
    dir: &str,
    options: &ReadOptions,
    keep: impl Fn(&str) -> bool,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<String>, FileError> {
    let mut scope = Scope::new(&source, options);
    let listing = scope.list(dir, keep);
    warnings.extend(scope.into_warnings());
    Ok(listing?.files)
}

/// Runs `walk` for each of `items` on the allowed threads. Each thread keeps one scope, so that the
/// ignore files above many folders are compiled once.
pub fn each<I: Sync, T: Send>(
    source: &dyn Source,
    items: &[I],
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
    walk: impl Fn(&mut Scope<'_>, &I) -> T + Sync,
) -> Result<Vec<T>, FileError> {
    let results = options.map_with(
        items.len(),
        |scope: &mut Option<Scope<'_>>, index| {
            let scope = scope.get_or_insert_with(|| Scope::new(source, options));
            (walk(scope, &items[index]), std::mem::take(&mut scope.warnings))
        },
        |_| {},
    )?;
    let (results, met): (Vec<T>, Vec<Vec<Warning>>) = results.into_iter().unzip();
    warnings.extend(met.into_iter().flatten().collect::<std::collections::BTreeSet<_>>());
    Ok(results)
}

/// What a walk found. Both lists are sorted by path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The wanted files that are in scope.
    pub files: Vec<String>,
    /// The wanted files that are not, and the folders that were not entered.
    pub left_out: Vec<LeftOut>,
}

/// A file or a whole folder that is out of scope.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct LeftOut {
    /// Its path from the root.
    pub path: String,
    /// Whether it is a folder. What a folder holds was not looked at.
    pub is_folder: bool,
    /// Why it was left out.
    pub reason: Reason,
}

/// Why a path is out of scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// An `exclude` pattern matches it.
    Excluded,
    /// It is a page that no `include` pattern matches.
    NotIncluded,
    /// Git ignores it.
    Ignored,
    /// It is a folder whose name starts with a dot.
    Hidden,
    /// It holds other people's work.
    Vendored,
    /// It holds a build's output.
    Generated,
    /// Obsidian or Logseq was told to exclude it.
    EditorExcluded,
    /// It is in Obsidian's templates folder.
    Template,
    /// It holds Logseq's backups.
    Backup,
    /// A sync service made it as a copy of the file beside it.
    SyncConflict,
}

impl Reason {
    /// A stable name for JSON.
    pub fn code(self) -> &'static str {
        match self {
            Self::Excluded => "excluded",
            Self::NotIncluded => "not-included",
            Self::Ignored => "ignored",
            Self::Hidden => "hidden",
            Self::Vendored => "vendored",
            Self::Generated => "generated",
            Self::EditorExcluded => "editor-excluded",
            Self::Template => "template",
            Self::Backup => "backup",
            Self::SyncConflict => "sync-conflict",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Excluded => "matched by `exclude`",
            Self::NotIncluded => "not matched by `include`",
            Self::Ignored => "ignored by git",
            Self::Hidden => "hidden",
            Self::Vendored => "vendored",
            Self::Generated => "generated",
            Self::EditorExcluded => "excluded in the editor",
            Self::Template => "templates",
            Self::Backup => "backups",
            Self::SyncConflict => "sync conflicts",
        })
    }
}
