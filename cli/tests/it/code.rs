use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

fn library() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write("src/renew.js", "export function renewLoan(loan) {\n  loan.due += 14;\n}\n");
    sandbox.write("src/desk.js", "function extend(loan) {\n  renewLoan(loan);\n}\n");
    sandbox.git(&["init"]);
    sandbox.git(&["add", "-A"]);
    sandbox.git(&["commit", "-m", "Let a loan be renewed for two weeks"]);
    sandbox
}

#[test]
fn a_search_needs_no_set_up_and_writes_nothing() {
    let sandbox = library();
    let before = sandbox.files();
    let found = sandbox
        .run_with_input(
            &["code", "search", "--json", "--limit", "1", "-"],
            "renewLoan\nA loan is renewed for weeks",
        )
        .json();
    assert_eq!(
        (&found["places"][0]["symbol"], &found["places"][0]["lines"][1]),
        (&"renewLoan".into(), &3.into())
    );
    assert_eq!(
        ["files", "places", "commits"].map(|key| found[key].as_array().unwrap().len()),
        [1; 3]
    );
    assert_eq!(sandbox.run(&["code", "search", "merino", "scarf"]).code, 1);
    for args in [&["brief", "renewLoan"][..], &["code", "outline"], &["code", "refs", "renewLoan"]]
    {
        assert!(sandbox.run(args).ok().contains("src/renew.js"), "{args:?}");
    }
    assert_eq!(sandbox.files(), before);
}

#[test]
fn a_batch_gives_one_line_for_each() {
    let input = "{\"text\": \"renewLoan\"}\n\nnot JSON\n{\"text\": \"extend\"}\n";
    let output = library()
        .run_with_input(&["code", "search", "--json", "--batch", "-", "--jsonl"], input)
        .ok();
    let lines =
        Vec::from_iter(output.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let firsts = Vec::from_iter(lines.iter().map(|line| line["files"][0]["path"].as_str()));
    assert_eq!(firsts, [Some("src/renew.js"), None, None, Some("src/desk.js")]);
    assert_eq!(lines[2]["warnings"][0]["line"], 3);
}

#[test]
fn paths_start_at_the_current_folder() {
    let sandbox = library();
    let run =
        |args: &[&str]| Run::of(sandbox.command(args).current_dir(sandbox.root().join("src")), "");
    assert_eq!(
        run(&["code", "outline", "desk.js"]).ok(),
        "src/desk.js\n  1-3 function extend(loan)\n"
    );
    assert_eq!(
        run(&["code", "impact", "--json", "renew.js"]).json()["users"][0]["symbol"],
        "extend"
    );
    for path in [".", "desk.js", "./desk.js", "../src", "*.js"] {
        assert!(run(&["code", "search", "--path", path, "extend"]).ok().contains("src/desk.js:"));
    }
    assert!(run(&["code", "search", "--path", "*.kt", "extend"]).error().contains("`*.kt`"));
    assert!(run(&["code", "outline", "none.js"]).error().contains("none.js"));
    assert_eq!(run(&["code", "impact"]).code, 1);
}

#[test]
fn repos_impact_hands_a_name_or_a_path_on() {
    let sandbox = library();
    for name in ["renewLoan", "src/renew.js"] {
        assert!(
            sandbox.run(&["repos", "impact", name]).ok().contains("src/desk.js:2 extend"),
            "{name}"
        );
    }
}
