//! The code that uses what a change touches.

use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashSet;
use plaintext::kinds::{Language, Role};
use plaintext::one_line;
use serde::Serialize;

use super::modules;
use super::touched::{Fate, Touched};
use super::uses::{self, Meaning, Member, Opened, Reference};
use crate::Result;
use crate::code::identifiers;
use crate::files::Files;
use crate::files::fields::{self, DEFINED};
use crate::outline::Definition;
use crate::snapshot::Snapshot;

/// The most files that are read for uses.
const MOST_USERS: usize = 300;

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

/// The first use of each touched name in each definition, with those of lost names first.
pub(super) fn users(snapshot: &Snapshot, touched: &[Touched]) -> Result<Vec<User>> {
    let files = &snapshot.files;
    let definers =
        files.postings(DEFINED, &Vec::from_iter(touched.iter().map(|it| fields::key(&it.name))))?;
    let mut wanted = BTreeMap::<u32, Vec<(usize, bool)>>::new();
    let mut rare = Vec::new();
    for (it, definers) in touched.iter().zip(definers) {
        let is_other = |doc: &u32| !is_home(files.path(*doc), it) && !files.is_alias(*doc);
        let others = Vec::from_iter(definers.iter().map(|it| it.doc).filter(is_other));
        let is_plain =
            !it.name.trim_matches('_').chars().skip(1).any(|c| c == '_' || c.is_uppercase());
        let is_only = others.is_empty() && it.rivals.is_empty();
        let is_rare = is_only && !(is_plain && it.name.starts_with(char::is_lowercase));
        for (doc, is_near) in candidates(files, it, is_rare, &others)? {
            wanted.entry(doc).or_default().push((rare.len(), is_near));
        }
        rare.push(is_rare);
    }
    let mut docs = Vec::from_iter(wanted.keys().copied());
    docs.sort_by_key(|doc| std::cmp::Reverse(wanted[doc].len()));
    docs.truncate(MOST_USERS);
    let opened = uses::open(snapshot, &docs, |_| true)?;
    // The index knows few fields and variables, so a namesake may only show now.
    for file in &opened {
        for &(at, _) in &wanted[&file.doc] {
            let it = &touched[at];
            let is_other = |own: &Definition| own.owner(&file.code) != it.owner.as_deref();
            rare[at] &= !file.definitions(&it.name).any(is_other);
        }
    }
    let mut users = Vec::new();
    for file in opened {
        let (path, mut seen) = (files.path(file.doc), HashSet::default());
        let is_aside = files.traits[file.doc as usize].role != Role::Product;
        for &(at, _) in wanted[&file.doc].iter().filter(|(at, is_near)| *is_near || rare[*at]) {
            let (it, is_rare) = (&touched[at], rare[at]);
            for (at, meaning) in uses_in(&file, path, it) {
                let (reference, symbol) = (file.reference(files, at), it.symbol());
                let is_itself = path == it.path && reference.symbol.as_ref() == Some(&symbol);
                if is_itself || !seen.insert(reference.symbol.clone()) {
                    continue;
                }
                let is_doubtful = meaning == Meaning::Perhaps && !is_rare;
                let verb = if is_doubtful { "may use" } else { "uses" };
                let why = match &it.fate {
                    Fate::Gone => format!("{verb} `{symbol}`, which is gone"),
                    Fate::MovedTo(file) => format!("{verb} `{symbol}`, which has moved to {file}"),
                    Fate::Changed => format!("{verb} `{symbol}`"),
                };
                let is_intact = it.fate == Fate::Changed;
                // One line of each file comes before a second of any.
                let order =
                    (is_intact, is_doubtful, is_aside, reference.symbol.is_none(), seen.len());
                users.push((order, User { reference, why }));
            }
        }
    }
    users.sort_by_key(|(order, _)| *order);
    Ok(users.into_iter().map(|(_, user)| user).collect())
}

fn is_home(path: &str, it: &Touched) -> bool {
    path == it.path || matches!(&it.fate, Fate::MovedTo(new) if new == path)
}

/// The files to read for uses, each with whether it counts for a common name too: it says where the
/// name is from, or needs no import. `others` have a definition of the same name.
fn candidates(
    files: &Files,
    it: &Touched,
    is_rare: bool,
    others: &[u32],
) -> Result<Vec<(u32, bool)>> {
    let origin = it.owner.as_deref().unwrap_or(fields::module_name(&it.path));
    let near = uses::holders(files, &fields::key(origin))?;
    let mut docs = uses::holders(files, &it.name)?;
    docs.retain(|doc| {
        let is_declared_again = Language::of(files.path(*doc)) == Some(Language::C);
        it.owner.is_some() || !others.contains(doc) || is_declared_again
    });
    let importers = if it.is_default { uses::holders(files, origin)? } else { Vec::new() };
    docs.extend(&importers);
    docs.sort_unstable();
    docs.dedup();
    docs.retain(|doc| !(files.is_test(*doc) || (it.is_of_whole && files.path(*doc) == it.path)));
    let is_near = |doc: u32| {
        let (path, says_origin) = (files.path(doc), |all: &[u32]| all.binary_search(&doc).is_ok());
        let knows = says_origin(&near) || says_origin(&importers);
        let knows = knows || path == it.path || modules::shares_package(path, &it.path);
        knows && modules::can_see(path, &it.path)
    };
    Ok(docs.into_iter().map(|doc| (doc, is_near(doc))).filter(|it| it.1 || is_rare).collect())
}

/// The bytes at which a file uses a definition.
fn uses_in(file: &Opened, path: &str, it: &Touched) -> Vec<(usize, Meaning)> {
    let module = fields::module_name(&it.path);
    if let Fate::MovedTo(new) = &it.fate {
        let name = fields::module_name(new);
        let knows = name != module && file.code.occurrences(name).next().is_some();
        if path == new || knows {
            return Vec::new();
        }
    }
    let imported = it.is_default.then(|| modules::default_import(&file.code, module)).flatten();
    if imported.is_none() && has_namesake(file, path, it) {
        return Vec::new();
    }
    let owners = file.definitions(&it.name).filter_map(|own| own.owner(&file.code));
    let owners = owners.chain(it.rivals.iter().map(String::as_str));
    let rivals = Vec::from_iter(owners.filter(|own| Some(*own) != it.owner.as_deref()));
    let meaning = |at: usize| match &it.owner {
        Some(owner) => file.meaning(at, &Member { owner, kind: it.kind, rivals: &rivals }),
        None => file.meaning_of_free(at, &it.path),
    };
    let around = |at: usize| file.outline.around(file.code.line_at(at));
    let all = file.uses(imported.unwrap_or(&it.name)).into_iter().map(|at| (at, meaning(at)));
    let mut found = Vec::from_iter(all.filter(|&(at, meaning)| {
        meaning != Meaning::Not && around(at).is_none_or(|it| !file.outline.is_test(it, &file.code))
    }));
    // An import says no more than the use that follows it.
    if it.fate == Fate::Changed && found.iter().any(|it| around(it.0).is_some()) {
        found.retain(|it| around(it.0).is_some());
    }
    found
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
        && !matches!(file.language, Some(Language::C | Language::Cpp))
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
