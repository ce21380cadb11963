use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const VARIABLES: &str = r#""ORIENTEER_TASK", "ORIENTEER_ROOT", "ORIENTEER_NOW", "ORIENTEER_CACHE_MIB", "AID_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL""#;

#[test]
fn setup_keeps_everything_else_and_changes_nothing_the_second_time() {
    let sandbox = Sandbox::empty();
    let theirs = "\u{feff}{\r\n\t\"z\": 1.10,\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [{\"hooks\": [{\"command\": \"lint\"}]}],\r\n\t\t\"SessionEnd\": [{\"hooks\": [{\"command\": \"/opt/orienteer --root . hook\"}]}]\r\n\t}\r\n}";
    sandbox.write(".claude/settings.json", theirs).run(&["setup", "claude"]).ok();

    let written = sandbox.read(".claude/settings.json");
    assert!(written.starts_with(&theirs[..theirs.find("}]}]").unwrap()]), "{written}");
    let hooks =
        serde_json::from_str::<Value>(written.trim_start_matches('\u{feff}')).unwrap()["hooks"]
            .take();
    let ours = json!({"hooks": [{"type": "command", "command": "orienteer hook", "timeout": 10}]});
    assert_eq!((&hooks["SessionStart"][1], &hooks["UserPromptSubmit"][0]), (&ours, &ours));
    assert_eq!(hooks["SessionEnd"].as_array().unwrap().len(), 1);
    let servers: Value = serde_json::from_str(&sandbox.read(".mcp.json")).unwrap();
    assert_eq!(
        servers,
        json!({"mcpServers": {"orienteer": {"type": "stdio", "command": "orienteer", "args": ["mcp"]}}})
    );

    let before = sandbox.files();
    assert_eq!(sandbox.run(&["setup", "claude", "--json"]).json(), json!({"written": []}));
    assert_eq!(sandbox.files(), before);
}

#[test]
fn local_settings_are_ignored_by_git_and_repeat_no_shared_hook() {
    let sandbox = Sandbox::empty();
    sandbox.git(&["init", "-q"]);
    assert_eq!(
        sandbox.run(&["setup", "claude", "--local"]).ok(),
        "Wrote .claude/.gitignore\nWrote .mcp.json\nWrote .claude/settings.local.json\n\
         Wrote .claude/rules/orienteer.local.md\n"
    );
    let status = sandbox.git(&["status", "--porcelain", "--untracked-files=all"]);
    assert!(status.contains(".mcp.json") && !status.contains(".local"), "{status}");
    assert_eq!(sandbox.run(&["setup", "claude", "--local", "--json"]).json()["written"], json!([]));

    let shared = Sandbox::empty();
    shared.git(&["init", "-q"]);
    shared.write(".gitignore", "*.local.json\n").run(&["setup", "claude"]).ok();
    assert_eq!(
        shared.run(&["setup", "claude", "--local"]).ok(),
        "Claude Code is set up already.\n"
    );
}

#[test]
fn a_hook_written_as_a_command_and_arguments_is_not_added_again() {
    let sandbox = Sandbox::empty();
    let theirs =
        json!([{"hooks": [{"type": "command", "command": "orienteer", "args": ["hook"]}]}]);
    let settings = json!({"hooks": {"UserPromptSubmit": theirs}}).to_string();
    sandbox.write(".claude/settings.json", settings).run(&["setup", "claude"]).ok();
    let hooks = &read_json(&sandbox, ".claude/settings.json")["hooks"];
    assert_eq!(hooks["UserPromptSubmit"], theirs);
    assert_eq!(
        hooks["PostToolUse"][0]["matcher"],
        "Read|Edit|Write|MultiEdit|NotebookEdit|Bash|mcp__.*__update_task"
    );
}

#[test]
fn each_client_gets_its_own_shape_once() {
    let sandbox = Sandbox::empty();
    for client in ["codex", "cursor", "gemini", "vscode", "opencode"] {
        assert!(sandbox.run(&["setup", client]).ok().starts_with("Wrote "));
        let before = sandbox.files();
        assert!(sandbox.run(&["setup", client]).ok().ends_with(" is set up already.\n"));
        assert_eq!(sandbox.files(), before);
    }
    let server = "[mcp_servers.orienteer]\ncommand = \"orienteer\"\nargs = [\"mcp\"]\n";
    assert_eq!(sandbox.read(".codex/config.toml"), format!("{server}env_vars = [{VARIABLES}]\n"));
    for (file, pointer, expected) in [
        (".codex/hooks.json", "/hooks/UserPromptSubmit/0/hooks/0/command", json!("orienteer hook")),
        (".cursor/hooks.json", "/version", json!(1)),
        (".cursor/hooks.json", "/hooks/postToolUse/0/command", json!("orienteer hook")),
        (".github/hooks/orienteer.json", "/hooks/SubagentStart/0/type", json!("command")),
        (".cursor/mcp.json", "/mcpServers/orienteer/args", json!(["mcp"])),
        (".gemini/settings.json", "/mcpServers/orienteer/command", json!("orienteer")),
        (".gemini/settings.json", "/hooks/BeforeAgent/0/hooks/0/timeout", json!(10_000)),
        (".vscode/mcp.json", "/servers/orienteer/type", json!("stdio")),
        (
            "opencode.json",
            "/mcp/orienteer",
            json!({"type": "local", "command": ["orienteer", "mcp"]}),
        ),
    ] {
        assert_eq!(read_json(&sandbox, file).pointer(pointer), Some(&expected), "{file}");
    }
}

#[test]
fn comments_and_trailing_commas_stay_where_they_are() {
    let ours = "\"orienteer\": {\n      \"type\": \"local\",\n      \"command\": [\n        \"orienteer\",\n        \"mcp\"\n      ]\n    }";
    for marked in [
        "// Café\n{\n  \"mcp\": {\n    \"a\": {\"url\": \"http://a/*,]\"}«,» // mine«\n    @»\n  }\n}\n",
        "{\n  \"mcp\": {\n    \"a\": {}, // one\n    /* two */\n    \"b\": {}, // \"two«\n    @,»\n  },\n}",
        "{\n  \"mcp\": {\n    // none yet«\n    @»\n  }\n}",
        "{\n  \"mcp\": {\n    \"a\": {}«,\n    @» /* long\n    */\n  }\n}",
        "// Nothing yet\n«{\n  \"mcp\": {\n    @\n  }\n}\n»",
    ] {
        for line_end in ["\n", "\r\n"] {
            let (before, after) =
                around_insertions(&marked.replace('@', ours).replace('\n', line_end));
            let sandbox = Sandbox::empty();
            sandbox.write("opencode.jsonc", before).run(&["setup", "opencode"]).ok();
            assert_eq!(sandbox.read("opencode.jsonc"), after);
            assert_eq!(sandbox.run(&["setup", "opencode"]).ok(), "opencode is set up already.\n");
            assert!(!sandbox.root().join("opencode.json").exists());
        }
    }
}

#[test]
fn the_server_joins_toml_however_its_table_is_written() {
    let table =
        "[mcp_servers.orienteer]\ncommand = \"orienteer\"\nargs = [\"mcp\"]\nenv_vars = [%]\n";
    for marked in [
        "# Mine\nmodel = 'x'\n\n[mcp_servers.docs] # theirs\ncommand = 'docs'«\n\n@»",
        "mcp_servers.docs.command = 'docs'\n«\n@»",
        "mcp_servers = {« orienteer = { command = \"orienteer\", args = [\"mcp\"], env_vars = [%] },» a = {} } # all\n",
        "[mcp_servers.\"orienteer\"]\ncommand = '/opt/orienteer'\n",
        "[mcp_servers.orienteer]\ncommand = 'orienteer'\nargs = ['mcp'] # ours«\nenv_vars = [%]»\n\n[a]\n",
        "[mcp_servers]\norienteer.command = 'orienteer'«\norienteer.env_vars = [%]»\n",
        "[mcp_servers]\norienteer = { command = 'orienteer'«, env_vars = [%]» }\n",
        "[mcp_servers.orienteer]\ncommand = 'orienteer'\nenv_vars = [\n  'MINE'«, %», # why\n]\n",
    ] {
        let (before, after) =
            around_insertions(&marked.replace('@', table).replace('%', VARIABLES));
        let sandbox = Sandbox::empty();
        sandbox.write(".codex/config.toml", before).run(&["setup", "codex"]).ok();
        assert_eq!(sandbox.read(".codex/config.toml"), after);
        sandbox.run(&["setup", "codex", "--remove"]).ok();
        let left = std::fs::read_to_string(sandbox.root().join(".codex/config.toml"));
        assert!(!left.unwrap_or_default().contains("orienteer"), "{marked}");
    }
    let sandbox = Sandbox::empty();
    let before = sandbox.write(".codex/config.toml", "a = 1\nb =\n").files();
    assert!(
        sandbox.run(&["setup", "codex"]).error().contains("config.toml is not valid at line 2")
    );
    assert_eq!(sandbox.files(), before);
}

#[test]
fn codex_hooks_in_its_config_are_not_repeated() {
    let sandbox = Sandbox::empty();
    let config =
        "[[hooks.SessionStart]]\nhooks = [{ type = 'command', command = 'orienteer hook' }]\n";
    sandbox.write(".codex/config.toml", config).run(&["setup", "codex"]).ok();
    let hooks = &read_json(&sandbox, ".codex/hooks.json")["hooks"];
    assert!(hooks["SessionStart"].is_null() && hooks["UserPromptSubmit"].is_array());
}

#[test]
fn settings_that_cannot_be_understood_stop_the_whole_setup() {
    for (content, cause) in [
        ("", "is empty"),
        ("{\"a\": 1,}", "line 1"),
        ("[]", "an object"),
        ("{\"hooks\": {\"SessionEnd\": 1}}", "must be a list"),
    ] {
        let sandbox = Sandbox::empty();
        let before = sandbox.write(".claude/settings.json", content).files();
        let message = sandbox.run(&["setup", "claude"]).error();
        assert!(message.contains(".claude/settings.json") && message.contains(cause), "{message}");
        assert_eq!(sandbox.files(), before);
    }
}

fn read_json(sandbox: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&sandbox.read(file)).unwrap()
}

/// A text without and with the parts that stand between `«` and `»`.
fn around_insertions(marked: &str) -> (String, String) {
    let parts = || marked.split(['«', '»']);
    (parts().step_by(2).collect(), parts().collect())
}
