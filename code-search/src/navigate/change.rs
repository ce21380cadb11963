//! Which files a change touches, and what they held before it.

use std::ops::Range;

use plaintext::kinds::{FileKind, Role};
use plaintext::path;
use plaintext::walk::Scope;

use super::diff::{self, Diff};
use crate::code::Code;
use crate::snapshot::Snapshot;
use crate::{Error, Result};

/// Bounds the work for a sweeping change.
pub(super) const MOST_FILES: usize = 100;

/// A change whose impact is wanted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// All of these files, and of the files in these folders. Paths are from the root.
    Paths(Vec<String>),
    /// What is staged, edited or new since the last commit.
    Uncommitted,
    /// That, and the commits since the branch left this revision.
    Since(String),
}

/// One file of a change.
pub(super) struct Edit {
    pub(super) path: String,
    /// The lines, from 0, that changed. None are given if all of it counts as changed.
    pub(super) lines: Vec<Range<usize>>,
    /// Its text before the change, unless it is new or its definitions do not matter.
    pub(super) before: Option<Code>,
}

impl Edit {
    pub(super) fn whole(path: &str) -> Self {
        Self { path: path.to_owned(), lines: Vec::new(), before: None }
    }
}

impl Change {
    /// The files in scope that it touches, and those that it deletes, sorted.
    pub(super) fn edits(&self, snapshot: &Snapshot) -> Result<Vec<Edit>> {
        let (files, mut all) = (&snapshot.files, Vec::new());
        match self {
            Self::Paths(paths) => {
                for path in paths {
                    let docs = files.at_or_below(&path::normalize(path)?);
                    if docs.is_empty() {
                        return Err(Error::NotInScope { path: path.clone() });
                    }
                    all.extend(docs.map(|doc| Edit::whole(files.path(doc))));
                }
            }
            Self::Uncommitted => all = edits(snapshot, diff::all(snapshot, None)?),
            Self::Since(revision) => all = edits(snapshot, diff::all(snapshot, Some(revision))?),
        }
        all.sort_by(|a, b| a.path.cmp(&b.path));
        all.dedup_by(|a, b| a.path == b.path);
        Ok(all)
    }
}

/// Whether other code may use what the file defines.
pub(super) fn is_usable(path: &str) -> bool {
    !matches!(Role::of(path), Role::Test | Role::Fixture)
        && FileKind::of(path) != Some(FileKind::Document)
}

fn edits(snapshot: &Snapshot, diffs: Vec<Diff<'_>>) -> Vec<Edit> {
    let scope = Scope::for_code(&*snapshot.source, &snapshot.options.read);
    let counts = |path: &str| {
        snapshot.files.doc(path).is_some()
            || (!snapshot.source.exists(path).unwrap_or(true) && scope.why_left_out(path).is_none())
    };
    let (mut all, mut room) = (Vec::new(), MOST_FILES);
    for mut diff in diffs {
        let in_project = |file: &str| path::join(&diff.folder, file);
        diff.files.retain(|file| counts(&in_project(&file.path)));
        let mut wanted = Vec::from_iter(diff.files.iter().map(|file| &*file.path));
        wanted.retain(|file| is_usable(&in_project(file)));
        wanted.sort_by_key(|file| (FileKind::of(file) != Some(FileKind::Code), *file));
        wanted.truncate(room);
        room -= wanted.len();
        let mut before = diff.texts_before(&wanted);
        all.extend(diff.files.iter().map(|file| Edit {
            path: in_project(&file.path),
            lines: file.new.clone(),
            before: before.remove(&file.path),
        }));
    }
    all
}
