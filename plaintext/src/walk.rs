//! Listing the files below a folder, the same way for every [`Source`].

use std::collections::HashSet;
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{Entry, EntryKind, FileError, Limits, ReadOptions, Source, Text, Warning, path};

/// The files below `dir` whose path `keep` accepts, sorted.
///
/// Honours each `.gitignore` from the root down, and skips `node_modules` and hidden folders.
/// `dir` itself is walked even if it is hidden or ignored.
pub fn files(
    source: &(impl Source + ?Sized),
    dir: &str,
    options: &ReadOptions,
    keep: impl Fn(&str) -> bool,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<String>, FileError> {
    let limits = options.get_limits();
    let mut walk = Walk {
        source: &source,
        limits,
        keep: &keep,
        warnings,
        files: Vec::new(),
        pending: Vec::new(),
        linked: HashSet::new(),
    };
    let dir = path::normalize(dir)?;
    let mut rules = None;
    if !dir.is_empty() {
        for end in [0].into_iter().chain(dir.match_indices('/').map(|(at, _)| at)) {
            rules = walk.rules_in(&dir[..end], rules);
        }
    }
    let entries = source.list(&dir)?;
    walk.visit(Folder { real: dir.clone(), path: dir, rules }, entries)?;
    while let Some(folder) = walk.pending.pop() {
        match source.list(&folder.path) {
            Ok(entries) => walk.visit(folder, entries)?,
            Err(error) => walk.warnings.push(Warning::skipped(&folder.path, &error)),
        }
    }
    // Each folder's files are a sorted run already, which the stable sort only has to merge.
    walk.files.sort();
    Ok(walk.files)
}

struct Walk<'a> {
    source: &'a dyn Source,
    limits: &'a Limits,
    keep: &'a dyn Fn(&str) -> bool,
    warnings: &'a mut Vec<Warning>,
    files: Vec<String>,
    pending: Vec<Folder>,
    /// Folders entered through a link. Entering each once bounds the walk however links cross.
    linked: HashSet<String>,
}

struct Folder {
    path: String,
    /// `path` with links resolved.
    real: String,
    rules: Option<Rc<Rules>>,
}

/// One folder's `.gitignore`, in front of those above it.
struct Rules {
    dir_len: usize,
    patterns: Gitignore,
    outer: Option<Rc<Rules>>,
}

impl Walk<'_> {
    fn visit(&mut self, folder: Folder, mut entries: Vec<Entry>) -> Result<(), FileError> {
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        let mut rules = folder.rules;
        if entries.iter().any(|entry| entry.name == ".gitignore") {
            rules = self.rules_in(&folder.path, rules);
        }
        for entry in entries {
            let hidden = entry.name.starts_with('.') || entry.name == "node_modules";
            // macOS leaves `._name` resource forks on foreign disks and in archives.
            if (hidden && !entry.is_file()) || entry.name.starts_with("._") {
                continue;
            }
            let path = path::join(&folder.path, &entry.name);
            if (entry.is_file() && !(self.keep)(&path))
                || is_ignored(rules.as_deref(), &path, entry.is_dir())
            {
                continue;
            }
            match (entry.kind, entry.target) {
                (EntryKind::File, _) => self.files.push(path),
                (EntryKind::Skipped(reason), _) => self.skip(path, reason),
                (EntryKind::Dir, Some(target)) if path::is_within(&folder.real, &target) => {
                    self.skip(path, "it is a link that loops")
                }
                (EntryKind::Dir, Some(target)) if !self.linked.insert(target.clone()) => {
                    self.skip(path, "another link already leads to its folder")
                }
                (EntryKind::Dir, target) => {
                    let real = target.unwrap_or_else(|| path::join(&folder.real, &entry.name));
                    self.pending.push(Folder { path, real, rules: rules.clone() });
                }
            }
        }
        if self.files.len().max(self.pending.len()) > self.limits.files {
            return Err(FileError::LoadTooLarge { limit: self.limits.files as u64, unit: "files" });
        }
        Ok(())
    }

    fn skip(&mut self, path: String, reason: &str) {
        self.warnings.push(Warning::new("skipped", path, format!("skipped: {reason}")));
    }

    fn rules_in(&mut self, dir: &str, outer: Option<Rc<Rules>>) -> Option<Rc<Rules>> {
        let file = path::join(dir, ".gitignore");
        let text = match Text::read(self.source, &file, self.limits.note_bytes, self.warnings) {
            Ok(Some(text)) => text,
            Ok(None) => return outer,
            Err(error) => {
                self.warnings.push(Warning::skipped(&file, &error));
                return outer;
            }
        };
        let invalid =
            |error: ignore::Error| Warning::new("bad-ignore-rule", &file, error.to_string());
        let mut builder = GitignoreBuilder::new(".");
        for (line, number) in text.as_str().lines().zip(1..) {
            self.warnings.extend(
                builder.add_line(None, line).err().map(|error| invalid(error).at_line(number)),
            );
        }
        match builder.build() {
            Ok(patterns) => Some(Rc::new(Rules { dir_len: dir.len(), patterns, outer })),
            Err(error) => {
                self.warnings.push(invalid(error));
                outer
            }
        }
    }
}

fn is_ignored(rules: Option<&Rules>, path: &str, is_dir: bool) -> bool {
    std::iter::successors(rules, |rules| rules.outer.as_deref())
        .map(|rules| rules.patterns.matched(path[rules.dir_len..].trim_start_matches('/'), is_dir))
        .find(|verdict| !verdict.is_none())
        .is_some_and(|verdict| verdict.is_ignore())
}
