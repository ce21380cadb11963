//! A quote is the whole unit that answers.

use vault_qa::{Memory, Status};

use crate::support::{ask_page, load};

#[track_caller]
fn quote(page: &str, question: &str) -> String {
    let answer = ask_page(page, question);
    assert_eq!(answer.status, Status::Answered, "{answer}");
    answer.text.split("\n\nQuoted").next().unwrap().replace("> ", "")
}

#[test]
fn a_sentence_comes_with_its_neighbour() {
    let page = "# Backups\n\nSnapshots are saved 5 minutes apart and kept for 7 days. You can change the default interval between snapshots under Settings.";
    assert!(quote(page, "What is the default interval between snapshots?").contains("5 minutes"));
}

#[test]
fn a_how_to_comes_with_all_its_steps_and_no_footnote() {
    let steps = "1. Dry the scraps.\n1. Slake them in water.\n1. Wedge the clay.";
    for page in [
        format!("# Studio\n\nTo reclaim clay:\n\n{steps}\n\nSweep up."),
        format!(
            "# Reclaim clay\n\nNothing is wasted.\n\n{steps}\n\n## Notes\n\nSweep up after you reclaim clay."
        ),
    ] {
        let quote = quote(&page, "How do I reclaim clay?");
        assert!(
            quote.ends_with("1. Dry the scraps.\n2. Slake them in water.\n3. Wedge the clay."),
            "{quote}"
        );
    }
}

#[test]
fn a_heading_is_the_topic_however_its_name_is_capitalised() {
    let page = "# Glazes\n\n## Order from ClayBank\n\n1. Sign in.\n2. Pay.\n\nAn order from ClayBank is late.";
    assert_eq!(quote(page, "how do I order from claybank"), "1. Sign in.\n2. Pay.");
}

#[test]
fn code_comes_whole_with_the_sentence_that_introduces_it() {
    let page = "Start the logger.\n\n```sh\ncd kiln\nlog --verbose\ntail out\n```\n\nSweep up.";
    for question in ["How do I start the logger?", "verbose log"] {
        assert_eq!(
            quote(page, question),
            "Start the logger.\n```\ncd kiln\nlog --verbose\ntail out\n```"
        );
    }
}

#[test]
fn a_command_in_a_sentence_comes_before_later_code() {
    let page = "# Clear the log\n\nTo clear the log, run `wipe`.\n\n## Size\n\nSee its size:\n\n```\ndu\n```";
    assert_eq!(quote(page, "How do I clear the log?"), "To clear the log, run `wipe`.");
}

#[test]
fn a_sentence_comes_with_the_list_that_completes_it() {
    let page = "Mugs are glazed in either of\n\n- celadon\n- tenmoku";
    assert!(quote(page, "What are mugs glazed in?").ends_with("- tenmoku"));
}

#[test]
fn a_bold_line_is_answered_by_what_follows_it() {
    let page = "**Fixing a crack**\n\nPaint vinegar slip into it.\n\nSweep up.";
    assert!(quote(page, "How do I fix a crack?").ends_with("slip into it."));
}

#[test]
fn an_echo_or_another_task_is_no_answer() {
    for (page, question) in [
        ("Sweep up.\n\n- Calibrate the kiln", "How do I calibrate the kiln?"),
        ("To vent the kiln, do one of these:\n\n# Wheel", "How do I vent the kiln?"),
        ("# Kiln\n\nLoad the kiln shelves from the bottom.", "How do I repair the kiln shelves?"),
    ] {
        assert_eq!(ask_page(page, question).status, Status::NeedsDeepSession, "{question}");
    }
}

#[test]
fn the_page_that_says_it_beats_the_page_that_is_named_for_the_topic() {
    let files = Memory::new()
        .with("kiln.md", "# Kiln\n\nThe kiln burns propane. The kiln stands in the yard.")
        .with("friday.md", "# Friday routine\n\nLock the door. The kiln cools for 14 hours.");
    let answer = load(files).ask("How long does the kiln cool?").unwrap();
    assert!(answer.status == Status::Answered && answer.text.contains("14 hours"), "{answer}");
}

#[test]
fn a_heading_that_is_the_question_is_answered_by_its_opening() {
    let page = "# Server\n\n## `coolingTimeout`\n\n<a id=\"cooling\"></a>\n\n- Default: `840`\n\n\
        Defines the cooling timeout in minutes.\n\n## Fuel\n\nIt burns propane.";
    let quote = quote(page, "What is the default cooling timeout?");
    assert!(quote.starts_with("- Default: `840`") && quote.ends_with("in minutes."), "{quote}");
}

#[test]
fn an_identifier_that_is_asked_about_is_in_the_quote_or_above_it() {
    let page = "# Tokens\n\n`KILN_TOKEN` signs in to a studio kiln.\n\n\
        ## `--dry-run`\n\nNothing is fired.\n\n## Fuel\n\n`burner.max_flow` limits the gas.";
    for (question, status) in [
        ("What does KILN_STUDIO_TOKEN do?", Status::NeedsDeepSession),
        ("What does KILN_TOKEN do?", Status::Answered),
        ("What does --run-dry do?", Status::NeedsDeepSession),
        ("What does --dry-run do?", Status::Answered),
        ("What does max_gas limit?", Status::NeedsDeepSession),
    ] {
        assert_eq!(ask_page(page, question).status, status, "{question}");
    }
}
