use plaintext::{FileError, Remedy, one_line};

use crate::remedy;
use crate::wording::some_of;

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an index could not be read, built or asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The default knowledge folder has no `aria-config.md`.
    #[error("no knowledge folder is configured: {} does not exist", one_line(path))]
    NotConfigured {
        /// Where the file was expected.
        path: String,
    },
    /// The folder has no index file.
    #[error("No knowledge index found ({})", one_line(path))]
    NoIndex {
        /// The index file.
        path: String,
    },
    /// The index file's name is taken by some other page, which is left as it is.
    #[error("{} is not a tag index, and was left as it is", one_line(path))]
    NotAnIndex {
        /// The page.
        path: String,
    },
    /// An alias points at another alias.
    #[error(
        "aliases form a chain, `{}`; point each alias straight at a tag in aliases.md",
        one_line(&chain.join("` → `"))
    )]
    AliasChain {
        /// The first alias, the second, and where that one points.
        chain: Vec<String>,
    },
    /// One alias points at two tags.
    #[error(
        "the alias `{}` points at both `{}`; keep one of them in aliases.md",
        one_line(alias), one_line(&tags.join("` and `"))
    )]
    AliasConflict {
        /// The alias.
        alias: String,
        /// Its targets.
        tags: Vec<String>,
    },
    /// Some note uses an alias as a tag.
    #[error(
        "the alias `{}` is also a tag in {}; remove the alias from aliases.md, or rename the tag",
        one_line(alias),
        some_of(paths, 10)
    )]
    AliasIsTag {
        /// The alias.
        alias: String,
        /// The notes that have it as a tag.
        paths: Vec<String>,
    },
    /// A query has no term to look for, or breaks the grammar.
    #[error("{problem}. Usage: <tag1> [tag2] [AND tag3] [NOT tag4] [\"two words\"] [parent/*]")]
    BadQuery {
        /// What is wrong with it.
        problem: &'static str,
    },
    /// A choice of files to load is not one of those listed.
    #[error("`{}` is not a listed file; choose all, none or numbers from the list", one_line(item))]
    BadSelection {
        /// The part that is not understood.
        item: String,
    },
    /// A scope's name is not known.
    #[error("`{}` is not a scope; choose all or promoted", one_line(name))]
    BadScope {
        /// The name.
        name: String,
    },
    /// A new note cannot be saved as it is.
    #[error("the note was not saved: {}", one_line(problem))]
    #[non_exhaustive]
    BadNote {
        /// What is wrong with it.
        problem: String,
    },
    /// A new note holds something shaped like a password, key or token.
    #[error(
        "the note was not saved: there is a credential in its {part}, at line {line}, column {column}; say where the secret is kept, not what it is"
    )]
    #[non_exhaustive]
    Credential {
        /// `title`, `text`, `tags`, `paths` or `hints`.
        part: &'static str,
        /// Its line in that part, from 1. Each tag, path or hint is a line.
        line: usize,
        /// The character of that line at which it starts, from 1.
        column: usize,
    },
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}

impl Error {
    /// What to do, where each caller does it in its own way. The message then states only the cause.
    pub fn remedy(&self) -> Option<Remedy> {
        Some(match self {
            Self::NotConfigured { .. } => remedy::NAME_FOLDER,
            Self::NoIndex { .. } => remedy::BUILD_INDEX,
            Self::NotAnIndex { .. } => remedy::RENAME_INDEX,
            _ => return None,
        })
    }
}
