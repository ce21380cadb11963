use serde_json::{Value, json};

use crate::{Project, assert_has};

#[test]
fn numbers_and_lists_may_arrive_as_strings() {
    let project = Project::sample();
    let question = "how are webhooks retried?";
    let clean =
        project.ok("ask_vault", json!({"question": question, "tokens": 90, "tags": ["payments"]}));
    assert_ne!(clean, project.ok("ask_vault", json!({"question": question})));
    for arguments in [
        json!({"question": question, "tokens": "90", "tags": "[\"payments\"]"}),
        json!({"question": question, "tokens": 90.0, "tags": "payments", "root": null}),
        json!({"question": question, "tokens": 90, "tags": ["payments"], "root": ""})
            .to_string()
            .into(),
    ] {
        assert_eq!(project.ok("ask_vault", arguments), clean);
    }
    assert_has(&project.ok("read_task", Value::Null), &["SHOP-124"]);
    assert_has(
        &project.ok(
            "update_task",
            json!({"action": "START", "key": 7, "text": "Glaze", "force": "true"}),
        ),
        &["Started task: 7 - Glaze"],
    );
}

#[test]
fn a_list_of_blanks_is_left_out() {
    let arguments = json!({
        "note": "gift-vouchers.md", "answer": "They never expire.", "sources": ["wiki/index.md"],
        "needs": [""], "contract": [""],
    });
    assert_has(&Project::sample().ok("write_answer", arguments), &["**Status**: answered"]);
}

#[test]
fn a_path_may_be_absolute() {
    let (project, page) = (Project::sample(), "wiki/architecture/checkout.md");
    let whole = project.path(page).canonicalize().unwrap();
    let replies = |path: Value| {
        [
            project.ok("search", json!({"path": path})),
            project.ok("search", json!({"text": "reserve", "path": path})),
            project.ok("route", json!({"paths": [path]})),
        ]
    };
    assert_eq!(replies(json!(whole)), replies(json!(page)));
}

#[test]
fn a_failure_says_how_to_correct_the_call() {
    let project = Project::sample();
    let before = project.files();
    for (tool, arguments, message) in [
        ("notes", json!({}), "the tools are brief, code"),
        ("find_notes", json!({}), "`query` is required"),
        ("find_notes", json!({"tag": "api"}), "the arguments are query, paths, limit"),
        ("find_notes", json!({"query": "api", "limit": "many"}), "`limit` must be a whole number"),
        ("find_notes", json!([1]), "must be an object"),
        ("load_notes", json!({"paths": ["nowhere.md"]}), "as find_notes lists them"),
        ("route", json!({}), "give `question`"),
        ("read_task", json!({"view": "all"}), "one of current, tasks, steps, log, morning"),
        ("update_task", json!({"action": "block"}), "needs `text`"),
        ("update_task", json!({"action": "progress", "number": 900}), "100"),
        (
            "update_task",
            json!({"action": "note", "text": "x", "steps": ["a"]}),
            "does not use `steps`",
        ),
        ("update_task", json!({"action": "unblock", "key": "BLOCKER-999"}), "BLOCKER-999"),
        ("update_task", json!({"action": "feedback", "number": 4}), "cannot be filed"),
        ("brief", json!({"text": "a".repeat(70_000)}), "64 KiB"),
    ] {
        assert_has(&project.error(tool, arguments), &[message]);
    }
    assert_eq!(project.files(), before);
}
