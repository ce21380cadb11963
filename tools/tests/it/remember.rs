use orienteer_tools::{Remember, Toolbox};
use serde_json::json;

use crate::{Project, assert_has};

#[test]
fn a_saved_note_is_found_by_its_files_at_once() {
    let project = Project::empty();
    project.write("src/kiln/timer.rs", "");
    let note =
        json!({"title": "Timers drift", "text": "Use the clock.", "paths": ["src/kiln/*.rs"]});
    let folder = project.path("").canonicalize().unwrap().join("knowledge");
    let folder = format!("folder: {}", folder.display());
    assert_has(&project.ok("remember", note.clone()), &["Saved timers-drift.md", &folder]);
    assert_has(&project.read("knowledge/index.md"), &["timers-drift.md"]);

    let file = project.path("src/kiln/timer.rs").canonicalize().unwrap();
    let found = project.ok("find_notes", json!({"paths": [file]}));
    assert_has(&found, &["1. timers-drift.md — Timers drift [path: src/kiln/*.rs]"]);
    assert_has(&project.error("find_notes", json!({})), &["unless `paths`"]);

    let before = project.files();
    assert_has(&project.ok("remember", note), &["timers-drift.md says this already"]);
    assert!(project.files().keys().eq(before.keys()));
}

#[test]
fn a_refused_note_makes_no_folder_and_read_only_has_no_such_tool() {
    let project = Project::empty();
    let text = ["Connect with postgres://admin:", "blue-mug-7", "@db/shop"].concat();
    let refusal = project.error("remember", json!({"title": "Database", "text": text}));
    assert!(refusal.contains("credential") && !refusal.contains("blue-mug"), "{refusal}");
    assert!(project.toolbox.clone().read_only(true).run(Remember::new("A", "b")).is_err());
    project.write("orienteer.toml", "include = [\"docs/\"]");
    assert_has(&project.error("remember", json!({"title": "A", "text": "b"})), &["`include`"]);
    assert!(!project.path("knowledge").exists());
}

#[test]
fn any_store_gets_a_knowledge_folder() {
    let files = plaintext::Memory::new();
    Toolbox::on(files.clone()).run(Remember::new("Timers drift", "Use the clock.")).unwrap();
    assert_eq!(files.paths(), ["knowledge/index.md", "knowledge/timers-drift.md"]);
}

#[test]
fn its_definition_stays_small() {
    let tool = &Project::empty().toolbox.only(["remember"]).unwrap().definitions()[0];
    let sent = json!({"name": tool.name, "description": tool.description, "input_schema": tool.input_schema});
    // The budget is 200 tokens, and a schema takes more than three bytes for each. Our estimate is
    // no guide here, as it prices every bracket and quote as a token.
    assert!(sent.to_string().len() <= 600, "{sent}");
}

#[test]
fn a_note_is_loaded_by_its_path_from_the_folder_or_the_root() {
    let project = Project::empty();
    project.write("knowledge/kiln.md", "# Kiln\n\nOuter.");
    project.write("README.md", "# No note");
    let load = |path: &str| project.ok("load_notes", json!({"paths": [path]}));
    let absolute = project.path("knowledge/kiln.md").canonicalize().unwrap();
    for path in ["knowledge/kiln.md", "./knowledge/kiln.md", absolute.to_str().unwrap()] {
        assert_eq!(load(path), load("kiln.md"));
    }
    project.error("load_notes", json!({"paths": ["README.md", "knowledge/../README.md"]}));
    project.write("knowledge/knowledge/kiln.md", "# Kiln\n\nInner.");
    assert_has(&load("knowledge/kiln.md"), &["Inner."]);
}
