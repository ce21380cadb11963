use std::fs::{self, DirEntry, File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::time::SystemTime;

use super::{Disk, is_absent};
use crate::{Entry, EntryKind, FileError, Source, Version, path};

impl Source for Disk {
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        if dir.is_empty() && self.enclosing.is_none() {
            self.refuse_if_off_limits()?;
        }
        match &self.seen {
            Some(seen) => seen.list(dir, || self.entries(dir)),
            None => self.entries(dir),
        }
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        self.open_file(path)?
            .map(|(file, metadata)| read_all(path, &file, &metadata, max_bytes))
            .transpose()
    }

    fn version(&self, path: &str) -> Result<Option<Version>, FileError> {
        self.version_of(path)
    }

    fn versions(&self, paths: &[String]) -> Vec<Option<Version>> {
        match &self.seen {
            Some(seen) => seen.versions(paths, |new| self.versions_of(new)),
            None => self.versions_of(paths),
        }
    }

    fn enclosing(&self) -> Option<(&dyn Source, &str)> {
        self.enclosing.as_deref().map(|(disk, dir)| (disk as &dyn Source, dir.as_str()))
    }

    #[cfg(feature = "walk")]
    fn git_ignores(&self, dir: &str) -> crate::GitIgnores {
        self.find_git_ignores(dir)
    }

    #[cfg(feature = "walk")]
    fn git_tracked(&self, dir: &str) -> Result<crate::git::Tracked, FileError> {
        self.find_git_tracked(dir)
    }

    fn exists(&self, path: &str) -> Result<bool, FileError> {
        Ok(self.locate_file(path)?.is_some())
    }

    fn modified(&self, path: &str) -> Result<Option<SystemTime>, FileError> {
        Ok(self.locate_file(path)?.and_then(|metadata| metadata.modified().ok()))
    }

    fn location(&self) -> Option<&Path> {
        Some(&self.root)
    }
}

pub(super) enum Access {
    Read,
    /// Find the file without opening its content.
    Locate,
}

impl Disk {
    fn entries(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        let failed = |cause| FileError::io(dir, cause);
        let entries = match self.open_without_links(dir, Access::Locate) {
            Some(Ok(_)) => fs::read_dir(self.root.join(path::normalize(dir)?)),
            Some(Err(error)) => Err(error),
            None => fs::read_dir(self.resolve(dir)?),
        };
        let Some(entries) = unless_absent(entries).map_err(failed)? else {
            return Ok(Vec::new());
        };
        let entries = entries.filter_map(|entry| {
            unless_absent(entry.and_then(|entry| self.describe(dir, &entry))).transpose()
        });
        entries.collect::<Result<_, _>>().map_err(failed)
    }

    fn describe(&self, dir: &str, entry: &DirEntry) -> io::Result<Entry> {
        let skipped = |name, reason| {
            let (kind, is_skipped_folder) = (EntryKind::Skipped(reason), entry.path().is_dir());
            Ok(Entry { name, kind, target: None, is_skipped_folder })
        };
        let name = match entry.file_name().into_string() {
            Ok(name) => name,
            Err(name) => {
                return skipped(
                    name.to_string_lossy().into_owned(),
                    "its name is not valid Unicode",
                );
            }
        };
        let (mut file_type, mut target) = (entry.file_type()?, None);
        if file_type.is_symlink() {
            let resolved = match self.resolve(&path::join(dir, &name)) {
                Ok(resolved) => resolved,
                Err(FileError::OutsideRoot { .. }) => {
                    return skipped(name, "it links outside the root");
                }
                Err(_) => return skipped(name, "it is a link that loops or cannot be followed"),
            };
            let Ok(metadata) = resolved.metadata() else {
                return skipped(name, "it links to nothing");
            };
            let parts =
                resolved.iter().skip(self.root.iter().count()).map(|part| part.to_string_lossy());
            target = Some(parts.collect::<Vec<_>>().join("/"));
            file_type = metadata.file_type();
        }
        match file_type {
            _ if file_type.is_dir() => Ok(Entry { target, ..Entry::dir(name) }),
            _ if file_type.is_file() => Ok(Entry { target, ..Entry::file(name) }),
            _ => skipped(name, "it is not a regular file"),
        }
    }

    fn locate_file(&self, path: &str) -> Result<Option<Metadata>, FileError> {
        let metadata = match self.open_without_links(path, Access::Locate) {
            Some(file) => file.and_then(|file| file.metadata()),
            None => self.resolve(path)?.metadata(),
        };
        let metadata = unless_absent(metadata).map_err(|cause| FileError::io(path, cause))?;
        Ok(metadata.filter(Metadata::is_file))
    }

    pub(super) fn open_file(&self, path: &str) -> Result<Option<(File, Metadata)>, FileError> {
        let failed = |cause| FileError::io(path, cause);
        let not_regular = || failed(io::Error::other("not a regular file"));
        let file = match self.open_without_links(path, Access::Read) {
            Some(file) => file,
            None => {
                let resolved = self.resolve(path)?;
                // Opening a named pipe would wait for its writer.
                if resolved.metadata().is_ok_and(|metadata| !metadata.is_file()) {
                    return Err(not_regular());
                }
                File::open(resolved)
            }
        };
        let Some(file) = unless_absent(file).map_err(failed)? else {
            return Ok(None);
        };
        let metadata = file.metadata().map_err(failed)?;
        if metadata.is_file() { Ok(Some((file, metadata))) } else { Err(not_regular()) }
    }

    /// Opens `path` in one system call if no symlink is on it; resolving takes one for each part.
    /// `None` means that the caller must resolve it.
    #[cfg(target_os = "linux")]
    pub(super) fn open_without_links(
        &self,
        path: &str,
        access: Access,
    ) -> Option<io::Result<File>> {
        use rustix::fs::{CWD, Mode, OFlags, ResolveFlags, openat2};

        let flags = match access {
            Access::Read => OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NONBLOCK | OFlags::NOCTTY,
            Access::Locate => OFlags::PATH | OFlags::CLOEXEC,
        };
        let full = self.root.join(path::normalize(path).ok()?);
        match openat2(CWD, full, flags, Mode::empty(), ResolveFlags::NO_SYMLINKS) {
            Ok(file) => Some(Ok(file.into())),
            Err(error @ rustix::io::Errno::NOENT) => Some(Err(error.into())),
            Err(_) => None,
        }
    }

    #[cfg(not(target_os = "linux"))]
    fn open_without_links(&self, _: &str, _: Access) -> Option<io::Result<File>> {
        None
    }
}

fn read_all(
    path: &str,
    file: &File,
    metadata: &Metadata,
    max_bytes: u64,
) -> Result<Vec<u8>, FileError> {
    let too_large = || FileError::TooLarge { path: path.to_owned(), limit: max_bytes };
    let len = usize::try_from(metadata.len())
        .ok()
        .filter(|_| metadata.len() <= max_bytes)
        .ok_or_else(too_large)?;
    let mut bytes = Vec::new();
    bytes
        .try_reserve_exact(len.saturating_add(1))
        .map_err(|cause| FileError::io(path, cause.into()))?;
    // The file may have grown since its length was taken.
    file.take(max_bytes.saturating_add(1))
        .read_to_end(&mut bytes)
        .map_err(|cause| FileError::io(path, cause))?;
    if bytes.len() as u64 > max_bytes { Err(too_large()) } else { Ok(bytes) }
}

fn unless_absent<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if is_absent(&error) => Ok(None),
        result => result.map(Some),
    }
}
