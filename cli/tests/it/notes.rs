//! `orienteer notes`.

use std::fs;

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn reading_the_sample_changes_nothing() {
    let sandbox = Sandbox::sample();
    let before = sandbox.files();
    let notes = |args: &[&str]| sandbox.run(&[&["notes"], args].concat());

    assert_eq!(notes(&["index", "--check"]).ok(), "index.md is up to date.\n");
    assert!(notes(&["index"]).ok().starts_with("index.md is up to date."));
    let found = notes(&["find", "billing", "and", "twice", "--json"]).json();
    assert_eq!((&found["mode"], &found["total"]), (&json!("and"), &json!(1)));
    assert_eq!(found["resolved"], json!([{"alias": "billing", "tag": "payments"}]));
    assert_eq!(found["files"][0]["hints"], json!(["customer charged twice"]));
    assert_eq!(notes(&["find", "--live", "billing and twice", "--json"]).json(), found);
    assert!(notes(&["find", "idempotency", "--load", "1"]).ok().contains("unique violation"));

    let surfaced = notes(&["surface", "--json", "retrying failed payment webhooks"]).json();
    assert_eq!(surfaced["files"][0]["path"], "approaches/webhook-retries.md");
    assert_eq!(
        notes(&["list", "--json"]).json()["files"][0]["tags"],
        json!(["api", "pagination", "postgres"])
    );
    let health = notes(&["check", "--json"]);
    assert_eq!((health.code, &health.json()["findings"][0]["code"]), (1, &json!("stale")));
    assert_eq!(sandbox.files(), before);
}

#[test]
fn nothing_found_is_1_and_an_error_is_2() {
    let sandbox = Sandbox::sample();
    let miss = sandbox.run(&["notes", "find", "paymnts", "--json"]);
    assert_eq!((miss.code, &miss.json()["files"]), (1, &json!([])));
    assert_eq!(sandbox.run_with_input(&["notes", "surface", "-"], "hello").code, 1);
    assert!(sandbox.run(&["notes", "find", "AND"]).error().contains("Usage"));
    assert!(sandbox.run(&["notes", "find", "api", "--load", "9"]).error().contains("`9`"));
    assert!(sandbox.run(&["notes", "list", "--folder", "nowhere"]).error().contains("--folder"));
    sandbox.write("knowledge/guides/new.md", "");
    assert_eq!(sandbox.run(&["notes", "index", "--check"]).code, 1);
}

#[test]
fn a_note_that_is_newer_than_the_index_file_counts() {
    let note = |tags| format!("---\ntags: [{tags}]\n---\n# Firing");
    let (both, other) = (note("clay, kiln"), note("ash"));
    for (path, text, expected) in [
        ("c.md", &both, json!(["a.md", "c.md"])),
        ("b.md", &both, json!(["a.md", "b.md"])),
        ("a.md", &other, json!([])),
    ] {
        let sandbox = Sandbox::empty();
        sandbox.write("knowledge/a.md", &both).write("knowledge/b.md", &other);
        sandbox.run(&["notes", "index"]).ok();
        sandbox.write(format!("knowledge/{path}"), text);
        for command in ["find", "surface"] {
            let found = sandbox.run(&["notes", command, "clay", "kiln", "--json"]).json();
            let paths = found["files"].as_array().unwrap().iter().map(|file| file["path"].clone());
            assert_eq!(json!(Vec::from_iter(paths)), expected, "{command} after {path}");
        }
    }
}

#[test]
fn only_plain_text_is_limited_by_default() {
    let sandbox = Sandbox::empty();
    (0..30).for_each(|number| _ = sandbox.write(format!("knowledge/{number}.md"), "tags:: clay"));
    let find =
        |flags: &[&str]| sandbox.run(&[&["notes", "find", "--live", "clay"], flags].concat());
    assert!(find(&[]).ok().contains("… and 10 more"));
    assert!(find(&["--limit", "0"]).ok().contains("\n30. "));
    assert_eq!(find(&["--json"]).json()["files"].as_array().unwrap().len(), 30);
}

#[test]
fn the_folder_is_the_flags_else_the_projects_else_the_users() {
    let sandbox = Sandbox::empty();
    let first = |flags: &[&str]| {
        sandbox.run(&[&["notes", "list", "--json"], flags].concat()).json()["files"][0]["path"]
            .clone()
    };
    assert!(sandbox.run(&["notes", "find", "x"]).error().contains("aria-config.md"));

    let home = sandbox.home();
    ["Projects/knowledge", "kb/guides"]
        .iter()
        .for_each(|dir| fs::create_dir_all(home.join(dir)).unwrap());
    fs::write(home.join("Projects/knowledge/aria-config.md"), "---\nknowledge_folder: ~/kb\n---")
        .unwrap();
    fs::write(home.join("kb/guides/user.md"), "---\ntags: [x]\n---").unwrap();
    assert_eq!(first(&[]), "guides/user.md");
    assert!(sandbox.run(&["notes", "find", "x"]).ok().contains("1. guides/user.md"));

    sandbox.write("knowledge/project.md", "").write("wiki/set.md", "").write("other/flag.md", "");
    assert_eq!(first(&[]), "project.md");
    sandbox.write("orienteer.toml", "knowledge = \"wiki\"");
    assert_eq!(first(&[]), "set.md");
    assert_eq!(first(&["--folder", "other"]), "flag.md");
    sandbox.write("orienteer.toml", "knowledge = \"../home/kb\"");
    assert!(sandbox.run(&["notes", "list"]).error().contains("outside"));
}

#[test]
fn queries_read_the_notes_where_there_is_no_index_file() {
    let sandbox = Sandbox::empty();
    sandbox.write("knowledge/kiln.md", "---\ntags: [firing, glaze]\n---\n# The kiln");
    let ask = || {
        [["find", "firing"], ["surface", "glaze firing"]]
            .map(|[command, text]| sandbox.run(&["notes", command, text]).ok())
    };
    let without = ask();
    assert!(without.iter().all(|found| found.contains("kiln.md")), "{without:?}");
    sandbox.run(&["notes", "index"]).ok();
    assert_eq!(ask(), without);
}

#[test]
fn a_miss_in_the_index_file_reads_the_notes() {
    let sandbox = Sandbox::empty();
    sandbox.write("knowledge/a.md", "---\ntags: [theme]\n---\n# Detection breaks under tmux");
    sandbox.run(&["notes", "index"]).ok();
    sandbox.write("knowledge/b.md", "---\ntags: [pager]\n---\n# Less");
    assert!(sandbox.run(&["notes", "find", "pager"]).ok().contains("1. b.md"));

    let offer = sandbox.run(&["notes", "find", "tmux"]);
    assert!(offer.code == 1 && offer.stdout.contains("1. a.md"), "{offer:?}");
    let json = sandbox.run(&["notes", "find", "tmux", "--json"]).json();
    assert_eq!((&json["total"], &json["files"]), (&json!(0), &json!([])));
    assert_eq!(json["text_matches"][0]["path"], "a.md");

    let miss = sandbox.run(&["notes", "find", "kiln"]);
    assert!(miss.code == 1 && !miss.stdout.contains("notes index"), "{miss:?}");
}

#[test]
fn a_home_page_is_kept_and_the_offered_name_works() {
    let sandbox = Sandbox::empty();
    sandbox.write("knowledge/index.md", "# Home\n\nAbout #clay");
    assert!(sandbox.run(&["notes", "index"]).error().contains("--index-file tag-index.md"));
    sandbox.run(&["notes", "index", "--index-file", "tag-index.md", "--inline-tags"]).ok();
    let found = sandbox.run(&["notes", "find", "clay", "--index-file", "tag-index.md"]).ok();
    assert!(found.contains("1. index.md — Home [clay]"), "{found}");
}
