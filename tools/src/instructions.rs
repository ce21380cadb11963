//! When to call which tool, for a system prompt.

use super::Toolbox;

const WHEN: [(&str, &str); 10] = [
    ("brief", "Before you start a task or ticket, call brief with its whole text."),
    ("code", "Use code to find the functions for some words or a trace, or the uses of a name."),
    ("impact", "After you edit, impact gives the callers, the tests to run and what you forgot."),
    ("route", "To learn which repo or team owns something, use route."),
    ("ask_vault", "Ask ask_vault how something works or why; it quotes the project's docs."),
    ("search", "Use search to list more passages, or to read a page's lines."),
    ("find_notes", "Before you change a file, find_notes gives the team's notes on it."),
    ("remember", "Save a lesson that the next agent will need with remember."),
    ("update_task", "Record steps, notes and blockers with update_task as they happen."),
    ("read_task", "After a break, read_task says where work stood."),
];

impl Toolbox {
    /// A few lines for a system prompt, which say when to call each of the tools on offer.
    pub fn instructions(&self) -> String {
        let offered = WHEN.iter().filter(|(name, _)| self.offered(name).is_ok());
        let lines: String = offered.map(|(_, when)| format!("\n- {when}")).collect();
        format!("These tools read this project's own code, docs, notes and task state.{lines}")
    }
}
