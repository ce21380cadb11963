use serde_json::json;

use crate::sandbox::{Run, Sandbox};

pub(crate) const NOTE: &str = "wiki/questions/cooling.md";
pub(crate) const ASKED: &str = "---\nstatus: pending\n---\n# How long does the kiln cool?\n";

/// A new vault with one page and one pending question.
pub(crate) fn vault() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("wiki/kiln.md", "# Kiln\n\nThe kiln cools for 14 hours.\n").write(NOTE, ASKED);
    assert!(sandbox.run(&["vault", "answer", NOTE]).error().contains("orienteer vault init"));
    assert!(sandbox.run(&["vault", "init"]).ok().contains("Created wiki/hot.md"));
    sandbox
}

#[test]
fn a_note_is_answered_once_from_any_folder() {
    let sandbox = vault();
    let mut command = sandbox.command(&["vault", "answer", NOTE]);
    let report = Run::of(command.current_dir(sandbox.root().join("memory")), "").ok();
    assert!(report.contains("**Status**: answered"), "{report}");
    assert!(
        sandbox.read(NOTE).contains("answered: 2026-03-02")
            && sandbox.read(NOTE).contains("14 hours")
    );

    let before = sandbox.files();
    let again = sandbox.run(&["vault", "answer", NOTE]).ok();
    assert_eq!(again, "Question already answered (status: answered)\n");
    let idle = sandbox.run(&["vault", "answer", "--pending"]);
    assert_eq!((idle.code, idle.stdout.as_str()), (1, "No pending questions found\n"));
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_dry_run_names_the_files_and_writes_none() {
    let sandbox = vault();
    let before = sandbox.files();
    for target in [NOTE, "--pending"] {
        let run = sandbox.run(&["vault", "answer", "--dry-run", "--json", target]);
        assert_eq!(run.json()["would_write"], json!(["wiki/index.md", NOTE]));
    }
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_batch_with_a_bad_note_answers_the_rest_and_exits_with_1() {
    let sandbox = vault();
    sandbox.write("wiki/questions/a.md", format!("{ASKED}```\nnever closed\n"));
    let run = sandbox.run(&["vault", "answer", "--pending", "--json"]);
    assert_eq!((run.code, &run.json()["questions"][0]["status"]), (1, &json!("answered")));
    assert_eq!(run.json()["failed"][0]["path"], "wiki/questions/a.md");
}
