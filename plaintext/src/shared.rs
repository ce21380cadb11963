//! Any [`Store`] behind one type, for code that cannot be generic over it.

use std::any::Any;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::{Changes, Disk, Entry, FileError, Source, Store, Version, path};

/// A store of any type, cheap to clone. Its writes take the lock of the store inside.
#[derive(Clone, Debug)]
pub struct SharedStore(Arc<dyn DynStore>);

impl SharedStore {
    /// Wraps `store`.
    pub fn new(store: impl Store + 'static) -> Self {
        Self(Arc::new(store))
    }

    /// The store as a folder on disk, if it is one.
    pub fn as_disk(&self) -> Option<&Disk> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// The name to show for `path`: absolute on disk, else relative to the outermost root.
    pub fn place(&self, path: &str) -> PathBuf {
        match (self.as_disk(), (&*self.0 as &dyn Any).downcast_ref::<Subfolder>()) {
            (Some(disk), _) if path.is_empty() => disk.root().to_owned(),
            (Some(disk), _) => disk.root().join(path),
            (_, Some(Subfolder { store, dir })) => store.place(&path::join(dir, path)),
            _ => path.into(),
        }
    }

    /// Whether there is a folder at `dir`.
    pub fn is_dir(&self, dir: &str) -> bool {
        match self.as_disk() {
            Some(disk) => disk.root().join(dir).is_dir(),
            None => self.list(dir).is_ok_and(|entries| !entries.is_empty()),
        }
    }

    /// The folder `dir` as a root of its own. It must exist.
    pub fn subfolder(&self, dir: &str) -> Result<Self, FileError> {
        if let Some(disk) = self.as_disk() {
            return disk.subfolder(dir).map(Self::new);
        }
        let dir = path::normalize(dir)?;
        if !self.is_dir(&dir) {
            return Err(FileError::io(dir, ErrorKind::NotFound.into()));
        }
        Ok(Self::new(Subfolder { store: self.clone(), dir }))
    }

    /// The same, making the folder if it is not there. The one above it must be.
    pub fn make_subfolder(&self, dir: &str) -> Result<Self, FileError> {
        let dir = path::normalize(dir)?;
        let Some(disk) = self.as_disk() else {
            return Ok(Self::new(Subfolder { store: self.clone(), dir }));
        };
        disk.refuse_if_off_limits()?;
        let folder = disk.subfolder(path::parent(&dir))?.root().join(path::file_name(&dir));
        match std::fs::create_dir(folder) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                Err(FileError::io(dir, error))
            }
            _ => self.subfolder(&dir),
        }
    }

    /// A folder on disk, anywhere, with what this store was granted.
    pub fn open_folder(&self, folder: &Path) -> Result<Self, FileError> {
        let open = |disk: &Disk| disk.open_folder(folder);
        self.as_disk().map_or_else(|| Disk::open(folder), open).map(Self::new)
    }

    pub(crate) fn inner(&self) -> &dyn Source {
        &*self.0
    }
}

impl Store for SharedStore {
    fn apply(&self, changes: &Changes) -> Result<(), FileError> {
        self.0.apply_changes(changes)
    }

    fn update<T, E: From<FileError>>(
        &self,
        mut plan: impl FnMut() -> Result<(T, Changes), E>,
    ) -> Result<(T, Changes), E> {
        // The plan's own types cannot cross the trait object, so its last outcome waits here.
        let mut outcome = Err(FileError::Cancelled.into());
        let applied = self.0.update_with(&mut || {
            outcome = plan();
            outcome.as_ref().map(|(_, changes)| changes.clone()).map_err(|_| Stop::PlanFailed)
        });
        match applied {
            Err(Stop::File(error)) => Err(error.into()),
            Ok(()) | Err(Stop::PlanFailed) => outcome,
        }
    }
}

/// [`Store`] without its generic method.
trait DynStore: Source + Any {
    fn apply_changes(&self, changes: &Changes) -> Result<(), FileError>;
    fn update_with(&self, plan: &mut dyn FnMut() -> Result<Changes, Stop>) -> Result<(), Stop>;
}

enum Stop {
    File(FileError),
    PlanFailed,
}

impl From<FileError> for Stop {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}

impl<S: Store + 'static> DynStore for S {
    fn apply_changes(&self, changes: &Changes) -> Result<(), FileError> {
        self.apply(changes)
    }

    fn update_with(&self, plan: &mut dyn FnMut() -> Result<Changes, Stop>) -> Result<(), Stop> {
        self.update(|| Ok(((), plan()?))).map(drop)
    }
}

#[derive(Debug)]
struct Subfolder {
    store: SharedStore,
    dir: String,
}

impl Subfolder {
    fn outer(&self, path: &str) -> Result<String, FileError> {
        Ok(path::join(&self.dir, &path::normalize(path)?))
    }

    fn outer_changes(&self, changes: &Changes) -> Result<Changes, FileError> {
        changes.iter().map(|change| change.moved(|path| self.outer(path))).collect()
    }
}

impl Source for Subfolder {
    fn enclosing(&self) -> Option<(&dyn Source, &str)> {
        Some((&self.store, &self.dir))
    }

    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        self.store.list(&self.outer(dir)?)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        self.store.read(&self.outer(path)?, max_bytes)
    }

    fn version(&self, path: &str) -> Result<Option<Version>, FileError> {
        self.store.version(&self.outer(path)?)
    }

    fn exists(&self, path: &str) -> Result<bool, FileError> {
        self.store.exists(&self.outer(path)?)
    }

    fn modified(&self, path: &str) -> Result<Option<SystemTime>, FileError> {
        self.store.modified(&self.outer(path)?)
    }
}

impl Store for Subfolder {
    fn apply(&self, changes: &Changes) -> Result<(), FileError> {
        self.store.apply(&self.outer_changes(changes)?)
    }

    fn update<T, E: From<FileError>>(
        &self,
        mut plan: impl FnMut() -> Result<(T, Changes), E>,
    ) -> Result<(T, Changes), E> {
        let (planned, _) = self.store.update(|| {
            let planned = plan()?;
            let outer = self.outer_changes(&planned.1)?;
            Ok::<_, E>((planned, outer))
        })?;
        Ok(planned)
    }
}
