//! Bringing the index file up to date with the notes.

use std::fmt;
use std::ops::Range;

use foldhash::HashMap;
use jiff::civil::Date;
use plaintext::{Changes, FileError, Source, Store, Text, Warning, one_line};
use serde::Serialize;

use crate::catalog::Catalog;
use crate::folder::{Purpose, Scan};
use crate::format::{self, Kind, Outline, Renderer, Wanted};
use crate::vocabulary::Vocabulary;
use crate::wording::some_of;
use crate::{Note, Options, Result, Scope};

type Edit = (Range<usize>, String);

/// A rebuild of the index file: what it found, and what it writes.
///
/// Sections that people wrote stay byte for byte, and an unchanged folder changes nothing.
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
    /// The notes whose description, tags or hints differ from its.
    pub changed: Vec<String>,
    /// Its entries that are no longer notes in scope.
    pub removed: Vec<String>,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Rebuild {
    /// Reads the notes and writes the index file, under the store's lock.
    pub fn run(store: &impl Store, options: &Options, today: Date) -> Result<Self> {
        let scan = Scan::read(store, options, Purpose::Rebuild)?;
        let (rebuild, changes) = store.update(|| -> Result<_> {
            let mut rebuild = Self::of_scan(store, options, &scan, today)?;
            let changes = std::mem::take(&mut rebuild.changes);
            Ok((rebuild, changes))
        })?;
        Ok(Self { changes, ..rebuild })
    }

    /// Reads the notes and writes nothing. Pass [`changes`](Self::changes) to [`Store::apply`].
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

    fn of_scan(source: &dyn Source, options: &Options, scan: &Scan, today: Date) -> Result<Self> {
        let (path, mut warnings) = (options.index_path(), scan.warnings.clone());
        let file = format::read_file(source, path, options, &mut warnings)?;
        let old = outline_of(file.as_ref())?;
        let (catalog, vocabulary) = scan.compile(old.as_ref())?;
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
                if !edits.is_empty() {
                    changes.edit(file, edits)?;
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

impl Freshness {
    /// Reads the notes and compares the index file with them.
    pub fn check(source: &impl Source, options: &Options) -> Result<Self> {
        let scan = Scan::read(source, options, Purpose::Rebuild)?;
        let (path, mut warnings) = (options.index_path(), scan.warnings.clone());
        let file = format::read_file(source, path, options, &mut warnings)?;
        let old = outline_of(file.as_ref())?;
        let (catalog, vocabulary) = scan.compile(old.as_ref())?;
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
        freshness.up_to_date = outdated.iter().all(|&kind| kind == Kind::Stale);
        if !freshness.up_to_date {
            let listed = format::read_catalog(path, old, Wanted::All, &mut Vec::new())
                .sorted(vocabulary)
                .finish();
            let mut listed: HashMap<String, Note> =
                listed.notes().map(|note| (note.path().to_owned(), note)).collect();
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

/// We do not write an index that we would refuse to read.
fn render_within_limit(renderer: &Renderer<'_>, options: &Options) -> Result<String, FileError> {
    let limit = options.limits().data_bytes;
    let text = (renderer.size_at_least() as u64 <= limit).then(|| renderer.render());
    let too_large = || FileError::TooLarge { path: options.index_path().to_owned(), limit };
    text.filter(|text| text.len() as u64 <= limit).ok_or_else(too_large)
}

pub(crate) fn outline_of(file: Option<&Text>) -> Result<Option<Outline<'_>>> {
    file.map(|file| Outline::of_index(file.path(), file.as_str())).transpose()
}

fn outdated_sections(old: &Outline<'_>, new: &Outline<'_>, vocabulary: &Vocabulary) -> Vec<Kind> {
    let is_outdated = |&kind: &Kind| match kind {
        Kind::Projects => false,
        Kind::KnownTags => format::read_vocabulary(old) != *vocabulary,
        _ => !format::same_listing(kind, old, new),
    };
    Kind::ALL.into_iter().filter(is_outdated).collect()
}

/// Replaces the sections of `kind`, or adds one beside its usual neighbour.
fn section_edits(
    kind: Kind,
    old: &Outline<'_>,
    new: &Outline<'_>,
    vocabulary: &Vocabulary,
) -> Vec<Edit> {
    let Some(section) = new.sections_of(kind).next() else { return Vec::new() };
    let text = new.text[section.start..section.body.end].trim_end_matches('\n');
    let ending = |at| if at < old.text.len() { "\n\n" } else { "\n" };
    let mut edits =
        Vec::from_iter(old.sections_of(kind).map(|old| (old.start..old.body.end, String::new())));
    match edits.first_mut() {
        Some(_) if kind == Kind::KnownTags => return format::known_tags_edits(old, vocabulary),
        Some((range, first)) => *first = [text, ending(range.end)].concat(),
        None => {
            let before = old
                .sections
                .iter()
                .filter(|other| other.kind < kind)
                .max_by_key(|other| other.kind);
            let first = old.sections.first().map_or(old.text.len(), |first| first.start);
            let at = before.map_or(first, |before| before.body.end);
            let opening = match at < old.text.len() {
                true => "",
                false if old.text.ends_with('\n') => "\n",
                false => "\n\n",
            };
            edits.push((at..at, [opening, text, ending(at)].concat()));
        }
    }
    edits
}

/// We add no `Last rebuilt:` line, since every merge would conflict on it, but we keep one true.
fn rebuilt_line_edit(old: &Outline<'_>, today: Date) -> Option<Edit> {
    const LABEL: &str = "Last rebuilt: ";
    let top = 0..old.sections.first().map_or(old.text.len(), |first| first.start);
    let mut lines = old.lines(top).take_while(|(line, _)| !line.starts_with("## "));
    let (_, line) = lines.find(|(line, _)| line.starts_with(LABEL))?;
    let start = line.start + old.text[line].find(LABEL)? + LABEL.len();
    let day = start..start + "YYYY-MM-DD".len();
    old.text.get(day.clone())?.parse::<Date>().ok().map(|_| (day, today.to_string()))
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

impl fmt::Display for Freshness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = one_line(&self.path);
        if self.up_to_date {
            return write!(f, "{path} is up to date.");
        }
        writeln!(f, "{path} {}.", if self.exists { "is out of date" } else { "does not exist" })?;
        for (label, paths) in
            [("Added", &self.added), ("Changed", &self.changed), ("Removed", &self.removed)]
        {
            if !paths.is_empty() {
                writeln!(f, "{label}: {}", some_of(paths, 10))?;
            }
        }
        write!(f, "Run `orienteer notes index` to rebuild it.")
    }
}
