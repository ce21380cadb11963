//! Reading again only the files that have changed, which is how snapshots refresh.
//!
//! A version is taken before its file is read, so an edit between the two shows at the next refresh.

use std::ops::Deref;
use std::sync::Arc;

use crate::{FileError, ReadOptions, Source, Text, Version, Warning, read_each};

/// What one version of one file gave. It dereferences to the value.
#[derive(Debug)]
pub struct Parsed<T> {
    /// What was made of the file.
    pub value: T,
    /// What was odd about it.
    pub warnings: Vec<Warning>,
    path: String,
    version: Option<Version>,
}

impl<T> Parsed<T> {
    /// What a file that is not written yet will give.
    pub fn unsaved(path: &str, value: T) -> Self {
        Self { value, warnings: Vec::new(), path: path.to_owned(), version: None }
    }
}

impl<T> Deref for Parsed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

/// `earlier` if the file at `path` is unchanged, or still absent. Else what `read` makes of it.
pub fn reread<T, E: From<FileError>>(
    source: &(impl Source + ?Sized),
    path: &str,
    earlier: Option<&Arc<Parsed<T>>>,
    read: impl FnOnce(&mut Vec<Warning>) -> Result<T, E>,
) -> Result<Arc<Parsed<T>>, E> {
    let version = source.version(path)?;
    if let Some(earlier) = earlier.filter(|earlier| earlier.version == version) {
        return Ok(Arc::clone(earlier));
    }
    let mut warnings = Vec::new();
    Ok(Arc::new(Parsed { value: read(&mut warnings)?, warnings, path: path.to_owned(), version }))
}

/// Each of the sorted `paths`: from `earlier` if it is unchanged, else as [`read_each`] reads it.
///
/// `earlier` is the last result, or empty for a first one. `None` skips the versions, for a result
/// that is never refreshed. A file that cannot be read is left out, and named in `skipped`.
pub fn reread_each<T: Send + Sync>(
    source: &(impl Source + ?Sized),
    paths: &[String],
    earlier: Option<&[Arc<Parsed<T>>]>,
    options: &ReadOptions,
    skipped: &mut Vec<Warning>,
    parse: impl Fn(Text, &mut Vec<Warning>) -> T + Sync,
) -> Result<Vec<Arc<Parsed<T>>>, FileError> {
    let versions =
        earlier.map_or_else(|| vec![None; paths.len()], |_| options.versions(source, paths));
    let mut earlier = earlier.unwrap_or_default().iter().peekable();
    let mut files = Vec::from_iter(paths.iter().zip(&versions).map(|(path, version)| {
        while earlier.next_if(|file| file.path < *path).is_some() {}
        earlier
            .next_if(|file| file.path == *path && version.is_some() && file.version == *version)
            .cloned()
    }));
    let changed = Vec::from_iter((0..paths.len()).filter(|&at| files[at].is_none()));
    let changed_paths = Vec::from_iter(changed.iter().map(|&at| &paths[at]));
    let read = read_each(source, &changed_paths, options, skipped, |at, text, warnings| {
        let (path, version) = (text.path().to_owned(), versions[changed[at]]);
        let value = parse(text, warnings);
        Arc::new(Parsed { value, warnings: std::mem::take(warnings), path, version })
    })?;
    changed.iter().zip(read).for_each(|(&at, file)| files[at] = file);
    Ok(files.into_iter().flatten().collect())
}
