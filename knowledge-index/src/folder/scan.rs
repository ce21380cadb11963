//! Reading the notes in scope, or only those that changed.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use orienteer_search::rank::{TermCache, TermCounts};
use plaintext::frontmatter::Frontmatter;
use plaintext::{Parsed, Source, Text, Warning, reread_each, walk};

use super::scope::{has_promoted_folders, is_ours, is_promoted, is_stub, project_of};
use super::{aliases, note_file, successors};
use crate::catalog::{Builder, Catalog};
use crate::format::{self, Kind, Outline};
use crate::model::{Alias, Vocabulary, is_note, is_stamp};
use crate::{Config, Note, Options, Result, Scope};

/// Notes that share one thread's memory of stems.
const TEXTS_AT_ONCE: usize = 128;

#[derive(Clone, Debug)]
pub(crate) struct Scan {
    pub(crate) config: Config,
    pub(crate) scope: Scope,
    pub(crate) outside: usize,
    pub(crate) warnings: Vec<Warning>,
    /// `None` without an alias file.
    aliases: Option<Vec<Alias>>,
    /// Sorted by path.
    files: Vec<Arc<Parsed<File>>>,
    /// The notes that have a successor, marked with its path, by their position in `files`.
    superseded: HashMap<usize, Note>,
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
    supersedes: Vec<String>,
    is_stub: bool,
    /// The terms of its text, which only `recall` needs.
    terms: OnceLock<TermCounts>,
}

impl Scan {
    pub(crate) fn read(
        source: &dyn Source,
        options: &Options,
        purpose: Purpose<'_>,
    ) -> Result<Self> {
        let config = Config::read(source, Config::FILE, options.limits())?
            .or_else(|| options.config.clone());
        let scope = match options.scope {
            Some(scope) => scope,
            None if config.is_some() || has_promoted_folders(source)? => Scope::Promoted,
            None => Scope::All,
        };
        let config = config.unwrap_or_default();
        let mut warnings = config.warnings.clone();
        let aliases = aliases::read(source, options.limits(), &mut warnings)?;

        let walk = walk::Scope::new(source, &options.read);
        let mut paths = walk.list_state("", is_note)?.files;
        warnings.extend(walk.into_warnings());
        paths.retain(|path| !is_ours(source, options, path, matches!(purpose, Purpose::Rebuild)));
        let all = paths.len();
        paths.retain(|path| scope == Scope::All || is_promoted(path));
        let mut outside = all - paths.len();

        let files = read_files(source, options, &paths, scope, purpose, &mut warnings)?;
        outside += files.iter().filter(|file| file.is_stub).count();
        warnings.extend(files.iter().flat_map(|file| &file.warnings).cloned());
        warnings.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        let files = files.into_iter().filter(|file| !file.is_stub).collect();
        let superseded = HashMap::default();
        let mut scan = Self { config, scope, outside, warnings, aliases, files, superseded };
        scan.link_successors();
        Ok(scan)
    }

    /// Adds a note that is about to be written.
    pub(crate) fn insert(&mut self, text: &Text, options: &Options) {
        let at = self.files.partition_point(|file| file.note.path() < text.path());
        self.files.insert(
            at,
            Arc::new(Parsed::unsaved(
                text.path(),
                File::new(text, self.scope, options, &mut Vec::new()),
            )),
        );
        self.link_successors();
    }

    /// What the index file may tell. If git would track that, nothing of a private file is in it.
    pub(crate) fn for_index_file(&self, source: &dyn Source, options: &Options) -> Self {
        let (scope, mut scan) = (walk::Scope::new(source, &options.read), self.clone());
        if scope.audience(options.index_path()).is_private() {
            return scan;
        }
        let mut is_shared = |path: &str| {
            let is_private = scope.audience(path).is_private();
            let message = "is left out of the index file, since git ignores it and not that file";
            scan.warnings.extend(is_private.then(|| Warning::new("private", path, message)));
            !is_private
        };
        scan.aliases = scan.aliases.filter(|_| is_shared(aliases::FILE));
        scan.files.retain(|file| is_shared(file.note.path()));
        if scan.files.len() < self.files.len() {
            scan.outside += self.files.len() - scan.files.len();
            scan.link_successors();
        }
        scan
    }

    fn link_successors(&mut self) {
        let notes = Vec::from_iter(self.files.iter().map(|file| &file.note));
        let marks = successors::resolve(&notes, |at| &self.files[at].supersedes);
        let marked = marks.into_iter().map(|(at, retired)| {
            let mut note = notes[at].clone();
            note.details.retired = Some(retired);
            (at, note)
        });
        self.superseded = marked.collect();
    }

    /// Each note's path, and the terms of its text and `paths`. A note is read for them only once.
    pub(crate) fn texts(
        &self,
        source: &dyn Source,
        options: &Options,
    ) -> Result<impl Iterator<Item = (&str, &TermCounts)> + use<'_>> {
        let unread = Vec::from_iter(self.files.iter().filter(|file| file.terms.get().is_none()));
        options.read.map(&Vec::from_iter(unread.chunks(TEXTS_AT_ONCE)), |files| {
            let (mut terms, limits) = (TermCache::default(), options.limits());
            for file in *files {
                let (path, warnings) = (file.note.path(), &mut Vec::new());
                let Ok(Some(text)) = Text::read(source, path, limits.note_bytes, warnings) else {
                    continue;
                };
                let body = Frontmatter::parse(path, text.as_str(), limits, warnings).body();
                let paths = file.note.paths().iter().map(String::as_str);
                _ = file.terms.set(terms.count(paths.chain([body])));
            }
        })?;
        Ok(self.files.iter().filter_map(|file| Some((file.note.path(), file.terms.get()?))))
    }

    pub(crate) fn notes(&self) -> impl ExactSizeIterator<Item = &Note> {
        self.files
            .iter()
            .enumerate()
            .map(|(at, file)| self.superseded.get(&at).unwrap_or(&file.note))
    }

    pub(crate) fn note(&self, path: &str) -> Option<&Note> {
        let at = self.files.binary_search_by_key(&path, |file| file.note.path()).ok()?;
        Some(&self.files[at].note)
    }

    /// Whether an index built from `other` would be the same.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Arc<Parsed<File>>, &Arc<Parsed<File>>)| {
            Arc::ptr_eq(a, b) || a.note == b.note
        };
        (&self.config, &self.aliases, &self.warnings, self.files.len())
            == (&other.config, &other.aliases, &other.warnings, other.files.len())
            && self.superseded == other.superseded
            && self.files.iter().zip(&other.files).all(is_same)
    }

    /// The index of these notes and the `shared` ones, with what people wrote in the `old` one.
    pub(crate) fn compile(
        &self,
        old: Option<&Outline<'_>>,
        shared: &[Note],
    ) -> Result<(Catalog, Vocabulary)> {
        let notes = Vec::from_iter(self.notes());
        let mut builder = Builder::of_notes(&notes);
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
        shared.iter().for_each(|note| builder.add(note));
        Ok((builder.sorted(&vocabulary).finish(), vocabulary))
    }
}

impl File {
    fn new(text: &Text, scope: Scope, options: &Options, warnings: &mut Vec<Warning>) -> Self {
        let is_promoted = scope == Scope::Promoted;
        let project = project_of(text.path()).filter(|_| is_promoted);
        let (note, supersedes) = note_file::read(text, project, options, warnings);
        let is_stub = is_promoted && is_stub(text, &note);
        Self { note, supersedes, is_stub, terms: OnceLock::new() }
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
) -> Result<Vec<Arc<Parsed<File>>>> {
    let earlier = match purpose {
        Purpose::Rebuild => None,
        Purpose::Snapshot(Some(scan)) if scan.scope == scope => Some(&scan.files[..]),
        Purpose::Snapshot(_) => Some(&[][..]),
    };
    let parse =
        |text: Text, warnings: &mut Vec<Warning>| File::new(&text, scope, options, warnings);
    Ok(reread_each(source, paths, earlier, &options.read, warnings, parse)?)
}
