//! Several tasks in one checkout, and across git's worktrees.

use std::collections::BTreeSet;

use serde_json::json;

use crate::sandbox::{Run, Sandbox};
use crate::task::{task, texts};

/// A repository with the worktrees `left` and `right` inside its main one.
fn with_worktrees() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.git(&["init"]);
    sandbox.git(&["commit", "--allow-empty", "-m", "first"]);
    sandbox.git(&["worktree", "add", "left"]);
    sandbox.git(&["worktree", "add", "right"]);
    sandbox
}

fn task_in(sandbox: &Sandbox, worktree: &str, args: &str) -> Run {
    task(sandbox, &format!("--root|{worktree}|{args}"))
}

#[test]
fn every_command_refuses_a_task_that_it_would_not_change() {
    let sandbox = Sandbox::empty();
    task(&sandbox, "start|A-1|Fix tax|--step|Read").ok();
    let refusal = task(&sandbox, "start|B-2|Resize photos").error();
    assert!(refusal.find("--parallel").unwrap() < refusal.find("--force").unwrap());
    task(&sandbox, "start|B-2|Resize photos|--step|Measure|--force").ok();
    let before = sandbox.files();
    for args in [
        "step|x",
        "progress|5",
        "next",
        "done",
        "note|x",
        "block|x",
        "unblock|1",
        "phase|2",
        "update|--title|x",
        "resume",
        "resume|--choice|fresh",
        "end",
        "show",
        "handoff",
        "start|C-3|x|--force",
        "switch|B-2",
    ] {
        let refusal = task(&sandbox, &format!("{args}|--task|A-1")).error();
        assert!(
            refusal.contains("A-1 is not the current task") && refusal.contains("B-2"),
            "{args}: {refusal}"
        );
    }
    task(&sandbox, "restore|--task|X-9").error();
    assert_eq!(sandbox.files(), before);
}

#[test]
fn the_variable_names_the_task_unless_the_flag_does() {
    let sandbox = Sandbox::empty();
    let as_b = |args: &str| {
        let args: Vec<_> = ["task"].into_iter().chain(args.split('|')).collect();
        Run::of(sandbox.command(&args).env("ORIENTEER_TASK", "B-2"), "")
    };
    task(&sandbox, "start|A-1|Fix tax|--step|Read").ok();
    as_b("note|x").error();
    as_b("start|B-2|Resize photos|--step|Measure|--parallel").ok();
    assert!(
        task(&sandbox, "next").error().contains("A-1, B-2; name the task to work on with --task")
    );
    assert!(as_b("next").ok().starts_with("Completed step: Measure"));
    assert!(as_b("--task|A-1|next").ok().starts_with("Completed step: Read"));
    as_b("done").ok();
    as_b("done").error();
    as_b("start|C-3|Crop|--parallel").ok();
}

#[test]
fn worktrees_see_each_others_tasks_and_keep_their_history() {
    let sandbox = with_worktrees();
    task(&sandbox, "start|M-1|Main").ok();
    task_in(&sandbox, "left", "start|OT-3|Fix tax").ok();
    task_in(&sandbox, "left", "start|OT-4|Crop|--parallel").ok();
    task_in(&sandbox, "left", "note|--task|OT-4|kept").ok();
    let path = |name| sandbox.root().join(name).canonicalize().unwrap().display().to_string();
    assert!(task_in(&sandbox, "right", "start|OT-3|Again").error().contains(&path("left")));
    assert!(task_in(&sandbox, "right", "start|M-1|Again").error().contains(&path(".")));

    let list = task_in(&sandbox, "right", "list|--json").json()["tasks"].take();
    let row = |n: usize| json!([list[n]["key"], list[n]["worktree"], list[n]["current"]]);
    let expected = json!([
        ["M-1", path("."), true],
        ["OT-3", path("left"), true],
        ["OT-4", path("left"), false]
    ]);
    assert_eq!(json!([row(0), row(1), row(2)]), expected);

    sandbox.git(&["worktree", "remove", "--force", "left"]);
    assert!(task_in(&sandbox, "right", "show|log|--task|OT-4").ok().ends_with("kept\n"));
    task_in(&sandbox, "right", "start|OT-3|Again").ok();
    std::fs::remove_dir_all(sandbox.root().join("right")).unwrap();
    task(&sandbox, "start|OT-3|Once more|--parallel").ok();
}

#[test]
fn of_worktrees_that_race_for_a_key_one_wins() {
    let sandbox = &with_worktrees();
    for round in 0..8 {
        let args = &format!("start|K-{round}|Race|--parallel");
        let mut codes = std::thread::scope(|scope| {
            let starts = [".", "left", "right"]
                .map(|name| scope.spawn(move || task_in(sandbox, name, args).code));
            starts.map(|start| start.join().unwrap())
        });
        codes.sort();
        assert_eq!(codes, [0, 2, 2]);
    }
}

#[test]
fn sixteen_processes_on_four_tasks_in_two_worktrees_lose_and_misplace_nothing() {
    let sandbox = &with_worktrees();
    let place = |writer: usize| (["left", "right"][writer % 2], format!("K-{}", writer % 4));
    for (worktree, key) in (0..4).map(place) {
        task_in(sandbox, worktree, &format!("start|{key}|Work|--parallel")).ok();
    }
    let write = |writer| {
        let (worktree, key) = place(writer);
        for n in 0..10 {
            let command = if n % 2 == 0 { "block" } else { "note" };
            task_in(sandbox, worktree, &format!("{command}|--task|{key}|update {writer}.{n}")).ok();
            if n == writer % 10 {
                task_in(sandbox, worktree, &format!("switch|{key}")).ok();
            }
        }
    };
    std::thread::scope(|scope| (0..16).for_each(|writer| _ = scope.spawn(move || write(writer))));

    let list = task(sandbox, "list|--json").json()["tasks"].take();
    assert_eq!(
        Vec::from_iter(
            list.as_array().unwrap().iter().map(|task| texts(&task["blockers"], "id").len())
        ),
        [20; 4]
    );
    // The second time, from the copies alone.
    for removed in [&[][..], &["left", "right"]] {
        removed.iter().for_each(|name| _ = sandbox.git(&["worktree", "remove", "--force", name]));
        for number in 0..4 {
            let log = task(sandbox, &format!("show|log|--task|K-{number}|--json")).json();
            let notes = texts(&log["context"]["session_notes"], "note");
            let mut found: Vec<_> = notes
                .iter()
                .filter_map(|note| note.split_once("update "))
                .map(|(_, id)| id.to_owned())
                .collect();
            found.sort();
            let writers = (number..16).step_by(4);
            let expected: BTreeSet<_> =
                writers.flat_map(|writer| (0..10).map(move |n| format!("{writer}.{n}"))).collect();
            assert_eq!(found, Vec::from_iter(expected));
        }
    }
}
