use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

fn two_repos(folder: &str) -> Sandbox {
    let entry = |name| json!({"name": name, "path": format!("./{folder}{name}"), "owns": [name]});
    let sandbox = Sandbox::empty();
    let registry = json!({"version": 1, "repos": [entry("kilns"), entry("glazes")]});
    sandbox.write(".repo-orchestrator/registry.json", registry.to_string());
    sandbox
}

fn first(sandbox: &Sandbox, text: &str) -> Value {
    sandbox.run(&["repos", "route", "--json", text]).json()["candidates"][0]["name"].clone()
}

#[test]
fn route_has_the_documented_keys_and_changes_nothing() {
    let sandbox = Sandbox::sample();
    let before = sandbox.files();
    let run = sandbox.run(&[
        "repos",
        "route",
        "--scoring",
        "points",
        "which repo handles login?",
        "--json",
    ]);
    let (answer, owner) = (run.json(), &run.json()["candidates"][0]);
    assert_eq!(
        json!([answer["scoring"], answer["kind"], answer["verdict"]]),
        json!(["points", "which-repo", "owner"])
    );
    assert_eq!(
        json!([owner["name"], owner["score"], owner["owners"]]),
        json!(["auth", 2.0, ["@accounts-team"]])
    );
    assert_eq!(
        owner["evidence"][0],
        json!({"kind": "owns", "term": "login", "matched": "login", "points": 3.0})
    );
    assert_eq!((run.code, sandbox.files()), (0, before));
}

#[test]
fn no_owner_exits_with_1_and_points_without_a_registry_with_2() {
    let run = Sandbox::sample().run(&["--json", "repos", "route", "banana", "bread"]);
    assert_eq!((run.code, &run.json()["verdict"]), (1, &json!("none")));
    assert!(
        Sandbox::empty()
            .run(&["repos", "route", "--scoring", "points", "x"])
            .error()
            .contains("Run `orienteer repos scan` first")
    );
}

#[test]
fn the_model_comes_from_the_flag_then_the_settings() {
    let sandbox = two_repos("");
    let model = |flags: &[&str]| {
        sandbox.run(&[&["repos", "route", "--json", "kilns"], flags].concat()).json()["scoring"]
            .clone()
    };
    assert_eq!(model(&[]), "points");
    sandbox.write("orienteer.toml", "scoring = \"evidence\"\n");
    assert_eq!([model(&[]), model(&["--scoring", "points"])], ["evidence", "points"]);
    sandbox.write("orienteer.toml", "scoring = \"luck\"\n");
    assert!(
        sandbox.run(&["repos", "route", "kilns"]).error().contains("`luck` is not a scoring model")
    );
}

#[test]
fn a_batch_has_one_result_for_each_line() {
    let input = format!("kilns\r\n\r\n{}\r\nglazes", "x".repeat(70_000));
    let output =
        two_repos("").run_with_input(&["repos", "route", "--json", "--batch", "-"], input).ok();
    let results: Vec<Value> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let verdicts: Vec<_> = results.iter().map(|result| &result["verdict"]).collect();
    assert_eq!(verdicts, ["owner", "none", "none", "owner"]);
    assert_eq!(results[2]["warnings"][0]["line"], 3);
}

#[test]
fn learn_reads_a_file() {
    let sandbox = two_repos("");
    sandbox.write("t.jsonl", "{\"text\": \"Crazing on mugs\", \"owner\": \"glazes\"}\n");
    assert!(sandbox.run(&["repos", "learn", "t.jsonl"]).ok().starts_with("Learned 1 ticket "));
    assert_eq!(first(&sandbox, "crazing"), "glazes");
}

#[test]
fn learn_counts_as_skipped_the_bad_tickets_and_not_the_lines() {
    let (good, bad) = (json!({"text": "Crazing", "owner": "glazes"}), json!({"text": "Cracks"}));
    let list = json!([good, bad]);
    for file in [format!("{good}\n\n{bad}\n"), format!("{list}"), format!("{list:#}")] {
        let sandbox = two_repos("");
        let report = sandbox.write("t", &file).run(&["repos", "learn", "--json", "t"]).json();
        assert_eq!([&report["learned"], &report["skipped"]], [1, 1], "{file}");
    }
}

#[test]
fn learn_reads_a_monorepo_and_separate_clones() {
    for (folder, clones) in [("pk/", ["."; 2]), ("", ["kilns", "glazes"]), ("mono/", ["mono"; 2])] {
        let sandbox = two_repos(folder);
        let commits = [("kilns", "fix: the damper sticks (#4)"), ("glazes", "Stop the crazing")];
        for (clone, (repo, subject)) in clones.into_iter().zip(commits) {
            let file = format!("{folder}{repo}/é \"x\".txt");
            sandbox.write(&file, "");
            sandbox.git(&["-C", clone, "init"]);
            sandbox.git(&["-C", clone, "add", sandbox.root().join(file).to_str().unwrap()]);
            sandbox.git(&["-C", clone, "commit", "-m", subject]);
        }
        assert_eq!(sandbox.run(&["repos", "learn", "--git", "--json"]).json()["learned"], 2);
        assert_eq!([first(&sandbox, "damper"), first(&sandbox, "crazing")], ["kilns", "glazes"]);
    }
}

#[test]
fn learn_follows_a_moved_service_and_names_a_shallow_clone() {
    let sandbox = two_repos("pk/");
    let commit = |subject| {
        sandbox.git(&["add", "--all"]);
        sandbox.git(&["commit", "-m", subject]);
    };
    sandbox.git(&["init"]);
    commit("Initial commit");
    sandbox.write("ovens/damper.txt", "open");
    commit("The damper sticks");
    sandbox.write("ovens/flue.txt", "clear");
    commit("Sweep the flue");
    std::fs::create_dir_all(sandbox.root().join("pk/kilns")).unwrap();
    sandbox.git(&["mv", "ovens/damper.txt", "ovens/flue.txt", "pk/kilns"]);
    sandbox.write("pk/kilns/flue.txt", "edited on the way");
    sandbox.write("pk/glazes/notes.txt", "so that the move is no ticket");
    commit("Rename the ovens");

    sandbox.git(&["clone", "--no-local", "--depth=1", ".", "shallow"]);
    let root = sandbox.root().join("shallow");
    let shallow = sandbox.run(&["repos", "learn", "--git", "--root", root.to_str().unwrap()]);
    assert_eq!(shallow.code, 1);
    assert!(shallow.stderr.contains("git fetch --unshallow"), "{}", shallow.stderr);

    assert_eq!(sandbox.run(&["repos", "learn", "--git", "--json"]).json()["learned"], 2);
    assert_eq!([first(&sandbox, "damper"), first(&sandbox, "flue")], ["kilns"; 2]);
}

#[test]
fn worktrees_share_what_a_tracker_taught() {
    let sandbox = two_repos("");
    sandbox.git(&["init"]);
    sandbox.git(&["add", "--all"]);
    sandbox.git(&["commit", "-m", "Initial commit"]);
    sandbox.git(&["worktree", "add", "linked"]);
    let linked = sandbox.root().join("linked");
    let root = linked.to_str().unwrap();
    let csv = "Issue key,Summary,Component/s\nS-1,The damper sticks,Ovens\nS-2,Crazing,glazes";
    let learn = ["repos", "learn", "-", "--label", "Ovens=kilns", "--json", "--root", root];
    assert_eq!(sandbox.run_with_input(&learn, csv).json()["learned"], 2);
    let there = sandbox.run(&["repos", "route", "--json", "--root", root, "damper"]).json();
    assert_eq!([there["candidates"][0]["name"].clone(), first(&sandbox, "damper")], ["kilns"; 2]);
}

#[test]
fn a_batch_of_reports_keeps_their_lines_and_names_files() {
    let sandbox = Sandbox::empty();
    sandbox.write("kilns/damper.py", "def fire(): pass").write("glazes/mix.py", "def mix(): pass");
    sandbox.run(&["repos", "scan"]).ok();
    let report = json!({"text": "It hangs\n  File \"/app/damper.py\", line 1, in fire"});
    let args = ["repos", "route", "--batch", "-", "--jsonl", "--json"];
    let run = sandbox.run_with_input(&args, format!("oops\n{report}\n"));
    let lines: Vec<Value> = run.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!([&lines[0]["verdict"], &lines[1]["basis"]], ["none", "source"]);
    let file = json!({"path": "kilns/damper.py", "repo": "kilns", "line": 1, "why": "the failing frame", "reason": "frame"});
    assert_eq!(lines[1]["files"][0], file);
}

#[test]
fn learn_says_when_there_is_no_history() {
    let sandbox = two_repos("");
    sandbox.git(&["init"]);
    assert!(
        sandbox.run(&["repos", "learn", "--git"]).error().contains("no history for kilns, glazes")
    );
}

#[test]
fn impact_graph_and_check_run_on_the_sample() {
    let sandbox = Sandbox::sample();
    let affected =
        &sandbox.run(&["repos", "impact", "--json", "POST", "/login"]).json()["affected"][0];
    assert_eq!(
        json!([affected["name"], affected["chain"]]),
        json!(["gateway", ["POST /login", "auth", "gateway"]])
    );
    let unknown = sandbox.run(&["repos", "impact", "--json", "nothing"]);
    assert_eq!((unknown.code, &unknown.json()["affected"]), (1, &json!([])));
    assert!(sandbox.run(&["repos", "graph"]).ok().starts_with("flowchart LR\n"));
    assert!(sandbox.run(&["repos", "graph", "--format", "dot"]).ok().starts_with("digraph"));
    assert_eq!(sandbox.run(&["repos", "check"]).ok(), "Checked 6 repos: no problems.\n");
    sandbox.write("services/reviews/README.md", "# Reviews\n");
    assert_eq!(sandbox.run(&["repos", "check"]).code, 1);
}

#[test]
fn impact_stops_at_the_depth_that_is_asked_for() {
    let sandbox = Sandbox::sample();
    let count = |depth| {
        let run = sandbox.run(&["repos", "impact", "users", "--json", "--depth", depth]);
        run.json()["affected"].as_array().unwrap().len()
    };
    assert_eq!([count("1"), count("2")], [4, 5]);
}

#[test]
fn a_project_inside_a_monorepo_gets_the_owners_at_the_git_root() {
    let sandbox = Sandbox::empty();
    sandbox.git(&["init"]);
    sandbox.write(".github/CODEOWNERS", "* @all\n/shop/kiln/ @pots\n");
    sandbox.write("CODEOWNERS", "/shop/ @lab\n").write("shop/kiln/README.md", "# Kiln\n");
    let run = |args: &[&str]| {
        sandbox.run(&[&["--root", "shop", "repos"], args, &["--json"]].concat()).json()
    };
    for (settings, owner) in [("", "@pots"), ("codeowners = 'gitlab'", "@lab")] {
        sandbox.write("shop/orienteer.toml", settings);
        assert_eq!(run(&["owner", "kiln/a.rs"])["owners"], json!([owner]));
        assert_eq!(run(&["scan"])["repos"][0]["owner"]["team"], owner);
    }
}

#[test]
fn every_query_works_without_a_scan_and_writes_nothing() {
    let sandbox = Sandbox::empty();
    sandbox.write("kilns/app.js", "app.post('/firings', openDamper)");
    sandbox.write("glazes/mix.js", "fetch('http://kilns:80/firings')");
    let before = sandbox.files();
    assert_eq!(first(&sandbox, "POST /firings hangs"), "kilns");
    assert!(sandbox.run(&["repos", "impact", "POST /firings"]).ok().contains("glazes"));
    assert!(sandbox.run(&["repos", "graph"]).ok().contains("n1 --> n0"));
    assert_eq!(sandbox.files(), before);
}

#[test]
fn learn_passes_on_gits_own_remedy() {
    let sandbox = two_repos("");
    sandbox.git(&["init"]);
    let mut command = sandbox.command(&["repos", "learn", "--git"]);
    let error = Run::of(command.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1"), "").error();
    assert!(error.contains("git config --global --add safe.directory"), "{error}");
}
