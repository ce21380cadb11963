use orienteer_tools::TokenCounter;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::json;

use crate::{Project, assert_has, every_call};

#[test]
fn every_reply_is_within_its_cap() {
    let config = ProptestConfig {
        cases: 30,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    };
    for counter in [TokenCounter::default(), TokenCounter::new(str::len)] {
        let project = Project::sample().with(|toolbox| toolbox.token_counter(counter.clone()));
        project.write(
            "knowledge/approaches/webhook-retries.md",
            format!("---\ntags: [payments, retries]\n---\n{}", "窯 retry 🏺 ".repeat(3_000)),
        );
        let inputs = (
            "((payments|retry|webhooks|login|窯の温度|🏺|\x1b|\n|[a-z]{1,40}) ){1,40}",
            prop_oneof![1..40usize, 40..900usize],
        );
        let result = TestRunner::new(config.clone()).run(&inputs, |(text, tokens)| {
            for (tool, mut arguments) in every_call(&text) {
                arguments["tokens"] = tokens.into();
                let reply = project.toolbox.call(tool, arguments).text;
                prop_assert!(counter.count(&reply) <= tokens, "{tool}: {reply}");
                prop_assert!(!reply.contains('\x1b'));
            }
            Ok(())
        });
        result.unwrap();
    }
}

#[test]
fn five_thousand_notes_give_a_bounded_reply_that_says_what_is_left_out() {
    let project = Project::empty();
    let notes: Vec<_> = (0..5_000)
        .map(|n| json!({"timestamp": "2026-03-02T08:00:00Z", "note": format!("firing {n}")}))
        .collect();
    project.write(".aid/context.json", json!({"session_notes": notes}).to_string());
    let reply = project.ok("read_task", json!({"view": "log"}));
    assert!(TokenCounter::default().count(&reply) <= 2_000);
    assert_has(&reply, &["firing 4999", "Left out"]);
}

#[test]
fn a_call_cannot_raise_the_hosts_limit() {
    let project = Project::sample().with(|toolbox| toolbox.max_tokens(60));
    let reply =
        project.ok("find_notes", json!({"query": "api payments postgres", "tokens": 9_000}));
    assert!(TokenCounter::default().count(&reply) <= 60);
    assert_has(&reply, &["more lines; narrow the query"]);
}

#[test]
fn a_brief_with_no_room_for_all_parts_keeps_the_first_and_names_the_rest() {
    let text = Project::sample().ok("brief", json!({"tokens": 70}));
    assert!(text.starts_with("## Where work stood\nTask: SHOP-124"), "{text}");
    assert!(text.ends_with("[cut: see code, find_notes, ask_vault]"), "{text}");
}
