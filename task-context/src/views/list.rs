//! The open tasks of every worktree.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use plaintext::{Source, Warning, one_line};
use serde::Serialize;

use super::lines::{ago, titled};
use crate::model::attribution::same_key;
use crate::model::tasks::Tasks;
use crate::storage::repository::Claims;
use crate::{Blocker, Options, Snapshot, Step};

/// The open tasks of a repository. It displays as plain text.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TaskList {
    /// This worktree's tasks and then the others', in each the current one first.
    pub tasks: Vec<OpenTask>,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

/// A task of a [`TaskList`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OpenTask {
    /// Its id.
    pub key: String,
    /// Its name.
    pub title: String,
    /// The name of its worktree. It is empty without a [`Repository`](crate::Repository).
    pub worktree: String,
    /// Whether it is the current task of its worktree.
    pub current: bool,
    /// Whether that is this worktree.
    pub here: bool,
    /// Whether it is a copy that came through git, of a task that another worktree started.
    pub inherited: bool,
    /// Its step in progress.
    pub step: Option<Step>,
    /// What is in its way.
    pub blockers: Vec<Blocker>,
    /// Whole hours since its last update, if that time is readable.
    pub age_hours: Option<i64>,
    #[serde(skip)]
    age: Option<SignedDuration>,
}

impl Snapshot {
    pub(crate) fn list(&self, now: Timestamp) -> TaskList {
        let (options, repository) = (self.options(), self.scope().repository.as_ref());
        let mut warnings = self.warnings().to_vec();
        let here = repository.map_or("", |repository| &repository.here);
        let mut tasks = open_in(here, self.source(), self.tasks(), now, options);
        tasks.iter_mut().for_each(|task| task.here = true);
        for other in repository.into_iter().flat_map(|repository| repository.others()) {
            let found = other.read(options, &mut warnings, |checkout, _| {
                Ok(open_in(&other.name, &*other.source, &checkout.tasks, now, options))
            });
            tasks.extend(found.into_iter().flatten());
        }
        // A task that nobody claims may as well have been started by AID.
        let claimed: Vec<_> =
            tasks.iter().filter(|task| !task.inherited).map(|task| task.key.clone()).collect();
        for task in &mut tasks {
            task.inherited &= claimed.iter().any(|key| same_key(key, &task.key));
        }
        TaskList { tasks, warnings }
    }
}

fn open_in(
    worktree: &str,
    source: &dyn Source,
    tasks: &Tasks,
    now: Timestamp,
    options: &Options,
) -> Vec<OpenTask> {
    let claims = Claims::read(source, tasks, options);
    let open = tasks.open().filter_map(|(place, context)| {
        let context = context.clone().redacted();
        let (task, age) = (context.current_task.as_ref()?, context.age(now, options));
        let blockers = context.blockers.iter().filter(|blocker| blocker.task.0.is_none());
        Some(OpenTask {
            key: task.name().to_owned(),
            title: task.title.clone(),
            worktree: worktree.to_owned(),
            current: place.is_none(),
            here: false,
            inherited: !claims.has(task.name()),
            step: context.current_step.clone(),
            blockers: blockers.cloned().collect(),
            age_hours: age.map(|age| age.as_hours()),
            age,
        })
    });
    open.collect()
}

impl TaskList {
    /// What was odd about the files.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let has_others = self.tasks.iter().any(|task| !task.here);
        let mut lines = Vec::new();
        for tasks in self.tasks.chunk_by(|one, next| one.worktree == next.worktree) {
            let here = if tasks[0].here { " (here)" } else { "" };
            lines.extend(has_others.then(|| format!("{}{here}:", tasks[0].worktree)));
            lines.extend(tasks.iter().map(OpenTask::line));
        }
        if lines.is_empty() { vec!["No open tasks".to_owned()] } else { lines }
    }
}

impl OpenTask {
    fn line(&self) -> String {
        let facts = [
            self.step.as_ref().map(|step| format!("step: {} ({}%)", step.name, step.progress)),
            match self.blockers.len() {
                0 => None,
                1 => Some("1 blocker".to_owned()),
                count => Some(format!("{count} blockers")),
            },
            self.age.map(|age| format!("updated {}", ago(age))),
            self.inherited.then(|| "inherited through git".to_owned()),
        ];
        let facts: String = facts.into_iter().flatten().map(|fact| format!("; {fact}")).collect();
        format!(
            "[{}] {}{facts}",
            if self.current { '>' } else { '+' },
            titled(&self.key, &self.title)
        )
    }
}

impl fmt::Display for TaskList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines().iter().try_for_each(|line| writeln!(f, "{}", one_line(line)))
    }
}
