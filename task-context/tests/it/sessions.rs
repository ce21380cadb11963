use jiff::SignedDuration;
use jiff::tz::{TimeZone, offset};
use serde_json::json;
use task_context::{Choice, Event, Options, Phase, Status, Tracker, View};

use crate::support::*;

const IN_PHASE_4: &str = "{\n\t\"mine\": 1.50,\n\t\"current_phase\": 4,\n\t\"phase_name\": \"Development\",\n\t\"last_updated\": null\n}";

fn mismatched() -> Project {
    let project = Project::empty();
    project.record(Event::StartTask(task("K-1").phase(Phase::ImplPlan)));
    project.files.insert(STATE, IN_PHASE_4);
    project
}

#[test]
fn no_context_gives_three_questions() {
    let project = Project::empty();
    assert_eq!(
        project.tracker.resume(hour(0)).unwrap().to_string(),
        "No .aid/context.json found\nCreating context:\n1. What feature?\n2. What phase?\n3. What task?\n"
    );
    assert!(project.all().is_empty());
}

#[test]
fn a_context_is_stale_after_24_hours_and_stays_so() {
    let project = Project::started();
    project.record(progress(60));
    assert_eq!(project.copy().tracker.resume(hour(24)).unwrap().status, Status::Fresh);
    let just_past = hour(24) + SignedDuration::from_secs(1);
    assert_eq!(project.tracker.resume(just_past).unwrap().status, Status::Stale);

    let before = project.all();
    project.tracker.record(&Event::EndSession, hour(30)).unwrap();
    assert_eq!(
        project.tracker.resume(hour(36)).unwrap().to_string(),
        "Context stale (36h old)\nLast: K-1 \"Kiln log\" (60%)\nStill accurate?\n[1] Yes, continue\n[2] No, completed offline\n[3] Start fresh\n"
    );
    assert_eq!(project.all(), before);
}

#[test]
fn a_choice_or_a_real_update_ends_staleness() {
    for (event, note, steps_after) in [
        (Event::Choose(Choice::Continue), "Session started - resuming Kiln log", "|a|b c"),
        (Event::Choose(Choice::Completed), "Completed task: K-1", "||"),
        (
            Event::Choose(Choice::Fresh),
            "Set aside task: K-1 - Kiln log; step: a (0%); pending: b, c",
            "||",
        ),
        (Event::note("back"), "back", "|a|b c"),
    ] {
        let project = Project::started();
        let update = project.tracker.record(&event, hour(36)).unwrap();
        assert_eq!(project.log(), ["Started task: K-1 - Kiln log", note]);
        assert_eq!(steps(&update.context), steps_after);
        assert_eq!(project.tracker.resume(hour(37)).unwrap().status, Status::Fresh);
    }
}

#[test]
fn the_final_save_sets_only_the_time() {
    let project = Project::started();
    let mut expected = project.json();
    expected["last_updated"] = hour(5).to_string().into();
    project.tracker.record(&Event::EndSession, hour(5)).unwrap();
    assert_eq!(project.json(), expected);
}

#[test]
fn an_unreadable_time_makes_only_the_age_unknown() {
    for time in [json!("Thu 12/25/2025  9:05:01.12"), json!("03/04/2025"), json!(""), json!(null)] {
        let project = Project::with(
            json!({"last_updated": time, "current_task": {"key": "K-1"}}).to_string(),
        );
        assert!(project.show(View::Current).contains("Updated: unknown"));
        let resume = project.tracker.resume(hour(0)).unwrap();
        assert_eq!((resume.status, resume.age_hours), (Status::Fresh, None));
    }
}

#[test]
fn a_time_without_an_offset_is_in_the_given_zone() {
    let project =
        Project::with(r#"{"last_updated": "2026-03-02 09:00:00", "current_task": "K-1"}"#);
    let options = Options::new().time_zone(TimeZone::fixed(offset(8)));
    assert_eq!(Tracker::new(project.files, &options).resume(hour(0)).unwrap().age_hours, Some(8));
}

#[test]
fn a_view_reports_a_mismatch_and_the_next_write_syncs_it() {
    let project = mismatched();
    assert!(project.show(View::Steps).starts_with("Context: Phase 3\nState: Phase 4\n"));
    assert_eq!(project.codes(), ["phase-mismatch"]);
    let stale = project.tracker.resume(hour(36)).unwrap();
    assert!(stale.mismatch.is_some() && stale.written.is_empty());

    let resumed = project.copy().tracker.resume(hour(1)).unwrap().to_string();
    assert!(resumed.starts_with("Context: Phase 3\nState: Phase 4\nSyncing to Phase 4...\n"));
    project.record(Event::note("x"));
    assert_eq!(project.log()[1..], ["Phase transition: 3 -> 4", "x"]);
    assert_eq!(project.json()["current_task"]["phase"], 4);
    assert_eq!(project.text(STATE), IN_PHASE_4);
}

#[test]
fn a_phase_change_sets_three_keys_of_the_state_and_nothing_else() {
    let project = mismatched();
    assert_eq!(project.record(Event::ChangePhase(Phase::Qa)).written, [STATE, CONTEXT]);
    let expected = IN_PHASE_4.replace('4', "5").replace("Development", "QA");
    assert_eq!(project.text(STATE), expected.replace("null", "\"2026-03-02T09:00:00Z\""));

    project.record(Event::CompleteTask);
    assert_eq!(
        project.record(Event::ChangePhase(Phase::Discovery)).notes[0].note,
        "Phase transition: 5 -> 0"
    );
    assert_eq!(
        project.record(start("K-2")).context.current_task.unwrap().phase,
        Some(Phase::Discovery)
    );
}

#[test]
fn the_state_is_never_created_and_a_damaged_one_stops_only_a_phase_change() {
    let project = Project::started();
    assert_eq!(project.record(Event::ChangePhase(Phase::Qa)).written, [CONTEXT]);
    project.files.insert(STATE, "{\"current_phase\":");
    assert!(project.record(Event::note("x")).warnings()[0].to_string().contains("cut short"));
    assert!(project.refuse(Event::ChangePhase(Phase::Prd)).contains("state.json is cut short"));
}
