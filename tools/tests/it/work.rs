use serde_json::json;

use crate::{Project, assert_has};

#[test]
fn a_task_goes_from_start_to_done() {
    let project = Project::empty();
    for (arguments, said) in [
        (
            json!({"action": "start", "key": "K-1", "text": "Crack", "template": "bug-fix"}),
            "Step: Load context",
        ),
        (json!({"action": "next"}), "Completed step: Load context"),
        (json!({"action": "plan", "steps": ["Refire"]}), "context.json"),
        (json!({"action": "progress", "number": 50, "text": "Seen twice"}), "Progress: Seen twice"),
        (json!({"action": "block", "text": "No gas", "severity": "high"}), "BLOCKER-001"),
        (
            json!({"action": "unblock", "key": "BLOCKER-001", "text": "Delivered"}),
            "Blocker resolved",
        ),
        (json!({"action": "step", "text": "Refire"}), "Refire"),
        (json!({"action": "phase", "number": 5}), "Phase transition"),
        (json!({"action": "resume"}), "context.json"),
        (json!({"action": "done"}), "Completed task: K-1"),
    ] {
        assert_has(&project.ok("update_task", arguments), &[said]);
    }
    assert_has(&project.ok("read_task", json!({"view": "tasks"})), &["K-1"]);
}

#[test]
fn route_answers_each_part_that_is_asked() {
    let reply = Project::sample().ok("route", json!({"question": "who handles POST /login?", "impact": "order.created", "paths": ["services/users/x.py"]}));
    assert_has(&reply, &["auth", "order.created", "services/users/x.py"]);
}

#[test]
fn an_answer_to_an_edited_question_is_refused_until_it_is_read_again() {
    let (project, note) = (Project::sample(), "wiki/questions/signature-check.md");
    let answer = json!({
        "note": note,
        "answer": "Parsing changes the bytes.",
        "sources": ["wiki/architecture/payment-webhooks.md"],
        "pitfall": "A proxy that reformats JSON breaks signatures",
    });
    assert_has(&project.ok("ask_vault", json!({"note": note})), &["Question: Why must we verify"]);
    let edited = project.read(note).replace("Why must", "When must");
    project.write(note, &edited);
    assert_has(&project.error("write_answer", answer.clone()), &["was edited"]);
    assert_eq!(project.read(note), edited);

    project.ok("ask_vault", json!({"note": note}));
    assert_has(&project.ok("write_answer", answer.clone()), &["answered", note]);
    assert_has(&project.read(note), &["When must", "Parsing changes the bytes."]);
    assert_has(&project.read("memory/pitfalls.md"), &["A proxy that reformats"]);
    assert_has(&project.error("write_answer", answer), &["already answered"]);
}

#[test]
fn an_update_for_another_task_is_refused() {
    let project = Project::sample();
    let done = |key| json!({"action": "done", "key": key});
    assert!(project.error("update_task", done("SHOP-9")).contains("not the current task"));
    assert!(project.ok("update_task", done("SHOP-124")).contains("Completed task: SHOP-124"));
}

#[test]
fn parallel_tasks_are_addressed_by_task_and_guarded_by_key() {
    let project = Project::sample();
    let start =
        json!({"action": "start", "key": "B-2", "text": "Crop", "steps": ["Measure", "Cut"]});
    assert_has(
        &project.error("update_task", start.clone()),
        &["`parallel: true`, or set it aside"],
    );
    let mut beside = start;
    beside["parallel"] = true.into();
    project.ok("update_task", beside);
    for (arguments, said) in [
        (json!({"action": "next"}), "SHOP-124, B-2; name the task to work on in `task`"),
        (json!({"action": "next", "key": "B-2"}), "not the current task"),
        (json!({"action": "next", "key": "SHOP-124", "task": "B-2"}), "the task to change is B-2"),
    ] {
        assert_has(&project.error("update_task", arguments), &[said]);
    }
    assert_has(
        &project.ok("update_task", json!({"action": "next", "task": "B-2"})),
        &["Step: Cut"],
    );
    assert_has(&project.ok("read_task", json!({"view": "steps", "task": "B-2"})), &["[x] Measure"]);
    project.ok("update_task", json!({"action": "switch", "key": "B-2"}));
    assert_has(&project.ok("read_task", json!({"view": "open"})), &["[>] B-2", "[+] SHOP-124"]);
}

#[test]
fn a_note_that_was_skipped_is_named_beside_the_matches() {
    let project = Project::sample();
    project.write("knowledge/guides/bad.md", "-\0-\0-\0");
    assert!(project.ok("find_notes", json!({"query": "zebra"})).contains("Warning: guides/bad.md"));
}
