//! The prompt hook on an indexed project, beside a listing of its files.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{Corpus, tag};
use crate::measure::{Row, Setup, Target, process, race};

const REPOS: usize = 50;

/// Each prompt opens a conversation, so nothing has been said before and all that fits is named.
pub fn compare(setup: &Setup) -> Result<Vec<Row>> {
    let root = &setup.scratch;
    crate::scan::generate(root, REPOS)?;
    Corpus::new(2_000).write(&root.join("knowledge"))?;
    fs::write(root.join("service-7/src/refunds.js"), "export function settleRefundBatch() {}\n")?;
    process(setup.orienteer(root, &["notes", "index"]))();
    process(setup.orienteer(root, &["cache", "build"]))();

    let tags = [10, 100].map(tag).join(" and ");
    let cases = [
        (
            "The hook, whole process, 5,000 source files and 2,000 notes",
            format!("Why does settleRefundBatch fail for {tags}?"),
            "refunds.js",
        ),
        (
            "… for a prompt in plain words",
            format!("Please check how we handle {tags} on a slow day"),
            ".md",
        ),
    ];
    let mut conversations = 0;
    let mut rows = Vec::new();
    for (work, prompt, expected) in cases {
        let mut hook = || -> Result<()> {
            conversations += 1;
            let id = conversations.to_string();
            let event =
                json!({"hook_event_name": "UserPromptSubmit", "session_id": id, "prompt": prompt});
            let mut child = setup
                .orienteer(root, &["hook"])
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()?;
            child.stdin.take().context("no pipe")?.write_all(event.to_string().as_bytes())?;
            let said = String::from_utf8(child.wait_with_output()?.stdout)?;
            ensure!(said.contains(expected), "the hook did not name {expected}: {said}");
            Ok(())
        };
        let mut find = Command::new("find");
        find.arg(root).args(["-type", "f", "-printf", r"%s %T@\n"]);
        let times = race([&mut || hook().expect("the hook answers"), &mut process(find)]);
        rows.push(Row::time(work, "`find -printf`", times, Target::AtMost(1.5)));
    }
    Ok(rows)
}
