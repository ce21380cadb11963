//! What all commands share, and those that join the four engines.

use std::process::Stdio;

use crate::sandbox::{Run, Sandbox};

#[test]
fn completions_name_the_commands() {
    assert!(Sandbox::empty().run(&["completions", "bash"]).ok().contains("handoff"));
}

#[test]
fn the_root_is_the_flag_then_the_variable_then_the_nearest_project() {
    let (sample, other) = (Sandbox::sample(), Sandbox::empty());
    let finds_task =
        |command: &mut std::process::Command| Run::of(command, "").stdout.contains("SHOP-124");
    assert!(finds_task(
        sample.command(&["task", "show"]).current_dir(sample.root().join("services/auth"))
    ));
    assert!(!finds_task(sample.command(&["task", "show"]).env("ORIENTEER_ROOT", other.root())));
    assert!(finds_task(
        other
            .command(&["task", "show", "--root"])
            .arg(sample.root())
            .env("ORIENTEER_ROOT", other.root())
    ));
    assert!(other.run(&["--root", "nowhere", "brief"]).error().contains("nowhere is not a folder"));
}

#[test]
fn the_users_own_folders_do_not_make_a_project() {
    let sandbox = Sandbox::empty();
    for folder in [".aid/feedback", "Projects/knowledge", "Projects/new"] {
        std::fs::create_dir_all(sandbox.home().join(folder)).unwrap();
    }
    let here = sandbox.home().join("Projects/new");
    Run::of(sandbox.command(&["task", "start", "K-1", "Fire"]).current_dir(&here), "").ok();
    assert!(here.join(".aid/context.json").exists());
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let sandbox = Sandbox::sample();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output =
        sandbox.command(&["notes", "list"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn no_file_can_command_the_terminal() {
    let sandbox = Sandbox::empty();
    sandbox.write(".aid/context.json", r#"{"current_task": {"key": "a\u001b[2J\u009bb"}}"#);
    for args in [&["task", "show"][..], &["task", "show", "--json"], &["brief"]] {
        assert!(!sandbox.run(args).ok().contains(['\x1b', '\u{9b}']), "{args:?}");
    }
    assert_eq!(
        sandbox.run(&["--json", "task", "show"]).json()["context"]["current_task"]["key"],
        "a\x1b[2J\u{9b}b"
    );
}

#[test]
fn brief_and_doctor_change_nothing() {
    let sandbox = Sandbox::sample();
    let before = sandbox.files();
    let brief =
        sandbox.run(&["brief", "--json", "--tokens", "300", "retry", "payment", "webhooks"]).json();
    assert_eq!(brief["sections"].as_array().unwrap().len(), 4);
    assert!(brief["tokens"].as_u64().unwrap() <= 300);
    assert_eq!(sandbox.run(&["doctor", "--json"]).json()["checks"][0]["name"], "notes");
    assert_eq!(sandbox.files(), before);
    assert_eq!(Sandbox::empty().run(&["brief", "kiln"]).code, 1);
}

#[test]
fn init_overwrites_nothing_and_doctor_reads_what_it_wrote() {
    let sandbox = Sandbox::empty();
    assert_eq!(sandbox.run(&["init"]).ok(), "Wrote orienteer.toml\nWrote .gitignore\n");
    assert_eq!(sandbox.run(&["doctor"]).ok(), "settings: ok\n");
    sandbox.write("orienteer.toml", "colour = 'red'\n");
    assert_eq!(sandbox.run(&["init"]).ok(), "The project is set up already.\n");
    assert_eq!(sandbox.run(&["doctor"]).code, 1);
}

#[test]
fn a_commands_flags_may_stand_before_it() {
    let sandbox = Sandbox::sample();
    let run = |line: &str| sandbox.run(&line.split(' ').collect::<Vec<_>>());
    let expected = run("notes find payments --folder knowledge --limit 1 --live --json").ok();
    for line in [
        "--folder knowledge --live --json --limit=1 notes find payments",
        "--json notes --limit 1 --live --folder knowledge find payments",
    ] {
        assert_eq!(run(line).ok(), expected);
    }
    assert!(run("--pending --dry-run vault answer").ok().contains("Dry run"));
    assert!(run("--folder knowledge task show").error().contains("--folder"));
}

#[test]
fn an_argument_with_a_leading_dash_and_white_space_is_a_text() {
    let sandbox = Sandbox::sample();
    let run = |line: &str| sandbox.run(&Vec::from_iter(line.split('|')));
    for command in ["brief", "code|search", "repos|route", "vault|ask", "notes|find"] {
        for text in ["--retry fails for payments", "-h for payments", "--color=always payments"] {
            let expected = run(&format!("{command}|--json|--|{text}")).json();
            assert_eq!(run(&format!("{command}|{text}|--json")).json(), expected, "{command}");
        }
        assert!(run(&format!("{command}|--retry fails|--jsno")).error().contains("'--jsno'"));
    }
    let start = "task|start|K-2|-n is lost|--force|--json|--description=a b|--step|--dry run";
    let context = run(start).json()["context"].take();
    assert_eq!(context["current_task"]["title"], "-n is lost");
    assert_eq!(context["current_task"]["description"], "a b");
    assert_eq!(context["current_step"]["name"], "--dry run");
    assert!(run("notes|for|-a b.md").error().contains("./PATH"));
}

#[test]
fn the_doctor_says_that_it_checked_a_project_of_pages_alone() {
    let sandbox = Sandbox::empty();
    let said = sandbox.write("README.md", "# Kiln").run(&["doctor"]).ok();
    assert!(said.starts_with("No problems found."), "{said}");
}

#[test]
fn a_clone_inside_a_scanned_workspace_is_told_where_the_registry_is() {
    let sandbox = Sandbox::sample();
    sandbox.write("services/auth/.git/HEAD", "");
    let mut command = sandbox.command(&["repos", "route", "--scoring", "points", "login"]);
    let run = Run::of(command.current_dir(sandbox.root().join("services/auth")), "");
    assert!(run.error().contains("has one; name that folder with --root"));
}
