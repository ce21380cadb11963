//! Where the files are, relative to the workspace.

pub(crate) const REGISTRY: &str = ".repo-orchestrator/registry.json";
pub(crate) const CONFIG: &str = ".repo-orchestrator/config.json";
pub(crate) const SYNONYMS: &str = ".repo-orchestrator/synonyms.json";
/// What the last scan found and wrote.
pub(crate) const STATE: &str = ".repo-orchestrator/scanned.json";
/// The words of each clone's documents.
pub(crate) const PROFILES: &str = ".repo-orchestrator/profiles.terms";
/// The tickets that were learned. They may be confidential, so they are in the local folder.
pub(crate) const TICKETS: &str = ".orienteer/routing/tickets.jsonl";
/// The words of those tickets.
pub(crate) const HISTORY: &str = ".orienteer/routing/tickets.terms";

#[cfg(feature = "owners")]
pub(crate) const CATALOG_FILES: [&str; 2] = ["catalog-info.yaml", "catalog-info.yml"];

/// Whether a file's name, in lower case, is that of a manifest which a scan reads.
#[rustfmt::skip]
pub(crate) fn is_manifest(name: &str) -> bool {
    name.ends_with(".csproj") || matches!(
        name,
        "package.json" | "composer.json" | "cargo.toml" | "go.mod" | "pyproject.toml" | "pom.xml"
            | "requirements.txt" | "requirements.in" | "build.gradle" | "build.gradle.kts"
            | "gemfile" | "mix.exs"
    )
}

/// Whether `file` is one of the team's notes. A repo at the root holds them, but they are not its
/// documents, and saving one must not change its entry.
#[cfg(feature = "scan")]
pub(crate) fn is_team_note(file: &str) -> bool {
    file.starts_with("knowledge/") && plaintext::path::is_note(file)
}

pub(crate) fn context_file(name: &str) -> String {
    format!(".repo-orchestrator/context/{name}.md")
}

pub(crate) fn skill_file(name: &str) -> String {
    format!(".repo-orchestrator/skills/{name}.md")
}

pub(crate) fn summary_file(name: &str) -> String {
    format!(".repo-orchestrator/graphs/{name}/summary.json")
}

/// `dir` and the folders above it. Those too deep for any file system are passed over.
pub(crate) fn upward(dir: &str) -> impl Iterator<Item = &str> {
    const DEEPEST: usize = 128;
    let start = dir.match_indices('/').nth(DEEPEST).map_or(dir, |(end, _)| &dir[..end]);
    std::iter::successors(Some(start), |dir| {
        (!dir.is_empty()).then(|| plaintext::path::parent(dir))
    })
}
