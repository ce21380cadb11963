//! Merging two branches of a checkout that has several tasks.

use std::collections::BTreeSet;

use proptest::prelude::*;
use task_context::{Event, Options, merge};

use crate::merge::branch;
use crate::parallel::{assert_notes, calls, run, seeded, two};
use crate::support::*;

/// Merges every file of `.aid/` as git would. A file that needs a person fails the test.
fn merged(base: &Project, ours: &Project, theirs: &Project) -> Project {
    let paths: BTreeSet<_> = [ours, theirs].iter().flat_map(|side| side.files.paths()).collect();
    let result = Project::empty();
    for path in paths.iter().filter(|path| path.starts_with(".aid/")) {
        let bytes = match [base, ours, theirs].map(|side| side.files.get(path)) {
            [base, ours, theirs] if ours == base || ours == theirs => theirs,
            [base, ours, theirs] if theirs == base => ours,
            [base, Some(ours), Some(theirs)] => {
                let merged = merge(&base.unwrap_or_default(), &ours, &theirs, &Options::new());
                Some(merged.unwrap().bytes().to_vec())
            }
            _ => panic!("{path} was changed on one side and deleted on the other"),
        };
        bytes.into_iter().for_each(|bytes| result.files.insert(path, bytes));
    }
    result
}

#[test]
fn a_switch_on_one_side_loses_no_work_of_the_other() {
    let base = two();
    let (switched, worked) = (branch(&base, [switch("K-2")]), base.copy());
    for key in ["K-1", "K-2"] {
        for event in
            [Event::CompleteStep, progress(40), block(key), Event::note(format!("about {key}"))]
        {
            worked.on(key).record(event);
        }
    }
    for (ours, theirs, open) in
        [(&switched, &worked, ["K-2", "K-1"]), (&worked, &switched, ["K-1", "K-2"])]
    {
        let project = merged(&base, ours, theirs);
        // Before and after an update has put each part in its own file.
        for _ in 0..2 {
            assert_eq!(project.open_keys(), open);
            for key in open {
                let context = project.on(key).context();
                assert_eq!(steps(&context), "a|b|c");
                assert_eq!(context.current_step.unwrap().progress, 40);
                assert_eq!(Vec::from_iter(context.blockers.iter().map(|b| &b.description)), [key]);
                assert_notes(&project, key, 1);
            }
            project.record(Event::EndSession);
        }
        assert!(!project.text(CONTEXT).contains("displaced"));
    }
}

#[test]
fn the_task_that_gives_way_can_be_switched_to() {
    let base = Project::empty();
    let step = "Cut, then dry (50%)";
    let theirs = branch(
        &base,
        [start("K-2"), Event::step(step), block("No clay"), Event::note("about K-2")],
    );
    let project = merged(&base, &branch(&base, [start("K-1"), Event::note("about K-1")]), &theirs);
    assert_eq!(project.open_keys(), ["K-1"]);
    let context = project.record(switch("K-2")).context;
    assert_eq!((steps(&context), ids(&context)), (format!("|{step}|a b c"), vec!["BLOCKER-001"]));
    ["K-1", "K-2"].into_iter().for_each(|key| assert_notes(&project, key, 1));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_merge_misplaces_no_note_and_closes_no_task(shared in calls(6), ours in calls(12), theirs in calls(12)) {
        let base = two();
        let mut counts = vec![run(&base, &shared, 0)];
        let sides = [base.copy(), base.copy()];
        counts.extend([run(&sides[0], &ours, 1), run(&sides[1], &theirs, 2)]);
        let project = merged(&base, &sides[0], &sides[1]);
        for _ in 0..2 {
            for key in ["K-1", "K-2"] {
                assert_notes(&project, key, counts.iter().filter_map(|count| count.get(key)).sum());
            }
            // A task that is open on both sides is open, or set aside with a way back.
            let open = project.open_keys();
            for key in sides[0].open_keys().iter().filter(|key| sides[1].open_keys().contains(key)) {
                prop_assert!(open.contains(key) || project.tracker.plan(&switch(key), hour(3)).is_ok(), "{key}");
            }
            prop_assert_eq!(BTreeSet::from_iter(&open).len(), open.len());
            project.tracker.record(&Event::EndSession, hour(3)).unwrap();
        }
    }
}
