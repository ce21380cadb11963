//! Telling whether a repo's files changed since its scan, by reading only those whose version did.

use std::sync::{Mutex, MutexGuard, PoisonError};

use plaintext::walk::Scope;
use plaintext::{FileError, ReadOptions, Source, Version, Warning};

use super::fingerprint::{self, Fingerprint};
use super::shelf::{self, Shelf};
use super::{Listing, inside};
use crate::Repo;

/// The name of the stamps in the cache.
pub(crate) const BLOB: &str = "repos-stamps";
/// Hashes of a file's path, version and content.
type Mark = [[u8; 16]; 3];

/// Makes a repo's fingerprint, and a stamp that says from which state of each file.
///
/// Versions differ from one machine to the next, so a stamp is only ever kept in a cache.
#[derive(Default)]
pub(crate) struct Stamper {
    fingerprint: Fingerprint,
    marks: Vec<Mark>,
}

/// The stamp of each repo that was looked at, in memory and in the cache if there is one.
#[derive(Default)]
pub(crate) struct Stamps(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    /// `None` until it is first needed.
    shelf: Option<Shelf>,
    is_unsaved: bool,
}

impl Stamper {
    /// Adds the next file of a listing. `bytes` is `None` if it could not be read.
    pub(crate) fn add(&mut self, relative: &str, version: Option<Version>, bytes: Option<&[u8]>) {
        if let Some(bytes) = bytes {
            self.fingerprint.add(relative, bytes);
        }
        // Without a version, a file that failed is tried again.
        let version = version.filter(|_| bytes.is_some()).map_or([0; 16], Version::to_bytes);
        self.marks.push([Version::of(relative).to_bytes(), version, content(bytes)]);
    }

    /// The fingerprint and the stamp.
    pub(crate) fn finish(self) -> (String, Vec<u8>) {
        let fingerprint = self.fingerprint.finish();
        let stamp = [fingerprint.as_bytes(), self.marks.as_flattened().as_flattened()].concat();
        (fingerprint, stamp)
    }
}

impl Stamps {
    /// Whether the files of `repo` changed since its scan. `None` if another tool wrote its fingerprint.
    pub(crate) fn has_drifted(
        &self,
        source: &dyn Source,
        repo: &Repo,
        all: &[Repo],
        options: &ReadOptions,
    ) -> Result<Option<bool>, FileError> {
        let Some(folder) = repo.folder().filter(|_| fingerprint::is_ours(&repo.fingerprint)) else {
            return Ok(None);
        };
        // Few entries hold the folder's name, and only those are worth normalising.
        let others = all
            .iter()
            .filter(|other| other.path.len() > folder.len() && other.path.contains(&folder));
        let others: Vec<_> = others.filter_map(Repo::folder).collect();
        let (mut scope, others) = (Scope::new(source, options), others.iter().map(|dir| &**dir));
        let listing = Listing::of(source, &mut scope, &folder, others, options)?;
        let read = |at: usize| {
            source.read(&listing.files[at].0, options.get_limits().note_bytes).ok().flatten()
        };
        let load = || shelf::load(options.cache_for(source).as_ref(), BLOB);
        let earlier = self.lock().shelf.get_or_insert_with(load).get(&folder).cloned();

        let mut stamp = earlier.clone().unwrap_or_default();
        let was_as_scanned = stamp.starts_with(repo.fingerprint.as_bytes());
        let marks = stamp.get_mut(repo.fingerprint.len()..).unwrap_or_default();
        let has_drifted = if earlier.is_some() && update_marks(marks, &folder, &listing, read) {
            !was_as_scanned
        } else if was_as_scanned {
            return Ok(Some(true));
        } else {
            let (mut stamper, fingerprint) = (Stamper::default(), &repo.fingerprint);
            for (at, (path, _)) in listing.files.iter().enumerate() {
                stamper.add(inside(&folder, path), listing.versions[at], read(at).as_deref());
            }
            stamp = stamper.finish().1;
            !stamp.starts_with(fingerprint.as_bytes())
        };
        if earlier.as_ref() != Some(&stamp) {
            let mut kept = self.lock();
            kept.shelf.get_or_insert_default().insert(folder, stamp);
            kept.is_unsaved = true;
        }
        Ok(Some(has_drifted))
    }

    /// Puts new stamps in the cache, for the next process.
    pub(crate) fn save(&self, source: &dyn Source, options: &ReadOptions) -> Option<Warning> {
        let mut kept = self.lock();
        let cache = std::mem::take(&mut kept.is_unsaved).then(|| options.cache_for(source))??;
        cache.put(BLOB, &shelf::encode(kept.shelf.as_ref()?)).err()
    }

    fn lock(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Whether `listing` has the same files with the same content as `marks`, which take its versions.
fn update_marks(
    marks: &mut [u8],
    folder: &str,
    listing: &Listing,
    read: impl Fn(usize) -> Option<Vec<u8>>,
) -> bool {
    let marks: &mut [Mark] = marks.as_chunks_mut::<16>().0.as_chunks_mut::<3>().0;
    marks.len() == listing.files.len()
        && marks.iter_mut().enumerate().all(|(at, [path, version, old])| {
            let now = listing.versions[at].map(Version::to_bytes);
            if *path != Version::of(inside(folder, &listing.files[at].0)).to_bytes() {
                return false;
            } else if now == Some(*version) {
                return true;
            }
            let bytes = read(at);
            *version = now.filter(|_| bytes.is_some()).unwrap_or_default();
            *old == content(bytes.as_deref())
        })
}

/// Without carriage returns, as in the fingerprint.
fn content(bytes: Option<&[u8]>) -> [u8; 16] {
    bytes.map_or([0; 16], |bytes| match memchr::memchr(b'\r', bytes) {
        None => Version::of(bytes).to_bytes(),
        Some(_) => Version::of(Vec::from_iter(bytes.iter().copied().filter(|byte| *byte != b'\r')))
            .to_bytes(),
    })
}
