//! Finding the files that speak about a path, and reading each of them once.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use plaintext::{FileError, Source, Text, Warning, path};

use super::catalog::{self, Entity};
use super::codeowners::{CodeOwners, Dialect};
use super::rule::OwnerRule;
use crate::Options;
use crate::registry::discovery::slug;
use crate::registry::layout::{CATALOG_FILES, upward};

/// In the order in which the hosts look. GitHub reads the first three, and GitLab the last three.
const PLACES: [&str; 4] =
    [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

pub(crate) struct Lookup<'a> {
    pub(super) source: &'a dyn Source,
    pub(super) options: &'a Options,
    pub(crate) known: Known,
    /// The catalog files that must not count.
    pub(crate) hides: &'a dyn Fn(&str) -> bool,
    pub(crate) warnings: Vec<Warning>,
}

/// What has been read so far.
#[derive(Default)]
pub(crate) struct Known {
    /// By folder. `None` is the root of the git repository around the workspace.
    codeowners: HashMap<Option<String>, Option<Arc<(String, CodeOwners)>>>,
    /// Whether each folder has `.git`.
    clones: HashMap<String, bool>,
    catalogs: HashMap<String, Option<Arc<Catalog>>>,
}

pub(crate) struct Catalog {
    entities: Vec<Entity>,
    /// Components, by the repo name that they would have.
    components: HashMap<String, usize>,
    /// Components that a `Location` led to, by the folder of their file.
    located: HashMap<String, usize>,
    /// The first entity with an owner; a component if there is one.
    main: Option<usize>,
    has_one_owner: bool,
}

impl<'a> Lookup<'a> {
    pub(crate) fn new(source: &'a dyn Source, options: &'a Options) -> Self {
        Self { source, options, known: Known::default(), hides: &|_| false, warnings: Vec::new() }
    }

    /// The lines that decide `path`, which ends with `/` if it is a folder.
    ///
    /// A host reads only the file at a repository's root, so that comes first. A file in a plain
    /// folder decides only what the root's leaves open.
    pub(crate) fn codeowners(
        &mut self,
        path: &str,
        repo_folder: &str,
    ) -> Result<Vec<OwnerRule>, FileError> {
        let is_checkout = self.is_clone("");
        let git_root = self.options.git_root.as_ref().filter(|_| !is_checkout);
        let mut clone = upward(repo_folder).find(|dir| !dir.is_empty() && self.is_clone(dir));
        // Where nothing has `.git`, a host's folder marks the copy of a repository.
        if clone.is_none() && !is_checkout && git_root.is_none() {
            let own = self.codeowners_in(Some(repo_folder))?;
            let is_hosts = |file: &str| path::file_name(path::parent(file)).starts_with(".git");
            clone = own.is_some_and(|own| is_hosts(&own.0)).then_some(repo_folder);
        }
        let dirs = clone.map(Some).into_iter().chain(git_root.map(|_| None));
        for dir in dirs.chain([Some(""), Some(repo_folder)]) {
            let Some(found) = self.codeowners_in(dir)? else { continue };
            let (file, codeowners) = &*found;
            let rules = match (dir, git_root) {
                (None, Some((_, workspace))) => {
                    codeowners.deciding_rules(&format!("{workspace}/{path}"))
                }
                _ => codeowners.deciding_rules(&path[dir.map_or(0, str::len)..]),
            };
            let cite = |rule: &super::codeowners::Rule| OwnerRule {
                file: file.clone(),
                line: Some(rule.line()),
                pattern: Some(
                    [if rule.is_exclusion() { "!" } else { "" }, rule.pattern()].concat(),
                ),
                section: codeowners.section_of(rule).map(|section| section.name().to_owned()),
                owners: rule.owners().to_vec(),
            };
            if !rules.is_empty() {
                return Ok(rules.into_iter().map(cite).collect());
            }
        }
        Ok(Vec::new())
    }

    /// The owner in the nearest catalog file that names one, from `start` upward.
    pub(crate) fn catalog_owner(&mut self, start: &str, repo: &str) -> Option<OwnerRule> {
        upward(start).find_map(|dir| {
            let catalog = self.catalog_in(dir)?;
            // A file at the root often lists every component of the workspace.
            let main = catalog.main.filter(|_| !dir.is_empty() || catalog.has_one_owner);
            let entity = catalog.about(repo, start).or(main.map(|main| &catalog.entities[main]))?;
            let owners: Vec<_> = entity.owners().map(str::to_owned).collect();
            let line = entity.field("spec", "owner").map(|node| node.line());
            let file = entity.file.clone();
            (!owners.is_empty()).then_some(OwnerRule { file, line, owners, ..OwnerRule::default() })
        })
    }

    /// A catalog file that cannot be read costs a warning.
    pub(crate) fn catalog_in(&mut self, dir: &str) -> Option<Arc<Catalog>> {
        if let Some(known) = self.known.catalogs.get(dir) {
            return known.clone();
        }
        let (source, limits, warnings) = (self.source, self.options.limits(), &mut self.warnings);
        let catalog = CATALOG_FILES.into_iter().find_map(|name| {
            let file = path::join(dir, name);
            let entities =
                Text::read(source, &file, limits.note_bytes, warnings).and_then(|text| {
                    text.map(|text| catalog::load(source, &text, limits, warnings)).transpose()
                });
            let entities = entities.map_err(|e| warnings.push(Warning::skipped(&file, &e)));
            let mut entities = entities.ok()??;
            entities.retain(|entity| !(self.hides)(&entity.file));
            Some(Arc::new(Catalog::new(dir, entities)))
        });
        self.known.catalogs.insert(dir.to_owned(), catalog.clone());
        catalog
    }

    fn is_clone(&mut self, dir: &str) -> bool {
        *self.known.clones.entry(dir.to_owned()).or_insert_with(|| is_clone(self.source, dir))
    }

    /// A file that cannot be read is an error the first time, and absent from then on.
    fn codeowners_in(
        &mut self,
        dir: Option<&str>,
    ) -> Result<Option<Arc<(String, CodeOwners)>>, FileError> {
        let key = dir.map(str::to_owned);
        if let Some(known) = self.known.codeowners.get(&key) {
            return Ok(known.clone());
        }
        self.known.codeowners.insert(key.clone(), None);
        let options = self.options;
        let (source, dir, up) = match (dir, &options.git_root) {
            (None, Some((root, workspace))) => {
                (&**root, "", "../".repeat(workspace.split('/').count()))
            }
            _ => (self.source, dir.unwrap_or_default(), String::new()),
        };
        let entries = source.list(dir)?;
        let holds = |name: &str| entries.iter().any(|entry| entry.name == name);
        let is_on_gitlab = (holds(".gitlab-ci.yml") || holds(".gitlab")) && !holds(".github");
        let places = match options.dialect {
            Some(Dialect::GitHub) => &PLACES[..3],
            Some(Dialect::GitLab) => &PLACES[1..],
            None => &PLACES[..],
        };
        // `docs/CODEOWNERS` speaks for the folder above, unless `docs` is a clone.
        let is_docs = path::file_name(dir) == "docs" && !holds(".git");
        for &place in places {
            if !holds(place.split('/').next().unwrap_or(place))
                || (is_docs && place == "CODEOWNERS")
            {
                continue;
            }
            let file = path::join(dir, place);
            let Some(bytes) = source.read(&file, options.limits().note_bytes)? else { continue };
            let file = format!("{up}{file}");
            let text = Text::decode(&file, bytes, &mut self.warnings)?;
            text.refuse_conflict_markers()?;
            let parsed = match options.dialect.or(is_on_gitlab.then_some(Dialect::GitLab)) {
                Some(dialect) => CodeOwners::parse_as(&file, text.as_str(), dialect),
                None => CodeOwners::parse(&file, text.as_str()),
            };
            self.warnings.extend_from_slice(parsed.warnings());
            let found = Some(Arc::new((file, parsed)));
            self.known.codeowners.insert(key, found.clone());
            return Ok(found);
        }
        Ok(None)
    }
}

impl Catalog {
    /// `entities` are those of the catalog file in `dir`.
    fn new(dir: &str, entities: Vec<Entity>) -> Self {
        let numbered = || entities.iter().enumerate();
        let all_components = || numbered().rev().filter(|(_, entity)| entity.is("component"));
        let components: HashMap<_, _> =
            all_components().map(|(index, entity)| (slug(entity.name()), index)).collect();
        let located = all_components()
            .map(|(index, entity)| (path::parent(&entity.file).to_owned(), index))
            .filter(|(folder, _)| folder != dir && path::is_within(folder, dir))
            .collect();
        // What the root's `Location` finds in a folder does not speak for the whole workspace.
        let speaks = |entity: &Entity| !dir.is_empty() || !entity.file.contains('/');
        // The owner of an API or a system does not stand in for that of a component.
        let main = numbered().position(|(_, entity)| {
            speaks(entity)
                && entity.owners().next().is_some()
                && (components.is_empty() || entity.is("component"))
        });
        let owners = entities.iter().filter(|entity| speaks(entity)).flat_map(Entity::owners);
        let teams: HashSet<_> = owners.map(|owner| catalog::split_reference(owner).1).collect();
        Self { has_one_owner: teams.len() == 1, entities, components, located, main }
    }

    /// The component that is named after `repo`, or else whose file is nearest above `dir`.
    pub(crate) fn about(&self, repo: &str, dir: &str) -> Option<&Entity> {
        let located = || upward(dir).find_map(|dir| self.located.get(dir));
        self.components.get(repo).or_else(located).map(|&index| &self.entities[index])
    }
}

pub(crate) fn is_clone(source: &dyn Source, dir: &str) -> bool {
    source.list(dir).is_ok_and(|entries| entries.iter().any(|entry| entry.name == ".git"))
}

/// What decides owners besides the workspace's own files, as a value that changes with it.
#[cfg(feature = "scan")]
pub(crate) fn outside_inputs(options: &Options) -> String {
    let at_git_root = options.git_root.as_ref().map(|(root, workspace)| {
        let mut names: Vec<_> =
            root.list("").unwrap_or_default().into_iter().map(|e| e.name).collect();
        names.retain(|name| name.starts_with(".git"));
        names.sort_unstable();
        (workspace, names, root.versions(&PLACES.map(str::to_owned)))
    });
    format!("{:?} {at_git_root:?}", options.dialect)
}
