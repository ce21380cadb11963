use orienteer::tools::Brief;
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
fn a_readme_is_not_a_vault() {
    let project = Project::empty();
    project.write("README.md", WORK);
    assert_eq!(sections(&project), []);
}
