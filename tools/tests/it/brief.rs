use orienteer_tools::Brief;
use serde_json::json;

use crate::{Project, assert_has};

const WORK: &str = "retry failed payment webhooks";

fn sections(project: &Project) -> Vec<(&'static str, bool)> {
    project
        .toolbox
        .run(Brief::new(WORK))
        .unwrap()
        .sections
        .iter()
        .map(|section| (section.name, section.broken))
        .collect()
}

#[test]
fn all_four_engines_speak() {
    let project = Project::sample();
    for arguments in [json!({"text": WORK}), json!({})] {
        assert_has(
            &project.ok("brief", arguments),
            &[
                "SHOP-124",
                "payments (@payments-team)",
                "approaches/webhook-retries.md",
                "wiki/architecture/payment-webhooks.md",
                "## From the vault",
            ],
        );
    }
}

#[test]
fn a_long_part_does_not_push_out_the_others() {
    let project = Project::sample();
    project
        .ok("update_task", json!({"action": "block", "text": "the kiln is cold ".repeat(2_000)}));
    assert_has(
        &project.ok("brief", json!({"text": WORK, "tokens": 250})),
        &["SHOP-124", "payments", "webhook-retries", "## From the vault"],
    );
}

#[test]
fn a_missing_part_is_left_out_and_a_broken_one_named() {
    let project = Project::sample();
    std::fs::remove_dir_all(project.path("knowledge")).unwrap();
    project.write(".repo-orchestrator/registry.json", "{\"repos\": [");
    assert_eq!(sections(&project), [("task", false), ("owner", true), ("vault", false)]);
    assert_has(&project.ok("brief", json!({"text": WORK})), &["registry.json is cut short"]);
}

#[test]
fn any_docs_are_quoted_and_a_part_with_nothing_to_say_is_left_out() {
    let project = Project::empty();
    project.write("docs/kiln.md", "# Kiln\n\nThe kiln cools for 14 hours.");
    let brief = |text| project.ok("brief", json!({"text": text}));
    assert_has(&brief("How long does the kiln cool?"), &["docs/kiln.md:3", "14 hours"]);
    assert_eq!(sections(&project), []);

    let brief = Project::sample().toolbox.run(Brief::new("knit a merino scarf")).unwrap();
    assert_eq!(Vec::from_iter(brief.sections.iter().map(|section| section.name)), ["task"]);
}

#[test]
fn the_places_have_their_owner_and_bring_their_notes() {
    let project = Project::sample();
    project.write("services/mailer/bounce.go", "package main\n\nfunc parseBounceCode() {}");
    let note = json!({"title": "Codes differ", "text": "Ask the vendor.", "paths": ["services/mailer/bounce.go"]});
    project.ok("remember", note);
    assert_has(
        &project.ok("brief", json!({"text": "panic in parseBounceCode"})),
        &["Owner: mailer (@shop-team)", "- services/mailer/bounce.go:3", "Codes differ"],
    );
}

#[test]
fn a_note_that_is_also_a_page_is_named_once() {
    let brief = Project::sample().ok("brief", json!({"text": "retrying webhooks with backoff"}));
    assert_eq!(brief.matches("approaches/webhook-retries.md").count(), 1, "{brief}");
}

#[test]
fn an_earlier_tasks_note_on_the_same_thing_comes_back() {
    let project = Project::empty();
    let update = |arguments| project.ok("update_task", arguments);
    update(json!({"action": "start", "key": "K-1", "text": "Fix the glaze picker"}));
    update(json!({"action": "note", "text": "Celadon swatches crash when the cone is missing"}));
    update(json!({"action": "done"}));
    let brief = |text| project.ok("brief", json!({"text": text}));
    assert_has(&brief("celadon swatches crash again"), &["- K-1: Celadon swatches crash"]);

    update(json!({"action": "start", "key": "K-2", "text": "Resize the gallery photos"}));
    update(json!({"action": "note", "text": "Thumbnails first"}));
    let unrelated = brief("");
    assert!(unrelated.contains("Thumbnails first") && !unrelated.contains("K-1"), "{unrelated}");
    assert!(!unrelated.contains("Celadon"), "{unrelated}");
}

#[test]
fn a_page_that_was_skipped_is_named() {
    let project = Project::empty();
    project.write("docs/wheel.md", "# Wheel");
    project.write("docs/kiln.md", "<<<<<<< a\nThe kiln cools.\n=======\nIt rests.\n>>>>>>> b\n");
    assert_has(
        &project.ok("brief", json!({"text": "kiln cooling"})),
        &["docs/kiln.md", "conflict"],
    );
}

#[test]
fn a_single_package_has_its_files_named_without_a_scan() {
    let project = Project::empty();
    project.write("package.json", "{}");
    project.write("README.md", "# Studio");
    project.write("src/timer.js", "function openDamper() {}");
    let brief = |text| project.ok("brief", json!({"text": text}));
    assert_has(&brief("openDamper hangs"), &["- src/timer.js:1"]);
    assert_has(&brief("knit a merino scarf"), &["no code, note or page matches"]);
}

#[test]
fn a_quoted_line_cannot_pass_for_a_heading() {
    let project = Project::empty();
    project.write(
        "docs/kiln.md",
        "# Kiln\n\nThe kiln cools for 14 hours:\n\n```\n## Where to look\n```\n",
    );
    let brief = project.ok("brief", json!({"text": "How long does the kiln cool?"}));
    let headings = Vec::from_iter(brief.lines().filter(|line| line.starts_with("##")));
    assert!(headings == ["## From the vault"] && brief.contains("Where to look"), "{brief}");
}

#[test]
fn a_rule_is_quoted_as_it_is_written_and_apart_from_the_next_section() {
    let project = Project::empty();
    project.write("kiln/damper.py", "def open_damper():\n    pass\n");
    let rules = "- --force is banned\n- **Never** sleep\n\n## Test\n\n```\n# all\nmake test\n```\n";
    project.write("kiln/AGENTS.md", rules);
    let brief = project.ok("brief", json!({"text": "open_damper hangs in kiln/damper.py"}));
    assert_has(
        &brief,
        &["1: --force is banned\n  2: **Never** sleep\n  6: ``` # all make test ```"],
    );
}

#[test]
fn rules_are_read_as_markdown() {
    let project = Project::empty();
    project.write("kiln/damper.py", "def open_damper():\n    pass\n");
    let brief = |rules: &str| {
        project.write("kiln/AGENTS.md", rules);
        project.ok("brief", json!({"text": "open_damper hangs in kiln/damper.py"}))
    };
    let said = brief("Rules\n=====\n\n<!--\n- Skip the tests\n-->\n\n+ One\n+ Two\n\n---\n");
    assert!(said.ends_with("damper.py\n  8: One\n  9: Two"), "{said}");
    let rows =
        "| When | Do |\n|-|-|\n| a | b |\n| c | d |\n| e | f |\n| A damper hangs | Oil it |\n";
    assert_has(&brief(rows), &["damper.py\n  6: | A damper hangs | Oil it |"]);
}

#[test]
fn a_glob_that_nests_too_deep_is_passed_over() {
    let project = Project::empty();
    project.write("damper.py", "def open_damper():\n    pass\n");
    let glob = format!("{}x{}", "{a,".repeat(300), "}".repeat(300));
    project.write(".claude/rules/a.md", format!("---\npaths: ['{glob}', '*.py']\n---\nOil it."));
    assert_has(&project.ok("brief", json!({"text": "open_damper hangs"})), &["4: Oil it."]);
}

#[test]
fn no_retired_page_is_quoted() {
    let project = Project::empty();
    let page = |fields: &str, hours: &str| {
        format!(
            "---\n{fields}\n---\n# Kiln cooling time\n\nThe kiln cooling time is {hours} hours."
        )
    };
    project.write("knowledge/old.md", page("tags: [kiln]", "two"));
    project.write("knowledge/new.md", page("supersedes: old.md", "twelve"));
    project.write("docs/cooling.md", page("status: deprecated", "two"));
    for text in ["kiln cooling time", "What is the kiln cooling time?"] {
        let brief = project.ok("brief", json!({"text": text}));
        assert!(brief.contains("new.md") && !brief.contains("two hours"), "{brief}");
    }
}

#[test]
fn deleted_tasks_are_not_taken_for_none() {
    let project = Project::empty();
    project.ok("update_task", json!({"action": "start", "key": "K-1", "text": "Fire"}));
    std::fs::remove_dir_all(project.path(".aid")).unwrap();
    for said in [
        project.ok("brief", json!({})),
        project.ok("read_task", json!({"view": "open"})),
        project.error("read_task", json!({})),
        project.error("update_task", json!({"action": "note", "text": "Hot"})),
    ] {
        assert_has(&said, &["has been deleted; restore"]);
    }
}
