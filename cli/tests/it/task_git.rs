//! What git sees of tasks, and what it cannot take away.

use serde_json::json;

use crate::sandbox::Sandbox;
use crate::task::task;

fn repository() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.git(&["init"]);
    sandbox.git(&["commit", "--allow-empty", "-m", "first"]);
    sandbox
}

fn status(sandbox: &Sandbox) -> String {
    sandbox.git(&["status", "--porcelain", "--untracked-files=all"])
}

fn hook(sandbox: &Sandbox, event: &str) -> String {
    let event = json!({"hook_event_name": event, "session_id": "s", "source": "startup"});
    sandbox.run_with_input(&["hook", "--no-cache"], event.to_string()).ok()
}

#[test]
fn tasks_are_personal_and_the_folders_other_files_are_not() {
    let sandbox = repository();
    task(&sandbox, "start|K-1|Kiln log").ok();
    task(&sandbox, "start|K-2|Glaze|--parallel").ok();
    assert_eq!(status(&sandbox), "");

    let sandbox = repository();
    sandbox.write(".aid/state.json", "{}");
    task(&sandbox, "start|K-1|Kiln log").ok();
    task(&sandbox, "start|K-2|Glaze|--parallel").ok();
    assert_eq!(status(&sandbox), "?? .aid/state.json\n");
}

#[test]
fn a_committed_context_stays_shared_and_a_session_leaves_it_clean() {
    let sandbox = repository();
    task(&sandbox, "start|K-1|Kiln log").ok();
    sandbox.git(&["add", "--force", ".aid/context.json"]);
    sandbox.git(&["commit", "-m", "share"]);
    assert!(hook(&sandbox, "SessionStart").contains("K-1"));
    assert!(task(&sandbox, "resume").ok().contains("K-1"));
    hook(&sandbox, "SessionEnd");
    assert_eq!(status(&sandbox), "");

    task(&sandbox, "start|K-2|Glaze|--parallel").ok();
    assert!(status(&sandbox).contains("?? .aid/tasks/k-2"), "{}", status(&sandbox));
}

#[test]
fn tasks_outlive_git_clean() {
    let sandbox = repository();
    sandbox.run(&["setup", "claude"]).ok();
    sandbox.git(&["add", "."]);
    task(&sandbox, "start|K-1|Kiln log|--step|a|--step|b").ok();
    task(&sandbox, "start|K-2|Glaze|--parallel").ok();
    task(&sandbox, "block|No clay|--task|K-2").ok();
    let (before, staged) = (task(&sandbox, "list").ok(), status(&sandbox));

    sandbox.git(&["clean", "-fdx"]);
    for said in [
        task(&sandbox, "show").stdout,
        task(&sandbox, "note|x").error(),
        task(&sandbox, "note|x|--task|K-2").error(),
        task(&sandbox, "list").stderr,
        task(&sandbox, "resume").stdout,
        sandbox.run(&["brief"]).stdout,
        hook(&sandbox, "SessionStart"),
    ] {
        assert!(said.contains("orienteer task restore"), "{said}");
    }
    task(&sandbox, "restore").ok();
    assert_eq!((task(&sandbox, "list").ok(), status(&sandbox)), (before, staged));
}

#[test]
fn after_a_new_start_each_message_names_the_switch_that_brings_a_cleaned_task_back() {
    let sandbox = repository();
    for args in ["start|K-0|Done", "done", "start|A-1|First|--step|a"] {
        task(&sandbox, args).ok();
    }
    sandbox.git(&["clean", "-fdx"]);
    for args in ["start|B-1|Second", "restore", "restore|--task|A-1"] {
        let said = task(&sandbox, args).stderr;
        assert!(said.contains("A-1") && said.contains("orienteer task switch KEY"), "{said}");
        assert!(!said.contains("K-0"), "{said}");
    }
    assert!(task(&sandbox, "switch|A-1").ok().contains("First"));
    assert_eq!(task(&sandbox, "restore").stderr, "");
}

#[test]
fn a_finished_tasks_blocker_says_whose_it_is() {
    let sandbox = repository();
    for args in ["start|K-1|Kiln", "block|No gas", "done", "start|K-9|Glaze", "block|No clay"] {
        task(&sandbox, args).ok();
    }
    for args in [&["brief"][..], &["task", "show"], &["task", "handoff"]] {
        let said = sandbox.run(args).ok();
        assert!(said.contains("BLOCKER-001 (medium, left from K-1): No gas"), "{said}");
        assert!(said.contains("BLOCKER-002 (medium): No clay"), "{said}");
    }
    task(&sandbox, "unblock|1").ok();
}

#[test]
fn the_doctor_names_every_file_and_backup_that_holds_a_credential() {
    let sandbox = repository();
    for args in ["start|K-1|Kiln", "start|K-2|Glaze|--parallel", "note|SECRET|--task|K-2"] {
        task(&sandbox, args).ok();
    }
    task(&sandbox, "done|--task|K-2").ok();
    let (secret, mut holders) = (["export API_TOKEN", "blue-Mug7"].join("="), Vec::new());
    for (path, bytes) in sandbox.files() {
        let text = String::from_utf8_lossy(&bytes);
        if path.extension().is_some_and(|it| it == "json") && text.contains("SECRET") {
            sandbox.write(&path, text.replace("SECRET", &secret));
            holders.push(path);
        }
    }
    assert_eq!(holders.len(), 3, "{holders:?}");
    for path in holders {
        let said = sandbox.run(&["doctor"]).stdout.replace('\\', "/");
        assert!(said.contains(&path.to_string_lossy().replace('\\', "/")), "{said}");
        sandbox.write(&path, sandbox.read(&path).replace(&secret, "gone"));
    }
    sandbox.run(&["doctor"]).ok();
}

#[test]
fn a_task_outlives_its_worktree() {
    for way in ["switch|K-1", "start|K-1|Kiln log"] {
        let sandbox = repository();
        sandbox.git(&["worktree", "add", "../wt"]);
        for args in ["start|K-1|Kiln log|--step|a|--step|b", "next", "block|No clay"] {
            task(&sandbox, &format!("--root|../wt|{args}")).ok();
        }
        sandbox.git(&["worktree", "remove", "../wt"]);
        task(&sandbox, way).ok();
        let shown = task(&sandbox, "show").ok();
        assert!(shown.contains("Done: a\nStep: b (0%)\nBLOCKER-001 (medium): No clay"), "{shown}");
        assert_eq!(status(&sandbox), "");
    }
}

#[test]
fn a_repository_of_dotfiles_gets_no_copy() {
    let sandbox = Sandbox::empty();
    sandbox.git(&["init", "../home"]);
    sandbox.write("../home/code/new/README.md", "");
    task(&sandbox, "--root|../home/code/new|start|K-1|Kiln log").ok();
    assert!(!sandbox.home().join(".git/.orienteer").exists());
}
