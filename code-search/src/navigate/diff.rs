//! Asking git what has changed, in each repository of the project.

use std::path::PathBuf;

use foldhash::HashMap;
use plaintext::path;

use super::patch::{self, FilePatch};
use crate::code::Code;
use crate::history::repositories;
use crate::snapshot::Snapshot;
use crate::{Error, Git, Result};

const DIFF: &str = "diff-index --patch --unified=0 --relative --no-renames --no-color --no-ext-diff \
    --no-textconv --ignore-submodules=all --src-prefix=a/ --dst-prefix=b/";

/// The change in one repository.
pub(super) struct Diff<'a> {
    git: &'a Git,
    location: PathBuf,
    /// From the project's root.
    pub(super) folder: String,
    /// The commit that it is compared with. There is none before the first.
    base: Option<String>,
    /// Their paths are from `folder`. One with no hunks has changed whole.
    pub(super) files: Vec<FilePatch>,
}

/// Those of every repository in the project. It fails only if none can tell.
pub(super) fn all<'a>(snapshot: &'a Snapshot, since: Option<&str>) -> Result<Vec<Diff<'a>>> {
    let Some((git, root)) = snapshot.options.git.as_ref().zip(snapshot.source.location()) else {
        return Err(Error::Git { cause: "it may not be run here".to_owned() });
    };
    let (mut all, mut errors, mut asked) = (Vec::<Diff<'_>>::new(), Vec::new(), 0);
    for folder in repositories(&*snapshot.source, &snapshot.files.paths) {
        if all.iter().any(|submodule| submodule.folder == folder) {
            continue;
        }
        asked += 1;
        let mut diff = Diff::new(git, root.join(folder), folder.to_owned());
        // A clone that lacks the revision still has its uncommitted change.
        let unknown = since.and_then(|revision| diff.go_back_to(revision).err());
        errors.extend(diff.add_to(snapshot, &mut all).err().or(unknown));
    }
    if errors.len() == asked { Err(errors.swap_remove(0)) } else { Ok(all) }
}

impl<'a> Diff<'a> {
    /// Against the last commit.
    fn new(git: &'a Git, location: PathBuf, folder: String) -> Self {
        let mut diff = Self { git, location, folder, base: None, files: Vec::new() };
        diff.base = diff.id_of("HEAD");
        diff
    }

    fn ask(&self, args: &[&str]) -> Result<String, String> {
        self.git.output(&self.location, args).map(|text| String::from_utf8_lossy(&text).into())
    }

    fn id_of(&self, name: &str) -> Option<String> {
        Some(self.ask(&["rev-parse", "--verify", name]).ok()?.trim().to_owned())
    }

    fn go_back_to(&mut self, revision: &str) -> Result<()> {
        let base = self.ask(&["merge-base", "--end-of-options", revision, "HEAD"]);
        let base = base.map_err(|cause| Error::Revision { revision: revision.into(), cause })?;
        self.base = Some(base.trim().to_owned());
        Ok(())
    }

    /// Adds this change to `all`, and that of each submodule since the commit that `base` records.
    fn add_to(mut self, snapshot: &Snapshot, all: &mut Vec<Self>) -> Result<()> {
        self.files = self.changed().map_err(|cause| Error::Git { cause })?;
        for name in self.submodules(snapshot) {
            let folder = path::join(&self.folder, &name);
            let mut inner = Self::new(self.git, self.location.join(&name), folder);
            let recorded = self.base.as_ref().and_then(|it| self.id_of(&format!("{it}:./{name}")));
            let recorded = recorded.and_then(|id| inner.id_of(&format!("{id}^{{commit}}")));
            inner.base = recorded.or(inner.base);
            inner.add_to(snapshot, all)?;
        }
        all.push(self);
        Ok(())
    }

    fn changed(&self) -> Result<Vec<FilePatch>, String> {
        // Before the first commit, what is staged is new too.
        let which = if self.base.is_some() { "--others" } else { "--cached" };
        let new = self.ask(&["ls-files", "-z", "--others", which, "--exclude-standard"])?;
        // Git lists a clone inside this repository as a folder. It has a change of its own.
        let new = new.split_terminator('\0').filter(|path| !path.ends_with('/'));
        let mut files = Vec::from_iter(new.map(FilePatch::whole));
        if let Some(base) = &self.base {
            let args = Vec::from_iter(DIFF.split_whitespace().chain([base, "--"]));
            let patch = self.git.output_unfiltered(&self.location, &args)?;
            files.extend(patch::parse(&String::from_utf8_lossy(&patch)));
        }
        Ok(files)
    }

    /// Those that are checked out and in scope.
    fn submodules(&self, snapshot: &Snapshot) -> Vec<String> {
        let index = self.ask(&["ls-files", "-z", "--stage"]).unwrap_or_default();
        let links = index.split('\0').filter_map(|it| it.strip_prefix("160000 ")?.split_once('\t'));
        let is_there = |name: &&str| {
            let folder = path::join(&self.folder, name);
            let has = |file| snapshot.source.exists(&path::join(&folder, file)).unwrap_or(false);
            !snapshot.files.at_or_below(&folder).is_empty() && (has(".git/HEAD") || has(".git"))
        };
        links.map(|(_, name)| name).filter(is_there).map(str::to_owned).collect()
    }

    /// What those of `paths` held that the base has, as far as git can give it.
    pub(super) fn texts_before(&self, paths: &[&str]) -> HashMap<String, Code> {
        let read = || {
            let base = self.base.as_deref().filter(|_| !paths.is_empty())?;
            let list = ["--literal-pathspecs", "ls-tree", "-z", "--long", base, "--"];
            let listed = self.ask(&[&list, paths].concat()).ok()?;
            let blobs = Vec::from_iter(listed.split('\0').filter_map(blob));
            let show = ["show"].into_iter().chain(blobs.iter().map(|(id, ..)| *id));
            blobs.first()?;
            // Git prints one after another, with nothing between.
            let bytes = self.git.output(&self.location, &Vec::from_iter(show)).ok()?;
            let (mut rest, mut texts) = (&bytes[..], HashMap::default());
            for (_, size, path) in blobs {
                let code = Code::decode(path, rest.split_off(..size)?.to_vec()).ok();
                texts.extend(code.map(|code| (path.to_owned(), code)));
            }
            rest.is_empty().then_some(texts)
        };
        read().unwrap_or_default()
    }
}

/// The id, size and path in a line of `git ls-tree --long`, if it is of a file that we would read.
fn blob(line: &str) -> Option<(&str, usize, &str)> {
    let (fields, path) = line.split_once('\t')?;
    let [_, "blob", id, size] = Vec::from_iter(fields.split_whitespace())[..] else { return None };
    let size = size.parse().ok().filter(|size| *size as u64 <= Code::longest(path))?;
    Some((id, size, path))
}
