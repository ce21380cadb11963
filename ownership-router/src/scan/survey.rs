//! Reading every file of one repo.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use plaintext::walk::Scope;
use plaintext::{Entry, EntryKind, FileError, Limits, ReadOptions, Source, Text, Warning};
use serde::{Deserialize, Serialize};

use super::code::Program;
use super::facts::Facts;
use super::listing::{self, FileKind, Listing};
use super::profile::{DocumentKind, Profile};
use super::read::reader::Reader;
use super::read::{self, data};
use super::reuse::{self, KeptWarning, Proof, Recorder};
use crate::registry::discovery::Folder;

#[derive(Serialize, Deserialize)]
pub(super) struct Survey {
    pub(super) facts: Facts,
    pub(super) profile: Profile,
    /// How many files and bytes were read.
    size: (u64, u64),
    #[serde(skip)]
    pub(super) warnings: Vec<Warning>,
    /// If the files were read anew, this survey as a cache keeps it.
    #[serde(skip)]
    pub(super) fresh: Option<Vec<u8>>,
}

/// What all repos together have used of the limits on one load.
#[derive(Default)]
pub(super) struct Load {
    files: AtomicU64,
    bytes: AtomicU64,
}

/// Serves the files that a descriptor in `folder` refers to, unless they are ignored or excluded.
#[derive(Debug)]
struct InScope<'a> {
    source: &'a dyn Source,
    folder: &'a str,
    options: &'a ReadOptions,
}

impl Source for InScope<'_> {
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        self.source.list(dir)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        let is_hidden = || Scope::new(self.source, self.options).hides(path, self.folder).is_some();
        Ok(self.source.read(path, max_bytes)?.filter(|_| !is_hidden()))
    }
}

impl Survey {
    /// The survey in `kept` if nothing that it read has changed, else a new one.
    pub(super) fn of(
        source: &dyn Source,
        repo: &Folder,
        listing: &Listing,
        kept: &[u8],
        options: &ReadOptions,
        load: &Load,
    ) -> Result<Self, FileError> {
        let limits = options.get_limits();
        let in_scope = InScope { source, folder: &repo.path, options };
        let key = reuse::key(&(&repo.name, listing.digest()), limits);
        if let Ok((proof, warnings, survey)) =
            serde_json::from_slice::<(Proof, Vec<KeptWarning>, Self)>(kept)
            && proof.key == key
            && proof.holds(&in_scope, options)
            && let Some(warnings) = warnings.into_iter().map(KeptWarning::restore).collect()
        {
            load.add(survey.size, limits)?;
            return Ok(Self { warnings, ..survey });
        }
        let referred = Recorder::new(&in_scope);
        let mut reader = Reader::new(&referred, &repo.path, limits);
        let mut program = Program::default();
        let (mut file_names, mut size) = (String::new(), (0, 0));
        for (path, kind) in &listing.files {
            let relative = listing::inside(&repo.path, path);
            // Warn only about descriptors: most other files would have told us nothing anyway.
            let is_descriptor = match kind {
                FileKind::Data => data::is_named_like_an_api(path) || data::is_compose_file(path),
                kind => !matches!(kind, FileKind::Code(_)),
            };
            let mut decoding = Vec::new();
            let text = match source.read(path, limits.note_bytes) {
                Ok(None) => continue,
                Ok(Some(bytes)) => {
                    load.add((1, bytes.len() as u64), limits)?;
                    size = (size.0 + 1, size.1 + bytes.len() as u64);
                    Text::decode(path, bytes, &mut decoding)
                }
                Err(error) => Err(error),
            };
            reader.warnings.extend(decoding.into_iter().filter(|_| is_descriptor));
            let outcome = match (text, kind) {
                (Ok(text), FileKind::Code(language)) => {
                    file_names.extend([relative, "\n"]);
                    program.read(&text, relative, *language, &mut reader.facts);
                    Ok(())
                }
                (Ok(text), kind) => read::descriptor(&mut reader, &text, *kind),
                (Err(error), _) if is_descriptor || matches!(error, FileError::Io { .. }) => {
                    Err(error)
                }
                (Err(_), _) => Ok(()),
            };
            reader.warnings.extend(outcome.err().map(|error| Warning::skipped(path, &error)));
        }
        program.finish(&reader.context_path, &mut reader.facts);
        reader.document(DocumentKind::FileNames, file_names);
        let Reader { mut facts, documents, warnings, .. } = reader;
        let profile = Profile::build(&documents, &mut facts.withheld, options)?;
        facts.redact_all();
        let survey = Self { facts, profile, size, warnings, fresh: None };
        let warnings = Vec::from_iter(survey.warnings.iter().map(KeptWarning::new));
        let kept = referred.proof(key).map(|proof| serde_json::to_vec(&(proof, warnings, &survey)));
        Ok(Self { fresh: kept.and_then(Result::ok), ..survey })
    }
}

/// The Compose files, the Go module and the shared proto files at the root.
pub(super) fn list_beside_the_repos(
    source: &dyn Source,
    repos: &[Folder],
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
) -> Result<Listing, FileError> {
    let (mut files, scope) = (Vec::new(), Scope::new(source, options));
    for Entry { name, kind, .. } in source.list("")? {
        match (kind, &*name) {
            (EntryKind::File, "go.mod") => files.push((name, FileKind::Manifest)),
            (EntryKind::File, _) if data::is_compose_file(&name) => {
                files.push((name, FileKind::Data))
            }
            (EntryKind::Dir, "proto" | "protos" | "protobuf" | "pb" | "api" | "idl")
                if repos.iter().all(|repo| repo.path != name) =>
            {
                let inner = repos.iter().map(|repo| &*repo.path);
                let all = Listing::of(source, &scope, &name, inner, options)?.files;
                files.extend(all.into_iter().filter(|(_, kind)| *kind == FileKind::Proto));
            }
            _ => {}
        }
    }
    files.retain(|(path, _)| scope.contains(path));
    warnings.extend(scope.into_warnings());
    files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(Listing::with_versions(source, files, options))
}

/// What those files say.
pub(super) fn beside_the_repos(
    source: &dyn Source,
    listing: Listing,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Facts {
    let mut reader = Reader::new(source, "", limits);
    for (path, kind) in listing.files {
        let text = Text::read(source, &path, limits.note_bytes, warnings);
        let read = text.and_then(|text| {
            text.map_or(Ok(()), |text| read::descriptor(&mut reader, &text, kind))
        });
        warnings.extend(read.err().map(|error| Warning::skipped(&path, &error)));
    }
    reader.facts.redact_all();
    reader.facts
}

impl Load {
    fn add(&self, (files, bytes): (u64, u64), limits: &Limits) -> Result<(), FileError> {
        let counts = [
            (self.files.fetch_add(files, Relaxed) + files, limits.files as u64, "files"),
            (self.bytes.fetch_add(bytes, Relaxed) + bytes, limits.total_bytes, "bytes"),
        ];
        match counts.into_iter().find(|(used, limit, _)| used > limit) {
            Some((_, limit, unit)) => Err(FileError::LoadTooLarge { limit, unit }),
            None => Ok(()),
        }
    }
}
