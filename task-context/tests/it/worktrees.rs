//! Tasks across the worktrees of one repository.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use task_context::{Event, Memory, Options, Repository, Source, Store, Tracker, View, Worktree};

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

    let copy = ".orienteer/task-history/worktrees/0123456789abcdef/context.json";
    repo.shared.insert(copy, fixture("context.json"));
    let (back, was) = (main.record(switch("K-1")).context, other.context());
    assert_eq!((steps(&back), back.current_task), (steps(&was), was.current_task));
}

/// A task with a step done, a blocker, and notes enough for an archive.
fn work_on(project: &Project, key: &str) {
    project.record(parallel(key));
    project.on(key).record(Event::CompleteStep);
    let path = project.on(key).record(block(&format!("No clay for {key}"))).written.remove(0);
    let mut file: serde_json::Value = project.text(&path).parse().unwrap();
    let note = |n| serde_json::json!({"timestamp": hour(0).to_string(), "note": format!("n{n}")});
    file["session_notes"].as_array_mut().unwrap().extend((1..205).map(note));
    project.files.insert(path, file.to_string());
    project.on(key).record(Event::note("n205"));
}

fn remove_all(project: &Project, folder: &str) {
    let mut removal = task_context::Changes::new();
    let files = project.all().into_iter().filter(|(path, _)| path.starts_with(folder));
    files.for_each(|(path, bytes)| removal.remove(path, &bytes));
    project.files.apply(&removal).unwrap();
}

#[test]
fn a_restore_brings_back_every_file_that_was_cleaned_away() {
    for removed in [".aid", ""] {
        let project = Repo::default().add("main");
        ["K-1", "K-2", "K-3"].into_iter().for_each(|key| work_on(&project, key));
        project.on("K-3").record(Event::CompleteTask);
        let state = || {
            let open = ["K-1", "K-2"].map(|key| project.on(key).context());
            (
                open,
                Project::of(project.files.clone()).on("K-3").log(),
                project.text(".aid/.gitignore"),
            )
        };
        let before = state();

        remove_all(&project, removed);
        assert_eq!(project.codes(), ["context-deleted"]);
        project.tracker.restore().unwrap();
        assert_eq!((state(), project.open_keys().len(), project.codes()), (before, 2, vec![]));
    }
}

#[test]
fn a_task_of_a_removed_worktree_comes_back_until_it_is_done() {
    for event in [switch("k-1"), start("K-1"), parallel("K-1")] {
        for is_set_aside in [false, true] {
            let repo = Repo::default();
            let [main, gone] = ["main", "gone"].map(|name| repo.add(name));
            work_on(&gone, "K-1");
            if is_set_aside {
                gone.record(force("K-2"));
            }
            repo.remove("gone");

            let context = main.record(event.clone()).context;
            assert_eq!((&*steps(&context), ids(&context)), ("a|b|c", vec!["BLOCKER-001"]));
            let log = Project::of(main.files.clone()).on("K-1").log();
            assert_eq!(log.iter().filter(|note| note.starts_with('n')).count(), 205);
            assert!(main.codes().is_empty());

            main.record(Event::CompleteTask);
            main.refuse(switch("K-1"));
            assert_eq!(steps(&repo.add("next").record(start("K-1")).context), "|a|b c");
        }
    }
}

#[test]
fn a_task_that_comes_back_is_at_its_newest_and_takes_no_blockers_id() {
    let repo = Repo::default();
    let [main, first, second] = ["main", "first", "second"].map(|name| repo.add(name));
    main.record(start("M-1"));
    main.record(block("No gas"));
    work_on(&first, "K-1");
    repo.remove("first");
    second.record(switch("K-1"));
    second.record(Event::CompleteStep);
    repo.remove("second");

    main.record(parallel("K-1"));
    let context = main.on("K-1").context();
    assert_eq!((&*steps(&context), ids(&context)), ("a b|c|", vec!["BLOCKER-002"]));
}

#[test]
fn starting_anew_after_a_deletion_loses_no_task() {
    let project = Repo::default().add("main");
    work_on(&project, "K-1");
    remove_all(&project, ".aid");
    project.record(start("K-2"));
    assert_eq!(steps(&project.record(switch("K-1")).context), "a|b|c");
}

#[test]
fn a_frozen_ignore_file_is_known_as_ours_once_the_tasks_are_shared() {
    let whole_folder = include_str!("../fixtures/v3/ignore-folder");
    let edited = format!("{whole_folder}!/mine\n");
    let our_files = include_str!("../fixtures/v3/ignore-files");
    let (our_lines, crlf) =
        (include_str!("../fixtures/v3/ignore-lines"), our_files.replace('\n', "\r\n"));
    let cases = [
        (whole_folder, ""),
        (our_files, ""),
        (&crlf, ""),
        (our_lines, "*.log\n"),
        (&edited, &edited),
    ];
    for (rules, left) in cases {
        let project = Repo::default().add("main");
        project.files.insert(".aid/.gitignore", rules);
        project.files.insert(".gitattributes", ".aid/context.json merge=orienteer\n");
        project.record(start("K-1"));
        let left = Some(left.as_bytes().to_vec()).filter(|left| !left.is_empty());
        assert_eq!(project.files.get(".aid/.gitignore"), left, "{rules}");
    }
}

#[test]
fn the_frozen_copy_restores() {
    let (repo, root) = (Repo::default(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v3"));
    let history = task_context::Disk::open(root).unwrap();
    let mut folders = vec!["task-history".to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in history.list(&folder).unwrap() {
            let path = format!("{folder}/{}", entry.name);
            match entry.is_dir() {
                true => folders.push(path),
                false => repo.shared.insert(
                    format!(".orienteer/{path}"),
                    history.read(&path, 1 << 20).unwrap().unwrap(),
                ),
            }
        }
    }
    let main = repo.add("main");
    main.tracker.restore().unwrap();
    assert_eq!(main.open_keys(), ["K-1", "K-2"]);
    assert_eq!(main.on("K-2").context().blockers[0].description, "No clay");
    repo.add("other").refuse(start("K-2"));
}
