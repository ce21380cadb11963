//! Finding the indexed files that a path or a stack frame stands for.
//!
//! A frame's path is that of a container or a build machine, so only its end can match ours.

use orienteer_search::index::Damaged;
use plaintext::path;

use super::SourceIndex;
use super::analyze::{self, NAME};
use crate::ranking::bug_report::Place;

impl SourceIndex {
    /// The files that fit `place` best. There are several if nothing tells them apart.
    pub(super) fn resolve(&self, place: &Place) -> Result<Vec<u32>, Damaged> {
        let namesakes = self.index.postings(NAME, &analyze::file_key(&place.name))?;
        // Kotlin, Scala and C# let a package's files lie in any folder, so the file's word comes first.
        let declaring =
            match place.is_qualified && !place.folders.is_empty() && !namesakes.is_empty() {
                true => self
                    .index
                    .postings(NAME, &analyze::qualified_key(&place.folders, &place.name))?,
                false => Vec::new(),
            };
        let declares = |doc| declaring.binary_search_by_key(&doc, |posting| posting.doc).is_ok();
        let docs = namesakes.iter().map(|posting| posting.doc);
        let fits: Vec<_> = docs
            .filter(|&doc| self.repo_of[doc as usize].is_some())
            .filter_map(|doc| Some((fit(place, self.path(doc), declares(doc))?, doc)))
            .collect();
        let best = fits.iter().map(|(fit, _)| *fit).max();
        Ok(fits.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, doc)| doc).collect())
    }
}

/// Whether `file` may be `place`, and how well it fits. Greater is closer.
fn fit(place: &Place, file: &str, declares_package: bool) -> Option<(bool, usize, usize, bool)> {
    let name = path::file_name(file);
    let is_same = name.eq_ignore_ascii_case(&place.name);
    // JavaScript's frames are of compiled files, and .NET's may give only a class.
    let is_compiled = place.name.ends_with("js")
        && [".ts", ".tsx", ".jsx", ".mts"].iter().any(|end| name.ends_with(end));
    if !is_same && !is_compiled && place.name.contains('.') {
        return None;
    }
    let ours = || path::parent(file).split('/');
    let has = |folder: &str| {
        ours()
            .flat_map(|own| own.split('.').chain([own]))
            .any(|own| analyze::key(own) == analyze::key(folder))
    };
    let at_end = ours().rev().zip(place.folders.iter().rev());
    let at_end = at_end.take_while(|(own, theirs)| own.eq_ignore_ascii_case(theirs)).count();
    let anywhere = place.folders.iter().filter(|folder| has(folder)).count();
    let is_ours = match place.in_package() {
        // A namesake of a library's class, such as `Thread`, is in another package.
        _ if place.is_qualified => declares_package || 3 * anywhere >= 2 * place.folders.len(),
        Some(folders) => folders
            .iter()
            .find(|folder| !folder.starts_with('@'))
            .is_some_and(|package| has(package)),
        None => true,
    };
    is_ours.then_some((declares_package, anywhere, at_end, is_same))
}
