//! What a change touches: the users of its definitions, its tests, and what usually changes with it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use foldhash::HashSet;
use plaintext::kinds::{Language, Role};
use plaintext::{count, one_line, path};
use serde::Serialize;

use super::change::Change;
use super::patch::FilePatch;
use super::uses::{self, Member, Opened, Reference};
use crate::code::{Code, identifiers};
use crate::files::fields::{self, DEFINED, NAME};
use crate::outline::{Definition, Kind, guess, units};
use crate::search::related::{Relation, Relations};
use crate::search::{list, rounded};
use crate::snapshot::Snapshot;
use crate::{Related, Result};

/// Bounds the work for a sweeping change: the files that are looked at, their definitions, and
/// the files that are read for uses.
const MOST_FILES: usize = 100;
const MOST_NAMES: usize = 300;
const MOST_USERS: usize = 300;

/// Plain text leaves out a companion that is less likely than this.
const LIKELY_COMPANION: f64 = 0.1;

/// What a change touches. Each list is best first.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Impact {
    /// The files of the change.
    pub changed: Vec<String>,
    /// Code outside of tests that uses a definition that was changed or removed.
    pub users: Vec<User>,
    /// The tests to run or update.
    pub tests: Vec<Related>,
    /// Files that usually change with these, and have not.
    pub companions: Vec<Related>,
    /// How many more users there are.
    pub omitted_users: usize,
    /// The lines, from 0, of what changed in each file that did not change whole.
    #[serde(skip)]
    spans: BTreeMap<String, Vec<Range<usize>>>,
}

impl Impact {
    /// Whether a line, counted from 1, is changed, or belongs to a function that is.
    pub fn touches(&self, path: &str, line: usize) -> bool {
        let has_line =
            |spans: &Vec<Range<usize>>| spans.iter().any(|it| it.contains(&line.saturating_sub(1)));
        self.changed.iter().any(|it| it == path) && self.spans.get(path).is_none_or(has_line)
    }
}

/// A use of something that has changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct User {
    /// Where it is.
    #[serde(flatten)]
    pub reference: Reference,
    /// What it uses.
    pub why: String,
}

/// A definition that the change touches.
struct Touched {
    path: String,
    name: String,
    owner: Option<String>,
    kind: Kind,
    is_removed: bool,
    /// Whether the whole file counts as changed, so that its own uses are no news.
    is_of_whole: bool,
}

pub(crate) fn impact(snapshot: &Snapshot, change: &Change, limit: usize) -> Result<Impact> {
    let (files, patches) = (&snapshot.files, change.files(snapshot)?);
    let all = Vec::from_iter(patches.iter().filter_map(|it| files.doc(&it.path)));
    let (tests, mut docs): (Vec<u32>, Vec<u32>) = all.iter().partition(|doc| files.is_test(**doc));
    docs.sort_by_key(|doc| !files.is_code(*doc));
    docs.truncate(MOST_FILES);
    let opened = uses::open(snapshot, &docs, |_| true)?;
    let touched = touched(snapshot, &patches, &opened);
    let (covering, companions) = relations(snapshot, &opened, &touched)?;
    let mut companions =
        Vec::from_iter(companions.into_iter().filter_map(Relation::into_companion));
    companions.sort_by(|a, b| b.probability.total_cmp(&a.probability));
    let mut users = users(snapshot, &touched)?;

    let related = |it: &Relation| {
        let (why, _) = it.why(snapshot)?;
        Some(Related { path: files.path(it.doc).to_owned(), why, score: rounded(it.probability) })
    };
    let certain = |doc: u32, why: &str| Related {
        path: files.path(doc).to_owned(),
        why: why.to_owned(),
        score: 1.0,
    };
    let has_tests = |file: &&Opened| {
        file.outline.definitions.iter().any(|it| file.outline.is_test(it, &file.code))
    };
    let own =
        tests.iter().filter(|doc| files.is_code(**doc)).map(|doc| certain(*doc, "it has changed"));
    let own = own.chain(
        opened.iter().filter(has_tests).map(|file| certain(file.doc, "has tests of its own")),
    );
    let is_new = |it: &&Relation| all.binary_search(&it.doc).is_err();
    let omitted_users = users.len().saturating_sub(limit);
    users.truncate(limit);
    let spans = opened.iter().filter_map(|file| {
        let patch =
            patches.iter().find(|it| it.path == files.path(file.doc) && !it.new.is_empty())?;
        let meets = |unit: &Range<usize>| {
            patch.new.iter().any(|it| it.start < unit.end && unit.start < it.end)
        };
        let units = units::cut(&file.code, &file.outline.definitions).into_iter();
        Some((patch.path.clone(), units.map(|unit| unit.lines).filter(meets).collect()))
    });
    Ok(Impact {
        spans: spans.collect(),
        tests: own.chain(covering.iter().filter(is_new).filter_map(related)).take(limit).collect(),
        companions: companions.iter().filter(is_new).filter_map(related).take(limit).collect(),
        changed: patches.into_iter().map(|it| it.path).collect(),
        users,
        omitted_users,
    })
}

/// The tests and the companions of whole files.
pub(crate) fn relations_of_files(
    snapshot: &Snapshot,
    docs: &[u32],
) -> Result<(Vec<Relation>, Vec<Relation>)> {
    let whole = |doc: &u32| FilePatch {
        path: snapshot.files.path(*doc).to_owned(),
        ..FilePatch::default()
    };
    let opened = uses::open(snapshot, docs, |_| true)?;
    relations(
        snapshot,
        &opened,
        &touched(snapshot, &Vec::from_iter(docs.iter().map(whole)), &opened),
    )
}

fn touched(snapshot: &Snapshot, patches: &[FilePatch], opened: &[Opened]) -> Vec<Touched> {
    let (mut all, mut seen) = (Vec::new(), HashSet::default());
    for patch in
        patches.iter().filter(|it| !matches!(Role::of(&it.path), Role::Test | Role::Fixture))
    {
        let mut add = |it: &Definition, code: &Code, is_removed| {
            let (name, owner) = (it.name(code).to_owned(), it.owner(code).map(str::to_owned));
            let is_local = it.depth > 0 && owner.is_none();
            if !is_local
                && it.kind != Kind::Impl
                && seen.insert((&patch.path, name.clone(), owner.clone()))
            {
                let (path, is_of_whole) = (patch.path.clone(), patch.new.is_empty());
                all.push(Touched { path, name, owner, kind: it.kind, is_removed, is_of_whole });
            }
        };
        let file = opened.iter().find(|file| snapshot.files.path(file.doc) == patch.path);
        let removed = Code::new(patch.removed.clone());
        let kept = file.map(|Opened { code, outline, .. }| {
            let all = outline.definitions.iter().filter(|it| it.kind != Kind::Impl);
            all.map(|it| it.name(code)).collect::<HashSet<_>>()
        });
        let is_gone = |it: &&Definition| match &kept {
            Some(kept) => !kept.contains(it.name(&removed)),
            None => snapshot.files.doc(&patch.path).is_none(),
        };
        guess::definitions(&patch.path, &removed)
            .iter()
            .filter(is_gone)
            .for_each(|it| add(it, &removed, true));
        let Some(Opened { code, outline, .. }) = file else { continue };
        let lines = patch.new.iter().flat_map(|lines| lines.start..lines.end.min(code.len()));
        // A change in a closure is a change of the function that holds it.
        let holder =
            |line| outline.all_around(line).find(|it| it.depth == 0 || !it.owner.is_empty());
        let whole = outline.definitions.iter().filter(|_| patch.new.is_empty());
        let changed = lines
            .filter(|line| !code.line(*line).trim().is_empty())
            .filter_map(holder)
            .chain(whole);
        changed.filter(|it| !outline.is_test(it, code)).for_each(|it| add(it, code, false));
    }
    all.sort_by_key(|it| (!it.is_removed, it.owner.is_some()));
    all.truncate(MOST_NAMES);
    all
}

fn relations(
    snapshot: &Snapshot,
    opened: &[Opened],
    touched: &[Touched],
) -> Result<(Vec<Relation>, Vec<Relation>)> {
    let Snapshot { files, weights, .. } = snapshot;
    let share = |all: usize| 1.0 / (all as f32).sqrt();
    let subjects = Vec::from_iter(opened.iter().map(|file| (file.doc, share(opened.len()))));
    let names = Vec::from_iter(touched.iter().map(|it| (&*it.name, share(touched.len()))));
    let find = || Relations::find(snapshot, &subjects, &names);
    let (tests, mut companions) = (find()?, find()?);

    let said: HashSet<&str> = opened.iter().flat_map(|file| identifiers(&file.code.text)).collect();
    let keys = Vec::from_iter(said.into_iter().map(fields::key).collect::<HashSet<_>>());
    for namesakes in files.postings(NAME, &keys)?.iter().filter(|all| all.len() < 10) {
        namesakes
            .iter()
            .for_each(|it| companions.of(it.doc).features.is_named = share(namesakes.len()));
    }
    let is_other = |doc| !files.is_test(doc) && opened.iter().all(|file| file.doc != doc);
    Ok((
        tests.rank(|doc| files.is_test(doc), &weights.covering),
        companions.rank(is_other, &weights.companions),
    ))
}

/// The first use of each touched name in each definition, with those of removed names first.
fn users(snapshot: &Snapshot, touched: &[Touched]) -> Result<Vec<User>> {
    let files = &snapshot.files;
    let definers =
        files.postings(DEFINED, &Vec::from_iter(touched.iter().map(|it| fields::key(&it.name))))?;
    let mut wanted = BTreeMap::<u32, Vec<&Touched>>::new();
    for (it, definers) in touched.iter().zip(definers) {
        let others = Vec::from_iter(
            definers.iter().map(|it| it.doc).filter(|doc| files.path(*doc) != it.path),
        );
        let is_plain =
            !it.name.trim_matches('_').chars().skip(1).any(|c| c == '_' || c.is_uppercase());
        let is_rare = others.is_empty() && !(is_plain && it.name.starts_with(char::is_lowercase));
        // A common name counts only in a file that says where it is from, or needs no import.
        let origin = it.owner.as_deref().unwrap_or(fields::module_name(&it.path));
        let near = if is_rare { Vec::new() } else { uses::holders(files, &fields::key(origin))? };
        let shares_package = |doc: u32| {
            use Language::*;
            matches!(
                Language::of(&it.path),
                Some(C | Cpp | CSharp | Go | Java | Kotlin | Scala | Swift)
            ) && path::parent(files.path(doc)) == path::parent(&it.path)
        };
        for doc in uses::holders(files, &it.name)?.into_iter().filter(|doc| !files.is_test(*doc)) {
            let is_home = files.path(doc) == it.path;
            let has_own = it.owner.is_none()
                && others.contains(&doc)
                && Language::of(files.path(doc)) != Some(Language::C);
            let is_near =
                is_rare || is_home || near.binary_search(&doc).is_ok() || shares_package(doc);
            if is_near && !has_own && !(is_home && it.is_of_whole) {
                wanted.entry(doc).or_default().push(it);
            }
        }
    }
    let mut docs = Vec::from_iter(wanted.keys().copied());
    docs.sort_by_key(|doc| std::cmp::Reverse(wanted[doc].len()));
    docs.truncate(MOST_USERS);
    let mut users = Vec::new();
    for file in uses::open(snapshot, &docs, |_| true)? {
        let (path, mut seen) = (files.path(file.doc), HashSet::default());
        for it in wanted[&file.doc].iter().filter(|it| !has_namesake(&file, path, it)) {
            let own =
                Vec::from_iter(file.definitions(&it.name).filter_map(|own| own.owner(&file.code)));
            let rivals =
                Vec::from_iter(own.into_iter().filter(|own| Some(*own) != it.owner.as_deref()));
            let means_it = |at: &usize| {
                it.owner.as_ref().is_none_or(|owner| {
                    file.may_mean(path, *at, &Member { owner, kind: it.kind, rivals: &rivals })
                })
            };
            let mut found = Vec::from_iter(file.uses(&it.name).into_iter().filter(means_it));
            let around = |at: &usize| file.outline.around(file.code.line_at(*at));
            found.retain(|at| around(at).is_none_or(|it| !file.outline.is_test(it, &file.code)));
            // An import says no more than the use that follows it.
            if !it.is_removed && found.iter().any(|at| around(at).is_some()) {
                found.retain(|at| around(at).is_some());
            }
            let name =
                it.owner.as_ref().map_or(it.name.clone(), |owner| format!("{owner}.{}", it.name));
            for at in found {
                let reference = file.reference(files, at);
                let is_itself = path == it.path && reference.symbol.as_ref() == Some(&name);
                if !is_itself && seen.insert(reference.symbol.clone()) {
                    let why = format!(
                        "uses `{name}`{}",
                        if it.is_removed { ", which is gone" } else { "" }
                    );
                    let is_aside = files.traits[file.doc as usize].role != Role::Product;
                    users.push((
                        (!it.is_removed, is_aside, reference.symbol.is_none(), seen.len()),
                        User { reference, why },
                    ));
                }
            }
        }
    }
    // One line of each file comes before a second of any.
    users.sort_by_key(|(order, _)| *order);
    Ok(users.into_iter().map(|(_, user)| user).collect())
}

/// Whether another file means something of its own by the name. The index knows few variables.
fn has_namesake(file: &Opened, path: &str, it: &Touched) -> bool {
    // `const renew = require("./renew")` only brings it in, and C declares it once more.
    let is_own = |own: &Definition| {
        let line = file.code.line(file.code.line_at(own.name.start));
        let rest = line.split_once('=').map_or("", |(_, value)| value);
        let is_origin = |word| word == fields::module_name(&it.path) || word == it.name;
        own.depth == 0 && !identifiers(rest).any(is_origin)
    };
    it.owner.is_none()
        && path != it.path
        && !matches!(Language::of(path), Some(Language::C | Language::Cpp))
        && file.definitions(&it.name).any(is_own)
}

impl fmt::Display for User {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Reference { path, line, symbol, .. } = &self.reference;
        write!(f, "{}:{line}", one_line(path))?;
        symbol.iter().try_for_each(|symbol| write!(f, " {}", one_line(symbol)))?;
        write!(f, ": {}", one_line(&self.why))
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.changed[..] {
            [] => return writeln!(f, "Nothing has changed."),
            few @ ([_] | [_, _] | [_, _, _]) => {
                writeln!(f, "Changed: {}", one_line(&few.join(", ")))?
            }
            all => writeln!(f, "Changed: {}", count(all.len(), "file"))?,
        }
        list(f, "Used by", &self.users)?;
        match self.omitted_users {
            0 if self.users.is_empty() => writeln!(f, "No other code uses it by name.")?,
            0 => {}
            more => writeln!(f, "  and {more} more")?,
        }
        let (sure, others) = self.tests.split_at(self.tests.partition_point(|it| it.score == 1.0));
        list(f, "Tests", sure.iter().chain(Related::likely(others, 5)))?;
        list(
            f,
            "Usually changes with it",
            self.companions.iter().take(4).filter(|it| it.score >= LIKELY_COMPANION),
        )
    }
}
