//! Checking a note's `paths` against the project's files.

use foldhash::HashMap;
use plaintext::{Source, Warning, walk};

use crate::Options;
use crate::model::Pattern;

/// The files of a project. Each folder that a glob starts in is walked once.
pub(super) struct ProjectFiles<'a> {
    project: &'a dyn Source,
    options: &'a Options,
    /// `None` for a folder that could not be walked.
    below: HashMap<String, Option<Vec<String>>>,
}

/// A warning for each of the `patterns` of one note that matches nothing in the options' project.
pub(super) fn unmatched(options: &Options, note: &str, patterns: &[String]) -> Vec<Warning> {
    ProjectFiles::of(options).map_or_else(Vec::new, |mut files| files.unmatched(note, patterns))
}

impl<'a> ProjectFiles<'a> {
    pub(super) fn of(options: &'a Options) -> Option<Self> {
        Some(Self { project: options.project.as_deref()?, options, below: HashMap::default() })
    }

    pub(super) fn unmatched(&mut self, note: &str, patterns: &[String]) -> Vec<Warning> {
        let warning = |pattern: &String| {
            let message = format!(
                "is about `{pattern}`, which matches no file; correct its `paths`, or retire the note"
            );
            Warning::new("dead-path", note, message)
        };
        patterns.iter().filter(|pattern| !self.has(&Pattern::new(pattern))).map(warning).collect()
    }

    fn has(&mut self, pattern: &Pattern<'_>) -> bool {
        let (project, literal) = (self.project, pattern.literal());
        if project.exists(literal).unwrap_or(false)
            || project.list(literal).is_ok_and(|entries| !entries.is_empty())
        {
            return true;
        }
        let Some(base) = pattern.glob_base() else { return false };
        let files = self.below.entry(base.to_owned()).or_insert_with(|| {
            let listing = walk::Scope::git_only(project, &self.options.read).list(base, |_| true);
            listing.ok().map(|listing| listing.files)
        });
        files.as_ref().is_none_or(|files| files.iter().any(|file| pattern.covers(file)))
    }
}
