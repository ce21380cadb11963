//! What a tool call is about, in any client: the files that it reads or edits, the task that it updates.

use plaintext::json;
use serde_json::Value;

/// The arguments that name files.
const FILE_KEYS: [&str; 6] =
    ["file_path", "filePath", "notebook_path", "path", "files", "filePaths"];
/// A tool whose name has one of these changes its files.
const EDITING: [&str; 5] = ["edit", "write", "replace", "patch", "create"];
/// Codex has no tool for reading, and runs these.
const READERS: [&str; 6] = ["cat", "sed", "head", "tail", "nl", "bat"];
/// The lines of an `apply_patch` that name a file.
const PATCH_HEADS: [&str; 4] =
    ["*** Update File:", "*** Add File:", "*** Delete File:", "*** Move to:"];

pub(super) struct Call {
    tool: String,
    pub(super) input: Value,
    pub(super) has_failed: bool,
}

impl Call {
    pub(super) fn parse(event: &Value) -> Self {
        // Cursor sends some objects as JSON text.
        let object = |value: &Value| match value.as_str().map(serde_json::from_str) {
            Some(Ok(object @ Value::Object(_))) => object,
            _ => value.clone(),
        };
        let (response, output) = (&event["tool_response"], object(&event["tool_output"]));
        Self {
            tool: event["tool_name"].as_str().unwrap_or_default().to_owned(),
            input: object(&event["tool_input"]),
            has_failed: [response, &output].iter().any(|result| {
                result["isError"] == true
                    || !matches!(result["error"], Value::Null | Value::Bool(false))
            }),
        }
    }

    /// Whether Claude Code is calling our server.
    pub(super) fn is_ours(&self) -> bool {
        self.tool.starts_with("mcp__orienteer__")
    }

    /// Whether it runs a subagent in Gemini CLI, whose own events do not say whose they are.
    pub(super) fn delegates(&self) -> bool {
        self.tool == "invoke_agent"
    }

    pub(super) fn edited_files(&self) -> Vec<&str> {
        let tool = self.tool.to_lowercase();
        let mut files = Vec::new();
        if EDITING.iter().any(|word| tool.contains(word)) {
            files = self.named_files();
        }
        let patches = [&self.input["command"], &self.input["input"], &self.input];
        let lines = patches.into_iter().filter_map(Value::as_str).flat_map(str::lines);
        let heads =
            lines.filter_map(|line| PATCH_HEADS.iter().find_map(|head| line.strip_prefix(head)));
        files.extend(heads.map(str::trim));
        files
    }

    /// What may be the files that it has read or edited.
    pub(super) fn files(&self) -> Vec<&str> {
        let read = self.commands().flat_map(|command| {
            let mut words = command.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
            words.next().filter(|program| READERS.contains(program)).map(|_| words)
        });
        self.named_files().into_iter().chain(self.edited_files()).chain(read.flatten()).collect()
    }

    /// The words that may be the key of the task that it updated, likeliest first.
    pub(super) fn task_keys(&self) -> Vec<String> {
        if !self.tool.ends_with("update_task") {
            return self.commands().rev().flat_map(keys_in_command).map(str::to_owned).collect();
        }
        let opens = self.input["action"] == "start" || self.input["action"] == "switch";
        let names = if opens { ["key", "task"] } else { ["task", "key"] };
        names.iter().filter_map(|name| json::text(&self.input[name])).map(Into::into).collect()
    }

    fn named_files(&self) -> Vec<&str> {
        let inputs = [&self.input].into_iter().chain(json::list(&self.input["replacements"]));
        let values =
            inputs.flat_map(|input| FILE_KEYS.iter().flat_map(|key| json::list(&input[key])));
        values.filter_map(Value::as_str).collect()
    }

    /// The simple commands of a shell's line.
    fn commands(&self) -> impl DoubleEndedIterator<Item = &str> {
        let line = self.input["command"].as_str().filter(|_| self.tool != "apply_patch");
        line.unwrap_or_default().split([';', '&', '|', '\n'])
    }
}

fn keys_in_command(command: &str) -> Vec<&str> {
    let words = command.split(|c: char| c.is_whitespace() || c == '=');
    let words: Vec<_> = words.map(|word| word.trim_matches(['"', '\''])).collect();
    let after = |words: &[&str], names: &[&str]| {
        words.iter().position(|word| names.contains(word)).map(|at| at + 1)
    };
    let program =
        words.iter().position(|word| word.trim_end_matches(".exe").ends_with("orienteer"));
    let Some(first) = program.and_then(|at| Some(at + after(&words[at..], &["task"])?)) else {
        return Vec::new();
    };
    let named = after(&words, &["--task"]).or(after(&words, &["ORIENTEER_TASK"]));
    let verb = if named == Some(first + 1) { first + 2 } else { first };
    match words.get(verb) {
        None | Some(&("show" | "list" | "handoff")) => Vec::new(),
        Some(&("start" | "switch")) => words[verb + 1..].to_vec(),
        Some(_) => named.and_then(|at| words.get(at)).copied().into_iter().collect(),
    }
}
