//! The steps that this crate's errors, findings and warnings advise, for a caller to word.

use plaintext::Remedy;

/// Create the knowledge folder, or load another.
pub const NAME_FOLDER: Remedy =
    Remedy::new("notes-name-folder", "create it, or name another folder");

/// Write a first index with [`Rebuild`](crate::Rebuild).
pub const BUILD_INDEX: Remedy = Remedy::new("notes-build-index", "build the index");

/// Run a [`Rebuild`](crate::Rebuild) to mend a finding.
pub const REBUILD_INDEX: Remedy = Remedy::new("notes-rebuild-index", "rebuild the index");

/// Run a [`Rebuild`](crate::Rebuild), as the notes have changed.
pub const UPDATE_INDEX: Remedy = Remedy::new("notes-update-index", "Rebuild the index.");

/// A query that missed may find more after a [`Rebuild`](crate::Rebuild).
pub const INDEX_NEW_FILES: Remedy =
    Remedy::new("notes-index-new-files", "Rebuild the index if files were added lately.");

/// Set [`Options::index_file`](crate::Options::index_file).
pub const RENAME_INDEX: Remedy = Remedy::new("notes-rename-index", "give the index another name");

/// Pass a team-shared note's folder to [`Options::grant`](crate::Options::grant).
pub const GRANT_FOLDER: Remedy = Remedy::new("notes-grant-folder", "grant its folder to load it");
