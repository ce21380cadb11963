//! What differs between agent clients: where they keep servers, hooks and instructions, and what
//! they call each event.

use Moment::*;

pub(super) struct Client {
    /// Its name as an argument.
    pub(super) id: &'static str,
    pub(super) name: &'static str,
    /// The program that starts it.
    pub(super) program: &'static str,
    /// Its folder in a project, and in the user's home.
    pub(super) folder: &'static str,
    pub(super) server_file: Choice,
    /// The top-level key of its servers.
    pub(super) servers_key: &'static str,
    /// Our entry under that key, as JSON.
    pub(super) server: &'static str,
    /// The entry's key for the variables that the server may see, if the client withholds the others.
    pub(super) variables_key: Option<&'static str>,
    pub(super) hooks: Option<Hooks>,
    pub(super) instructions: Choice,
    /// Where the server's file may name other instruction files, as a JSON pointer.
    pub(super) instructions_setting: Option<&'static str>,
    /// Its files that are one person's, which git must ignore.
    pub(super) personal: &'static [&'static str],
    /// Whether its JSON files may hold comments and trailing commas.
    pub(super) allows_comments: bool,
    /// What the user must still do in the client.
    pub(super) next_step: Option<&'static str>,
}

/// The files that a client looks for, and the one to make if there is none. A new file could hide
/// one that the client falls back on.
#[derive(Clone, Copy)]
pub(super) struct Choice(pub(super) &'static [&'static str], pub(super) &'static str);

#[derive(Clone, Copy)]
pub(super) struct Hooks {
    pub(super) file: &'static str,
    /// The other keys that the file needs, as JSON.
    pub(super) header: &'static str,
    /// Another file whose hooks the client always runs as well.
    pub(super) also_read: Option<&'static str>,
    /// Whether `hooks.EVENT` lists groups, each with a matcher and commands, or else the commands.
    pub(super) has_groups: bool,
    /// Whether it takes context inside `hookSpecificOutput`, or else as `additional_context`.
    pub(super) nests_reply: bool,
    pub(super) events: &'static [Hook],
}

/// An event's name, its meaning, the tools that it is limited to, and a time-out in the client's unit.
pub(super) struct Hook(
    pub(super) &'static str,
    pub(super) Moment,
    pub(super) Option<&'static str>,
    pub(super) u32,
);

#[derive(Clone, Copy)]
pub(super) enum Moment {
    SessionStart,
    SubagentStart,
    Prompt,
    BeforeTool,
    AfterTool,
    BeforeCompaction,
    /// Gemini CLI sends this before every turn, and only then decides whether to compact.
    BeforeCompactionCheck,
    SessionEnd,
}

/// The variables that change what the server does.
pub(super) const VARIABLES: [&str; 8] = [
    "ORIENTEER_TASK",
    "ORIENTEER_ROOT",
    "ORIENTEER_NOW",
    "ORIENTEER_CACHE_MIB",
    "AID_HOME",
    "XDG_CACHE_HOME",
    "XDG_CONFIG_HOME",
    "GIT_CONFIG_GLOBAL",
];

const CLAUDE_HOOKS: Hooks = Hooks {
    file: ".claude/settings.json",
    header: "{}",
    also_read: None,
    has_groups: true,
    nests_reply: true,
    events: &[
        Hook("SessionStart", SessionStart, None, 10),
        Hook("SubagentStart", SubagentStart, None, 10),
        Hook("UserPromptSubmit", Prompt, None, 10),
        Hook("PreToolUse", BeforeTool, Some("mcp__orienteer__.*"), 10),
        Hook(
            "PostToolUse",
            AfterTool,
            Some("Read|Edit|Write|MultiEdit|NotebookEdit|Bash|mcp__.*__update_task"),
            10,
        ),
        Hook("PostToolUse", AfterTool, Some("EnterWorktree"), 10),
        Hook("SessionEnd", SessionEnd, None, 10),
    ],
};

const CLAUDE: Client = Client {
    id: "claude",
    name: "Claude Code",
    program: "claude",
    folder: ".claude",
    server_file: Choice(&[], ".mcp.json"),
    servers_key: "mcpServers",
    server: r#"{"type": "stdio", "command": "orienteer", "args": ["mcp"]}"#,
    variables_key: None,
    hooks: Some(CLAUDE_HOOKS),
    instructions: Choice(&["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"], "CLAUDE.md"),
    instructions_setting: None,
    personal: &[],
    allows_comments: false,
    next_step: None,
};

/// `claude --local`. A new `CLAUDE.local.md` would hide `AGENTS.md`, and a rule does not.
pub(super) const CLAUDE_LOCAL: Client = Client {
    hooks: Some(Hooks {
        file: ".claude/settings.local.json",
        also_read: Some(CLAUDE_HOOKS.file),
        ..CLAUDE_HOOKS
    }),
    instructions: Choice(&["CLAUDE.local.md"], ".claude/rules/orienteer.local.md"),
    personal: &[".claude/settings.local.json", ".claude/rules/orienteer.local.md"],
    ..CLAUDE
};

const CODEX: Client = Client {
    id: "codex",
    name: "Codex",
    program: "codex",
    folder: ".codex",
    server_file: Choice(&[], ".codex/config.toml"),
    servers_key: "mcp_servers",
    server: r#"{"command": "orienteer", "args": ["mcp"]}"#,
    variables_key: Some("env_vars"),
    hooks: Some(Hooks {
        file: ".codex/hooks.json",
        also_read: Some(".codex/config.toml"),
        events: &[
            Hook("SessionStart", SessionStart, None, 10),
            Hook("SubagentStart", SubagentStart, None, 10),
            Hook("UserPromptSubmit", Prompt, None, 10),
            Hook("PostToolUse", AfterTool, Some("^(Bash|apply_patch|mcp__.*__update_task)$"), 10),
            // Codex allows this event three seconds at most.
            Hook("SessionEnd", SessionEnd, None, 3),
        ],
        ..CLAUDE_HOOKS
    }),
    instructions: Choice(&["AGENTS.override.md"], "AGENTS.md"),
    next_step: Some("In Codex, trust this project, then approve the hooks with /hooks."),
    ..CLAUDE
};

const CURSOR: Client = Client {
    id: "cursor",
    name: "Cursor",
    program: "cursor",
    folder: ".cursor",
    server_file: Choice(&[], ".cursor/mcp.json"),
    // Cursor does not say in which folder it starts a server.
    server: r#"{"type": "stdio", "command": "orienteer", "args": ["mcp"],
        "env": {"ORIENTEER_ROOT": "${workspaceFolder}"}}"#,
    hooks: Some(Hooks {
        file: ".cursor/hooks.json",
        header: r#"{"version": 1}"#,
        also_read: None,
        has_groups: false,
        nests_reply: false,
        // Its events for a prompt and a subagent's start take no context.
        events: &[
            Hook("sessionStart", SessionStart, None, 10),
            Hook("postToolUse", AfterTool, Some("Read|Write|Shell|update_task"), 10),
            Hook("preCompact", BeforeCompaction, None, 10),
            Hook("sessionEnd", SessionEnd, None, 10),
        ],
    }),
    instructions: Choice(&[], "AGENTS.md"),
    allows_comments: true,
    ..CLAUDE
};

const GEMINI: Client = Client {
    id: "gemini",
    name: "Gemini CLI",
    program: "gemini",
    folder: ".gemini",
    server_file: Choice(&[], ".gemini/settings.json"),
    server: r#"{"command": "orienteer", "args": ["mcp"]}"#,
    hooks: Some(Hooks {
        file: ".gemini/settings.json",
        // Time-outs are in milliseconds.
        events: &[
            Hook("SessionStart", SessionStart, None, 10_000),
            Hook("BeforeAgent", Prompt, None, 10_000),
            Hook("BeforeTool", BeforeTool, Some("^invoke_agent$"), 10_000),
            Hook(
                "AfterTool",
                AfterTool,
                Some("^(read_file|write_file|replace|run_shell_command|.*update_task)$"),
                10_000,
            ),
            Hook("AfterTool", AfterTool, Some("^invoke_agent$"), 10_000),
            Hook("PreCompress", BeforeCompactionCheck, None, 10_000),
            Hook("SessionEnd", SessionEnd, None, 10_000),
        ],
        ..CLAUDE_HOOKS
    }),
    instructions: Choice(&[], "GEMINI.md"),
    instructions_setting: Some("/context/fileName"),
    allows_comments: true,
    next_step: Some("In Gemini CLI, trust this folder."),
    ..CLAUDE
};

const VSCODE: Client = Client {
    id: "vscode",
    name: "VS Code",
    program: "code",
    folder: ".vscode",
    server_file: Choice(&[], ".vscode/mcp.json"),
    servers_key: "servers",
    hooks: Some(Hooks {
        file: ".github/hooks/orienteer.json",
        has_groups: false,
        // It ignores matchers, and has no event for a session's end.
        events: &[
            Hook("SessionStart", SessionStart, None, 10),
            Hook("SubagentStart", SubagentStart, None, 10),
            Hook("UserPromptSubmit", Prompt, None, 10),
            Hook("PostToolUse", AfterTool, None, 10),
            Hook("PreCompact", BeforeCompaction, None, 10),
        ],
        ..CLAUDE_HOOKS
    }),
    instructions: Choice(
        &[".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"],
        "AGENTS.md",
    ),
    allows_comments: true,
    ..CLAUDE
};

const OPENCODE: Client = Client {
    id: "opencode",
    name: "opencode",
    program: "opencode",
    folder: ".opencode",
    server_file: Choice(&["opencode.jsonc"], "opencode.json"),
    servers_key: "mcp",
    server: r#"{"type": "local", "command": ["orienteer", "mcp"]}"#,
    hooks: None,
    instructions: Choice(&["AGENTS.md", "CLAUDE.md"], "AGENTS.md"),
    allows_comments: true,
    ..CLAUDE
};

/// The clients, each as a team shares it.
pub(super) const ALL: &[Client] = &[CLAUDE, CODEX, CURSOR, GEMINI, VSCODE, OPENCODE];

/// [`ALL`], and their personal forms.
pub(super) fn all_forms() -> impl Iterator<Item = &'static Client> {
    ALL.iter().chain([&CLAUDE_LOCAL])
}
