//! The repos' source as a term index, and the features that it gives files and repos.
//!
//! [`analyze`] says what is indexed, [`search`] scores words with BM25, and [`exact`] finds stack
//! frames, quoted messages and identifiers. The index lives in the caller's cache or in memory.

mod analyze;
mod exact;
mod found;
mod lazy;
mod resolve;
mod search;

use foldhash::HashMap;
use orienteer_search::index::TermIndex;
use plaintext::{ReadOptions, Source, path};

pub(super) use self::found::Found;
pub(crate) use self::lazy::LazyIndex;
use crate::Repo;
use crate::ranking::file_kind;

#[derive(Debug)]
pub(crate) struct SourceIndex {
    index: TermIndex,
    /// Each document's repo, unless that is no longer registered or cloned.
    repo_of: Vec<Option<u32>>,
    /// The length of each repo's folder, with its slash.
    prefixes: Vec<usize>,
    files_by_repo: Vec<u32>,
    repos_with_code: usize,
}

impl SourceIndex {
    /// The index in the cache, as it was last updated.
    fn open(source: &dyn Source, repos: &[Repo], read: &ReadOptions) -> Option<Self> {
        Some(Self::new(TermIndex::open(&analyze::schema(), source, read)?, source, repos))
    }

    /// Brings the index up to date, reading only the files that changed.
    #[cfg(feature = "scan")]
    pub(crate) fn update(
        source: &dyn Source,
        repos: &[Repo],
        read: &ReadOptions,
        earlier: Option<&Self>,
    ) -> Result<Self, plaintext::FileError> {
        let mut files = std::collections::BTreeMap::new();
        let mut folders: Vec<_> = repos.iter().filter_map(Repo::folder).collect();
        // Inner folders come last, and take their files from the repos around them.
        folders.sort();
        // What a walk passes over is the scan's to report.
        let listings =
            plaintext::walk::each(source, &folders, read, &mut Vec::new(), |scope, folder| {
                let is_note =
                    |path: &str| folder.is_empty() && crate::registry::layout::is_team_note(path);
                scope.list(folder, |path: &str| file_kind::of(path).is_some() && !is_note(path))
            })?;
        for (folder, listing) in folders.iter().zip(listings) {
            files.extend(listing?.files.into_iter().map(|path| (path, prefix_length(folder))));
        }
        let (paths, prefixes): (Vec<String>, Vec<usize>) = files.into_iter().unzip();
        let (schema, earlier) = (analyze::schema(), earlier.map(|earlier| &earlier.index));
        let index = TermIndex::update(&schema, source, &paths, read, earlier, |doc, terms| {
            analyze::file(source, &paths[doc], prefixes[doc], terms);
        })?;
        Ok(Self::new(index, source, repos))
    }

    fn new(index: TermIndex, source: &dyn Source, repos: &[Repo]) -> Self {
        let folders: Vec<_> = repos.iter().map(Repo::folder).collect();
        let named =
            folders.iter().zip(0..).filter_map(|(folder, id)| Some((folder.as_deref()?, id)));
        let ids: HashMap<&str, u32> = named.collect();
        let (mut files_by_repo, mut has_code) = (vec![0; repos.len()], vec![false; repos.len()]);
        let (mut is_cloned, mut last) = (vec![None; repos.len()], None);
        let mut repo_of = Vec::with_capacity(index.len());
        for file in (0..index.len()).map(|doc| index.path(doc)) {
            let dir = path::parent(file);
            // The paths are sorted, so most are in the folder of the one before.
            let home = last.filter(|&(last, _)| last == dir).map_or_else(
                || {
                    let mut above = std::iter::successors(Some(dir), |dir| {
                        (!dir.is_empty()).then(|| path::parent(dir))
                    });
                    above.find_map(|folder| Some((folder, *ids.get(folder)?)))
                },
                |(_, home)| home,
            );
            last = Some((dir, home));
            let home = home.filter(|&(folder, id)| {
                let is_there = || source.list(folder).is_ok_and(|entries| !entries.is_empty());
                *is_cloned[id as usize].get_or_insert_with(is_there)
            });
            if let Some((_, id)) = home {
                files_by_repo[id as usize] += 1;
                has_code[id as usize] = has_code[id as usize] || file_kind::is_code(file);
            }
            repo_of.push(home.map(|(_, id)| id));
        }
        let prefixes =
            folders.iter().map(|folder| folder.as_deref().map_or(0, prefix_length)).collect();
        let repos_with_code = has_code.iter().filter(|has_code| **has_code).count();
        Self { index, repo_of, prefixes, files_by_repo, repos_with_code }
    }

    /// Says so if the cache could not take the index.
    #[cfg(feature = "scan")]
    pub(crate) fn warning(&self) -> Option<plaintext::Warning> {
        self.index.warning()
    }

    pub(super) fn path(&self, doc: u32) -> &str {
        self.index.path(doc as usize)
    }

    /// A file's path inside its repo.
    fn inner_path(&self, doc: u32) -> &str {
        let prefix = self.repo_of[doc as usize].map_or(0, |repo| self.prefixes[repo as usize]);
        &self.path(doc)[prefix..]
    }

    pub(super) fn files_by_repo(&self) -> &[u32] {
        &self.files_by_repo
    }

    pub(super) fn has_code_of_most_repos(&self) -> bool {
        2 * self.repos_with_code >= self.files_by_repo.len()
    }
}

fn prefix_length(folder: &str) -> usize {
    folder.len() + usize::from(!folder.is_empty())
}
