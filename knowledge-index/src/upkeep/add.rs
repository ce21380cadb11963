//! Saving one new note, and listing it in the index file.

use std::fmt;

use foldhash::HashSet;
use jiff::civil::Date;
use orienteer_search::words::fold;
use plaintext::{Changes, Source, Store, Text, Warning, one_line, path, walk};
use serde::Serialize;

use super::rebuild::outline_of;
use super::repeats::{not_merged, same_note, same_title};
use super::{NewNote, paths, similar};
use crate::folder::{Finder, Purpose, Scan};
use crate::format::IndexFile;
use crate::model::Retired;
use crate::wording::listed;
use crate::{Error, Note, Options, Rebuild, Resolution, Result, Scope};

/// Where new notes go in a folder whose scope is `promoted`.
const PROMOTED_FOLDER: &str = "guides";

/// The saving of a [`NewNote`]: where it went, and what to know about it.
///
/// It overwrites no note, and writes none if the folder says the same already.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Added {
    /// The note's file, relative to the knowledge folder.
    pub path: String,
    /// Whether the file is new. If not, it is the note that says the same.
    pub added: bool,
    /// The note's tags.
    pub tags: Vec<String>,
    /// The aliases that were given as tags.
    pub resolved: Vec<Resolution>,
    /// The new tags that are much like one in use.
    pub near_misses: Vec<NearMiss>,
    /// The note that it replaces.
    pub supersedes: Option<String>,
    /// The mark of the note that says the same, if that no longer holds.
    pub retired: Option<Retired>,
    #[serde(skip)]
    changes: Changes,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

/// A new tag that may be a misspelling.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NearMiss {
    /// The tag, which was saved as it was given.
    pub tag: String,
    /// The tag in use that it is like.
    pub known: String,
}

impl Added {
    /// Writes the note and updates the index file, holding the store's lock from the first read.
    ///
    /// ```
    /// use knowledge_index::{Added, Index, Memory, NewNote, Options, Query};
    ///
    /// let (folder, options) = (Memory::new(), Options::new());
    /// let note = NewNote::new("Keep money in cents", "Floats lose a cent.").paths(["libs/money/"]);
    /// let added = Added::run(&folder, &options, &note, jiff::civil::date(2026, 3, 2))?;
    /// assert_eq!(added.path, "keep-money-in-cents.md");
    ///
    /// let index = Index::load(folder, &options)?;
    /// assert_eq!(index.find(Query::about(["libs/money/round.rs"]))?.total(), 1);
    /// # Ok::<(), knowledge_index::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Credential`] if the note holds one; [`Error::BadNote`] if it is empty or too large,
    /// supersedes no note of the folder, or would be out of scope; and those of [`Rebuild::run`].
    /// Nothing is written then.
    pub fn run(store: &impl Store, options: &Options, note: &NewNote, today: Date) -> Result<Self> {
        let (added, changes) = store.update(|| -> Result<_> {
            let mut added = Self::plan(store, options, note, today)?;
            let changes = std::mem::take(&mut added.changes);
            Ok((added, changes))
        })?;
        Ok(Self { changes, ..added })
    }

    /// Writes nothing. Pass [`changes`](Self::changes) to [`Store::apply`].
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn plan(
        source: &impl Source,
        options: &Options,
        note: &NewNote,
        today: Date,
    ) -> Result<Self> {
        note.validate(options)?;
        let mut scan = Scan::read(source, options, Purpose::Rebuild)?;
        let mut note = note.clone();
        let (resolved, near_misses) = settle_tags(source, options, &scan, &mut note)?;
        let notes = Vec::from_iter(scan.notes());
        let old = note.supersedes.as_deref().map(|name| predecessor(&notes, name)).transpose()?;
        note.supersedes = old.map(|old| old.path().to_owned());

        let mut added = Self {
            path: String::new(),
            added: false,
            tags: note.tags.clone(),
            resolved,
            near_misses: Vec::new(),
            supersedes: note.supersedes.clone(),
            retired: None,
            changes: Changes::new(),
            warnings: Vec::new(),
        };
        if let Some(same) = same_note(source, options, &notes, &note, old)? {
            added.warnings.extend(not_merged(same, &note));
            added.path = same.path().to_owned();
            added.tags = same.tags().to_vec();
            added.retired = same.retired().cloned();
        } else {
            let path = free_path(source, options, scan.scope, &note)?;
            let text = Text::decode(&path, note.render(options, today), &mut Vec::new())?;
            text.refuse_conflict_markers().map_err(|_| Error::BadNote {
                problem: "its text has merge conflict markers; put them in a code fence".into(),
            })?;
            added.warnings.extend(notes.iter().filter_map(|other| same_title(other, &note)));
            added.warnings.extend(paths::unmatched(options, &path, &note.paths));
            added.changes.write(&path, None, text.bytes());
            scan.insert(&text, options);
            (added.path, added.added, added.near_misses) = (path, true, near_misses);
        }
        // Also for a note that is there, so that running again finishes an interrupted save.
        let rebuild = Rebuild::of_scan(source, options, &scan, today)?;
        added.changes.extend(rebuild.changes().iter().cloned());
        let is_news = |warning: &&Warning| {
            warning.path == options.index_path()
                || (warning.path == added.path && warning.code == "private")
        };
        added.warnings.extend(rebuild.warnings().iter().filter(is_news).cloned());
        Ok(added)
    }

    /// The write of the note, then that of the index file.
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// What may need a second look: `same-title`, `dead-path`, `not-merged` and `private`.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// Replaces aliases with their tags, and spells new tags so that Obsidian reads them.
fn settle_tags(
    source: &dyn Source,
    options: &Options,
    scan: &Scan,
    note: &mut NewNote,
) -> Result<(Vec<Resolution>, Vec<NearMiss>)> {
    let file = IndexFile::read(source, options.index_path(), options, &mut Vec::new())?;
    let (catalog, vocabulary) = scan.compile(outline_of(file.as_ref())?.as_ref(), &[])?;
    let is_in_use = |tag: &str| {
        catalog.tag_keys.find(&fold(tag)).is_some() || vocabulary.known.contains_key(&*fold(tag))
    };
    let (mut resolved, mut near_misses, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
    for given in std::mem::take(&mut note.tags) {
        let mut tag = given.to_lowercase();
        if !is_in_use(&tag) && !vocabulary.aliases.contains_key(&*fold(&tag)) {
            tag = Vec::from_iter(tag.split_whitespace()).join("-");
        }
        let alias = vocabulary.aliases.get(&*fold(&tag));
        if let Some(alias) = alias {
            resolved.push(Resolution { alias: tag, tag: alias.tag.clone() });
            tag = alias.tag.clone();
        }
        if !seen.insert(fold(&tag).into_owned()) {
            continue;
        }
        if !is_in_use(&tag) {
            let known = vocabulary.known.iter().map(|(key, name)| (key.as_str(), name.as_str()));
            let used =
                catalog.tag_keys.strings().iter().map(|(id, key)| (key, catalog.tag_names.get(id)));
            let aliases = vocabulary.aliases.iter().map(|(key, alias)| (key.as_str(), &*alias.tag));
            let like = known
                .chain(used)
                .chain(aliases)
                .find(|(key, _)| similar::is_like(&fold(&tag), key));
            near_misses.extend(
                like.map(|(_, name)| NearMiss { tag: tag.clone(), known: name.to_owned() }),
            );
        }
        note.tags.push(tag);
    }
    Ok((resolved, near_misses))
}

fn predecessor<'a>(notes: &[&'a Note], name: &str) -> Result<&'a Note> {
    let found = Finder::new(notes).find(name.trim_matches(['[', ']']), "");
    found.map(|at| notes[at]).ok_or_else(|| Error::BadNote {
        problem: format!("it supersedes `{name}`, which names no one note; give the note's path"),
    })
}

/// A path in scope that no file has, even on a disk that ignores case.
fn free_path(
    source: &dyn Source,
    options: &Options,
    scope: Scope,
    note: &NewNote,
) -> Result<String> {
    let folder = if scope == Scope::Promoted { PROMOTED_FOLDER } else { "" };
    let entries = source.list(folder)?;
    let mut taken = HashSet::from_iter(entries.iter().map(|entry| fold(path::stem(&entry.name))));
    taken.insert(fold(path::stem(options.index_path())));
    let stem = note.file_stem();
    let numbered = (2_usize..).map(|number| format!("{stem}-{number}"));
    let name =
        [stem.clone()].into_iter().chain(numbered).find(|name| !taken.contains(name.as_str()));
    let path = path::join(folder, &format!("{}.md", name.unwrap_or_default()));
    if !walk::Scope::new(source, &options.read).would_contain(&path) {
        let problem = format!(
            "{path} would be ignored or excluded; check .gitignore, `include` and `exclude`"
        );
        return Err(Error::BadNote { problem });
    }
    Ok(path)
}

impl fmt::Display for Added {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = one_line(&self.path);
        match (self.added, &self.retired) {
            (true, _) if self.tags.is_empty() => write!(f, "Saved {path}")?,
            (true, _) => write!(f, "Saved {path} [{}]", listed(&self.tags))?,
            (false, None) => return write!(f, "Nothing was added: {path} says this already."),
            (false, Some(mark)) => {
                return write!(f, "Nothing was added: {path} says this already, but is {mark}.");
            }
        }
        for Resolution { alias, tag } in &self.resolved {
            write!(f, "\nResolved `{}` → `{}`", one_line(alias), one_line(tag))?;
        }
        for NearMiss { tag, known } in &self.near_misses {
            write!(f, "\nThe tag `{}` is new. Did you mean `{}`?", one_line(tag), one_line(known))?;
        }
        self.supersedes.iter().try_for_each(|old| write!(f, "\nIt supersedes {}.", one_line(old)))
    }
}
