//! Reading every file of one repo.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use plaintext::{Entry, EntryKind, FileError, Limits, ReadOptions, Source, Text, Warning};

use super::code::Program;
use super::facts::Facts;
use super::read::reader::Reader;
use super::read::{self, data};
use crate::ranking::profile::{DocumentKind, Profile};
use crate::registry::discovery::Folder;
use crate::registry::sources::fingerprint::Fingerprint;
use crate::registry::sources::{self, FileKind};

pub(super) struct Survey {
    pub(super) facts: Facts,
    pub(super) fingerprint: String,
    pub(super) profile: Profile,
    pub(super) warnings: Vec<Warning>,
}

/// What all repos together have used of the limits on one load.
#[derive(Default)]
pub(super) struct Load {
    files: AtomicU64,
    bytes: AtomicU64,
}

impl Survey {
    pub(super) fn of(
        source: &dyn Source,
        repo: &Folder,
        options: &ReadOptions,
        load: &Load,
    ) -> Result<Self, FileError> {
        let limits = options.get_limits();
        let mut reader = Reader::new(source, &repo.path, limits);
        let files = match sources::list(source, &repo.path, options, &mut reader.warnings) {
            Err(error @ FileError::Io { .. }) => {
                reader.warnings.push(Warning::skipped(&repo.path, &error));
                Vec::new()
            }
            files => files?,
        };
        let (mut fingerprint, mut program) = (Fingerprint::default(), Program::default());
        let mut file_names = String::new();
        for (path, kind) in &files {
            let relative = sources::inside(&repo.path, path);
            // Most data and source files hold nothing for us, so their faults are not news.
            let is_descriptor = match kind {
                FileKind::Data => data::is_named_like_an_api(path) || data::is_compose_file(path),
                kind => !matches!(kind, FileKind::Code(_)),
            };
            let mut decoding = Vec::new();
            let text = match source.read(path, limits.note_bytes) {
                Ok(None) => continue,
                Ok(Some(bytes)) => {
                    load.add(bytes.len() as u64, limits)?;
                    fingerprint.add(relative, &bytes);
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
        Ok(Self {
            profile: Profile::build(&repo.name, &reader.documents),
            facts: reader.facts,
            fingerprint: fingerprint.finish(),
            warnings: reader.warnings,
        })
    }
}

/// What the Compose files, the Go module and the shared proto files at the root say.
pub(super) fn beside_the_repos(
    source: &dyn Source,
    limits: &Limits,
    repos: &[Folder],
    warnings: &mut Vec<Warning>,
) -> Result<Facts, FileError> {
    let mut files = Vec::new();
    for Entry { name, kind, .. } in source.list("")? {
        match (kind, &*name) {
            (EntryKind::File, "go.mod") => files.push((name, FileKind::Manifest)),
            (EntryKind::File, _) if data::is_compose_file(&name) => {
                files.push((name, FileKind::Data))
            }
            (EntryKind::Dir, "proto" | "protos" | "protobuf" | "pb" | "api" | "idl")
                if repos.iter().all(|repo| repo.path != name) =>
            {
                let all =
                    sources::list(source, &name, &ReadOptions::new().limits(*limits), warnings)?;
                files.extend(all.into_iter().filter(|(_, kind)| *kind == FileKind::Proto));
            }
            _ => {}
        }
    }
    files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let mut reader = Reader::new(source, "", limits);
    for (path, kind) in files {
        let text = Text::read(source, &path, limits.note_bytes, warnings);
        let read = text.and_then(|text| {
            text.map_or(Ok(()), |text| read::descriptor(&mut reader, &text, kind))
        });
        warnings.extend(read.err().map(|error| Warning::skipped(&path, &error)));
    }
    Ok(reader.facts)
}

impl Load {
    fn add(&self, bytes: u64, limits: &Limits) -> Result<(), FileError> {
        let counts = [
            (self.files.fetch_add(1, Relaxed) + 1, limits.files as u64, "files"),
            (self.bytes.fetch_add(bytes, Relaxed) + bytes, limits.total_bytes, "bytes"),
        ];
        match counts.into_iter().find(|(used, limit, _)| used > limit) {
            Some((_, limit, unit)) => Err(FileError::LoadTooLarge { limit, unit }),
            None => Ok(()),
        }
    }
}
