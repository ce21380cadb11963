use serde_json::json;

use crate::{Project, assert_has};

#[test]
fn an_edit_on_disk_shows_in_the_next_call() {
    let project = Project::sample();
    // Each edit keeps the file's size, and follows the last at once.
    for word in ["celadon", "tenmoku", "shinoki"] {
        project.write("knowledge/guides/glaze.md", format!("---\ntags: [{word}]\n---\n# Glaze"));
        assert_has(&project.ok("find_notes", json!({"query": word})), &["guides/glaze.md"]);
        assert_has(&project.ok("load_notes", json!({"paths": "guides/glaze.md"})), &[word]);

        project.write("wiki/glaze.md", format!("# Glaze\n\nThe house glaze is {word}.\n"));
        assert_has(
            &project.ok("ask_vault", json!({"question": "What is the house glaze?"})),
            &[word],
        );

        project.write(
            ".repo-orchestrator/registry.json",
            json!({"repos": [{"name": word, "endpoints": ["GET /glaze"]}]}).to_string(),
        );
        assert_has(&project.ok("route", json!({"question": "who serves /glaze?"})), &[word]);

        project.write(".aid/context.json", json!({"current_task": {"key": word}}).to_string());
        assert_has(&project.ok("read_task", json!({})), &[word]);
    }
    std::fs::remove_file(project.path("knowledge/guides/glaze.md")).unwrap();
    assert_has(&project.ok("find_notes", json!({"query": "shinoki"})), &["No files match"]);
}

#[test]
fn so_does_an_edit_of_the_settings() {
    let project = Project::sample();
    project.write("handbook/kiln.md", "---\ntags: [kiln]\n---\n");
    assert!(!project.ok("find_notes", json!({"query": "kiln"})).contains(" kiln.md"));
    project.write("orienteer.toml", "knowledge = 'handbook'");
    assert_has(&project.ok("find_notes", json!({"query": "kiln"})), &["1. kiln.md"]);
}
