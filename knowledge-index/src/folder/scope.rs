//! Which of a folder's files are its notes.

use plaintext::walk::{Reason, Scope};
use plaintext::{Source, Text, path};

use super::aliases;
use crate::format::IndexFile;
use crate::options::DEFAULT_INDEX_FILE;
use crate::{Config, Note, Options, Result};

const PROMOTED_FOLDERS: [&str; 6] =
    ["approaches", "decisions", "guides", "references", "logs/prospect", "logs/retrospect"];
/// The longest README that only introduces its folder: with tags, and without.
const STUB_LINES: usize = 5;
const UNTAGGED_STUB_LINES: usize = 10;

/// The project's scope, for paths that come from an index file or a caller and not from a walk.
pub(crate) struct InScope<'a> {
    own: Scope<'a>,
    /// Each granted folder, as the index file writes it.
    granted: Vec<(&'a str, Scope<'a>)>,
}

impl<'a> InScope<'a> {
    /// For naming notes. It lists no folder, as that would cost more than the query.
    pub(crate) fn by_name(source: &'a dyn Source, options: &'a Options) -> Self {
        Self::new(source, options, Scope::without_listing)
    }

    /// For reading notes. It also sees where a symlink leads.
    pub(crate) fn for_reading(source: &'a dyn Source, options: &'a Options) -> Self {
        Self::new(source, options, |scope| scope)
    }

    fn new(source: &'a dyn Source, options: &'a Options, set: fn(Scope<'a>) -> Scope<'a>) -> Self {
        let scope = |source| set(Scope::new(source, &options.read));
        let granted = options.grants.iter().map(|(dir, source)| (&**dir, scope(&**source)));
        Self { own: scope(source), granted: granted.collect() }
    }

    /// Why the note at `path` must not be named or read. Reading one that is outside fails by itself.
    pub(crate) fn why_not(&self, path: &str, is_team_shared: bool) -> Option<Reason> {
        let reason = match is_team_shared {
            true => {
                self.granted.iter().find_map(|(dir, scope)| scope.why_left_out(below(dir, path)?))
            }
            false => self.own.why_left_out(path),
        };
        reason.filter(|&reason| reason != Reason::Outside)
    }
}

/// The rest of a team-shared note's `path`, if it is in the granted `folder`.
pub(crate) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder.trim_end_matches('/'))?.strip_prefix('/')
}

/// Whether `path` is the config, the aliases or a tag index. A site's own `index.md` is a note.
pub(super) fn is_ours(
    source: &dyn Source,
    options: &Options,
    path: &str,
    is_rebuild: bool,
) -> bool {
    let is_page = || match IndexFile::read(source, path, options, &mut Vec::new()) {
        Ok(Some(file)) => file.outline().is_err(),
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

pub(crate) fn project_of(path: &str) -> Option<&str> {
    Some(path.strip_prefix("projects/")?.split_once('/')?.0)
}

pub(super) fn is_stub(text: &Text, note: &Note) -> bool {
    let most = if note.tags().is_empty() { UNTAGGED_STUB_LINES } else { STUB_LINES };
    is_readme(text.path()) && text.as_str().trim().lines().nth(most).is_none()
}

fn is_readme(path: &str) -> bool {
    path::stem(path).eq_ignore_ascii_case("readme")
}
