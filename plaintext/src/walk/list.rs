//! The walk itself: level by level, through links that stay inside the root.

use std::collections::HashSet;
use std::sync::Arc;

use super::reason::Reason;
use super::scope::{Rules, Scope, sorted};
use crate::kinds::Role;
use crate::{Entry, EntryKind, FileError, LOCAL_DIR, Warning, path};

/// Fewer folders than this are listed sooner than a thread starts.
const WORTH_THREADS: usize = 16;

/// What a walk found. The lists are sorted by path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The wanted files that are in scope.
    pub files: Vec<String>,
    /// The wanted files that are not, and the folders that were not entered.
    pub left_out: Vec<LeftOut>,
    /// The folders that were entered although a default leaves them out.
    reopened: Vec<(String, Reason)>,
    /// The files that were reached through a symlink, each with where it really is.
    linked: Vec<(String, String)>,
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

impl Listing {
    /// Whether the listed `file` is only another path to one that is listed too.
    pub fn is_alias(&self, file: &str) -> bool {
        let at = self.linked.binary_search_by(|(path, _)| (**path).cmp(file));
        at.is_ok_and(|at| self.files.binary_search(&self.linked[at].1).is_ok())
    }

    /// Whether the listed `file` lies in a folder that is hidden, vendored or generated, and which.
    pub fn set_apart(&self, file: &str) -> Option<Reason> {
        let find = |dir: &str| self.reopened.binary_search_by(|(it, _)| (**it).cmp(dir)).ok();
        let reasons = path::steps(file).filter_map(find).map(|at| self.reopened[at].1);
        reasons.min_by_key(|reason| *reason == Reason::Hidden)
    }
}

impl Scope<'_> {
    /// The files below `dir` whose path `keep` accepts, and what was left out.
    ///
    /// `dir` was asked for, so it is walked even if it is hidden, ignored or vendored. `exclude`
    /// applies to it all the same.
    pub fn list(
        &self,
        dir: &str,
        keep: impl Fn(&str) -> bool + Sync,
    ) -> Result<Listing, FileError> {
        self.walk(dir, &keep, false)
    }

    /// The same for a folder of our own files, which people hide from git whole, as with `memory/*`
    /// in `.git/info/exclude`. Such a rule does not count there.
    pub fn list_state(
        &self,
        dir: &str,
        keep: impl Fn(&str) -> bool + Sync,
    ) -> Result<Listing, FileError> {
        self.walk(dir, &keep, true)
    }

    fn walk(&self, dir: &str, keep: Keep<'_>, is_state: bool) -> Result<Listing, FileError> {
        let start = path::normalize(dir)?;
        let entries = sorted(self.source.list(&start)?);
        let mut found = Listing::default();
        if self.is_excluded_at_or_above(&start) {
            found.left_out.push(LeftOut { path: start, is_folder: true, reason: Reason::Excluded });
            return Ok(found);
        }
        let mut rules = self.start(&start, &entries);
        if is_state {
            rules.git.open_state(&self.full(&start));
        }
        let walk = Walk { scope: self, start: &start, keep };
        let mut level = vec![walk.visit(&start, &start, Arc::new(rules), &entries)];
        // Entering each link's target once bounds the walk however links cross.
        let mut linked = HashSet::new();
        while !level.is_empty() {
            let mut folders = Vec::new();
            for (part, inner) in level {
                found.files.extend(part.files);
                found.left_out.extend(part.left_out);
                found.reopened.extend(part.reopened);
                found.linked.extend(part.linked);
                let is_new = |it: &Folder| !it.is_link || linked.insert(it.real.clone());
                folders.extend(inner.into_iter().filter(is_new));
            }
            let limit = self.work.get_limits().files;
            if found.files.len().max(folders.len()) > limit {
                return Err(FileError::LoadTooLarge { limit: limit as u64, unit: "files" });
            }
            level = match folders.len() {
                ..WORTH_THREADS => folders.iter().map(|folder| walk.open(folder)).collect(),
                _ => self.work.map(&folders, |folder| walk.open(folder))?,
            };
        }
        // Each level's files are nearly a sorted run, which the stable sort only has to merge.
        found.files.sort();
        found.left_out.sort();
        found.reopened.sort();
        found.linked.sort();
        Ok(found)
    }
}

type Keep<'k> = &'k (dyn Fn(&str) -> bool + Sync);

struct Walk<'w, 'a> {
    scope: &'w Scope<'a>,
    start: &'w str,
    keep: Keep<'w>,
}

struct Folder {
    path: String,
    /// `path` with links resolved.
    real: String,
    is_link: bool,
    /// The rules of the folder that holds it.
    outer: Arc<Rules>,
}

impl Walk<'_, '_> {
    /// What one folder holds, and the folders in it to open next.
    fn open(&self, Folder { path, real, outer, .. }: &Folder) -> (Listing, Vec<Folder>) {
        let entries = match self.scope.source.list(path) {
            Ok(entries) => sorted(entries),
            Err(error) => {
                self.scope.warn(Warning::skipped(path, &error));
                return Default::default();
            }
        };
        let rules = self.scope.descend(outer, path, &entries);
        if let Some(reason) = self.scope.marked(&rules, path) {
            let left_out = vec![LeftOut { path: path.clone(), is_folder: true, reason }];
            return (Listing { left_out, ..Listing::default() }, Vec::new());
        }
        let reopened = rules.reopened.get(outer.reopened.len()).map(|it| (path.clone(), it.1));
        let (mut found, folders) = self.visit(path, real, Arc::new(rules), &entries);
        found.reopened.extend(reopened);
        (found, folders)
    }

    fn visit(
        &self,
        dir: &str,
        real: &str,
        rules: Arc<Rules>,
        entries: &[Entry],
    ) -> (Listing, Vec<Folder>) {
        let (mut found, mut folders) = (Listing::default(), Vec::new());
        for entry in entries.iter().filter(|entry| !matches!(&*entry.name, ".git" | LOCAL_DIR)) {
            let path = path::join(dir, &entry.name);
            let is_wanted = match entry.kind {
                EntryKind::File => (self.keep)(&path),
                EntryKind::Dir => true,
                // Tests hold odd links on purpose.
                _ if matches!(Role::below(dir), Role::Test | Role::Fixture) => {
                    path::is_page(&path) && (self.keep)(&path)
                }
                _ => entry.is_skipped_folder || (self.keep)(&path),
            };
            if !is_wanted {
                continue;
            }
            let reason = self.scope.omits(&rules, &path, entry, entries);
            if let Some(reason) = reason.or_else(|| self.scope.omits_target(entry, self.start)) {
                found.left_out.push(LeftOut { path, is_folder: entry.is_dir(), reason });
                continue;
            }
            match (entry.kind, &entry.target) {
                (EntryKind::File, target) => {
                    let in_link = || (real != dir).then(|| path::join(real, &entry.name));
                    let real = target.clone().or_else(in_link);
                    found.linked.extend(real.map(|real| (path.clone(), real)));
                    found.files.push(path);
                }
                (EntryKind::Skipped(why), _) => {
                    self.scope.warn(Warning::skip("skipped", path, why))
                }
                // A loop leads to nothing new.
                (EntryKind::Dir, Some(target)) if path::is_within(real, target) => {}
                (EntryKind::Dir, target) => folders.push(Folder {
                    path,
                    real: target.clone().unwrap_or_else(|| path::join(real, &entry.name)),
                    is_link: target.is_some(),
                    outer: Arc::clone(&rules),
                }),
            }
        }
        (found, folders)
    }
}
