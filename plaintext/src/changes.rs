use std::ops::Range;

use crate::{FileError, Source, Text, Version};

/// A [`Source`] that can also be written.
pub trait Store: Source {
    /// Makes the changes, in order.
    ///
    /// If any file is not as its change expects, the result is [`FileError::Conflict`].
    fn apply(&self, changes: &Changes) -> Result<(), FileError>;

    /// Runs `plan` and applies its changes, with other writers shut out from its reads to the last write.
    ///
    /// `plan` may run more than once, and must not write to this store itself. The default shuts
    /// nobody out: a race gives [`FileError::Conflict`].
    fn update<T, E: From<FileError>>(
        &self,
        mut plan: impl FnMut() -> Result<(T, Changes), E>,
    ) -> Result<(T, Changes), E>
    where
        Self: Sized,
    {
        let (value, changes) = plan()?;
        self.apply(&changes)?;
        Ok((value, changes))
    }
}

/// The writes that an operation wants, in the order that makes it safe to interrupt.
///
/// Pass them to [`Store::apply`], or only look at them for a dry run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes(Vec<Change>);

/// The replacement, creation or removal of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    path: String,
    expected: Option<Version>,
    bytes: Option<Vec<u8>>,
    /// The file whose permissions this one takes, where that is not itself.
    pub(crate) copy_of: Option<String>,
}

impl Changes {
    /// No changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a write. `before` is the content that was read, or `None` for a file that must not exist.
    ///
    /// A write that would change nothing is dropped.
    pub fn write(
        &mut self,
        path: impl Into<String>,
        before: Option<&[u8]>,
        after: impl Into<Vec<u8>>,
    ) {
        let after = after.into();
        if before != Some(&after) {
            self.0.push(Change {
                path: path.into(),
                expected: before.map(Version::of),
                bytes: Some(after),
                copy_of: None,
            });
        }
    }

    /// Adds the removal of a file whose content was read as `before`.
    pub fn remove(&mut self, path: impl Into<String>, before: &[u8]) {
        self.0.push(Change {
            path: path.into(),
            expected: Some(Version::of(before)),
            bytes: None,
            copy_of: None,
        });
    }

    /// Adds a write of `text` with `edits` spliced in.
    #[doc(hidden)]
    pub fn edit(
        &mut self,
        text: &Text,
        edits: impl IntoIterator<Item = (Range<usize>, impl AsRef<str>)>,
    ) -> Result<(), FileError> {
        self.write(text.path(), Some(text.bytes()), text.splice(edits)?);
        Ok(())
    }

    /// Says that the writes so far hold content of `original`, so that they are as private as it is.
    #[doc(hidden)]
    pub fn are_copies_of(&mut self, original: &str) {
        self.0.iter_mut().for_each(|change| change.copy_of = Some(original.to_owned()));
    }

    /// Whether there is nothing to do.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The number of changes.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The changes, in order.
    pub fn iter(&self) -> std::slice::Iter<'_, Change> {
        self.0.iter()
    }

    /// The files that change, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.iter().map(Change::path)
    }

    /// Fails unless every change will find what it expects, so that a stale plan writes nothing.
    pub(crate) fn check(&self, source: &dyn Source) -> Result<(), FileError> {
        let mut planned = std::collections::HashSet::new();
        self.iter()
            .filter(|change| planned.insert(change.path()))
            .try_for_each(|change| change.check(source))
    }
}

impl Change {
    /// The file, relative to the root.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// [`Version::of`] the content that the file must still have, or `None` if it must not exist.
    pub fn expected(&self) -> Option<Version> {
        self.expected
    }

    /// The new content, or `None` for a removal.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }

    /// The same change, with its paths as `rename` gives them.
    pub(crate) fn moved(
        &self,
        rename: impl Fn(&str) -> Result<String, FileError>,
    ) -> Result<Self, FileError> {
        let copy_of = self.copy_of.as_deref().map(&rename).transpose()?;
        Ok(Self { path: rename(&self.path)?, copy_of, ..self.clone() })
    }

    pub(crate) fn check(&self, source: &dyn Source) -> Result<(), FileError> {
        if source.read(&self.path, u64::MAX)?.map(Version::of) == self.expected {
            Ok(())
        } else {
            Err(FileError::Conflict { path: self.path.clone() })
        }
    }
}

impl Extend<Change> for Changes {
    fn extend<I: IntoIterator<Item = Change>>(&mut self, changes: I) {
        self.0.extend(changes);
    }
}

impl FromIterator<Change> for Changes {
    fn from_iter<I: IntoIterator<Item = Change>>(changes: I) -> Self {
        Self(Vec::from_iter(changes))
    }
}

impl IntoIterator for Changes {
    type Item = Change;
    type IntoIter = std::vec::IntoIter<Change>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Changes {
    type Item = &'a Change;
    type IntoIter = std::slice::Iter<'a, Change>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
