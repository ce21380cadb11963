use serde_json::{Value, json};

use crate::sandbox::Sandbox;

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
fn local_setup_leaves_the_shared_settings_alone() {
    assert_eq!(
        Sandbox::empty().run(&["setup", "claude", "--local"]).ok(),
        "Wrote .mcp.json\nWrote .claude/settings.local.json\n"
    );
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
