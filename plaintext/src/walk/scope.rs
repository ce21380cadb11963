//! The order in which the rules apply to one entry of a folder.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex};

use super::conventions::{self, Place};
use super::editors::{EditorRule, Reader};
use super::git::{GitRules, any_page};
use super::patterns::Patterns;
use super::reason::Reason;
use crate::git::Tracked;
use crate::path::{self, steps};
use crate::{Entry, ReadOptions, Source, Warning, lock};

/// The entries of a folder that change the rules below it.
const MARKERS: [&str; 4] = [".git", ".gitignore", ".obsidian", "logseq"];

/// Decides which files of a source count. It caches rules, so make a new one for each load.
pub struct Scope<'a> {
    pub(super) source: &'a dyn Source,
    /// The outermost source that `source` is a folder of. Rules are read from it, and match its paths.
    pub(super) project: &'a dyn Source,
    /// The root of `source`, as a path in `project`.
    base: String,
    /// The limits and the threads.
    pub(super) work: ReadOptions,
    patterns: Patterns,
    mode: Mode,
    lists_folders: bool,
    warnings: Mutex<Vec<Warning>>,
    listed: Memo<Arc<(Rules, Vec<Entry>)>>,
    /// The rules in the folders above those that walks began at, by their path in `project`.
    above: Memo<Rules>,
    /// The rules with which each repository starts, by its path in `project`.
    repos: Memo<GitRules>,
    /// Git's rules as git applies them, with no folder opened up, by the path in `project`.
    pub(super) unopened: Memo<GitRules>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Usual,
    GitOnly,
    Code,
}

/// What holds in one folder.
#[derive(Clone, Default)]
pub(super) struct Rules {
    pub(super) git: GitRules,
    editors: Vec<Arc<EditorRule>>,
    place: Place,
    /// This folder and those above it that a default leaves out, by name. They were entered for
    /// the few files in them that count.
    pub(super) reopened: Vec<(String, Reason)>,
    is_worktree: bool,
}

/// What was worked out for each folder.
pub(super) struct Memo<T>(Mutex<HashMap<String, T>>);

impl<T: Clone> Memo<T> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    pub(super) fn get(&self, dir: &str, make: impl FnOnce() -> T) -> T {
        let known = lock(&self.0).get(dir).cloned();
        known.unwrap_or_else(|| {
            let made = make();
            lock(&self.0).entry(dir.to_owned()).or_insert(made).clone()
        })
    }
}

impl<'a> Scope<'a> {
    /// The whole scope: git's rules, the patterns of `options`, editors' settings and the defaults.
    pub fn new(source: &'a dyn Source, options: &ReadOptions) -> Self {
        let (mut project, mut base, mut warnings) = (source, String::new(), Vec::new());
        while let Some((outer, dir)) = project.enclosing() {
            (project, base) = (outer, path::join(dir, &base));
        }
        Self {
            source,
            project,
            base,
            work: options.silent(),
            patterns: Patterns::new(options, &mut warnings),
            mode: Mode::Usual,
            lists_folders: true,
            warnings: Mutex::new(warnings),
            listed: Memo::new(),
            above: Memo::new(),
            repos: Memo::new(),
            unopened: Memo::new(),
        }
    }

    /// The whole scope, and also the files that git tracks in hidden, vendored and generated folders.
    pub fn for_code(source: &'a dyn Source, options: &ReadOptions) -> Self {
        Self { mode: Mode::Code, ..Self::new(source, options) }
    }

    /// Leaves out only what git ignores, hidden folders and installed packages: for the targets of links.
    pub fn git_only(source: &'a dyn Source, options: &ReadOptions) -> Self {
        Self { mode: Mode::GitOnly, ..Self::new(source, &options.silent()) }
    }

    /// Makes [`why_left_out`](Self::why_left_out) go by a path's names alone, which is quick in a
    /// huge folder. It then sees no symlink, so it does for naming a file but not for reading one.
    #[must_use]
    pub fn without_listing(self) -> Self {
        Self { lists_folders: false, ..self }
    }

    /// Whether a walk from the root would find the file at `path`.
    pub fn contains(&self, path: &str) -> bool {
        let Ok(path) = path::normalize(path) else { return false };
        self.why_left_out(&path).is_none() && self.entry(&path).is_some_and(|it| it.is_file())
    }

    /// Whether a walk from the root would find a file written at `path`, which need not exist yet.
    pub fn would_contain(&self, path: &str) -> bool {
        let Ok(path) = path::normalize(path) else { return false };
        let fits = |step| {
            self.entry(step).is_none_or(|it| if step == path { it.is_file() } else { it.is_dir() })
        };
        !path.is_empty() && steps(&path).all(fits) && self.why_left_out(&path).is_none()
    }

    /// Why a walk from the root would not reach `path`. What does not exist is judged as a file.
    pub fn why_left_out(&self, path: &str) -> Option<Reason> {
        let Ok(path) = path::normalize(path) else { return Some(Reason::Outside) };
        if self.is_excluded_at_or_above("") {
            return Some(Reason::Excluded);
        }
        steps(&path).find_map(|step| {
            let (rules, siblings) = &*self.listed(path::parent(step));
            let name = path::file_name(step);
            let absent = || if step == path { Entry::file(name) } else { Entry::dir(name) };
            let entry = find(siblings, name).cloned().unwrap_or_else(absent);
            let marked = || self.marked(&self.listed(step).0, step);
            self.omits(rules, step, &entry, siblings)
                .or_else(|| entry.is_dir().then(marked).flatten())
                .or_else(|| self.omits_target(&entry, ""))
                .or_else(|| (!entry.is_file() && !entry.is_dir()).then_some(Reason::Outside))
        })
    }

    /// Why `target`, which a file below `start` refers to, must not be read: it is ignored or excluded.
    pub fn hides(&self, target: &str, start: &str) -> Option<Reason> {
        let steps = steps(target).filter(|step| !path::is_within(start, step));
        let mut reasons = steps.filter_map(|step| {
            let (rules, entries) = &*self.listed(path::parent(step));
            self.omits(rules, step, find(entries, path::file_name(step))?, entries)
        });
        reasons.find(|reason| matches!(reason, Reason::Ignored | Reason::Excluded))
    }

    /// Whether `exclude` matches the folder `dir` or one above it.
    pub fn is_excluded_at_or_above(&self, dir: &str) -> bool {
        steps(&self.full(dir)).any(|step| self.patterns.excludes(step, true))
    }

    /// The faults of ignore files and settings, and the entries that could not be read. Sorted by path.
    pub fn into_warnings(self) -> Vec<Warning> {
        let mut warnings = std::mem::take(&mut *lock(&self.warnings));
        warnings.sort_by(|a, b| a.path.cmp(&b.path).then_with(|| a.cmp(b)));
        warnings.dedup();
        warnings
    }

    pub(super) fn entry(&self, path: &str) -> Option<Entry> {
        find(&self.listed(path::parent(path)).1, path::file_name(path)).cloned()
    }

    fn listed(&self, dir: &str) -> Arc<(Rules, Vec<Entry>)> {
        self.listed.get(dir, || {
            let entries = match self.lists_folders {
                true => sorted(self.source.list(dir).unwrap_or_default()),
                false => self.markers_in(&self.full(dir)),
            };
            let rules = match dir {
                "" => self.start("", &entries),
                _ => self.descend(&self.listed(path::parent(dir)).0, dir, &entries),
            };
            Arc::new((rules, entries))
        })
    }

    /// A link must not bring in what is ignored or excluded. The walk began at `start`.
    pub(super) fn omits_target(&self, link: &Entry, start: &str) -> Option<Reason> {
        self.hides(link.target.as_deref()?, start)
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
        if rules.git.ignores(full, entry.is_dir()) && !self.overrides_ignore(rules, full, entry) {
            return Some(Reason::Ignored);
        }
        if !entry.is_file() {
            let own = self.omits_by_name(rules, full).map(|reason| (&*entry.name, reason));
            let above = rules.reopened.iter().map(|(name, reason)| (&**name, *reason));
            let mut defaults = above.chain(own);
            return defaults.find(|it| !self.reopens(rules, full, *it)).map(|(_, reason)| reason);
        }
        let by_default =
            |name: &str, reason| (!self.patterns.ask_for(name, full)).then_some(reason);
        let above = rules.reopened.iter().find_map(|(name, reason)| {
            let counts = (path::is_page(full) && conventions::is_guidance(name, full))
                || (self.is_searched(name, *reason) && self.tracks(&rules.git, full));
            if counts { None } else { by_default(name, *reason) }
        });
        if above.is_some() || self.mode == Mode::GitOnly {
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
        let by_editor = |rule: &Arc<EditorRule>| by_default(rule.covers(full)?, rule.reason);
        let template = || by_default(conventions::forge_template(full)?, Reason::Template);
        let not_included = || (!self.patterns.includes(full)).then_some(Reason::NotIncluded);
        rules.editors.iter().find_map(by_editor).or_else(template).or_else(not_included)
    }

    fn omits_by_name(&self, rules: &Rules, full: &str) -> Option<Reason> {
        let (parent, name) = (path::file_name(path::parent(full)), path::file_name(full));
        let applies =
            self.mode != Mode::GitOnly || name.starts_with('.') || conventions::is_installed(name);
        rules.place.omits(parent, name).filter(|_| applies)
    }

    /// Whether the folder `full` is entered, though it is or lies in one that a default leaves out.
    fn reopens(&self, rules: &Rules, full: &str, (name, reason): (&str, Reason)) -> bool {
        (name != ".git" && self.patterns.spell_out(name))
            || conventions::leads_to_guidance(name, full)
            || (self.is_searched(name, reason) && self.tracks_within(&rules.git, full))
    }

    /// Whether tracked files count in the folder `name`, which a default leaves out for `reason`.
    fn is_searched(&self, name: &str, reason: Reason) -> bool {
        self.mode == Mode::Code && reason != Reason::Backup && !conventions::is_state(name)
    }

    /// Whether an entry that an ignore rule covers counts all the same, or holds something that does.
    fn overrides_ignore(&self, rules: &Rules, full: &str, entry: &Entry) -> bool {
        if !entry.is_dir() {
            return self.tracks(&rules.git, full);
        }
        // Most ignored folders are left out by their name too, which spares reading the index.
        match self.omits_by_name(rules, full) {
            Some(reason) if !self.reopens(rules, full, (&entry.name, reason)) => false,
            _ => self.tracks_within(&rules.git, full) || self.counts_clones_in(&rules.git, full),
        }
    }

    fn tracks(&self, git: &GitRules, full: &str) -> bool {
        self.tracked(git).is_some_and(|tracked| tracked.has(git.repo.inside(full)))
    }

    fn tracks_within(&self, git: &GitRules, full: &str) -> bool {
        let inside = git.repo.inside(full);
        self.tracked(git).is_some_and(|tracked| tracked.has_below(inside) || tracked.has(inside))
    }

    /// What the repository of these rules tracks, unless its index cannot be read.
    pub(super) fn tracked<'g>(&self, git: &'g GitRules) -> Option<&'g Tracked> {
        let read = || {
            let warn = |error: crate::FileError| {
                self.warn(Warning::new("unreadable", "", error.to_string()));
            };
            self.project.git_tracked(&git.repo.dir).map_err(warn).ok()
        };
        git.repo.tracked.get_or_init(read).as_ref()
    }

    /// Why what the folder `dir` holds leaves it out: a marker file, or a worktree's `.git`.
    pub(super) fn marked(&self, rules: &Rules, dir: &str) -> Option<Reason> {
        if rules.is_worktree {
            return Some(Reason::Worktree);
        }
        let (name, reason) = rules.reopened.last()?;
        (!self.reopens(rules, &self.full(dir), (name, *reason))).then_some(*reason)
    }

    /// The rules in `dir`, a folder found in one where `outer` hold.
    pub(super) fn descend(&self, outer: &Rules, dir: &str, entries: &[Entry]) -> Rules {
        let (full, name) = (self.full(dir), path::file_name(dir));
        let marked = || conventions::marked(entries).filter(|_| self.mode != Mode::GitOnly);
        let omitted = self.omits_by_name(outer, &full).or_else(marked);
        let mut rules = outer.clone();
        // An ignored folder that the walk does not enter was asked for, and is judged on its own.
        rules.git.is_ignored = outer.git.ignores(&full, true)
            && self.overrides_ignore(outer, &full, &Entry::dir(name));
        let mut rules = self.enter(rules, &full, entries);
        rules.reopened.extend(omitted.map(|reason| (name.to_owned(), reason)));
        rules.is_worktree =
            find(entries, ".git").is_some_and(Entry::is_file) && self.is_worktree(&full);
        rules
    }

    /// The rules in `dir`, a folder that was asked for by name.
    pub(super) fn start(&self, dir: &str, entries: &[Entry]) -> Rules {
        let full = self.full(dir);
        let mut rules = Rules::default();
        for step in [""].into_iter().chain(steps(&full)) {
            let enter = |entries: &[Entry]| {
                let mut rules = self.enter(rules, step, entries);
                if step == self.base {
                    rules.git.open_root(step);
                }
                if step == self.base && !step.is_empty() {
                    rules.editors.retain(|rule| rule.covers(&any_page(step)).is_none());
                    rules.place = rules.place.of_notes();
                }
                rules
            };
            rules = match step == full {
                true => enter(entries),
                // A workspace's root would otherwise be listed again for each of its repos.
                false => self.above.get(step, || enter(&self.markers_in(step))),
            };
        }
        rules
    }

    fn markers_in(&self, full: &str) -> Vec<Entry> {
        // A `.gitignore` is simply read, and may turn out to be absent.
        let exists = |name: &&str| *name == ".gitignore" || self.holds(full, name);
        MARKERS.into_iter().filter(exists).map(Entry::dir).collect()
    }

    /// Whether the project's folder `full` has a file `name`, or a folder that is not empty.
    pub(super) fn holds(&self, full: &str, name: &str) -> bool {
        let path = path::join(full, name);
        self.project.list(&path).is_ok_and(|entries| !entries.is_empty())
            || self.project.exists(&path).unwrap_or(false)
    }

    fn enter(&self, mut rules: Rules, full: &str, entries: &[Entry]) -> Rules {
        let has = |name: &str| find(entries, name).is_some();
        rules.git = self.enter_git(rules.git, full, has(".git"), has(".gitignore"));
        rules.place = rules.place.enter(path::file_name(full), entries);
        let (limits, mut warnings) = (self.work.get_limits(), Vec::new());
        let mut reader =
            Reader { source: self.project, dir: full, limits, warnings: &mut warnings };
        if has(".obsidian") && self.mode != Mode::GitOnly {
            rules.editors.extend(reader.obsidian().into_iter().map(Arc::new));
        }
        if has("logseq") && self.mode != Mode::GitOnly {
            rules.editors.extend(reader.logseq().into_iter().map(Arc::new));
        }
        warnings.into_iter().for_each(|warning| self.warn(warning));
        rules
    }

    /// Git's rules in the project's folder `full`, given those of the folder that holds it.
    pub(super) fn enter_git(
        &self,
        mut git: GitRules,
        full: &str,
        is_repo: bool,
        may_have_gitignore: bool,
    ) -> GitRules {
        let (mut warnings, limit) = (Vec::new(), self.work.get_limits().note_bytes);
        if is_repo || full.is_empty() {
            git = self.repos.get(full, || {
                let mut git = GitRules::of_repo(self.project, full, &mut warnings);
                git.add_gitignore(self.project, full, limit, &mut warnings);
                git
            });
        } else if may_have_gitignore {
            git.add_gitignore(self.project, full, limit, &mut warnings);
        }
        warnings.into_iter().for_each(|warning| self.warn(warning));
        git
    }

    pub(super) fn warn(&self, warning: Warning) {
        lock(&self.warnings).push(warning);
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

pub(super) fn sorted(mut entries: Vec<Entry>) -> Vec<Entry> {
    // macOS leaves `._name` resource forks on foreign disks and in archives.
    entries.retain(|entry| !entry.name.starts_with("._"));
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    entries
}

fn find<'e>(sorted: &'e [Entry], name: &str) -> Option<&'e Entry> {
    sorted.binary_search_by(|entry| entry.name.as_str().cmp(name)).ok().map(|at| &sorted[at])
}
