//! The start of a session, with its questions on a terminal.

use std::str::FromStr;

use anyhow::Result;
use task_context::{Choice, Event, NewTask, Phase, Status};

use super::{DELETED, Session};
use crate::output::Outcome;

impl Session<'_> {
    pub(super) fn resume(&self) -> Result<Outcome> {
        let resume = self.tracker.resume(self.now)?;
        let interactive = self.out.is_interactive();
        if resume.status == Status::NoContext && self.tracker.is_deleted() {
            self.out.show_as(&resume, format!("No .aid/context.json found\n{DELETED}"), &[])?;
            return Ok(Outcome::Done);
        }
        if resume.status == Status::NoContext && interactive {
            return self.create_context(resume.questions);
        }
        self.out.show(&resume, resume.warnings())?;
        let remedy = match resume.status {
            Status::Stale if interactive => {
                if let Some(choice) = self.ask_for::<Choice>(">")? {
                    self.record(&Event::Choose(choice))?;
                }
                return Ok(Outcome::Done);
            }
            Status::Stale => "orienteer task resume --choice continue|completed|fresh",
            Status::NoContext => "orienteer task start KEY TITLE --phase N --description FEATURE",
            _ => return Ok(Outcome::Done),
        };
        if !self.out.is_json() {
            self.out.text(format_args!("Answer with: {remedy}"))?;
        }
        Ok(Outcome::Done)
    }

    fn create_context(&self, questions: &[&str]) -> Result<Outcome> {
        let question = |number: usize| format!("{number}. {}", questions[number - 1]);
        self.out.text("No .aid/context.json found\nCreating context:")?;
        let feature = self.ask_for::<String>(&question(1))?;
        let phase = self.ask_for::<Phase>(&format!("{} (0 to 5)", question(2)))?;
        let Some(reply) = self.ask_for::<String>(&format!("{} (KEY TITLE)", question(3)))? else {
            self.out.text("No task, so nothing was created")?;
            return Ok(Outcome::Negative);
        };
        let (key, title) =
            reply.split_once(' ').unwrap_or((&reply, feature.as_ref().unwrap_or(&reply)));
        let mut task = NewTask::new(key, title);
        task.description = feature.unwrap_or_default();
        task.phase = phase;
        self.record(&Event::StartTask(task))?;
        Ok(Outcome::Done)
    }

    /// Asks until the reply can be read. An empty one skips the question.
    pub(super) fn ask_for<T: FromStr<Err: std::fmt::Display>>(
        &self,
        question: &str,
    ) -> Result<Option<T>> {
        while let Some(reply) = self.out.ask(question)?.filter(|reply| !reply.is_empty()) {
            match reply.parse() {
                Ok(answer) => return Ok(Some(answer)),
                Err(error) => self.out.text(error)?,
            }
        }
        Ok(None)
    }
}
