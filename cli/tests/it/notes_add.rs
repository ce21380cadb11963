//! `orienteer notes add` and `notes for`, and the user's own folder.

use std::fs;

use serde_json::json;

use crate::sandbox::Sandbox;

fn with_users_folder(sandbox: &Sandbox) -> std::path::PathBuf {
    let folder = sandbox.home().join("kb");
    fs::create_dir_all(folder.join("guides")).unwrap();
    fs::create_dir_all(sandbox.home().join(".claude")).unwrap();
    fs::write(folder.join("guides/mine.md"), "---\ntags: [clay, kiln]\n---\n# Mine").unwrap();
    let config =
        format!("---\nknowledge_folder: {}\ncritical_paths: **/auth/*\n---\n", folder.display());
    fs::write(sandbox.home().join(".claude/aria-knowledge.local.md"), config).unwrap();
    folder
}

#[test]
fn a_note_comes_back_for_its_files_until_they_are_gone() {
    let sandbox = Sandbox::empty();
    sandbox.write("src/kiln/timer.rs", "");
    let args =
        ["notes", "add", "--title", "Timers drift", "--tag", "kiln", "--path", "src/kiln/**"];
    let added = sandbox.run(&[&args[..], &["- Use the clock.", "--json"]].concat()).json();
    assert_eq!((&added["path"], &added["added"]), (&json!("timers-drift.md"), &json!(true)));
    assert_eq!(sandbox.run(&["notes", "index", "--check"]).code, 0);
    assert_eq!(sandbox.run(&["notes", "check"]).ok(), "No problems found.\n");

    let about = sandbox.run(&["notes", "for", "./src/kiln/new.rs", "--json"]).json();
    assert_eq!(about["files"][0]["link"]["pattern"], "src/kiln/**");
    assert_eq!(sandbox.run(&["notes", "for", "src/wheel.rs"]).code, 1);

    fs::remove_dir_all(sandbox.root().join("src/kiln")).unwrap();
    let finding = &sandbox.run(&["notes", "check", "--json"]).json()["findings"][0];
    assert_eq!((&finding["code"], &finding["path"]), (&json!("dead-path"), &added["path"]));
}

#[test]
fn the_users_folder_is_written_only_when_it_is_named() {
    let sandbox = Sandbox::empty();
    let folder = with_users_folder(&sandbox);
    assert!(sandbox.run(&["notes", "find", "--live", "clay"]).ok().contains("guides/mine.md"));
    let named = ["notes", "add", "--folder", folder.to_str().unwrap(), "--title", "One", "-"];
    sandbox.run_with_input(&named, "Text.").ok();
    assert!(folder.join("guides/one.md").exists() && !sandbox.root().join("knowledge").exists());
    assert!(sandbox.run(&["notes", "find", "--live", "clay"]).ok().contains("guides/mine.md"));

    let reply = sandbox.run(&["notes", "add", "--title", "Two", "Text."]).ok();
    assert!(reply.contains("kb is no longer searched"), "{reply}");
    assert!(sandbox.read("knowledge/two.md").ends_with("# Two\n\nText.\n"));
    assert_eq!(fs::read_dir(folder.join("guides")).unwrap().count(), 2);
}

#[test]
fn the_hook_serves_the_users_notes_once_the_project_is_set_up() {
    let sandbox = Sandbox::empty();
    with_users_folder(&sandbox);
    let event = json!({"hook_event_name": "UserPromptSubmit", "prompt": "why does clay crack in the kiln?"});
    let hook = || sandbox.run_with_input(&["hook"], event.to_string()).ok();
    assert_eq!(hook(), "");
    sandbox.run(&["setup", "claude"]).ok();
    assert!(hook().contains("guides/mine.md"));
}

#[test]
fn a_team_shared_note_loads_only_from_a_granted_folder() {
    let sandbox = Sandbox::empty();
    let other = sandbox.home().join("Projects/shop");
    fs::create_dir_all(other.join("_project-knowledge")).unwrap();
    fs::write(other.join("_project-knowledge/a.md"), "Glaze twice.").unwrap();
    let index =
        "## Team-Shared Tag Index\n### glaze\n- ~/Projects/shop/_project-knowledge/a.md — A";
    sandbox.write("knowledge/index.md", index);
    let load = ["notes", "find", "glaze", "--load", "all"];
    let refused = sandbox.run(&load);
    assert!(refused.stdout.contains("(team-shared)") && !refused.stdout.contains("twice"));
    assert!(refused.stderr.contains("--allow-root"), "{}", refused.stderr);
    let granted = sandbox.run(&[&load[..], &["--allow-root", other.to_str().unwrap()]].concat());
    assert!(granted.ok().contains("Glaze twice."));
}

#[test]
fn parallel_writers_lose_nothing_and_repeat_nothing() {
    let sandbox = Sandbox::empty();
    std::thread::scope(|scope| {
        for number in [1, 2, 3, 1, 2, 3] {
            let (sandbox, text) = (&sandbox, format!("Lesson {number}."));
            scope.spawn(move || sandbox.run(&["notes", "add", "--title", "Same", &text]).ok());
        }
    });
    let listed = sandbox.run(&["notes", "list", "--json"]).json();
    assert_eq!(listed["files"].as_array().unwrap().len(), 3);
    assert_eq!(sandbox.run(&["notes", "index", "--check"]).code, 0);
}
