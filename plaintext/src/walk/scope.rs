//! The order in which the rules apply to one entry of a folder.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::rc::Rc;

use super::Reason;
use super::conventions::{self, Place};
use super::editors::{EditorRule, Reader};
use super::git::GitRules;
use super::patterns::Patterns;
use crate::{Entry, Limits, ReadOptions, Source, Warning, path};

/// The entries of a folder that change the rules below it.
const MARKERS: [&str; 5] = [".git", ".gitignore", ".obsidian", ".repo-orchestrator", "logseq"];

/// Decides which files of a source count. It caches rules, so make a new one for each load.
pub struct Scope<'a> {
    pub(super) source: &'a dyn Source,
    /// The outermost source that `source` is a folder of. Rules are read from it, and match its paths.
    project: &'a dyn Source,
    /// The root of `source`, as a path in `project`.
    base: String,
    pub(super) limits: Limits,
    patterns: Patterns,
    git_only: bool,
    pub(super) warnings: Vec<Warning>,
    listed: HashMap<String, Rc<(Rules, Vec<Entry>)>>,
    /// The rules in the folders above those that walks began at, by their path in `project`.
    above: HashMap<String, Rules>,
}

/// What holds in one folder.
#[derive(Clone, Default)]
pub(super) struct Rules {
    pub(super) git: GitRules,
    editors: Vec<Rc<EditorRule>>,
    place: Place,
    /// Folders above that a default leaves out, entered only because a pattern spells out their name.
    reopened: Vec<(String, Reason)>,
    /// A workspace of repos keeps its clones out of its own git.
    in_workspace: bool,
}

impl<'a> Scope<'a> {
    /// The whole scope: git's rules, the patterns of `options`, editors' settings and the defaults.
    pub fn new(source: &'a dyn Source, options: &ReadOptions) -> Self {
        let (mut project, mut base, mut warnings) = (source, String::new(), Vec::new());
        while let Some((outer, dir)) = project.enclosing() {
            (project, base) = (outer, path::join(dir, &base));
        }
        let (limits, patterns) = (*options.get_limits(), Patterns::new(options, &mut warnings));
        let (listed, above) = Default::default();
        Self { source, project, base, limits, patterns, git_only: false, warnings, listed, above }
    }

    /// Leaves out only what git ignores, hidden folders and `node_modules`: for the targets of links.
    pub fn git_only(source: &'a dyn Source, options: &ReadOptions) -> Self {
        let options = ReadOptions::new().limits(*options.get_limits());
        Self { git_only: true, ..Self::new(source, &options) }
    }

    /// Whether a walk from the root would find the file at `path`.
    pub fn contains(&mut self, path: &str) -> bool {
        self.reaches(path, Entry::is_file)
    }

    /// Whether a walk from the root would find a file written at `path`, which need not exist yet.
    pub fn would_contain(&mut self, path: &str) -> bool {
        let Ok(path) = path::normalize(path) else { return false };
        let Some(new) = steps(&path).find(|step| self.look_up(step).is_none()) else {
            return self.contains(&path);
        };
        self.contains_folder(path::parent(new))
            && steps(&path).filter(|step| step.len() >= new.len()).all(|step| {
                let name = path::file_name(step);
                let entry = if step == path { Entry::file(name) } else { Entry::dir(name) };
                let (rules, siblings) = &*self.listed(path::parent(step));
                self.omits(rules, step, &entry, siblings).is_none()
            })
    }

    /// Whether a walk from the root would enter the folder `dir`.
    pub fn contains_folder(&mut self, dir: &str) -> bool {
        self.reaches(dir, Entry::is_dir)
    }

    /// The faults of ignore files and settings, and the entries that could not be read.
    pub fn into_warnings(mut self) -> Vec<Warning> {
        let mut seen = HashSet::new();
        self.warnings.retain(|warning| seen.insert(warning.clone()));
        self.warnings
    }

    fn reaches(&mut self, path: &str, is_kind: fn(&Entry) -> bool) -> bool {
        let Ok(path) = path::normalize(path) else { return false };
        if path.is_empty() || self.is_excluded_at_or_above("") {
            return path.is_empty() && is_kind(&Entry::dir(""));
        }
        steps(&path).all(|step| {
            let Some((entry, None)) = self.look_up(step) else { return false };
            let is_right_kind = match entry.is_dir() {
                _ if step == path && !is_kind(&entry) => false,
                true => {
                    let listed = self.listed(step);
                    self.marked(&listed.0).is_none()
                }
                false => step == path && entry.is_file(),
            };
            is_right_kind && self.omits_target(&entry, "").is_none()
        })
    }

    /// The entry at `path`, and why its own folder's rules leave it out.
    fn look_up(&mut self, path: &str) -> Option<(Entry, Option<Reason>)> {
        let (rules, entries) = &*self.listed(path::parent(path));
        let entry = find(entries, path::file_name(path))?;
        Some((entry.clone(), self.omits(rules, path, entry, entries)))
    }

    fn listed(&mut self, dir: &str) -> Rc<(Rules, Vec<Entry>)> {
        if let Some(listed) = self.listed.get(dir) {
            return Rc::clone(listed);
        }
        let entries = sorted(self.source.list(dir).unwrap_or_default());
        let rules = match dir {
            "" => self.start("", &entries),
            _ => {
                let outer = self.listed(path::parent(dir));
                self.descend(&outer.0, dir, &entries)
            }
        };
        Rc::clone(self.listed.entry(dir.to_owned()).or_insert(Rc::new((rules, entries))))
    }

    /// A link must not bring in what is ignored or excluded. The walk began at `start`.
    pub(super) fn omits_target(&mut self, link: &Entry, start: &str) -> Option<Reason> {
        self.hides(link.target.as_deref()?, start)
    }

    /// Why `target`, which a file below `start` refers to, must not be read: it is ignored or excluded.
    pub fn hides(&mut self, target: &str, start: &str) -> Option<Reason> {
        let steps = steps(target).filter(|step| !path::is_within(start, step));
        let mut reasons = steps.filter_map(|step| self.look_up(step)?.1);
        reasons.find(|reason| matches!(reason, Reason::Ignored | Reason::Excluded))
    }

    /// Why `entry`, at `path` among `siblings`, is left out.
    pub(super) fn omits(
        &self,
        rules: &Rules,
        path: &str,
        entry: &Entry,
        siblings: &[Entry],
    ) -> Option<Reason> {
        let full = if self.base.is_empty() { path } else { &self.full(path) };
        if self.patterns.excludes(full, entry.is_dir()) {
            return Some(Reason::Excluded);
        }
        if rules.git.ignores(full, entry.is_dir()) && !self.is_clone(rules, path, entry) {
            return Some(Reason::Ignored);
        }
        if !entry.is_file() {
            let is_asked_for = entry.name != ".git" && self.patterns.spell_out(&entry.name);
            return self.omits_by_name(rules, full).filter(|_| !is_asked_for);
        }
        let by_default =
            |name: &str, reason| (!self.patterns.ask_for(name, full)).then_some(reason);
        let above = rules.reopened.iter().find_map(|(name, reason)| by_default(name, *reason));
        if above.is_some() || self.git_only {
            return above;
        }
        let original = conventions::conflict_original(&entry.name);
        if original.is_some_and(|original| find(siblings, &original).is_some()) {
            return Some(Reason::SyncConflict);
        }
        // Code stays in scope: people hide `src/` from their editor, and `include` only their docs.
        if !path::is_page(path) {
            return None;
        }
        let by_editor = |rule: &Rc<EditorRule>| by_default(rule.covers(full)?, rule.reason);
        let not_included = || (!self.patterns.includes(full)).then_some(Reason::NotIncluded);
        rules.editors.iter().find_map(by_editor).or_else(not_included)
    }

    fn omits_by_name(&self, rules: &Rules, full: &str) -> Option<Reason> {
        let (parent, name) = (path::file_name(path::parent(full)), path::file_name(full));
        let applies = !self.git_only || name.starts_with('.') || name == "node_modules";
        rules.place.omits(parent, name).filter(|_| applies)
    }

    fn is_clone(&self, rules: &Rules, path: &str, entry: &Entry) -> bool {
        let has_git =
            || self.source.list(&path::join(path, ".git")).is_ok_and(|all| !all.is_empty());
        rules.in_workspace && entry.is_dir() && has_git()
    }

    /// Why a marker file leaves out the folder of these rules, unless a pattern brings it back.
    pub(super) fn marked(&self, rules: &Rules) -> Option<Reason> {
        let (name, reason) = rules.reopened.last()?;
        (!self.patterns.spell_out(name)).then_some(*reason)
    }

    /// The rules in `dir`, a folder found in one where `outer` hold.
    pub(super) fn descend(&mut self, outer: &Rules, dir: &str, entries: &[Entry]) -> Rules {
        let full = self.full(dir);
        let marked = || conventions::marked(entries).filter(|_| !self.git_only);
        let omitted = self.omits_by_name(outer, &full).or_else(marked);
        let mut rules = self.enter(outer.clone(), &full, entries);
        rules.reopened.extend(omitted.map(|reason| (path::file_name(dir).to_owned(), reason)));
        rules
    }

    /// The rules in `dir`, a folder that was asked for by name.
    pub(super) fn start(&mut self, dir: &str, entries: &[Entry]) -> Rules {
        let full = self.full(dir);
        let mut rules = Rules::default();
        for step in [""].into_iter().chain(steps(&full)) {
            if let Some(known) = self.above.get(step).filter(|_| step != full) {
                rules = known.clone();
                continue;
            }
            rules = match step == full {
                true => self.enter(rules, step, entries),
                // A workspace's root would otherwise be listed again for each of its repos.
                false => {
                    let markers = self.markers_in(step);
                    self.enter(rules, step, &markers)
                }
            };
            if step == self.base {
                rules.git.open_root(step);
            }
            if step == self.base && !step.is_empty() {
                rules.editors.retain(|rule| rule.covers(&any_page(step)).is_none());
                rules.place = rules.place.of_notes();
            }
            if step != full {
                self.above.insert(step.to_owned(), rules.clone());
            }
        }
        rules
    }

    /// Whether `exclude` matches the folder `dir` or one above it.
    pub fn is_excluded_at_or_above(&self, dir: &str) -> bool {
        steps(&self.full(dir)).any(|step| self.patterns.excludes(step, true))
    }

    fn markers_in(&self, full: &str) -> Vec<Entry> {
        let exists = |name: &&str| {
            let path = path::join(full, name);
            // A `.gitignore` is simply read, and may turn out to be absent.
            *name == ".gitignore"
                || self.project.list(&path).is_ok_and(|entries| !entries.is_empty())
                || (*name == ".git" && self.project.exists(&path).unwrap_or(false))
        };
        MARKERS.into_iter().filter(exists).map(Entry::dir).collect()
    }

    fn enter(&mut self, mut rules: Rules, full: &str, entries: &[Entry]) -> Rules {
        let Self { project: source, limits, warnings, git_only, .. } = self;
        let has = |name: &str| find(entries, name).is_some();
        if has(".git") || full.is_empty() {
            rules.git = GitRules::of_repo(*source, full, warnings);
            rules.in_workspace = false;
        }
        if has(".gitignore") {
            rules.git.add_gitignore(*source, full, limits.note_bytes, warnings);
        }
        rules.in_workspace |= has(".repo-orchestrator");
        rules.place = rules.place.enter(path::file_name(full), entries);
        let mut reader = Reader { source: *source, dir: full, limits, warnings };
        if has(".obsidian") && !*git_only {
            rules.editors.extend(reader.obsidian().into_iter().map(Rc::new));
        }
        if has("logseq") && !*git_only {
            rules.editors.extend(reader.logseq().into_iter().map(Rc::new));
        }
        rules
    }

    pub(super) fn full(&self, path: &str) -> String {
        path::join(&self.base, path)
    }
}

impl fmt::Debug for Scope<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scope").field("source", &self.source).finish_non_exhaustive()
    }
}

/// A page in `dir` that only a rule about all of its pages would match.
pub(super) fn any_page(dir: &str) -> String {
    path::join(dir, "\u{1}.md")
}

pub(super) fn sorted(mut entries: Vec<Entry>) -> Vec<Entry> {
    // macOS leaves `._name` resource forks on foreign disks and in archives.
    entries.retain(|entry| !entry.name.starts_with("._"));
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    entries
}

fn find<'e>(sorted: &'e [Entry], name: &str) -> Option<&'e Entry> {
    sorted.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok().map(|at| &sorted[at])
}

/// `a`, `a/b` and `a/b/c` for `a/b/c`.
fn steps(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
    ends.filter(|end| *end > 0).map(|end| &path[..end])
}
