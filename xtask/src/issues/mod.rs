//! Sets of issues, each with the commit before its fix and the places that the fix changed.

pub(crate) mod commits;
mod tree;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use code_search::fitting::Changed;
use code_search::{Cache, CodeIndex, Git, Limits, Options, ReadOptions};
use plaintext::SharedStore;
use serde::{Deserialize, Serialize};

use self::tree::Tree;
use crate::shell;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// A folder of sets, each a file NAME.jsonl, or one such file
    pub(crate) sets: PathBuf,
    /// The folder of their git directories, each at OWNER+NAME/repo
    pub(crate) mirrors: PathBuf,
}

#[derive(Deserialize, Serialize)]
pub(crate) struct Issue {
    pub(crate) repo: String,
    pub(crate) commit: String,
    pub(crate) text: String,
    files: Files,
    /// The tests that the fix changed.
    #[serde(default)]
    pub(crate) tests: Vec<String>,
}

#[derive(Deserialize, Serialize)]
#[serde(untagged)]
enum Files {
    Changed(Changed),
    /// The right files of a query. Such a set is not fitted on.
    Relevant(Vec<String>),
}

/// A project as it was at an issue's commit.
pub(crate) struct Project {
    pub(crate) tree: SharedStore,
    pub(crate) read: ReadOptions,
    pub(crate) git: Git,
}

impl Issue {
    pub(crate) fn changed(&self) -> Option<&Changed> {
        if let Files::Changed(changed) = &self.files { Some(changed) } else { None }
    }

    pub(crate) fn is_right(&self, path: &str) -> bool {
        match &self.files {
            Files::Changed(changed) => changed.contains_key(path),
            Files::Relevant(paths) => paths.iter().any(|right| right == path),
        }
    }

    /// Whether a changed line of `path` is among these.
    pub(crate) fn has_line(&self, path: &str, [first, last]: [usize; 2]) -> bool {
        let mut lines = self.changed().and_then(|all| all.get(path)).into_iter().flatten();
        lines.any(|line| (first..=last).contains(line))
    }
}

impl Project {
    pub(crate) fn index(&self) -> Result<CodeIndex> {
        let options = Options::new().read(self.read.clone()).git(self.git.clone());
        Ok(CodeIndex::load(self.tree.clone(), &options)?)
    }
}

impl Args {
    /// The issues of each set, by its name.
    pub(crate) fn sets(&self) -> Result<BTreeMap<String, Vec<Issue>>> {
        let inside = fs::read_dir(&self.sets).into_iter().flatten().flatten().map(|it| it.path());
        let mut sets = BTreeMap::new();
        for file in inside.chain([self.sets.clone()]) {
            if let Some(name) = file.file_name().and_then(|it| it.to_str()?.strip_suffix(".jsonl"))
            {
                let mut issues: Vec<Issue> = crate::data::json_lines(&file)?;
                let most = Limits::default().query_bytes;
                issues
                    .iter_mut()
                    .for_each(|it| it.text.truncate(it.text.floor_char_boundary(most)));
                sets.insert(name.to_owned(), issues);
            }
        }
        ensure!(!sets.is_empty(), "{} holds no NAME.jsonl", self.sets.display());
        Ok(sets)
    }

    /// What `work` gives for each issue, given its place in the set and its project.
    ///
    /// Each commit keeps a cache in the build folder, which starts as that of the commit before.
    pub(crate) fn each<T: Send>(
        &self,
        issues: &[Issue],
        work: impl Fn(usize, &Project) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let places = Vec::from_iter(0..issues.len());
        let by_repo = Vec::from_iter(places.chunk_by(|a, b| issues[*a].repo == issues[*b].repo));
        let cache = |at: usize| shell::target_dir().join("issues").join(&issues[at].commit);
        let run = |places: &&[usize]| -> Result<Vec<T>> {
            let one = |&at: &usize| {
                if at > places[0] && !cache(at).exists() && cache(at - 1).exists() {
                    shell::run(shell::command("cp").arg("-al").args([cache(at - 1), cache(at)]))?;
                }
                let Issue { repo, commit, .. } = &issues[at];
                let tree = SharedStore::new(Tree::open(&mirror(&self.mirrors, repo), commit)?);
                let read = ReadOptions::new().cache(Cache::new(cache(at)));
                work(at, &Project { tree, read, git: git_at(commit) }).context(commit.clone())
            };
            places.iter().map(one).collect()
        };
        let threads = ReadOptions::new().threads(std::thread::available_parallelism()?.into());
        let all = threads.map(&by_repo, run)?.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(all.into_iter().flatten().collect())
    }
}

fn mirror(mirrors: &Path, repo: &str) -> PathBuf {
    mirrors.join(repo.replace('/', "+")).join("repo")
}

/// Git with `commit` for its HEAD, since a later commit holds the fix.
fn git_at(commit: &str) -> Git {
    let commit = commit.to_owned();
    Git::new(move |asked: &mut Command| {
        let args = asked.get_args().map(|arg| if arg == "HEAD" { commit.as_ref() } else { arg });
        Command::new("git").args(args).output()
    })
}
