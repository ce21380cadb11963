//! The text that says what an update did, and the text of feedback.

use std::fmt;

use plaintext::one_line;

use super::fit::indented;
use super::lines::also_open;
use crate::model::attribution::{STARTED, SWITCHED};
use crate::{FeedbackEntry, FeedbackPrompt, Note, PendingFeedback, Update};

impl Update {
    /// Names the files, if there are any.
    pub(super) fn write_files(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(backup) = &self.backup {
            writeln!(f, "Added the v1 fields; the file as it was is kept in {backup}")?;
        }
        if self.written.is_empty() {
            return Ok(());
        }
        writeln!(f, "Wrote {}", self.written.join(", "))
    }
}

impl fmt::Display for Update {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(synced) = self.synced {
            writeln!(f, "{}", synced.describe(true))?;
        }
        for note in &self.notes[usize::from(self.synced.is_some()).min(self.notes.len())..] {
            let id = self.blocker.as_ref().map(|blocker| format!(" [{}]", one_line(&blocker.id)));
            writeln!(f, "{}{}", indented(&note.note), id.unwrap_or_default())?;
        }
        let moves_on = |note: &Note| {
            !note.remark
                && ["Completed step: ", STARTED, SWITCHED].iter().any(|s| note.note.starts_with(s))
        };
        if self.notes.last().is_some_and(moves_on)
            && let Some(step) = &self.context.current_step
        {
            writeln!(f, "Step: {}", indented(&step.describe()))?;
        }
        let is_transition = self.notes.last().is_some_and(|note| note.transition().is_some());
        if let Some(line) = also_open(&self.also_open).filter(|_| is_transition || self.is_unnamed)
        {
            if self.is_unnamed {
                let task = self.context.name().unwrap_or("no task");
                write!(f, "Recorded on {}. ", one_line(task))?;
            }
            writeln!(f, "{}; {}", one_line(&line), self.how_to_name)?;
        }
        if self.written.is_empty() {
            writeln!(f, "Nothing to write")?;
        }
        self.write_files(f)?;
        self.feedback.iter().try_for_each(|prompt| write!(f, "\n{prompt}"))
    }
}

impl fmt::Display for FeedbackPrompt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let task = one_line(self.task.name());
        writeln!(f, "Feedback on {task}, for {}:", self.destination)?;
        (1..).zip(self.questions).try_for_each(|(n, question)| writeln!(f, "{n}. {question}"))
    }
}

impl fmt::Display for PendingFeedback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.entries.is_empty() {
            return writeln!(f, "No pending feedback");
        }
        for FeedbackEntry { name, feedback } in &self.entries {
            match feedback.rating {
                0 => writeln!(f, "{}: not rated", one_line(name))?,
                rating => writeln!(f, "{}: {rating}/5", one_line(name))?,
            }
            let remarks = [
                ("Worked well", &feedback.worked_well),
                ("To improve", &feedback.to_improve),
                ("Note", &feedback.note),
            ];
            for (label, text) in remarks.into_iter().filter(|(_, text)| !text.is_empty()) {
                writeln!(f, "  {label}: {}", indented(text))?;
            }
        }
        Ok(())
    }
}
