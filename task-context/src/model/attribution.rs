//! Which task each note belongs to.
//!
//! A note belongs to the task that was in progress, which the events around it tell. A file gives a
//! note a `task` key only where they would tell wrong, as after a switch or a merge. In memory, code
//! that moves or compares notes first gives every note its key; an empty key means no task.

use crate::{Context, Note};

pub(crate) const STARTED: &str = "Started task: ";
pub(crate) const SWITCHED: &str = "Switched to task: ";
pub(crate) const COMPLETED: &str = "Completed task: ";
pub(crate) const SET_ASIDE: &str = "Set aside task: ";
pub(crate) const RENAMED: &str = "Changed task key: ";
pub(crate) const SESSION: &str = "Session started";

/// A note that changes which task is in progress, with its text after the prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transition<'a> {
    Started(&'a str),
    Switched(&'a str),
    Completed(&'a str),
    SetAside(&'a str),
    Renamed { old: &'a str, new: &'a str },
}

impl<'a> Transition<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let renamed = || text.strip_prefix(RENAMED)?.split_once(" -> ");
        None.or_else(|| text.strip_prefix(STARTED).map(Self::Started))
            .or_else(|| text.strip_prefix(SWITCHED).map(Self::Switched))
            .or_else(|| text.strip_prefix(COMPLETED).map(Self::Completed))
            .or_else(|| text.strip_prefix(SET_ASIDE).map(Self::SetAside))
            .or_else(|| renamed().map(|(old, new)| Self::Renamed { old, new }))
    }

    /// The task that it is about.
    pub(crate) fn key(self) -> &'a str {
        match self {
            Self::Started(text)
            | Self::Switched(text)
            | Self::Completed(text)
            | Self::SetAside(text) => split_key(text).0,
            Self::Renamed { new, .. } => new,
        }
    }

    /// Its `KEY - TITLE`, if it opens a task.
    pub(crate) fn opening(self) -> Option<&'a str> {
        match self {
            Self::Started(text) | Self::Switched(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn ends_task(self) -> bool {
        matches!(self, Self::Completed(_) | Self::SetAside(_))
    }
}

impl Note {
    pub(crate) fn transition(&self) -> Option<Transition<'_>> {
        Transition::parse(&self.note).filter(|_| !self.remark)
    }

    pub(crate) fn starts_session(&self) -> bool {
        !self.remark && self.note.starts_with(SESSION)
    }

    /// The key of its task, once [`label`] has run.
    pub(crate) fn owner(&self) -> &str {
        self.task.as_deref().unwrap_or_default()
    }

    /// Its task, if `running` was in progress before it.
    fn owner_after<'a>(&'a self, running: &'a str) -> &'a str {
        self.task.as_deref().or(self.transition().map(Transition::key)).unwrap_or(running)
    }

    /// Moves `running` past this note, which belongs to `owner`.
    fn advance(&self, owner: &str, running: &mut String) {
        if !self.transition().is_some_and(Transition::ends_task) {
            owner.clone_into(running);
        } else if same_key(owner, running) {
            running.clear();
        }
    }
}

impl Context {
    /// The context with a key on every note.
    pub(crate) fn labelled(mut self) -> Self {
        let current = self.name().unwrap_or_default().to_owned();
        label(&mut self.session_notes, &current);
        self
    }

    /// The context as a file holds it, with only the keys that are needed.
    pub(crate) fn unlabelled(mut self) -> Self {
        let current = self.name().unwrap_or_default().to_owned();
        unlabel(&mut self.session_notes, &current);
        self
    }
}

/// Gives each note its task's key. A list without any transition belongs to `fallback`.
pub(crate) fn label(notes: &mut [Note], fallback: &str) {
    let mut running = first_owner(notes, fallback).to_owned();
    for note in notes {
        let owner = note.owner_after(&running).to_owned();
        note.advance(&owner, &mut running);
        note.task = Some(owner);
    }
}

/// Removes each key that [`label`] would find again. One that the file already had stays.
pub(crate) fn unlabel(notes: &mut [Note], fallback: &str) {
    let Some(first) = notes.first().map(|note| note.owner().to_owned()) else { return };
    let mut running = first.clone();
    for note in &mut *notes {
        let owner = note.task.take().unwrap_or_default();
        let was_written = note.kept.origin.as_ref().is_some_and(|note| note["task"].is_string());
        let is_needed = was_written || note.owner_after(&running) != owner;
        note.advance(&owner, &mut running);
        note.task = is_needed.then_some(owner);
    }
    if notes[0].transition().is_none() && first_owner(notes, fallback) != first {
        notes[0].task = Some(first);
    }
}

/// The task that was in progress before the first note: the one that the first transition ends.
fn first_owner<'a>(notes: &'a [Note], fallback: &'a str) -> &'a str {
    let before = |note: &'a Note| match (&note.task, note.transition()) {
        (None, None) => None,
        (None, Some(Transition::Renamed { old, .. })) => Some(old),
        (None, Some(transition)) if transition.ends_task() => Some(transition.key()),
        _ => Some(""),
    };
    notes.iter().find_map(before).unwrap_or(fallback)
}

/// Splits labelled `notes` into those of the task `key`, under any earlier key too, and the rest.
pub(crate) fn partition(notes: Vec<Note>, key: &str) -> (Vec<Note>, Vec<Note>) {
    let mut keys = vec![key.to_owned()];
    let (mut own, mut rest): (Vec<_>, Vec<_>) = notes.into_iter().rev().partition(|note| {
        let is_own = keys.iter().any(|key| same_key(key, note.owner()));
        if is_own && let Some(Transition::Renamed { old, .. }) = note.transition() {
            keys.push(old.to_owned());
        }
        is_own
    });
    own.reverse();
    rest.reverse();
    (own, rest)
}

pub(crate) fn same_key(one: &str, other: &str) -> bool {
    one.trim().eq_ignore_ascii_case(other.trim())
}

/// Splits `KEY - TITLE`. Editors and models turn the hyphen into other dashes.
pub(crate) fn split_key(text: &str) -> (&str, &str) {
    let is_dash = |c| matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}');
    let mut splits = text.match_indices(is_dash).filter_map(|(at, dash)| {
        let (key, title) = (&text[..at], &text[at + dash.len()..]);
        let is_spaced = key.ends_with(char::is_whitespace)
            && title.chars().next().is_none_or(char::is_whitespace);
        is_spaced.then(|| (key.trim(), title.trim_start()))
    });
    splits.next().unwrap_or((text.trim(), ""))
}
