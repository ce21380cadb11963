use std::collections::HashSet;

use serde_json::json;

use crate::{Project, assert_has};

const WAGES: &str =
    "tags: [staff, wages]\npaths: [src/pay.rs]\n---\n# Wages\n\nThe kiln crew is paid weekly.";

/// A project whose index file lists one note.
fn indexed() -> Project {
    let project = Project::empty();
    project.write("knowledge/wages.md", format!("---\n{WAGES}"));
    project.ok("remember", json!({"title": "Glaze", "text": "Sieve it."}));
    assert_has(&project.read("knowledge/index.md"), &["wages.md"]);
    project
}

/// What the hook says of a prompt, and of a file.
fn told(project: &Project) -> [String; 2] {
    let (toolbox, told) = (&project.toolbox, &HashSet::new());
    [
        toolbox.mentions_for_prompt("Raise the wages of staff", told),
        toolbox.mentions_for_file("src/pay.rs", told),
    ]
    .map(|mentions| mentions.unwrap().text)
}

#[test]
fn a_note_that_is_out_of_scope_is_neither_named_nor_loaded() {
    for (file, rule) in
        [("orienteer.toml", "exclude = ['knowledge/wages.md']"), (".gitignore", "wages.md")]
    {
        let project = indexed();
        told(&project).iter().for_each(|text| assert_has(text, &["wages.md"]));
        project.write(file, rule);
        assert_eq!(told(&project), ["", ""]);
        assert_has(
            &project.error("load_notes", json!({"paths": ["knowledge/wages.md"]})),
            &["out of scope"],
        );
        assert!(!project.ok("find_notes", json!({"query": "staff"})).contains("wages"));
    }
}

#[test]
fn the_hook_marks_a_note_that_was_retired_by_hand() {
    let project = indexed();
    project.write("knowledge/wages.md", format!("---\nstatus: deprecated\n{WAGES}"));
    told(&project).iter().for_each(|text| assert_has(text, &["wages.md", "(deprecated)"]));
}

#[test]
fn find_notes_falls_back_on_text_with_the_projects_synonyms() {
    let project = indexed();
    project.write("orienteer.toml", "synonyms = [['oven', 'kiln']]");
    let found = project.ok("find_notes", json!({"query": "oven"}));
    assert_has(&found, &["by title and text", "1. wages.md"]);
}
