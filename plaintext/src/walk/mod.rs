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
    let inner = if items.len() > 1 { &options.nested() } else { options };
    let met = std::sync::Mutex::new(std::collections::BTreeSet::new());
    let results = options.map_with(
        items.len(),
        |scope: &mut Option<Scope<'_>>, index| {
            walk(scope.get_or_insert_with(|| Scope::new(source, inner)), &items[index])
        },
        |scope| crate::lock(&met).extend(scope.into_iter().flat_map(Scope::into_warnings)),
    )?;
    warnings.extend(std::mem::take(&mut *crate::lock(&met)));
    Ok(results)
}
