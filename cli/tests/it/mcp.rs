use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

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

/// Sends `lines`, closes the input, and gives all that came back.
fn responses(sandbox: &Sandbox, flags: &[&str], lines: &[String]) -> Vec<Value> {
    let output = sandbox.run_with_input(&[&["mcp"], flags].concat(), lines.join("\n") + "\n").ok();
    let messages: Vec<Value> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(messages.iter().all(|message| message["jsonrpc"] == "2.0"));
    messages
}

fn response(sandbox: &Sandbox, flags: &[&str], lines: &[String], id: u32) -> Value {
    responses(sandbox, flags, lines).into_iter().find(|message| message["id"] == id).unwrap()
}

fn result(sandbox: &Sandbox, flags: &[&str], lines: &[String], id: u32) -> Value {
    response(sandbox, flags, lines, id)["result"].take()
}

pub(crate) fn call(sandbox: &Sandbox, name: &str, arguments: Value) -> Value {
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
    assert_eq!(tools.as_array().unwrap().len(), 12);
    for tool in tools.as_array().unwrap() {
        for hint in ["readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"] {
            assert!(tool["annotations"][hint].is_boolean(), "{tool}");
        }
    }
    let loaded =
        tools.as_array().unwrap().iter().filter(|it| it["_meta"]["anthropic/alwaysLoad"] == true);
    let loaded = Vec::from_iter(loaded.map(|tool| &tool["name"]));
    assert!(loaded.len() <= 2 && loaded[0] == "brief", "{loaded:?}");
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

#[test]
fn an_unknown_tool_is_a_protocol_error() {
    let lines = [initialize(), request(2, "tools/call", json!({"name": "breif"}))];
    let error = response(&Sandbox::empty(), &[], &lines, 2)["error"].take();
    assert_eq!(error["code"], -32602);
    assert!(error["message"].as_str().unwrap().contains("the tools are brief"), "{error}");
}

#[test]
fn a_message_past_a_limit_is_refused_by_its_id() {
    let deep = "[".repeat(5_000) + &"]".repeat(5_000);
    let large = format!("\"{}\"", "x".repeat(16 << 20));
    for (text, limit) in [(deep, "64 levels"), (large, "16 MiB")] {
        let params = format!(r#"{{"name": "brief", "arguments": {{"text": {text}}}}}"#);
        let call = format!(r#"{{"jsonrpc":"2.0","method":"tools/call","params":{params},"id":2}}"#);
        let lines = [initialize(), call, request(3, "ping", json!({}))];
        let responses = responses(&Sandbox::empty(), &[], &lines);
        let of = |id| responses.iter().find(|response| response["id"] == id).unwrap();
        assert!(of(2)["error"]["message"].as_str().unwrap().contains(limit), "{}", of(2));
        assert!(of(3)["result"].is_object());
    }
}

#[test]
fn a_write_cancelled_while_it_waits_for_the_lock_is_not_made() {
    let sandbox = Sandbox::empty();
    sandbox.run(&["task", "start", "K-1", "Fire"]).ok();
    let open = |name| File::open(sandbox.root().join(".orienteer").join(name)).unwrap();
    let lock = open("lock");
    lock.lock().unwrap();

    let mut command = sandbox.command(&["mcp"]);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap()).lines();
    let mut send = |line: String| writeln!(input, "{line}").unwrap();
    let mut next_id =
        || serde_json::from_str::<Value>(&output.next().unwrap().unwrap()).unwrap()["id"].take();
    let note = |id, text| {
        let arguments = json!({"action": "note", "text": text});
        request(id, "tools/call", json!({"name": "update_task", "arguments": arguments}))
    };
    send(initialize());
    assert_eq!(next_id(), 1);
    send(note(2, "unwanted"));
    send(request(3, "ping", json!({})));
    assert_eq!(next_id(), 3);
    let cancel =
        json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 2}});
    send(cancel.to_string());
    send(request(4, "ping", json!({})));
    assert_eq!(next_id(), 4);

    lock.unlock().unwrap();
    send(note(5, "wanted"));
    drop(input);
    assert!(server.wait().unwrap().success());
    let context = sandbox.read(".aid/context.json");
    assert!(context.contains("\"wanted") && !context.contains("unwanted"), "{context}");
}

#[test]
fn calls_sent_together_see_the_writes_before_them() {
    let call = |id, name, arguments| {
        request(id, "tools/call", json!({"name": name, "arguments": arguments}))
    };
    let lines = [
        initialize(),
        call(2, "update_task", json!({"action": "start", "key": "K-1", "text": "Fire"})),
        call(3, "update_task", json!({"action": "step", "text": "Load the kiln"})),
        call(4, "read_task", json!({})),
    ];
    let shown = result(&Sandbox::empty(), &[], &lines, 4)["content"][0]["text"].take();
    assert!(shown.as_str().unwrap().contains("Load the kiln"), "{shown}");
}

#[test]
fn the_instructions_name_only_the_tools_on_offer() {
    let text =
        result(&Sandbox::empty(), &["--read-only"], &[initialize()], 1)["instructions"].take();
    let text = text.as_str().unwrap();
    assert!(text.contains("call brief") && !text.contains("update_task"), "{text}");
}

#[test]
fn structured_replies_have_a_schema_and_data() {
    let find = json!({"name": "find_notes", "arguments": {"query": "billing AND retry"}});
    let lines = [initialize(), request(2, "tools/list", json!({})), request(3, "tools/call", find)];
    let sandbox = Sandbox::sample();
    let tools = result(&sandbox, &["--structured"], &lines, 2)["tools"].take();
    assert!(tools.as_array().unwrap().iter().all(|tool| tool["outputSchema"]["type"] == "object"));
    let reply = result(&sandbox, &["--structured"], &lines, 3);
    assert_eq!(reply["structuredContent"]["files"][0]["path"], "approaches/webhook-retries.md");
    assert_eq!(result(&sandbox, &[], &lines, 2)["tools"][0].get("outputSchema"), None);
}

/// A running server, for calls that depend on what happens between them.
struct Server {
    process: std::process::Child,
    output: std::io::Lines<BufReader<std::process::ChildStdout>>,
}

impl Server {
    fn start(mut command: std::process::Command, hello: &str) -> Self {
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut server = Self { process, output };
        server.send(hello);
        server
    }

    /// Gives the next message that comes back.
    fn send(&mut self, line: &str) -> Value {
        writeln!(self.process.stdin.as_ref().unwrap(), "{line}").unwrap();
        serde_json::from_str(&self.output.next().unwrap().unwrap()).unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.wait();
    }
}

#[test]
fn a_server_whose_root_was_removed_does_not_make_it_again() {
    let sandbox = Sandbox::empty();
    let mut command = sandbox.command(&["mcp", "--root", "../project"]);
    command.current_dir(sandbox.home());
    let mut server = Server::start(command, &initialize());
    std::fs::remove_dir(sandbox.root()).unwrap();
    let start = json!({"action": "start", "key": "K-1", "text": "Fire"});
    for (name, arguments) in [("update_task", start), ("brief", json!({"text": "kiln"}))] {
        let call = request(2, "tools/call", json!({"name": name, "arguments": arguments}));
        let reply = server.send(&call)["result"].take();
        assert!(reply["isError"] == true && reply.to_string().contains("project"), "{reply}");
    }
    assert!(!sandbox.root().exists());
}
