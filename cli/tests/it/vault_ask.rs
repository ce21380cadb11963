//! `orienteer vault ask`.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const RETRIES: &str = "How many times is a failed webhook retried?";
const PAGE: &str = "wiki/architecture/payment-webhooks.md";

#[test]
fn an_answer_has_the_promised_keys_and_writes_nothing() {
    let project = Sandbox::sample();
    let before = project.files();
    for leads in ["ranked", "links"] {
        let answer = project.run(&["--json", "vault", "ask", "--leads", leads, RETRIES]).json();
        assert_eq!((&answer["status"], &answer["leads"][0]), (&json!("answered"), &json!(PAGE)));
        assert!(answer["answer"].as_str().unwrap().contains("6 times"));
        assert!((0.75..=1.0).contains(&answer["confidence"].as_f64().unwrap()));
        let reads = answer["reads"].as_array().unwrap();
        assert_eq!(
            answer["tokens"],
            reads.iter().map(|read| read["tokens"].as_u64().unwrap()).sum::<u64>()
        );
        assert_eq!(reads.last().unwrap()["stage"], "wiki");
        assert!(answer["passages"][0]["lines"][0].is_u64() && answer["needs"] == json!([]));
    }
    assert_eq!(project.files(), before);
}

#[test]
fn not_knowing_is_no_failure_but_having_no_pages_is() {
    assert!(
        Sandbox::sample()
            .run(&["vault", "ask", "Who insures the van?"])
            .ok()
            .contains("needs-deep-session")
    );
    assert!(Sandbox::empty().run(&["vault", "ask", RETRIES]).error().contains("vault init"));
}

#[test]
fn the_token_budget_comes_from_the_flag_or_the_settings() {
    let project = Sandbox::sample();
    project.write("orienteer.toml", "vault_tokens = 10");
    let tokens = |args: &[&str]| {
        project.run(&[&["--json", "vault", "ask", RETRIES], args].concat()).json()["tokens"]
            .as_u64()
    };
    assert!((1..=10).contains(&tokens(&[]).unwrap()));
    assert!((11..=40).contains(&tokens(&["--tokens", "40"]).unwrap()));
}

#[test]
fn a_batch_gives_each_line_what_it_would_get_alone() {
    let project = Sandbox::sample();
    let input = format!("\n{}", format!("{RETRIES}\r\n").repeat(12));
    let output = project.run_with_input(&["--json", "vault", "ask", "--batch", "-"], input).ok();
    let lines: Vec<Value> =
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines[0]["error"].is_string());
    assert_eq!(lines[1..], vec![project.run(&["--json", "vault", "ask", RETRIES]).json(); 12]);
}

#[test]
fn a_page_cannot_command_the_terminal() {
    let project = Sandbox::empty();
    project.write("kiln.md", "The kiln \u{1b}[2J cools slowly.");
    let output = project.run(&["vault", "ask", "--passages", "kiln cools"]).ok();
    assert!(output.contains("cools slowly") && !output.contains('\u{1b}'));
}

#[test]
fn reads_and_pages_come_from_the_flags_or_the_settings() {
    let project = Sandbox::empty();
    for cone in 1..=4 {
        project.write(format!("{cone}.md"), format!("Bisque goes to cone {cone}."));
    }
    let ask = |args: &[&str]| {
        project.run(&[&["--json", "vault", "ask", "bisque cone"], args].concat()).json()
    };
    let reads = |args: &[&str]| ask(args)["reads"].as_array().unwrap().len();
    assert_eq!([reads(&[]), reads(&["--pages", "4"]), reads(&["--reads", "1"])], [2, 4, 1]);
    assert!(ask(&[])["needs"][0].as_str().unwrap().contains("`3.md`"));
    project.write("orienteer.toml", "vault_pages = 4\nvault_reads = 3");
    assert_eq!([reads(&[]), reads(&["--pages", "1"])], [3, 1]);
}

#[test]
fn a_search_result_can_be_read_and_nothing_out_of_scope_can() {
    let project = Sandbox::sample();
    let found = project
        .run(&["--json", "vault", "search", RETRIES, "--limit", "1", "--path", "wiki/**"])
        .json();
    let [result] = &found["results"].as_array().unwrap()[..] else { panic!("{found}") };
    assert_eq!((&result["path"], &result["score"]), (&json!(PAGE), &json!(1.0)));
    let lines = format!("{}-{}", result["lines"][0], result["lines"][1]);
    assert!(project.run(&["vault", "read", PAGE, "--lines", &lines]).ok().contains("6 times"));
    project.write(".env", "KILN=hot");
    assert!(project.run(&["vault", "read", ".env"]).error().contains("not a page in scope"));
}
