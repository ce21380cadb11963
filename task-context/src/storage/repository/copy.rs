//! The copy of a worktree's files in the shared place, which outlives `git clean` and the worktree.
//!
//! Its files are in `worktrees/ID/`, with a `manifest` of those that it has now. Archive files are
//! named after their content, so all worktrees share one `archive/`. The id is kept in the worktree
//! and is lost with it, so `latest/` has the last id of each place.

use plaintext::{Changes, Source, Store, Text, Version, Warning, path};

use super::{Repository, claims};
use crate::model::format;
use crate::storage::{checkout, files};
use crate::{Error, Options, Result};

/// The copy of one worktree.
pub(crate) struct Copied<'a> {
    repository: &'a Repository,
    pub(super) id: String,
}

impl Repository {
    /// Brings the copy up to date after `written`. A failure is a warning: the update has been made.
    pub(crate) fn copy(
        &self,
        source: &dyn Source,
        written: &Changes,
        options: &Options,
    ) -> Option<Warning> {
        if written.is_empty() {
            return None;
        }
        let copy = Copied { repository: self, id: claims::worktree_id(source, options)? };
        let copied =
            self.shared.update(|| Ok::<_, Error>(((), copy.plan(source, written, options)?)));
        copied.err().map(|error| self.unwritable(&error, "this update has no backup"))
    }

    /// The copy of the worktree in `source`, or of the last one in its place.
    pub(crate) fn own_copy(&self, source: &dyn Source, options: &Options) -> Option<Copied<'_>> {
        let latest = || String::from_utf8(self.shared.read(&self.latest(), 64).ok()??).ok();
        let id = claims::worktree_id(source, options).or_else(latest)?;
        Some(Copied { repository: self, id })
    }

    /// The copies of all worktrees that there are or were.
    pub(super) fn copies(&self) -> Result<Vec<Copied<'_>>> {
        let mut ids = self.shared.list(&path::join(&self.folder, "worktrees"))?;
        ids.retain(|entry| entry.is_dir());
        ids.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(ids.into_iter().map(|entry| Copied { repository: self, id: entry.name }).collect())
    }

    pub(super) fn archive(&self) -> String {
        path::join(&self.folder, "archive")
    }

    fn latest(&self) -> String {
        // The main worktree stays the same one when the repository is moved.
        let place = if self.is_main { "" } else { &self.here };
        format!("{}/latest/{}", self.folder, format::fingerprint(place.as_bytes()))
    }
}

impl Copied<'_> {
    /// The paths of the files that the worktree had at its last update.
    pub(crate) fn paths(&self) -> Result<Vec<String>> {
        let manifest = self.repository.shared.read(&self.manifest(), u64::MAX)?.unwrap_or_default();
        Ok(String::from_utf8_lossy(&manifest).lines().map(str::to_owned).collect())
    }

    /// What the worktree's file at `path` held.
    pub(crate) fn read(&self, path: &str, options: &Options) -> Result<Option<Text>> {
        let Some(copy) = self.place_of(path) else { return Ok(None) };
        files::read(&self.repository.shared, &copy, options, &mut Vec::new())
    }

    pub(super) fn folder(&self) -> String {
        format!("{}/worktrees/{}", self.repository.folder, self.id)
    }

    fn manifest(&self) -> String {
        path::join(&self.folder(), "manifest")
    }

    /// Where the worktree's file at `path` is copied, if it is. Only contexts end in `.json` there.
    fn place_of(&self, path: &str) -> Option<String> {
        let (dir, name) = path.rsplit_once('/')?;
        let is_json = name.ends_with(".json");
        Some(match dir {
            _ if path == claims::PATH => path::join(&self.folder(), "claims"),
            files::ARCHIVE if is_json => path::join(&self.repository.archive(), name),
            files::OPEN => format!("{}/open/{name}", self.folder()),
            _ if path == files::CONTEXT || (dir == files::TASKS && is_json) => {
                path::join(&self.folder(), name)
            }
            _ => return None,
        })
    }

    fn plan(&self, source: &dyn Source, written: &Changes, options: &Options) -> Result<Changes> {
        let shared = &self.repository.shared;
        let repeated = match shared.exists(&self.manifest())? {
            true => self.repeat(written)?,
            false => None,
        };
        let adds_or_removes =
            written.iter().any(|change| change.expected().is_none() || change.bytes().is_none());
        let (mut changes, paths) = match repeated {
            Some(changes) if !adds_or_removes => return Ok(changes),
            Some(changes) => (changes, paths_in(source)?),
            None => self.catch_up(source, options)?,
        };
        files::overwrite(shared, &self.manifest(), paths.join("\n") + "\n", &mut changes)?;
        files::overwrite(shared, &self.repository.latest(), &*self.id, &mut changes)?;
        Ok(changes)
    }

    /// The same writes for the copy, if that is as the worktree was before them.
    fn repeat(&self, written: &Changes) -> Result<Option<Changes>> {
        let mut changes = Changes::new();
        for change in written {
            let Some((copy, bytes)) = self.place_of(change.path()).zip(change.bytes()) else {
                continue;
            };
            let before = files::planned(&self.repository.shared, &copy, &changes)?;
            if before.as_ref().map(Version::of) != change.expected() {
                return Ok(None);
            }
            changes.write(copy, before.as_deref(), bytes);
        }
        Ok(Some(changes))
    }

    /// The writes that make the copy equal to the worktree as it is now, and the worktree's paths.
    fn catch_up(&self, source: &dyn Source, options: &Options) -> Result<(Changes, Vec<String>)> {
        let shared = &self.repository.shared;
        let read = |path: &str| files::read(source, path, options, &mut Vec::new()).ok().flatten();
        // Notes move from the context to a task's file or the archive. Reading in that order misses none.
        let mut found = Vec::from_iter(read(files::CONTEXT));
        let paths = paths_in(source)?;
        let archived = files::list(shared, &self.repository.archive())?;
        let is_archived = |path: &str| {
            path::parent(path) == files::ARCHIVE
                && archived.binary_search(&path::file_name(path).to_owned()).is_ok()
        };
        let unread = paths.iter().filter(|path| *path != files::CONTEXT && !is_archived(path));
        found.extend(unread.filter_map(|path| read(path)));
        // A damaged file must not replace a good copy.
        found
            .retain(|text| !text.path().ends_with(".json") || format::parse(text, options).is_ok());

        let mut changes = Changes::new();
        for text in found.iter().rev() {
            if let Some(copy) = self.place_of(text.path()) {
                files::overwrite(shared, &copy, text.bytes(), &mut changes)?;
            }
        }
        Ok((changes, paths))
    }
}

fn paths_in(source: &dyn Source) -> Result<Vec<String>> {
    let mut paths = vec![files::CONTEXT.to_owned(), claims::PATH.to_owned()];
    paths.extend(checkout::markers(source)?.iter().map(|name| path::join(files::OPEN, name)));
    for dir in [files::TASKS, files::ARCHIVE] {
        paths.extend(files::list(source, dir)?.iter().map(|name| path::join(dir, name)));
    }
    Ok(paths)
}
