//! What git says in one folder: which files it ignores, and which it tracks.

use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::git::{Tracked, as_glob};
use crate::{IgnoreFile, Source, Text, Warning, path};

#[derive(Clone, Default)]
pub(super) struct GitRules {
    pub(super) repo: Arc<Repo>,
    /// Weakest first: the last one with a matching line decides.
    layers: Vec<Arc<Layer>>,
    ignore_case: bool,
    /// The folder is ignored, and so is all that it holds.
    pub(super) is_ignored: bool,
}

/// A repository, or the part of one that is the project. What is costly is found out on first use.
#[derive(Default)]
pub(super) struct Repo {
    pub(super) dir: String,
    /// `None` if the index cannot be read.
    pub(super) tracked: OnceLock<Option<Tracked>>,
    pub(super) survey: OnceLock<Survey>,
}

/// What a repository holds, as far as that tells a workspace from a project with a stray clone.
#[derive(Default)]
pub(super) struct Survey {
    pub(super) has_code: bool,
    pub(super) has_manifest: bool,
    pub(super) has_registry: bool,
    pub(super) clones: usize,
}

/// One ignore file.
struct Layer {
    patterns: Gitignore,
    /// The folder of the source at which it was found.
    dir: String,
    /// The path to `dir` from the folder that the patterns are relative to, if that is further up.
    lead: String,
    is_gitignore: bool,
}

impl GitRules {
    /// The rules with which a repository at `dir` starts. Those of an outer one do not reach into it.
    pub(super) fn of_repo(source: &dyn Source, dir: &str, warnings: &mut Vec<Warning>) -> Self {
        let found = source.git_ignores(dir);
        let repo = Arc::new(Repo { dir: dir.to_owned(), ..Repo::default() });
        let mut rules = Self { repo, ignore_case: found.ignore_case, ..Self::default() };
        warnings.extend(found.warnings);
        for file in found.files {
            rules.add(dir, file, false, warnings);
        }
        rules
    }

    pub(super) fn add_gitignore(
        &mut self,
        source: &dyn Source,
        dir: &str,
        max_bytes: u64,
        warnings: &mut Vec<Warning>,
    ) {
        let file = path::join(dir, ".gitignore");
        match Text::read(source, &file, max_bytes, warnings) {
            Ok(Some(text)) => {
                self.add(dir, IgnoreFile { text, lead: String::new() }, true, warnings)
            }
            Ok(None) => {}
            Err(error) => warnings.push(Warning::skipped(&file, &error)),
        }
    }

    fn add(
        &mut self,
        dir: &str,
        file: IgnoreFile,
        is_gitignore: bool,
        warnings: &mut Vec<Warning>,
    ) {
        let IgnoreFile { text, lead } = file;
        // The rule itself is not quoted: the file may lie outside the project.
        let invalid = || Warning::new("bad-ignore-rule", text.path(), "not a valid pattern");
        let mut builder = GitignoreBuilder::new(".");
        _ = builder.case_insensitive(self.ignore_case);
        for (line, number) in text.as_str().lines().zip(1..) {
            if builder.add_line(None, &as_glob(line)).is_err() {
                warnings.push(invalid().at_line(number));
            }
        }
        match builder.build() {
            Ok(patterns) if patterns.is_empty() => {}
            Ok(patterns) => {
                self.layers.push(Arc::new(Layer { patterns, dir: dir.into(), lead, is_gitignore }))
            }
            Err(_) => warnings.push(invalid()),
        }
    }

    /// Whether a rule covers `path`, an entry of this folder. Git may track it all the same.
    pub(super) fn ignores(&self, path: &str, is_dir: bool) -> bool {
        self.is_ignored
            || self.layers.iter().rev().find_map(|layer| layer.verdict(path, is_dir)) == Some(true)
    }

    /// Drops the files from above `root` that would hide every page in it, as `knowledge/*` does.
    pub(super) fn open_root(&mut self, root: &str) {
        let is_above = |layer: &Layer| layer.dir != root || !layer.lead.is_empty();
        self.layers.retain(|layer| !(is_above(layer) && layer.hides_all_of(root)));
    }

    /// Drops a user's own ignore files where they would hide every page in `dir`.
    pub(super) fn open_state(&mut self, dir: &str) {
        self.layers.retain(|layer| layer.is_gitignore || !layer.hides_all_of(dir));
    }
}

impl Repo {
    /// The project's path `full` as this repository's index has it.
    pub(super) fn inside<'p>(&self, full: &'p str) -> &'p str {
        full[self.dir.len()..].trim_start_matches('/')
    }
}

impl Layer {
    /// Whether the last matching line ignores `path`, if any line matches.
    fn verdict(&self, path: &str, is_dir: bool) -> Option<bool> {
        let inside = path[self.dir.len()..].trim_start_matches('/');
        let found = match &*self.lead {
            "" => self.patterns.matched(inside, is_dir),
            lead => self.patterns.matched(path::join(lead, inside), is_dir),
        };
        (!found.is_none()).then(|| found.is_ignore())
    }

    fn hides_all_of(&self, dir: &str) -> bool {
        self.verdict(&any_page(dir), false) == Some(true)
    }
}

/// A page in `dir` that only a rule about all of its pages would match.
pub(super) fn any_page(dir: &str) -> String {
    path::join(dir, "\u{1}.md")
}
