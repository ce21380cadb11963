//! The steps of a scan, in order.

use foldhash::HashSet;
use jiff::Timestamp;
use plaintext::{Changes, FileError, ReadOptions, Source, Warning, walk};

use super::findings::{self, Finding};
use super::listing::Listing;
use super::profile::Profile;
use super::report::ScannedRepo;
use super::reuse::{self, Digest};
use super::shelf::{self, Shelf};
use super::survey::{self, Load, Survey};
use super::write::Registry;
use crate::owners::lookup::{self, Lookup};
use crate::ranking::evidence::table::Table;
use crate::registry::discovery::Folder;
use crate::registry::layout::upward;
use crate::{Options, Result};

/// The name in the cache of each repo's survey.
const SURVEYS: &str = "repos-surveys";

/// A scan that knows which files to read, and has read none of the repos' own yet.
pub(super) struct Plan<'a> {
    source: &'a dyn Source,
    /// Serves our own files, and those that speak of owners.
    ours: &'a dyn Source,
    options: &'a Options,
    registry: Registry<'a>,
    folders: Vec<Folder>,
    listings: Vec<Listing>,
    beside: Listing,
}

pub(super) struct Outcome {
    pub(super) repos: Vec<ScannedRepo>,
    /// Of the repos that were read, each with its profile.
    pub(super) findings: Vec<(Finding, Profile)>,
    /// The profiles that were committed.
    pub(super) stored: Table,
    /// The repos that a sparse checkout leaves out, in whole or in part.
    pub(super) not_checked_out: HashSet<String>,
    pub(super) changes: Changes,
}

impl<'a> Plan<'a> {
    /// `fallback` is the only repo of a project that has no other.
    pub(super) fn new(
        source: &'a dyn Source,
        ours: &'a dyn Source,
        fallback: Option<Folder>,
        options: &'a Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let mut registry = Registry::read(ours, options.limits(), warnings)?;
        let folders = registry.folders_to_scan(source, fallback, options, warnings)?;
        let listings = list(source, &folders, &registry.absent_folders(), options, warnings)?;
        let beside =
            survey::list_beside_the_repos(source, &folders, &options.read.nested(), warnings)?;
        Ok(Self { source, ours, options, registry, folders, listings, beside })
    }

    /// Changes with every input but the options, and those that are read from `ours`.
    pub(super) fn key(&self) -> Digest {
        let repos = self.folders.iter().zip(&self.listings);
        let repos =
            Vec::from_iter(repos.map(|(repo, files)| (&repo.name, &repo.path, files.digest())));
        reuse::key(&(repos, self.beside.digest(), self.registry.layout()), self.options.limits())
    }

    /// `now` dates the entries that change. Without a cache, the surveys are kept in `memory`.
    pub(super) fn carry_out(
        self,
        now: Option<Timestamp>,
        memory: &mut Shelf,
        warnings: &mut Vec<Warning>,
    ) -> Result<Outcome> {
        let (mut facts, mut profiles) = (Vec::new(), Vec::new());
        for survey in self.survey_all(memory, warnings)? {
            warnings.extend(survey.warnings);
            facts.push(survey.facts);
            profiles.push(survey.profile);
        }
        let Self { source, ours, options, mut registry, folders, beside, .. } = self;
        let root = survey::beside_the_repos(ours, beside, options.limits(), warnings);
        let earlier: Vec<_> = folders.iter().map(|repo| registry.earlier(&repo.name)).collect();
        // What the catalog says is committed, so an ignored or excluded file must not speak.
        let scope = walk::Scope::new(source, &options.read);
        let paths: HashSet<&str> = folders.iter().map(|repo| &*repo.path).collect();
        let hides = |file: &str| {
            let repo = upward(file).find(|dir| paths.contains(dir)).unwrap_or_default();
            scope.hides(file, repo).is_some()
        };
        let mut lookup = Lookup::new(ours, options);
        lookup.hides = &hides;
        let findings = findings::join(lookup, &folders, facts, &root, &earlier, warnings);
        let mut findings: Vec<_> = findings.into_iter().zip(profiles).collect();
        for (finding, profile) in &mut findings {
            let is_clone = !finding.folder.is_empty() && lookup::is_clone(source, &finding.folder);
            finding.profile = is_clone.then(|| profile.hash());
        }
        registry.allow_for_the_absent(&mut findings);
        let not_checked_out = registry.not_checked_out();
        let mut changes = Changes::new();
        let (repos, stored) = registry.merge(&findings, now, &mut changes, warnings)?;
        Ok(Outcome { repos, findings, stored, not_checked_out, changes })
    }

    /// Surveys the repos that changed, takes the others from the cache, and brings that up to date.
    fn survey_all(&self, memory: &mut Shelf, warnings: &mut Vec<Warning>) -> Result<Vec<Survey>> {
        let (read, folders) = (&self.options.read, &self.folders);
        let (cache, load) = (read.cache_for(self.source), Load::default());
        let within = for_each_repo(read, folders);
        let mut cached = shelf::load(cache.as_ref(), SURVEYS);
        let kept = if cache.is_some() { &mut cached } else { memory };
        let surveys =
            read.map(&Vec::from_iter(folders.iter().zip(&self.listings)), |(repo, files)| {
                let earlier = kept.get(&repo.path).map_or(&[][..], Vec::as_slice);
                Survey::of(self.source, repo, files, earlier, &within, &load)
            })?;
        let mut surveys = surveys.into_iter().collect::<Result<Vec<_>, _>>()?;
        if surveys.iter().any(|survey| survey.fresh.is_some()) {
            let each = folders.iter().zip(&mut surveys).filter_map(|(repo, survey)| {
                let value = survey.fresh.take().or_else(|| kept.remove(&repo.path))?;
                Some((repo.path.clone(), value))
            });
            *kept = each.collect();
            warnings.extend(cache.and_then(|cache| cache.put(SURVEYS, &shelf::encode(kept)).err()));
        }
        Ok(surveys)
    }
}

/// The options for the work in one of `folders`. An only repo has the threads to itself.
fn for_each_repo(read: &ReadOptions, folders: &[Folder]) -> ReadOptions {
    if folders.len() == 1 { read.clone() } else { read.nested() }
}

/// The files of each of `folders`. Those of a repo inside it, scanned or `absent`, are not its own.
fn list(
    source: &dyn Source,
    folders: &[Folder],
    absent: &[String],
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Listing>> {
    let mut paths: Vec<&String> = folders.iter().map(|folder| &folder.path).chain(absent).collect();
    paths.sort_unstable();
    let within = for_each_repo(&options.read, folders);
    let scope = walk::Scope::new(source, &within);
    let listed = options.read.map(folders, |Folder { path, .. }| {
        let from_here = &paths[paths.partition_point(|other| *other < path)..];
        let inner = from_here.iter().take_while(|other| other.starts_with(path.as_str()));
        Listing::of(source, &scope, path, inner.map(|other| other.as_str()), &within)
    })?;
    warnings.extend(scope.into_warnings());
    let mut listings = Vec::new();
    for (folder, listing) in folders.iter().zip(listed) {
        listings.push(match listing {
            Err(error @ FileError::Io { .. }) => {
                warnings.push(Warning::skipped(&folder.path, &error));
                Listing::default()
            }
            listing => listing?,
        });
    }
    Ok(listings)
}
