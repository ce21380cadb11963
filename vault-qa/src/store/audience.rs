//! Keeping from a question what its answer may not rest on.
//!
//! It gets a view of the store in which those pages and lines do not exist, so no way of reaching a
//! page, such as an include or a link, needs a check of its own.

use std::collections::BTreeSet;
use std::sync::Arc;

use plaintext::walk::Scope;

use super::PageStore;
use crate::pages::Page;
use crate::pages::files::{BRIDGE, CONTRACTS, INDEX, PITFALLS};
use crate::pages::links::link_to;

/// What git ignores, of all that a reply could quote or name.
pub(super) struct Private {
    paths: BTreeSet<String>,
    /// The pages among them, sorted.
    files: Vec<usize>,
}

impl PageStore {
    /// The view for an answer that is written into `file`, if any, and that `is_sent` elsewhere.
    pub(crate) fn view(self: &Arc<Self>, file: Option<&str>, is_sent: bool) -> Arc<Self> {
        if file.is_none() && !is_sent {
            return Arc::clone(self);
        }
        let is_shared = is_sent || file.is_some_and(|file| !self.is_private(file));
        Arc::new(Self { is_shared, answering: file.map(str::to_owned), ..Self::clone(self) })
    }

    /// Whether git ignores any file of the project, which need not exist.
    pub(crate) fn is_private(&self, path: &str) -> bool {
        Scope::new(self.source(), &self.options.read).audience(path).is_private()
    }

    fn private(&self) -> &Private {
        self.private.get_or_init(|| {
            let scope = Scope::new(self.source(), &self.options.read);
            let warned = self.warnings.iter().map(|warning| &warning.path);
            let named = self.paths().iter().chain(self.files.unread()).chain(warned);
            let private = named.filter(|it| !it.is_empty() && scope.audience(it).is_private());
            let paths: BTreeSet<_> = private.cloned().collect();
            Private {
                files: paths.iter().filter_map(|it| self.files.position(it)).collect(),
                paths,
            }
        })
    }

    pub(crate) fn withheld_files(&self) -> &[usize] {
        if self.is_shared { &self.private().files } else { &[] }
    }

    /// Whether an answer may have this path in it.
    pub(crate) fn may_name(&self, path: &str) -> bool {
        !self.is_shared || !self.private().paths.contains(path)
    }

    /// As much of a page as the answer may rest on.
    pub(super) fn usable(
        &self,
        file: usize,
        open: impl FnOnce() -> Option<Arc<Page>>,
    ) -> Option<Arc<Page>> {
        let page = self.withheld_files().binary_search(&file).is_err().then(open)??;
        Some(match self.answering.as_deref().map(|note| written_back(&page, note)) {
            Some(lines) if !lines.is_empty() => Arc::new(page.without_lines(lines)),
            _ => page,
        })
    }
}

/// The lines that an earlier answer to `note` added to a page. To cite them would be circular.
fn written_back(page: &Page, note: &str) -> Vec<usize> {
    let link = link_to(note);
    let (mark, lines_above) = match page.path() {
        PITFALLS | BRIDGE => (format!("(source: {link}"), 0),
        // Its name, its rule and what breaks come first.
        CONTRACTS => (format!("**Source**: {link}"), 3),
        INDEX => (link, 0),
        _ => return Vec::new(),
    };
    let marked = page.written().lines().zip(1_usize..).filter(|(line, _)| line.contains(&mark));
    marked.flat_map(|(_, line)| line.saturating_sub(lines_above)..=line).collect()
}
