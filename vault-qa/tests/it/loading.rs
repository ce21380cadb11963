//! Which files are sources, and keeping up with them.

use std::fs;
use std::ops::ControlFlow;

use vault_qa::{Error, FileError, Limits, Memory, Options, ReadOptions, Status, Vault};

use crate::support::{Watched, load, studio};

#[test]
fn every_page_in_scope_is_a_source_and_so_is_a_folder_that_is_named() {
    let is_source = |vault: Vault| vault.paths().contains(&"notes/a.md".to_owned());
    let files = studio().with("notes/a.md", "x");
    assert!(is_source(load(files.clone())));
    files.insert(".gitignore", "notes/");
    assert!(!is_source(load(files.clone())));
    for options in [Options::new().folder("notes"), Options::new().knowledge_folder("notes")] {
        assert!(is_source(Vault::load(files.clone(), &options).unwrap()));
    }
    assert!(matches!(
        Vault::load(Memory::new().with("a.txt", "x"), &Options::new()),
        Err(Error::NoVault)
    ));
}

#[test]
fn the_folder_of_a_spec_carries_its_name() {
    let text = "## Requirements\n\nIt SHALL be food safe.";
    let files = studio()
        .with("openspec/specs/bowls/spec.md", text)
        .with("openspec/specs/jugs/spec.md", text);
    assert_eq!(
        load(files).ask("What is required of jugs?").unwrap().leads[0],
        "openspec/specs/jugs/spec.md"
    );
}

#[test]
fn specs_of_active_changes_count_under_worktree_isolation() {
    const SPEC: &str = "trees/lids/openspec/changes/lids/specs/fit/spec.md";
    const CONFIG: &str = "openspec/config.yaml";
    const OLD: &str = "trees/lids/openspec/changes/old/spec.md";
    let files = studio().with(SPEC, "A lid SHALL fit.").with(OLD, "x");
    let outside = |vault: &Vault| {
        vault.paths().iter().filter(|path| path.contains("trees/")).cloned().collect::<Vec<_>>()
    };
    for (config, expected, warnings) in [
        ("isolation:\n  mode: worktree\n  root: trees", &[SPEC][..], 0),
        ("isolation: {mode: Worktree, root: ./trees/}", &[SPEC], 0),
        ("isolation:\n  mode: none\n  root: trees", &[SPEC, OLD], 0),
        ("isolation:\n  mode: worktree\n  root: ../trees", &[SPEC, OLD], 1),
        ("isolation: [", &[SPEC, OLD], 1),
    ] {
        files.insert(CONFIG, config);
        let vault = load(files.clone());
        assert_eq!(outside(&vault), expected, "{config}");
        assert_eq!(vault.warnings().len(), warnings, "{config}");
    }

    let source = Watched::new(files.clone());
    let vault =
        Vault::load(source.clone(), &Options::new().active_changes([("lids", "trees/lids")]))
            .unwrap();
    assert_eq!(vault.ask("Must a lid fit?").unwrap().citations, [SPEC]);
    assert!(!source.opened().contains(&CONFIG.to_owned()));

    files.insert(CONFIG, "isolation:\n  mode: worktree");
    files.insert(".worktrees/a/openspec/changes/a/design.md", "x");
    assert_eq!(outside(&load(files))[0], ".worktrees/a/openspec/changes/a/design.md");
}

#[test]
fn a_refresh_reads_only_what_changed_and_leaves_the_old_snapshot() {
    let files = studio();
    let source = Watched::new(files.clone());
    let old = load(source.clone());
    source.opened();
    files.insert("wiki/kiln.md", "The kiln cools for 20 hours.");
    files.insert("wiki/new.md", "Sieve the slip.");
    files.remove("docs/wheel.md");
    let new = old.refresh().unwrap();
    assert_eq!(source.opened(), ["wiki/kiln.md", "wiki/new.md"]);
    assert!(new.ask("kiln cools").unwrap().text.contains("20 hours"));
    assert!(old.ask("kiln cools").unwrap().text.contains("14 hours"));
    assert!(new.ask("wheel bearing").unwrap().leads.iter().all(|path| path != "docs/wheel.md"));
}

#[test]
fn on_disk_an_edit_shows_and_nothing_is_written() {
    let dir = tempfile::tempdir().unwrap();
    let page = dir.path().join("kiln.md");
    fs::write(&page, "The kiln cools for 14 hours.").unwrap();
    let vault = Vault::open(dir.path()).unwrap();
    assert_eq!(vault.ask("kiln cools").unwrap().status, Status::Answered);
    fs::write(&page, "The kiln cools for 20 hours.").unwrap();
    assert!(vault.refresh().unwrap().ask("kiln cools").unwrap().text.contains("20 hours"));
    assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 1);
}

#[test]
fn a_bad_page_costs_a_warning_and_nothing_else() {
    let files = studio()
        .with("wiki/big.md", "kiln ".repeat(100))
        .with("wiki/binary.md", [0, 1, 2, 0, 0, 0])
        .with("wiki/merge.md", "<<<<<<< a\nThe kiln cools for 1 hour.\n=======\nNo.\n>>>>>>> b\n");
    let mut limits = Limits::default();
    limits.note_bytes = 400;
    for preload in [true, false] {
        let options = Options::new().preload(preload).read(ReadOptions::new().limits(limits));
        let vault = Vault::load(files.clone(), &options).unwrap().refresh().unwrap();
        let answer = vault.ask("How long does the kiln cool?").unwrap();
        let warned = Vec::from_iter(answer.all_warnings().iter().map(|warning| &*warning.path));
        assert_eq!(warned, ["wiki/big.md", "wiki/binary.md", "wiki/merge.md"]);
        assert_eq!(answer.citations, ["wiki/kiln.md"]);
    }
}

#[test]
fn a_load_can_be_limited_or_cancelled() {
    let load = |read| Vault::load(studio(), &Options::new().read(read));
    let (mut few, mut small) = (Limits::default(), Limits::default());
    (few.files, small.total_bytes) = (8, 100);
    for limits in [few, small] {
        assert!(matches!(
            load(ReadOptions::new().limits(limits)),
            Err(Error::File(FileError::LoadTooLarge { .. }))
        ));
    }
    let cancelled = load(ReadOptions::new().progress(|_| ControlFlow::Break(())));
    assert!(matches!(cancelled, Err(Error::File(FileError::Cancelled))));
}
