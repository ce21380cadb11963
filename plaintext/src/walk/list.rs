//! The walk itself: folder by folder, through links that stay inside the root.

use std::collections::HashSet;
use std::rc::Rc;

use super::scope::{Rules, Scope, sorted};
use super::{LeftOut, Listing, Reason};
use crate::{Entry, EntryKind, FileError, LOCAL_DIR, Warning, path};

impl Scope<'_> {
    /// The files below `dir` whose path `keep` accepts, and what was left out.
    ///
    /// `dir` was asked for, so it is walked even if it is hidden, ignored or vendored. `exclude`
    /// applies to it all the same.
    pub fn list(&mut self, dir: &str, keep: impl Fn(&str) -> bool) -> Result<Listing, FileError> {
        self.walk(dir, &keep, false)
    }

    /// The same for a folder of our own files, which people hide from git whole, as with `memory/*`
    /// in `.git/info/exclude`. Such a rule does not count there.
    pub fn list_state(
        &mut self,
        dir: &str,
        keep: impl Fn(&str) -> bool,
    ) -> Result<Listing, FileError> {
        self.walk(dir, &keep, true)
    }

    fn walk(
        &mut self,
        dir: &str,
        keep: &dyn Fn(&str) -> bool,
        is_state: bool,
    ) -> Result<Listing, FileError> {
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
        let (pending, linked) = (Vec::new(), HashSet::new());
        let mut walk = Walk { scope: self, start: &start, keep, found, pending, linked };
        walk.visit(&start, &start, &Rc::new(rules), &entries)?;
        while let Some(folder) = walk.pending.pop() {
            walk.open(folder)?;
        }
        // Each folder's files are a sorted run already, which the stable sort only has to merge.
        walk.found.files.sort();
        walk.found.left_out.sort();
        Ok(walk.found)
    }
}

struct Walk<'w, 'a> {
    scope: &'w mut Scope<'a>,
    start: &'w str,
    keep: &'w dyn Fn(&str) -> bool,
    found: Listing,
    pending: Vec<Folder>,
    /// Folders entered through a link. Entering each once bounds the walk however links cross.
    linked: HashSet<String>,
}

struct Folder {
    path: String,
    /// `path` with links resolved.
    real: String,
    /// The rules of the folder that holds it.
    outer: Rc<Rules>,
}

impl Walk<'_, '_> {
    fn open(&mut self, Folder { path, real, outer }: Folder) -> Result<(), FileError> {
        let entries = match self.scope.source.list(&path) {
            Ok(entries) => sorted(entries),
            Err(error) => {
                self.scope.warnings.push(Warning::skipped(&path, &error));
                return Ok(());
            }
        };
        let rules = self.scope.descend(&outer, &path, &entries);
        match self.scope.marked(&rules) {
            Some(reason) => self.found.left_out.push(LeftOut { path, is_folder: true, reason }),
            None => self.visit(&path, &real, &Rc::new(rules), &entries)?,
        }
        Ok(())
    }

    fn visit(
        &mut self,
        dir: &str,
        real: &str,
        rules: &Rc<Rules>,
        entries: &[Entry],
    ) -> Result<(), FileError> {
        for entry in entries.iter().filter(|entry| !matches!(&*entry.name, ".git" | LOCAL_DIR)) {
            let path = path::join(dir, &entry.name);
            if entry.is_file() && !(self.keep)(&path) {
                continue;
            }
            let reason = self.scope.omits(rules, &path, entry, entries);
            if let Some(reason) = reason.or_else(|| self.scope.omits_target(entry, self.start)) {
                self.found.left_out.push(LeftOut { path, is_folder: entry.is_dir(), reason });
                continue;
            }
            match (entry.kind, &entry.target) {
                (EntryKind::File, _) => self.found.files.push(path),
                (EntryKind::Skipped(reason), _) => self.skip(path, reason),
                (EntryKind::Dir, Some(target)) if path::is_within(real, target) => {
                    self.skip(path, "it is a link that loops")
                }
                (EntryKind::Dir, Some(target)) if !self.linked.insert(target.clone()) => {
                    self.skip(path, "another link already leads to its folder")
                }
                (EntryKind::Dir, target) => {
                    let real = target.clone().unwrap_or_else(|| path::join(real, &entry.name));
                    self.pending.push(Folder { path, real, outer: Rc::clone(rules) });
                }
            }
        }
        let limit = self.scope.limits.files;
        if self.found.files.len().max(self.pending.len()) > limit {
            return Err(FileError::LoadTooLarge { limit: limit as u64, unit: "files" });
        }
        Ok(())
    }

    fn skip(&mut self, path: String, reason: &str) {
        self.scope.warnings.push(Warning::new("skipped", path, format!("skipped: {reason}")));
    }
}
