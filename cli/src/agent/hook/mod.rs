//! `orienteer hook`: one Claude Code event in, some context or nothing out.

mod task;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use knowledge_index::{Index, Origin};
use ownership_router::{Router, Scoring};
use plaintext::{Limits, json};
use serde_json::json;

use super::seen::{self, Seen};
use crate::notes::FolderArgs;
use crate::output::{self, Output};
use crate::project::{self, Project};

/// Claude Code replaces longer output with a preview.
const MAX_BYTES: usize = 10_000;

/// Does what the event asks. A failure goes to stderr and no further: it must not stop the session.
pub(crate) fn run(root: Option<&Path>, out: &Output) {
    if let Err(error) = respond(root, out) {
        output::error(&error);
    }
}

fn respond(root: Option<&Path>, out: &Output) -> Result<()> {
    let text = project::read_input("-".as_ref(), &mut Vec::new())?;
    ensure!(!text.as_str().trim().is_empty(), "the hook needs one JSON event on standard input");
    let input = json::parse(&text, &Limits::default())?;
    let field = |key: &str| json::text(&input[key]).unwrap_or_default();
    let Some(root) = find_root(root, Path::new(&*field("cwd")))? else {
        return Ok(());
    };
    let project = Project::open(&root)?;
    let seen = Seen::of(&field("session_id"), project.disk.root());
    let event = field("hook_event_name");
    task::observe(&project, &input);
    let context = match &*event {
        "SessionStart" => {
            // After these the model no longer holds what it was told.
            if matches!(&*field("source"), "clear" | "compact") {
                seen.forget();
            }
            seen::sweep();
            task::resume(&project, &input)?
        }
        "UserPromptSubmit" => mentions(&project, &field("prompt"), &seen),
        "SessionEnd" => return task::save(&project, &input),
        _ => return Ok(()),
    };
    if context.trim().is_empty() {
        return Ok(());
    }
    out.text(reply(&event, &context))
}

/// The session may have moved into a worktree, so its folder comes before the one it started in.
fn find_root(named: Option<&Path>, cwd: &Path) -> Result<Option<PathBuf>> {
    let nearest = match project::named_root(named) {
        Some(root) => root,
        None => project::nearest_root(&std::env::current_dir()?.join(cwd)).to_owned(),
    };
    // A repo inside a workspace of repos has `.git` but none of our files.
    let started_in = project::env_path("CLAUDE_PROJECT_DIR")
        .filter(|dir| nearest.starts_with(dir) && !nearest.join(".git").is_file());
    let is_ours = |root: &PathBuf| project::has_our_files(root) || super::setup::is_set_up(root);
    Ok([nearest].into_iter().chain(started_in).find(is_ours))
}

/// The notes and the owner that fit the prompt, less those that this conversation has heard of.
/// An engine that is missing or broken has nothing to add; `doctor` says why.
fn mentions(project: &Project, prompt: &str, seen: &Seen) -> String {
    let prompt = &prompt[..prompt.floor_char_boundary(Limits::default().query_bytes)];
    let known = seen.items();
    let mut text = String::new();
    let mut told = Vec::new();
    for (items, lines) in
        [notes(project, prompt, &known), owner(project, prompt, &known)].into_iter().flatten()
    {
        told.extend(items);
        text += &lines;
    }
    seen.add(&told);
    text
}

fn notes(
    project: &Project,
    prompt: &str,
    known: &HashSet<String>,
) -> Option<(Vec<String>, String)> {
    let item = |path: &str| format!("note {path}");
    let folder = FolderArgs::default().open(project).ok()?;
    let heading = format!("Notes in {} that match this prompt:\n", folder.disk.root().display());
    let index =
        Index::load(folder.disk.clone(), &folder.options.origin(Origin::FileOrLive)).ok()?;
    let is_seen = |path: &str| known.contains(&item(path));
    let mut notes = index.surface_unseen(prompt, is_seen).ok()?.files;
    notes.retain(|note| plaintext::Source::exists(&folder.disk, &note.path).unwrap_or(false));
    let lines: String = notes.iter().map(|note| format!("- {note}\n")).collect();
    (!notes.is_empty())
        .then(|| (notes.iter().map(|note| item(&note.path)).collect(), heading + &lines))
}

fn owner(
    project: &Project,
    prompt: &str,
    known: &HashSet<String>,
) -> Option<(Vec<String>, String)> {
    let router = Router::load(project.disk.clone(), &project.settings.router_options()).ok()?;
    // Only this model's verdict is calibrated, and nobody asked for a guess.
    let routing = router.route(prompt, Scoring::Evidence).ok()?;
    let owner = routing.owner()?;
    let item = format!("repo {}", owner.name);
    (!known.contains(&item))
        .then(|| (vec![item], format!("The repo that probably owns this: {owner}\n")))
}

fn reply(event: &str, context: &str) -> String {
    let context = plaintext::printable(context.trim_end());
    let mut end = context.len().min(MAX_BYTES);
    loop {
        let kept = &context[..context.floor_char_boundary(end)];
        let text =
            if kept.len() < context.len() { format!("{kept}… [cut]") } else { kept.to_owned() };
        let reply =
            json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})
                .to_string();
        if reply.len() + "\n".len() < MAX_BYTES {
            return reply;
        }
        end -= end.div_ceil(10);
    }
}
