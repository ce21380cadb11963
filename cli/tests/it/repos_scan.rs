//! `repos scan` and `repos owner`.

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

#[test]
fn check_writes_nothing_and_fails_until_a_scan_has_run() {
    let project = Sandbox::empty();
    assert!(project.run(&["repos", "scan"]).error().contains("discovery.root"));
    assert!(project.files().is_empty());

    project.write("kiln/app.js", "app.post('/firings', start)").write("till/package.json", "{");
    let before = project.files();
    let check = project.run(&["repos", "scan", "--check", "--json"]);
    assert_eq!((check.code, &check.json()["changed"], project.files()), (1, &json!(true), before));
    assert_eq!(check.json()["warnings"][0]["path"], "till/package.json");

    assert!(
        project.run(&["repos", "scan"]).ok().starts_with("added    kiln  JavaScript; 1 endpoint\n")
    );
    let scanned = project.files();
    assert_eq!(
        project.run(&["repos", "scan", "--check"]).ok(),
        "Scanned 2 repos: the registry is up to date.\n"
    );
    project.run(&["repos", "scan"]).ok();
    assert_eq!(project.files(), scanned);
    let routed = project.run(&["repos", "route", "--json", "who serves POST /firings?"]).json();
    assert_eq!(routed["candidates"][0]["name"], "kiln");
}

#[test]
fn owner_names_the_repo_the_teams_and_the_deciding_line() {
    let found =
        Sandbox::sample().run(&["repos", "owner", "--json", "services/payments/new.py"]).json();
    let line = json!({"file": "CODEOWNERS", "line": 7, "pattern": "/services/payments/", "owners": ["@payments-team"]});
    assert_eq!(
        (&found["repo"], &found["owners"]),
        (&json!("payments"), &json!(["@payments-team"]))
    );
    assert_eq!(found["decided_by"], json!([line]));
}

#[test]
fn owner_exits_with_1_for_an_unowned_path_and_2_for_one_outside() {
    let project = Sandbox::empty();
    project.write("CODEOWNERS", "* @all\n/out/\n").write("out/a", "");
    let unowned = project.run(&["repos", "owner", "out/b"]);
    assert_eq!(
        (unowned.code, &*unowned.stdout),
        (1, "out/b: no owner (repo out; CODEOWNERS:2 /out/)\n")
    );
    assert!(project.run(&["repos", "owner", "../a"]).error().contains("outside"));
}

#[test]
fn a_batch_answers_each_line_as_git_prints_it() {
    let project = Sandbox::empty();
    project.write("CODEOWNERS", "* @all\ncafé.md @cafe\n/gone/ @gone\n");
    let paths = "a.rs\r\n\n\"caf\\303\\251.md\"\n../a\ngone/\n";
    let output = project.run_with_input(&["repos", "owner", "--json", "--batch", "-"], paths).ok();
    let owners =
        output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["owners"].take());
    assert_eq!(owners.collect::<Value>(), json!([["@all"], [], ["@cafe"], [], ["@gone"]]));
}

#[test]
fn a_path_that_does_not_exist_starts_at_the_current_folder() {
    let project = Sandbox::empty();
    project.git(&["init"]);
    project.write("CODEOWNERS", "* @all\n/services/loans/ @loans\n");
    project.write("services/loans/src/renew.js", "").write("src/main.js", "");
    for path in
        ["./src/new.js", "src/new.js", "new.js", "../loans/a/b.js", "services/loans/gone.js"]
    {
        let found = {
            let mut command = project.command(&["repos", "owner", "--json", path]);
            Run::of(command.current_dir(project.root().join("services/loans")), "").json()
        };
        assert_eq!(found["owners"], json!(["@loans"]), "{path}");
    }
}
