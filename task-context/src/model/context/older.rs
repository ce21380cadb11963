//! The shape before `aid-context-v1`: `tasks`, `current_task_steps` and `session_log`.

use serde_json::Value;

use super::reader::{Reader, is_nothing};
use super::{Context, Kept, Record, Step, Task};
use crate::{Phase, Result};

impl Context {
    /// Whether the file that was read has keys of the older shape that no write has carried over.
    pub(crate) fn is_older_shape(&self) -> bool {
        let Some(origin) = self.kept.origin.as_deref() else { return false };
        let has_slots = |key: &str| origin[key].get("current").is_some();
        origin["orienteer"]["migrated"] != true
            && (has_slots("tasks")
                || has_slots("current_task_steps")
                || (origin["session_log"].is_array() && origin["$schema"].is_null()))
    }

    /// The task that the older shape has as `previous`, `current` or `next`.
    pub(crate) fn older_task(&self, slot: &str) -> Option<Task> {
        let task = self.kept.unknown.get("tasks")?.get(slot).filter(|task| !is_nothing(task))?;
        Some(Task::parse(task, &mut Vec::new()))
    }
}

/// Fills what `context` lacks from the older keys. They stay in the file, with all that we do not use.
pub(super) fn carry_over(value: &Value, context: &mut Context, reader: &mut Reader) -> Result<()> {
    if context.current_task.is_none() {
        let task = reader.one::<Task>(&value["tasks"]["current"], "`tasks.current`")?;
        let phase = value["phase"].get("current").unwrap_or(&value["phase"]);
        context.current_task = task.map(|task| Task {
            phase: task.phase.or_else(|| Phase::from_json(phase)),
            kept: Kept::default(),
            ..task
        });
    }

    let steps = &value["current_task_steps"];
    let field = "each step of `current_task_steps`";
    if context.current_step.is_none() {
        let step = reader.one::<Step>(&steps["current"], field)?;
        context.current_step = step.map(|step| Step { kept: Kept::default(), ..step });
    }
    let lists = &mut context.progress;
    for (slot, list) in
        [("previous", &mut lists.steps_completed), ("next", &mut lists.steps_pending)]
    {
        let names = reader.many::<Step>(&steps[slot], field)?.into_iter().map(|step| step.name);
        list.extend(names.filter(|name| !name.is_empty()));
    }
    context.ledger.migrated = true;
    Ok(())
}
