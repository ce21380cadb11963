//! Hosts' own judges, and the step-by-step inquiry.

use vault_qa::{
    Error, Extractive, FileError, Inquiry, Insight, JudgeError, Status, Vault, Verdict,
};

use crate::support::{load, studio};

const QUESTION: &str = "How long does the kiln cool?";

#[test]
fn a_host_submits_its_own_answer_from_another_thread() {
    fn is_shareable<T: Send + Sync + Clone + 'static>() {}
    is_shareable::<(Vault, Inquiry)>();
    let mut inquiry = load(studio()).inquire(QUESTION).unwrap();
    inquiry.read_next().unwrap();
    let verdict =
        Verdict::answered("Overnight.").cite("wiki/kiln.md").cite("wiki/kiln.md").confidence(7.0);
    let verdict = verdict.insight(Insight::pitfall("Do not peek."));
    let answer = std::thread::spawn(move || inquiry.submit(verdict)).join().unwrap().unwrap();
    assert_eq!(
        (answer.status, &*answer.text, answer.confidence),
        (Status::Answered, "Overnight.", 1.0)
    );
    assert_eq!((answer.citations.len(), answer.insights.len()), (1, 1));
}

#[test]
fn an_answer_must_rest_on_what_was_read() {
    let mut inquiry = load(studio()).inquire(QUESTION).unwrap();
    let cited = || Verdict::answered("Overnight.").cite("wiki/kiln.md");
    assert!(matches!(inquiry.submit(cited()), Err(Error::UnreadCitation { .. })));
    inquiry.read_all();
    assert!(matches!(
        inquiry.submit(cited().cite("docs/wheel.md")),
        Err(Error::UnreadCitation { .. })
    ));
    assert!(matches!(inquiry.submit(Verdict::answered("Overnight.")), Err(Error::Unsupported)));
    assert!(matches!(
        inquiry.submit(Verdict::answered(" ").cite("wiki/kiln.md")),
        Err(Error::Unsupported)
    ));
    assert!(inquiry.submit(cited()).is_ok());
}

#[test]
fn a_judge_can_stop_or_fail() {
    let vault = load(studio().with("wiki/other.md", "The kiln cools for a day."));
    let mut stop = |_: &Inquiry| {
        Ok(Verdict::stop("Unclear.").need("The manual").insight(Insight::pitfall("x")))
    };
    let answer = vault.ask_with(QUESTION, &mut stop).unwrap();
    assert_eq!(
        (answer.status, answer.reads.len(), &*answer.needs[0]),
        (Status::NeedsDeepSession, 1, "The manual")
    );
    assert!(answer.insights.is_empty());

    let mut fail = |_: &Inquiry| Err::<Verdict, JudgeError>("no model".into());
    assert_eq!(
        vault.ask_with(QUESTION, &mut fail).unwrap_err().to_string(),
        "the judge failed: no model"
    );
}

#[test]
fn the_threshold_trades_answers_for_caution() {
    let answer = load(studio()).ask_with(QUESTION, &mut Extractive::new().threshold(1.0)).unwrap();
    assert_eq!(answer.status, Status::NeedsDeepSession);
}

#[test]
fn a_question_may_be_long_but_not_blank_or_over_the_limit() {
    let vault = load(studio());
    assert!(matches!(vault.ask(" \n"), Err(Error::EmptyQuestion)));
    assert!(matches!(
        vault.ask("a".repeat(65_537)),
        Err(Error::File(FileError::QueryTooLong { .. }))
    ));
    let long: String = (0..9_000).map(|n| format!("w{n} ")).collect();
    assert_eq!(vault.ask(format!("kiln {long}")).unwrap().leads[0], "wiki/kiln.md");
    assert!(vault.ask("What is it?").unwrap().needs[0].contains("topic"));
}
