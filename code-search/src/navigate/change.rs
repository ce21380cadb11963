//! Which files and lines a change touches.

use plaintext::path;

use super::patch::{self, FilePatch};
use crate::history::repositories;
use crate::snapshot::Snapshot;
use crate::{Error, Git, Result};

const DIFF: &str = "diff-index --patch --unified=0 --relative --no-renames --no-color --no-ext-diff \
    --no-textconv --ignore-submodules=all --src-prefix=a/ --dst-prefix=b/";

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

impl Change {
    /// The files in scope that it touches, and those that it deletes. A patch with no hunks is of
    /// the whole file.
    pub(super) fn files(&self, snapshot: &Snapshot) -> Result<Vec<FilePatch>> {
        let files = &snapshot.files;
        let mut all = Vec::new();
        match self {
            Self::Paths(paths) => {
                for path in paths {
                    let docs = files.at_or_below(&path::normalize(path)?);
                    if docs.is_empty() {
                        return Err(Error::NotInScope { path: path.clone() });
                    }
                    all.extend(docs.map(|doc| whole(files.path(doc))));
                }
            }
            Self::Uncommitted => all = edits(snapshot, None)?,
            Self::Since(revision) => all = edits(snapshot, Some(revision))?,
        }
        let scope = plaintext::walk::Scope::for_code(&*snapshot.source, &snapshot.options.read);
        let is_deleted = |path: &str| {
            !snapshot.source.exists(path).unwrap_or(true) && scope.why_left_out(path).is_none()
        };
        all.retain(|it| files.doc(&it.path).is_some() || is_deleted(&it.path));
        all.sort_by(|a, b| a.path.cmp(&b.path));
        all.dedup_by(|a, b| a.path == b.path);
        Ok(all)
    }
}

fn whole(path: &str) -> FilePatch {
    FilePatch { path: path.to_owned(), ..FilePatch::default() }
}

/// Those of every repository in the project. It fails only if none can tell.
fn edits(snapshot: &Snapshot, since: Option<&str>) -> Result<Vec<FilePatch>> {
    let Some((git, root)) = snapshot.options.git.as_ref().zip(snapshot.source.location()) else {
        return Err(Error::Git { cause: "it may not be run here".to_owned() });
    };
    let folders = repositories(&*snapshot.source, &snapshot.files.paths);
    let (mut all, mut causes) = (Vec::new(), Vec::new());
    for folder in &folders {
        let location = root.join(folder);
        let files = edits_in(git, &location, since).unwrap_or_else(|cause| {
            causes.push(cause);
            // A clone that lacks the revision still has its uncommitted change.
            since.and_then(|_| edits_in(git, &location, None).ok()).unwrap_or_default()
        });
        all.extend(
            files.into_iter().map(|it| FilePatch { path: path::join(folder, &it.path), ..it }),
        );
    }
    match causes.len() == folders.len() {
        true => Err(Error::Git { cause: causes.swap_remove(0) }),
        false => Ok(all),
    }
}

fn edits_in(
    git: &Git,
    folder: &std::path::Path,
    since: Option<&str>,
) -> Result<Vec<FilePatch>, String> {
    let text = |output: Vec<u8>| String::from_utf8_lossy(&output).into_owned();
    let base = match since {
        Some(revision) => {
            Some(text(git.output(folder, &["merge-base", "--end-of-options", revision, "HEAD"])?))
        }
        None => git.output(folder, &["rev-parse", "--verify", "HEAD"]).ok().map(text),
    };
    // Before the first commit, what is staged is new too.
    let which = if base.is_some() { "--others" } else { "--cached" };
    let new =
        text(git.output(folder, &["ls-files", "-z", "--others", which, "--exclude-standard"])?);
    // Git lists a clone inside this repository as a folder. It has a change of its own.
    let new = new.split_terminator('\0').filter(|path| !path.ends_with('/'));
    let mut files = Vec::from_iter(new.map(whole));
    if let Some(base) = base {
        let args = Vec::from_iter(DIFF.split_whitespace().chain([base.trim(), "--"]));
        files.extend(patch::parse(&text(git.output_unfiltered(folder, &args)?)));
    }
    Ok(files)
}
