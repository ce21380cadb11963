//! Searching pages and reading them.

use serde_json::json;

use crate::Project;

#[test]
fn what_a_search_names_can_be_read() {
    let project = Project::sample();
    let found =
        project.ok("search", json!({"text": "webhook retries", "path": "wiki", "limit": 1}));
    let place = found.split([' ', '\n']).next().unwrap();
    assert!(place.starts_with("wiki/architecture/payment-webhooks.md:"), "{found}");
    let read = project.ok("search", json!({"path": place}));
    assert!(read.contains(found.lines().nth(1).unwrap()), "{read}");
}

#[test]
fn a_long_page_is_read_in_parts_that_leave_nothing_out() {
    let project = Project::empty();
    let lines: Vec<_> = (1..=60).map(|n| format!("Firing {n} went well.")).collect();
    project.write("log.md", lines.join("\n"));
    let (mut read, mut next) = (Vec::new(), Some("1-".to_owned()));
    while let Some(range) = next {
        let reply = project.ok("search", json!({"path": "log.md", "lines": range, "tokens": 150}));
        read.extend(reply.lines().filter(|line| line.starts_with("Firing")).map(str::to_owned));
        next = reply.split('"').nth(1).map(str::to_owned);
    }
    assert_eq!(read, lines);
}

#[test]
fn the_settings_decide_the_scope_and_give_synonyms() {
    let project = Project::empty();
    project.write("kiln.md", "The kiln cools for 14 hours.");
    project.write("private.md", "The kiln cost a fortune.");
    for synonyms in [r#"[["oven", "kiln"]]"#, r#"{ oven = "kiln" }"#, r#"{ kiln = ["oven"] }"#] {
        project.write("orienteer.toml", format!("exclude = ['private.md']\nsynonyms = {synonyms}"));
        let found = project.ok("search", json!({"text": "oven"}));
        assert!(found.contains("14 hours") && !found.contains("fortune"), "{found}");
    }
    for path in ["private.md", "orienteer.toml", "../main/kiln.md"] {
        assert!(project.toolbox.call("search", json!({"path": path})).is_error, "{path}");
    }
}
