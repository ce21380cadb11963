//! Checking the few notes that are about to be named against their files, which the index file lags behind.

use plaintext::walk;

use super::Mention;
use crate::folder::{Finder, InScope, note_file, project_of};
use crate::model::is_note;
use crate::{Index, Note};

/// Ends a chain of successors that loops.
const MOST_SUCCESSORS: usize = 8;

impl Index {
    /// `mentions` as their files are now, less those that `is_seen` accepts. It reads only these notes.
    ///
    /// A note is dropped if it is gone, or has lost a tag, hint or path that led to it. One that was
    /// retired since the index file was built is marked, or gives way to its successor.
    ///
    /// ```
    /// use knowledge_index::{Index, Memory, Options, Rebuild};
    ///
    /// let files = Memory::new().with("keys.md", "# Rotating signing keys");
    /// Rebuild::run(&files, &Options::new(), jiff::civil::date(2026, 3, 2))?;
    /// files.insert("keys.md", "---\nstatus: deprecated\n---\n# Rotating signing keys");
    ///
    /// let index = Index::load(files, &Options::new())?;
    /// let notes = index.confirm(index.surface("rotate the signing key")?.files, |_| false);
    /// assert_eq!(notes[0].to_string(), "keys.md — Rotating signing keys (deprecated)");
    /// # Ok::<(), knowledge_index::Error>(())
    /// ```
    pub fn confirm(&self, mentions: Vec<Mention>, is_seen: impl Fn(&str) -> bool) -> Vec<Mention> {
        self.confirmed(mentions.into_iter(), usize::MAX, &is_seen)
    }

    pub(super) fn confirmed(
        &self,
        mentions: impl Iterator<Item = Mention>,
        limit: usize,
        is_seen: &dyn Fn(&str) -> bool,
    ) -> Vec<Mention> {
        let scope = self.scope();
        let current = mentions.filter_map(|mention| match &scope {
            Some(scope) => self.as_it_is_now(mention, scope),
            None => Some(mention),
        });
        Mention::best(current.filter(|mention| !is_seen(&mention.path)), limit)
    }

    fn as_it_is_now(&self, mention: Mention, scope: &InScope<'_>) -> Option<Mention> {
        let listed = self.note(&mention.path)?;
        if self.is_live() && !listed.details.shared {
            return Some(mention);
        }
        if scope.why_not(&mention.path, listed.details.shared).is_some() {
            return None;
        }
        let mut note = self.reread(&mention.path)?;
        let lost = |led: &[String], of: fn(&Note) -> &[String]| {
            led.iter().any(|item| of(&listed).contains(item) && !of(&note).contains(item))
        };
        let pattern = mention.link.iter().map(|link| link.pattern.clone());
        if lost(&mention.matched_tags, Note::tags)
            || lost(&mention.hints, Note::hints)
            || lost(&Vec::from_iter(pattern), Note::paths)
        {
            return None;
        }
        // The index file also knows what a newer note `supersedes`.
        if listed.details.successor().is_some() {
            note.details.retired = note.details.retired.or(listed.details.retired);
        }
        for _ in 0..MOST_SUCCESSORS {
            let Some(successor) = self.successor_of(&note) else { break };
            note = successor;
        }
        Some(Mention {
            path: note.path().to_owned(),
            description: note.description().to_owned(),
            tags: note.tags().to_vec(),
            retired: note.details.retired,
            ..mention
        })
    }

    fn reread(&self, path: &str) -> Option<Note> {
        let ((source, file), options) = (self.place(path)?, &self.0.options);
        let text = note_file::read_text(source, file, options, &mut Vec::new()).ok()??;
        // Only the index file knows whether the folder's scope gave it a project's tag.
        let has_tag = |tag: &&str| {
            self.note(path)
                .is_some_and(|it| it.tags().iter().any(|own| own.eq_ignore_ascii_case(tag)))
        };
        let project = project_of(path).filter(has_tag);
        Some(note_file::read(&text, project, options, &mut Vec::new()).0.at(path))
    }

    /// The successor may be newer than the index file, so it is looked for among the folder's files.
    fn successor_of(&self, note: &Note) -> Option<Note> {
        let name = note.details.successor()?;
        let scope = walk::Scope::new(self.0.source.as_deref()?, &self.0.options.read);
        let paths = scope.list_state("", is_note).ok()?.files;
        let known = |path: &String| self.note(path).unwrap_or_else(|| Note::new(path, ""));
        let notes = Vec::from_iter(paths.iter().map(known));
        self.reread(&paths[Finder::new(&Vec::from_iter(&notes)).find(name, note.path())?])
    }
}
