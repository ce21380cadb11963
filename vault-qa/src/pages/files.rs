//! Which files are a vault's sources, and where each stands in the chain.

use std::fmt;
use std::iter::repeat;
use std::sync::OnceLock;

use plaintext::walk::Scope;
use plaintext::{FileError, Source, Warning, path};
use serde::Serialize;

use super::editions::{self, Editions};
use super::worktrees;
use crate::{Options, Result};

pub(crate) const BRIDGE: &str = "memory/session-bridge.md";
pub(crate) const HOT: &str = "wiki/hot.md";
pub(crate) const INDEX: &str = "wiki/index.md";
pub(crate) const PITFALLS: &str = "memory/pitfalls.md";
pub(crate) const CONTRACTS: &str = "wiki/architecture/implicit-contracts.md";
pub(crate) const QUESTIONS: &str = "wiki/questions";
pub(crate) const RESEARCH: &str = "wiki/research";

/// Any one of these makes a folder a vault, and question notes need all three.
pub(crate) const ENTRY_FILES: [&str; 3] = [BRIDGE, HOT, INDEX];

pub(crate) fn is_vault(source: &(impl Source + ?Sized)) -> bool {
    // A file that cannot even be looked at is there, and loading will say what is wrong with it.
    ENTRY_FILES.iter().any(|file| source.exists(file).unwrap_or(true))
}

/// A vault's own folders, which are read even if git ignores them.
const STATE: [&str; 2] = ["memory", "wiki"];
const DOCS: &str = "docs";
const SPECS: [&str; 3] = ["specs", "openspec/specs", "rfcs"];

/// A file's place in the chain. The variants are in the order of reading.
///
/// A file must reach a share of the best page's score. A plain project has only the `doc` stage.
///
/// | Stage | Files | Least share of the best score |
/// |---|---|---|
/// | `bridge`, `hot` | `memory/session-bridge.md`, `wiki/hot.md` | 70% |
/// | `memory`, `index` | The best other file in `memory/`; `wiki/index.md` | 70% |
/// | `wiki`, `hub`, `doc` | The two best of all other pages | 40% |
/// | `spec` | The best of `specs/`, `openspec/specs/`, `rfcs/` and active changes | 70%, or any if requirements are asked for |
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
    /// A file in `specs/`, `openspec/specs/` or `rfcs/`, or of an active change.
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
            _ if SPECS.iter().any(|folder| path::is_within(file, folder)) => Self::Spec,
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
    /// The documents in scope that are of a kind that is not read, such as PDF.
    unread: Vec<String>,
    editions: OnceLock<Editions>,
}

impl Files {
    pub(crate) fn list(
        source: &dyn Source,
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let mut paths = in_scope(source, options, warnings)?;
        paths.sort();
        paths.dedup();
        let unread = paths.extract_if(.., |file| is_unread(file)).collect();
        let limit = options.read.get_limits().files.min(u32::MAX as usize);
        if paths.len() > limit {
            return Err(FileError::LoadTooLarge { limit: limit as u64, unit: "files" }.into());
        }
        let specs =
            (0..paths.len()).filter(|&file| Stage::of(&paths[file]) == Stage::Spec).collect();
        Ok(Self { paths, specs, unread, editions: OnceLock::new() })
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

    pub(crate) fn unread(&self) -> &[String] {
        &self.unread
    }

    /// The old versions and translations.
    pub(crate) fn editions(&self) -> &Editions {
        self.editions.get_or_init(|| editions::find(&self.paths))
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

/// The pages and other documents of the project, some more than once.
fn in_scope(
    source: &dyn Source,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<String>> {
    let keep =
        |file: &str| (path::is_page(file) || is_unread(file)) && !path::is_within(file, QUESTIONS);
    let scope = Scope::new(source, &options.read);
    let project = scope.list("", keep)?;
    let mut paths = project.files;

    // A worktree is a copy of the project, but for its change.
    for (worktree, change) in worktrees::active(source, options, warnings) {
        paths.retain(|file| worktree.is_empty() || !path::is_within(file, &worktree));
        paths.extend(scope.list(&change, keep)?.files);
    }

    let is_vault = is_vault(source);
    let state = STATE.into_iter().filter(|_| is_vault).chain([&*options.knowledge]);
    let others = SPECS.into_iter().chain([DOCS]).filter(|_| is_vault);
    for (folder, is_state) in state.zip(repeat(true)).chain(others.zip(repeat(false))) {
        let touches =
            |other: &str| path::is_within(other, folder) || path::is_within(folder, other);
        if project.left_out.iter().any(|left_out| touches(&left_out.path)) {
            match if is_state { scope.list_state(folder, keep) } else { scope.list(folder, keep) } {
                Ok(listing) => paths.extend(listing.files),
                // One folder that links out of the project does not cost the others.
                Err(error @ FileError::OutsideRoot { .. }) => {
                    warnings.push(Warning::skipped(folder, &error))
                }
                Err(error) => return Err(error.into()),
            }
        }
    }
    warnings.extend(scope.into_warnings());

    for folder in &options.folders {
        if source.list(folder).is_ok_and(|all| all.is_empty()) {
            let message = "this included folder is missing or empty";
            warnings.push(Warning::new("missing-folder", folder, message));
        }
        paths.extend(plaintext::walk::files(
            source,
            folder,
            &options.read.without_include(),
            keep,
            warnings,
        )?);
    }
    warnings.sort();
    warnings.dedup();
    Ok(paths)
}

/// Whether a file is a document that might hold an answer, in a format that is not read.
fn is_unread(file: &str) -> bool {
    const KINDS: [&str; 17] = [
        "pdf", "doc", "docx", "odt", "rtf", "pptx", "xlsx", "epub", "txt", "org", "tex", "textile",
        "ipynb", "qmd", "rmd", "canvas", "html",
    ];
    const FOR_TOOLS: [&str; 5] = ["requirements", "constraints", "cmakelists", "license", "robots"];
    let Some((name, extension)) = path::file_name(file).rsplit_once('.') else { return false };
    KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(extension))
        && !FOR_TOOLS.iter().any(|start| name.to_ascii_lowercase().starts_with(start))
}
