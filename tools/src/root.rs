//! Which folder is the project.

use std::path::Path;

use plaintext::{Disk, Limits, Text};

use super::Settings;

/// Any one of these makes a folder a project. A bare `.aid/` does not: it may hold only feedback.
const OUR_FILES: [&str; 7] = [
    Settings::FILE,
    ".repo-orchestrator",
    ".aid/context.json",
    ".aid/state.json",
    "memory/session-bridge.md",
    "wiki/hot.md",
    "knowledge",
];

/// The root of the project that the absolute path `start` lies in.
///
/// That is the nearest folder upward [with our files](is_project), looking no further than the
/// repository's top, or for a submodule its parent's. Without one it is the nearest Obsidian vault
/// or repository, and else `start`. The search never reaches the user's `home` or a folder above it.
///
/// ```
/// let project = std::path::absolute("../examples/pottery")?;
/// assert_eq!(orienteer_tools::find_root(&project.join("wiki"), None), project);
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn find_root<'a>(start: &'a Path, home: Option<&Path>) -> &'a Path {
    let mut nearest = None;
    for folder in start.ancestors().take_while(|folder| !holds_home(folder, home)) {
        if is_project(folder, home) {
            return folder;
        }
        let is_repo = folder.join(".git").exists();
        if nearest.is_none() && (is_repo || folder.join(".obsidian").is_dir()) {
            nearest = Some(folder);
        }
        if is_repo && !is_submodule(folder) {
            break;
        }
    }
    nearest.unwrap_or(start)
}

/// Whether `folder` has settings, a registry, a task, a vault or a knowledge folder of ours.
///
/// The user's own `Projects/knowledge` under `home` does not make a project of everything beside it.
pub fn is_project(folder: &Path, home: Option<&Path>) -> bool {
    let users_own = home.map(|home| home.join("Projects").join("knowledge"));
    let mut paths = OUR_FILES.iter().map(|name| folder.join(name));
    paths.any(|path| path.exists() && Some(&path) != users_own.as_ref())
        && !holds_home(folder, home)
}

/// Whether `folder` is `home` or lies above it, where it holds all of a user's private files.
pub fn holds_home(folder: &Path, home: Option<&Path>) -> bool {
    let resolved =
        |home: &Path| Some(home.canonicalize().ok()?.starts_with(folder.canonicalize().ok()?));
    home.is_some_and(|home| home.starts_with(folder) || resolved(home) == Some(true))
}

/// Whether the repository around `repo` lists it in `.gitmodules`.
fn is_submodule(repo: &Path) -> bool {
    let is_listed = |parent: &Path| {
        let (disk, limit) = (Disk::open(parent).ok()?, Limits::default().note_bytes);
        let text = Text::read(&disk, ".gitmodules", limit, &mut Vec::new()).ok()??;
        let mut entries = text.as_str().lines().filter_map(|line| line.split_once('='));
        let names_repo = |path: &str| parent.join(path.trim().trim_matches('"')) == repo;
        Some(entries.any(|(key, value)| key.trim() == "path" && names_repo(value)))
    };
    let parent = repo.ancestors().skip(1).find(|folder| folder.join(".git").exists());
    parent.and_then(is_listed).unwrap_or(false)
}
