//! `orienteer hook`: one event of an agent's client in, some context or nothing out.

mod task;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use orienteer::tools::{self, Mentions, Toolbox};
use plaintext::{Limits, json};
use serde_json::{Value, json};

use super::seen::{self, Seen};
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
        // The second name of each pair is Gemini CLI's.
        "UserPromptSubmit" | "BeforeAgent" => mention(&project, &seen, |tools, told| {
            tools.mentions_for_prompt(&field("prompt"), told)
        })?,
        "PostToolUse" | "AfterTool" if let Some(file) = touched_file(&project, &input) => {
            mention(&project, &seen, |tools, told| tools.mentions_for_file(&file, told))?
        }
        "SessionEnd" => return task::save(&project, &input),
        _ => return Ok(()),
    };
    if context.trim().is_empty() {
        return Ok(());
    }
    out.verbatim(reply(&event, &context))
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
    Ok([nearest]
        .into_iter()
        .chain(started_in)
        .filter(|it| !project::is_unnamed_home(it))
        .find(is_ours))
}

/// What `find` has to add that this conversation has not heard.
fn mention(
    project: &Project,
    seen: &Seen,
    find: impl FnOnce(&Toolbox, &HashSet<String>) -> tools::Result<Mentions>,
) -> Result<String> {
    let mentions = find(&super::toolbox_without_model(&project.disk)?, &seen.items())?;
    seen.add(&mentions.keys);
    Ok(mentions.text)
}

/// The project's file that a tool call has read or edited.
fn touched_file(project: &Project, event: &Value) -> Option<String> {
    let input = &event["tool_input"];
    let file = input["file_path"].as_str().or(input["notebook_path"].as_str())?;
    project.relative(&Path::new(event["cwd"].as_str().unwrap_or_default()).join(file)).ok()
}

fn reply(event: &str, context: &str) -> String {
    let context = plaintext::shown(context.trim_end());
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
