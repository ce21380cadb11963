//! From an event to the writes that record it.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use plaintext::{Changes, Source, Warning, one_line};
use serde::Serialize;

use super::{archive, backup, files, state};
use crate::model::apply::Applied;
use crate::model::format;
use crate::{
    Blocker, Context, Error, Event, FeedbackPrompt, Note, Options, Phase, PhaseMismatch, Result,
};

/// What an event did, or would do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Update {
    /// The context afterwards.
    pub context: Context,
    /// The notes that were added.
    pub notes: Vec<Note>,
    /// The blocker that was added or resolved.
    pub blocker: Option<Blocker>,
    /// The questions for the user, if a task was completed.
    pub feedback: Option<FeedbackPrompt>,
    /// The difference from `.aid/state.json` that was put right first.
    pub synced: Option<PhaseMismatch>,
    /// The files of `.aid/` that changed.
    pub written: Vec<String>,
    /// Where the file is kept as it was, if this update carried it over from the older shape.
    pub backup: Option<String>,
    /// The phase of `.aid/state.json` before the event.
    #[serde(skip)]
    pub(crate) state: Option<Phase>,
    /// The context's age before the event.
    #[serde(skip)]
    pub(crate) age: Option<SignedDuration>,
    #[serde(skip)]
    pub(crate) changes: Changes,
    #[serde(skip)]
    pub(crate) warnings: Vec<Warning>,
}

impl Update {
    /// Every write, backups included, for [`Store::apply`](crate::Store::apply).
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// What was odd about the files.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The context file comes last, so an update that fails midway has added no note. Each earlier
    /// write is harmless alone: readers fold a note that is in two files, and `state.json` wins.
    pub(crate) fn plan(
        source: &dyn Source,
        event: &Event,
        now: Timestamp,
        options: &Options,
    ) -> Result<Self> {
        let mut warnings = Vec::new();
        let text = files::read(source, files::CONTEXT, options, &mut warnings)?;
        let document = text.as_ref().map(|text| format::parse(text, options)).transpose()?;
        let (mut changes, mut backup) = (Changes::new(), None);
        let before = match &document {
            Some(document) => Context::read(document.value(), files::CONTEXT, &mut warnings)?,
            None if may_create(source, event)? => {
                backup::start_anew(source, options, &mut changes, &mut warnings)?
            }
            None => return Err(Error::NoContext),
        };
        let (was_older, age) = (before.is_older_shape(), before.age(now, options));
        let state = state::phase(source, options, &mut warnings);
        let Applied { mut context, touched, notes, synced, blocker, completed, .. } =
            Applied::new(before, event, now, state, options)?;

        if touched {
            if let Some(text) = text.as_ref().filter(|_| was_older) {
                backup = Some(backup::keep(source, "older-shape", text.bytes(), &mut changes)?);
            }
            archive::rotate(&mut context, document.as_ref(), source, &mut changes)?;
            let bytes = match text.as_ref().zip(document.as_ref()) {
                Some((text, document)) => text.splice(document.rewrite(&context.stored()))?,
                None => context.to_json().into_bytes(),
            };
            backup::keep_as_good(source, &bytes, &mut changes)?;
            changes.are_copies_of(files::CONTEXT);
            if let Event::ChangePhase(phase) = event {
                state::set_phase(source, *phase, now, options, &mut changes)?;
            }
            changes.write(files::CONTEXT, text.as_ref().map(|text| text.bytes()), bytes);
        }
        if let Event::StartTask(task) = event {
            warnings.extend_from_slice(&task.template_warnings);
        }
        if let (Event::StartTask(_), Some(PhaseMismatch { context, state })) =
            (event, PhaseMismatch::between(context.phase(), state))
        {
            let message = format!("its phase {state} will replace the task's {context}");
            let warning = Warning::new("phase-mismatch", files::STATE, message);
            warnings.push(warning.remedied_by(crate::remedy::SET_PHASE));
        }
        let (feedback, written) = (completed.map(FeedbackPrompt::after), files::named(&changes));
        Ok(Self {
            context,
            notes,
            blocker,
            feedback,
            synced,
            written,
            backup,
            state,
            age,
            changes,
            warnings,
        })
    }

    /// Names the files, if there are any.
    pub(crate) fn write_files(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(backup) = &self.backup {
            writeln!(f, "Added the v1 fields; the file as it was is kept in {backup}")?;
        }
        if self.written.is_empty() {
            return Ok(());
        }
        writeln!(f, "Wrote {}", self.written.join(", "))
    }
}

/// Only a new task brings `.aid/` into being, and opening or closing a session creates nothing.
fn may_create(source: &dyn Source, event: &Event) -> Result<bool> {
    Ok(match event {
        Event::StartTask(_) => true,
        Event::StartSession | Event::EndSession | Event::Choose(_) => false,
        _ => source.list("")?.iter().any(|entry| entry.name == files::DIR && entry.is_dir()),
    })
}

impl fmt::Display for Update {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(synced) = self.synced {
            writeln!(f, "{}", synced.describe(true))?;
        }
        for note in &self.notes[usize::from(self.synced.is_some()).min(self.notes.len())..] {
            let id = self.blocker.as_ref().map(|blocker| format!(" [{}]", one_line(&blocker.id)));
            writeln!(f, "{}{}", one_line(&note.note), id.unwrap_or_default())?;
        }
        let moves_on = |note: &Note| {
            ["Completed step: ", crate::model::apply::STARTED]
                .iter()
                .any(|s| note.note.starts_with(s))
        };
        if self.notes.last().is_some_and(moves_on)
            && let Some(step) = &self.context.current_step
        {
            writeln!(f, "Step: {}", one_line(&step.describe()))?;
        }
        if self.written.is_empty() {
            writeln!(f, "Nothing to write")?;
        }
        self.write_files(f)?;
        self.feedback.iter().try_for_each(|prompt| write!(f, "\n{prompt}"))
    }
}
