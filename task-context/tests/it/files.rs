//! Context files as other tools, editors and accidents leave them.

use serde_json::json;
use task_context::{
    Context, Error, Event, Limits, Memory, Options, Phase, ReadOptions, Severity, Snapshot,
    Tracker, View,
};

use crate::support::*;

const OLDER: &str = r#"{
    "last_updated": "",
    "phase": {"current": 4, "name": "development"},
    "tasks": {
        "previous": {"key": "K-1", "title": "Wedge", "status": "done"},
        "current": {"key": "K-2", "title": "Throw", "status": "in_progress"},
        "next": {"key": "K-3", "title": "Trim"}
    },
    "current_task_steps": {
        "previous": {"name": "Centre"},
        "current": {"name": "Pull", "progress": "50%", "notes": "thin walls"},
        "next": {"name": "Shape"}
    },
    "session_log": [{"timestamp": "2026-03-01T10:00:00Z", "action": "task_started", "details": "Began K-2"}]
}"#;

#[test]
fn damage_is_named_and_the_bytes_stay() {
    for (text, message) in [
        ("", "is empty"),
        ("{\"current_task\": {\"key\": \"K", "is cut short"),
        ("{\n<<<<<<< ours\n\"a\": 1\n=======\n\"a\": 2\n>>>>>>> theirs\n}", "git conflict markers"),
        ("{\n  'a': 1}", "line 2, column 3"),
        ("{\"blockers\": [], \"blockers\": []}", "occurs twice"),
        ("{\"$schema\": \"aid-context-v2\"}", "newer format"),
        ("{\"version\": 2.1}", "newer format"),
        ("[]", "must be an object"),
        ("{\"progress\": [50]}", "`progress` must be an object"),
        ("{\"current_task\": [1]}", "`current_task` must be"),
        ("{\"progress\": {\"steps_pending\": [{\"x\": 1}]}}", "a list of names"),
    ] {
        let project = Project::with(text);
        for event in [start("K-1"), Event::StartSession] {
            let error = project.refuse(event);
            assert!(error.starts_with(CONTEXT) && error.contains(message), "{error}");
        }
        assert_eq!(project.codes(), ["damaged"]);
    }
}

#[test]
fn what_we_do_not_own_keeps_its_bytes() {
    let project = Project::with(r#"{"current_task":{"key":7,"x_mine":[1]},"zeta":1}"#);
    assert_eq!(project.record(Event::note("x")).context.current_task.unwrap().key, "7");
    let text = project.text(CONTEXT);
    assert!(
        text.starts_with(r#"{"current_task":{"key":7,"x_mine":[1]},"zeta":1,"$schema":"#),
        "{text}"
    );
}

#[test]
fn loose_values_are_understood() {
    let context = Context::from_json(
        r#"{"current_task": {"id": "K-1", "phase": "4"}, "current_step": "Trim",
        "progress": {"steps_completed": null, "steps_pending": [{"name": "Fire"}, 6, "Trim"]},
        "session_notes": ["bare"], "blockers": [{"description": "x", "severity": "HIGH"}]}"#,
    )
    .unwrap();
    assert_eq!(steps(&context), "|Trim|Fire 6");
    assert_eq!(
        (ids(&context), context.blockers[0].severity),
        (vec!["BLOCKER-001"], Severity::High)
    );
    assert_eq!(context.session_notes[0].note, "bare");
    let task = context.current_task.unwrap();
    assert_eq!((task.key.as_str(), task.phase), ("K-1", Some(Phase::Development)));
}

#[test]
fn a_step_without_a_name_joins_no_list() {
    for event in [Event::CompleteStep, Event::step("z")] {
        let project = Project::with(r#"{"current_task": "K-1", "current_step": {"notes": "n"}}"#);
        project.record(event);
        assert_eq!(project.json()["progress"], json!({"steps_completed": [], "steps_pending": []}));
    }
}

#[test]
fn a_blank_form_is_no_task() {
    let blank = json!({"current_task": {"key": "", "phase": 1}, "current_step": {"name": "", "progress": 0}});
    let project = Project::with(blank.to_string());
    assert_eq!(project.record(Event::note("x")).context.current_task, None);
    assert_eq!(project.json()["current_task"], blank["current_task"]);
    assert_eq!(steps(&project.record(start("K-1")).context), "|a|b c");
}

#[test]
fn a_value_that_cannot_be_understood_is_reported_and_kept() {
    let project = Project::with(
        r#"{"current_task": {"key": "K", "phase": 9}, "current_step": {"name": "a", "progress": "half"}}"#,
    );
    assert_eq!(project.codes(), ["unreadable-value"; 2]);
    project.record(edit(|edit| edit.step_notes = Some("n".into())));
    assert!(project.text(CONTEXT).contains(r#"{"name": "a", "progress": "half", "notes": "n"}"#));
}

#[test]
fn encoding_and_line_ends_stay() {
    let text = "\u{feff}{\r\n\t\"current_task\": {\"key\": \"窯-1\"}\r\n}";
    let project = Project::with(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    project.record(Event::note("глина"));
    let bytes = project.files.get(CONTEXT).unwrap();
    let units: Vec<_> =
        bytes.chunks(2).map(|pair| u16::from_le_bytes([pair[0], pair[1]])).collect();
    let after = String::from_utf16(&units).unwrap();
    assert!(
        after.starts_with(text.trim_end_matches("\r\n}"))
            && after.contains("\r\n\t\t\t\"note\": \"глина\"")
    );
    assert!(!after.replace("\r\n", "").contains('\n'));
}

#[test]
fn the_older_shape_is_read_and_carried_over_once() {
    let project = Project::with(OLDER);
    let before = project.context();
    assert_eq!(steps(&before), "Centre|Pull|Shape");
    assert_eq!(before.current_step.unwrap().progress, 50);
    assert_eq!(before.current_task.unwrap().phase, Some(Phase::Development));

    let update = project.record(Event::note("x"));
    assert_eq!(project.text(&update.backup.unwrap()), OLDER);
    let (text, file) = (project.text(CONTEXT), project.json());
    assert!(text.contains(OLDER[OLDER.find("\"phase\"").unwrap()..].trim_end_matches("\n}")));
    assert_eq!(
        (&file["$schema"], &file["current_task"]["key"]),
        (&json!("aid-context-v1"), &json!("K-2"))
    );

    assert_eq!(project.record(Event::CompleteTask).backup, None);
    assert_eq!(project.context().current_task, None);
    let kept = "Kept from task: K-2 - Throw; phase: 4; step: Pull (50%) - thin walls; completed: Centre; pending: Shape";
    assert_eq!(project.log(), ["Began K-2", "x", kept, "Completed task: K-2"]);
    assert_eq!(
        project.show(View::Tasks),
        "[x] K-1 \"Wedge\" (done)\n[x] K-2 \"Throw\" (done 2026-03-02)\n[ ] K-3 \"Trim\" (next)\n"
    );
}

#[test]
fn an_older_entry_without_details_is_its_action() {
    let project =
        Project::with(r#"{"session_log": [{"action": "a", "details": []}, {"sequence": "x"}]}"#);
    assert_eq!(project.record(Event::EndSession).context, project.context());
    assert_eq!(project.log(), ["a"]);
}

#[test]
fn older_keys_count_beside_empty_present_ones() {
    let both = OLDER.replacen(
        '{',
        r#"{"$schema": "aid-context-v1", "current_task": null, "session_notes": [],"#,
        1,
    );
    assert_eq!(Project::with(both).context().current_task.unwrap().key, "K-2");
}

#[test]
fn restore_brings_back_the_last_acknowledged_update() {
    let project = Project::with("{");
    assert!(matches!(project.tracker.restore(), Err(Error::NoBackup)));

    let project = Project::started();
    project.record(Event::note("the very last"));
    let good = project.text(CONTEXT);
    project.files.insert(CONTEXT, "{\"oops");
    assert!(
        project.tracker.check(hour(0)).unwrap()[0].action == Some(task_context::remedy::RESTORE)
    );
    let restored = project.tracker.restore().unwrap();
    assert_eq!(project.text(CONTEXT), good);
    assert_eq!(project.text(&restored.replaced.unwrap()), "{\"oops");
    assert!(project.tracker.restore().unwrap().written.is_empty());

    project.files.remove(CONTEXT);
    assert_eq!(project.tracker.restore().unwrap().written, [CONTEXT]);
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let mut limits = Limits::default();
    limits.data_bytes = 8;
    let options = Options::new().read(ReadOptions::new().limits(limits));
    let load = |text| Snapshot::load(Memory::new().with(CONTEXT, text), &options);
    assert!(load("{\"a\": 1}").is_ok());
    assert!(load("{\"a\": 12}").unwrap_err().to_string().contains("larger than the limit"));
}

#[test]
fn a_snapshot_stays_until_it_is_refreshed() {
    let project = Project::started();
    let snapshot = project.tracker.read().unwrap();
    assert!(std::ptr::eq(snapshot.context(), snapshot.refresh().unwrap().context()));
    project.record(Event::CompleteStep);
    assert_eq!(steps(snapshot.context()), "|a|b c");
    assert_eq!(steps(snapshot.refresh().unwrap().context()), "a|b|c");
}

#[cfg(unix)]
#[test]
fn a_mode_and_a_symlink_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let root = tempfile::tempdir().unwrap();
    let (link, real) = (root.path().join(CONTEXT), root.path().join("real.json"));
    std::fs::create_dir(link.parent().unwrap()).unwrap();
    std::fs::write(&real, "{}").unwrap();
    std::fs::set_permissions(&real, std::fs::Permissions::from_mode(0o600)).unwrap();
    symlink("../real.json", &link).unwrap();

    Tracker::open(&root).unwrap().record(&Event::note("through the link"), hour(0)).unwrap();
    assert!(link.is_symlink() && std::fs::read_to_string(&real).unwrap().contains("through"));
    for file in [real, root.path().join(".orienteer/task/last-good.json")] {
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn files_of_the_first_release_open() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1");
    let fixture = |name| std::fs::read(format!("{root}/{name}")).unwrap();
    let project = Project::of(
        Memory::new()
            .with(".orienteer/task/last-good.json", fixture("context.json"))
            .with(".aid/archive/00000000-0.json", fixture("archive.json")),
    );
    project.tracker.restore().unwrap();
    assert_eq!(
        project.log(),
        ["Started task: K-1 - Kiln log", "Blocker added: No clay", "Completed step: a"]
    );
    assert_eq!(steps(&project.context()), "a|b|c");
    assert_eq!(ids(&project.record(block("x")).context), ["BLOCKER-002", "BLOCKER-004"]);

    let folder = Memory::new().with("pending/a.json", fixture("feedback.json"));
    let pending = task_context::FeedbackFolder::new(folder, &Options::new()).pending().unwrap();
    assert_eq!(pending.entries[0].feedback.duration_minutes, Some(90));
}
