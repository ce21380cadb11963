use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn request(id: u32, method: &str, params: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string()
}

fn initialize() -> String {
    let params = json!({"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    request(1, "initialize", params)
        + "\n"
        + r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#
}

/// Sends `lines`, closes the input, and gives the result of the request whose id is `id`.
fn result(sandbox: &Sandbox, flags: &[&str], lines: &[String], id: u32) -> Value {
    let output = sandbox.run_with_input(&[&["mcp"], flags].concat(), lines.join("\n") + "\n").ok();
    let messages: Vec<Value> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(messages.iter().all(|message| message["jsonrpc"] == "2.0"));
    messages.into_iter().find(|message| message["id"] == id).unwrap_or_else(|| panic!("{output}"))["result"].take()
}

fn call(sandbox: &Sandbox, name: &str, arguments: Value) -> Value {
    result(
        sandbox,
        &[],
        &[initialize(), request(2, "tools/call", json!({"name": name, "arguments": arguments}))],
        2,
    )
}

#[test]
fn a_request_with_half_an_emoji_is_answered() {
    let arguments = json!({"name": "update_task", "arguments": {"action": "start", "key": "K", "text": "HALF"}});
    let lines = [initialize(), request(2, "tools/call", arguments).replace("HALF", r"cut \ud83d")];
    let reply = result(&Sandbox::empty(), &[], &lines, 2)["content"][0]["text"].take();
    assert!(reply.as_str().unwrap().starts_with("Started task: K - cut \u{fffd}"), "{reply}");
}

#[test]
fn it_survives_malformed_lines_and_an_early_discover() {
    let sandbox = Sandbox::empty();
    let lines = [
        "{oops".into(),
        request(9, "server/discover", json!({})),
        initialize(),
        "{oops".into(),
        "[1]".into(),
        request(2, "tools/list", json!({})),
    ];
    assert_eq!(result(&sandbox, &[], &lines, 1)["serverInfo"]["name"], "orienteer");
    let tools = result(&sandbox, &[], &lines, 2)["tools"].take();
    assert_eq!(tools.as_array().unwrap().len(), 8);
    for tool in tools.as_array().unwrap() {
        for hint in ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] {
            assert!(tool["annotations"][hint].is_boolean(), "{tool}");
        }
    }
    assert_eq!(sandbox.run(&["mcp"]).ok(), "");
}

#[test]
fn flags_narrow_the_tools() {
    let tools = result(
        &Sandbox::empty(),
        &["--read-only", "--tools", "brief,update_task"],
        &[initialize(), request(2, "tools/list", json!({}))],
        2,
    );
    assert_eq!(tools["tools"].as_array().unwrap().len(), 1);
}

#[test]
fn a_reply_is_text_alone_and_a_failure_is_a_result() {
    let sandbox = Sandbox::empty();
    let reply = call(&sandbox, "read_task", json!({}));
    assert_eq!((&reply["isError"], &reply["content"][0]["type"]), (&json!(true), &json!("text")));
    assert_eq!(reply.get("structuredContent"), None);
    assert!(sandbox.files().is_empty());
}

#[test]
fn a_call_may_name_a_git_worktree_and_no_other_folder() {
    let sandbox = Sandbox::empty();
    sandbox.git(&["init"]);
    sandbox.git(&["commit", "--allow-empty", "-m", "Start"]);
    sandbox.git(&["worktree", "add", "../wt"]);
    let start = |root| {
        call(
            &sandbox,
            "update_task",
            json!({"action": "start", "key": "K-1", "text": "Fire", "root": root}),
        )
    };

    let text = start("../wt")["content"][0]["text"].as_str().unwrap().replace('\\', "/");
    assert!(text.contains("wt/.aid/context.json"), "{text}");
    assert!(sandbox.read("../wt/.aid/context.json").contains("K-1"));
    assert_eq!(start("../home")["isError"], true);
    assert!(!sandbox.root().join(".aid").exists() && !sandbox.home().join(".aid").exists());
}
