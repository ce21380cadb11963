//! Bringing the index file up to date with the notes.

use std::fmt;

use jiff::civil::Date;
use plaintext::{Changes, FileError, Source, Store, Text, Warning, credentials, one_line};
use serde::Serialize;

use super::edits::{outdated_sections, rebuilt_line_edit, section_edits};
use crate::catalog::Catalog;
use crate::folder::{Purpose, Scan};
use crate::format::{self, IndexFile, Kind, Outline, Renderer, Wanted};
use crate::{Options, Result, Scope};

/// A rebuild of the index file: what it found, and what it writes.
///
/// Sections that people wrote stay byte for byte, and an unchanged folder changes nothing. A merge
/// conflict is settled by keeping what people wrote on both sides.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Rebuild {
    /// The index file.
    pub path: String,
    /// Whether the file's bytes change.
    pub changed: bool,
    /// The scope that was chosen or that suited the folder.
    pub scope: Scope,
    /// The notes in scope.
    pub notes: usize,
    /// The notes outside it.
    pub outside_scope: usize,
    /// The notes in scope that have no tag.
    pub untagged: usize,
    /// The notes in scope that have gone too long without an update.
    pub stale: usize,
    /// The tags in use.
    pub tags: usize,
    /// Those of them that are known tags.
    pub known_tags: usize,
    /// The hint phrases.
    pub hints: usize,
    #[serde(skip)]
    changes: Changes,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Rebuild {
    /// Reads the notes and writes the index file, under the store's lock.
    ///
    /// ```
    /// use knowledge_index::{Memory, Options, Rebuild};
    ///
    /// let files = Memory::new().with("kiln.md", "---\ntags: [firing]\n---\n# The kiln");
    /// let today = jiff::civil::date(2026, 3, 2);
    /// assert!(Rebuild::run(&files, &Options::new(), today)?.changed);
    /// assert!(!Rebuild::run(&files, &Options::new(), today)?.changed);
    /// # Ok::<(), knowledge_index::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`plan`](Self::plan), and [`Error::File`](crate::Error::File) if the write fails.
    pub fn run(store: &impl Store, options: &Options, today: Date) -> Result<Self> {
        let version = || store.version(options.index_path()).ok().flatten();
        let read = || Scan::read(store, options, Purpose::Rebuild);
        // The notes are read first, so that other writers need not wait for that.
        let (before, mut scan) = (version(), read()?);
        let (rebuild, changes) = store.update(|| -> Result<_> {
            // A writer that came in between may have listed a note that the scan lacks.
            if version() != before {
                scan = read()?;
            }
            let mut rebuild = Self::of_scan(store, options, &scan, today)?;
            let changes = std::mem::take(&mut rebuild.changes);
            Ok((rebuild, changes))
        })?;
        Ok(Self { changes, ..rebuild })
    }

    /// Reads the notes and writes nothing. Pass [`changes`](Self::changes) to [`Store::apply`].
    ///
    /// # Errors
    ///
    /// If the index file is damaged or is some other page, the aliases contradict each other or a
    /// tag, or a limit is passed.
    pub fn plan(source: &impl Source, options: &Options, today: Date) -> Result<Self> {
        Self::of_scan(source, options, &Scan::read(source, options, Purpose::Rebuild)?, today)
    }

    /// The write of the index file, or nothing if it is as it should be.
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// What could not be read as written.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn of_scan(
        source: &dyn Source,
        options: &Options,
        scan: &Scan,
        today: Date,
    ) -> Result<Self> {
        let scan = &scan.for_index_file(source, options);
        let (path, mut warnings) = (options.index_path(), scan.warnings.clone());
        let file = IndexFile::read(source, path, options, &mut warnings)?;
        let old = outline_of(file.as_ref())?;
        let (catalog, vocabulary) = scan.compile(old.as_ref(), &[])?;
        let stale = scan.config.stale_among(&Vec::from_iter(scan.notes()), today);
        let renderer = Renderer { catalog: &catalog, vocabulary: &vocabulary, stale: &stale };
        let new = render_within_limit(&renderer, options)?;
        let mut changes = Changes::new();
        match file.as_ref().zip(old) {
            None => changes.write(path, None, new),
            Some((file, old)) => {
                let new = Outline::new(&new);
                let outdated = outdated_sections(&old, &new, &vocabulary);
                let mut edits = Vec::from_iter(
                    outdated.iter().flat_map(|&kind| section_edits(kind, &old, &new, &vocabulary)),
                );
                if outdated.iter().any(|&kind| kind != Kind::Stale) {
                    edits.extend(rebuilt_line_edit(&old, today));
                }
                if outdated.iter().any(|kind| matches!(kind, Kind::TagIndex | Kind::OtherTags)) {
                    warnings.extend(dropped(source, path, &old, &catalog));
                }
                if let Some(merged) = &file.merged {
                    edits = vec![(0..file.saved.as_str().len(), format::spliced(merged, edits))];
                    let message = "had a merge conflict; what people wrote on each side was kept";
                    warnings.push(Warning::new("merged", path, message));
                }
                if !edits.is_empty() {
                    changes.edit(&file.saved, edits)?;
                }
                if old.unlike(&new).any(credentials::contains) {
                    warnings.extend(credential_left(&file.saved, &changes));
                }
            }
        }
        let keys = catalog.tag_keys.strings();
        Ok(Self {
            path: path.to_owned(),
            changed: !changes.is_empty(),
            scope: scan.scope,
            notes: catalog.len(),
            outside_scope: scan.outside,
            untagged: scan.notes().filter(|note| note.tags().is_empty()).count(),
            stale: stale.len(),
            tags: keys.len(),
            known_tags: keys.iter().filter(|(_, key)| vocabulary.known.contains_key(*key)).count(),
            hints: catalog.hints.len(),
            changes,
            warnings,
        })
    }
}

/// A warning for each note that leaves the index though its file is still there.
fn dropped(source: &dyn Source, path: &str, old: &Outline<'_>, new: &Catalog) -> Vec<Warning> {
    let old = format::read_catalog(path, old, Wanted::All, &mut Vec::new()).finish();
    let gone = old.paths.iter().filter(|&(note, path)| {
        !old.details(note).shared
            && new.find(path).is_none()
            && source.exists(path).unwrap_or(false)
    });
    let message = "was taken out of the index, as it is not a note in scope";
    gone.map(|(_, path)| Warning::new("out-of-scope", path, message)).collect()
}

/// A credential that stays in the index file is in text that people wrote there.
fn credential_left(old: &Text, changes: &Changes) -> Option<Warning> {
    let path = old.path();
    let Some(new) = changes.iter().find_map(|change| change.bytes()) else {
        return credentials::report(path, old.as_str());
    };
    credentials::report(path, Text::decode(path, new, &mut Vec::new()).ok()?.as_str())
}

/// We do not write an index that we would refuse to read.
pub(super) fn render_within_limit(
    renderer: &Renderer<'_>,
    options: &Options,
) -> Result<String, FileError> {
    let limit = options.limits().data_bytes;
    let text = (renderer.size_at_least() as u64 <= limit).then(|| renderer.render());
    let too_large = || FileError::TooLarge { path: options.index_path().to_owned(), limit };
    text.filter(|text| text.len() as u64 <= limit).ok_or_else(too_large)
}

pub(super) fn outline_of(file: Option<&IndexFile>) -> Result<Option<Outline<'_>>> {
    file.map(IndexFile::outline).transpose()
}

impl fmt::Display for Rebuild {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scope, notes, outside_scope, untagged, stale, tags, known_tags, hints, .. } =
            self;
        match self.changed {
            true => writeln!(f, "Rebuilt {}.", one_line(&self.path))?,
            false => writeln!(f, "{} is up to date.", one_line(&self.path))?,
        }
        writeln!(
            f,
            "Notes: {notes} in scope {scope} ({untagged} untagged, {stale} stale), {outside_scope} outside it"
        )?;
        write!(f, "Tags: {tags} ({known_tags} known); hints: {hints}")
    }
}
