use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use vault_qa::{Error, Insight, Verdict};

use crate::support::*;

/// Lines that open, close or look like structure.
const LINES: [&str; 26] = [
    "",
    "",
    "text",
    "窯 🏺 $& ",
    "## Answer",
    "## Sources",
    "## Needs",
    "## Question",
    "# Title",
    "### Deep",
    "```",
    "~~~~",
    "  ```",
    "<!-- c -->",
    "<!--",
    "-->",
    "%%",
    "%% c %%",
    "---",
    "===",
    "- item",
    "    code",
    "> quote",
    "<div>",
    "| a | b |",
    "status: answered",
];

fn markdown(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(&LINES[..]), 0..most)
        .prop_map(|lines| lines.join("\n"))
}

/// Each section's heading, and its bytes up to the next. The first is what comes before any.
fn sections(body: &str) -> Vec<(String, &str)> {
    let headings = plaintext::markdown::headings(body);
    let starts = || headings.iter().map(|heading| heading.range.start);
    let names =
        std::iter::once(String::new()).chain(headings.iter().map(|heading| heading.text.clone()));
    let ranges = std::iter::once(0).chain(starts()).zip(starts().chain([body.len()]));
    names.zip(ranges.map(|(start, end)| &body[start..end])).collect()
}

fn is_subsequence(part: &str, whole: &str) -> bool {
    let mut whole = whole.bytes();
    part.bytes().all(|byte| whole.any(|other| other == byte))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn answering_changes_no_byte_that_it_does_not_own(
        body in markdown(10),
        text in markdown(7),
        is_answered: bool,
        crlf: bool,
    ) {
        let ends = |text: String| if crlf { text.replace('\n', "\r\n") } else { text };
        let front = |status: &str, more: &str| ends(format!("\u{feff}---\nz: 1.10 # c\nstatus: '{status}' # mine\n{more}---\n"));
        let body = ends(body);
        let project = Project::with(front("pending", "") + &body);
        let before = project.all();
        let marked = format!("{text}\nMARK");
        let (verdict, front) = match is_answered {
            true => (answered(&marked), front("answered", "answered: 2026-03-02\n")),
            false => (Verdict::stop(&marked).need(&text), front("needs-deep-session", "")),
        };
        if let Err(error) = project.submit(verdict) {
            let can_be_open = ["```", "~~~", "<!--"].iter().any(|mark| body.contains(mark));
            prop_assert!(matches!(error, Error::OpenBlock { .. }) && can_be_open, "{}", error);
            prop_assert_eq!(project.all(), before);
            return Ok(());
        }

        let note = project.text(NOTE);
        let after = note.strip_prefix(&front).unwrap();
        prop_assert!(is_subsequence(&body, after), "{}", after);
        prop_assert!(!crlf || !after.replace("\r\n", "").contains('\n'));
        // A deeper heading is part of the section above it.
        let foreign = |body| {
            let mut is_ours = false;
            let theirs = sections(body).into_iter().filter(|(name, _)| {
                is_ours = ["Answer", "Sources", "Needs"].contains(&&**name) || is_ours && name == "Deep";
                !is_ours
            });
            Vec::from_iter(theirs.map(|(_, text)| text.trim_end().to_owned()))
        };
        prop_assert_eq!(foreign(&body), foreign(after), "{}", after);
        let names = Vec::from_iter(sections(after).into_iter().map(|(name, _)| name));
        prop_assert!(after.contains("MARK") && ["Answer", "Sources"].iter().all(|name| names.contains(&(*name).into())));
    }

    #[test]
    fn an_insight_is_one_entry_whatever_it_holds(words in markdown(5)) {
        let words = words + "\nx";
        let project = Project::with(ASKED);
        project.submit(with_pitfall(&words).insight(Insight::contract(&words, &words, &words))).unwrap();
        let fresh = Project::with(ASKED);
        let counts = |project: &Project, path| {
            let text = project.text(path);
            [text.lines().count(), headings(&text).len(), plaintext::markdown::links(&text).len()]
        };
        for (path, more) in [(PITFALLS, [0, 0, 1]), (CONTRACTS, [3, 1, 1])] {
            let (old, new) = (counts(&fresh, path), counts(&project, path));
            prop_assert_eq!([0, 1, 2].map(|at| new[at] - old[at]), more, "{}", project.text(path));
        }
    }
}
