//! Which knowledge folder a project means. Every command, tool and hook asks here.

use std::fmt;
use std::path::{Path, PathBuf};

use jiff::civil::Date;
use knowledge_index::{Added, Config, NewNote, Options};
use plaintext::{Disk, Memory, ReadOptions, SharedStore, Warning};
use serde::Serialize;

use super::{Error, Result, Settings};

/// Finds a project's knowledge folder: the one that the caller names, else the project's own, else
/// the user's.
///
/// ```
/// use orienteer_tools::{Disk, KnowledgeFinder, Settings};
///
/// let project = Disk::open("../examples/pottery")?;
/// let folder = KnowledgeFinder::new(&project, &Settings::load(&project)?).find()?;
/// assert!(folder.path().ends_with("pottery/knowledge"));
/// # Ok::<(), orienteer_tools::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct KnowledgeFinder {
    project: SharedStore,
    settings: Settings,
    read: ReadOptions,
    named: Option<PathBuf>,
    home: Option<PathBuf>,
    granted: Vec<PathBuf>,
}

/// A knowledge folder, and how to read it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KnowledgeFolder {
    pub(super) store: SharedStore,
    /// The project's settings for it, and the caller's grants.
    pub options: Options,
}

/// A saved note, and the folder that it went to.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Remembered {
    /// The note.
    #[serde(flatten)]
    pub note: Added,
    /// The knowledge folder, from the project's root if it lies inside.
    pub folder: PathBuf,
    /// The user's own folder, if this project used it until now. The new folder takes its place.
    pub no_longer_searched: Option<PathBuf>,
}

impl KnowledgeFinder {
    /// A finder that looks only in the project.
    pub fn new(project: &Disk, settings: &Settings) -> Self {
        Self::on(SharedStore::new(project.clone()), settings)
    }

    pub(super) fn on(project: SharedStore, settings: &Settings) -> Self {
        let (settings, read) = (settings.clone(), ReadOptions::new());
        Self { project, settings, read, named: None, home: None, granted: Vec::new() }
    }

    /// Uses this folder, whatever the project says.
    #[must_use]
    pub fn named(self, folder: impl Into<PathBuf>) -> Self {
        Self { named: Some(folder.into()), ..self }
    }

    /// Grants the user's own knowledge folder under `home`, for a project that has none.
    #[must_use]
    pub fn user_folders(self, home: impl Into<PathBuf>) -> Self {
        Self { home: Some(home.into()), ..self }
    }

    /// Lets team-shared notes be loaded from these folders, besides the project.
    #[must_use]
    pub fn allow_roots(mut self, roots: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        self.granted.extend(roots.into_iter().map(Into::into));
        self
    }

    /// Sets the limits, threads and progress reports.
    #[must_use]
    pub fn read(self, read: ReadOptions) -> Self {
        Self { read, ..self }
    }

    /// The folder to read.
    ///
    /// # Errors
    ///
    /// [`Error::NoKnowledgeFolder`] if there is none, and another if the one that is named or set
    /// cannot be opened.
    pub fn find(&self) -> Result<KnowledgeFolder> {
        if let Some(store) = self.named_or_own()? {
            return Ok(self.of_project(store));
        }
        let (folder, config) = self.users()?.ok_or(Error::NoKnowledgeFolder)?;
        let store = self.project.open_folder(&folder).map_err(Error::BadUserFolder)?;
        // Its notes are about many projects, so their `paths` are not checked against this one.
        Ok(KnowledgeFolder { options: self.options(&store).config(config), store })
    }

    /// Saves a note in the folder that is named, else in the project's, which is made if need be.
    /// The user's own folder is written only if it is named, or is itself the project.
    ///
    /// # Errors
    ///
    /// Those of [`find`](Self::find) and of [`Added::run`]. A note that is refused makes no folder.
    pub fn remember(&self, note: &NewNote, today: Date) -> Result<Remembered> {
        let root = self.project.place("");
        let own = self.settings.knowledge_name();
        let users = self.users().ok().flatten();
        let users_path = users.as_ref().and_then(|(folder, _)| folder.canonicalize().ok());
        let mut no_longer_searched = None;
        let folder = if self.named.is_some() || self.project.is_dir(own) {
            let mut folder = self.find()?;
            // Named or not, the note must land in the scope that other projects read there.
            if let Some((_, config)) = users.filter(|_| users_path == Some(folder.path())) {
                folder.options = folder.options.config(config);
            }
            folder
        } else if self.settings.knowledge.is_none() && users_path.as_ref() == Some(&root) {
            self.find()?
        } else {
            // A trial in memory, so that a refusal leaves no empty folder to hide the user's own.
            let empty = SharedStore::new(Memory::new()).make_subfolder(own);
            let empty = empty.map_err(Error::BadKnowledgeFolder)?;
            Added::plan(&empty, &self.options(&empty), note, today)?;
            no_longer_searched = users_path.filter(|_| self.settings.knowledge.is_none());
            self.of_project(self.project.make_subfolder(own).map_err(Error::BadKnowledgeFolder)?)
        };
        let note = Added::run(&folder.store, &folder.options, note, today)?;
        let path = folder.path();
        let inside = path.strip_prefix(&root).ok().filter(|inside| *inside != "");
        Ok(Remembered { note, folder: inside.unwrap_or(&path).to_owned(), no_longer_searched })
    }

    fn named_or_own(&self) -> Result<Option<SharedStore>> {
        if let Some(folder) = &self.named {
            return self.project.open_folder(folder).map(Some).map_err(Error::BadNamedFolder);
        }
        let own =
            self.settings.knowledge_path(&self.project).map(|dir| self.project.subfolder(dir));
        own.transpose().map_err(Error::BadKnowledgeFolder)
    }

    fn users(&self) -> Result<Option<(PathBuf, Config)>> {
        match self.home.as_deref().map(Config::discover) {
            None | Some(Err(knowledge_index::Error::NotConfigured { .. })) => Ok(None),
            Some(found) => Ok(Some(found?)),
        }
    }

    fn of_project(&self, store: SharedStore) -> KnowledgeFolder {
        KnowledgeFolder { options: self.options(&store).project(self.project.clone()), store }
    }

    fn options(&self, folder: &impl plaintext::Source) -> Options {
        let mut options = self.settings.notes_options(folder).read(self.read.clone());
        // The index names a team-shared note by its path from the user's home.
        let Some(home) = self.home.as_deref().and_then(|home| home.canonicalize().ok()) else {
            return options;
        };
        let others = self.granted.iter().filter_map(|root| Disk::open(root).ok());
        for disk in self.project.as_disk().cloned().into_iter().chain(others) {
            if let Some(below) = disk.root().strip_prefix(&home).ok().and_then(Path::to_str) {
                options = options.grant(format!("~/{}", below.replace('\\', "/")), disk);
            }
        }
        options
    }
}

impl KnowledgeFolder {
    /// Its files, if the project is on disk.
    pub fn disk(&self) -> Option<&Disk> {
        self.store.as_disk()
    }

    /// Where it is: absolute on disk, else from the project's root.
    pub fn path(&self) -> PathBuf {
        self.store.place("")
    }
}

impl Remembered {
    /// What may need a second look.
    pub fn warnings(&self) -> &[Warning] {
        self.note.warnings()
    }
}

impl fmt::Display for Remembered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\nKnowledge folder: {}", self.note, self.folder.display())?;
        self.no_longer_searched.iter().try_for_each(|folder| {
            write!(
                f,
                "\nIt is new, so your own folder {} is no longer searched here.",
                folder.display()
            )
        })
    }
}
