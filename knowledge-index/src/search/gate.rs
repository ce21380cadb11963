/// Where a host stands with the gate's question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply<'a> {
    /// The user has not been asked.
    NotAsked,
    /// The user was asked and did not reply.
    Silence,
    /// What the user replied.
    Text(&'a str),
}

/// What a host's variant for runtimes without a shell should do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gate<'a> {
    /// Run this variant.
    Proceed,
    /// Ask whether to use the other variant instead, even in a mode that approves all else.
    Ask,
    /// Run the other variant with these arguments, and not this one.
    Redirect(&'a str),
    /// Run neither.
    Stop,
}

/// Decides whether the variant meant for runtimes without a shell should run, for hosts that ship two.
///
/// ```
/// use knowledge_index::{Gate, Reply, runtime_gate};
///
/// assert_eq!(runtime_gate(false, Reply::NotAsked, "cache"), Gate::Proceed);
/// assert_eq!(runtime_gate(true, Reply::NotAsked, "cache"), Gate::Ask);
/// assert_eq!(runtime_gate(true, Reply::Text("y"), "cache"), Gate::Redirect("cache"));
/// ```
pub fn runtime_gate<'a>(has_shell: bool, reply: Reply<'_>, arguments: &'a str) -> Gate<'a> {
    match reply {
        _ if !has_shell => Gate::Proceed,
        Reply::NotAsked => Gate::Ask,
        Reply::Silence => Gate::Stop,
        Reply::Text(text) => match text.trim().to_lowercase().as_str() {
            "y" | "yes" => Gate::Redirect(arguments),
            "n" | "no" => Gate::Proceed,
            _ => Gate::Stop,
        },
    }
}
