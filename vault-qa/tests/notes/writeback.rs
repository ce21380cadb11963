use vault_qa::{Insight, Store};

use crate::support::*;

const LINK: &str = "[[wiki/questions/cooling]]";

fn items(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|n| format!("- old {n}\n  - detail {n}\n")).collect()
}

#[test]
fn the_first_entry_takes_the_place_of_the_placeholder() {
    let project = Project::with(ASKED);
    project.submit(with_pitfall("Do not open `door()` early").insight(contract())).unwrap();
    let pitfall = format!(
        "## Active\n\n- Do not open `door()` early (source: {LINK})\n\n## Archive\n\n(None yet)\n"
    );
    assert!(project.text(PITFALLS).ends_with(&pitfall));
    let fields = "- **Rule**: The door stays shut above 200 °C\n- **Breaks if**: Pots crack";
    let contract = format!("## Contracts\n\n### Closed door\n{fields}\n- **Source**: {LINK}\n");
    assert!(project.text(CONTRACTS).ends_with(&contract));
}

#[test]
fn a_pitfall_goes_at_the_end_of_active() {
    for (before, after) in [
        ("## Active\n- a\n\n## Archive\n- z\n", "## Active\n- a\nNEW\n\n## Archive\n- z\n"),
        ("## Active\n- a\n\n(mine)", "## Active\n- a\n\n(mine)\n\nNEW\n"),
        ("# P\n\n## Archive\n", "# P\n\n## Active\n\nNEW\n\n## Archive\n"),
        ("", "## Active\n\nNEW\n"),
    ] {
        let project = Project::with(ASKED).and(PITFALLS, before);
        project.submit(with_pitfall("x")).unwrap();
        assert_eq!(project.text(PITFALLS), after.replace("NEW", &format!("- x (source: {LINK})")));
    }
    let project = Project::with(ASKED);
    project.files.remove(PITFALLS);
    project.submit(with_pitfall("x")).unwrap();
    assert!(project.text(PITFALLS).contains("## Active\n\n- x (source:"));
}

#[test]
fn above_twenty_active_the_oldest_ten_move() {
    let new = format!("- x (source: {LINK})\n");
    let file =
        |active: &str, archive: &str| format!("## Active\n\n{active}\n## Archive\n\n{archive}");
    for (active, after) in [
        (19, file(&(items(0..19) + &new), "(Empty)\n")),
        (20, file(&(items(10..20) + &new), &items(0..10))),
        (34, file(&(items(20..34) + &new), &items(0..20))),
    ] {
        let project = Project::with(ASKED).and(PITFALLS, file(&items(0..active), "(Empty)\n"));
        project.submit(with_pitfall("x")).unwrap();
        assert_eq!(project.text(PITFALLS), after);
    }
}

#[test]
fn what_is_known_is_not_added_even_from_the_archive() {
    let known = "## Active\n\n## Archive\n\n* Do *not* peek! (source: [[elsewhere]])\n";
    let project = Project::with(ASKED).and(PITFALLS, known);
    let verdict = with_pitfall("do not peek")
        .insight(Insight::pitfall("Peek"))
        .insight(Insight::pitfall("peek"));
    let report = project.submit(verdict.insight(Insight::pitfall(" "))).unwrap();
    let pitfalls = report.writeback.iter().filter(|entry| entry.path == PITFALLS);
    assert_eq!(Vec::from_iter(pitfalls.map(|entry| &entry.text)), ["Peek"]);
}

#[test]
fn with_a_promotion_queue_nothing_else_is_written() {
    let project = Project::with(ASKED).and(BRIDGE, "## Promotion Queue\n- none\n\n## Next\n");
    let report = project.submit(with_pitfall("Do not peek").insight(contract())).unwrap();
    assert_eq!(Vec::from_iter(report.changes().paths()), [BRIDGE, NOTE]);
    let tail = format!("(source: {LINK}; verify: [[wiki/kiln]])");
    let contract = "Closed door: The door stays shut above 200 °C (breaks if: Pots crack)";
    assert_eq!(
        project.text(BRIDGE),
        format!(
            "## Promotion Queue\n\n- [candidate] Do not peek {tail}\n- [candidate] {contract} {tail}\n\n## Next\n"
        )
    );
}

#[test]
fn the_index_gets_a_link_for_a_new_topic_while_it_has_room() {
    let lines = |count: usize| format!("## Questions\n{}", "- other\n".repeat(count - 1));
    for (index, is_linked) in [
        (lines(79), true),
        (lines(80), false),
        (lines(79).replace("Questions", "Full"), false),
        ("- [[wiki/questions/cooling-racks]]\n".to_owned(), true),
        ("- [[wiki/firing|Time for cooling]]\n".to_owned(), false),
        ("- [[kiln]]\n".to_owned(), false),
        ("- [[wiki/questions/cooling|x]]\n".to_owned(), false),
    ] {
        let project = Project::with(ASKED).and(INDEX, &index);
        project.submit(answered("A.")).unwrap();
        let after = project.text(INDEX);
        assert_eq!(after.ends_with(&format!("- {LINK} — Cooling time\n")), is_linked, "{after}");
        assert_eq!(after == index, !is_linked);
    }
}

#[test]
fn a_damaged_target_keeps_the_question_pending_unless_it_is_the_index() {
    let conflicted = "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n";
    let project = Project::with(ASKED).and(PITFALLS, conflicted).and(INDEX, conflicted);
    assert!(
        project
            .refuse(with_pitfall("Do not peek"))
            .contains("pitfalls.md has git conflict markers")
    );
    assert_eq!(project.submit(answered("A.")).unwrap().warnings()[0].code, "index-not-updated");
}

#[test]
fn a_run_that_is_stopped_at_any_write_is_finished_by_the_next() {
    let verdict = |words| with_pitfall(words).insight(contract());
    let start = || Project::with(ASKED).and(PITFALLS, format!("## Active\n{}", items(0..20)));
    let whole = start();
    let changes = whole.submit(verdict("Do not peek")).unwrap().changes().clone();
    assert_eq!(Vec::from_iter(changes.paths()), [PITFALLS, CONTRACTS, INDEX, NOTE]);
    for writes in 0..changes.len() {
        let project = start();
        project.files.apply(&changes.iter().take(writes).cloned().collect()).unwrap();
        // A model may put it differently the second time.
        project.submit(verdict(if writes == 0 { "Do not peek" } else { "Never look in" })).unwrap();
        assert_eq!(project.all(), whole.all(), "after {writes} writes");
    }
}
