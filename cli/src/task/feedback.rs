//! `task feedback`, and the questions after `task done`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;
use task_context::{Feedback, FeedbackFolder, FeedbackPrompt, PendingFeedback, Phase};

use super::{Session, args};
use crate::output::Outcome;
use crate::user;

impl Session<'_> {
    pub(super) fn feedback(&self, args: args::Feedback) -> Result<Outcome> {
        let phase = || args.phase.or_else(|| self.tracker.read().ok()?.phase());
        if let Some(rating) = args.rating {
            let mut feedback = Feedback::new(rating, self.now);
            feedback.phase = phase();
            feedback.role = args.role;
            feedback.worked_well = args.worked_well.unwrap_or_default();
            feedback.to_improve = args.to_improve.unwrap_or_default();
            feedback.duration_minutes = args.duration_minutes;
            self.file(&feedback)?;
        } else if let Some(names) = args.process {
            return self.process(names);
        } else if self.out.is_interactive() && !args.list {
            self.ask_for_feedback(phase())?;
        } else {
            let pending = pending()?;
            self.out.show(&pending, pending.warnings())?;
            return Ok(Outcome::done_if(!pending.entries.is_empty()));
        }
        Ok(Outcome::Done)
    }

    pub(super) fn ask_for_feedback(&self, phase: Option<Phase>) -> Result<()> {
        let [rating, worked_well, to_improve] = FeedbackPrompt::QUESTIONS;
        let mut feedback = loop {
            match self.ask_for(&format!("{rating} (Enter skips)"))? {
                Some(rating @ 1..=5) => break Feedback::new(rating, self.now),
                Some(_) => {}
                None => return Ok(()),
            }
        };
        feedback.phase = phase;
        feedback.worked_well = self.ask_for(worked_well)?.unwrap_or_default();
        feedback.to_improve = self.ask_for(to_improve)?.unwrap_or_default();
        self.file(&feedback)
    }

    fn file(&self, feedback: &Feedback) -> Result<()> {
        let folder = folder()?;
        std::fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
        let path = FeedbackFolder::open(&folder)?.add(feedback)?;
        self.name_written(&[folder.join(path)])
    }

    fn process(&self, mut names: Vec<String>) -> Result<Outcome> {
        if names.is_empty() {
            let pending = pending()?;
            if pending.entries.is_empty() {
                return self.out.show(&pending, pending.warnings()).map(|()| Outcome::Negative);
            }
            self.out.warn(pending.warnings());
            names.extend(pending.entries.into_iter().map(|entry| entry.name));
        }
        let root = folder()?;
        let folder = FeedbackFolder::open(&root).context("there is no feedback yet")?;
        let moved = names.iter().map(|name| Ok(root.join(folder.process(name)?)));
        self.name_written(&moved.collect::<Result<Vec<_>>>()?)?;
        Ok(Outcome::Done)
    }

    fn name_written(&self, paths: &[PathBuf]) -> Result<()> {
        let paths: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        let text: String = paths.iter().map(|path| format!("Wrote {path}\n")).collect();
        self.out.show_as(&json!({ "written": paths }), text, &[])
    }
}

fn pending() -> Result<PendingFeedback> {
    let folder = folder()?;
    if !folder.exists() {
        return Ok(PendingFeedback::default());
    }
    Ok(FeedbackFolder::open(folder)?.pending()?)
}

/// The feedback folder of `AID_HOME`, where AID keeps what it otherwise keeps in `~/.aid`.
pub(crate) fn aid_feedback_folder() -> Option<PathBuf> {
    Some(user::env_path("AID_HOME")?.join("feedback"))
}

fn folder() -> Result<PathBuf> {
    if let Some(folder) = aid_feedback_folder() {
        return Ok(folder);
    }
    let home =
        user::home().context("feedback is kept in your home folder; set HOME or AID_HOME")?;
    Ok(home.join(".aid").join("feedback"))
}
