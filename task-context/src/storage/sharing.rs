//! Tasks are personal unless a team commits them.

use plaintext::{Changes, path};

use super::{Scope, files};
use crate::Result;

const IGNORE: &str = ".aid/.gitignore";
const WHOLE_FOLDER: &str = "# Tasks are personal. To share them, delete this file and commit context.json.\n\
    *\n!/step-templates.json\n";
/// For a folder that was there before us, whose other files are not ours to hide.
const OUR_FILES: &str = "# Tasks are personal. To share them, delete this file and commit context.json.\n\
    /.gitignore\n/.orienteer-*.tmp\n/context.json\n/archive/\n/tasks/\n";

impl Scope {
    /// Whether git tracks the context, or the project names our merge driver in order to commit it.
    pub(crate) fn is_shared(&self) -> bool {
        let attributes =
            files::read(&*self.source, ".gitattributes", &self.options, &mut Vec::new());
        let names_driver = |line: &str| {
            !line.starts_with('#') && line.split_whitespace().any(|word| word == "merge=orienteer")
        };
        attributes.ok().flatten().is_some_and(|text| text.as_str().lines().any(names_driver))
            || self.is_committed().is_some_and(|is_committed| is_committed())
    }

    /// How to ask whether git tracks the context, if we may.
    fn is_committed(&self) -> Option<&(dyn Fn() -> bool + Send + Sync)> {
        self.repository.as_ref()?.is_committed.as_deref()
    }

    /// The change of `.aid/.gitignore` to make before `changes`.
    pub(crate) fn ignore_rule_for(&self, changes: &Changes) -> Result<Changes> {
        let (source, mut rule) = (&*self.source, Changes::new());
        let in_folder =
            || changes.iter().filter(|change| path::is_within(change.path(), files::DIR));
        if in_folder().next().is_none() {
            return Ok(rule);
        }
        let created = in_folder().filter(|change| change.expected().is_none());
        let created: Vec<_> = created.map(|change| change.path()).collect();
        // A context that is there already may be the team's, which only git can tell.
        let can_tell = created.contains(&files::CONTEXT) || self.is_committed().is_some();
        match source.read(IGNORE, u64::MAX)? {
            None if can_tell && !self.is_shared() => {
                let is_new = source.list(files::DIR)?.is_empty();
                rule.write(IGNORE, None, if is_new { WHOLE_FOLDER } else { OUR_FILES });
            }
            // The team has begun to commit the context, and needs its archive and other tasks too.
            Some(ours)
                if !created.is_empty()
                    && [WHOLE_FOLDER, OUR_FILES].map(str::as_bytes).contains(&&ours[..])
                    && self.is_shared() =>
            {
                rule.remove(IGNORE, &ours);
            }
            _ => {}
        }
        Ok(rule)
    }
}
