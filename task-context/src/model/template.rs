use std::fmt;

use plaintext::{Warning, one_line};
use serde::Serialize;

use crate::Phase;

/// A named list of steps to start a task with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Template {
    /// Its name, such as `bug-fix`.
    pub name: String,
    /// The phase that it is meant for.
    pub phase: Option<Phase>,
    /// Its steps, in order.
    pub steps: Vec<String>,
    #[serde(skip)]
    pub(crate) warnings: Vec<Warning>,
}

impl Template {
    /// What was odd about its definition. Starting a task with it repeats these.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl fmt::Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phase = self.phase.map(|phase| format!(" (phase {phase})")).unwrap_or_default();
        write!(f, "{}{phase}: {}", one_line(&self.name), one_line(&self.steps.join(", ")))
    }
}
