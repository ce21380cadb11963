use std::fmt;

/// Why a path is out of scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// An `exclude` pattern matches it.
    Excluded,
    /// It is a page that no `include` pattern matches.
    NotIncluded,
    /// Git ignores it.
    Ignored,
    /// It is a folder whose name starts with a dot.
    Hidden,
    /// It holds other people's work.
    Vendored,
    /// It holds a build's output.
    Generated,
    /// Obsidian or Logseq was told to exclude it.
    EditorExcluded,
    /// It is a template of Obsidian's, or for issues and pull requests.
    Template,
    /// It holds Logseq's backups.
    Backup,
    /// A sync service made it as a copy of the file beside it.
    SyncConflict,
    /// It is another worktree of the project's repository.
    Worktree,
    /// It lies outside the root, or is a link that cannot be followed.
    Outside,
}

impl Reason {
    /// A stable name for JSON.
    pub fn code(self) -> &'static str {
        match self {
            Self::Excluded => "excluded",
            Self::NotIncluded => "not-included",
            Self::Ignored => "ignored",
            Self::Hidden => "hidden",
            Self::Vendored => "vendored",
            Self::Generated => "generated",
            Self::EditorExcluded => "editor-excluded",
            Self::Template => "template",
            Self::Backup => "backup",
            Self::SyncConflict => "sync-conflict",
            Self::Worktree => "worktree",
            Self::Outside => "outside",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Excluded => "matched by `exclude`",
            Self::NotIncluded => "not matched by `include`",
            Self::Ignored => "ignored by git",
            Self::Hidden => "hidden",
            Self::Vendored => "vendored",
            Self::Generated => "generated",
            Self::EditorExcluded => "excluded in the editor",
            Self::Template => "templates",
            Self::Backup => "backups",
            Self::SyncConflict => "sync conflicts",
            Self::Worktree => "another worktree",
            Self::Outside => "outside the project",
        })
    }
}
