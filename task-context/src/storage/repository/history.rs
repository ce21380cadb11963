//! The copy of each worktree's notes in the shared place, and reading the notes of all worktrees.
//!
//! A worktree's contexts are copied to `worktrees/ID/`. Archive files are named after their content,
//! so all worktrees share one `archive/`.

use std::collections::HashSet;

use plaintext::{Changes, Source, Store, Version, Warning, path};

use super::{Repository, Worktree, claims};
use crate::storage::checkout::Checkout;
use crate::storage::{archive, files, log};
use crate::{Error, Note, Options, Result};

impl Repository {
    /// Brings the copy up to date after `written`. A failure is a warning: the update has been made.
    pub(crate) fn copy_history(
        &self,
        source: &dyn Source,
        written: &Changes,
        options: &Options,
    ) -> Option<Warning> {
        if self.is_main || written.is_empty() {
            return None;
        }
        let id = claims::worktree_id(source, options)?;
        let copied = self.shared.update(|| {
            let changes = match self.repeat(written, &id)? {
                Some(changes) => changes,
                None => self.catch_up(source, &id)?,
            };
            Ok::<_, Error>(((), changes))
        });
        copied
            .err()
            .map(|error| self.unwritable(&error, "this update will not outlive the worktree"))
    }

    /// The labelled notes of every other worktree, and of those that are gone.
    pub(crate) fn notes_elsewhere(
        &self,
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Vec<Note>>> {
        let mut lists = Vec::new();
        for other in self.others() {
            let found = other.read(options, warnings, |checkout, warnings| {
                log::lists(&*other.source, &checkout.tasks, options, warnings)
            });
            lists.extend(found.into_iter().flatten());
        }
        let (copies, mut newer) = (path::join(&self.folder, "worktrees"), Vec::new());
        let mut ids = self.shared.list(&copies)?;
        ids.sort_by(|one, other| one.name.cmp(&other.name));
        for id in ids.iter().filter(|entry| entry.is_dir()) {
            let dir = path::join(&copies, &id.name);
            let contexts = log::contexts_in(&self.shared, &dir, |_| true, options, warnings)?;
            newer.extend(contexts.into_iter().map(|context| context.session_notes));
        }
        lists.extend(archive::read(
            &self.shared,
            &self.archive(),
            usize::MAX,
            newer,
            options,
            warnings,
        )?);
        Ok(lists)
    }

    /// The same writes for the copy, if that is as the worktree was before them.
    fn repeat(&self, written: &Changes, id: &str) -> Result<Option<Changes>> {
        let mut changes = Changes::new();
        for change in written {
            let Some((copy, bytes)) = self.copy_of(change.path(), id).zip(change.bytes()) else {
                continue;
            };
            let before = self.shared.read(&copy, u64::MAX)?;
            if before.as_ref().map(Version::of) != change.expected() {
                return Ok(None);
            }
            changes.write(copy, before.as_deref(), bytes);
        }
        Ok(Some(changes))
    }

    /// The writes that make the copy equal to the worktree as it is now.
    fn catch_up(&self, source: &dyn Source, id: &str) -> Result<Changes> {
        let read = |path: String| Ok::<_, Error>((source.read(&path, u64::MAX)?, path));
        // Notes move from the context to a task's file or the archive. Reading in that order misses none.
        let mut found = vec![read(files::CONTEXT.to_owned())?];
        let tasks = files::list(source, files::TASKS)?.into_iter();
        found.extend(
            tasks.map(|name| read(path::join(files::TASKS, &name))).collect::<Result<Vec<_>>>()?,
        );
        let copied: HashSet<_> = files::list(&self.shared, &self.archive())?.into_iter().collect();
        for name in
            files::list(source, files::ARCHIVE)?.iter().filter(|name| !copied.contains(*name))
        {
            found.push(read(path::join(files::ARCHIVE, name))?);
        }

        let mut changes = Changes::new();
        for (bytes, path) in found.into_iter().rev() {
            if let Some((copy, bytes)) = self.copy_of(&path, id).zip(bytes) {
                let before = self.shared.read(&copy, u64::MAX)?;
                changes.write(copy, before.as_deref(), bytes);
            }
        }
        Ok(changes)
    }

    /// Where the worktree's file at `path` is copied, if it holds notes.
    fn copy_of(&self, path: &str, id: &str) -> Option<String> {
        let (dir, name) = path.rsplit_once('/').filter(|_| path.ends_with(".json"))?;
        if dir == files::ARCHIVE {
            return Some(path::join(&self.archive(), name));
        }
        let is_context = path == files::CONTEXT || dir == files::TASKS;
        is_context.then(|| format!("{}/worktrees/{id}/{name}", self.folder))
    }

    fn archive(&self) -> String {
        path::join(&self.folder, "archive")
    }
}

impl Worktree {
    /// Looks at its tasks. Each problem becomes a warning that names the worktree.
    pub(crate) fn read<T>(
        &self,
        options: &Options,
        warnings: &mut Vec<Warning>,
        look: impl FnOnce(&Checkout<'_>, &mut Vec<Warning>) -> Result<T>,
    ) -> Option<T> {
        let mut found = Vec::new();
        let checkout = Checkout::read(&*self.source, options, &[], &mut found);
        let result = checkout.and_then(|checkout| look(&checkout, &mut found));
        found.extend(result.as_ref().err().map(|error| files::skipped(files::CONTEXT, error)));
        warnings.extend(found.into_iter().map(|mut warning| {
            warning.path = format!("{}/{}", self.name, warning.path);
            warning
        }));
        result.ok()
    }
}
