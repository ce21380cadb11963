//! Which folders a scan reads, given what the registry holds already.

use foldhash::{HashMap, HashSet};
use orienteer_search::words;
use plaintext::{Source, Warning, path};

use super::Registry;
use crate::registry::discovery::{Discovery, Folder, Mode};
use crate::registry::layout::{CONFIG, REGISTRY};
use crate::scan::members;
use crate::{Error, Options, Result};

/// How many components the advice to adopt them names.
const NAMED: usize = 8;

impl Registry<'_> {
    /// The folders to scan: those that discovery finds, and those that someone registered elsewhere.
    pub(in crate::scan) fn folders_to_scan(
        &mut self,
        source: &dyn Source,
        fallback: Option<Folder>,
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Folder>> {
        self.absent = self.find_absent(source, options);
        if self.absent.lacks_registry && fallback.is_none() {
            let reason = "is not checked out; run `git sparse-checkout add .repo-orchestrator`";
            return Err(Error::invalid(REGISTRY, reason));
        }
        let mut discovered = self.discover(source, options, warnings)?;
        // What is left of a project may look like another layout.
        let is_partial = !self.absent.sparse.is_empty();
        let absent = self.absent_folders();
        discovered.retain(|folder| !absent.iter().any(|dir| path::is_within(dir, &folder.path)));
        let paths: HashSet<&str> = discovered.iter().map(|folder| &*folder.path).collect();
        let mut folders = Vec::new();
        for repo in &self.repos {
            let Some(path) = repo.folder() else { continue };
            if self.absent.has(&repo.name) {
                continue;
            }
            let record = self.state.repos.get(&repo.name);
            let is_chosen = repo.user_edited || record.is_none_or(|record| record.adopted);
            let exists = || source.list(&path).is_ok_and(|entries| !entries.is_empty());
            if !paths.contains(&*path) && is_chosen && exists() {
                self.elsewhere.insert(repo.name.clone());
            }
            if paths.contains(&*path)
                || self.elsewhere.contains(&repo.name)
                || (is_partial && exists())
            {
                folders.push(Folder { name: repo.name.clone(), path });
            }
        }
        let absent = self.repos.iter().map(|repo| &repo.name).filter(|name| self.absent.has(name));
        let names = folders.iter().map(|folder| &folder.name).chain(absent);
        let names: HashSet<_> = names.map(|name| words::fold(name).into_owned()).collect();
        let taken: HashSet<_> = folders
            .iter()
            .flat_map(|folder| path::steps(&folder.path).chain([&*folder.path]))
            .collect();
        let spelling: HashMap<_, _> =
            self.repos.iter().map(|r| (words::fold(&r.name), &r.name)).collect();
        let mut new = discovered;
        new.retain(|folder| !taken.contains(&*folder.path));
        let mut used: HashSet<_> = new.iter().map(|folder| folder.name.clone()).collect();
        for mut folder in new {
            // A name that we made up can as well be another.
            if names.contains(&folder.name) && folder.name != path::file_name(&folder.path) {
                let mut numbered = (2..).map(|number| format!("{}-{number}", folder.name));
                let is_free =
                    |name: &String| !spelling.contains_key(&**name) && used.insert(name.clone());
                folder.name = numbered.find(is_free).unwrap_or_default();
            }
            if names.contains(&folder.name) {
                let message =
                    format!("another folder is registered as `{}`; rename one", folder.name);
                warnings.push(Warning::skip("duplicate-repo", folder.path, message));
            } else {
                // An entry whose folder has moved follows it.
                let name = spelling.get(&*folder.name).map_or(folder.name, |name| (*name).clone());
                folders.push(Folder { name, path: folder.path });
            }
        }
        if folders.is_empty() && self.repos.is_empty() {
            folders.push(fallback.ok_or(Error::NoRepos)?);
        }
        Ok(folders)
    }

    /// A first scan lays a monorepo out by its components. Later scans keep the layout that they find.
    fn discover(
        &mut self,
        source: &dyn Source,
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Folder>> {
        let discovery = Discovery::new(source, &self.repos, options, warnings)?;
        if !discovery.config.is_open() {
            return discovery.folders(warnings);
        }
        // Some members are named in other members' manifests.
        let recorded = self.state.members.clone().filter(|_| !self.absent.sparse.is_empty());
        let members = recorded.unwrap_or_else(|| members::read(source, self.limits, warnings));
        let Some(components) = discovery.components(&members, warnings)? else {
            return discovery.folders(warnings);
        };
        let registered = &discovery.registered;
        let new: Vec<_> = components.iter().filter(|one| !registered.contains(&one.path)).collect();
        // A first scan that was cut short leaves its registry and no record.
        let is_unrecorded =
            !self.state.exists() && new.is_empty() && registered.len() == components.len();
        if self.repos.is_empty()
            || self.state.members.is_some()
            || discovery.config.mode == Mode::Components
            || is_unrecorded
        {
            self.state.members = Some(members);
            return Ok(components);
        }
        let deeper: Vec<_> =
            new.iter().map(|one| &*one.path).filter(|path| path.contains('/')).collect();
        if !deeper.is_empty() {
            let rest = deeper.len().saturating_sub(NAMED);
            let more = if rest > 0 { format!(" and {rest} more") } else { String::new() };
            let message = format!(
                "keeps its layout, though a first scan would find the components {}{more}; to adopt \
                 them, write {{\"discovery\": {{\"mode\": \"components\"}}}} in {CONFIG}, or set \
                 `discovery.root` there to choose for yourself (\".\" keeps this layout)",
                deeper[..deeper.len() - rest].join(", "),
            );
            warnings.push(Warning::new("other-layout", REGISTRY, message));
        }
        discovery.folders(warnings)
    }
}
