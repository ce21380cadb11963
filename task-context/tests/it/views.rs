use task_context::{Event, NewBlocker, NewTask, Options, Severity, Snapshot, TokenCounter, View};

use crate::support::*;

fn busy() -> Project {
    let project = Project::with_notes(150);
    let high = Event::AddBlocker(NewBlocker::new("No power").severity(Severity::High));
    for event in [
        Event::CompleteTask,
        start("K-2"),
        Event::CompleteStep,
        progress(60),
        block("No clay"),
        high,
    ] {
        project.record(event);
    }
    project
}

#[test]
fn the_views_say_where_work_stands() {
    let project = busy();
    let current = "Task: K-2 \"Kiln log\"\nDone: a\nStep: b (60%)\nNext: c\nBLOCKER-002 (high): No power\nBLOCKER-001 (medium): No clay\nUpdated: just now\n";
    assert!(project.show(View::Current).starts_with(current));
    assert_eq!(project.show(View::Steps), "Task: K-2 \"Kiln log\"\n[x] a\n[>] b (60%)\n[ ] c\n");
    assert_eq!(project.show(View::Log).lines().next(), Some("2026-03-02T08:00:00Z  n0"));

    project.record(Event::StartSession);
    let morning = project.show(View::Morning);
    assert!(morning.ends_with("Blocker added: No power\n\nFirst: continue with b\n"), "{morning}");

    project.record(Event::StartTask(NewTask::new("K-3", "Glaze").force()));
    assert_eq!(
        project.show(View::Tasks),
        "[x] K-1 (done 2026-03-02)\n[-] K-2 \"Kiln log\" (set aside)\n[>] K-3 \"Glaze\" (in progress)\n"
    );
}

#[test]
fn a_handoff_puts_first_things_first() {
    let handoff = busy().tracker.read().unwrap().handoff(160, hour(0));
    let lines: Vec<_> = handoff.text.lines().collect();
    let first = [
        "Task: K-2 \"Kiln log\"",
        "Step: b (60%)",
        "BLOCKER-002 (high): No power",
        "BLOCKER-001 (medium): No clay",
        "Next: c",
        "Done: a",
    ];
    assert_eq!(lines[..6], first);
    assert!(lines[6].ends_with("Blocker added: No power"));
    assert_eq!(
        lines[lines.len() - 1],
        format!("Left out: {} older notes (see the log view)", handoff.left_out)
    );
}

#[test]
fn every_cap_holds_by_any_counter() {
    let project = busy();
    project.record(Event::note("窯🏺 ".repeat(2_000)));
    for counter in [TokenCounter::default(), TokenCounter::new(str::len)] {
        let options = Options::new().token_counter(counter.clone());
        let snapshot = Snapshot::load(project.files.clone(), &options).unwrap();
        let log = snapshot.view(View::Log, hour(0)).unwrap();
        for cap in (0..60).chain([200, 999, usize::MAX]) {
            let handoff = snapshot.handoff(cap, hour(0));
            assert!(counter.count(&handoff.text) <= cap && counter.count(&log.within(cap)) <= cap);
            assert!(cap < 10 || handoff.text.starts_with("Task"), "{cap}: {handoff}");
        }
        let capped = log.within(999);
        assert!(
            capped.contains("No power") && capped.ends_with("earlier lines (see the log view)")
        );
    }
}

#[test]
fn text_cannot_become_a_line_or_an_escape() {
    let project = Project::empty();
    let odd = "x\n[x] forged\u{1b}[2J";
    let shown = project.record(Event::StartTask(NewTask::new(odd, odd))).to_string();
    project.record(Event::step(odd));
    project.record(block(odd));
    let handoff = project.tracker.read().unwrap().handoff(500, hour(0)).text;
    let views = [View::Current, View::Tasks, View::Steps, View::Log, View::Morning]
        .map(|view| project.show(view));
    for text in views.iter().chain([&shown, &handoff]) {
        assert!(!text.contains('\u{1b}') && !text.contains("\n[x] forged"), "{text}");
    }
}

#[test]
fn a_long_age_reads_as_days() {
    let snapshot = Project::started().tracker.read().unwrap();
    assert!(snapshot.handoff(500, hour(47)).text.contains("Context stale (47h old)"));
    assert!(snapshot.handoff(500, hour(300)).text.contains("Context stale (12 days old)"));
}

#[test]
fn earlier_notes_are_what_was_written_on_other_tasks() {
    let project = Project::started();
    for event in [
        Event::note("Cone 6 cracks"),
        progress(50),
        Event::CompleteStep,
        Event::CompleteTask,
        start("K-2"),
        Event::note("mine"),
        parallel("K-3"),
    ] {
        project.record(event);
    }
    project.on("K-3").record(block("No gas"));
    project.on("K-3").record(Event::CompleteTask);
    let earlier = project.tracker.earlier_notes(10).unwrap();
    let lines = Vec::from_iter(
        earlier.iter().map(|note| format!("{} {}: {}", note.key, note.title, note.text)),
    );
    assert_eq!(lines, ["K-3 Kiln log: Blocker added: No gas", "K-1 Kiln log: Cone 6 cracks"]);
}

#[test]
fn what_was_written_down_comes_before_bookkeeping() {
    let project = Project::started();
    project.record(Event::note("of an earlier task"));
    project.record(force("K-2"));
    project.record(Event::note("Cause: the damper sticks"));
    for n in 0..30 {
        project.record(Event::step(format!("s{n}")));
        project.record(Event::StartSession);
    }
    let snapshot = project.tracker.read().unwrap();
    let handoff = snapshot.handoff(250, hour(0)).text;
    for text in [handoff, project.show(View::Current), project.show(View::Morning)] {
        let first = text.lines().find(|line| line.starts_with("2026")).unwrap();
        assert!(first.ends_with("the damper sticks") && !text.contains("earlier task"), "{text}");
    }
}

#[test]
fn a_text_keeps_its_lines() {
    let project = Project::started();
    let text = "To check:\r\nmake seed\n\n  make check";
    let shown = "To check:\n    make seed\n\n      make check\n";
    assert!(project.record(Event::note(text)).to_string().starts_with(shown));
    let handoff = project.tracker.read().unwrap().handoff(500, hour(0)).text;
    for text in [project.show(View::Log), project.show(View::Current), handoff] {
        assert!(text.contains(shown), "{text}");
    }
}

#[test]
fn a_credential_that_another_tool_stored_is_reported_and_never_shown() {
    let secret = ["export API_TOKEN", "blue-Mug7"].join("=");
    let file = serde_json::json!({
        "current_task": {"key": "K-1", "title": secret}, "current_step": secret,
        "session_notes": [secret], "blockers": [secret],
    });
    let project = Project::with(file.to_string());
    assert!(project.codes().contains(&"credential"));
    let views = [View::Current, View::Tasks, View::Steps, View::Log, View::Morning, View::Open];
    for text in views.map(|view| project.show(view)) {
        assert!(text.contains("[redacted]") && !text.contains("Mug7"), "{text}");
    }
    assert!(!project.record(Event::CompleteStep).to_string().contains("Mug7"));
    let completed = serde_json::json!(project.record(Event::CompleteTask)).to_string();
    assert!(!completed.contains("Mug7"), "{completed}");
}

#[test]
fn a_note_that_starts_like_an_event_is_still_somebodys() {
    for text in
        ["Updated: the README", "Completed step: by hand", "Blocker added: in Jira", "Progress: 5"]
    {
        let project = Project::started();
        project.record(edit(|edit| edit.description = Some("Log each firing".into())));
        assert_eq!(
            project.record(Event::note(text)).to_string().lines().nth(1),
            Some("Wrote .aid/context.json")
        );
        let summary = project.tracker.read().unwrap().summary(500, hour(0)).text;
        assert!(summary.ends_with(text) && !summary.contains("Updated: description"), "{summary}");

        project.record(force("K-2"));
        assert_eq!(project.tracker.earlier_notes(5).unwrap()[0].text, text);
    }
}
