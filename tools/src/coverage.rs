//! What is in a project's scope and what was left out, for the doctor.

use std::collections::BTreeMap;
use std::fmt;

use plaintext::walk::{LeftOut, Scope};
use plaintext::{FileError, ReadOptions, Warning, count, one_line, path};
use serde::Serialize;
use vault_qa::Vault;

use super::call::Call;

/// Which of a project's pages are read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// How many pages are in scope.
    pub pages: usize,
    /// The same for each top folder. `.` stands for the root itself.
    pub folders: BTreeMap<String, usize>,
    /// What was left out, by reason.
    pub left_out: Vec<Omission>,
}

/// The pages and folders that were left out for one reason.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Omission {
    /// A stable name, such as `ignored`, `excluded`, `vendored` or `template`.
    pub reason: &'static str,
    /// The pages, and the folders that were not entered. A folder ends in `/`.
    pub paths: Vec<String>,
    #[serde(skip)]
    label: String,
}

impl Coverage {
    /// The coverage, the pages in it, and the faults of the rules.
    pub(super) fn of(call: &Call<'_>) -> Result<(Self, Vec<String>, Vec<Warning>), FileError> {
        let store = call.store();
        let read = ReadOptions::new().limits(*call.toolbox.read.get_limits());
        let scope = Scope::new(&store, &call.settings.scoped(read.clone()));
        let listing = scope.list("", path::is_page)?;
        // The vault reads its own folders even where git ignores them.
        let mut pages = listing.files;
        let vault =
            Vault::load(call.store(), &call.settings.vault_options().read(read).preload(false));
        pages.extend(vault.iter().flat_map(|vault| vault.paths()).cloned());
        pages.sort();
        pages.dedup();

        let mut coverage = Self { pages: pages.len(), ..Self::default() };
        for page in &pages {
            let top = page.split_once('/').map_or(".", |(top, _)| top);
            *coverage.folders.entry(top.to_owned()).or_default() += 1;
        }
        let mut by_reason = BTreeMap::<_, Vec<_>>::new();
        for LeftOut { path, is_folder, reason, .. } in listing.left_out {
            let path = if is_folder { format!("{path}/") } else { path };
            let next = pages.get(pages.partition_point(|page| *page < path));
            if !next.is_some_and(|page| *page == path || (is_folder && page.starts_with(&path))) {
                by_reason.entry(reason).or_default().push(path);
            }
        }
        for (reason, paths) in by_reason {
            coverage.left_out.push(Omission {
                reason: reason.code(),
                paths,
                label: reason.to_string(),
            });
        }
        // A link that is not followed is no fault of the rules.
        let mut warnings = scope.into_warnings();
        warnings.retain(|warning| warning.code != "skipped");
        Ok((coverage, pages, warnings))
    }

    /// Whether the project has no page, and nothing was left out.
    pub(super) fn is_empty(&self) -> bool {
        self.pages == 0 && self.left_out.is_empty()
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut folders = Vec::from_iter(&self.folders);
        folders.sort_by_key(|(_, pages)| std::cmp::Reverse(**pages));
        let folders = folders.iter().map(|(folder, pages)| format!("{pages} in {folder}/"));
        match self.pages {
            0 => writeln!(f, "In scope: no page")?,
            pages => writeln!(f, "In scope: {} ({})", count(pages, "page"), first_few(folders))?,
        }
        for Omission { paths, label, .. } in &self.left_out {
            writeln!(f, "Left out, {label}: {}", first_few(paths.iter().cloned()))?;
        }
        Ok(())
    }
}

fn first_few(items: impl ExactSizeIterator<Item = String>) -> String {
    const SHOWN: usize = 5;
    let more = items.len().saturating_sub(SHOWN);
    let shown = one_line(&Vec::from_iter(items.take(SHOWN)).join(", ")).to_string();
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}
