//! Typical questions about the sample project, under both models.

use ownership_router::{Answer, QuestionKind, Router, Scoring};

use crate::support::now;

fn sample() -> Router {
    Router::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/pottery")).unwrap()
}

/// Each of `expected` is a repo that is handed off to, and a piece of its evidence.
#[track_caller]
fn check(
    text: &str,
    kind: QuestionKind,
    expected: &[(&str, &str)],
    contracts: &[&str],
) -> [Answer; 2] {
    [Scoring::Points, Scoring::Evidence].map(|scoring| {
        let answer = sample().answer(text, scoring, now()).unwrap();
        assert_eq!(answer.routing.kind, kind);
        for (name, evidence) in expected {
            let candidate =
                answer.routing.candidates.iter().find(|candidate| candidate.name == *name);
            assert!(candidate.unwrap().to_string().contains(evidence), "{answer}");
            assert!(
                answer
                    .handoffs
                    .iter()
                    .any(|handoff| handoff.repo == *name && handoff.role.is_some())
            );
        }
        for contract in contracts {
            assert!(
                answer.contracts.iter().any(|found| found.to_string() == *contract),
                "{answer}"
            );
        }
        answer
    })
}

#[test]
fn which_repo_handles_login() {
    for answer in check(
        "which repo handles login?",
        QuestionKind::WhichRepo,
        &[("auth", "owns `login`")],
        &[],
    ) {
        let owner = answer.routing.owner().unwrap();
        assert_eq!((&*owner.name, &*owner.owners[0]), ("auth", "@accounts-team"));
    }
}

#[test]
fn where_the_user_table_is_written() {
    let (text, table) = (
        "where does the user table get written?",
        "table `users.id`: held by users; used by orders",
    );
    for answer in check(text, QuestionKind::WhichRepo, &[("users", "owns `user`")], &[table]) {
        assert_eq!(answer.routing.owner().unwrap().name, "users");
        assert!(answer.handoffs[0].citations[0].text.contains("users/accounts.py"));
    }
}

#[test]
fn what_emits_an_event() {
    let event = "event `order.created`: emitted by orders; consumed by mailer, payments";
    let text = "what services emit `order.created`?";
    for answer in
        check(text, QuestionKind::WhichRepo, &[("orders", "emits `order.created`")], &[event])
    {
        assert_eq!(answer.routing.candidates[0].name, "orders");
    }
}

#[test]
fn how_auth_flows_across_repos() {
    let text = "how does auth flow across repos?";
    for answer in check(
        text,
        QuestionKind::CrossRepo,
        &[("auth", "name `auth`")],
        &["auth provides to gateway"],
    ) {
        assert_eq!(answer.routing.candidates[0].name, "auth");
    }
}

#[test]
fn how_auth_flows_from_one_repo_to_another() {
    check(
        "how does auth flow from gateway to payments?",
        QuestionKind::CrossRepo,
        &[("auth", "name `auth`"), ("gateway", "name `gateway`"), ("payments", "name `payments`")],
        &[
            "payments provides to gateway",
            "claim `userId`: issued by auth; required by gateway, payments",
        ],
    );
}

#[test]
fn what_breaks_if_a_claim_is_renamed() {
    check(
        "what breaks if I rename `userId`?",
        QuestionKind::CrossRepo,
        &["auth", "gateway", "orders", "payments"].map(|name| (name, "claim `userId`")),
        &["claim `userId`: issued by auth; required by gateway, orders, payments"],
    );
}

#[test]
fn it_is_healthy() {
    let report = sample().check(now()).unwrap();
    assert_eq!((&report.findings[..], report.warnings()), (&[][..], &[][..]));
}
