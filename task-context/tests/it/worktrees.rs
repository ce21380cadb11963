//! Tasks across the worktrees of one repository.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use task_context::{Event, Memory, Options, Repository, Store, Tracker, View, Worktree};

use crate::support::*;

#[derive(Clone, Default)]
struct Repo {
    shared: Memory,
    worktrees: Arc<Mutex<BTreeMap<&'static str, Memory>>>,
}

impl Repo {
    fn add(&self, name: &'static str) -> Project {
        let files = Memory::new();
        self.worktrees.lock().unwrap().insert(name, files.clone());
        let tracker = Tracker::new(files.clone(), &Options::new());
        Project { files, tracker: tracker.repository(self.seen_from(name, self.shared.clone())) }
    }

    fn seen_from(&self, here: &'static str, shared: impl Store + 'static) -> Repository {
        let worktrees = self.worktrees.clone();
        Repository::new(shared, here, move || {
            let others = worktrees.lock().unwrap().clone().into_iter();
            others
                .filter(|(name, _)| *name != here)
                .map(|(name, files)| Worktree::new(name, files))
                .collect()
        })
    }

    fn remove(&self, name: &str) {
        self.worktrees.lock().unwrap().remove(name);
    }
}

#[test]
fn a_key_is_claimed_while_it_is_open_where_it_was_started() {
    let repo = Repo::default();
    let [left, right] = ["left", "right"].map(|name| repo.add(name));
    right.record(start("K-3"));
    right.record(force("K-9"));
    ["K-1", "K-2", "K-3"].into_iter().for_each(|key| _ = left.record(parallel(key)));
    for event in [
        parallel("k-1"),
        parallel("K-2"),
        switch("K-3"),
        edit(|edit| edit.key = Some("K-2".into())),
    ] {
        assert!(right.refuse(event).ends_with("is open in the worktree left"));
    }
    right.record(Event::StartTask(task("K-1").parallel().force()));
    left.on("K-2").record(Event::CompleteTask);
    right.record(parallel("K-2"));
    repo.remove("left");
    right.record(switch("K-3"));
}

#[test]
fn a_task_that_came_through_git_is_no_claim() {
    let repo = Repo::default();
    let [first, heir, third] = ["first", "heir", "third"].map(|name| repo.add(name));
    first.record(start("K-1"));
    heir.files.insert(CONTEXT, first.text(CONTEXT));
    heir.record(Event::StartSession);
    heir.record(block("No clay"));
    assert_eq!(
        heir.tracker.list(hour(2)).unwrap().to_string(),
        "heir (here):\n[>] K-1 \"Kiln log\"; step: a (0%); 1 blocker; updated 2h ago; inherited through git\n\
         first:\n[>] K-1 \"Kiln log\"; step: a (0%); updated 2h ago\n"
    );
    first.record(Event::CompleteTask);
    third.record(start("K-1"));
}

#[test]
fn a_task_that_the_first_release_started_is_a_claim() {
    let repo = Repo::default();
    let [old, new] = ["old", "new"].map(|name| repo.add(name));
    Project::of(old.files.clone()).record(start("K-1"));
    new.refuse(start("K-1"));
    old.record(Event::note("upgraded"));
    new.refuse(start("K-1"));
}

#[test]
fn a_history_outlives_its_worktree_and_a_new_one_of_the_same_name() {
    let repo = Repo::default();
    let [main, gone] = ["main", "gone"].map(|name| repo.add(name));
    gone.record(start("K-1"));
    gone.record(parallel("K-2"));
    for n in 0..230 {
        gone.on("K-2").record(Event::note(format!("n{n}")));
    }
    gone.record(switch("K-2"));
    gone.on("K-1").record(Event::CompleteTask);
    let logs = |project: &Project| ["K-1", "K-2"].map(|key| project.on(key).log());
    let expected = logs(&gone);
    assert_eq!((expected[0].len(), expected[1].len()), (2, 232));
    assert_eq!(logs(&main), expected);

    repo.remove("gone");
    repo.add("gone").record(start("K-3"));
    assert_eq!(logs(&main), expected);
    assert!(main.all().is_empty());
    assert!(main.on("K-9").tracker.view(View::Log, hour(0)).is_err());
}

#[test]
fn a_shared_place_that_cannot_be_written_costs_a_warning_and_catches_up() {
    let repo = Repo::default();
    let [main, boxed] = ["main", "boxed"].map(|name| repo.add(name));
    main.record(start("K-1"));
    let read_only = repo.seen_from("boxed", Interrupted { files: repo.shared.clone(), writes: 0 });
    let tracker = Tracker::new(boxed.files.clone(), &Options::new()).repository(read_only);
    assert!(tracker.record(&start("K-1"), hour(0)).is_err());
    for event in [start("K-2"), parallel("K-3")] {
        assert_eq!(tracker.record(&event, hour(0)).unwrap().warnings()[0].code, "not-shared");
    }
    boxed.record(Event::note("x"));
    repo.remove("boxed");
    assert_eq!(main.on("K-3").log(), ["Started task: K-3 - Kiln log"]);
}

#[test]
fn damage_in_another_worktree_is_a_warning_that_names_it() {
    let repo = Repo::default();
    let [main, broken] = ["main", "broken"].map(|name| repo.add(name));
    broken.files.insert(CONTEXT, "{");
    main.record(start("K-1"));
    let list = main.tracker.list(hour(0)).unwrap();
    assert_eq!((list.tasks.len(), &*list.warnings()[0].path), (1, "broken/.aid/context.json"));
}

#[test]
fn the_frozen_claims_and_history_open() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/parallel");
    let fixture = |name| std::fs::read(format!("{root}/{name}")).unwrap();
    let repo = Repo::default();
    let [main, other] = ["main", "other"].map(|name| repo.add(name));
    other.files.insert(CONTEXT, fixture("context.json"));
    other.files.insert(".orienteer/task/worktree.json", fixture("worktree.json"));
    main.refuse(start("K-1"));

    repo.remove("other");
    repo.shared.insert(".orienteer/task-history/archive/00000000-0.json", fixture("archive.json"));
    repo.shared
        .insert(".orienteer/task-history/worktrees/0123456789abcdef/a.json", fixture("task.json"));
    assert_eq!(main.on("K-2").log(), ["archived", "Completed task: K-2"]);
}
