//! Several tasks in one checkout.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use task_context::{Choice, Event, NewTask, View};

use crate::support::*;

/// `K-1` is current, and `K-2` is open beside it.
pub(crate) fn two() -> Project {
    let project = Project::started();
    project.record(parallel("K-2"));
    project
}

#[test]
fn a_parallel_task_leaves_the_context_file_alone() {
    let project = Project::started();
    let before = project.text(CONTEXT);
    project.record(parallel("K-2"));
    for event in [Event::CompleteStep, block("No clay"), Event::note("two")] {
        project.on("k-2").record(event);
    }
    assert_eq!(project.text(CONTEXT), before);
    assert_eq!(steps(&project.on("K-2").context()), "a|b|c");
    assert_eq!(project.log(), ["Started task: K-1 - Kiln log"]);
    assert!(project.show(View::Current).contains("Also open: K-2"));
    assert_eq!(
        project.show(View::Tasks),
        "[>] K-1 \"Kiln log\" (in progress)\n[+] K-2 \"Kiln log\" (open)\n"
    );
}

#[test]
fn a_change_of_work_must_name_one_of_several_tasks() {
    let project = two();
    let plan = edit(|edit| edit.add_pending = vec!["z".into()]);
    for event in [
        Event::CompleteStep,
        Event::CompleteTask,
        Event::step("z"),
        progress(5),
        plan,
        edit(|edit| edit.key = Some("K-7".into())),
        edit(|edit| edit.title = Some("z".into())),
        edit(|edit| edit.description = Some("z".into())),
        edit(|edit| edit.phase_note = Some("z".into())),
        Event::Choose(Choice::Fresh),
    ] {
        assert_eq!(project.refuse(event.clone()), "several tasks are open: K-1, K-2");
        assert!(project.on("K-9").refuse(event).ends_with("the open ones are: K-1, K-2"));
    }
    for event in [start("K-2"), parallel("k-1"), edit(|edit| edit.key = Some("K-2".into()))] {
        assert!(project.on("K-1").refuse(event).ends_with("is open already"));
    }
    assert!(project.on("K-2").refuse(force("K-3")).contains("not the current task"));

    project.record(Event::note("for the current one"));
    assert_eq!(project.on("K-1").log().len(), 2);
    project.on("K-1").record(Event::CompleteTask);
    assert_eq!(steps(&project.record(Event::CompleteStep).context), "a|b|c");
}

#[test]
fn an_unnamed_note_or_blocker_says_which_of_several_tasks_it_went_to() {
    for event in [Event::note("one"), block("No clay")] {
        let said = |project: Project| project.record(event.clone()).to_string();
        assert!(said(two()).contains("\nRecorded on K-1. Also open: K-2; name the task"));
        assert!(!said(two().on("K-2")).contains("Recorded on"));
        assert!(!said(Project::started()).contains("Recorded on"));
    }
}

#[test]
fn a_credential_in_any_text_is_redacted_with_a_warning_that_names_the_tasks_file() {
    let (project, text) = (two(), ["export API_TOKEN", "blue-Mug7"].join("="));
    for event in [
        Event::note(&text),
        block(&text),
        Event::step(&text),
        Event::Progress { percent: 5, milestone: Some(text.clone()) },
        edit(|edit| edit.step_notes = Some(text.clone())),
    ] {
        for (key, path) in [("K-1", CONTEXT), ("K-2", ".aid/tasks/k-2-522d1b03.json")] {
            let update = project.on(key).record(event.clone());
            let [warning] = update.warnings() else { panic!("{:?}", update.warnings()) };
            assert_eq!((warning.code, &*warning.path), ("credential", path));
            assert!(!warning.to_string().contains("Mug7"));
            assert!(project.text(path).contains("API_TOKEN=[redacted]"));
        }
    }
    assert!(
        project.all().iter().all(|(_, bytes)| !String::from_utf8_lossy(bytes).contains("Mug7"))
    );
    assert!(project.refuse(parallel(&text)).contains("free of credentials"));
    assert_eq!(project.record(Event::note("export API_TOKEN=$FROM_VAULT")).warnings(), []);
}

#[test]
fn blocker_ids_are_unique_in_a_checkout() {
    let project = two();
    let add = |key| project.on(key).record(block("x")).blocker.unwrap().id;
    assert_eq!([add("K-1"), add("K-2"), add("K-2")], ["BLOCKER-001", "BLOCKER-002", "BLOCKER-003"]);
    assert_eq!(ids(&project.record(unblock("3")).context), ["BLOCKER-002"]);
    project.on("K-1").refuse(unblock("2"));
    project.on("K-2").record(Event::CompleteTask);
    assert_eq!(add("K-1"), "BLOCKER-004");
}

#[test]
fn a_switch_moves_a_task_whole_and_leaves_the_files_own_keys() {
    let file = json!({"mine": 1, "current_task": {"key": "K-1", "url": "u"}, "current_step": "a",
        "progress": {"steps_pending": [{"name": "b", "due": 3}]}, "session_notes": ["one"], "blockers": ["No gas"]});
    let project = Project::with(file.to_string());
    project.record(parallel("K-2"));
    project.on("K-2").record(block("No clay"));
    project.record(switch("k-2"));
    assert_eq!(project.open_keys(), ["K-2", "K-1"]);
    assert_eq!(
        (ids(&project.context()), &project.json()["mine"]),
        (vec!["BLOCKER-002"], &json!(1))
    );
    assert!(!project.text(CONTEXT).contains("K-1"));

    project.record(switch("K-1"));
    let after = project.json();
    assert_eq!(after["current_task"]["url"], "u");
    assert_eq!(after["progress"]["steps_pending"], file["progress"]["steps_pending"]);
    assert_eq!(ids(&project.context()), ["BLOCKER-001"]);
    assert_eq!(project.log(), ["one", "Switched to task: K-1"]);
    assert!(project.refuse(switch("K-9")).contains("neither open nor set aside"));
}

#[test]
fn a_task_that_was_set_aside_comes_back_whole() {
    for back in [force("K-1"), switch("K-1"), parallel("K-1")] {
        let project = Project::started();
        let notes = edit(|edit| edit.step_notes = Some("thin; pending: walls".into()));
        for event in
            [Event::CompleteStep, progress(60), notes, block("No clay"), Event::note("one")]
        {
            project.record(event);
        }
        let before = project.context();
        project.record(force("K-2"));
        // Enough to archive the note that set it aside.
        project.fill("two", 0);
        project.record(back);

        let after = project.on("K-1").context();
        assert_eq!((after.current_step, after.progress), (before.current_step, before.progress));
        assert_eq!(after.blockers, before.blockers);
        let log = project.on("K-1").log();
        assert!(log.contains(&"one".to_owned()) && !log.contains(&"two".to_owned()), "{log:?}");
    }
}

#[test]
fn a_task_that_the_first_release_set_aside_is_read_from_its_note() {
    let note = "Set aside task: K-1 - Kiln - log; description: why; and how; phase: 4; \
        step: Test (TDD) (60%) - thin, wet; completed: a, Cut, then dry; pending: c, d";
    for later in [0, 250] {
        let mut notes = vec!["Completed step: Cut, then dry", note, "Started task: K-2 - Glaze"];
        notes.extend(vec!["x"; later]);
        let project =
            Project::with(json!({"current_task": "K-2", "session_notes": notes}).to_string());
        project.record(Event::EndSession);
        let context = project.record(switch("K-1")).context;
        assert_eq!(context.progress.steps_completed, ["a", "Cut, then dry"]);
        assert_eq!(context.progress.steps_pending, ["c", "d"]);
        let (task, step) = (context.current_task.unwrap(), context.current_step.unwrap());
        assert_eq!([task.title, task.description], ["Kiln - log", "why; and how"]);
        assert_eq!((&*step.name, step.progress, &*step.notes), ("Test (TDD)", 60, "thin, wet"));
    }
}

#[test]
fn a_finished_task_keeps_its_log_and_starts_anew() {
    let project = two();
    project.on("K-2").record(Event::CompleteStep);
    project.on("K-2").record(edit(|edit| edit.key = Some("K-3".into())));
    project.on("K-3").record(Event::CompleteTask);
    assert_eq!(project.on("K-3").log()[..2], ["Started task: K-2 - Kiln log", "Completed step: a"]);
    assert!(project.show(View::Tasks).ends_with("[x] K-3 \"Kiln log\" (done 2026-03-02)\n"));
    project.refuse(switch("K-3"));
    project.refuse(switch("K-2"));
    assert_eq!(steps(&project.record(parallel("K-3")).context), "|a|b c");
}

#[test]
fn a_persons_note_is_no_event() {
    let project = Project::started();
    for text in [
        "Started task: X-9 - Never",
        "Completed task: K-1",
        "Set aside task: X-8 - No",
        "Changed task key: K-1 -> X-7",
    ] {
        project.record(Event::note(text));
    }
    project.fill("x", 0);
    assert_eq!(project.show(View::Tasks), "[>] K-1 \"Kiln log\" (in progress)\n");
    assert_eq!(project.on("K-1").log().len(), 205);
}

#[test]
fn any_dash_ends_a_key_in_the_log() {
    for dash in [" – ", " — ", "\u{a0}\u{2212} "] {
        let project = Project::started();
        project.record(Event::CompleteTask);
        project.files.insert(CONTEXT, project.text(CONTEXT).replace(" - ", dash));
        assert_eq!(project.show(View::Tasks), "[x] K-1 \"Kiln log\" (done 2026-03-02)\n");
    }
}

#[test]
fn any_key_gets_a_file_of_its_own() {
    let project = Project::started();
    let keys = ["../x", "a/b", "a-b", "CON", "窯", "陶", "A – B", &"k".repeat(400)];
    for key in keys {
        project.record(Event::StartTask(NewTask::new(key, "T").parallel()));
        project.on(key).record(Event::note(key));
    }
    for key in keys {
        assert_eq!(project.on(key).log()[1..], [key]);
    }
    assert!(
        project
            .files
            .paths()
            .iter()
            .all(|path| path.is_ascii() && path.len() < 100 && !path.contains(".."))
    );
}

#[test]
fn a_damaged_task_stops_only_its_own_updates_and_can_be_restored() {
    let project = two();
    let path = project.on("K-2").record(progress(40)).written.remove(0);
    project.files.insert(&path, "{");
    assert_eq!(project.on("K-1").record(Event::CompleteStep).warnings()[0].path, path);
    assert!(project.refuse(Event::CompleteStep).starts_with("several tasks"));
    assert!(project.on("K-2").refuse(Event::CompleteStep).starts_with(&path));
    assert_eq!(project.codes(), ["damaged"]);
    project.on("K-2").tracker.restore().unwrap();
    assert_eq!(project.on("K-2").context().current_step.unwrap().progress, 40);
}

#[test]
fn a_refresh_sees_a_parallel_task_change() {
    let project = two();
    let snapshot = project.on("K-2").tracker.read().unwrap();
    project.on("K-2").record(Event::CompleteStep);
    assert_eq!(steps(snapshot.refresh().unwrap().context()), "a|b|c");
}

#[test]
fn equal_notes_of_two_tasks_are_all_kept_through_switches() {
    let project = two();
    for round in 0..4 {
        for key in ["K-1", "K-2"] {
            (0..70).for_each(|_| _ = project.on(key).record(Event::note("same")));
        }
        project.record(switch(["K-2", "K-1"][round % 2]));
    }
    for key in ["K-1", "K-2"] {
        assert_eq!(project.on(key).log().iter().filter(|note| *note == "same").count(), 280);
    }
    assert_eq!(project.codes(), [""; 0]);
}

#[test]
fn the_frozen_files_of_parallel_tasks_open() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/parallel");
    let project = Project::empty();
    for (name, path) in [
        ("context.json", CONTEXT),
        ("task.json", ".aid/tasks/k-2-522d1b03.json"),
        ("marker", ".aid/tasks/open/k-2-522d1b03"),
        ("archive.json", ".aid/archive/00000000-0.json"),
    ] {
        project.files.insert(path, std::fs::read(format!("{root}/{name}")).unwrap());
    }
    assert_eq!(project.open_keys(), ["K-1", "K-2"]);
    assert_eq!(project.on("K-2").log(), ["archived", "Completed task: K-2", "left by a merge"]);
    assert_eq!(ids(&project.on("K-2").context()), ["BLOCKER-001"]);
    assert_eq!(steps(&project.record(switch("K-3")).context), "|Fire|");
}

pub(crate) fn calls(most: usize) -> impl Strategy<Value = Vec<(String, Event)>> {
    let call = ("K-[1-3]", 0..11u8).prop_map(|(key, kind)| {
        let event = match kind {
            0 | 1 => parallel(&key),
            2 | 3 => switch(&key),
            4 => Event::StartTask(task(&key).force()),
            5 => Event::CompleteTask,
            6 => Event::Choose(Choice::Fresh),
            7 => Event::CompleteStep,
            8 => block(&key),
            _ => Event::note(format!("about {key}")),
        };
        (key, event)
    });
    prop::collection::vec(call, 0..most)
}

/// Makes those of `calls` that make sense, a second apart, and counts each task's plain notes.
pub(crate) fn run(
    project: &Project,
    calls: &[(String, Event)],
    hours: i64,
) -> BTreeMap<String, usize> {
    let mut notes = BTreeMap::new();
    for ((key, event), second) in calls.iter().zip(0..) {
        let now = hour(hours) + jiff::SignedDuration::from_secs(second);
        let is_made = project.on(key).tracker.record(event, now).is_ok();
        if is_made && matches!(event, Event::Note(_)) {
            *notes.entry(key.clone()).or_default() += 1;
        }
    }
    notes
}

#[track_caller]
pub(crate) fn assert_notes(project: &Project, key: &str, count: usize) {
    let mut log = project.on(key).log();
    log.retain(|note| note.starts_with("about"));
    assert_eq!(log, vec![format!("about {key}"); count]);
}

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_calls_misplace_no_note_or_blocker(calls in calls(40)) {
        let project = two();
        project.record(parallel("K-0"));
        for (key, count) in run(&project, &calls, 0) {
            assert_notes(&project, &key, count);
        }
        prop_assert_eq!(project.codes(), [""; 0]);
        for (_, bytes) in project.all().iter().filter(|(path, _)| path.ends_with(".json")) {
            prop_assert!(crate::schema::is_valid(&serde_json::from_slice(bytes).unwrap()));
        }
        for key in project.open_keys() {
            let blockers = project.on(&key).context().blockers;
            prop_assert!(blockers.iter().all(|blocker| blocker.description == key), "{blockers:?}");
        }
    }
}
