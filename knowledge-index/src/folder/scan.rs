//! Choosing the notes in scope, and reading those that changed.

use std::sync::Arc;

use plaintext::{Source, Text, Version, Warning, path, read_each, walk};

use super::{aliases, note_file};
use crate::catalog::{Builder, Catalog};
use crate::format::{self, Kind, Outline};
use crate::model::{Alias, Vocabulary, is_stamp};
use crate::options::DEFAULT_INDEX_FILE;
use crate::{Config, Note, Options, Result, Scope};

const PROMOTED_FOLDERS: [&str; 4] = ["approaches", "decisions", "guides", "references"];
const STUB_LINES: usize = 5;

#[derive(Debug)]
pub(crate) struct Scan {
    pub(crate) config: Config,
    pub(crate) scope: Scope,
    pub(crate) outside: usize,
    pub(crate) warnings: Vec<Warning>,
    /// `None` without an alias file.
    aliases: Option<Vec<Alias>>,
    /// Sorted by path.
    files: Vec<Arc<File>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// To write the index once, so no versions are needed.
    Rebuild,
    /// To be kept and refreshed. It holds the scan to bring up to date.
    Snapshot(Option<&'a Scan>),
}

#[derive(Debug)]
struct File {
    note: Note,
    is_stub: bool,
    version: Option<Version>,
    warnings: Vec<Warning>,
}

impl Scan {
    pub(crate) fn read(
        source: &dyn Source,
        options: &Options,
        purpose: Purpose<'_>,
    ) -> Result<Self> {
        let config = Config::read(source, options.limits())?.or_else(|| options.config.clone());
        let scope = match options.scope {
            Some(scope) => scope,
            None if config.is_some() || has_promoted_folders(source)? => Scope::Promoted,
            None => Scope::All,
        };
        let config = config.unwrap_or_default();
        let mut warnings = config.warnings.clone();
        let aliases = aliases::read(source, options.limits(), &mut warnings)?;

        let mut paths = walk::files(source, "", &options.read, path::is_note, &mut warnings)?;
        paths.retain(|path| !is_ours(source, options, path, purpose));
        let all = paths.len();
        paths.retain(|path| scope == Scope::All || is_promoted(path));
        let mut outside = all - paths.len();

        let files = read_files(source, options, &paths, scope, purpose, &mut warnings)?;
        outside += files.iter().filter(|file| file.is_stub).count();
        warnings.extend(files.iter().flat_map(|file| &file.warnings).cloned());
        warnings.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        let files = files.into_iter().filter(|file| !file.is_stub).collect();
        Ok(Self { config, scope, outside, warnings, aliases, files })
    }

    pub(crate) fn notes(&self) -> impl ExactSizeIterator<Item = &Note> {
        self.files.iter().map(|file| &file.note)
    }

    /// Whether an index built from `other` would be the same.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Arc<File>, &Arc<File>)| Arc::ptr_eq(a, b) || a.note == b.note;
        (&self.config, &self.aliases, &self.warnings, self.files.len())
            == (&other.config, &other.aliases, &other.warnings, other.files.len())
            && self.files.iter().zip(&other.files).all(is_same)
    }

    /// The index of these notes, with what people wrote in the `old` one carried forward.
    pub(crate) fn compile(&self, old: Option<&Outline<'_>>) -> Result<(Catalog, Vocabulary)> {
        let notes = Vec::from_iter(self.notes());
        let builder = Builder::of_notes(&notes);
        let mut vocabulary = old.map(format::read_vocabulary).unwrap_or_default();
        if old.is_none_or(|old| old.sections_of(Kind::KnownTags).next().is_none()) {
            let common = builder.tags_used(self.config.notes_for_promotion());
            common
                .into_iter()
                .filter(|tag| !is_stamp(tag))
                .for_each(|tag| vocabulary.add_known(tag));
        }
        let carried = || vocabulary.aliases.values().cloned().collect();
        vocabulary.set_aliases(self.aliases.clone().unwrap_or_else(carried))?;
        vocabulary.check_against(&notes)?;
        Ok((builder.sorted(&vocabulary).finish(), vocabulary))
    }
}

/// Takes from the earlier scan each file whose version is the same, and reads the others.
fn read_files(
    source: &dyn Source,
    options: &Options,
    paths: &[String],
    scope: Scope,
    purpose: Purpose<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Arc<File>>> {
    let (versions, earlier) = match purpose {
        Purpose::Rebuild => (vec![None; paths.len()], &[][..]),
        Purpose::Snapshot(earlier) => (
            options.read.map(paths, |path| source.version(path).ok().flatten())?,
            earlier.filter(|scan| scan.scope == scope).map_or(&[][..], |scan| &scan.files),
        ),
    };
    let mut earlier = earlier.iter().peekable();
    let mut files = Vec::from_iter(paths.iter().zip(&versions).map(|(path, version)| {
        while earlier.next_if(|file| file.note.path() < path.as_str()).is_some() {}
        let is_same = |file: &&Arc<File>| {
            file.note.path() == path && version.is_some() && file.version == *version
        };
        earlier.next_if(is_same).cloned()
    }));
    let changed = Vec::from_iter((0..paths.len()).filter(|&at| files[at].is_none()));
    let changed_paths = Vec::from_iter(changed.iter().map(|&at| &paths[at]));
    let read = read_each(source, &changed_paths, &options.read, warnings, |at, text, warnings| {
        let (path, is_promoted) = (text.path(), scope == Scope::Promoted);
        let project = project_of(path).filter(|_| is_promoted);
        Arc::new(File {
            note: note_file::read(path, text.as_str(), project, options, warnings),
            is_stub: is_promoted && is_stub(&text),
            version: versions[changed[at]],
            warnings: std::mem::take(warnings),
        })
    })?;
    changed.iter().zip(read).for_each(|(&at, file)| files[at] = file);
    Ok(files.into_iter().flatten().collect())
}

/// Whether `path` is the config, the aliases or a tag index. A site's own `index.md` is a note.
fn is_ours(source: &dyn Source, options: &Options, path: &str, purpose: Purpose<'_>) -> bool {
    let is_page = || match format::read_file(source, path, options, &mut Vec::new()) {
        Ok(Some(text)) => Outline::of_index(path, text.as_str()).is_err(),
        _ => false,
    };
    match path {
        Config::FILE | aliases::FILE => true,
        // A rebuild refuses to overwrite a page, so it need not look.
        _ if path == options.index_path() => matches!(purpose, Purpose::Rebuild) || !is_page(),
        DEFAULT_INDEX_FILE => !is_page(),
        _ => false,
    }
}

fn has_promoted_folders(source: &dyn Source) -> Result<bool> {
    let entries = source.list("")?;
    let has = |name: &&str| entries.iter().any(|entry| entry.is_dir() && entry.name == *name);
    Ok(PROMOTED_FOLDERS[..2].iter().all(has))
}

fn is_promoted(path: &str) -> bool {
    let is_in_folder = path.split_once('/').is_some_and(|(top, _)| PROMOTED_FOLDERS.contains(&top));
    is_in_folder || project_of(path).is_some()
}

fn project_of(path: &str) -> Option<&str> {
    Some(path.strip_prefix("projects/")?.split_once('/')?.0)
}

fn is_stub(text: &Text) -> bool {
    path::stem(text.path()).eq_ignore_ascii_case("readme")
        && text.as_str().trim().lines().nth(STUB_LINES).is_none()
}
