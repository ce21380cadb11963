use std::fmt;

use foldhash::HashMap;
use plaintext::{Source, Warning, one_line};
use serde::Serialize;

use super::edits::outdated_sections;
use super::rebuild::{outline_of, render_within_limit};
use crate::catalog::Catalog;
use crate::folder::{Purpose, Scan};
use crate::format::{self, IndexFile, Kind, Outline, Renderer, Wanted};
use crate::model::Vocabulary;
use crate::wording::some_of;
use crate::{Note, Options, Result};

/// How the index file differs from the notes. File times and the Stale Files section do not count.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Freshness {
    /// The index file.
    pub path: String,
    /// Whether that file exists.
    pub exists: bool,
    /// Whether it says what a rebuild would.
    pub up_to_date: bool,
    /// The notes that it lacks.
    pub added: Vec<String>,
    /// The notes whose description, tags, hints or other details differ from its.
    pub changed: Vec<String>,
    /// Its entries that are no longer notes in scope.
    pub removed: Vec<String>,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Freshness {
    /// What to do, unless the index is up to date.
    pub fn remedy(&self) -> Option<crate::Remedy> {
        (!self.up_to_date).then_some(crate::remedy::UPDATE_INDEX)
    }

    /// Reads the notes and compares the index file with them.
    ///
    /// # Errors
    ///
    /// As for [`Rebuild::plan`](crate::Rebuild::plan).
    pub fn check(source: &impl Source, options: &Options) -> Result<Self> {
        let scan = Scan::read(source, options, Purpose::Rebuild)?.for_index_file(source, options);
        let (path, mut warnings) = (options.index_path(), scan.warnings.clone());
        let file = IndexFile::read(source, path, options, &mut warnings)?;
        let old = outline_of(file.as_ref())?;
        let (catalog, vocabulary) = scan.compile(old.as_ref(), &[])?;
        if let Some(conflict) = file.as_ref().and_then(IndexFile::conflict) {
            warnings.push(conflict);
            return Ok(Self { path: path.to_owned(), exists: true, warnings, ..Self::default() });
        }
        Ok(Self { warnings, ..Self::compare(options, old.as_ref(), &catalog, &vocabulary)? })
    }

    /// What could not be read as written.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(crate) fn compare(
        options: &Options,
        old: Option<&Outline<'_>>,
        catalog: &Catalog,
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        let path = options.index_path();
        let mut freshness =
            Self { path: path.to_owned(), exists: old.is_some(), ..Self::default() };
        let Some(old) = old else { return Ok(freshness) };
        let new = render_within_limit(&Renderer { catalog, vocabulary, stale: &[] }, options)?;
        let outdated = outdated_sections(old, &Outline::new(&new), vocabulary);
        // An index from aria-knowledge or an earlier release has none of the later sections. It is
        // not behind for lack of what is only gleaned from the notes.
        let is_plain = !old.sections.iter().any(|section| Kind::DETAILS.contains(&section.kind));
        let is_gleaned = |kind| matches!(kind, Kind::Mentions | Kind::Aliases | Kind::Summaries);
        freshness.up_to_date =
            outdated.iter().all(|&kind| kind == Kind::Stale || (is_plain && is_gleaned(kind)));
        if !freshness.up_to_date {
            let listed = format::read_catalog(path, old, Wanted::All, &mut Vec::new())
                .sorted(vocabulary)
                .finish();
            let own = listed.notes().filter(|note| !note.details.shared);
            let mut listed: HashMap<String, Note> =
                own.map(|note| (note.path().to_owned(), note)).collect();
            for note in catalog.notes() {
                match listed.remove(note.path()) {
                    None => freshness.added.push(note.path().to_owned()),
                    Some(entry) if entry != note => freshness.changed.push(note.path().to_owned()),
                    Some(_) => {}
                }
            }
            freshness.removed = listed.into_keys().collect();
            freshness.removed.sort_unstable();
        }
        Ok(freshness)
    }
}

impl fmt::Display for Freshness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = one_line(&self.path);
        if self.up_to_date {
            return write!(f, "{path} is up to date.");
        }
        write!(f, "{path} {}.", if self.exists { "is out of date" } else { "does not exist" })?;
        for (label, paths) in
            [("Added", &self.added), ("Changed", &self.changed), ("Removed", &self.removed)]
        {
            if !paths.is_empty() {
                write!(f, "\n{label}: {}", some_of(paths, 10))?;
            }
        }
        Ok(())
    }
}
