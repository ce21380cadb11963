//! The hook resumes each conversation's own task.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::task::task;

fn hook(sandbox: &Sandbox, session: &str, event: &str, mut fields: Value) -> String {
    fields["session_id"] = session.into();
    fields["hook_event_name"] = event.into();
    fields["cwd"] = json!(sandbox.root());
    let run = sandbox.run_with_input(&["hook", "--no-cache"], fields.to_string());
    assert_eq!((run.code, &*run.stderr), (0, ""));
    run.stdout
}

fn compact(sandbox: &Sandbox, session: &str) -> String {
    hook(sandbox, session, "SessionStart", json!({"source": "compact"}))
}

fn two_tasks() -> Sandbox {
    let sandbox = Sandbox::empty();
    task(&sandbox, "start|A-1|Fix tax").ok();
    hook(&sandbox, "first", "SessionStart", json!({"source": "startup"}));
    hook(&sandbox, "second", "SessionStart", json!({"source": "startup"}));
    task(&sandbox, "start|B-2|Resize photos|--parallel").ok();
    sandbox
}

#[test]
fn a_conversation_resumes_the_task_that_it_worked_on() {
    let shell = |command| json!({"tool_name": "Bash", "tool_input": {"command": command}});
    let tool = |input| json!({"tool_name": "mcp__orienteer__update_task", "tool_input": input});
    for (call, own) in [
        (shell("cd x && orienteer task start --parallel B-2 'After A-1'"), "B-2"),
        (shell("ORIENTEER_TASK=b-2 /bin/orienteer --json task note A-1"), "B-2"),
        (shell("orienteer task --task=\"B-2\" next | tail"), "B-2"),
        (shell("orienteer task --task B-2 show log"), "A-1"),
        (shell("git switch B-2; other task start B-2"), "A-1"),
        (tool(json!({"action": "start", "key": "B-2", "parallel": true})), "B-2"),
        (tool(json!({"action": "note", "task": "B-2"})), "B-2"),
    ] {
        let sandbox = two_tasks();
        assert_eq!(hook(&sandbox, "second", "PostToolUse", call.clone()), "");
        for _ in 0..2 {
            assert!(compact(&sandbox, "second").contains(&format!("Task: {own}")), "{call}");
        }
        assert!(compact(&sandbox, "first").contains("Task: A-1"));
    }
}

#[test]
fn a_conversation_without_a_task_gets_the_list_and_touches_none() {
    let sandbox = two_tasks();
    let before = sandbox.files();
    let told = hook(&sandbox, "third", "SessionStart", json!({"source": "startup"}));
    assert!(
        told.contains("[>] A-1") && told.contains("[+] B-2") && !told.contains("Task:"),
        "{told}"
    );
    hook(&sandbox, "third", "SessionEnd", json!({}));
    assert_eq!(sandbox.files(), before);

    hook(&sandbox, "third", "UserPromptSubmit", json!({"prompt": "Compare A-1 with B-2"}));
    assert!(!compact(&sandbox, "third").contains("Task:"));
    hook(&sandbox, "third", "UserPromptSubmit", json!({"prompt": "Go on with b-2."}));
    assert!(compact(&sandbox, "third").contains("Task: B-2"));
}

#[test]
fn a_conversation_that_finished_its_task_is_not_given_anothers() {
    let sandbox = two_tasks();
    let call =
        json!({"tool_name": "Bash", "tool_input": {"command": "orienteer task next --task B-2"}});
    hook(&sandbox, "second", "PostToolUse", call);
    hook(&sandbox, "second", "UserPromptSubmit", json!({"prompt": "How is A-1 doing?"}));
    assert!(compact(&sandbox, "second").contains("Task: B-2"));
    task(&sandbox, "done|--task|B-2").ok();
    assert!(compact(&sandbox, "second").contains("none is known to be this conversation's"));
}
