//! Each client's events as one type, and our answer in the client's shape.

use std::path::PathBuf;

use plaintext::json;
use serde_json::{Value, json};

use super::call::Call;
use crate::agent::clients::{self, Hook, Moment};

/// Claude Code replaces longer output with a preview.
const MAX_BYTES: usize = 10_000;

/// Clients put our own context and their subagents' reports into a prompt, in these tags.
const NOT_THE_USERS: [&str; 3] = ["hook_context", "task-notification", "subagent_notification"];

pub(super) struct Event {
    pub(super) kind: Kind,
    pub(super) session: String,
    /// The subagent, or empty for the conversation itself.
    pub(super) agent: String,
    pub(super) cwd: PathBuf,
    pub(super) transcript: PathBuf,
    name: &'static str,
    nests_reply: bool,
}

pub(super) enum Kind {
    Started {
        cause: Cause,
        /// The same for each copy of this event, in a client that runs several hook files.
        occasion: Option<String>,
    },
    SubagentStarted,
    Prompt(String),
    Calling(Call),
    Called(Call),
    Compacting {
        is_certain: bool,
    },
    Ended,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Opened,
    Cleared,
    Compacted,
}

impl Event {
    /// `None` for an event that we have no use for.
    pub(super) fn parse(input: &Value) -> Option<Self> {
        let first = |keys: &[&str]| {
            let texts = keys.iter().flat_map(|key| json::strings(&input[key]));
            texts.map(String::from).next()
        };
        let field = |keys: &[&str]| first(keys).unwrap_or_default();
        let name = field(&["hook_event_name", "hookEventName"]);
        let (nests_reply, &Hook(name, moment, ..)) = clients::ALL.iter().find_map(|client| {
            let hooks = client.hooks?;
            Some((hooks.nests_reply, hooks.events.iter().find(|hook| hook.0 == name)?))
        })?;
        let kind = match moment {
            Moment::SessionStart => match &*field(&["source"]) {
                "clear" => Kind::Started { cause: Cause::Cleared, occasion: None },
                "compact" => Kind::Started { cause: Cause::Compacted, occasion: None },
                "new" => Kind::Started { cause: Cause::Opened, occasion: Some(String::new()) },
                _ => Kind::Started {
                    cause: Cause::Opened,
                    occasion: first(&["conversation_id", "timestamp"]),
                },
            },
            Moment::SubagentStart => Kind::SubagentStarted,
            Moment::Prompt => Kind::Prompt(users_words(field(&["prompt"]))),
            Moment::BeforeTool => Kind::Calling(Call::parse(input)),
            Moment::AfterTool => Kind::Called(Call::parse(input)),
            Moment::BeforeCompaction => Kind::Compacting { is_certain: true },
            Moment::BeforeCompactionCheck => {
                Kind::Compacting { is_certain: input["trigger"] == "manual" }
            }
            Moment::SessionEnd => Kind::Ended,
        };
        Some(Self {
            kind,
            session: field(&["conversation_id", "session_id", "sessionId"]),
            agent: field(&["agent_id"]),
            cwd: field(&["cwd", "workspace_roots"]).into(),
            transcript: field(&["transcript_path"]).into(),
            name,
            nests_reply,
        })
    }

    /// The line that adds `context` to the conversation, and replaces the tool's `input`.
    pub(super) fn reply(&self, context: &str, input: Option<Value>) -> Option<String> {
        let context = plaintext::shown(context.trim());
        if context.is_empty() && input.is_none() {
            return None;
        }
        let mut end = context.len().min(MAX_BYTES);
        let mut reply = loop {
            let kept = &context[..context.floor_char_boundary(end)];
            let text = if kept == context { kept.to_owned() } else { format!("{kept}… [cut]") };
            let mut reply = json!({"hookSpecificOutput": {"hookEventName": self.name}});
            match (self.nests_reply, text.is_empty()) {
                (_, true) => {}
                (true, _) => reply["hookSpecificOutput"]["additionalContext"] = text.into(),
                (false, _) => reply = json!({"additional_context": text}),
            }
            if reply.to_string().len() + "\n".len() < MAX_BYTES {
                break reply;
            }
            end -= end.div_ceil(10);
        };
        // With no `permissionDecision`, so that the user's own rules decide as before.
        if let Some(input) = input {
            reply["hookSpecificOutput"]["updatedInput"] = input;
        }
        Some(reply.to_string())
    }
}

fn users_words(mut prompt: String) -> String {
    for tag in NOT_THE_USERS {
        let (opening, closing) = (format!("<{tag}>"), format!("</{tag}>"));
        let (mut kept, mut rest) = (String::new(), prompt.as_str());
        while let Some((before, inside)) = rest.split_once(&opening)
            && let Some((_, after)) = inside.split_once(&closing)
        {
            kept += before;
            rest = after;
        }
        prompt = kept + rest;
    }
    prompt
}
