//! The findings that both answers and checks report.

use plaintext::Finding;

use crate::Repo;
use crate::registry::discovery::Folder;
use crate::remedy::{EDIT_AND_SCAN, SCAN};

/// `state` is what is said of the repo before its lack of keywords.
pub(crate) fn empty_owns(repo: &Repo, state: &str) -> Finding {
    let message = format!("`{}` {state}has no `owns` keywords, so routing may miss it", repo.name);
    in_context_file("empty-owns", repo, message)
}

pub(crate) fn unregistered(folder: &Folder) -> Finding {
    let path = if folder.path.is_empty() { "." } else { &folder.path };
    let message = format!("`{path}` exists in the workspace but isn't registered");
    Finding::with_action("unregistered-folder", "", message, SCAN)
}

/// A fault in a repo's entry, which a person corrects in its context file.
pub(crate) fn in_context_file(code: &'static str, repo: &Repo, message: String) -> Finding {
    Finding::with_action(code, &repo.context_file, message, EDIT_AND_SCAN)
}
