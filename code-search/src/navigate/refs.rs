//! The definitions and uses of one name.

use std::fmt;

use plaintext::kinds::Role;
use plaintext::{count, one_line};
use serde::Serialize;

use super::uses::{self, Meaning, Member, Opened, Reference};
use crate::files::fields;
use crate::outline::{Definition, Kind};
use crate::search::list;
use crate::snapshot::Snapshot;
use crate::{Error, Result};

/// The most lines of each list in plain text, and of one file there if the list is longer.
const SHOWN: usize = 30;
const SHOWN_OF_FILE: usize = 3;

/// Where a name is defined and used. The product's files come before tests and examples.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct References {
    /// The name, as it was asked for.
    pub name: String,
    /// The lines that define it.
    pub definitions: Vec<Reference>,
    /// The lines that use it. Comments and strings are no uses.
    pub uses: Vec<Reference>,
    /// Whether several definitions share the name, so that a use may be of another one.
    pub is_ambiguous: bool,
}

pub(crate) fn refs(snapshot: &Snapshot, asked: &str) -> Result<References> {
    let files = &snapshot.files;
    snapshot.options.read.get_limits().check_query(asked)?;
    let asked = asked.trim().trim_end_matches("()");
    let mut parts = asked
        .rsplit(['.', ':', '#', '>', '\\', '$'])
        .map(|it| it.trim_end_matches('-'))
        .filter(|it| !it.is_empty());
    let (bare, qualifier) = (parts.next().ok_or(Error::EmptyText)?, parts.next());
    let mut docs = uses::holders(files, bare)?;
    docs.sort_by_key(|&doc| {
        let traits = files.traits[doc as usize];
        (traits.is_generated || traits.is_vendored, traits.role != Role::Product)
    });
    let opened = uses::open(snapshot, &docs, |code| uses::may_use(code, bare))?;
    // `$` and `#` set a member off from its type, but in JavaScript they are part of a name.
    let written = asked.rsplit('.').next().unwrap_or(asked);
    let is_defined = opened.iter().any(|file| file.definitions(written).next().is_some());
    let (name, qualifier) = match is_defined && written != bare {
        true => (written, asked.rsplit(['.', ':']).nth(1)),
        false => (bare, qualifier),
    };
    let all = Vec::from_iter(
        opened.iter().flat_map(|file| file.definitions(name).map(move |it| (file, it))),
    );

    // What qualifies a name is its type, or else the module of a function.
    let is_member = |(file, it): &(&Opened, &Definition)| it.owner(&file.code) == qualifier;
    let of_type = qualifier.filter(|_| all.iter().any(is_member));
    let is_wanted = |found: &(&Opened, &Definition)| match qualifier {
        Some(_) if of_type.is_some() => is_member(found),
        Some(module) => {
            let path = files.path(found.0.doc);
            found.1.depth == 0
                && (fields::module_name(path) == module || path.split('/').any(|it| it == module))
        }
        None => true,
    };
    let (wanted, others): (Vec<_>, Vec<_>) = all.iter().copied().partition(is_wanted);
    let rivals = Vec::from_iter(
        others.iter().filter_map(|(file, it)| it.owner(&file.code)).filter(|owner| *owner != name),
    );

    let mut found = References { name: asked.to_owned(), ..References::default() };
    found.definitions.extend(wanted.iter().map(|(file, it)| Reference {
        symbol: Some(it.symbol(&file.code)),
        ..file.reference(files, it.name.start)
    }));
    for file in &opened {
        let is_home = wanted.iter().any(|(home, _)| home.doc == file.doc);
        let sees_module =
            qualifier.is_some_and(|it| is_home || file.code.occurrences(it).next().is_some());
        let means_it = |at: &usize| match (qualifier, of_type) {
            (None, _) => true,
            (_, Some(owner)) => {
                let member = Member { owner, kind: wanted[0].1.kind, rivals: &rivals };
                file.meaning(*at, &member) != Meaning::Not
            }
            // A library's, or an inherited one: only what is written so is sure.
            (Some(qualifier), None) if wanted.is_empty() => {
                file.code.text[..*at].trim_end_matches(['.', ':', '-', '>']).ends_with(qualifier)
            }
            (Some(_), None) => sees_module,
        };
        let mut uses = Vec::from_iter(file.uses(name).into_iter().filter(means_it));
        uses.dedup_by_key(|at| file.code.line_at(*at));
        found.uses.extend(uses.into_iter().map(|at| file.reference(files, at)));
    }
    // Overloads, a prototype and a constructor are one thing to a reader.
    let is_own = |(file, it): &&(&Opened, &Definition)| {
        it.kind != Kind::Prototype && it.owner(&file.code) != Some(name)
    };
    let mut homes = wanted.iter().filter(is_own).map(|(file, it)| (file.doc, it.owner(&file.code)));
    found.is_ambiguous = homes.next().is_some_and(|first| homes.any(|other| other != first));
    Ok(found)
}

impl fmt::Display for References {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = one_line(&self.name);
        match self.definitions.len() {
            0 if self.uses.is_empty() => return writeln!(f, "No code defines or uses `{name}`."),
            0 => writeln!(f, "No definition of `{name}` is in the project.")?,
            all if self.is_ambiguous => {
                let heading = format!("{all} definitions share the name, and a use may be of any");
                list(f, &heading, self.definitions.iter().take(SHOWN / 3))?;
            }
            _ => list(f, "Defined", self.definitions.iter().take(SHOWN / 3))?,
        }
        let by_file = Vec::from_iter(self.uses.chunk_by(|a, b| a.path == b.path));
        let of_file = if self.uses.len() > SHOWN { SHOWN_OF_FILE } else { SHOWN };
        let shown =
            Vec::from_iter(by_file.iter().flat_map(|it| it.iter().take(of_file)).take(SHOWN));
        let heading =
            format!("{} in {}", count(self.uses.len(), "use"), count(by_file.len(), "file"));
        match shown.len() {
            0 => writeln!(f, "No uses."),
            some if some < self.uses.len() => {
                list(f, &format!("{heading}, of which {some} are"), shown)
            }
            _ => list(f, &heading, shown),
        }
    }
}
