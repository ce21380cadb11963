//! The home folder is never taken for the project.

use std::fs;

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

const DIARY: &str = "---\ntags: [kiln]\n---\n# Kiln\n\nThe kiln cools for nine hours.\n";

fn at_home(sandbox: &Sandbox, dir: &str, args: &[&str]) -> Run {
    Run::of(sandbox.command(args).current_dir(sandbox.home().join(dir)), "")
}

#[test]
fn the_search_for_a_root_stops_below_home() {
    for marker in ["knowledge/a.md", ".git/HEAD", ".aid/context.json", "../orienteer.toml"] {
        let sandbox = Sandbox::empty();
        sandbox.write(format!("../home/{marker}"), "").write("../home/Documents/kiln.md", DIARY);
        sandbox.write("../home/code/new/README.md", "# New");
        at_home(&sandbox, "code/new", &["setup", "claude"]).ok();
        assert!(sandbox.home().join("code/new/.claude/settings.json").exists(), "{marker}");
        assert!(!sandbox.home().join(".claude").exists(), "{marker}");
        let brief = at_home(&sandbox, "code/new", &["brief", "How long does the kiln cool?"]);
        assert!(!brief.stdout.contains("nine hours"), "{marker}: {brief:?}");
    }
}

#[test]
fn home_itself_is_neither_walked_nor_written_unless_it_is_named() {
    let sandbox = Sandbox::empty();
    sandbox.write("../home/Documents/kiln.md", DIARY).write("../home/knowledge/kiln.md", DIARY);
    let ask = ["vault", "ask", "How long does the kiln cool?"];
    for dir in ["", ".."] {
        for args in [
            &ask[..],
            &["brief", "kiln"],
            &["doctor"],
            &["init"],
            &["repos", "scan"],
            &["setup", "claude"],
            &["task", "start", "K-1", "Fire it"],
            &["notes", "add", "--tag", "glaze", "--title", "Glaze", "Stir it first."],
        ] {
            assert!(at_home(&sandbox, dir, args).error().contains("with --root"), "{args:?}");
        }
    }
    let names = fs::read_dir(sandbox.home()).unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(names.filter(|name| name != ".cache").count(), 2);
    assert!(at_home(&sandbox, "", &["notes", "find", "--live", "kiln"]).ok().contains("kiln.md"));
    assert!(at_home(&sandbox, "", &[&ask[..], &["--root", "."]].concat()).ok().contains("nine"));
}

#[test]
fn a_file_written_outside_the_current_folder_is_named_in_full() {
    let sandbox = Sandbox::empty();
    sandbox.write(".git/HEAD", "").write("src/a.js", "");
    let run = Run::of(sandbox.command(&["init"]).current_dir(sandbox.root().join("src")), "");
    let file = sandbox.root().canonicalize().unwrap().join("orienteer.toml");
    assert!(run.ok().starts_with(&format!("Wrote {}\n", file.display())));
}

#[test]
fn a_file_that_is_not_there_is_named_from_the_current_folder() {
    let sandbox = Sandbox::empty();
    sandbox.write(".git/HEAD", "").write("CODEOWNERS", "* @all\n/services/loans/ @loans\n");
    sandbox.write("services/loans/src/renew.js", "").write("src/main.js", "");
    for (path, owner) in [
        ("./src/new.js", "@loans"),
        ("src/new.js", "@loans"),
        ("./src/main.js", "@loans"),
        ("../search/new.js", "@all"),
        ("src/main.js", "@all"),
        ("services/loans/new.js", "@loans"),
    ] {
        let mut command = sandbox.command(&["repos", "owner", "--json", path]);
        let run = Run::of(command.current_dir(sandbox.root().join("services/loans")), "");
        assert_eq!(run.json()["owners"], json!([owner]), "{path}");
    }
}
