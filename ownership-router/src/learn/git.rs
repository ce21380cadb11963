//! Tickets from git's history, for repos that are clones of their own or folders of a larger one.

use std::collections::BTreeMap;

use foldhash::HashMap;
use plaintext::{Source, path};

use super::ticket::Ticket;
use crate::Repo;
use crate::registry::layout::upward;

/// The newest commits that are read for each repo. Older ones describe code that is gone.
const COMMITS_PER_REPO: usize = 1000;
const MOST_COMMITS: usize = 50_000;

/// One `git log` to run for a workspace. The library runs no program: you do, and hand back the output.
///
/// ```
/// # use ownership_router::{Memory, Options, Router};
/// # let registry = r#"{"repos": [{"name": "kiln"}]}"#;
/// # let files = Memory::new().with(".repo-orchestrator/registry.json", registry);
/// # let router = Router::load(files, &Options::new())?;
/// # let run_git = |_: &str, _: Vec<String>| b"\x01fix: the damper sticks\0".to_vec();
/// let logs = router.git_logs(|folder| folder == "kiln");
/// let output = run_git(logs[0].folder(), logs[0].args());
/// assert_eq!(logs[0].tickets(&output)[0].text, "the damper sticks");
/// # Ok::<(), ownership_router::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GitLog<'a> {
    source: &'a dyn Source,
    folder: String,
    repos: Vec<&'a Repo>,
}

/// Which repo a path belongs to. Reading a log from its newest commit adds where things used to be.
struct Homes<'a> {
    folders: HashMap<String, &'a str>,
    moved_files: HashMap<String, Option<&'a str>>,
}

impl<'a> GitLog<'a> {
    pub(crate) fn each(
        source: &'a dyn Source,
        repos: &'a [Repo],
        is_clone: impl Fn(&str) -> bool,
    ) -> Vec<Self> {
        let mut clones: BTreeMap<String, Vec<&Repo>> = BTreeMap::new();
        for repo in repos {
            let Some(folder) = repo.folder() else { continue };
            let clone = upward(&folder).find(|above| is_clone(above)).unwrap_or_default();
            clones.entry(clone.to_owned()).or_default().push(repo);
        }
        clones.into_iter().map(|(folder, repos)| Self { source, folder, repos }).collect()
    }

    /// The folder to run git in, relative to the workspace.
    pub fn folder(&self) -> &str {
        &self.folder
    }

    /// The repos whose history this is.
    pub fn repos(&self) -> &[&'a Repo] {
        &self.repos
    }

    /// Git's arguments, from `log` on.
    pub fn args(&self) -> Vec<String> {
        let count = (COMMITS_PER_REPO * self.repos.len()).min(MOST_COMMITS);
        let format = "log -z --no-merges --format=%x01%s --encoding=UTF-8";
        // A clone's own settings must not make git run a program or change its output.
        let plain = "--no-show-signature --no-ext-diff --no-textconv --no-color --no-notes";
        // Exact renames need no file contents, which a partial clone lacks.
        let files = "--name-status --find-renames=100% --relative";
        let files = if self.only_repo().is_some() { "" } else { files };
        let line = format!("{format} {plain} --max-count={count} {files}");
        line.split_whitespace().map(str::to_owned).collect()
    }

    /// The tickets in what git printed.
    ///
    /// In a monorepo a commit counts if it changed one repo alone, with at least half of its files
    /// there. A file or folder that was moved counts for the repo where it is now.
    pub fn tickets(&self, output: &[u8]) -> Vec<Ticket> {
        let (mut homes, mut tickets) = (Homes::new(self.repos.iter().copied()), Vec::new());
        for record in String::from_utf8_lossy(output).split('\u{1}').skip(1) {
            let mut fields = record.split('\0').map(|field| field.trim_start_matches('\n'));
            let (subject, mut files) = (fields.next().unwrap_or_default(), Vec::new());
            if let Some(repo) = self.only_repo() {
                tickets.extend(Ticket::from_subject(subject, &repo.name));
                continue;
            }
            let mut renames = Vec::new();
            while let (Some(status), Some(file)) = (fields.next(), fields.next()) {
                let file = path::join(&self.folder, file);
                match status.starts_with('R').then(|| fields.next()).flatten() {
                    Some(new) => renames.push((file, path::join(&self.folder, new))),
                    None => files.push(file),
                }
            }
            tickets.extend(homes.ticket(subject, &files));
            homes.undo(renames, |folder| self.source.list(folder).is_ok_and(|all| all.is_empty()));
        }
        tickets
    }

    fn only_repo(&self) -> Option<&'a Repo> {
        match self.repos[..] {
            [repo] if repo.folder().as_ref() == Some(&self.folder) => Some(repo),
            _ => None,
        }
    }
}

impl<'a> Homes<'a> {
    fn new(repos: impl IntoIterator<Item = &'a Repo>) -> Self {
        let folders = repos.into_iter().filter_map(|repo| Some((repo.folder()?, &*repo.name)));
        Self { folders: folders.collect(), moved_files: HashMap::default() }
    }

    /// The innermost known folder that holds `file`, and its repo.
    fn folder_of<'f>(&self, file: &'f str) -> Option<(&'f str, &'a str)> {
        upward(path::parent(file)).find_map(|folder| Some((folder, *self.folders.get(folder)?)))
    }

    fn repo_of(&self, file: &str) -> Option<&'a str> {
        self.moved_files.get(file).copied().unwrap_or_else(|| Some(self.folder_of(file)?.1))
    }

    fn ticket(&self, subject: &str, files: &[String]) -> Option<Ticket> {
        let owners: Vec<&str> = files.iter().filter_map(|file| self.repo_of(file)).collect();
        let is_one =
            owners.iter().all(|owner| *owner == owners[0]) && 2 * owners.len() >= files.len();
        Ticket::from_subject(subject, *owners.first().filter(|_| is_one)?)
    }

    /// Notes where one commit's renamed files were before it.
    fn undo(&mut self, renames: Vec<(String, String)>, is_gone: impl Fn(&str) -> bool) {
        let mut moved = Vec::new();
        for (old, new) in renames {
            // If the whole folder moved, so did its files that were edited on the way or deleted before.
            if let Some((folder, repo)) = self.folder_of(&new)
                && let Some(former) = old.strip_suffix(&new[folder.len()..])
                && !self.folders.contains_key(former)
                && is_gone(former)
            {
                self.folders.insert(former.to_owned(), repo);
            }
            moved.push((old, self.repo_of(&new)));
        }
        self.moved_files.extend(moved);
    }
}
