//! Which definitions a change touches. Each file's definitions are compared with those that it had.

use foldhash::HashMap;
use plaintext::kinds::Language;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::change::{Edit, is_usable};
use super::modules;
use super::uses::Opened;
use crate::Result;
use crate::code::Code;
use crate::files::fields;
use crate::outline::{self, Definition, Kind, Outline, guess};
use crate::snapshot::Snapshot;

const MOST_NAMES: usize = 300;
const MOST_RIVALS: usize = 20;
/// These are called by their type's name.
const CONSTRUCTORS: [&str; 5] = ["__init__", "__new__", "constructor", "initialize", "__construct"];
/// The most lines of decorators and attributes above one definition.
const MOST_DECORATION: usize = 40;

/// A definition that the change touches.
#[derive(Clone)]
pub(super) struct Touched {
    /// Where its users know it to be.
    pub(super) path: String,
    pub(super) name: String,
    pub(super) owner: Option<String>,
    pub(super) kind: Kind,
    /// The other types in its file that have a member of its name.
    pub(super) rivals: Vec<String>,
    pub(super) fate: Fate,
    /// Whether the whole file counts as changed, so that its own uses are no news.
    pub(super) is_of_whole: bool,
    /// Whether it is a JavaScript module's default export, which each importer names for itself.
    pub(super) is_default: bool,
    /// A hash of its own code, less that of its members. Overloads have one together.
    text: u64,
    /// The line that names it.
    head: usize,
}

/// An earlier one breaks more.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fate {
    Gone,
    MovedTo(String),
    Changed,
}

impl Touched {
    fn key(&self) -> (Option<&str>, &str) {
        (self.owner.as_deref(), &self.name)
    }

    /// `Class.method`, or the name alone.
    pub(super) fn symbol(&self) -> String {
        self.owner.as_ref().map_or(self.name.clone(), |owner| format!("{owner}.{}", self.name))
    }
}

/// `opened` has those of the edited files that are still there.
pub(super) fn touched(
    snapshot: &Snapshot,
    edits: &[Edit],
    opened: &[Opened],
) -> Result<Vec<Touched>> {
    let edits = Vec::from_iter(edits.iter().filter(|edit| is_usable(&edit.path)));
    let olds = Vec::from_iter(edits.iter().filter_map(|it| Some((&*it.path, it.before.as_ref()?))));
    // The cache has one outline for a path, which is to stay today's.
    let read = snapshot.options.read.without_cache();
    let mut outlines = outline::outlines(&olds, &*snapshot.source, &read)?.into_iter();
    let mut found = Comparison::default();
    for Edit { path, before, .. } in edits {
        let old = before.as_ref().and_then(|code| Some((code, outlines.next()?)));
        let doc = snapshot.files.doc(path);
        let new = opened.iter().find(|file| Some(file.doc) == doc);
        // A file that is there but was not opened has lost nothing that we know of.
        if new.is_some() || doc.is_none() {
            found.add_file(path, old.as_ref().map(|(code, outline)| (*code, outline)), new);
        }
    }
    let mut all = found.finish();
    all.sort_by(|a, b| (&a.fate, a.owner.is_some()).cmp(&(&b.fate, b.owner.is_some())));
    all.truncate(MOST_NAMES);
    Ok(all)
}

#[derive(Default)]
struct Comparison {
    changed: Vec<Touched>,
    added: Vec<Touched>,
    lost: Vec<Touched>,
}

impl Comparison {
    fn add_file(&mut self, path: &str, old: Option<(&Code, &Outline)>, new: Option<&Opened>) {
        let mut now = new.map_or(Vec::new(), |it| definitions(path, &it.code, &it.outline));
        let Some((code, outline)) = old else {
            now.iter_mut().for_each(|it| it.is_of_whole = true);
            return self.added.append(&mut now);
        };
        let then = definitions(path, code, outline);
        let [by_key, texts] =
            [&now, &then].map(|all| HashMap::from_iter(all.iter().map(|it| (it.key(), it))));
        let type_of = |member: &Touched| {
            now.iter().find(|it| Some(&it.name) == member.owner.as_ref() && it.kind.has_members())
        };
        for it in &now {
            match texts.get(&it.key()) {
                Some(old) if old.text == it.text => {}
                Some(_) => self.changed.push(it.clone()),
                None => {
                    self.added.push(it.clone());
                    // Whoever builds, matches or implements the type has to know of the new member.
                    let is_closed = |outer: &&Touched| match outer.kind {
                        Kind::Struct | Kind::Enum => it.kind == Kind::Field,
                        kind => kind == Kind::Interface,
                    };
                    self.changed.extend(type_of(it).filter(is_closed).cloned());
                }
            }
        }
        // A file that no longer parses may hide a definition whose line is still there.
        let mut lost_lines = HashMap::<&str, isize>::default();
        code.lines().for_each(|line| *lost_lines.entry(line.trim()).or_default() += 1);
        for line in new.iter().flat_map(|file| file.code.lines()) {
            lost_lines.entry(line.trim()).and_modify(|count| *count -= 1);
        }
        let is_lost = |it: &&Touched| {
            !by_key.contains_key(&it.key())
                && lost_lines.get(code.line(it.head).trim()).is_some_and(|count| *count > 0)
        };
        self.lost.extend(then.iter().filter(is_lost).cloned());
    }

    /// What one file lost and another gained has moved.
    fn finish(self) -> Vec<Touched> {
        let Self { changed: mut all, added, lost } = self;
        let mut arrivals = HashMap::<_, Vec<&Touched>>::default();
        added.iter().for_each(|it| arrivals.entry(it.key()).or_default().push(it));
        for it in &lost {
            let is_like = |new: &&Touched| modules::can_see(&new.path, &it.path);
            let arrived = arrivals.get_mut(&it.key()).and_then(|all| {
                let same = all.iter().position(|new| new.text == it.text);
                Some(all.remove(same.or_else(|| all.iter().position(is_like))?))
            });
            let Some(new) = arrived else {
                all.push(Touched { fate: Fate::Gone, ..it.clone() });
                continue;
            };
            all.extend((new.text != it.text).then(|| new.clone()));
            // A member is reached through its type, and a package's other files need no import.
            if it.owner.is_none() && !modules::shares_package(&new.path, &it.path) {
                all.push(Touched { fate: Fate::MovedTo(new.path.clone()), ..it.clone() });
            }
        }
        let is_new = |it: &&Touched| arrivals[&it.key()].iter().any(|new| new.path == it.path);
        all.extend(added.iter().filter(is_new).cloned());
        for it in &mut all {
            if let Some(owner) = it.owner.take_if(|_| CONSTRUCTORS.contains(&&*it.name)) {
                (it.name, it.kind, it.fate) = (owner, Kind::Class, Fate::Changed);
            }
        }
        all.sort_by(|a, b| a.fate.cmp(&b.fate));
        let mut seen = foldhash::HashSet::default();
        all.retain(|it| seen.insert((it.path.clone(), it.symbol())));
        all
    }
}

/// Those that other code can use, in order and once for each name.
fn definitions(path: &str, code: &Code, outline: &Outline) -> Vec<Touched> {
    let (mut all, mut places) = (Vec::<Touched>::new(), HashMap::default());
    // What is local, such as a closure, is part of the function that holds it.
    let mut holders = vec![None; code.len()];
    let default = modules::default_export(path, code, outline);
    for it in outline.definitions.iter().filter(|it| it.depth == 0 || !it.owner.is_empty()) {
        let (name, owner, head) = (it.name(code), it.owner(code), code.line_at(it.name.start));
        let is_default = default == Some(name) && it.depth == 0;
        let place = (it.kind != Kind::Impl && !outline.is_test(it, code)).then(|| {
            *places.entry((owner, name)).or_insert_with(|| {
                let name = match name {
                    "default" | "exports" if is_default => fields::module_name(path),
                    name => name,
                };
                all.push(Touched {
                    path: path.to_owned(),
                    name: name.to_owned(),
                    owner: owner.map(str::to_owned),
                    kind: it.kind,
                    rivals: Vec::new(),
                    fate: Fate::Changed,
                    is_of_whole: false,
                    is_default,
                    // Its first line may have several definitions.
                    text: xxh3_64_with_seed(code.line(head).trim().as_bytes(), 0),
                    head,
                });
                all.len() - 1
            })
        });
        let lines = decorated_start(it, code, outline)..it.lines.end.min(code.len());
        holders.get_mut(lines).into_iter().for_each(|held| held.fill(place));
    }
    let is_indented = Language::of(path) == Some(Language::Python);
    for (line, place) in code.lines().zip(holders) {
        let text = line.trim();
        let is_comment = guess::is_comment(text) && outline.is_inert(code.range_of(text).start);
        if let Some(place) = place.filter(|_| !text.is_empty() && !is_comment) {
            let text = if is_indented { line.trim_end() } else { text };
            all[place].text = xxh3_64_with_seed(text.as_bytes(), all[place].text);
        }
    }
    let mut owners = HashMap::<String, Vec<String>>::default();
    all.iter().for_each(|it| owners.entry(it.name.clone()).or_default().extend(it.owner.clone()));
    for it in all.iter_mut().filter(|it| it.owner.is_some()) {
        let others = owners[&it.name].iter().filter(|other| Some(*other) != it.owner.as_ref());
        it.rivals = others.take(MOST_RIVALS).cloned().collect();
    }
    all
}

/// The first line of a definition's decorators or attributes, or else its own.
fn decorated_start(definition: &Definition, code: &Code, outline: &Outline) -> usize {
    let is_free = |line: &usize| {
        let is_outer = |it: &Definition| it.depth < definition.depth && it.lines.start < *line;
        !code.line(*line).trim().is_empty() && outline.around(*line).is_none_or(is_outer)
    };
    let decorates =
        |line: &usize| ["@", "#["].iter().any(|it| code.line(*line).trim_start().starts_with(it));
    let above = (0..definition.lines.start).rev().take(MOST_DECORATION).take_while(is_free);
    above.filter(decorates).last().unwrap_or(definition.lines.start)
}
