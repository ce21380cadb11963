use serde_json::json;
use task_context::{Event, View};

use crate::support::*;

fn segments(project: &Project) -> Vec<(String, Vec<u8>)> {
    project.all().into_iter().filter(|(path, _)| path.starts_with(".aid/archive/")).collect()
}

#[test]
fn the_context_stays_small_and_the_log_whole() {
    let project = Project::with_notes(5_000);
    let mut written = Vec::new();
    for n in 5_000..5_110 {
        let update = project.record(Event::note(format!("n{n}")));
        assert!(update.context.session_notes.len() <= 200);
        let now = segments(&project);
        assert!(now.starts_with(&written), "a written file never changes");
        written = now;
    }
    assert_eq!(written.len(), 2);
    assert_eq!(project.log(), (0..5_110).map(|n| format!("n{n}")).collect::<Vec<_>>());
}

#[test]
fn equal_notes_are_all_kept() {
    let same = json!({"timestamp": hour(0).to_string(), "note": "same"});
    let project = Project::with(json!({"session_notes": vec![same; 199]}).to_string());
    for _ in 0..110 {
        project.record(Event::note("same"));
    }
    assert_eq!(project.log(), ["same"; 309]);
}

#[test]
fn an_archived_note_keeps_its_spelling() {
    let odd = r#"{"z": 1.50, "note": "odd", "big": 123456789012345678901234567890}"#;
    let project = Project::with(format!("{{\"session_notes\": [{odd}{}]}}", ", \"x\"".repeat(200)));
    project.record(Event::note("one more"));
    assert!(project.text(&segments(&project)[0].0).contains(odd));
    assert_eq!(project.log().len(), 202);
}

#[test]
fn finished_tasks_outlive_the_move() {
    let project = Project::with_notes(0);
    project.record(Event::CompleteTask);
    (0..201).for_each(|_| _ = project.record(Event::note("x")));
    assert_eq!(project.show(View::Tasks), "[x] K-1 (done 2026-03-02)\n");
}

#[test]
fn a_damaged_or_missing_file_is_reported_and_stops_nothing() {
    let project = Project::with_notes(200);
    project.record(Event::note("x"));
    let (path, _) = segments(&project).remove(0);
    project.files.insert(&path, "{");
    assert_eq!(project.codes(), ["damaged", "archive-incomplete"]);
    project.record(Event::note("y"));
    assert_eq!(project.log().len(), 101);
}
