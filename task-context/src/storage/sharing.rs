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
/// For the end of an ignore file that somebody else wrote.
const OUR_LINES: &str = "# Tasks are personal. To share them, delete these lines and commit context.json.\n\
    /.orienteer-*.tmp\n/context.json\n/archive/\n/tasks/\n";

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
        let is_personal = || can_tell && !self.is_shared();
        // The team has begun to commit the context, and needs its archive and other tasks too.
        let is_shared_now = || !created.is_empty() && self.is_shared();
        // Git reads the file as bytes, in whatever encoding its comments are.
        let Some(rules) = source.read(IGNORE, u64::MAX)? else {
            if is_personal() {
                let is_new = source.list(files::DIR)?.is_empty();
                rule.write(IGNORE, None, if is_new { WHOLE_FOLDER } else { OUR_FILES });
            }
            return Ok(rule);
        };
        match without_ours(&rules) {
            Some(_) if !is_shared_now() => {}
            Some(rest) if rest.is_empty() => rule.remove(IGNORE, &rules),
            Some(rest) => rule.write(IGNORE, Some(&rules), rest),
            None if !decides(&rules) && is_personal() => {
                let gap = if rules.is_empty() || rules.ends_with(b"\n") { "" } else { "\n" };
                let all = [&rules, gap.as_bytes(), OUR_LINES.as_bytes()].concat();
                rule.write(IGNORE, Some(&rules), all);
            }
            None => {}
        }
        Ok(rule)
    }
}

fn lines(rules: &[u8]) -> impl Iterator<Item = &[u8]> {
    rules.split_inclusive(|byte| *byte == b'\n')
}

/// What others wrote in an ignore file that has our rules as we wrote them, with any line ends.
fn without_ours(rules: &[u8]) -> Option<Vec<u8>> {
    let are = |all: &[&[u8]], ours: &str| {
        all.iter().map(|line| line.trim_ascii_end()).eq(ours.lines().map(str::as_bytes))
    };
    let (mut all, count) = (Vec::from_iter(lines(rules)), OUR_LINES.lines().count());
    if are(&all, WHOLE_FOLDER) || are(&all, OUR_FILES) {
        return Some(Vec::new());
    }
    let start = all.windows(count).position(|some| are(some, OUR_LINES))?;
    all.drain(start..start + count);
    Some(all.concat())
}

/// Whether the rules ignore all tasks already, or say that the context is to be committed.
fn decides(rules: &[u8]) -> bool {
    let has = |name: &str| {
        lines(rules).any(|line| {
            let line = line.trim_ascii_end().iter().filter(|byte| **byte != b'/');
            line.eq(name.as_bytes())
        })
    };
    has("*") || has("!context.json") || ["context.json", "archive", "tasks"].into_iter().all(has)
}
