//! Which of a folder's files are its notes.

use plaintext::{Source, Text, path};

use super::aliases;
use crate::format::{self, Outline};
use crate::options::DEFAULT_INDEX_FILE;
use crate::{Config, Note, Options, Result};

const PROMOTED_FOLDERS: [&str; 6] =
    ["approaches", "decisions", "guides", "references", "logs/prospect", "logs/retrospect"];
/// The longest README that only introduces its folder: with tags, and without.
const STUB_LINES: usize = 5;
const UNTAGGED_STUB_LINES: usize = 10;

/// Whether `path` is the config, the aliases or a tag index. A site's own `index.md` is a note.
pub(super) fn is_ours(
    source: &dyn Source,
    options: &Options,
    path: &str,
    is_rebuild: bool,
) -> bool {
    let is_page = || match format::read_file(source, path, options, &mut Vec::new()) {
        Ok(Some(text)) => Outline::of_index(path, text.as_str()).is_err(),
        _ => false,
    };
    match path {
        Config::FILE | aliases::FILE => true,
        // A rebuild refuses to overwrite a page, so it need not look.
        _ if path == options.index_path() => is_rebuild || !is_page(),
        DEFAULT_INDEX_FILE => !is_page(),
        _ => false,
    }
}

pub(super) fn has_promoted_folders(source: &dyn Source) -> Result<bool> {
    let entries = source.list("")?;
    let has = |name: &&str| entries.iter().any(|entry| entry.is_dir() && entry.name == *name);
    Ok(PROMOTED_FOLDERS[..2].iter().all(has))
}

pub(super) fn is_promoted(path: &str) -> bool {
    match project_of(path) {
        // A project's own README only describes its folders.
        Some(project) => !is_readme(path) || path::parent(path) != path::join("projects", project),
        None => PROMOTED_FOLDERS.iter().any(|folder| path::is_within(path, folder)),
    }
}

pub(super) fn project_of(path: &str) -> Option<&str> {
    Some(path.strip_prefix("projects/")?.split_once('/')?.0)
}

pub(super) fn is_stub(text: &Text, note: &Note) -> bool {
    let most = if note.tags().is_empty() { UNTAGGED_STUB_LINES } else { STUB_LINES };
    is_readme(text.path()) && text.as_str().trim().lines().nth(most).is_none()
}

fn is_readme(path: &str) -> bool {
    path::stem(path).eq_ignore_ascii_case("readme")
}
