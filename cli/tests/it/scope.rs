//! One scope for every command.

use crate::sandbox::{Run, Sandbox};

const NOTE: &str = "---\ntags: [shipping]\n---\n# Shipping\n\nStandard shipping costs 4 euros.\n";

fn run_in(sandbox: &Sandbox, dir: &str, args: &[&str]) -> Run {
    Run::of(sandbox.command(args).current_dir(sandbox.root().join(dir)), "")
}

#[test]
fn what_git_ignores_by_any_means_stays_out_of_committed_files() {
    let sandbox = Sandbox::empty();
    sandbox.git(&["init", "-q"]);
    sandbox.git(&["init", "-q", "pay"]);
    sandbox.git(&["config", "--global", "core.excludesFile", "~/my rules"]);
    std::fs::write(sandbox.home().join("my rules"), "mine.md\n").unwrap();
    sandbox.write(".git/info/exclude", "pay/\nknowledge/\nscratch.md\n");
    sandbox.write("pay/.git/info/exclude", "scratch.md\n");
    for folder in ["pay", "till", "knowledge"] {
        sandbox.write(format!("{folder}/README.md"), NOTE);
        for name in ["scratch.md", "mine.md"] {
            let text = "---\ntags: [xyzzy]\n---\n# Xyzzy\n\nThe word is xyzzy.\n";
            sandbox.write(format!("{folder}/{name}"), text);
        }
    }
    sandbox.run(&["repos", "scan"]).ok();
    sandbox.run(&["notes", "index"]).ok();
    for (path, bytes) in sandbox.files() {
        let is_input = path.ends_with("scratch.md") || path.ends_with("mine.md");
        assert_eq!(String::from_utf8_lossy(&bytes).contains("xyzzy"), is_input, "{path:?}");
    }
    assert!(sandbox.read("knowledge/index.md").contains("shipping"));
    assert!(sandbox.read(".repo-orchestrator/registry.json").contains("\"pay\""));
    for command in [&["vault", "ask"][..], &["brief"]] {
        let reply = sandbox.run(&[command, &["What is the word xyzzy?"]].concat()).stdout;
        assert!(!reply.contains("The word is"), "{reply}");
    }
}

#[test]
fn a_page_out_of_scope_is_neither_an_answer_nor_a_note() {
    for (file, settings, page, reason) in [
        (
            ".obsidian/app.json",
            r#"{"userIgnoreFilters":["Archive/"]}"#,
            "Archive/",
            "editor-excluded",
        ),
        (".obsidian/templates.json", r#"{"folder":"Templates"}"#, "Templates/", "template"),
        ("logseq/config.edn", "{}", "logseq/bak/pages/", "backup"),
        ("orienteer.toml", "exclude = 'old/'", "old/", "excluded"),
        ("orienteer.toml", "include = ['/Shop.md']", "old/", "not-included"),
        ("go.mod", "", "vendor/", "vendored"),
    ] {
        let sandbox = Sandbox::empty();
        sandbox.write(file, settings).write(format!("{page}Shipping.md"), NOTE);
        sandbox.write("Shop.md", "---\ntags: [shipping]\n---\nWe now charge 7 euros for shipping.");
        let answer = sandbox.run(&["vault", "ask", "What does standard shipping cost?"]).stdout;
        assert!(answer.contains("Shop.md") && !answer.contains("4 euros"), "{answer}");
        let notes = sandbox.run(&["notes", "find", "--folder", ".", "--live", "shipping"]).ok();
        assert!(notes.contains("Shop.md") && !notes.contains("Shipping.md"), "{notes}");
        let scope = &sandbox.run(&["doctor", "--json"]).json()["scope"];
        assert_eq!(scope["pages"], 1);
        assert!(scope["left_out"].as_array().unwrap().iter().any(|it| it["reason"] == reason));
    }
}

#[test]
fn a_projects_patterns_reach_its_own_knowledge_folder_and_no_other() {
    let sandbox = Sandbox::empty();
    sandbox.write("orienteer.toml", "exclude = ['/knowledge/old.md', 'private.md']");
    sandbox.write("knowledge/old.md", NOTE).write("knowledge/new.md", NOTE);
    sandbox.write("../home/private.md", NOTE);
    let find = |flags: &[&str]| {
        sandbox.run(&[&["notes", "find", "--live", "shipping"], flags].concat()).ok()
    };
    for flags in [&[][..], &["--folder", "knowledge"]] {
        assert!(find(flags).contains("new.md") && !find(flags).contains("old.md"));
    }
    assert!(find(&["--folder", "../home"]).contains("private.md"));
}

#[test]
fn broken_editor_settings_cost_a_warning() {
    let sandbox = Sandbox::empty();
    sandbox.write(".obsidian/app.json", "{\"userIgnore").write("Shipping.md", NOTE);
    let run = sandbox.run(&["vault", "ask", "What does standard shipping cost?"]);
    assert!(run.stdout.contains("4 euros") && run.stderr.contains(".obsidian/app.json"), "{run:?}");
    assert_eq!(sandbox.run(&["doctor"]).code, 1);
}

#[test]
fn a_vault_is_a_root_unless_a_folder_above_has_our_files() {
    let sandbox = Sandbox::empty();
    sandbox.write(".git/HEAD", "").write("de/Versand.md", NOTE);
    sandbox.write("en/.obsidian/app.json", "{}").write("en/a/Shipping.md", NOTE);
    let pages =
        || run_in(&sandbox, "en/a", &["doctor", "--json"]).json()["scope"]["folders"].clone();
    assert_eq!(pages(), serde_json::json!({"a": 1}));
    sandbox.write("orienteer.toml", "");
    assert_eq!(pages(), serde_json::json!({"de": 1, "en": 1}));
}

#[test]
fn a_submodule_finds_its_parents_files_and_a_worktree_does_not() {
    let sandbox = Sandbox::empty();
    sandbox
        .write(".git/HEAD", "")
        .write(".gitmodules", "[submodule \"b\"]\n\tpath = libs/billing\n");
    sandbox.write("libs/billing/.git", "gitdir: ../../.git/modules/b\n");
    sandbox.write("trees/fix/.git", "gitdir: ../../.git/worktrees/fix\n");
    sandbox.run(&["task", "start", "K-1", "Fix invoices"]).ok();
    let show = |dir| run_in(&sandbox, dir, &["task", "show"]).stdout;
    assert!(show("libs/billing").contains("Fix invoices"));
    assert!(!show("trees/fix").contains("Fix invoices"));
}
