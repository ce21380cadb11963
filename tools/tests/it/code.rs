use std::process::Command;

use orienteer_tools::{Brief, Git, Impact};
use serde_json::json;

use crate::{Project, assert_has};

const FINES: &str = "def late_fine(days):\n    return days\n";

fn commit(project: &Project, message: &str, date: &str) {
    for args in [&["init", "-q"][..], &["add", "-A"], &["commit", "-q", "-m", message]] {
        let mut git = Command::new("git");
        git.current_dir(project.path("")).args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
        ]);
        git.env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_COMMITTER_DATE", format!("{date}T12:00:00Z"));
        assert!(git.args(args).status().unwrap().success());
    }
}

fn library() -> Project {
    let project = Project::empty().with(|toolbox| toolbox.git(Git::new(Command::output)));
    project.write("pyproject.toml", "[project]\nname = \"library\"\n");
    project.write("CODEOWNERS", "* @everyone\n/src/money/ @money\n");
    project.write(
        "src/desk.py",
        "from money.fines import late_fine\n\ndef check_in(days):\n    return late_fine(days)\n",
    );
    project.write("tests/test_fines.py", "def test_late():\n    late_fine(1)\n");
    commit(&project, "Start", "2026-01-01");
    project.write("src/money/fines.py", FINES);
    commit(&project, "Round the late fine to whole cents", "2026-01-02");
    project
}

fn section(project: &Project, text: &str, name: &str) -> String {
    let sections = project.toolbox.run(Brief::new(text)).unwrap().sections;
    sections.into_iter().find(|it| it.name == name).map(|it| it.text).unwrap_or_default()
}

#[test]
fn a_brief_has_the_lines_the_test_the_owner_and_the_earlier_fix() {
    let (project, text) = (library(), "late_fine does not round to cents");
    let owner = section(&project, text, "owner");
    assert!(
        owner.starts_with(
            "- src/money/fines.py:1-2 late_fine: defines `late_fine`\n  1  def late_fine(days):\n"
        ),
        "{owner}"
    );
    assert_has(&owner, &["- tests/test_fines.py: ", "Owner: @money"]);
    assert!(!owner.contains("library"), "there is no repo to choose: {owner}");
    assert!(
        section(&project, text, "history")
            .ends_with(" 2026-01-02 Round the late fine to whole cents")
    );
}

#[test]
fn a_brief_names_the_rules_that_govern_its_places() {
    let project = library();
    let filler = "- Keep imports sorted.\n- Name branches plainly.\n- Squash before merging.\n";
    project.write("AGENTS.md", "Loaded at the start.");
    project
        .write("src/money/AGENTS.md", format!("# Money\n\n{filler}- Round a fine\n  only once.\n"));
    project.write("src/money/CLAUDE.md", "@AGENTS.md\n");
    project.write("web/AGENTS.md", "For other files.");
    project.write(".claude/rules/always.md", "Loaded at the start.");
    project
        .write(".claude/rules/py.md", "---\npaths:\n  - \"src/**/*.{py,pyi}\"\n---\nUse Decimal.");
    project.write(
        ".cursor/rules/py.mdc",
        "\u{feff}---\r\nglobs: *.ts, *.py\r\nalwaysApply: false\r\n---\r\nNo floats.\r\n",
    );
    project.write(
        ".github/instructions/a.instructions.md",
        "---\napplyTo: \"web/**,src/money/**\"\n---\nAsk audit.",
    );
    project.write(
        ".github/instructions/b.instructions.md",
        "---\napplyTo: \"*.py\"\n---\nOf the root alone.",
    );
    commit(&project, "Add", "2026-01-03");
    let expected = "- .claude/rules/py.md, for fines.py\n  5: Use Decimal.\n\
        - .cursor/rules/py.mdc, for fines.py\n  5: No floats.\n\
        - .github/instructions/a.instructions.md, for fines.py\n  4: Ask audit.\n\
        - src/money/AGENTS.md, for fines.py\n  6: Round a fine only once.";
    assert_eq!(section(&project, "late_fine does not round", "rules"), expected);
}

#[test]
fn a_note_says_when_its_files_have_changed_much() {
    let project = library();
    project.write("src/money/fines.py", format!("{FINES}{}", "x = 1\n".repeat(20)));
    project.write(
        "knowledge/fines.md",
        "---\ntags: [fines]\npaths: [src/money/fines.py]\n---\n# A late fine is in days\n",
    );
    commit(&project, "Write it down", "2026-01-03");
    for (lines, date, is_outdated) in
        [("x = 1\n".repeat(21), "2026-02-01", false), ("y = 2\n".repeat(20), "2026-02-02", true)]
    {
        project.write("src/money/fines.py", format!("{FINES}{lines}"));
        commit(&project, "Change", date);
        let notes = section(&project, "late_fine is wrong", "notes");
        assert_eq!(
            (notes.contains("fines.md"), notes.contains("out of date")),
            (true, is_outdated),
            "{notes}"
        );
    }
}

#[test]
fn one_tool_searches_outlines_and_lists_uses() {
    let project = library();
    let code = |arguments| project.ok("code", arguments);
    assert!(code(json!({"text": "check in", "path": "src/"})).contains("src/desk.py:3-4 check_in"));
    assert_has(
        &code(json!({"refs": "late_fine"})),
        &["src/desk.py:4 check_in: return late_fine(days)"],
    );
    assert_eq!(
        code(json!({"path": project.path("src/desk.py").canonicalize().unwrap()})),
        "src/desk.py\n  3-4 def check_in(days)"
    );
    assert!(code(json!({})).starts_with("src/money/fines.py\n  1-2 def late_fine(days)"));
}

#[test]
fn impact_joins_users_owners_and_notes() {
    let project = library();
    project.ok("remember", json!({"title": "Fines are in cents", "text": "Never euros.", "paths": ["src/money/fines.py"]}));
    commit(&project, "Write it down", "2026-01-03");
    project.write("src/money/fines.py", FINES.replace("return", "return 2 *"));
    let affected = project.toolbox.run(Impact::default()).unwrap();
    assert_eq!(Vec::from_iter(affected.owners.iter().map(|it| &*it.name)), ["@money", "@everyone"]);
    assert_has(
        &affected.to_string(),
        &[
            "src/desk.py:4 check_in: uses `late_fine`",
            "tests/test_fines.py",
            "CODEOWNERS:2",
            "Fines are in cents",
        ],
    );
    assert_has(
        &project.ok("route", json!({"impact": "src/money/fines.py"})),
        &["uses `late_fine`"],
    );
    assert_has(&project.ok("route", json!({"impact": "late_fine"})), &["src/desk.py:4 check_in"]);
}

#[test]
fn impact_names_the_repos_that_depend_on_a_touched_endpoint() {
    let project = Project::empty().with(|toolbox| toolbox.git(Git::new(Command::output)));
    let server = "function helper() {\n  return 1;\n}\n\napp.post('/loans/renew', (req, res) => {\n  res.send(14);\n});\n";
    project.write(
        "services/loans/package.json",
        r#"{"name": "loans", "dependencies": {"express": "5"}}"#,
    );
    project.write("services/loans/app.js", server);
    project.write("services/desk/package.json", r#"{"name": "desk"}"#);
    project.write(
        "services/desk/app.js",
        "fetch('http://loans:8080/loans/renew', { method: 'POST' });\n",
    );
    commit(&project, "Start", "2026-01-01");
    for (old, new, dependents) in [("return 1", "return 2", vec![]), ("14", "21", vec!["desk"])] {
        project.write("services/loans/app.js", server.replace(old, new));
        let repos = project.toolbox.run(Impact::default()).unwrap().repos;
        assert_eq!(Vec::from_iter(repos.iter().flat_map(|it| &it.dependents)), dependents);
    }
}

#[test]
fn the_hook_names_a_function_once_as_it_is_now() {
    let project = library();
    let said = |told: &[String]| {
        project
            .toolbox
            .mentions_for_prompt("why is late_fine off?", &told.iter().cloned().collect())
            .unwrap()
    };
    assert_has(&said(&[]).text, &["- src/money/fines.py:1-2 late_fine: defines `late_fine`"]);
    assert_eq!(said(&said(&[]).keys).text, "");
    std::fs::rename(project.path("src/money"), project.path("src/cash")).unwrap();
    project.write("orienteer.toml", "exclude = [\"desk.py\"]");
    assert_eq!(
        said(&[]).text.lines().skip(1).collect::<Vec<_>>(),
        ["- src/cash/fines.py:1-2 late_fine: defines `late_fine`"]
    );
}
