//! What an answer may not rest on: private pages, damaged lines, and its own write-back.

use std::sync::Arc;

use vault_qa::{
    ChatPrompt, Corpus, Error, Extractive, Hits, Inquiry, Insight, Judge, JudgeError, Leads,
    Options, Question, QuestionNotes, Retriever, RetrieverError, Status, Vault, Verdict,
};

use crate::support::{
    ASKED, CONTRACTS, INDEX, KILN, NOTE, PITFALLS, Project, TODAY, contract, with_pitfall,
};

const FACT: &str = "# Cooling\n\nWarning: the kiln cools for 19 hours.\n";
const PRIVATE: &str = "memory/wages.md";

/// Only a page that git ignores has the answer, and the shared pages lead to it.
fn private_project() -> Project {
    Project::with(ASKED)
        .and(".git/HEAD", "ref: refs/heads/main\n")
        .and(".gitignore", "/memory/\n")
        .and(PRIVATE, FACT)
        .and(KILN, "# Kiln\n\n## How long it cools\n\n![[wages]]\n")
        .and(INDEX, "- [[kiln]]\n- [[wages]] — how long the kiln cools\n")
}

/// Keeps what it would send.
#[derive(Default)]
struct Remote(String);

impl Judge for Remote {
    fn judge(&mut self, inquiry: &Inquiry) -> Result<Verdict, JudgeError> {
        self.0.extend(inquiry.passages().iter().map(ToString::to_string));
        Ok(Verdict::read_on(""))
    }

    fn is_remote(&self) -> bool {
        true
    }
}

#[test]
fn a_private_page_is_no_source_for_a_note_that_git_would_track() {
    for options in
        [Options::new(), Options::new().preload(false), Options::new().leads(Leads::Links)]
    {
        let project = private_project();
        let vault = Vault::load(project.files.clone(), &options).unwrap();
        assert!(vault.ask("How long does the kiln cool?").unwrap().text.contains("19 hours"));
        let notes = QuestionNotes::new(&vault, project.files.clone());
        notes.answer(NOTE, &mut Extractive::new(), TODAY).unwrap();
        let note = project.text(NOTE);
        assert!(!note.contains("19 hours") && !note.contains(PRIVATE), "{note}");
        assert!(note.contains("pages that git ignores"), "{note}");
    }
    let refusal = private_project().refuse(Verdict::answered("19 hours.").cite(PRIVATE));
    assert!(refusal.contains("git ignores memory/wages.md"), "{refusal}");
}

#[test]
fn a_search_for_a_file_that_git_would_track_finds_no_private_page() {
    let vault = private_project().vault();
    let asked = Question::new("How long does the kiln cool?");
    for (question, is_found) in [(asked.clone(), true), (asked.for_file("docs/report.md"), false)] {
        for found in [vault.search(question.clone()), vault.passages_about(question, 5)] {
            let found = found.unwrap().to_string();
            assert_eq!(found.contains("19 hours"), is_found, "{found}");
        }
    }
}

#[test]
fn a_retriever_sees_the_same_pages_whoever_the_answer_is_for() {
    #[derive(Debug)]
    struct Whole;

    impl Retriever for Whole {
        fn retrieve(
            &self,
            _: &Question,
            all: &dyn Corpus,
            _: usize,
        ) -> Result<Hits, RetrieverError> {
            assert!(all.chunks(PRIVATE)[0].text.contains("19 hours"));
            Ok(Hits::new("whole", [vault_qa::Hit::new(PRIVATE, 1.0)]))
        }
    }
    let vault = Vault::load(private_project().files, &Options::new().retriever(Arc::new(Whole)));
    let question = Question::new("How long does the kiln cool?").for_file(NOTE);
    let answer = vault.unwrap().ask(question).unwrap();
    assert_eq!(answer.ranked_by, ["words", "whole"]);
    assert!(!format!("{answer:?}").contains("19 hours"), "{answer:?}");
}

#[test]
fn a_private_note_may_use_private_pages_and_writes_back_only_to_such() {
    let project = private_project().and(".gitignore", "/memory/\n/wiki/questions/\n");
    let project = project.and(KILN, "It burns propane.").and(INDEX, "# Index\n");
    let refused = project.notes().answer(NOTE, &mut Remote::default(), TODAY);
    assert!(matches!(refused, Err(Error::PrivateNote { .. })), "{refused:?}");
    project.notes().answer(NOTE, &mut Extractive::new(), TODAY).unwrap();
    assert!(project.text(NOTE).contains("19 hours") && project.text(PITFALLS).contains("19 hours"));
    assert_eq!(project.text(INDEX), "# Index\n");
}

#[test]
fn neither_a_private_page_nor_a_credential_is_sent() {
    let key = ["ghp_", "Zq8vLk2pXw7rTn4mYb6c"].concat();
    let page = format!("The kiln cools faster with the fan, whose token is {key}.");
    let vault = private_project().and("docs/fan.md", page).vault();
    let question = format!("How long does the kiln cool with the fan? I have {key}");
    let mut remote = Remote::default();
    vault.ask_with(&question, &mut remote).unwrap();
    let mut inquiry = vault.inquire(&question).unwrap();
    assert!(inquiry.read_all().iter().any(|read| read.path == PRIVATE));
    for sent in [remote.0, format!("{:?}", ChatPrompt::new(&inquiry))] {
        assert!(sent.contains("token is [redacted]"), "{sent}");
        assert!(!sent.contains("19 hours") && !sent.contains(&key), "{sent}");
    }
}

#[test]
fn after_a_killed_run_the_answer_cites_the_page_and_not_the_write_back() {
    let claim = "The kiln cools for 14 hours";
    let rule = Insight::contract("How long the kiln cools", claim, "Pots crack");
    let project = Project::with(ASKED);
    project.submit(with_pitfall(claim).insight(rule).insight(contract())).unwrap();
    assert!(project.text(PITFALLS).contains(claim) && project.text(CONTRACTS).contains(claim));
    let project = project.and(NOTE, ASKED);
    let answer = project.notes().answer(NOTE, &mut Extractive::new(), TODAY).unwrap().answer;
    assert_eq!((answer.status, answer.leads), (Status::Answered, vec![KILN.to_owned()]));
}

#[test]
fn a_damaged_line_is_neither_an_answer_nor_copied() {
    let page =
        b"# Kiln\n\nThe kiln cools\nfor 14\x92 hours.\n\nDie Gr\xc3\xb6\xc3\x9fe ist 2 Meter.\n";
    let project = Project::with(ASKED).and(KILN, page);
    let answer = project.notes().answer(NOTE, &mut Extractive::new(), TODAY).unwrap().answer;
    assert_eq!(answer.status, Status::NeedsDeepSession);
    assert!(!project.text(NOTE).contains("14") && project.text(NOTE).contains("not UTF-8"));
    assert!(project.vault().ask("Größe").unwrap().text.contains("Die Größe ist 2 Meter."));
}
