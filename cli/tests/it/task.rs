use std::collections::BTreeSet;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const CONTEXT: &str = ".aid/context.json";

/// Runs `orienteer task` with arguments that `|` separates.
pub(crate) fn task(sandbox: &Sandbox, args: &str) -> Run {
    sandbox.run(&["task"].into_iter().chain(args.split('|')).collect::<Vec<_>>())
}

fn started() -> Sandbox {
    let sandbox = Sandbox::empty();
    task(&sandbox, "start|K-1|Kiln log|--template|bug-fix").ok();
    sandbox
}

fn context(sandbox: &Sandbox) -> Value {
    task(sandbox, "show|log|--json").json()["context"].take()
}

pub(crate) fn texts(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_task_goes_from_start_to_done() {
    let sandbox = started();
    for (args, note) in [
        ("next", "Completed step: Load context"),
        ("step|Ask around", "Started step: Ask around"),
        ("progress|50%|found it", "Progress: found it"),
        ("update|--step-notes|n|--pending|Fix|Ship", "Updated: step notes, pending steps"),
        ("note|-1 is|fine", "-1 is fine"),
        ("block|--severity|high|No clay", "Blocker added: No clay [BLOCKER-001]"),
        ("unblock|BLOCKER-001|--resolution|bought", "Blocker resolved: No clay - bought"),
        ("phase|5", "Phase transition: 4 -> 5"),
        ("resume", "Session started - resuming Kiln log"),
        ("done", "Kept from task: K-1 - Kiln log; phase: 5; step: Ask around (50%) - n"),
    ] {
        let shown = task(&sandbox, args).ok();
        assert!(shown.starts_with(note) && shown.contains("Wrote .aid/context.json"), "{shown}");
    }
    assert_eq!(context(&sandbox)["current_task"], json!(null));
    assert_eq!(task(&sandbox, "show|tasks").ok(), "[x] K-1 \"Kiln log\" (done 2026-03-02)\n");
    assert!(task(&sandbox, "next").error().contains("no task is in progress"));
}

#[test]
fn without_a_context_nothing_is_created() {
    let sandbox = Sandbox::empty();
    for args in ["show", "handoff", "end", "feedback|--list"] {
        let run = task(&sandbox, &format!("{args}|--json"));
        assert_eq!((run.code, &run.json()["context"]), (1, &json!(null)), "{args}");
    }
    assert!(task(&sandbox, "resume").ok().contains("1. What feature?"));
    assert!(task(&sandbox, "note|x").error().contains("orienteer task start"));
    assert!(sandbox.files().is_empty());
}

#[test]
fn views_change_nothing() {
    let sandbox = Sandbox::sample();
    let before = sandbox.files();
    for args in ["show", "show|tasks", "show|steps", "show|log", "show|morning", "handoff"] {
        assert!(task(&sandbox, args).ok().contains("SHOP-124"), "{args}");
    }
    assert_eq!(task(&sandbox, "show|log|--limit|2").ok().lines().count(), 2);
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_stale_context_waits_for_a_choice() {
    let sandbox = Sandbox::empty();
    let stale = r#"{"last_updated": "2026-02-28T21:00:00Z", "current_task": {"key": "K-1"}}"#;
    sandbox.write(CONTEXT, stale);
    assert!(task(&sandbox, "resume").ok().starts_with("Context stale (36h old)"));
    assert!(task(&sandbox, "end").ok().starts_with("Not saved"));
    assert_eq!(sandbox.read(CONTEXT), stale);
    assert!(task(&sandbox, "resume|--choice|completed").ok().starts_with("Completed task: K-1"));
}

#[test]
fn damage_names_restore_which_repairs_it() {
    let sandbox = started();
    let good = sandbox.read(CONTEXT);
    sandbox.write(CONTEXT, &good[..90]);
    assert!(
        task(&sandbox, "note|x").error().contains("is cut short; run `orienteer task restore`")
    );
    task(&sandbox, "restore").ok();
    assert_eq!(sandbox.read(CONTEXT), good);
}

#[test]
fn feedback_goes_to_the_home_folder() {
    let sandbox = started();
    task(&sandbox, "feedback|--rating|4|--worked-well|tests first").ok();
    assert_eq!(task(&sandbox, "feedback|--list|--json").json()["entries"][0]["phase"], 4);
    task(&sandbox, "feedback|--process").ok();
    assert_eq!(sandbox.home().join(".aid/feedback/processed").read_dir().unwrap().count(), 1);
    assert_eq!(task(&sandbox, "feedback|--list").code, 1);
}

#[test]
fn feedback_goes_to_aid_home_where_that_is_set() {
    let sandbox = started();
    let aid_home = sandbox.home().join("elsewhere");
    let run =
        |args: &[&str], input| Run::of(sandbox.command(args).env("AID_HOME", &aid_home), input);
    run(&["task", "feedback", "--rating", "4"], "").ok();
    assert!(run(&["task", "feedback", "--list"], "").ok().contains("4/5"));
    assert!(aid_home.join("feedback/pending").is_dir() && !sandbox.home().join(".aid").exists());
}

#[test]
fn sixteen_processes_lose_no_update_and_readers_see_whole_files() {
    let sandbox = &started();
    let finished = AtomicBool::new(false);
    let write = |writer| {
        for n in 0..15 {
            let command = if n % 3 == 0 { "block" } else { "note" };
            task(sandbox, &format!("{command}|{writer}.{n}")).ok();
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !finished.load(Relaxed) {
                sandbox.read(CONTEXT).parse::<Value>().unwrap();
                std::thread::sleep(Duration::from_millis(2));
            }
        });
        let writers: Vec<_> = (0..16).map(|writer| scope.spawn(move || write(writer))).collect();
        let failed = writers.into_iter().filter_map(|writer| writer.join().err()).count();
        finished.store(true, Relaxed);
        assert_eq!(failed, 0);
    });
    let context = context(sandbox);
    let notes = texts(&context["session_notes"], "note");
    assert_eq!((notes.len(), BTreeSet::from_iter(&notes).len()), (1 + 16 * 15, 1 + 16 * 15));
    assert_eq!(BTreeSet::from_iter(texts(&context["blockers"], "id")).len(), 16 * 5);
}

#[test]
fn killed_writers_lose_and_double_nothing() {
    let sandbox = Sandbox::empty();
    let old: Vec<_> = (0..195).map(|n| format!("old {n}")).collect();
    sandbox.write(CONTEXT, json!({ "session_notes": old }).to_string());
    let mut acknowledged = BTreeSet::from_iter(old);
    // The wait closes in on the time that an update takes, so most kills land among its writes.
    let mut wait = Duration::from_millis(2);
    for n in 0..80 {
        let note = format!("new {n}");
        let mut child =
            sandbox.command(&["task", "note", &note]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(wait);
        child.kill().unwrap();
        let survived = child.wait().unwrap().success();
        wait = wait.mul_f64(if survived { 0.7 } else { 1.15 }).min(Duration::from_millis(200));
        acknowledged.extend(survived.then_some(note));
    }
    task(&sandbox, "note|the lock is free").ok();
    let notes = texts(&context(&sandbox)["session_notes"], "note");
    let distinct = BTreeSet::from_iter(notes.clone());
    assert!(distinct.len() == notes.len() && distinct.is_superset(&acknowledged));
}

#[test]
fn two_branches_merge_under_git() {
    let sandbox = Sandbox::empty();
    let old: Vec<_> = (0..197).map(|n| format!("old {n}")).collect();
    sandbox.write(CONTEXT, json!({ "session_notes": old }).to_string());
    sandbox.write(".gitattributes", ".aid/context.json merge=orienteer\n");
    sandbox.git(&["init"]);
    let driver = format!("'{}' task merge %O %A %B", env!("CARGO_BIN_EXE_orienteer"));
    sandbox.git(&["config", "merge.orienteer.driver", &driver]);
    let commit = |commands: &[&str]| {
        commands.iter().for_each(|args| _ = task(&sandbox, args).ok());
        sandbox.git(&["add", "."]);
        sandbox.git(&["commit", "-m", "work"]);
    };
    commit(&["start|K-1|Kiln log|--step|a|--step|b"]);
    sandbox.git(&["switch", "-c", "other"]);
    commit(&["note|theirs", "next", "update|--add-pending|t", "block|No wheel"]);
    sandbox.git(&["switch", "main"]);
    commit(&["note|ours", "update|--add-pending|o|--description|d", "block|No clay"]);
    sandbox.git(&["merge", "other", "-m", "merge"]);

    assert_eq!(sandbox.git(&["status", "--short"]), "");
    let context = context(&sandbox);
    assert_eq!(context["progress"], json!({"steps_completed": ["a"], "steps_pending": ["o", "t"]}));
    assert_eq!(texts(&context["blockers"], "id"), ["BLOCKER-001", "BLOCKER-002"]);
    assert_eq!(texts(&context["blockers"], "description"), ["No clay", "No wheel"]);
    // The old ones, the start, theirs, ours, and one for the renumbering.
    assert_eq!(texts(&context["session_notes"], "note").len(), 197 + 1 + 4 + 3 + 1);
}

#[test]
fn each_worktree_has_its_own_context() {
    let sandbox = started();
    sandbox.git(&["init"]);
    sandbox.git(&["commit", "--allow-empty", "-m", "first"]);
    sandbox.git(&["worktree", "add", "wt"]);
    let mut start = sandbox.command(&["task", "start", "K-2", "Glaze"]);
    Run::of(start.current_dir(sandbox.root().join("wt")), "").ok();
    assert!(sandbox.read("wt/.aid/context.json").contains("K-2"));
    assert!(!sandbox.read(CONTEXT).contains("K-2"));
}

#[test]
fn a_dash_is_standard_input_for_any_text_and_a_dash_among_words() {
    let sandbox = started();
    let piped = |args: &str| {
        sandbox.run_with_input(&Vec::from_iter(args.split('|')), "make seed\r\nmake check\r\n")
    };
    for args in [
        "task|note|-",
        "task|block|-|--severity|high",
        "--task|K-1|task|progress|5|-",
        "task|unblock|1|--resolution=-",
        "task|start|K-2|Glaze|--description|-|--parallel",
    ] {
        piped(args).ok();
    }
    assert_eq!(task(&sandbox, "show|log").ok().matches("make seed\n    make check").count(), 5);
    assert!(task(&sandbox, "show|--task|K-2").ok().contains("Description: make seed"));
    assert!(piped("task|note|a|-").ok().starts_with("a -\n"));
    assert!(piped("task|note|-|b").ok().starts_with("- b\n"));
    assert!(piped("task|block|-|--resolution|-").error().contains("only one text"));

    let sandbox = Sandbox::sample();
    for command in [&["brief"][..], &["repos", "route"], &["vault", "ask"], &["notes", "find"]] {
        let with = |text| [command, &[text]].concat();
        let piped = sandbox.run_with_input(&with("-"), "payments\n");
        assert_eq!(piped.ok(), sandbox.run(&with("payments")).ok(), "{command:?}");
    }
}
