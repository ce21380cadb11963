//! Where each agent client keeps its MCP servers and hooks, and what it expects there.

pub(super) struct Client {
    pub(super) name: &'static str,
    /// The files that it reads servers from. The first that exists is edited, else the last is made.
    pub(super) server_files: &'static [&'static str],
    /// The top-level key of its servers.
    pub(super) servers_key: &'static str,
    /// Our entry under that key, as JSON.
    pub(super) server: &'static str,
    pub(super) hooks: Option<Hooks>,
    /// Whether its JSON files may hold comments and trailing commas.
    pub(super) allows_comments: bool,
    /// What the user must still do in the client.
    pub(super) next_step: Option<&'static str>,
}

/// Hooks in Claude Code's shape: `hooks.EVENT` lists groups, each with a matcher and commands.
#[derive(Clone, Copy)]
pub(super) struct Hooks {
    pub(super) file: &'static str,
    /// Another file whose hooks the client runs as well.
    pub(super) also_read: Option<&'static str>,
    pub(super) events: &'static [Event],
}

/// An event's name, the tools that it is limited to, and its time-out in the client's unit.
pub(super) struct Event(pub(super) &'static str, pub(super) Option<&'static str>, pub(super) u32);

const CLAUDE_HOOKS: Hooks = Hooks {
    file: ".claude/settings.json",
    also_read: None,
    events: &[
        Event("SessionStart", None, 10),
        Event("UserPromptSubmit", None, 10),
        Event(
            "PostToolUse",
            Some("Read|Edit|Write|MultiEdit|NotebookEdit|Bash|mcp__.*__update_task"),
            10,
        ),
        Event("SessionEnd", None, 10),
    ],
};

pub(super) const CLAUDE: Client = Client {
    name: "Claude Code",
    server_files: &[".mcp.json"],
    servers_key: "mcpServers",
    server: r#"{"type": "stdio", "command": "orienteer", "args": ["mcp"]}"#,
    hooks: Some(CLAUDE_HOOKS),
    allows_comments: false,
    next_step: None,
};

pub(super) const CLAUDE_LOCAL: Client = Client {
    hooks: Some(Hooks {
        file: ".claude/settings.local.json",
        also_read: Some(CLAUDE_HOOKS.file),
        ..CLAUDE_HOOKS
    }),
    ..CLAUDE
};

pub(super) const CODEX: Client = Client {
    name: "Codex",
    server_files: &[".codex/config.toml"],
    servers_key: "mcp_servers",
    server: r#"{"command": "orienteer", "args": ["mcp"]}"#,
    hooks: Some(Hooks {
        file: ".codex/hooks.json",
        also_read: Some(".codex/config.toml"),
        // Codex allows the last event three seconds at most.
        events: &[
            Event("SessionStart", None, 10),
            Event("UserPromptSubmit", None, 10),
            Event("SessionEnd", None, 3),
        ],
    }),
    allows_comments: false,
    next_step: Some("In Codex, trust this project, then approve the hooks with /hooks."),
};

pub(super) const CURSOR: Client = Client {
    name: "Cursor",
    server_files: &[".cursor/mcp.json"],
    servers_key: "mcpServers",
    // Cursor does not say in which folder it starts a server.
    server: r#"{"type": "stdio", "command": "orienteer", "args": ["mcp"],
        "env": {"ORIENTEER_ROOT": "${workspaceFolder}"}}"#,
    hooks: None,
    allows_comments: true,
    next_step: None,
};

pub(super) const GEMINI: Client = Client {
    name: "Gemini CLI",
    server_files: &[".gemini/settings.json"],
    servers_key: "mcpServers",
    server: r#"{"command": "orienteer", "args": ["mcp"]}"#,
    hooks: Some(Hooks {
        file: ".gemini/settings.json",
        also_read: None,
        // Time-outs are in milliseconds.
        events: &[
            Event("SessionStart", None, 10_000),
            Event("BeforeAgent", None, 10_000),
            Event(
                "AfterTool",
                Some("^(read_file|write_file|replace|run_shell_command|.*update_task)$"),
                10_000,
            ),
            Event("SessionEnd", None, 10_000),
        ],
    }),
    allows_comments: true,
    next_step: Some("In Gemini CLI, trust this folder."),
};

pub(super) const VSCODE: Client = Client {
    name: "VS Code",
    server_files: &[".vscode/mcp.json"],
    servers_key: "servers",
    server: r#"{"type": "stdio", "command": "orienteer", "args": ["mcp"]}"#,
    hooks: None,
    allows_comments: true,
    next_step: None,
};

pub(super) const OPENCODE: Client = Client {
    name: "opencode",
    server_files: &["opencode.jsonc", "opencode.json"],
    servers_key: "mcp",
    server: r#"{"type": "local", "command": ["orienteer", "mcp"]}"#,
    hooks: None,
    allows_comments: true,
    next_step: None,
};

pub(super) const ALL: [Client; 7] = [CLAUDE, CLAUDE_LOCAL, CODEX, CURSOR, GEMINI, VSCODE, OPENCODE];
