//! What a change touches: the users of its definitions, its tests, and what usually changes with it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use foldhash::HashSet;
use plaintext::{count, one_line};
use serde::Serialize;

use super::change::{Change, Edit, MOST_FILES};
use super::touched::{Touched, touched};
use super::users::{User, users};
use super::uses::{self, Opened};
use crate::code::identifiers;
use crate::files::fields::{self, NAME};
use crate::outline::units;
use crate::search::related::{Relation, Relations};
use crate::search::{list, rounded};
use crate::snapshot::Snapshot;
use crate::{Related, Result};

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
    #[serde(skip)]
    has_definitions: bool,
}

impl Impact {
    /// Whether a line, counted from 1, is changed, or belongs to a function that is.
    pub fn touches(&self, path: &str, line: usize) -> bool {
        let has_line =
            |spans: &Vec<Range<usize>>| spans.iter().any(|it| it.contains(&line.saturating_sub(1)));
        self.changed.iter().any(|it| it == path) && self.spans.get(path).is_none_or(has_line)
    }
}

pub(crate) fn impact(snapshot: &Snapshot, change: &Change, limit: usize) -> Result<Impact> {
    let (files, edits) = (&snapshot.files, change.edits(snapshot)?);
    let all = Vec::from_iter(edits.iter().filter_map(|it| files.doc(&it.path)));
    let (tests, mut docs): (Vec<u32>, Vec<u32>) = all.iter().partition(|doc| files.is_test(**doc));
    docs.sort_by_key(|doc| !files.is_code(*doc));
    docs.truncate(MOST_FILES);
    let opened = uses::open(snapshot, &docs, |_| true)?;
    let touched = touched(snapshot, &edits, &opened)?;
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
    // A test's data is run by nobody, and needs an update only if it has had one before.
    let covering = covering.iter().filter(|it| files.is_code(it.doc) || it.has_changed_with_one());
    let omitted_users = users.len().saturating_sub(limit);
    users.truncate(limit);
    let spans = opened.iter().filter_map(|file| {
        let edit =
            edits.iter().find(|it| it.path == files.path(file.doc) && !it.lines.is_empty())?;
        let meets = |unit: &Range<usize>| {
            edit.lines.iter().any(|it| it.start < unit.end && unit.start < it.end)
        };
        let units = units::cut(&file.code, &file.outline.definitions).into_iter();
        Some((edit.path.clone(), units.map(|unit| unit.lines).filter(meets).collect()))
    });
    Ok(Impact {
        spans: spans.collect(),
        has_definitions: !touched.is_empty(),
        tests: own.chain(covering.filter(is_new).filter_map(related)).take(limit).collect(),
        companions: companions.iter().filter(is_new).filter_map(related).take(limit).collect(),
        changed: edits.into_iter().map(|it| it.path).collect(),
        users,
        omitted_users,
    })
}

/// The tests and the companions of whole files.
pub(crate) fn relations_of_files(
    snapshot: &Snapshot,
    docs: &[u32],
) -> Result<(Vec<Relation>, Vec<Relation>)> {
    let edits = Vec::from_iter(docs.iter().map(|doc| Edit::whole(snapshot.files.path(*doc))));
    let opened = uses::open(snapshot, docs, |_| true)?;
    relations(snapshot, &opened, &touched(snapshot, &edits, &opened)?)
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
            0 if !self.has_definitions => {
                writeln!(f, "No definition that other code could use has changed.")?
            }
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
