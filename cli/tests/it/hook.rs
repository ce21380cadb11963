use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const PROMPT: &str =
    "Why is the order still pending after POST /webhooks/payment? Payment webhooks need retries.";

fn input(sandbox: &Sandbox, event: &str, mut fields: Value) -> String {
    fields["hook_event_name"] = event.into();
    fields["cwd"] = json!(sandbox.root());
    fields["not_known_yet"] = json!({"a": [1]});
    fields.to_string()
}

/// The context that the hook adds, if any.
fn hook(sandbox: &Sandbox, event: &str, fields: Value) -> Option<String> {
    // The project comes from the event, not from where the process starts.
    let mut command = sandbox.command(&["hook"]);
    // Else a session's start leaves a process that outlives the test.
    command.args((event == "SessionStart").then_some("--no-cache"));
    let run = Run::of(command.current_dir(sandbox.home()), input(sandbox, event, fields));
    assert_eq!((run.code, &*run.stderr), (0, ""));
    assert!(run.stdout.len() < 10_000);
    (!run.stdout.is_empty()).then(|| {
        let output = &run.json()["hookSpecificOutput"];
        assert_eq!(output["hookEventName"], event);
        output["additionalContext"].as_str().unwrap().to_owned()
    })
}

fn prompt(sandbox: &Sandbox, session: &str, text: &str) -> Option<String> {
    hook(sandbox, "UserPromptSubmit", json!({"session_id": session, "prompt": text}))
}

#[test]
fn a_session_starts_with_the_task_and_ends_with_a_save() {
    let sandbox = Sandbox::sample();
    let starts = || sandbox.read(".aid/context.json").matches("Session started").count();
    assert_eq!(hook(&sandbox, "SessionEnd", json!({"reason": "other"})), None);
    assert!(sandbox.read(".aid/context.json").contains("\"last_updated\": \"2026-03-02T09:00:00"));

    let before = starts();
    assert!(
        hook(&sandbox, "SessionStart", json!({"source": "compact"})).unwrap().contains("SHOP-124")
    );
    assert_eq!(starts(), before);
    for source in ["startup", "resume", "clear", "fork"] {
        assert!(
            hook(&sandbox, "SessionStart", json!({"source": source})).unwrap().contains("SHOP-124")
        );
    }
    assert!(starts() > before);
}

#[test]
fn a_stale_or_broken_context_is_reported_and_left_alone() {
    for (context, said) in [
        (r#"{"last_updated": "2026-01-01T00:00:00Z", "current_task": {"key": "K"}}"#, "stale"),
        ("{", "cut short"),
    ] {
        let sandbox = Sandbox::empty();
        let before = sandbox.write(".aid/context.json", context).files();
        assert!(
            sandbox
                .run_with_input(&["hook", "--no-cache"], input(&sandbox, "SessionStart", json!({})))
                .ok()
                .contains(said)
        );
        sandbox.run_with_input(&["hook"], input(&sandbox, "SessionEnd", json!({}))).ok();
        assert_eq!(sandbox.files(), before);
    }
}

#[test]
fn each_note_is_mentioned_once_a_conversation() {
    let sandbox = Sandbox::sample();
    let before = sandbox.files();
    let first = prompt(&sandbox, "../a", PROMPT).unwrap();
    // The prompt says "payment" itself.
    assert!(first.contains("webhook-retries.md") && !first.contains("owns this"), "{first}");
    assert_eq!(prompt(&sandbox, "../a", PROMPT), None);
    assert_eq!(prompt(&sandbox, "b", PROMPT).as_ref(), Some(&first));
    assert_eq!(prompt(&sandbox, "c", "thanks, that looks good to me"), None);
    assert_eq!(sandbox.files(), before);

    hook(&sandbox, "SessionStart", json!({"session_id": "../a", "source": "compact"}));
    assert_eq!(prompt(&sandbox, "../a", &format!("{PROMPT}{}", " ".repeat(100_000))), Some(first));
}

#[test]
fn long_output_is_cut() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "knowledge/a.md",
        format!("---\ntags: [kiln, clay]\n---\n# {}", "窯\"".repeat(9_000)),
    );
    assert!(prompt(&sandbox, "a", "kiln clay").unwrap().contains("a.md"));
}

#[test]
fn a_project_without_our_files_is_left_alone() {
    let sandbox = Sandbox::empty();
    for event in ["SessionStart", "UserPromptSubmit", "SessionEnd", "Unheard"] {
        assert_eq!(hook(&sandbox, event, json!({"session_id": "a", "prompt": PROMPT})), None);
    }
    for folder in [sandbox.root(), sandbox.home()] {
        assert_eq!(std::fs::read_dir(folder).unwrap().count(), 0);
    }
}

#[test]
fn it_never_exits_with_two() {
    let sandbox = Sandbox::sample();
    let valid = input(&sandbox, "SessionStart", json!({}));
    for input in [
        &b""[..],
        b"{oops",
        b"[]",
        b"\xff\xfe\x00",
        br#"{"hook_event_name": 1, "cwd": {}}"#,
        br#"{"cwd": "\u0000"}"#,
    ] {
        assert_eq!(sandbox.run_with_input(&["hook"], input).ok(), "");
    }
    for args in [
        &["hook", "--new-flag"][..],
        &["--new-flag", "hook"],
        &["hook", "task"],
        &["hook", "--root"],
        &["--root", "hook"],
        &["--root", "task", "hook", "-x"],
    ] {
        let run = sandbox.run_with_input(args, &valid);
        assert_eq!((run.code, &*run.stdout), (1, ""), "{args:?}");
    }
    sandbox.write("orienteer.toml", "= broken");
    assert_eq!(sandbox.run_with_input(&["hook"], &valid).ok(), "");
    assert_eq!(sandbox.run(&["notes", "find", "--new-flag", "hook"]).code, 2);
}

fn shop() -> Sandbox {
    let sandbox = Sandbox::empty();
    let main = "package main\nfunc sendToPostProcessor() { panic(\"order queue is closed\") }";
    sandbox
        .write("cart/README.md", "# Cart\n\nHolds items.")
        .write("checkout/README.md", "# Checkout\n\nPlaces the order.")
        .write("checkout/main.go", main)
        .write("payment/README.md", "# Payment\n\nCharges cards.")
        .write("currency/app.py", "import os; v = os.environ[\"VERSION\"]")
        .write("knowledge/a.md", "---\ntags: [build, agent]\n---\n# Build agents");
    sandbox.run(&["repos", "scan"]).ok();
    sandbox
}

#[test]
fn small_talk_chores_notifications_and_known_names_get_nothing() {
    let sandbox = shop();
    for text in [
        "git checkout main and pull",
        "undo the last commit of the build agent",
        "what version of go are we on?",
        "yes, go ahead",
        "the cart holds the wrong items after a reload",
        "open checkout/main.go and look at sendToPostProcessor",
        "<task-notification>\n<summary>Agent \"build\" completed</summary>\n</task-notification>",
    ] {
        assert_eq!(prompt(&sandbox, "a", text), None, "{text}");
    }
}

#[test]
fn an_identifier_or_error_gets_its_file_once_and_no_index_is_stored() {
    let sandbox = shop();
    for text in [
        "nil pointer in sendToPostProcessor",
        "why do I get \"order queue is closed\"?",
        "revert the change to sendToPostProcessor",
    ] {
        let said = prompt(&sandbox, text, text).unwrap();
        assert!(said.contains("- checkout/main.go:2"), "{said}");
        assert_eq!(prompt(&sandbox, text, text), None);
    }
    let gemini = hook(&sandbox, "BeforeAgent", json!({"prompt": "sendToPostProcessor hangs"}));
    assert!(gemini.unwrap().contains("checkout/main.go"));

    sandbox.run(&["cache", "clear"]).ok();
    prompt(&sandbox, "b", "nil pointer in sendToPostProcessor");
    assert_eq!(sandbox.run(&["cache", "status", "--json"]).json()["bytes"], 0);
}

#[test]
fn the_first_touch_of_a_file_names_its_notes() {
    let sandbox = shop();
    let add = ["notes", "add", "--title", "Drain first", "--path", "checkout/*.go", "It panics."];
    sandbox.run(&add).ok();
    let touch = |event, session, file: Value| {
        hook(&sandbox, event, json!({"session_id": session, "tool_input": {"file_path": file}}))
    };
    let main = json!(sandbox.root().join("checkout/main.go"));
    assert!(touch("PostToolUse", "a", main.clone()).unwrap().contains("Drain first"));
    assert_eq!(touch("PostToolUse", "a", main), None);
    assert!(touch("AfterTool", "b", json!("checkout/main.go")).is_some());
    for file in [json!("cart/README.md"), json!("/elsewhere/checkout/main.go"), Value::Null] {
        assert_eq!(touch("PostToolUse", "c", file), None);
    }
}

#[test]
fn an_owner_is_named_on_several_words_and_not_on_one() {
    let sandbox = Sandbox::sample();
    assert_eq!(prompt(&sandbox, "a", "we are shipping on Friday so keep it small"), None);
    let said = prompt(&sandbox, "a", "the refund went to the wrong card after a charge").unwrap();
    assert!(said.contains("owns this: payments"), "{said}");
}

#[test]
fn an_only_repo_is_not_named_as_the_owner() {
    let sandbox = Sandbox::empty();
    sandbox.write("go.mod", "module till").write("README.md", "# Till\n\nRefunds a card charge.");
    assert!(sandbox.run(&["repos", "scan"]).ok().contains("Scanned 1 repo"));
    assert_eq!(prompt(&sandbox, "a", "the refund went to the wrong card after a charge"), None);
}
