//! Questions in other words than the page's: dates, versions, misspellings, synonyms, retrievers.

use std::sync::Arc;

use vault_qa::{
    Answer, Budget, Corpus, Hit, Hits, Memory, Options, Question, Retriever, RetrieverError,
    Status, Vault,
};

use crate::support::{load, paths_read, studio};

/// The answer, which is the same from an index and from a scan.
fn ask(files: &Memory, options: Options, question: impl Into<Question> + Clone) -> Answer {
    let ask = |preload| {
        let vault = Vault::load(files.clone(), &options.clone().preload(preload)).unwrap();
        vault.ask(question.clone()).unwrap()
    };
    assert_eq!(ask(true), ask(false));
    ask(true)
}

#[track_caller]
fn assert_answers(files: &Memory, question: &str, expected: Option<&str>) {
    let answer = ask(files, Options::new(), question);
    assert_eq!(answer.status == Status::Answered, expected.is_some(), "{question}\n{answer}");
    assert!(answer.text.contains(expected.unwrap_or("")), "{question}\n{answer}");
}

#[test]
fn a_version_matches_whole() {
    for text in [
        "# Releases\n\n## 2.1.4\n\nFixed the glaze picker.\n\n## 2.4.1\n\nFixed the basket total.",
        "- v2.1.4: Fixed the glaze picker.\n- v2.4.1: Fixed the basket total.",
    ] {
        let files = Memory::new().with("CHANGES.md", text);
        assert_answers(&files, "What was fixed in v2.4.1?", Some("basket total"));
        assert_answers(&files, "What was fixed in 2.1.4?", Some("glaze picker"));
        for absent in ["2.4.2", "v2.4", "2.4.10", "2.4.1-rc.1"] {
            assert_answers(&files, &format!("What was fixed in {absent}?"), None);
        }
    }
    let files = Memory::new()
        .with("release-1.2.0.md", "Added the glaze picker.")
        .with("release-1.20.0.md", "Added gift wrapping.");
    assert_answers(&files, "What was added in v1.2?", Some("glaze picker"));
}

#[test]
fn a_date_matches_whole_in_any_spelling() {
    for name in ["2026-02-05", "2026_02_05", "2026/02/05", "Feb 5th, 2026", "20260205-kiln"] {
        let files = Memory::new()
            .with("Daily/2026-01-05.md", "Fired the blue mugs.")
            .with(format!("Daily/{name}.md"), "Fired the white plates.");
        for date in ["February 5th, 2026", "5 Feb 2026", "2026-02-05", "February 5"] {
            assert_answers(&files, &format!("What was fired on {date}?"), Some("white plates"));
        }
        for date in ["2026-05-01", "February 5th, 2025", "6 February 2026", "March 2026"] {
            assert_answers(&files, &format!("What was fired on {date}?"), None);
        }
    }
    let log = "On 5 January 2026 we fired mugs.\n\nOn 1 May 2026 we fired plates.";
    assert_answers(
        &Memory::new().with("log.md", log),
        "What was fired on 2026-05-01?",
        Some("plates"),
    );
}

#[test]
fn pages_that_say_the_same_agree() {
    let files = Memory::new().with("a.md", "# Limits\n\nThe upload limit is 50 MB.");
    for (other, expected) in [
        ("# Limits\n\nThe upload limit is 50 MB.", Some("50 MB")),
        ("# Limits\n\nUploads are limited to 50 MB.", Some("50 MB")),
        ("# Limits\n\nThe upload limit is 20 MB.", None),
        ("# Limits\n\nThe upload limit is 50 GB.", None),
        ("# Limits\n\nThe upload limit is not 50 MB.", None),
    ] {
        files.insert("b.md", other);
        assert_answers(&files, "What is the upload limit?", expected);
    }
}

#[test]
fn a_misspelt_word_is_corrected_and_that_is_said() {
    for (question, written, corrected, words) in [
        ("How long does the klin cool?", "klin", "kiln", "14 hours"),
        ("Where is the spare thermocuple?", "thermocuple", "thermocouple", "blue drawer"),
        ("When do we grease the whel bearing?", "whel", "wheel", "autumn"),
        ("Where does tenmaku get its black?", "tenmaku", "tenmoku", "iron oxide"),
    ] {
        let answer = ask(&studio(), Options::new(), question);
        assert_eq!(answer.status, Status::Answered, "{answer}");
        assert!(answer.text.contains(words), "{answer}");
        let correction = &answer.corrections[0];
        assert_eq!((&*correction.written, &*correction.corrected), (written, corrected));
        assert!(answer.to_string().contains(&correction.to_string()));
    }
    // These are words of their own, one letter from "black" and "cool".
    for question in ["Where is the block?", "Where is the coal?"] {
        assert_eq!(ask(&studio(), Options::new(), question).corrections, []);
    }
}

#[test]
fn a_teams_synonyms_work_both_ways_and_as_phrases() {
    let files = studio()
        .with("docs/a.md", "A pull request needs two approvals.")
        .with("docs/b.md", "Pull the handle, then request a hand.")
        .with("docs/c.md", "The WIP shelf is by the door.");
    let options = || {
        let options = Options::new().synonyms(["oven", "kiln"]).synonyms(["PR", "pull request"]);
        options.synonyms(["WIP", "work in progress"])
    };
    assert_eq!(ask(&files, Options::new(), "PRs").leads, [""; 0]);
    assert_eq!(ask(&files, options(), "PRs").leads, ["docs/a.md"]);
    assert_eq!(ask(&Memory::new().with("a.md", "Two GPUs."), options(), "GPU").leads, ["a.md"]);
    for (question, words) in [
        ("How long does the oven cool?", "14 hours"),
        ("How many approvals does a PR need?", "two"),
        ("Where is the work in progress shelf?", "door"),
    ] {
        let answer = ask(&files, options(), question);
        assert!(answer.status == Status::Answered && answer.text.contains(words), "{answer}");
    }
}

#[test]
fn a_hosts_hits_join_the_ranking_within_scope_and_budget() {
    let files = studio().with(".private/oven.md", "Hidden.");
    for scale in [1e-3, 1.0, 1e30] {
        let hits = [
            Hit::new(".private/oven.md", 9.0 * scale),
            Hit::new("wiki/kiln.md", 3.0 * scale).lines(7, 7),
            Hit::new("docs/wheel.md", 2.9 * scale).lines(900, 2),
            Hit::new("wiki/glazes/celadon.md", scale),
            Hit::new("specs/mugs.md", f32::NAN),
        ];
        let question = Question::new("oven wait").with_hits(Hits::new("host", hits).coverage(0.5));
        let answer = ask(&files, Options::new().budget(Budget::new().pages(1)), question);
        assert_eq!(paths_read(&answer), ["wiki/kiln.md"]);
        assert_eq!(answer.passages[0].text, "The kiln cools for 14 hours.");
        assert_eq!(answer.leads, ["wiki/kiln.md", "docs/wheel.md", "wiki/glazes/celadon.md"]);
        assert_eq!(
            (&answer.ranked_by[..], answer.coverage),
            (&["words", "host"].map(String::from)[..], Some(0.5))
        );
    }
}

#[test]
fn a_retriever_that_fails_or_finds_nothing_leaves_the_words() {
    #[derive(Debug)]
    struct Fails(bool);
    impl Retriever for Fails {
        fn retrieve(&self, _: &Question, _: &dyn Corpus, _: usize) -> Result<Hits, RetrieverError> {
            if self.0 { Err("damaged".into()) } else { Ok(Hits::new("model", [])) }
        }
    }
    let question = "How long does the kiln cool?";
    let alone = ask(&studio(), Options::new(), question);
    assert_eq!(ask(&studio(), Options::new().retriever(Arc::new(Fails(false))), question), alone);
    let failed = ask(&studio(), Options::new().retriever(Arc::new(Fails(true))), question);
    assert_eq!((failed.all_warnings()[0].code, &failed.text), ("retriever-failed", &alone.text));
    assert_eq!(failed.ranked_by, ["words"]);
}

#[test]
fn a_corpus_hands_out_the_pages_in_scope_by_section() {
    let vault = load(studio().with(".private/a.md", "Hidden."));
    let chunks = vault.corpus().chunks("wiki/kiln.md");
    let chunks: Vec<_> = chunks.iter().map(|c| (c.lines, &*c.heading, &*c.text)).collect();
    let cooling = ([7, 7], "Kiln > Cooling", "The kiln cools for 14 hours.");
    assert_eq!(chunks, [([3, 3], "Kiln", "It burns propane."), cooling]);
    assert_eq!(vault.corpus().chunks(".private/a.md"), []);
}
