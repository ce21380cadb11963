//! What a short-lived reader has already asked of the file system.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::{Entry, FileError, Version, lock};

#[derive(Default)]
pub(super) struct Seen {
    folders: Mutex<HashMap<String, Vec<Entry>>>,
    versions: Mutex<HashMap<String, Option<Version>>>,
}

impl Seen {
    pub(super) fn list(
        &self,
        dir: &str,
        list: impl FnOnce() -> Result<Vec<Entry>, FileError>,
    ) -> Result<Vec<Entry>, FileError> {
        if let Some(entries) = lock(&self.folders).get(dir) {
            return Ok(entries.clone());
        }
        let entries = list()?;
        let kept = (dir.to_owned(), entries.clone());
        lock(&self.folders).extend([kept]);
        Ok(entries)
    }

    pub(super) fn versions(
        &self,
        paths: &[String],
        take: impl FnOnce(&[String]) -> Vec<Option<Version>>,
    ) -> Vec<Option<Version>> {
        let known = {
            let known = lock(&self.versions);
            Vec::from_iter(paths.iter().map(|path| known.get(path).copied()))
        };
        let new = paths.iter().zip(&known).filter(|(_, known)| known.is_none());
        let new = Vec::from_iter(new.map(|(path, _)| path.clone()));
        let taken = take(&new);
        lock(&self.versions).extend(new.into_iter().zip(taken.iter().copied()));
        let mut taken = taken.into_iter();
        known.into_iter().map(|known| known.or_else(|| taken.next()).flatten()).collect()
    }
}
