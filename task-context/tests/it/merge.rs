use serde_json::json;
use task_context::{Event, Options, View, merge};

use crate::support::*;

/// Merges the context of `theirs` into that of `ours`, and takes its archive too, as git would.
pub(crate) fn merge_into(base: &Project, ours: &Project, theirs: &Project) -> Vec<String> {
    let bytes = |side: &Project| side.files.get(CONTEXT).unwrap_or_default();
    let merged = merge(&bytes(base), &bytes(ours), &bytes(theirs), &Options::new()).unwrap();
    ours.files.insert(CONTEXT, merged.bytes());
    for (path, bytes) in theirs.all().into_iter().filter(|(path, _)| path.contains("archive")) {
        assert!(ours.files.get(&path).is_none_or(|ours| ours == bytes), "{path} conflicts");
        ours.files.insert(path, bytes);
    }
    merged.notes.into_iter().map(|note| note.note).collect()
}

pub(crate) fn branch(base: &Project, events: impl IntoIterator<Item = Event>) -> Project {
    let branch = base.copy();
    events.into_iter().for_each(|event| _ = branch.record(event));
    branch
}

#[test]
fn steps_go_as_far_as_either_side_took_them() {
    let add = |name: &str| edit(|edit| edit.add_pending = vec![name.into()]);
    let drop_c = || edit(|edit| edit.pending = Some(vec!["b".into()]));
    let next = || Event::CompleteStep;
    for (ours, theirs, expected) in [
        (vec![next()], vec![next(), next()], "a b|c|"),
        (vec![add("x")], vec![next(), add("y")], "a|b|c x y"),
        (vec![Event::step("x")], vec![Event::step("y")], "|x|y a b c"),
        (vec![progress(5)], vec![drop_c()], "|a|b"),
        (vec![drop_c()], vec![Event::step("c")], "|c|a b"),
    ] {
        let base = Project::started();
        let ours = branch(&base, ours);
        merge_into(&base, &ours, &branch(&base, theirs));
        assert_eq!(steps(&ours.context()), expected);
    }
}

#[test]
fn where_both_changed_a_field_a_note_records_theirs() {
    let base = Project::started();
    let notes = |text: &str| edit(|edit| edit.step_notes = Some(text.into()));
    let ours = branch(&base, [progress(20), notes("ours")]);
    let title = edit(|edit| edit.title = Some("New".into()));
    let remarks = merge_into(&base, &ours, &branch(&base, [progress(70), notes("theirs"), title]));
    assert_eq!(remarks, ["Merge kept our `notes` of the step; theirs was \"theirs\""]);
    assert_eq!(ours.json()["current_step"], json!({"name": "a", "progress": 70, "notes": "ours"}));
    assert_eq!(ours.json()["current_task"]["title"], "New");
}

#[test]
fn of_two_new_tasks_ours_stays_and_theirs_is_recorded() {
    let base = Project::empty();
    let ours = branch(&base, [start("K-1")]);
    let remarks = merge_into(&base, &ours, &branch(&base, [start("K-2"), Event::CompleteStep]));
    assert_eq!(remarks, ["Set aside task: K-2 - Kiln log; step: b (0%); completed: a; pending: c"]);
    assert_eq!(ours.context().current_task.unwrap().key, "K-1");
}

#[test]
fn a_task_that_only_they_touched_follows_them() {
    let base = Project::started();
    let ours = branch(&base, [Event::note("x")]);
    assert!(
        merge_into(&base, &ours, &branch(&base, [Event::CompleteTask, start("K-2")])).is_empty()
    );
    assert_eq!(ours.context().current_task.unwrap().key, "K-2");
}

#[test]
fn blockers_are_renumbered_and_resolved_ones_stay_resolved() {
    let base = branch(&Project::started(), [block("shared")]);
    let ours = branch(&base, [block("ours"), block("gone"), unblock("3")]);
    let theirs = branch(&base, [unblock("1"), block("t2"), block("t3"), block("t4")]);
    merge_into(&base, &ours, &theirs);
    let open = |side: &Project| -> Vec<_> {
        side.context()
            .blockers
            .iter()
            .map(|b| format!("{} {}", &b.id[10..], b.description))
            .collect()
    };
    assert_eq!(open(&ours), ["2 ours", "5 t2", "6 t3", "4 t4"]);

    // They go on under the old numbers, and we merge again.
    let later = branch(&theirs, [unblock("2")]);
    assert!(merge_into(&theirs, &ours, &later).is_empty());
    ours.record(block("new"));
    assert_eq!(open(&ours), ["2 ours", "6 t3", "4 t4", "7 new"]);
}

#[test]
fn notes_that_both_sides_archived_are_there_once() {
    let base = Project::with_notes(60);
    let notes = |side| (0..150).map(move |n| Event::note(format!("{side}{n}")));
    let ours = branch(&base, notes("ours"));
    merge_into(&base, &ours, &branch(&base, notes("theirs")));
    ours.record(Event::note("after"));
    let log = ours.log();
    assert_eq!((log.len(), std::collections::BTreeSet::from_iter(&log).len()), (361, 361));
    assert_eq!(ours.codes(), [""; 0]);
}

#[test]
fn unknown_keys_merge_and_our_spelling_stays() {
    let [base, ours, theirs] = [
        r#"{"a": 1.0e0, "gone": 1, "current_task": {"key": 7, "phase": "4"}}"#,
        r#"{"a": 1.0e0, "gone": 1, "current_task": {"key": 7, "phase": "4"}, "ours": 2}"#,
        r#"{"a": 1.0e0, "theirs": 3, "current_task": {"key": "7", "phase": 4, "url": "u"}}"#,
    ]
    .map(Project::with);
    merge_into(&base, &ours, &theirs);
    let expected = r#"{"a": 1.0e0, "current_task": {"key": 7, "phase": "4", "url": "u"}, "ours": 2, "theirs": 3,"#;
    assert!(ours.text(CONTEXT).starts_with(expected), "{}", ours.text(CONTEXT));
}

#[test]
fn the_same_text_on_both_sides_is_two_notes_unless_it_was_copied() {
    let base = Project::with("{}");
    let [ours, theirs] = [120, 450].map(|millis| {
        let side = base.copy();
        let now = hour(0) + jiff::SignedDuration::from_millis(millis);
        side.tracker.record(&Event::note("tests pass"), now).unwrap();
        side
    });
    merge_into(&base, &ours, &theirs);
    merge_into(&base, &ours, &theirs);
    assert_eq!(ours.json()["session_notes"][0]["timestamp"], "2026-03-02T09:00:00.120Z");
    assert_eq!(ours.show(View::Log), "2026-03-02T09:00:00Z  tests pass\n".repeat(2));
}

#[test]
fn a_damaged_side_is_named() {
    let error = merge(b"{}", b"{}", b"{\"a\":", &Options::new()).unwrap_err();
    assert!(error.to_string().starts_with("their context is cut short"));
}
