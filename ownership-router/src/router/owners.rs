//! The owners of paths, with a router and without one.

use std::path::Path;
use std::sync::{Arc, PoisonError};

use plaintext::{Disk, Source, path};

use super::Router;
use crate::owners::lookup::Lookup;
use crate::owners::{self, Ownership};
use crate::registry::repo::by_folder;
use crate::registry::{self, discovery};
use crate::{Options, Repo, Result, Routing};

/// Says which repo a path is in and which teams own it. It needs no registry.
///
/// Each call reads the files that it needs, once, so an answer is never stale.
///
/// ```
/// use ownership_router::{Memory, Options, Owners};
///
/// let files = Memory::new()
///     .with(".github/CODEOWNERS", "* @shop/all\n/kiln/ @shop/firing\n")
///     .with("kiln/README.md", "# Kiln");
/// let found = Owners::load(files, &Options::new())?.of("kiln/src/cone.rs")?;
/// assert_eq!(found.repo.as_deref(), Some("kiln"));
/// assert_eq!(found.owners, ["@shop/firing"]);
/// # Ok::<(), ownership_router::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Owners {
    source: Arc<dyn Source>,
    options: Options,
}

impl Owners {
    /// The owners in the workspace at `root`.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Self::load(Disk::open(root)?, &Options::new())
    }

    /// The owners in any workspace.
    pub fn load(source: impl Source + 'static, options: &Options) -> Result<Self> {
        source.list("")?;
        Ok(Self { source: Arc::new(source), options: options.clone() })
    }

    /// Who owns `path`, a file or folder relative to the workspace. It need not exist.
    ///
    /// CODEOWNERS decides if a line matches; otherwise the nearest catalog file; otherwise the
    /// repo's team in the registry.
    pub fn of(&self, path: &str) -> Result<Ownership> {
        self.options.limits().check_query(path)?;
        path::normalize(path)?;
        Ok(self.of_each([path])?.pop().unwrap_or_default())
    }

    /// [`of`](Self::of) for many paths. A path that leaves the workspace has no owner and a warning.
    pub fn of_each(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<Ownership>> {
        let (source, options) = (&*self.source, &self.options);
        let mut lookup = Lookup::new(source, options);
        let registry = registry::read(source, options.limits(), &mut lookup.warnings)?;
        let mut repos = registry.map(|file| file.repos).unwrap_or_default();
        let others = super::unregistered(source, &repos, options, &mut lookup.warnings)?;
        let repo =
            |folder: discovery::Folder| Repo { path: folder.path, ..Repo::new(&folder.name) };
        repos.extend(others.into_iter().map(repo));
        let folders = by_folder(&repos);
        owners::of_each(paths, &|dir| Some(&repos[*folders.get(dir)?]), &mut lookup)
    }
}

impl Router {
    /// Who owns each of `paths`, as [`Owners::of_each`] says, among this router's repos.
    ///
    /// # Errors
    ///
    /// If a CODEOWNERS file cannot be read.
    pub fn owners_of(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<Ownership>> {
        let mut lookup = Lookup::new(self.source(), self.options());
        owners::of_each(paths, &|dir| self.repo_at(dir), &mut lookup)
    }

    fn repo_at(&self, dir: &str) -> Option<&Repo> {
        let folders = self.snapshot.registry.folders.get_or_init(|| by_folder(self.repos()));
        Some(&self.repos()[*folders.get(dir)?])
    }

    /// The owners of a routing's files and of its candidates' folders. The files that name owners
    /// are read once for each refresh, as they would cost more than the routing.
    fn owners_in(&self, routing: &Routing) -> Result<[Vec<Ownership>; 2]> {
        let mut known = self.owner_files.lock().unwrap_or_else(PoisonError::into_inner);
        let mut lookup = Lookup::new(self.source(), self.options());
        lookup.known = std::mem::take(&mut known);
        let mut decide = |path: Option<String>, is_folder| match path {
            Some(path) => owners::decide(path, is_folder, &|dir| self.repo_at(dir), &mut lookup),
            None => Ok(Ownership::default()),
        };
        let files = routing.files.iter().map(|file| decide(Some(file.path.clone()), false));
        let files = files.collect::<Result<_>>()?;
        let folders = routing.candidates.iter().map(|one| self.repo(&one.name)?.folder());
        let folders = folders.map(|folder| decide(folder, true)).collect::<Result<_>>()?;
        *known = lookup.known;
        Ok([files, folders])
    }

    /// Gives the files their owners, and each candidate those of its best file. A team that the
    /// catalog or a person gave the repo stands.
    pub(super) fn add_owners(&self, routing: &mut Routing) {
        // A scan has said what is wrong with the files that name owners, and so does `Owners`.
        let Ok([of_files, of_folders]) = self.owners_in(routing) else { return };
        for (file, found) in routing.files.iter_mut().zip(&of_files) {
            file.owners.clone_from(&found.owners);
        }
        for (candidate, of_folder) in routing.candidates.iter_mut().zip(&of_folders) {
            let of_file = of_files.iter().find(|file| file.repo.as_ref() == Some(&candidate.name));
            if candidate.owners.is_empty() || candidate.owners == of_folder.owners {
                let found = of_file.filter(|file| !file.owners.is_empty()).unwrap_or(of_folder);
                candidate.owners.clone_from(&found.owners);
            }
        }
    }
}
