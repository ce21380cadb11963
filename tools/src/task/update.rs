use std::path::PathBuf;

use plaintext::{FileError, SharedStore};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use task_context::{
    Choice, Edit, Event, Feedback, FeedbackFolder, NewBlocker, NewTask, Phase, Tracker, Update,
};

use super::given;
use crate::call::Call;
use crate::dispatch::sealed::Spec;
use crate::{Error, Result, Tool};

/// The `update_task` tool: one event of the work.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct UpdateTask {
    /// What happened
    pub action: TaskAction,
    /// Title, step, note, milestone, blocker or resolution
    #[schemars(description = "")]
    pub text: Option<String>,
    /// Task key, or blocker id
    pub key: Option<String>,
    /// Percent, phase 0-5, or rating 1-5
    pub number: Option<u64>,
    /// Steps to come
    #[schemars(description = "")]
    pub steps: Option<Vec<String>>,
    /// Such as bug-fix or component
    pub template: Option<String>,
    /// high, medium or low
    #[schemars(description = "")]
    pub severity: Option<String>,
    /// Set an unfinished task aside
    #[schemars(description = "")]
    pub force: Option<bool>,
    /// Open the new task beside the current one
    #[schemars(description = "")]
    pub parallel: Option<bool>,
    /// The key of the task, where several are open
    #[schemars(description = "")]
    pub task: Option<String>,
}

/// What [`UpdateTask`] records, and the fields that each action reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(description = "")]
#[non_exhaustive]
pub enum TaskAction {
    /// A new task: `key` and `text`, and perhaps `number` (its phase), `template`, `steps`, `parallel`,
    /// `force`.
    Start,
    /// A new current step: `text`.
    Step,
    /// The current step is complete.
    Next,
    /// Progress on the step: `number`, and perhaps `text`.
    Progress,
    /// The pending `steps`, the task's description in `text`, or both.
    Plan,
    /// A note: `text`.
    Note,
    /// A blocker: `text`, and perhaps `severity`.
    Block,
    /// A blocker is resolved: `key`, and perhaps `text`.
    Unblock,
    /// A new phase: `number`.
    Phase,
    /// The task is complete.
    Done,
    /// The choice for a stale task in `text`: continue (the default), completed or fresh.
    Resume,
    /// A rating in `number`, and what to improve in `text`.
    Feedback,
    /// An open or set-aside task becomes current: `key`.
    Switch,
}

/// The output of [`UpdateTask`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TaskUpdated {
    /// What changed in the context; `None` for feedback.
    pub update: Option<Update>,
    /// The files that were written, in full, since a call may name another worktree.
    pub written: Vec<PathBuf>,
}

impl UpdateTask {
    /// An action with no other field set.
    pub fn new(action: TaskAction) -> Self {
        Self {
            action,
            text: None,
            key: None,
            number: None,
            steps: None,
            template: None,
            severity: None,
            force: None,
            parallel: None,
            task: None,
        }
    }

    /// Text that an action has no place for would be lost without a word.
    fn refuse_unused(&self) -> Result<()> {
        use TaskAction::*;
        let fields = [
            ("text", self.text.is_some(), !matches!(self.action, Next | Phase | Done | Switch)),
            (
                "steps",
                self.steps.as_ref().is_some_and(|steps| !steps.is_empty()),
                matches!(self.action, Start | Plan),
            ),
            ("template", self.template.is_some(), self.action == Start),
        ];
        match fields.into_iter().find(|(_, given, used)| *given && !used) {
            Some((name, ..)) => {
                Err(Error::Arguments(format!("this action does not use `{name}`; leave it out")))
            }
            None => Ok(()),
        }
    }

    /// The tracker of the task to change. It checks the key under the lock.
    fn tracker(&self, call: &Call<'_>) -> Result<Tracker<SharedStore>> {
        use TaskAction::*;
        let named = given(self.task.as_deref());
        // The host's task must not stop the next one from starting, unless that would set one aside.
        let sets_aside = self.force == Some(true) && self.parallel != Some(true);
        let task = match self.action {
            Switch => named,
            Start if !sets_aside => named,
            _ => call.task(named),
        };
        let expected = given(self.key.as_deref())
            .filter(|_| !matches!(self.action, Start | Switch | Unblock | Feedback));
        match (task, expected) {
            (None, Some(key)) => Ok(call.tracker_of(None).current_task(key)),
            (Some(task), Some(key)) if !task.eq_ignore_ascii_case(key) => {
                Err(Error::Arguments(format!(
                    "`key` is {key}, but the task to change is {task}; give the same key in `task`"
                )))
            }
            _ => Ok(call.tracker_of(task)),
        }
    }

    fn record(self, call: &Call<'_>) -> Result<TaskUpdated> {
        self.refuse_unused()?;
        let tracker = self.tracker(call)?;
        let Self { action, text, key, number, steps, template, severity, force, parallel, task } =
            self;
        // Past every range, so that the event's own check names the right one.
        let number = number.map(|number| u8::try_from(number).unwrap_or(u8::MAX));
        let event = match action {
            TaskAction::Start => {
                let mut task = NewTask::new(needed(key, "key")?, needed(text, "text")?);
                if let Some(name) = template {
                    task = task.template(&tracker.template(&name)?);
                }
                task.steps.extend(steps.into_iter().flatten());
                task.phase = number.map(Phase::try_from).transpose()?;
                task.force = force.unwrap_or_default();
                task.parallel = parallel.unwrap_or_default();
                Event::StartTask(task)
            }
            TaskAction::Switch => Event::Switch(needed(key.or(task), "key")?),
            TaskAction::Step => Event::StartStep(needed(text, "text")?),
            TaskAction::Next => Event::CompleteStep,
            TaskAction::Progress => {
                Event::Progress { percent: needed(number, "number")?, milestone: text }
            }
            TaskAction::Plan => {
                let mut edit = Edit::default();
                (edit.pending, edit.description) = (steps, text);
                Event::Edit(edit)
            }
            TaskAction::Note => Event::Note(needed(text, "text")?),
            TaskAction::Block => {
                let blocker = NewBlocker::new(needed(text, "text")?);
                Event::AddBlocker(match severity {
                    Some(severity) => blocker.severity(severity.parse()?),
                    None => blocker,
                })
            }
            TaskAction::Unblock => {
                Event::ResolveBlocker { id: needed(key, "key")?, resolution: text }
            }
            TaskAction::Phase => Event::ChangePhase(needed(number, "number")?.try_into()?),
            TaskAction::Done => Event::CompleteTask,
            TaskAction::Resume => {
                Event::Choose(text.map_or(Ok(Choice::Continue), |choice| choice.parse())?)
            }
            TaskAction::Feedback => return file_feedback(needed(number, "number")?, text, call),
        };
        let update = tracker.record(&event, call.now.timestamp())?;
        let written = update.written.iter().map(|path| call.store().place(path)).collect();
        Ok(TaskUpdated { update: Some(update), written })
    }
}

impl Spec for UpdateTask {
    const DESCRIPTION: &str = "Record work on a task. start (key, text), switch (key), step (text), next (step done), progress (number), plan (steps), note (text), block (text), unblock (key), phase (number), done, resume (text: continue, completed or fresh), feedback (number, text).";
    const MORE: &str = "the update was made";
    const WRITES: bool = true;
    const IDEMPOTENT: bool = false;
}

impl Tool for UpdateTask {
    const NAME: &str = "update_task";
    type Output = TaskUpdated;

    fn run(self, call: &Call<'_>) -> Result<TaskUpdated> {
        self.record(call).map_err(|error| super::or_deleted(error, call))
    }

    fn text(updated: &TaskUpdated, call: &Call<'_>) -> String {
        let written: Vec<_> =
            updated.written.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        match updated.update.clone() {
            Some(mut update) => {
                update.written = written;
                call.with_warnings(&update, update.warnings())
            }
            None => format!("Wrote {}", written.join(", ")),
        }
    }
}

fn file_feedback(rating: u8, to_improve: Option<String>, call: &Call<'_>) -> Result<TaskUpdated> {
    let in_home = || Some(call.toolbox.home.as_ref()?.join(".aid").join("feedback"));
    let folder = call
        .toolbox
        .tasks
        .feedback_folder
        .clone()
        .or_else(in_home)
        .ok_or(Error::NoFeedbackFolder)?;
    let mut feedback = Feedback::new(rating, call.now.timestamp());
    feedback.phase = call.tracker_of(None).read()?.phase();
    feedback.to_improve = to_improve.unwrap_or_default();
    std::fs::create_dir_all(&folder)
        .map_err(|cause| FileError::io(folder.to_string_lossy(), cause))?;
    let path = FeedbackFolder::open(&folder)?.add(&feedback)?;
    Ok(TaskUpdated { update: None, written: vec![folder.join(path)] })
}

fn needed<T>(value: Option<T>, name: &str) -> Result<T> {
    value.ok_or_else(|| Error::Arguments(format!("this action needs `{name}`")))
}
