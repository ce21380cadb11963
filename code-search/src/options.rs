use std::sync::Arc;

use orienteer_search::Synonyms;
use plaintext::{ReadOptions, TokenCounter};

use crate::{Commit, Git};

/// How a [`CodeIndex`](crate::CodeIndex) is loaded.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) read: ReadOptions,
    pub(crate) git: Option<Git>,
    pub(crate) commits: Option<Arc<[Commit]>>,
    pub(crate) synonyms: Synonyms,
    pub(crate) counter: TokenCounter,
}

impl Options {
    /// One thread, no cache and no history.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets limits, threads, the cache and progress.
    #[must_use]
    pub fn read(mut self, read: ReadOptions) -> Self {
        self.read = read.replacing(self.read);
        self
    }

    /// Reads no file that matches one of these patterns: see [`ReadOptions::exclude`].
    #[must_use]
    pub fn exclude(self, patterns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { read: self.read.exclude(patterns), ..self }
    }

    /// Takes the history, and what has changed, from git.
    #[must_use]
    pub fn git(self, git: Git) -> Self {
        Self { git: Some(git), ..self }
    }

    /// Takes these commits for the history, the newest first, in place of git's.
    #[must_use]
    pub fn commits(self, commits: impl IntoIterator<Item = Commit>) -> Self {
        Self { commits: Some(commits.into_iter().collect()), ..self }
    }

    /// Adds words or phrases that mean the same to a team, such as `["PR", "pull request"]`.
    #[must_use]
    pub fn synonyms(mut self, group: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.synonyms.add(group);
        self
    }

    /// Counts the tokens of a map with the host's tokenizer. The default is an estimate that errs high.
    #[must_use]
    pub fn token_counter(self, counter: TokenCounter) -> Self {
        Self { counter, ..self }
    }
}
