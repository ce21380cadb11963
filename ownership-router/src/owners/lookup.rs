//! Finding the files that speak about a path, and reading each of them once.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use plaintext::{FileError, Limits, Source, Text, Warning, path};

use super::OwnerRule;
use super::catalog::{self, Entity};
use super::codeowners::{CodeOwners, Dialect};
use crate::registry::discovery::slug;

/// GitHub's order, then GitLab's own place.
const GITHUB_FIRST: [&str; 4] =
    [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

pub(crate) struct Lookup<'a> {
    source: &'a dyn Source,
    limits: &'a Limits,
    codeowners: HashMap<String, Option<Rc<(String, CodeOwners)>>>,
    catalogs: HashMap<String, Option<Rc<Catalog>>>,
    pub(crate) warnings: Vec<Warning>,
}

pub(crate) struct Catalog {
    pub(crate) file: String,
    pub(crate) entities: Vec<Entity>,
    /// Components, by the repo name that they would have.
    components: HashMap<String, usize>,
    /// The first entity with an owner; a component if there is one.
    main: Option<usize>,
    has_one_owner: bool,
}

impl<'a> Lookup<'a> {
    pub(crate) fn new(source: &'a dyn Source, limits: &'a Limits) -> Self {
        let (codeowners, catalogs, warnings) = Default::default();
        Self { source, limits, codeowners, catalogs, warnings }
    }

    /// The lines that decide `path`, which ends with `/` if it is a folder: those of its repo's own
    /// CODEOWNERS, or else those of the workspace's.
    pub(crate) fn codeowners(
        &mut self,
        path: &str,
        repo_folder: &str,
    ) -> Result<Vec<OwnerRule>, FileError> {
        for dir in [repo_folder, ""] {
            let Some(found) = self.codeowners_in(dir)? else { continue };
            let (file, codeowners) = &*found;
            let rules = codeowners.deciding_rules(&path[dir.len()..]);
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

    /// The owner in the nearest catalog file that names one, from `dir` upward.
    pub(crate) fn catalog_owner(&mut self, dir: &str, repo: &str) -> Option<OwnerRule> {
        upward(dir).find_map(|dir| {
            let catalog = self.catalog_in(dir)?;
            // A file at the root often lists every component of the workspace.
            let main = catalog.main.filter(|_| !dir.is_empty() || catalog.has_one_owner);
            let entity = catalog.component(repo).or(main.map(|main| &catalog.entities[main]))?;
            let owners: Vec<_> = entity.owners().map(str::to_owned).collect();
            let line = entity.field("spec", "owner").map(|node| node.line());
            let file = catalog.file.clone();
            (!owners.is_empty()).then_some(OwnerRule { file, line, owners, ..OwnerRule::default() })
        })
    }

    /// A catalog file that cannot be read costs a warning.
    pub(crate) fn catalog_in(&mut self, dir: &str) -> Option<Rc<Catalog>> {
        if let Some(known) = self.catalogs.get(dir) {
            return known.clone();
        }
        let catalog = catalog::FILE_NAMES.into_iter().find_map(|name| {
            let file = path::join(dir, name);
            let parse = |text: Text| catalog::parse(&text, self.limits);
            let entities = self.read(&file).and_then(|text| text.map(parse).transpose());
            let entities = entities.map_err(|e| self.warnings.push(Warning::skipped(&file, &e)));
            Some(Rc::new(Catalog::new(file, entities.ok()??)))
        });
        self.catalogs.insert(dir.to_owned(), catalog.clone());
        catalog
    }

    /// A file that cannot be read is an error the first time, and absent from then on.
    fn codeowners_in(&mut self, dir: &str) -> Result<Option<Rc<(String, CodeOwners)>>, FileError> {
        if let Some(known) = self.codeowners.get(dir) {
            return Ok(known.clone());
        }
        self.codeowners.insert(dir.to_owned(), None);
        let entries = self.source.list(dir)?;
        let holds = |name: &str| entries.iter().any(|entry| entry.name == name);
        let is_on_gitlab = (holds(".gitlab-ci.yml") || holds(".gitlab")) && !holds(".github");
        // `docs/CODEOWNERS` speaks for the folder above, unless `docs` is a clone.
        let is_docs = path::file_name(dir) == "docs" && !holds(".git");
        for place in GITHUB_FIRST {
            if !holds(place.split('/').next().unwrap_or(place))
                || (is_docs && place == "CODEOWNERS")
            {
                continue;
            }
            let file = path::join(dir, place);
            let Some(text) = self.read(&file)? else { continue };
            text.refuse_conflict_markers()?;
            let parsed = match is_on_gitlab {
                true => CodeOwners::parse_as(&file, text.as_str(), Dialect::GitLab),
                false => CodeOwners::parse(&file, text.as_str()),
            };
            self.warnings.extend_from_slice(parsed.warnings());
            let found = Some(Rc::new((file, parsed)));
            self.codeowners.insert(dir.to_owned(), found.clone());
            return Ok(found);
        }
        Ok(None)
    }

    fn read(&mut self, file: &str) -> Result<Option<Text>, FileError> {
        Text::read(self.source, file, self.limits.note_bytes, &mut self.warnings)
    }
}

impl Catalog {
    fn new(file: String, entities: Vec<Entity>) -> Self {
        let numbered = || entities.iter().enumerate();
        let components = numbered().rev().filter(|(_, entity)| entity.is("component"));
        let components: HashMap<_, _> =
            components.map(|(index, entity)| (slug(entity.name()), index)).collect();
        // The owner of an API or a system does not stand in for that of a component.
        let main = numbered().position(|(_, entity)| {
            entity.owners().next().is_some() && (components.is_empty() || entity.is("component"))
        });
        let teams =
            entities.iter().flat_map(Entity::owners).map(|owner| catalog::split_reference(owner).1);
        let has_one_owner = teams.collect::<HashSet<_>>().len() == 1;
        Self { file, entities, components, main, has_one_owner }
    }

    pub(crate) fn component(&self, repo: &str) -> Option<&Entity> {
        self.components.get(repo).map(|&index| &self.entities[index])
    }
}

/// `dir` and the folders above it. Those too deep for any file system are passed over.
pub(super) fn upward(dir: &str) -> impl Iterator<Item = &str> {
    const DEEPEST: usize = 128;
    let start = dir.match_indices('/').nth(DEEPEST).map_or(dir, |(end, _)| &dir[..end]);
    std::iter::successors(Some(start), |dir| (!dir.is_empty()).then(|| path::parent(dir)))
}
