//! `orienteer hook`: one event of an agent's client in, some context or nothing out.

mod call;
mod event;
mod memory;
mod task;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use orienteer::tools::{self, Mentions, Toolbox};
use plaintext::{Limits, json};
use serde_json::Value;

use self::event::{Cause, Event, Kind};
use self::memory::Memory;
use super::{setup, worktree};
use crate::output::{self, Output};
use crate::project::{self, Project};
use crate::user;

/// Some subagents get neither the instruction file nor the server's instructions.
const FOR_SUBAGENTS: &str = "This project has Orienteer. `orienteer brief \"TEXT\"` gives the code, \
    tests and notes for a task, and `orienteer code search \"TEXT\"` finds code by what it does.";

/// A call that touches more files than this is not about any one of them.
const MOST_FILES: usize = 10;

/// Does what the event asks. A failure goes to stderr and no further: it must not stop the session.
pub(crate) fn run(root: Option<&Path>, out: &Output) {
    if let Err(error) = respond(project::named_root(root), out) {
        output::error(&error);
    }
}

fn respond(named: Option<PathBuf>, out: &Output) -> Result<()> {
    let text = project::read_input("-".as_ref(), &mut Vec::new())?;
    ensure!(!text.as_str().trim().is_empty(), "the hook needs one JSON event on standard input");
    let Some(mut event) = Event::parse(&json::parse(&text, &Limits::default())?) else {
        return Ok(());
    };
    event.cwd = std::path::absolute(Path::new(".").join(&event.cwd))?;
    let input = input_with_folder(&event).filter(|_| named.is_none());
    let mut context = Vec::new();
    let answered = find_root(named, &event.cwd).map_or(Ok(()), |(root, has_moved)| {
        let project = Project::open(&root)?;
        Memory::with(&event.session, project.disk.root(), |memory| {
            Turn { event: &event, project: &project, memory, context: &mut context }.take(has_moved)
        })
    });
    context.retain(|part| !part.trim().is_empty());
    let context = Vec::from_iter(context.iter().map(|part| part.trim_end())).join("\n");
    event.reply(&context, input).map_or(Ok(()), |reply| out.verbatim(reply))?;
    answered
}

/// The folder that the session began in, where the client says.
fn started_in() -> Option<PathBuf> {
    user::env_path("CLAUDE_PROJECT_DIR")
}

/// The project to answer for, and whether that is in another worktree than the session began in.
fn find_root(named: Option<PathBuf>, cwd: &Path) -> Option<(PathBuf, bool)> {
    let is_ours = |root: &PathBuf| {
        !project::is_unnamed_home(root) && (project::has_our_files(root) || setup::has_hook(root))
    };
    if let Some(root) = named {
        return is_ours(&root).then_some((root, false));
    }
    let first = started_in().map(|dir| project::nearest_root(&dir).to_owned()).filter(is_ours);
    // A new worktree lacks those of our files that are not committed.
    if let Some(moved) = first.as_ref().and_then(|first| worktree::follow(first, cwd)) {
        return Some((moved, true));
    }
    let nearest = project::nearest_root(cwd).to_owned();
    // A repo inside a workspace of repos has `.git` but none of our files.
    let around = first.filter(|first| nearest.starts_with(first));
    Some(nearest).filter(is_ours).or(around).map(|root| (root, false))
}

/// The input of a call to our server with the caller's folder, where there is a choice of worktrees.
fn input_with_folder(event: &Event) -> Option<Value> {
    let Kind::Calling(call) = &event.kind else { return None };
    let has_choice =
        || worktree::counterparts(&started_in().unwrap_or(event.cwd.clone())).len() > 1;
    let mut input = call.input.as_object().filter(|_| call.is_ours() && has_choice())?.clone();
    input.insert(worktree::CWD.to_owned(), event.cwd.to_str()?.into());
    Some(input.into())
}

/// One event at work on its conversation's memory.
struct Turn<'a> {
    event: &'a Event,
    project: &'a Project,
    memory: &'a mut Memory,
    context: &'a mut Vec<String>,
}

impl Turn<'_> {
    fn take(mut self, has_moved: bool) -> Result<()> {
        let (Event { agent: id, transcript, .. }, project) = (self.event, self.project);
        match &self.event.kind {
            Kind::Started { occasion: Some(occasion), .. }
                if !self.is_new(format!("start {occasion}")) => {}
            Kind::Started { cause, .. } => self.start(*cause)?,
            Kind::SubagentStarted if id.is_empty() || self.is_new("start".to_owned()) => {
                self.context.push(FOR_SUBAGENTS.to_owned());
                self.context.push(task::of_parent(project, self.memory.parent())?);
            }
            Kind::SubagentStarted => {}
            Kind::Prompt(prompt) => {
                self.memory.leave_all_subagents();
                task::observe_prompt(project, self.memory.agent(id), prompt);
                self.catch_up()?;
                self.mention(|tools, told| tools.mentions_for_prompt(prompt, told))?;
            }
            Kind::Calling(call) if call.delegates() => self.memory.enter_subagent(),
            Kind::Calling(call) if call.is_ours() => {}
            // Only some clients take context at these events.
            Kind::Calling(_) => return Ok(()),
            Kind::Compacting { is_certain } => {
                self.memory.agent(id).expect_compaction(*is_certain, transcript);
                return Ok(());
            }
            Kind::Ended => return task::save(project, self.memory.parent()),
            Kind::Called(call) => self.follow_up(call)?,
        }
        if has_moved && self.is_new("worktree".to_owned()) {
            index_in_background(project);
            self.context.push(task::elsewhere(project)?);
        }
        Ok(())
    }

    fn start(&mut self, cause: Cause) -> Result<()> {
        let id = &self.event.agent;
        match cause {
            Cause::Opened => {}
            Cause::Cleared => *self.memory = Memory::default(),
            Cause::Compacted => self.memory.agent(id).forget(),
        }
        if cause != Cause::Compacted {
            memory::sweep();
            index_in_background(self.project);
        }
        self.context.push(task::resume(self.project, self.memory, id, cause)?);
        Ok(())
    }

    /// Says the task again after a compaction, for a client that starts no session then.
    fn catch_up(&mut self) -> Result<()> {
        match self.memory.agent(&self.event.agent).was_compacted(&self.event.transcript) {
            true => self.start(Cause::Compacted),
            false => Ok(()),
        }
    }

    fn follow_up(&mut self, call: &call::Call) -> Result<()> {
        if call.delegates() {
            self.memory.leave_subagent();
        }
        if call.has_failed {
            return self.catch_up();
        }
        let (Event { agent, cwd, .. }, project) = (self.event, self.project);
        let inside = |file: &str| project.relative(&cwd.join(file)).ok();
        let edited = call.edited_files().into_iter().filter_map(inside).collect();
        task::observe_call(project, self.memory, agent, &call.task_keys(), edited);
        self.catch_up()?;

        let mut seen = HashSet::new();
        let files = call.files().into_iter().filter(|file| cwd.join(file).is_file());
        for file in files.filter(|file| seen.insert(*file)).filter_map(inside).take(MOST_FILES) {
            self.mention(|tools, told| tools.mentions_for_file(&file, told))?;
        }
        Ok(())
    }

    /// Adds what `find` has to say that this agent has not heard.
    fn mention(
        &mut self,
        find: impl FnOnce(&Toolbox, &HashSet<String>) -> tools::Result<Mentions>,
    ) -> Result<()> {
        let told = &mut self.memory.agent(&self.event.agent).told;
        let mentions = find(&super::toolbox_without_model(&self.project.disk)?, told)?;
        told.extend(mentions.keys);
        self.context.push(mentions.text);
        Ok(())
    }

    /// Whether this agent meets `what` for the first time.
    fn is_new(&mut self, what: String) -> bool {
        self.memory.agent(&self.event.agent).told.insert(what)
    }
}

/// Starts `orienteer cache build` and leaves it running, so that no prompt waits for an index.
fn index_in_background(project: &Project) {
    let (Some(_), Ok(program)) = (crate::cache::granted(), std::env::current_exe()) else { return };
    let mut build = Command::new(program);
    build.args(["cache", "build", "--no-model", "--root"]).arg(project.disk.root());
    build.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // A client may end the hook's whole process group.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut build, 0);
    // The next command that needs the index meets the same fault, and reports it.
    _ = build.spawn();
}
