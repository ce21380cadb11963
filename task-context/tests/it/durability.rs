//! An acknowledged update is never lost, whatever else happens.

use std::collections::BTreeSet;

use task_context::{
    Changes, Disk, Entry, Event, FileError, Memory, Options, Phase, Source, Store, Tracker,
};

use crate::support::*;

/// Makes the first few writes of an update, and then stops as a crash or a full disk would.
#[derive(Debug)]
struct Interrupted {
    files: Memory,
    writes: usize,
}

impl Source for Interrupted {
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        self.files.list(dir)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        self.files.read(path, max_bytes)
    }
}

impl Store for Interrupted {
    fn apply(&self, changes: &Changes) -> Result<(), FileError> {
        self.files.apply(&changes.iter().take(self.writes).cloned().collect())?;
        Err(FileError::io("disk", std::io::ErrorKind::StorageFull.into()))
    }
}

#[test]
fn an_update_stopped_before_any_of_its_writes_loses_and_doubles_nothing() {
    // Overfull, of the older shape and with a state: this update writes every kind of file.
    let start = Project::with_notes(200);
    start.files.insert(CONTEXT, start.text(CONTEXT).replacen('{', r#"{"session_log":[],"#, 1));
    start.files.insert(STATE, r#"{"current_phase": 3}"#);
    let event = Event::ChangePhase(Phase::Development);
    let whole = start.copy();
    assert_eq!(whole.record(event.clone()).changes().len(), 5);

    for writes in 0..5 {
        let project = start.copy();
        let store = Interrupted { files: project.files.clone(), writes };
        Tracker::new(store, &Options::new()).record(&event, hour(0)).unwrap_err();
        assert_eq!(project.log(), start.log(), "after {writes} writes");

        let again = project.copy();
        again.tracker.record(&event, hour(1)).unwrap();
        assert_eq!(again.log(), whole.log(), "after {writes} writes");
        assert_eq!(again.tracker.read().unwrap().phase(), Some(Phase::Development));

        // Other work may come first, and archive another span of the notes.
        let other = project.copy();
        other.record(Event::note("other"));
        other.record(event.clone());
        let mut log = other.log();
        log.retain(|note| note != "other");
        assert_eq!(log, whole.log(), "after {writes} writes");

        project.files.insert(CONTEXT, "damaged");
        if project.tracker.restore().is_ok() {
            assert_eq!(project.log(), whole.log());
        }
    }
}

fn race(store: impl Store + 'static) {
    let tracker = Tracker::new(store, &Options::new());
    tracker.record(&start("K-1"), hour(0)).unwrap();
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let tracker = tracker.clone();
            scope.spawn(move || {
                for n in 0..15 {
                    tracker.record(&block(&format!("{thread}.{n}")), hour(0)).unwrap();
                }
            });
        }
    });
    let snapshot = tracker.read().unwrap();
    assert_eq!(BTreeSet::from_iter(ids(snapshot.context())).len(), 60);
    assert_eq!(BTreeSet::from_iter(log(&tracker)).len(), 61);
}

#[test]
fn threads_lose_no_update_in_memory() {
    race(Memory::new());
}

#[test]
fn threads_lose_no_update_on_disk() {
    let root = tempfile::tempdir().unwrap();
    race(Disk::open(&root).unwrap());
}

#[test]
fn a_deleted_context_is_reported_and_outlives_a_new_start() {
    let project = Project::started();
    let block = || project.record(Event::AddBlocker(task_context::NewBlocker::new("No clay")));
    block();
    let (before, mut removal) = (project.text(CONTEXT), Changes::new());
    removal.remove(CONTEXT, before.as_bytes());
    project.files.apply(&removal).unwrap();
    assert_eq!(project.codes(), ["context-deleted"]);

    let update = project.record(start("K-2"));
    let kept = update.warnings()[0].message.rsplit(' ').next().unwrap();
    assert_eq!(project.text(kept), before);
    assert_eq!(block().blocker.unwrap().id, "BLOCKER-002");
}
