use std::path::Path;
use std::sync::Arc;

use code_search::Git;
use plaintext::git::GitDirs;
use plaintext::{Disk, Limits, ReadOptions};

#[cfg(feature = "owners")]
use crate::codeowners::Dialect;
use crate::{Signal, Synonyms};

/// How a workspace is read and how its repos are scored.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) read: ReadOptions,
    pub(crate) synonyms: Option<Synonyms>,
    pub(crate) groups: orienteer_search::Synonyms,
    pub(crate) divide_only_owns: bool,
    pub(crate) source: SourceEvidence,
    pub(crate) git: Option<Git>,
    pub(crate) signals: Vec<Arc<dyn Signal>>,
    /// Where tickets are learned to, if that is not the workspace itself.
    pub(crate) shared_tickets: Option<Disk>,
    pub(crate) detect_drift: bool,
    #[cfg(feature = "owners")]
    pub(crate) dialect: Option<Dialect>,
    /// The repository around the workspace, and the workspace's folder in it.
    #[cfg(feature = "owners")]
    pub(crate) git_root: Option<(Arc<dyn plaintext::Source>, String)>,
}

/// Whether [`Scoring::Evidence`](crate::Scoring::Evidence) searches the repos' source.
///
/// The index is kept in the [`Cache`](crate::Cache) of the read options, or else in memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SourceEvidence {
    /// It does not, and names no file.
    Off,
    /// Only if all but a few files are indexed already, so that no question has to wait.
    IfIndexed,
    /// It does. The first question builds the index, or brings it up to date.
    #[default]
    On,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            read: ReadOptions::new(),
            synonyms: None,
            groups: orienteer_search::Synonyms::default(),
            divide_only_owns: false,
            source: SourceEvidence::default(),
            git: None,
            signals: Vec::new(),
            shared_tickets: None,
            detect_drift: true,
            #[cfg(feature = "owners")]
            dialect: None,
            #[cfg(feature = "owners")]
            git_root: None,
        }
    }
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limits, threads and progress reports.
    #[must_use]
    pub fn read(mut self, read: ReadOptions) -> Self {
        self.read = read.replacing(self.read);
        self
    }

    /// Reads only the pages that match one of these patterns: see [`ReadOptions::include`].
    #[must_use]
    pub fn include(self, patterns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { read: self.read.include(patterns), ..self }
    }

    /// Reads no file that matches one of these patterns: see [`ReadOptions::exclude`].
    #[must_use]
    pub fn exclude(self, patterns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { read: self.read.exclude(patterns), ..self }
    }

    /// Replaces the built-in tables. A workspace's `synonyms.json` still applies on top.
    #[must_use]
    pub fn synonyms(mut self, synonyms: Synonyms) -> Self {
        self.synonyms = Some(synonyms);
        self
    }

    /// Adds words or phrases that mean the same, for `evidence`. `points` keeps to its tables.
    #[must_use]
    pub fn synonym_group(mut self, group: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.groups.add(group);
        self
    }

    /// Whether `evidence` searches the repos' source and names the files to open. By default it does.
    #[must_use]
    pub fn source(mut self, source: SourceEvidence) -> Self {
        self.source = source;
        self
    }

    /// Lets the search of the source use git's history, which finds more of the right files.
    #[must_use]
    pub fn git(mut self, git: Git) -> Self {
        self.git = Some(git);
        self
    }

    /// Adds a source of the host's own evidence.
    #[must_use]
    pub fn signal(mut self, signal: impl Signal + 'static) -> Self {
        self.signals.push(Arc::new(signal));
        self
    }

    /// Shares learned tickets among all git worktrees of the workspace in the folder `root`.
    ///
    /// In a linked worktree this grants reading and writing `.orienteer/` of the main one. It runs no git.
    #[must_use]
    pub fn share_tickets(mut self, root: impl AsRef<Path>) -> Self {
        self.shared_tickets = in_main_worktree(root.as_ref());
        self
    }

    /// Under `points`, divides only the points from `owns` by the number of keywords, not the whole
    /// sum. Off by default.
    #[must_use]
    pub fn divide_only_owns(mut self, only_owns: bool) -> Self {
        self.divide_only_owns = only_owns;
        self
    }

    /// Whether each load looks for changes to the repos' files, and brings their entries up to date.
    /// On by default. When off, what is in the cache is trusted, and only an entry's age marks it as stale.
    #[must_use]
    pub fn detect_drift(mut self, detect: bool) -> Self {
        self.detect_drift = detect;
        self
    }

    /// Reads CODEOWNERS files by one host's rules, and only where that host looks for them. By default
    /// a file's place and content tell.
    #[cfg(feature = "owners")]
    #[must_use]
    pub fn codeowners(mut self, dialect: Dialect) -> Self {
        self.dialect = Some(dialect);
        self
    }

    /// Grants the root of the git repository in which the workspace is the folder `workspace`, so that
    /// the repository's CODEOWNERS applies. No other file is read from `root`.
    #[cfg(feature = "owners")]
    #[must_use]
    pub fn git_root(mut self, root: impl plaintext::Source + 'static, workspace: &str) -> Self {
        let workspace = plaintext::path::normalize(workspace).ok().filter(|dir| !dir.is_empty());
        self.git_root = workspace.map(|dir| (Arc::new(root) as _, dir));
        self
    }

    pub(crate) fn limits(&self) -> &Limits {
        self.read.get_limits()
    }
}

/// The folder that holds the shared tickets of the workspace `root`, if `root` is in a linked worktree.
fn in_main_worktree(root: &Path) -> Option<Disk> {
    let root = root.canonicalize().ok()?;
    let git = GitDirs::around(&root).filter(GitDirs::is_linked)?;
    // A bare repository has no main worktree, and holds the tickets itself.
    let Some(main) = git.main() else { return Disk::open(&git.common).ok() };
    Disk::open(main.join(root.strip_prefix(&git.top).ok()?)).ok()
}
