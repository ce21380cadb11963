//! Whichever way git combines two contexts, the user's own task stays current.

use crate::sandbox::Sandbox;
use crate::task::task;

fn commit(sandbox: &Sandbox, commands: &[&str]) {
    commands.iter().for_each(|args| _ = task(sandbox, args).ok());
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-m", "work"]);
}

/// `main` has started THEM-1 since `mine`, which is checked out, branched off.
fn diverged() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(".gitattributes", ".aid/context.json merge=orienteer\n");
    sandbox.git(&["init"]);
    let driver = format!("'{}' task merge %O %A %B", env!("CARGO_BIN_EXE_orienteer"));
    sandbox.git(&["config", "merge.orienteer.driver", &driver]);
    commit(&sandbox, &["start|OLD-1|Old|--step|a|--step|b"]);
    sandbox.git(&["branch", "mine"]);
    commit(&sandbox, &["next", "start|THEM-1|Theirs|--step|t|--force"]);
    sandbox.git(&["switch", "mine"]);
    sandbox
}

#[track_caller]
fn assert_mine_is_current(sandbox: &Sandbox, way: &[&str]) {
    let shown = task(sandbox, "show|steps").ok();
    assert_eq!(shown, "Task: MINE-1 \"Mine\"\n[x] m\n[>] n (0%)\n", "{way:?}");
    assert!(task(sandbox, "switch|THEM-1").ok().contains("Step: t (0%)"), "{way:?}");
    assert!(task(sandbox, "switch|OLD-1").ok().contains("Step: b (0%)"), "{way:?}");
}

const START: &str = "start|MINE-1|Mine|--step|m|--step|n|--force";

#[test]
fn committed_work_stays_current() {
    for way in [
        &["merge", "main", "-m", "merge"][..],
        &["cherry-pick", "main"],
        &["rebase", "main"],
        &["rebase", "--apply", "main"],
        &["rebase", "--rebase-merges", "main"],
        &["pull", "--rebase", ".", "main"],
    ] {
        let sandbox = diverged();
        commit(&sandbox, &[START]);
        commit(&sandbox, &["next"]);
        sandbox.git(way);
        assert_mine_is_current(&sandbox, way);
    }
}

#[test]
fn stashed_work_stays_current() {
    for way in [
        &["stash", "merge main", "stash pop"][..],
        &["rebase --autostash main"],
        &["merge --autostash main"],
    ] {
        let sandbox = diverged();
        [START, "next"].iter().for_each(|args| _ = task(&sandbox, args).ok());
        sandbox.git(&["add", "."]);
        way.iter().for_each(|args| _ = sandbox.git(&Vec::from_iter(args.split(' '))));
        assert_mine_is_current(&sandbox, way);
    }
}
