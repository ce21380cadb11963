use orienteer_tools::{TaskAction, UpdateTask};
use serde_json::json;

use crate::{Project, assert_has, every_call};

#[test]
fn read_only_mode_writes_nothing() {
    let project = Project::sample().with(|toolbox| toolbox.read_only(true));
    let before = project.files();
    for (tool, arguments) in every_call("retry payment webhooks") {
        assert_eq!(
            project.toolbox.call(tool, arguments).is_error,
            ["remember", "write_answer", "update_task"].contains(&tool),
            "{tool}"
        );
    }
    assert!(project.toolbox.run(UpdateTask::new(TaskAction::Next)).is_err());
    project.toolbox.check();
    assert_eq!(project.files(), before);
}

#[test]
fn no_argument_reaches_outside_the_allowed_roots() {
    let project = Project::sample();
    project.write("../outside/note.md", "---\nstatus: pending\ntags: [api]\n---\n# PRIVATE\n");
    project.write("../outside/CODEOWNERS", "* @PRIVATE\n");
    project.write("../outside/.aid/context.json", r#"{"current_task": {"key": "PRIVATE"}}"#);
    let mut folders = vec![
        "../outside".to_owned(),
        "../../outside".to_owned(),
        project.path("../outside").display().to_string(),
    ];
    #[cfg(unix)]
    for link in ["link", "knowledge/link", "wiki/questions/link"] {
        std::os::unix::fs::symlink(project.path("../outside"), project.path(link)).unwrap();
        folders.push(link.to_owned());
    }
    let before = project.files();
    for folder in folders {
        for (tool, mut arguments) in every_call("api") {
            arguments["root"] = folder.as_str().into();
            assert_has(&project.error(tool, arguments), &["not an allowed root"]);
        }
        let note = format!("{folder}/note.md");
        for (tool, arguments) in [
            ("load_notes", json!({"paths": [note]})),
            ("route", json!({"paths": [note]})),
            ("ask_vault", json!({"note": note})),
            ("write_answer", json!({"note": note, "answer": "x", "needs": ["y"]})),
            (
                "write_answer",
                json!({"note": "wiki/questions/gift-vouchers.md", "answer": "x", "sources": [note]}),
            ),
        ] {
            assert!(
                !project.toolbox.call(tool, arguments).text.contains("PRIVATE"),
                "{tool} {note}"
            );
        }
    }
    assert_eq!(project.files(), before);
}

#[test]
fn settings_cannot_choose_a_folder_outside() {
    let project = Project::sample();
    project.write("../outside/note.md", "---\ntags: [api]\n---\n");
    project.write("orienteer.toml", "knowledge = '../outside'");
    assert_has(&project.error("find_notes", json!({"query": "api"})), &["outside the root"]);
}

#[test]
fn an_allowed_root_is_written_and_named() {
    let project = Project::sample();
    project.write("../wt/README.md", "");
    let worktree = project.path("../wt").canonicalize().unwrap();
    let project = project.with(|toolbox| toolbox.allow_roots([&worktree]));
    let ours = project.read(".aid/context.json");
    for root in ["wt", "../wt", worktree.to_str().unwrap()] {
        let reply = project.ok(
            "update_task",
            json!({"action": "start", "key": "K", "text": root, "force": true, "root": root}),
        );
        assert_has(&reply, &[worktree.join(".aid/context.json").to_str().unwrap()]);
    }
    assert_has(&project.read("../wt/.aid/context.json"), &["../wt"]);
    assert_eq!(project.read(".aid/context.json"), ours);
}

#[test]
fn an_empty_folder_stays_empty_until_a_task_starts() {
    let project = Project::empty();
    for (tool, arguments) in every_call("kiln").into_iter().filter(|(tool, _)| *tool != "remember")
    {
        assert_eq!(
            project.toolbox.call(tool, arguments).is_error,
            !matches!(tool, "brief" | "code" | "find_notes"),
            "{tool}"
        );
    }
    assert_eq!(std::fs::read_dir(project.path("")).unwrap().count(), 0);
    project.ok("update_task", json!({"action": "start", "key": "K-1", "text": "Fire the kiln"}));
    assert_has(&project.read(".aid/context.json"), &["Fire the kiln"]);
}

#[test]
fn the_users_folders_are_used_only_when_granted() {
    let project = Project::empty();
    project.write("../home/Projects/knowledge/aria-config.md", "---\n---\n");
    project.write("../home/Projects/knowledge/guides/kiln.md", "---\ntags: [kiln]\n---\n");
    assert_has(&project.ok("find_notes", json!({"query": "kiln"})), &["no notes yet"]);
    let home = project.path("../home");
    let project = project.with(|toolbox| toolbox.user_folders(home));
    assert_has(&project.ok("find_notes", json!({"query": "kiln"})), &["guides/kiln.md"]);

    project.ok("update_task", json!({"action": "start", "key": "K-1", "text": "Fire"}));
    project.ok("update_task", json!({"action": "feedback", "number": 4, "text": "Preheat"}));
    assert_eq!(
        std::fs::read_dir(project.path("../home/.aid/feedback/pending")).unwrap().count(),
        1
    );
}
