//! The repo that a ticket's owner stands for.

use foldhash::HashMap;
use orienteer_search::words;
use plaintext::path;

use crate::Repo;
use crate::registry::discovery;

/// The repo of each name, folder and team. A team or a folder's name that several share has none.
pub(super) struct OwnerNames<'a>(HashMap<String, Option<&'a str>>);

impl<'a> OwnerNames<'a> {
    pub(super) fn new(repos: &'a [Repo]) -> Self {
        let mut owners = HashMap::default();
        for repo in repos {
            for team in repo.teams() {
                let entry = owners.entry(words::fold(team).into_owned());
                entry.and_modify(|one| *one = None).or_insert(Some(&*repo.name));
            }
        }
        let mut folders = HashMap::default();
        for repo in repos {
            let folder = words::fold(&repo.folder().unwrap_or_default()).into_owned();
            let entry = folders.entry(path::file_name(&folder).to_owned());
            entry.and_modify(|one| *one = None).or_insert(Some(&*repo.name));
        }
        owners.extend(folders);
        owners.extend(repos.iter().filter_map(|repo| {
            Some((words::fold(&repo.folder()?).into_owned(), Some(&*repo.name)))
        }));
        owners.extend(
            repos.iter().map(|repo| (words::fold(&repo.name).into_owned(), Some(&*repo.name))),
        );
        owners.remove("");
        Self(owners)
    }

    pub(super) fn repo(&self, owner: &str) -> Option<&'a str> {
        let found = |name: &str| self.0.get(name).copied().flatten();
        let as_folder = || found(&path::normalize(&words::fold(owner)).ok()?);
        found(&words::fold(owner)).or_else(as_folder).or_else(|| found(&discovery::slug(owner)))
    }
}
