//! What the names of folders and files say about them.

use super::reason::Reason;
use crate::kinds::{self, FileKind};
use crate::{Entry, path};

/// Below these, a folder's name is the author's own word, as in `docs/vendor/`.
#[rustfmt::skip]
const AUTHORED: [&str; 15] = [
    "docs", "doc", "documentation", "content", "wiki", "memory", "knowledge", "notes", "specs",
    "java", "kotlin", "scala", "api", "pages", "routes",
];

/// The hidden folders in which people write for contributors and for agents.
#[rustfmt::skip]
const GUIDANCE: [&str; 19] = [
    ".github", ".gitlab", ".gitea", ".forgejo", ".agents/rules", ".amazonq/rules", ".augment/rules",
    ".claude/CLAUDE.md", ".claude/rules", ".clinerules", ".continue/rules", ".cursor/rules",
    ".junie", ".kilocode/rules", ".kiro/steering", ".roo/rules", ".trae/rules", ".windsurf/rules",
    ".agent/rules",
];

/// What GitHub, GitLab and Gitea call the templates for issues and pull requests, or their folders.
#[rustfmt::skip]
const FORGE_TEMPLATES: [&str; 5] = [
    "issue_template", "issue_templates", "pull_request_template", "merge_request_templates",
    "discussion_template",
];

/// What kind of place a folder is, which decides how the names in it are read.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    is_authored: bool,
    is_root: bool,
    has_manifest: bool,
    /// Its build tool writes to `build/`. Elsewhere that folder tends to hold scripts.
    writes_build: bool,
}

impl Place {
    /// The place of this one's folder `name`, which holds `entries`. The root's name is empty.
    pub(super) fn enter(self, name: &str, entries: &[Entry]) -> Self {
        let manifests = || entries.iter().filter_map(|entry| writes_build(&entry.name));
        let has_manifest = manifests().next().is_some();
        let is_vault = entries.iter().any(|entry| matches!(&*entry.name, ".obsidian" | "logseq"));
        Self {
            is_authored: !has_manifest
                && (self.is_authored || is_vault || AUTHORED.contains(&name)),
            is_root: name.is_empty(),
            has_manifest,
            writes_build: manifests().any(|writes| writes),
        }
    }

    /// The same place, known to hold notes.
    pub(super) fn of_notes(self) -> Self {
        Self { is_authored: !self.has_manifest, ..self }
    }

    /// Why the folder `name`, inside the folder named `parent`, is left out by default.
    pub(super) fn omits(self, parent: &str, name: &str) -> Option<Reason> {
        let is_top = self.has_manifest || (self.is_root && !self.is_authored);
        Some(match name {
            "node_modules" | "bower_components" | "site-packages" => Reason::Vendored,
            "vendor" | "vendored" | "third_party" if !self.is_authored => Reason::Vendored,
            "third-party" | "thirdparty" | "3rdparty" | "venv" | "Pods" if is_top => {
                Reason::Vendored
            }
            "deps" if self.has_manifest => Reason::Vendored,
            "_build" | "_site" | "__pycache__" => Reason::Generated,
            "dist" | "target" if is_top => Reason::Generated,
            "obj" | "coverage" if self.has_manifest => Reason::Generated,
            "build" if self.writes_build => Reason::Generated,
            "bak" | "version-files" if parent == "logseq" => Reason::Backup,
            _ if name.starts_with('.') => Reason::Hidden,
            _ => return None,
        })
    }
}

/// Whether a package manager fills the folders of this name, wherever they are.
pub fn is_installed(name: &str) -> bool {
    Place { is_authored: true, ..Place::default() }.omits("", name) == Some(Reason::Vendored)
}

/// Whether a folder of this name holds other people's code or a build's output, if a manifest is beside it.
pub fn may_be_foreign(name: &str) -> bool {
    let reason = Place { has_manifest: true, ..Place::default() }.omits("", name);
    matches!(reason, Some(Reason::Vendored | Reason::Generated))
}

/// For a manifest, whether its tool writes to `build/`.
fn writes_build(name: &str) -> Option<bool> {
    match name {
        "package.json" | "pyproject.toml" | "setup.py" | "build.gradle" | "build.gradle.kts"
        | "CMakeLists.txt" | "pubspec.yaml" => Some(true),
        "Cargo.toml" | "go.mod" | "pom.xml" | "build.sbt" | "Gemfile" | "composer.json"
        | "mix.exs" | "Podfile" | "requirements.txt" => Some(false),
        _ => name.ends_with(".csproj").then_some(false),
    }
}

pub(super) fn is_manifest(name: &str) -> bool {
    writes_build(name).is_some()
}

/// Whether a file holds a program. A shell script does not make a project of a folder.
pub(super) fn is_code(name: &str) -> bool {
    let is_chore =
        matches!(kinds::extension(name), "bash" | "bat" | "cmd" | "ps1" | "sh" | "sql" | "zsh");
    FileKind::of(name) == Some(FileKind::Code) && !is_chore
}

/// Whether a folder is where a workspace keeps the scripts that look after its clones.
pub(super) fn holds_chores(name: &str) -> bool {
    matches!(name, "bin" | "script" | "scripts" | "tools")
}

/// Whether a hidden folder holds what git, an editor or we wrote.
pub(super) fn is_state(name: &str) -> bool {
    matches!(name, ".git" | ".aid" | ".obsidian" | ".repo-orchestrator" | crate::LOCAL_DIR)
}

/// Whether `path`, in the hidden folder `name`, is where people write for contributors or agents.
pub(super) fn is_guidance(name: &str, path: &str) -> bool {
    from_folder(name, path).is_some_and(|path| GUIDANCE.iter().any(|it| path::is_within(path, it)))
}

/// Whether the folder `dir` is such a place, or is on the way to one.
pub(super) fn leads_to_guidance(name: &str, dir: &str) -> bool {
    let touches = |dir| GUIDANCE.iter().any(|it| path::is_within(it, dir));
    is_guidance(name, dir) || from_folder(name, dir).is_some_and(touches)
}

/// The end of `path` from its last folder called `name`.
fn from_folder<'p>(name: &str, path: &'p str) -> Option<&'p str> {
    let step = path::steps(path).filter(|step| path::file_name(step) == name).last()?;
    Some(&path[step.len() - name.len()..])
}

/// The name in `page` that makes it a template for issues or pull requests.
pub(super) fn forge_template(page: &str) -> Option<&str> {
    let is_template = |name: &&str| {
        FORGE_TEMPLATES.iter().any(|template| path::stem(name).eq_ignore_ascii_case(template))
    };
    page.rsplit('/').take(2).find(is_template)
}

/// Why a folder is left out for a file by which a tool marks it as its own.
pub(super) fn marked(entries: &[Entry]) -> Option<Reason> {
    entries.iter().find_map(|entry| match &*entry.name {
        "pyvenv.cfg" => Some(Reason::Vendored),
        "CACHEDIR.TAG" => Some(Reason::Generated),
        _ => None,
    })
}

/// The name of the file that `name` is a sync service's copy of.
pub(super) fn conflict_original(name: &str) -> Option<String> {
    if !name.contains("onflict") {
        return None;
    }
    let (stem, extension) = name.rsplit_once('.')?;
    // Syncthing and ownCloud append a mark and the date.
    let dated = [".sync-conflict-", "_conflict-"].iter().find_map(|mark| {
        stem.split_once(mark).filter(|(_, date)| date.starts_with(|c: char| c.is_ascii_digit()))
    });
    // Dropbox, Nextcloud, Obsidian Sync and Seafile add a remark in brackets.
    let remarked = || {
        let mark = stem.to_ascii_lowercase().find("conflicted copy").or(stem.find("SFConflict"))?;
        stem[..mark].rsplit_once(" (")
    };
    let (original, _) = dated.or_else(remarked)?;
    Some(format!("{original}.{extension}"))
}
