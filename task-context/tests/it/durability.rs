//! An acknowledged update is never lost, whatever else happens.

use std::collections::BTreeSet;

use task_context::{Changes, Disk, Event, FileError, Memory, Options, Phase, Store, Tracker};

use crate::support::*;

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

/// Tells when a writer is about to wait for the lock.
#[derive(Debug)]
struct Announcing(Disk, std::sync::mpsc::Sender<()>);

impl task_context::Source for Announcing {
    fn list(&self, dir: &str) -> Result<Vec<task_context::Entry>, FileError> {
        self.0.list(dir)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        self.0.read(path, max_bytes)
    }
}

impl Store for Announcing {
    fn apply(&self, changes: &Changes) -> Result<(), FileError> {
        self.0.apply(changes)
    }

    fn update<T, E: From<FileError>>(
        &self,
        plan: impl FnMut() -> Result<(T, Changes), E>,
    ) -> Result<(T, Changes), E> {
        self.1.send(()).unwrap();
        self.0.update(plan)
    }
}

#[test]
fn the_key_is_checked_under_the_lock() {
    for name in [Tracker::task, Tracker::current_task] {
        let root = tempfile::tempdir().unwrap();
        let disk = Disk::open(&root).unwrap();
        let other = Tracker::new(disk.clone(), &Options::new());
        other.record(&start("A-1"), hour(0)).unwrap();
        let (sender, is_waiting) = std::sync::mpsc::channel();
        let late = name(&Tracker::new(Announcing(disk.clone(), sender), &Options::new()), "A-1");

        // The lock is held while the late call begins, with A-1 still current, and B-2 starts under it.
        let (late, _) = disk
            .update(|| {
                let late = late.clone();
                let call = std::thread::spawn(move || late.record(&Event::CompleteTask, hour(0)));
                is_waiting.recv().unwrap();
                other.plan(&force("B-2"), hour(0)).map(|update| (call, update.changes().clone()))
            })
            .unwrap();
        assert!(matches!(late.join().unwrap(), Err(task_context::Error::NotOpen { .. })));
        assert_eq!(other.read().unwrap().open_keys(), ["B-2"]);
    }
}

/// All that can be seen of the task `key` while it is open.
fn whole(project: &Project, key: &str) -> (String, Vec<String>, Vec<String>) {
    let context = project.on(key).context();
    let progress = context.current_step.as_ref().unwrap().progress;
    let blockers = context.blockers.iter().map(|blocker| blocker.description.clone()).collect();
    let mut log = project.on(key).log();
    log.retain(|note| note.starts_with("about"));
    (format!("{} {progress}", steps(&context)), blockers, log)
}

#[test]
fn a_kill_at_each_write_leaves_every_task_whole_and_open_once() {
    let keys = ["A-1", "B-2", "C-3"];
    let before = Project::empty();
    for (key, percent) in keys.into_iter().zip([10, 20, 30]) {
        before.record(parallel(key));
        for event in [
            Event::CompleteStep,
            progress(percent),
            block(key),
            Event::note(format!("about {key}")),
        ] {
            before.on(key).record(event);
        }
    }
    // Each event, the task that it names, and the open tasks that it leaves.
    let rename = edit(|edit| edit.key = Some("D-4".into()));
    for (event, named, after) in [
        (switch("B-2"), "B-2", &["A-1", "B-2", "C-3"][..]),
        (parallel("D-4"), "D-4", &["A-1", "B-2", "C-3", "D-4"]),
        (force("B-2"), "A-1", &["B-2", "C-3"]),
        (Event::CompleteTask, "B-2", &["A-1", "C-3"]),
        (Event::Choose(task_context::Choice::Fresh), "B-2", &["A-1", "C-3"]),
        (rename, "B-2", &["A-1", "C-3", "D-4"]),
    ] {
        let interrupt = |project: &Project, named: &str, event: &Event, writes| {
            let store = Interrupted { files: project.files.clone(), writes };
            Tracker::new(store, &Options::new()).task(named).record(event, hour(0)).unwrap_err();
        };
        let assert_sound = |project: &Project| {
            let mut open = project.open_keys();
            open.sort();
            assert!(open == keys || open == after, "{event:?}: {open:?}");
            for key in open.iter().filter(|key| *key != "D-4") {
                assert_eq!(whole(project, key), whole(&before, key), "{event:?}");
            }
            open
        };
        let count = before.on(named).tracker.plan(&event, hour(0)).unwrap().changes().len();
        for writes in 0..=count {
            let project = before.copy();
            interrupt(&project, named, &event, writes);
            let open = assert_sound(&project);
            // The update that puts it right may be killed too.
            for more in 0..8 {
                let again = project.copy();
                interrupt(&again, "C-3", &Event::note("later"), more);
                assert_eq!(assert_sound(&again), open);
            }
            // No second copy is left to come back.
            open.iter().for_each(|key| _ = project.on(key).record(Event::CompleteTask));
            assert!(project.open_keys().is_empty(), "{event:?} after {writes} writes");
        }
    }
}
