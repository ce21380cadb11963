use std::fmt::Debug;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use crate::git::Tracked;
use crate::{FileError, Limits, SharedStore, Text, Warning, path};

/// A tree of files to read: a folder, memory, a git commit, a database.
///
/// Paths are relative to the root, with `/` between their parts; the root is `""`.
pub trait Source: Debug + Send + Sync {
    /// What `dir` holds directly, in any order. A folder that does not exist holds nothing.
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError>;

    /// A file's bytes, or `None` if there is no such file.
    ///
    /// A file longer than `max_bytes` is [`FileError::TooLarge`].
    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError>;

    /// A value that differs whenever the file's content does, or `None` if there is no such file.
    ///
    /// Snapshots use it to reread only what changed. The default hashes the content.
    fn version(&self, path: &str) -> Result<Option<Version>, FileError> {
        Ok(self.read(path, u64::MAX)?.map(Version::of))
    }

    /// The [`version`](Self::version) of each of `paths`, with `None` for a file that has none or
    /// cannot be looked at. The default asks for one after another.
    fn versions(&self, paths: &[String]) -> Vec<Option<Version>> {
        paths.iter().map(|path| self.version(path).ok().flatten()).collect()
    }

    /// Whether there is a file at `path`. The default asks for its version.
    fn exists(&self, path: &str) -> Result<bool, FileError> {
        Ok(self.version(path)?.is_some())
    }

    /// When a file was last modified, if there is one and the source knows. The default does not.
    fn modified(&self, _path: &str) -> Result<Option<SystemTime>, FileError> {
        Ok(None)
    }

    /// The absolute path of the folder or file that holds these files. The default has none.
    ///
    /// A [`Cache`](crate::Cache) keeps projects apart by it, and is cleared of those whose path is
    /// gone. Give each source that has no location a cache of its own.
    fn location(&self) -> Option<&Path> {
        None
    }

    /// The source that this one is a folder of, and that folder. Its scope holds here too.
    #[doc(hidden)]
    fn enclosing(&self) -> Option<(&dyn Source, &str)> {
        None
    }

    /// Git's rules for `dir`, which is the root or a repository, less the `.gitignore` files from
    /// `dir` down.
    #[doc(hidden)]
    fn git_ignores(&self, dir: &str) -> GitIgnores {
        let file = path::join(dir, ".git/info/exclude");
        let text = Text::read(self, &file, Limits::default().note_bytes, &mut Vec::new());
        let file = text.ok().flatten().map(|text| IgnoreFile { text, lead: String::new() });
        GitIgnores { files: Vec::from_iter(file), ..GitIgnores::default() }
    }

    /// What git tracks below `dir`, which is the root or a repository.
    #[doc(hidden)]
    fn git_tracked(&self, dir: &str) -> Result<Tracked, FileError> {
        let git_dir = path::join(dir, ".git");
        Tracked::read(&git_dir, |name| self.read(&path::join(&git_dir, name), u64::MAX))
    }
}

/// The result of [`Source::git_ignores`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct GitIgnores {
    /// Weakest first.
    pub files: Vec<IgnoreFile>,
    /// Git's `core.ignoreCase`.
    pub ignore_case: bool,
    /// The files that could not be read.
    pub warnings: Vec<Warning>,
}

/// A file in gitignore's syntax.
#[derive(Debug)]
#[non_exhaustive]
pub struct IgnoreFile {
    /// Its content.
    pub text: Text,
    /// The path from the folder that its patterns are relative to, to the one that was asked about.
    pub lead: String,
}

/// An opaque mark of one state of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Version(u128);

/// One item of a folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Its name, without the folder.
    pub name: String,
    /// What it is.
    pub kind: EntryKind,
    /// For a symlink, the root-relative path that it resolves to.
    pub target: Option<String>,
    /// It is skipped, and is a folder or a link to one.
    pub(crate) is_skipped_folder: bool,
}

/// What an [`Entry`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryKind {
    /// A regular file.
    File,
    /// A folder.
    Dir,
    /// Something that must not be read, with the reason.
    Skipped(&'static str),
}

impl Version {
    /// The version that `bytes` identify: a file's content, or a host's own revision id.
    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self(xxhash_rust::xxh3::xxh3_128(bytes.as_ref()))
    }

    #[doc(hidden)]
    pub fn to_bytes(self) -> [u8; 16] {
        self.0.to_le_bytes()
    }

    #[doc(hidden)]
    pub fn from_bytes(bytes: [u8; 16]) -> Self {
        Self(u128::from_le_bytes(bytes))
    }
}

impl Entry {
    /// A regular file.
    pub fn file(name: impl Into<String>) -> Self {
        Self { name: name.into(), kind: EntryKind::File, target: None, is_skipped_folder: false }
    }

    /// A folder.
    pub fn dir(name: impl Into<String>) -> Self {
        Self { kind: EntryKind::Dir, ..Self::file(name) }
    }

    /// Whether it is a file, or a link to one inside the root.
    pub fn is_file(&self) -> bool {
        self.kind == EntryKind::File
    }

    /// Whether it is a folder, or a link to one inside the root.
    pub fn is_dir(&self) -> bool {
        self.kind == EntryKind::Dir
    }
}

macro_rules! forward_source {
    ($([$($generics:tt)*] $outer:ty: $inner:path;)*) => {$(
        impl<$($generics)*> Source for $outer {
            fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
                $inner(self).list(dir)
            }

            fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
                $inner(self).read(path, max_bytes)
            }

            fn version(&self, path: &str) -> Result<Option<Version>, FileError> {
                $inner(self).version(path)
            }

            fn versions(&self, paths: &[String]) -> Vec<Option<Version>> {
                $inner(self).versions(paths)
            }

            fn exists(&self, path: &str) -> Result<bool, FileError> {
                $inner(self).exists(path)
            }

            fn modified(&self, path: &str) -> Result<Option<SystemTime>, FileError> {
                $inner(self).modified(path)
            }

            fn location(&self) -> Option<&Path> {
                $inner(self).location()
            }

            fn enclosing(&self) -> Option<(&dyn Source, &str)> {
                $inner(self).enclosing()
            }

            fn git_ignores(&self, dir: &str) -> GitIgnores {
                $inner(self).git_ignores(dir)
            }

            fn git_tracked(&self, dir: &str) -> Result<Tracked, FileError> {
                $inner(self).git_tracked(dir)
            }
        }
    )*};
}

forward_source! {
    [S: Source + ?Sized] &S: Deref::deref;
    [S: Source + ?Sized] Box<S>: Deref::deref;
    [S: Source + ?Sized] Arc<S>: Deref::deref;
    [] SharedStore: SharedStore::inner;
}
