use serde_json::{Value, json};
use task_context::{Feedback, FeedbackFolder, Memory, Options, Phase};

use crate::support::hour;

#[test]
fn an_entry_is_one_file_with_a_name_of_its_own() {
    let files = Memory::new();
    let folder = FeedbackFolder::new(files.clone(), &Options::new());
    let mut feedback = Feedback::new(4, hour(0));
    feedback.phase = Some(Phase::Qa);
    assert_eq!(folder.add(&feedback).unwrap(), "pending/feedback-20260302T090000Z.json");
    folder.process("feedback-20260302T090000Z.json").unwrap();
    let second = folder.add(&feedback).unwrap();
    assert_eq!(files.paths(), [&second, "processed/feedback-20260302T090000Z.json"]);
    assert_eq!(
        serde_json::from_slice::<Value>(&files.get(second).unwrap()).unwrap(),
        json!({"timestamp": "2026-03-02T09:00:00Z", "role": null, "phase": 5, "rating": 4,
            "worked_well": "", "to_improve": "", "duration_minutes": null})
    );
    assert_eq!(folder.pending().unwrap().entries[0].feedback, feedback);
    assert!([0, 6].iter().all(|&rating| folder.add(&Feedback::new(rating, hour(0))).is_err()));
}

#[test]
fn a_move_overwrites_nothing_and_doubles_nothing() {
    let files = Memory::new()
        .with("pending/half.json", "1")
        .with("processed/half.json", "1")
        .with("pending/twin.json", "2")
        .with("processed/twin.json", "3");
    let folder = FeedbackFolder::new(files.clone(), &Options::new());
    assert!(folder.process("../processed/twin.json").is_err());
    folder.process("half.json").unwrap();
    folder.process("twin.json").unwrap();
    assert_eq!(
        files.paths(),
        ["processed/half.json", "processed/twin-2.json", "processed/twin.json"]
    );
}

#[test]
fn one_bad_entry_costs_a_warning() {
    let root = tempfile::tempdir().unwrap();
    let folder = FeedbackFolder::open(&root).unwrap();
    folder.add(&Feedback::new(5, hour(0))).unwrap();
    std::fs::write(root.path().join("pending/bad.json"), r#"{"rating": 11}"#).unwrap();
    let pending = folder.pending().unwrap();
    assert_eq!(
        (pending.entries.len(), pending.warnings()[0].path.as_str()),
        (1, "pending/bad.json")
    );
}
