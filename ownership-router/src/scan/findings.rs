//! From the facts of every repo to the entry that each would have if nobody edited anything.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashSet;
use plaintext::{FileError, Warning, credentials, one_line};

use super::endpoint;
use super::facts::{Declared, Facts, README, Withheld};
use super::keywords::{self, Weight};
use super::links::{self, Dependencies};
use super::read::catalog;
use crate::Repo;
use crate::owners::catalog::split_reference;
use crate::owners::lookup::Lookup;
use crate::registry::discovery::Folder;
use crate::registry::repo::MAX_DECLARED;

const LONGEST_PURPOSE: usize = 600;

pub(super) struct Finding {
    /// Without `providesTo`, which also depends on people's edits.
    pub(super) repo: Repo,
    pub(super) folder: String,
    pub(super) purpose: String,
    pub(super) endpoints: Vec<Declared>,
    pub(super) emits: Vec<Declared>,
    pub(super) consumes: Vec<Declared>,
    pub(super) dependencies: Dependencies,
    pub(super) key_files: BTreeMap<String, String>,
    pub(super) withheld: Withheld,
    pub(super) lacks_definition: bool,
    /// For a clone, whose profile is committed, a hash of its documents' words.
    pub(super) profile: Option<String>,
}

/// What the last scan found in a repo. A choice among near equals stands while it still holds, so
/// that an edit which changes no fact changes no entry.
#[derive(Default)]
pub(super) struct Earlier {
    pub(super) owns: Vec<String>,
    pub(super) languages: Vec<String>,
}

impl Finding {
    pub(super) fn readme(&self) -> Option<&str> {
        self.key_files.iter().find(|(_, role)| *role == README).map(|(file, _)| &**file)
    }
}

pub(super) fn join(
    mut lookup: Lookup<'_>,
    folders: &[Folder],
    mut facts: Vec<Facts>,
    root: &Facts,
    earlier: &[Earlier],
    warnings: &mut Vec<Warning>,
) -> Vec<Finding> {
    if let Some(shared) = lookup.catalog_in("") {
        for (folder, facts) in folders.iter().zip(&mut facts) {
            let Some(entity) = shared.about(&folder.name, &folder.path) else { continue };
            catalog::add_links(facts, entity);
            entity.values("metadata", "description").for_each(|text| facts.describe(text));
            facts.redact_all();
        }
    }
    links::assign_rpc_services(folders, &mut facts, root);
    facts.iter_mut().for_each(tidy);
    let dependencies = links::dependencies(folders, &facts, root);
    let owns =
        keywords::choose(folders, &facts, &Vec::from_iter(earlier.iter().map(|old| &*old.owns)));

    let mut findings = Vec::new();
    let parts = folders.iter().zip(facts).zip(earlier).zip(dependencies.into_iter().zip(owns));
    for (((folder, mut facts), earlier), (dependencies, owns)) in parts {
        let mut names = |key: &str, declared: &mut Vec<Declared>| {
            warnings.extend(keep_the_best(declared, key, folder));
            declared.iter().map(|declared| declared.name.clone()).collect()
        };
        let mut repo = Repo {
            path: if folder.path.is_empty() { ".".into() } else { format!("./{}", folder.path) },
            languages: main_languages(&facts, &earlier.languages),
            frameworks: facts.frameworks.iter().cloned().collect(),
            owns,
            endpoints: names("endpoints", &mut facts.endpoints),
            emits: names("emitted events", &mut facts.emits),
            consumes: names("consumed events", &mut facts.consumes),
            depends_on: dependencies.keys().cloned().collect(),
            ..Repo::new(&folder.name)
        };
        repo.owner.team = team(folder, &mut lookup);
        repo.config_contracts.env_vars = facts.env_vars.into_iter().take(MAX_DECLARED).collect();
        let purpose = facts.introduction.or(facts.description).unwrap_or_default();
        findings.push(Finding {
            repo,
            folder: folder.path.clone(),
            purpose: shorten(&credentials::redact(&purpose)),
            endpoints: facts.endpoints,
            emits: facts.emits,
            consumes: facts.consumes,
            dependencies,
            key_files: facts.key_files,
            withheld: facts.withheld,
            lacks_definition: facts.lacks_definition,
            profile: None,
        });
    }
    warnings.append(&mut lookup.warnings);
    findings
}

/// Sorts what is declared, drops repeats, and lets the rest count towards the keywords.
fn tidy(facts: &mut Facts) {
    let mut words = String::new();
    for declared in [&mut facts.endpoints, &mut facts.emits, &mut facts.consumes] {
        // Where both source and an API file declare it, keep the source's: it has a line.
        declared.sort_by_key(|declared| declared.line.is_none());
        let mut seen = HashSet::default();
        declared.retain(|declared| {
            let name = &declared.name;
            !name.is_empty() && one_line(name.trim()) == *name && seen.insert(endpoint::shape(name))
        });
        declared.sort_by(|a, b| path_then_method(&a.name).cmp(&path_then_method(&b.name)));
        let segments =
            declared.iter().flat_map(|declared| path_then_method(&declared.name).0.split('/'));
        words.extend(segments.filter(|segment| !segment.starts_with('{')).flat_map(|s| [s, " "]));
    }
    keywords::weigh(facts, &words, Weight::Heading);
}

fn path_then_method(endpoint: &str) -> (&str, &str) {
    endpoint.split_once(' ').map_or((endpoint, ""), |(method, path)| (path, method))
}

/// Cuts the list to the limit. One method of each path is kept first, and shorter paths before longer.
fn keep_the_best(declared: &mut Vec<Declared>, key: &str, folder: &Folder) -> Option<Warning> {
    let found = Some(declared.len()).filter(|found| *found > MAX_DECLARED)?;
    let mut seen = HashSet::default();
    let rank = |(index, declared): (usize, &Declared)| {
        let path = path_then_method(&declared.name).0;
        (!seen.insert(path.to_owned()), path.matches('/').count(), index)
    };
    let mut ranks: Vec<_> = declared.iter().enumerate().map(rank).collect();
    ranks.sort_unstable();
    let mut kept: Vec<_> = ranks[..MAX_DECLARED].iter().map(|rank| rank.2).collect();
    kept.sort_unstable();
    *declared = kept.into_iter().map(|index| declared[index].clone()).collect();
    let message =
        format!("has {found} {key}; the registry takes {MAX_DECLARED}, so the rest are left out");
    Some(Warning::new("too-many-items", &folder.path, message))
}

/// Those of `earlier` that it still has, then the most used, without those of a stray script.
fn main_languages(facts: &Facts, earlier: &[String]) -> Vec<String> {
    let most = facts.languages.values().copied().max().unwrap_or(0);
    let place = |name: &String| earlier.iter().position(|old| old == name);
    let is_main = |(name, files): &(&String, &usize)| {
        **files * 10 >= most || (**files > 0 && place(name).is_some())
    };
    let mut main: Vec<_> = facts.languages.iter().filter(is_main).collect();
    main.sort_by_key(|(name, files)| (place(name).unwrap_or(usize::MAX), Reverse(**files)));
    main.into_iter().map(|(name, _)| name.clone()).collect()
}

/// The owner of the repo's own catalog entity, or else the code owners of its folder.
fn team(folder: &Folder, lookup: &mut Lookup<'_>) -> Option<String> {
    let listed = lookup.catalog_owner(&folder.path, &folder.name);
    let shared = lookup.catalog_in("");
    let is_named = shared.is_some_and(|all| all.about(&folder.name, &folder.path).is_some());
    let is_own =
        listed.as_ref().is_some_and(|rule| is_named || rule.file.starts_with(&folder.path));
    let rules = lookup.codeowners(&format!("{}/", folder.path), &folder.path);
    let rules = rules.unwrap_or_else(|error| {
        let file = match &error {
            FileError::Damaged { path, .. }
            | FileError::TooLarge { path, .. }
            | FileError::Io { path, .. } => path,
            _ => &folder.path,
        };
        lookup.warnings.push(Warning::skipped(file, &error));
        Vec::new()
    });
    let teams: Vec<&str> = match &listed {
        Some(rule) if is_own || rules.is_empty() => {
            rule.owners.iter().map(|owner| split_reference(owner).1).collect()
        }
        _ => rules.iter().flat_map(|rule| &rule.owners).map(String::as_str).collect(),
    };
    let mut seen = HashSet::default();
    let teams: Vec<_> = teams
        .into_iter()
        .filter(|team| seen.insert(*team) && !credentials::contains(team))
        .take(MAX_DECLARED)
        .collect();
    Some(one_line(&teams.join(", ")).trim().to_owned()).filter(|teams| !teams.is_empty())
}

/// Cuts at the end of a sentence if there is one.
fn shorten(text: &str) -> String {
    let text = one_line(text);
    let kept = &text[..text.floor_char_boundary(LONGEST_PURPOSE)];
    match kept.rfind(". ") {
        _ if kept.len() == text.len() => kept.to_owned(),
        Some(end) => kept[..=end].to_owned(),
        None => format!("{kept}…"),
    }
}
