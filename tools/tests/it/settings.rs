use knowledge_index::{Memory, Scope};
use orienteer_tools::Settings;
use ownership_router::Scoring;

use crate::{Project, assert_has};

fn load(bytes: impl AsRef<[u8]>) -> Result<Settings, String> {
    Settings::load(&Memory::new().with(Settings::FILE, bytes)).map_err(|error| error.to_string())
}

#[test]
fn settings_read_as_windows_saves_them() {
    let settings =
        load("\u{feff}scope = 'all'\r\nscoring = \"points\"\r\nreply_tokens = 900").unwrap();
    assert_eq!(
        (settings.scope, settings.scoring, settings.reply_tokens),
        (Some(Scope::All), Some(Scoring::Points), Some(900))
    );
}

#[test]
fn a_wrong_value_is_an_error_and_an_unknown_key_a_warning() {
    assert_has(&load("\nscoring = 'best'").unwrap_err(), &["orienteer.toml", "line 2", "points"]);
    assert_has(&load("vault_tokens = -1").unwrap_err(), &["line 1, column 16", "whole number"]);
    assert_eq!(load("vault_tokens = '900'").unwrap().vault_tokens, Some(900));
    assert_has(&load("knowlege = 'notes'").unwrap().warnings()[0].message, &["`knowlege`"]);
}

#[test]
fn init_adds_only_what_is_missing() {
    let files = Memory::new().with(".gitignore", "target\r\n!/.aid/context.json");
    assert_eq!(Settings::init(&files).unwrap().len(), 2);
    let rules = String::from_utf8(files.get(".gitignore").unwrap()).unwrap();
    assert!(
        rules.starts_with("target\r\n!/.aid/context.json\r\n")
            && rules.ends_with("\r\n.orienteer/\r\n"),
        "{rules}"
    );
    assert_eq!(Settings::load(&files).unwrap(), Settings::default());
    assert!(Settings::init(&files).unwrap().is_empty());
}

#[test]
fn every_key_of_the_first_release_still_reads() {
    let settings = load(include_str!("../fixtures/v1/orienteer.toml")).unwrap();
    assert_eq!(settings.warnings(), []);
    assert_eq!(
        (settings.knowledge.as_deref(), settings.vault_tokens),
        (Some("knowledge"), Some(2_000))
    );
}

#[test]
fn the_checkup_names_each_fault_and_its_remedy() {
    let project = Project::sample();
    project.write("orienteer.toml", "scoring = ");
    project.write("knowledge/guides/new.md", "# No tags");
    project.write(".aid/context.json", "");
    let checkup = project.toolbox.check();
    assert_eq!(
        checkup.checks.iter().map(|check| check.name).collect::<Vec<_>>(),
        ["settings", "notes", "repos", "vault", "task"]
    );
    assert_has(
        &checkup.to_string(),
        &[
            "orienteer.toml has a syntax error",
            "guides/new.md: has no tags",
            "rebuild the index",
            ".aid/context.json",
        ],
    );
    assert!(!checkup.is_healthy());
    assert_eq!(Project::empty().toolbox.check().checks, []);
}

#[test]
fn a_knowledge_folder_that_is_missing_is_traced_to_its_setting() {
    let project = Project::empty();
    project.write(Settings::FILE, "knowledge = 'nope'");
    assert!(project.toolbox.check().to_string().contains("; set `knowledge` in orienteer.toml"));
}

#[test]
fn one_list_of_synonyms_serves_notes_routing_and_questions() {
    let files = Memory::new()
        .with("knowledge/a.md", "---\ntags: [kiln]\n---\n# Kiln\n\nThe kiln cools for 9 hours.\n")
        .with("services/firing/package.json", "{}")
        .with("services/firing/kiln.js", "// Cools the kiln.\nfunction kiln() {}")
        .with("services/till/package.json", "{}")
        .with("services/till/card.js", "function card() {}");
    let finds = || {
        let toolbox = orienteer_tools::Toolbox::on(files.clone());
        let has = |tool, key: &str, text, found| {
            toolbox.call(tool, serde_json::json!({key: text})).text.contains(found)
        };
        [
            has("brief", "text", "bertha", "a.md — Kiln"),
            has("route", "question", "bertha is broken", "kiln.js"),
            has("search", "text", "bertha", "9 hours"),
        ]
    };
    assert_eq!(finds(), [false; 3]);
    files.insert(Settings::FILE, "synonyms = [['bertha', 'kiln']]");
    assert_eq!(finds(), [true; 3]);
}
