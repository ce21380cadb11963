//! Which files are a vault's sources, and where each stands in the chain.

use std::fmt;

use plaintext::{Source, Warning, path, walk};
use serde::Serialize;

use super::worktrees;
use crate::{Options, Result};

pub(crate) const BRIDGE: &str = "memory/session-bridge.md";
pub(crate) const HOT: &str = "wiki/hot.md";
pub(crate) const INDEX: &str = "wiki/index.md";
pub(crate) const PITFALLS: &str = "memory/pitfalls.md";
pub(crate) const CONTRACTS: &str = "wiki/architecture/implicit-contracts.md";
pub(crate) const QUESTIONS: &str = "wiki/questions";

/// Any one of these makes a folder a vault, and question notes need all three.
pub(crate) const ENTRY_FILES: [&str; 3] = [BRIDGE, HOT, INDEX];

pub(crate) fn is_vault(source: &(impl Source + ?Sized)) -> bool {
    // A file that cannot even be looked at is there, and loading will say what is wrong with it.
    ENTRY_FILES.iter().any(|file| source.exists(file).unwrap_or(true))
}

const FOLDERS: [&str; 5] = ["memory", "wiki", "docs", "specs", "openspec/specs"];

/// A file's place in the chain. The variants are in the order of reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stage {
    /// `memory/session-bridge.md`.
    Bridge,
    /// `wiki/hot.md`.
    Hot,
    /// Another file in `memory/`.
    Memory,
    /// `wiki/index.md`.
    Index,
    /// An `_index.md` in `wiki/`.
    Hub,
    /// Any other page in `wiki/`.
    Wiki,
    /// A page in `docs/`, or anywhere else.
    Doc,
    /// A file in `specs/` or `openspec/specs/`, or of an active change.
    Spec,
}

impl Stage {
    pub(crate) fn of(file: &str) -> Self {
        match file {
            BRIDGE => Self::Bridge,
            HOT => Self::Hot,
            INDEX => Self::Index,
            _ if file.starts_with("memory/") => Self::Memory,
            _ if file.starts_with("wiki/") && path::stem(file) == "_index" => Self::Hub,
            _ if file.starts_with("wiki/") => Self::Wiki,
            _ if file.starts_with("specs/") || file.starts_with("openspec/specs/") => Self::Spec,
            _ if file.contains("/openspec/changes/") => Self::Spec,
            _ => Self::Doc,
        }
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bridge => "current session state",
            Self::Hot => "project pulse",
            Self::Memory => "project memory",
            Self::Index => "wiki index",
            Self::Hub => "wiki hub",
            Self::Wiki => "wiki page",
            Self::Doc => "document",
            Self::Spec => "specification",
        })
    }
}

/// The paths of a vault's sources, sorted. Elsewhere a file is its position here.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Files {
    paths: Vec<String>,
    specs: Vec<usize>,
}

impl Files {
    pub(crate) fn list(
        source: &dyn Source,
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let walk = |folder: &str, warnings: &mut Vec<Warning>| {
            let is_source = |file: &str| path::is_note(file) && !path::is_within(file, QUESTIONS);
            walk::files(source, folder, &options.read, is_source, warnings)
        };
        let mut paths = Vec::new();
        let mut folders = options.folders.clone();
        for folder in
            folders.iter().filter(|folder| source.list(folder).is_ok_and(|all| all.is_empty()))
        {
            warnings.push(Warning::new(
                "missing-folder",
                folder,
                "this included folder is missing or empty",
            ));
        }
        if is_vault(source) {
            for folder in FOLDERS {
                match walk(folder, warnings) {
                    Ok(found) => paths.extend(found),
                    // One folder that links out of the project does not cost the others.
                    Err(error @ plaintext::FileError::OutsideRoot { .. }) => {
                        warnings.push(Warning::skipped(folder, &error));
                    }
                    Err(error) => return Err(error.into()),
                }
            }
        } else {
            folders.push(String::new());
        }
        folders.extend(worktrees::change_folders(source, options, warnings));
        for folder in folders {
            paths.extend(walk(&folder, warnings)?);
        }
        paths.sort();
        paths.dedup();
        let limit = options.read.get_limits().files.min(u32::MAX as usize);
        if paths.len() > limit {
            return Err(
                plaintext::FileError::LoadTooLarge { limit: limit as u64, unit: "files" }.into()
            );
        }
        let specs =
            (0..paths.len()).filter(|&file| Stage::of(&paths[file]) == Stage::Spec).collect();
        Ok(Self { paths, specs })
    }

    pub(crate) fn paths(&self) -> &[String] {
        &self.paths
    }

    pub(crate) fn len(&self) -> usize {
        self.paths.len()
    }

    pub(crate) fn position(&self, path: &str) -> Option<usize> {
        self.paths.binary_search_by(|other| other.as_str().cmp(path)).ok()
    }

    pub(crate) fn specs(&self) -> &[usize] {
        &self.specs
    }

    /// The files in `folder` and below it.
    pub(crate) fn below(&self, folder: &str) -> std::ops::Range<usize> {
        let from = |end: char| {
            let bound = format!("{folder}{end}");
            self.paths.partition_point(|path| *path < bound)
        };
        // `0` is the character after `/`.
        from('/')..from('0')
    }
}
