//! Where the files are, relative to the workspace.

pub(crate) const REGISTRY: &str = ".repo-orchestrator/registry.json";
pub(crate) const CONFIG: &str = ".repo-orchestrator/config.json";
pub(crate) const SYNONYMS: &str = ".repo-orchestrator/synonyms.json";
/// What the last scan found and wrote.
pub(crate) const STATE: &str = ".repo-orchestrator/scanned.json";
/// The words of each repo's documents.
pub(crate) const PROFILES: &str = ".repo-orchestrator/profiles.terms";
/// The tickets that were learned. They may be confidential, so they are in the local folder.
pub(crate) const TICKETS: &str = ".orienteer/routing/tickets.jsonl";
/// The words of those tickets.
pub(crate) const HISTORY: &str = ".orienteer/routing/tickets.terms";

pub(crate) fn context_file(name: &str) -> String {
    format!(".repo-orchestrator/context/{name}.md")
}

pub(crate) fn skill_file(name: &str) -> String {
    format!(".repo-orchestrator/skills/{name}.md")
}

pub(crate) fn summary_file(name: &str) -> String {
    format!(".repo-orchestrator/graphs/{name}/summary.json")
}
