//! From JSON to a [`Context`].

use std::collections::BTreeSet;

use plaintext::{Damage, FileError, Warning, json};
use serde_json::Value;

use super::reader::Reader;
use super::record::percent;
use super::{Blocker, Context, Kept, Ledger, Note, blocker_id, older, session_log};
use crate::Result;
use crate::model::format;

/// Our keys, in the order in which a new file has them.
pub(super) const KEYS: [&str; 9] = [
    "$schema",
    "version",
    "last_updated",
    "current_task",
    "current_step",
    "progress",
    "session_notes",
    "blockers",
    "orienteer",
];

impl Context {
    pub(crate) fn read(value: &Value, path: &str, warnings: &mut Vec<Warning>) -> Result<Self> {
        if is_newer(value) {
            return Err(FileError::damaged(path, Damage::NewerVersion).into());
        }
        let mut reader = Reader { path, doubts: Vec::new() };
        let count = |key| {
            let plausible =
                json::integer(&value["orienteer"][key]).filter(|n| (0..1 << 53).contains(n));
            plausible.unwrap_or(0) as u64
        };
        let mut context = Self {
            last_updated: Some(format::text_of(&value["last_updated"])).filter(|t| !t.is_empty()),
            current_task: reader.one(&value["current_task"], "`current_task`")?,
            current_step: reader.one(&value["current_step"], "`current_step`")?,
            progress: reader.steps(&value["progress"])?,
            session_notes: reader.many(&value["session_notes"], "`session_notes`")?,
            blockers: reader.many(&value["blockers"], "`blockers`")?,
            ledger: Ledger {
                last_blocker: count("last_blocker"),
                notes_archived: count("notes_archived"),
                migrated: value["orienteer"]["migrated"] == true,
                notes_moved: count("notes_moved"),
                open: value["orienteer"]["open"] == true,
                ..Ledger::default()
            },
            kept: top_level(value),
            ..Self::default()
        };
        if context.is_older_shape() {
            older::carry_over(value, &mut context, &mut reader)?;
        }
        session_log::copy_new(value, &mut context, &mut reader)?;
        if let Some(percent) = percent(&value["progress"]) {
            context.place_percent(percent);
        }
        for work in json::list(&value["orienteer"]["displaced"]) {
            let work = Self::read(work, path, warnings)?;
            context.ledger.displaced.extend(work.current_task.is_some().then_some(work));
        }

        let mut warn = |code, message| warnings.push(Warning::new(code, path, message));
        for doubt in reader.doubts.into_iter().collect::<BTreeSet<_>>() {
            warn("unreadable-value", doubt);
        }
        if let Some(message) = context.choose_key() {
            warn("key-mismatch", message);
        }
        if context.settle_steps() {
            let message = "a step is listed twice; the next update leaves it in one place";
            warn("repeated-step", message.to_owned());
        }
        context.number_blockers();
        for id in repeated_ids(&context.blockers) {
            let message = format!("more than one blocker is {id}");
            let warning = Warning::new("repeated-blocker-id", path, message);
            warnings.push(warning.remedied_by(crate::remedy::UNBLOCK));
        }
        Ok(context)
    }

    /// AID has written a bare number as `progress`. It is the step's, or else stays beside the lists.
    fn place_percent(&mut self, percent: u8) {
        match &mut self.current_step {
            Some(step) if step.progress == 0 => step.progress = percent,
            _ => self.progress.kept = Kept::of(&serde_json::json!({ "percent": percent }), &[]),
        }
    }

    /// Gives an id to each blocker that another tool left without one.
    fn number_blockers(&mut self) {
        if self.blockers.iter().any(|blocker| blocker.id.is_empty()) {
            let numbers = self.last_blocker() + 1..;
            let unnumbered = self.blockers.iter_mut().filter(|blocker| blocker.id.is_empty());
            unnumbered.zip(numbers).for_each(|(blocker, number)| blocker.id = blocker_id(number));
        }
    }
}

/// The notes of an archive file.
pub(crate) fn read_notes(value: &Value, path: &str) -> Result<Vec<Note>> {
    if is_newer(value) {
        return Err(FileError::damaged(path, Damage::NewerVersion).into());
    }
    Reader { path, doubts: Vec::new() }.many(&value["session_notes"], "`session_notes`")
}

/// The file's keys in order, without a second copy of the lists that are written from our own.
fn top_level(value: &Value) -> Kept {
    let members = value.as_object().into_iter().flatten();
    let light = members.map(|(key, value)| match key.as_str() {
        "session_notes" | "blockers" => (key.clone(), Value::Null),
        _ => (key.clone(), value.clone()),
    });
    Kept::of(&light.collect(), &KEYS)
}

fn is_newer(value: &Value) -> bool {
    let shape = format::text_of(&value["$schema"]);
    let version = format::text_of(&value["version"]);
    let in_name = shape.strip_prefix("aid-").and_then(|name| name.rsplit_once("-v"));
    [in_name.map_or("", |(_, version)| version), &version].iter().any(|version| {
        let major = version.trim().split('.').next().unwrap_or_default();
        major.parse::<u64>().is_ok_and(|major| major > 1)
    })
}

fn repeated_ids(blockers: &[Blocker]) -> BTreeSet<&str> {
    let mut seen = BTreeSet::new();
    blockers.iter().map(|blocker| blocker.id.as_str()).filter(|id| !seen.insert(*id)).collect()
}
