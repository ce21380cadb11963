//! The files that AID writes today, and what its hooks need of ours.

use serde_json::{Value, json};
use task_context::{Event, FeedbackFolder, Memory, Options, Phase, View};

use crate::support::*;

fn change(project: &Project, change: impl FnOnce(&mut Value)) {
    let mut file = project.json();
    change(&mut file);
    project.files.insert(CONTEXT, file.to_string());
}

fn id_and_key(project: &Project) -> [Value; 2] {
    ["id", "key"].map(|name| project.json()["current_task"][name].take())
}

fn entry(hours: i64, details: &str) -> Value {
    json!({"timestamp": hour(hours).to_string(), "action": "context_saved", "details": details})
}

#[test]
fn id_and_key_are_written_and_kept_equal() {
    assert_eq!(id_and_key(&Project::started()), ["K-1"; 2]);
    for task in
        [json!({"id": "K-1"}), json!({"key": "K-1"}), json!({"jira_key": "K-1"}), json!("K-1")]
    {
        let file = json!({ "current_task": task }).to_string();
        let renamed = Project::with(&file);
        renamed.record(edit(|edit| edit.key = Some("K-2".into())));
        assert_eq!(id_and_key(&renamed), ["K-2"; 2], "{file}");

        let under_aid = Project::with(&file);
        under_aid.files.insert(STATE, r#"{"current_phase": 4}"#);
        under_aid.record(Event::note("x"));
        assert_eq!(id_and_key(&under_aid), ["K-1"; 2], "{file}");
    }
}

#[test]
fn of_an_id_and_a_key_that_differ_the_one_that_was_changed_counts() {
    for name in ["id", "key"] {
        let project = Project::started();
        change(&project, |file| file["current_task"][name] = "K-2".into());
        assert_eq!(project.codes(), ["key-mismatch"]);
        project.on("K-2").record(Event::note("x"));
        assert_eq!(id_and_key(&project), ["K-2"; 2], "{name}");
    }
    // The first release changed only `key`.
    let file = json!({"current_task": {"id": "K-1", "key": "K-2"}, "session_notes": ["Changed task key: K-1 -> K-2"]});
    let project = Project::with(file.to_string());
    project.record(Event::EndSession);
    assert_eq!(id_and_key(&project), ["K-2"; 2]);
    assert_eq!(project.log()[1], "Replaced the task's id K-1 with its key");
}

#[test]
fn a_new_phase_moves_every_copy_and_needs_a_new_approval() {
    let approved = json!({"current_phase": 4, "phase": 4, "phase_approved": true, "phase_approved_at": "noon",
        "phase_display": "Coding", "current_session": {"phase": 4, "role": "qa"}});
    let project = Project::started();
    let state = || project.text(STATE).parse::<Value>().unwrap();
    project.files.insert(STATE, approved.to_string());
    project.record(Event::ChangePhase(Phase::Development));
    assert_eq!(state(), approved);

    let expected = json!({"current_phase": 5, "phase": 5, "phase_approved": false, "phase_display": "QA",
        "current_session": {"phase": 5, "role": "qa"}, "phase_name": "QA",
        "last_updated": "2026-03-02T09:00:00Z", "feedback_provided": false});
    // The second is how the first release left the file.
    for current in [4, 5] {
        let mut before = approved.clone();
        before["current_phase"] = current.into();
        project.files.insert(STATE, before.to_string());
        project.record(Event::ChangePhase(Phase::Qa));
        assert_eq!(state(), expected);
    }
}

#[test]
fn the_present_format_opens_and_keeps_its_plain_strings() {
    let file = json!({"$schema": "aid-context-v1", "current_task": {"id": "K-1", "title": "Kiln log"},
        "current_step": "Trim", "progress": {"steps_pending": ["Fire"]}, "session_notes": ["Use the small kiln"],
        "blockers": [{"description": "No gas", "severity": "high"}], "session_log": []});
    let project = Project::with(file.to_string());
    assert_eq!(project.record(Event::note("x")).backup, None);
    assert_eq!(project.on("K-1").log(), ["Use the small kiln", "x"]);
    let after = project.json();
    assert_eq!(
        (&after["current_step"], &after["session_notes"][0]),
        (&json!("Trim"), &json!("Use the small kiln"))
    );
}

#[test]
fn a_bare_percentage_is_the_steps_or_is_kept() {
    let project =
        Project::with(r#"{"current_task": "K-1", "current_step": "Trim", "progress": 60}"#);
    project.record(Event::note("x"));
    assert_eq!(project.context().current_step.unwrap().progress, 60);
    assert_eq!(project.json()["progress"], json!({"steps_completed": [], "steps_pending": []}));

    let project = Project::with(r#"{"current_task": "K-1", "progress": "60%"}"#);
    project.record(Event::step("Trim"));
    assert_eq!(project.json()["progress"]["percent"], 60);
    assert_eq!(project.context().current_step.unwrap().progress, 0);
}

#[test]
fn each_later_entry_of_the_session_log_shows_once() {
    let file = json!({"$schema": "aid-context-v1", "current_task": "K-1", "session_log": [entry(-1, "first")]});
    let project = Project::with(file.to_string());
    project.record(Event::note("ours"));
    change(&project, |file| file["session_log"].as_array_mut().unwrap().push(entry(1, "second")));
    assert_eq!(project.log(), ["first", "ours", "second"]);
    assert!(project.show(View::Current).contains("second"));

    // Enough to archive them. The first release did not record how far it had copied.
    project.fill("n", 2);
    change(&project, |file| {
        file["orienteer"].as_object_mut().unwrap().remove("last_log_entry").unwrap();
        file["session_log"].as_array_mut().unwrap().push(entry(3, "third"));
    });
    project.tracker.record(&Event::EndSession, hour(3)).unwrap();
    let mut log = project.log();
    log.retain(|note| !note.starts_with('n'));
    assert_eq!(log, ["first", "ours", "second", "third"]);
}

#[test]
fn feedback_in_each_of_aids_shapes_is_listed() {
    let nested = json!({"context": {"role": "qa", "phase": "discovery"}, "metrics": {"rating": 3},
        "qualitative": {"what_worked": "short steps", "what_didnt": "late tests", "user_note": "ask sooner"}});
    let collected =
        json!({"context": {"phase": "5-qa-ship"}, "feedback": {"rating": 2, "verbal": "slow"}});
    let files = Memory::new()
        .with("pending/a.json", nested.to_string())
        .with("pending/b.json", r#"{"phase": 1, "rating": null, "note": "signed off"}"#)
        .with("pending/c.json", collected.to_string());
    let pending = FeedbackFolder::new(files, &Options::new()).pending().unwrap();
    assert_eq!(
        pending.to_string(),
        "a.json: 3/5\n  Worked well: short steps\n  To improve: late tests\n  Note: ask sooner\n\
         b.json: not rated\n  Note: signed off\nc.json: 2/5\n  Note: slow\n"
    );
    let entries = &json!(pending)["entries"];
    assert_eq!(
        json!([entries[0]["phase"], entries[1]["rating"], entries[2]["phase"]]),
        json!([0, null, 5])
    );
}
