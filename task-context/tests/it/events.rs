use serde_json::json;
use task_context::{Choice, Context, Event, NewBlocker, NewTask, Phase, Severity, Store};

use crate::support::*;

#[test]
fn a_new_context_has_no_task_and_empty_lists() {
    let expected = json!({
        "$schema": "aid-context-v1", "version": "1.0", "last_updated": null,
        "current_task": null, "current_step": null,
        "progress": {"steps_completed": [], "steps_pending": []},
        "session_notes": [], "blockers": [],
    });
    assert_eq!(Context::new().to_json(), format!("{expected:#}\n"));
    assert_eq!(Context::from_json("{}").unwrap().to_json(), Context::new().to_json());
}

#[test]
fn each_event_adds_its_note_and_sets_the_time() {
    let project = Project::empty();
    let resolved =
        Event::ResolveBlocker { id: "blocker-2".into(), resolution: Some("lent".into()) };
    let milestone = Event::Progress { percent: 40, milestone: Some("half way".into()) };
    let table = [
        (Event::StartTask(task("K-1").phase(Phase::ImplPlan)), "Started task: K-1 - Kiln log"),
        (Event::StartSession, "Session started - resuming Kiln log"),
        (Event::step("b"), "Started step: b"),
        (milestone, "Progress: half way"),
        (progress(60), "Progress: 60%"),
        (Event::CompleteStep, "Completed step: b"),
        (Event::ChangePhase(Phase::Development), "Phase transition: 3 -> 4"),
        (block("No clay"), "Blocker added: No clay"),
        (block("No wheel"), "Blocker added: No wheel"),
        (unblock("BLOCKER-001"), "Blocker resolved: No clay"),
        (resolved, "Blocker resolved: No wheel - lent"),
        (Event::note("  plain  "), "plain"),
        (edit(|edit| edit.title = Some("d".into())), "Updated: title"),
        (Event::CompleteTask, "Completed task: K-1"),
    ];
    for ((event, note), hours) in table.into_iter().zip(0..) {
        let update = project.tracker.record(&event, hour(hours)).unwrap();
        let (file, time) = (project.json(), hour(hours).to_string());
        assert_eq!(file["session_notes"][hours as usize], json!({"timestamp": time, "note": note}));
        assert_eq!(file["last_updated"], time);
        assert_eq!(update.written, [CONTEXT]);
    }
}

#[test]
fn an_event_that_makes_no_sense_changes_nothing() {
    let idle = Project::with("{}");
    for event in [
        Event::CompleteStep,
        Event::CompleteTask,
        Event::step("a"),
        progress(5),
        Event::ChangePhase(Phase::Qa),
        Event::Choose(Choice::Completed),
        edit(|edit| edit.pending = Some(Vec::new())),
    ] {
        assert!(idle.refuse(event).starts_with("no task is in progress"));
    }
    let busy = Project::with(r#"{"current_task": {"key": "K-1"}, "blockers": ["x"]}"#);
    for (event, message) in [
        (Event::CompleteStep, "no step"),
        (start("K-2"), "K-1 is unfinished"),
        (unblock("BLOCKER-009"), "the open ones are: BLOCKER-001"),
        (Event::note(" \n"), "not blank"),
        (Event::note("x".repeat(65 << 10)), "longer than the limit"),
        (progress(101), "from 0 to 100"),
        (edit(|_| {}), "a field to set"),
        (edit(|edit| edit.title = Some(String::new())), "not blank"),
    ] {
        let error = busy.refuse(event);
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn only_a_new_task_creates_the_folder() {
    let project = Project::empty();
    assert!(project.refuse(Event::note("x")).starts_with("no .aid/context.json"));
    project.files.insert(STATE, "{}");
    project.refuse(Event::EndSession);
    project.record(Event::note("needs no task"));
    assert_eq!(ids(&project.record(block("nor does this")).context), ["BLOCKER-001"]);
}

#[test]
fn a_step_moves_between_its_three_places() {
    let project = Project::started();
    let names = |names: &str| Some(names.split(' ').map(String::from).collect::<Vec<_>>());
    for (event, expected) in [
        (progress(30), "|a|b c"),
        (Event::step("c"), "|c|a b"),
        (Event::CompleteStep, "c|a|b"),
        (Event::step("new"), "c|new|a b"),
        (Event::step("c"), "|c|new a b"),
        (edit(|edit| edit.completed = names("a c")), "a c||new b"),
        (edit(|edit| edit.pending = names("b a b")), "c||b a"),
        (edit(|edit| edit.add_pending = vec!["z".into()]), "c||b a z"),
    ] {
        project.record(event);
        assert_eq!(steps(&project.context()), expected);
    }
    assert!(project.log().contains(&"Paused step: a (30%)".to_owned()));
}

#[test]
fn a_forced_start_resets_the_steps_and_records_the_old_ones() {
    let project = Project::started();
    project.record(Event::CompleteStep);
    let update = project.record(Event::StartTask(NewTask::new("K-2", "Glaze").force()));
    assert_eq!(steps(&update.context), "||");
    let kept = "Set aside task: K-1 - Kiln log; step: b (0%); completed: a; pending: c";
    assert_eq!(update.notes[0].note, kept);
}

#[test]
fn completing_a_task_clears_it_and_asks_for_feedback() {
    let project = Project::started();
    project.record(block("stays"));
    let update = project.record(Event::CompleteTask);
    assert_eq!(update.feedback.unwrap().task.key, "K-1");
    assert_eq!(project.json()["current_task"], json!(null));
    assert_eq!((steps(&update.context).as_str(), update.context.blockers.len()), ("||", 1));
}

#[test]
fn any_field_can_be_set_by_hand() {
    let project = Project::started();
    project.record(Event::AddBlocker(NewBlocker::new("x").severity(Severity::Low)));
    project.record(edit(|edit| {
        let texts = ["K-9", "T", "D", "P", "S", "N", "1", "R"].map(|text| Some(text.to_owned()));
        [
            edit.key,
            edit.title,
            edit.description,
            edit.phase_note,
            edit.step_name,
            edit.step_notes,
            edit.blocker,
            edit.resolution,
        ] = texts;
        edit.severity = Some(Severity::High);
    }));
    let file = project.json();
    let task = json!({"key": "K-9", "title": "T", "description": "D", "phase": null, "phase_note": "P", "id": "K-9"});
    assert_eq!(file["current_task"], task);
    assert_eq!(file["current_step"], json!({"name": "S", "progress": 0, "notes": "N"}));
    let blocker =
        json!({"id": "BLOCKER-001", "description": "x", "severity": "high", "resolution": "R"});
    assert_eq!(file["blockers"], json!([blocker]));
}

#[test]
fn a_blocker_id_is_never_used_twice() {
    let project = Project::with(r#"{"blockers": [{"id": "BLOCKER-007", "description": "old"}]}"#);
    project.record(unblock("7"));
    assert_eq!(ids(&project.record(block("a")).context), ["BLOCKER-008"]);
    project.record(unblock("BLOCKER-008"));
    assert_eq!(ids(&project.record(block("b")).context), ["BLOCKER-009"]);

    let by_hand =
        json!({"session_notes": ["BLOCKER-041 is gone"], "orienteer": {"last_blocker": i64::MAX}});
    let by_hand = Project::with(by_hand.to_string());
    assert_eq!(ids(&by_hand.record(block("c")).context), ["BLOCKER-042"]);
}

#[test]
fn two_blockers_with_one_id_are_reported_and_kept() {
    let twins = json!({"blockers": [{"id": "BLOCKER-001", "description": "a"}, {"id": "BLOCKER-001", "description": "b"}]});
    let project = Project::with(twins.to_string());
    assert_eq!(project.record(Event::note("x")).warnings()[0].code, "repeated-blocker-id");
    assert_eq!(project.json()["blockers"], twins["blockers"]);
    assert_eq!(project.record(unblock("1")).context.blockers[0].description, "b");
}

#[test]
fn a_template_makes_its_first_step_current() {
    for (name, expected) in [
        (
            "component",
            "|Load task context|Read Tech Spec Write tests (TDD) Implement Run tests Self review Commit",
        ),
        ("Bug Fix", "|Load context|Reproduce issue Write failing test Implement fix Verify Commit"),
    ] {
        let project = Project::empty();
        let task = NewTask::new("K-1", "T").template(&project.tracker.template(name).unwrap());
        let context = project.record(Event::StartTask(task)).context;
        assert_eq!(steps(&context), expected);
        assert_eq!(context.current_task.unwrap().phase, Some(Phase::Development));
    }
    let templates = Project::empty().tracker.templates().unwrap();
    assert!((0..=5).all(|n| templates.iter().any(|t| t.phase == Phase::try_from(n).ok())));
}

#[test]
fn custom_templates_are_ordered_and_come_first() {
    let project = Project::empty();
    let write = |text: &str| project.files.insert(".aid/step-templates.json", text);
    write(
        r#"{"custom_templates": [{"template_name": "bug_fix", "steps": [
        {"order": "10", "name": "last"}, {"order": 2, "name": "first"}, "second"]}]}"#,
    );
    assert_eq!(project.tracker.template("bug-fix").unwrap().steps, ["first", "second", "last"]);
    let unknown = project.tracker.template("raku").unwrap_err().to_string();
    assert!(unknown.contains("use one of: bug_fix, discovery"), "{unknown}");
    write(r#"{"custom_templates": [{"steps": []}]}"#);
    assert!(project.tracker.template("api").unwrap_err().to_string().contains("`template_name`"));
}

#[test]
fn a_templates_unreadable_phase_is_reported() {
    let project = Project::empty();
    project.files.insert(
        ".aid/step-templates.json",
        r#"{"custom_templates": [{"template_name": "raku", "phase": "soon", "steps": ["Fire"]}]}"#,
    );
    let template = project.tracker.template("raku").unwrap();
    let update = project.record(Event::StartTask(NewTask::new("K-1", "T").template(&template)));
    assert!(update.warnings()[0].message.contains("`phase` of `raku`"));
    assert_eq!(project.tracker.check(hour(0)).unwrap()[0].path, ".aid/step-templates.json");
    assert_eq!(project.tracker.template("api").unwrap().warnings(), []);
}

#[test]
fn a_plan_writes_nothing_and_goes_stale() {
    let project = Project::started();
    let [first, second] =
        ["a", "b"].map(|text| project.tracker.plan(&block(text), hour(0)).unwrap());
    assert!(project.context().blockers.is_empty());
    project.files.apply(first.changes()).unwrap();
    assert!(project.files.apply(second.changes()).is_err());
    assert_eq!(ids(&project.record(block("b")).context), ["BLOCKER-001", "BLOCKER-002"]);
}

#[test]
fn what_a_completed_step_or_task_held_stays_in_the_log() {
    let context = json!({
        "current_task": {"key": "K-1", "title": "T", "description": "why"},
        "current_step": {"name": "a", "notes": "clock skew", "owner": "kiln-team"},
        "progress": {"steps_pending": [{"name": "b", "notes": "use v2", "due": 3}]},
    });
    let project = Project::with(context.to_string());
    project.record(Event::CompleteStep);
    assert_eq!(project.json()["current_step"], context["progress"]["steps_pending"][0]);
    project.record(Event::CompleteTask);
    let expected = [
        r#"Kept from step: a (0%) - clock skew; owner: "kiln-team""#,
        "Completed step: a",
        "Kept from task: K-1 - T; description: why; step: b (0%) - use v2; due: 3; completed: a",
        "Completed task: K-1",
    ];
    assert_eq!(project.log(), expected);
}

#[test]
fn a_task_stays_one_task_whatever_its_key() {
    let project = Project::started();
    let mut edit = task_context::Edit::default();
    edit.key = Some("K-2".into());
    project.record(Event::Edit(edit));
    assert_eq!(
        project.show(task_context::View::Tasks).trim(),
        r#"[>] K-2 "Kiln log" (in progress)"#
    );
    assert!(Project::empty().refuse(start("A - B")).contains("free of ` - `"));
}
