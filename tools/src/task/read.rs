use schemars::JsonSchema;
use serde::Deserialize;
use task_context::{Report, View};

use crate::call::Call;
use crate::dispatch::sealed::Spec;
use crate::{Result, Tool};

/// The `read_task` tool: where work stands.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct ReadTask {
    /// What to show
    pub view: TaskView,
    /// The key of the task, where several are open
    #[schemars(description = "")]
    pub task: Option<String>,
}

/// What [`ReadTask`] shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(description = "")]
#[non_exhaustive]
pub enum TaskView {
    /// The task, its step and blockers.
    #[default]
    Current,
    /// Finished tasks too.
    Tasks,
    /// Every step of the task.
    Steps,
    /// The notes, archived ones too.
    Log,
    /// The start of a day.
    Morning,
    /// The open tasks of every worktree.
    Open,
}

impl Spec for ReadTask {
    const DESCRIPTION: &str = "Show a task, its steps or log, or all open ones.";
}

impl Tool for ReadTask {
    const NAME: &str = "read_task";
    type Output = Report;

    fn run(self, call: &Call<'_>) -> Result<Report> {
        let view = match self.view {
            TaskView::Current => View::Current,
            TaskView::Tasks => View::Tasks,
            TaskView::Steps => View::Steps,
            TaskView::Log => View::Log,
            TaskView::Morning => View::Morning,
            TaskView::Open => View::Open,
        };
        let tracker = call.tracker_of(call.task(self.task.as_deref()));
        tracker
            .view(view, call.now.timestamp())
            .map_err(|error| super::or_deleted(error.into(), call))
    }

    fn text(report: &Report, call: &Call<'_>) -> String {
        let warnings = call.with_warnings("", report.warnings());
        report.within(call.cap.tokens.saturating_sub(call.cap.counter.count(&warnings))) + &warnings
    }
}
