//! What git would commit of an `.aid/` that was there before us.

use std::fs;
use std::path::Path;
use std::process::Command;

use task_context::{Event, Repository, Tracker};

use crate::support::{CONTEXT, STATE, hour, parallel};

const IGNORE: &str = ".aid/.gitignore";

fn git(folder: &Path, args: &[&str]) -> String {
    let output = Command::new("git")
        .args(["-c", "core.excludesFile="])
        .args(args)
        .current_dir(folder)
        .env_remove("GIT_DIR")
        .env_remove("GIT_INDEX_FILE")
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn repository_of_aid() -> tempfile::TempDir {
    let root = tempfile::tempdir().unwrap();
    git(root.path(), &["init"]);
    fs::create_dir(root.path().join(".aid")).unwrap();
    fs::write(root.path().join(CONTEXT), r#"{"current_task": {"key": "K-1"}}"#).unwrap();
    fs::write(root.path().join(STATE), "{}").unwrap();
    root
}

fn tracker(root: &Path) -> Tracker {
    Tracker::open(root).unwrap().repository(Repository::discover(root).unwrap())
}

#[test]
fn a_context_that_nobody_commits_is_ignored_from_the_first_update() {
    let folder = repository_of_aid();
    let root = folder.path();
    git(root, &["add", STATE]);
    tracker(root).read().unwrap();
    assert!(!root.join(IGNORE).exists());

    for event in [Event::note("Ask about the raise"), parallel("K-2")] {
        tracker(root).record(&event, hour(0)).unwrap();
        assert_eq!(git(root, &["ls-files", "--others", "--exclude-standard"]), "");
    }
}

#[test]
fn an_ignore_file_of_somebody_elses_gains_our_rules_until_the_tasks_are_shared() {
    let all: [&[u8]; 4] = [b"*.log\n", b"# J\xf6rg\r\n*.log\r\n", b"context.json\n", b"*.log"];
    for rules in all {
        let folder = repository_of_aid();
        let root = folder.path();
        fs::write(root.join(IGNORE), rules).unwrap();
        git(root, &["add", STATE, IGNORE]);
        for event in [Event::note("Ask about the raise"), parallel("K-2")] {
            tracker(root).record(&event, hour(0)).unwrap();
            assert_eq!(git(root, &["ls-files", "--others", "--exclude-standard"]), "");
        }
        git(root, &["add", "--force", CONTEXT]);
        tracker(root).record(&parallel("K-3"), hour(0)).unwrap();
        assert_eq!(fs::read(root.join(IGNORE)).unwrap().trim_ascii_end(), rules.trim_ascii_end());
    }
}

#[test]
fn rules_that_cover_the_tasks_are_left_as_they_are() {
    for rules in ["*\n", "/*\r\n!.gitignore\r\n", "context.json\narchive/\n/tasks\n"] {
        let folder = repository_of_aid();
        fs::write(folder.path().join(IGNORE), rules).unwrap();
        tracker(folder.path()).record(&parallel("K-2"), hour(0)).unwrap();
        assert_eq!(fs::read_to_string(folder.path().join(IGNORE)).unwrap(), rules);
    }
}

#[test]
fn a_teams_context_is_left_to_git() {
    let ways: [fn(&Path); 4] = [
        |root| _ = git(root, &["add", CONTEXT]),
        |root| fs::write(root.join(".gitattributes"), ".aid/*.json merge=orienteer").unwrap(),
        |root| fs::write(root.join(IGNORE), "*.log\n!/context.json\n").unwrap(),
        |root| {
            git(&root.join(".aid"), &["init"]);
            git(&root.join(".aid"), &["add", "context.json"]);
        },
    ];
    for (way, share) in ways.into_iter().enumerate() {
        let folder = repository_of_aid();
        let root = folder.path();
        share(root);
        let before = fs::read(root.join(IGNORE)).ok();
        tracker(root).record(&parallel("K-2"), hour(0)).unwrap();
        assert_eq!(fs::read(root.join(IGNORE)).ok(), before, "{way}");
    }
}

#[test]
fn a_tracker_that_cannot_ask_git_hides_nothing() {
    let folder = repository_of_aid();
    git(folder.path(), &["add", CONTEXT]);
    Tracker::open(&folder).unwrap().record(&parallel("K-2"), hour(0)).unwrap();
    assert!(!folder.path().join(IGNORE).exists());
}
