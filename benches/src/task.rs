//! Task contexts with a long history, and what it costs.

use std::path::Path;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use task_context::{Changes, Disk, Event, Memory, NewTask, Options, Repository, Store, Tracker};

use crate::measure::{Row, Setup, Target, growth, race};

const CONTEXT: &str = ".aid/context.json";

/// How many updates pass between two moves to the archive.
pub const CYCLE: usize = 101;

/// A project with one task and `notes` notes, archived as ordinary updates would have left them.
pub fn project(notes: usize) -> Result<Memory> {
    let files = Memory::new();
    let tracker = Tracker::new(files.clone(), &Options::new());
    let task = NewTask::new("SHOP-124", "Retry webhooks").template(&tracker.template("bug-fix")?);
    tracker.record(&Event::StartTask(task), time(0))?;
    // Adding a cycle's notes at once gives the same files as adding them singly, much sooner.
    for first in (1..notes).step_by(CYCLE) {
        let end = notes.min(first + CYCLE);
        let mut context: Value = serde_json::from_slice(&files.get(CONTEXT).unwrap_or_default())?;
        if let Some(list) = context["session_notes"].as_array_mut() {
            list.extend(
                (first..end).map(|n| json!({"timestamp": time(n).to_string(), "note": text(n)})),
            );
        }
        files.insert(CONTEXT, format!("{context:#}\n"));
        tracker.record(&Event::EndSession, time(end))?;
    }
    Ok(files)
}

/// Adds one cycle of notes to a project that has `notes`.
pub fn add_a_cycle(tracker: &Tracker<impl Store + 'static>, notes: usize) {
    for n in notes..notes + CYCLE {
        tracker.record(&Event::Note(text(n)), time(n)).expect("a note is recorded");
    }
}

/// An update on disk after 100,000 notes beside one after 100, and the growth of the log view.
pub fn compare(setup: &Setup) -> Result<Vec<Row>> {
    let root = |notes: usize| setup.scratch.join(notes.to_string());
    let contestant = |notes| {
        let tracker = Tracker::new(write(&project(notes)?, &root(notes))?, &Options::new());
        let (path, before) = (root(notes).join(CONTEXT), std::fs::read(root(notes).join(CONTEXT))?);
        anyhow::Ok(move || {
            add_a_cycle(&tracker, notes);
            std::fs::write(&path, &before).expect("the context is put back");
        })
    };
    let times = race([&mut contestant(100_000)?, &mut contestant(100)?]);
    let (work, each) = ("A task update after 100,000 notes", times.map(|time| time / CYCLE as f64));
    let mut rows = vec![Row::time(work, "after 100 notes", each, Target::AtMost(2.0))];

    rows.push(among_finished_tasks(setup)?);

    write(&project(10_000)?, &root(10_000))?;
    let log = |notes| setup.orienteer(&root(notes), &["task", "show", "log"]);
    rows.extend(growth("`task show log`, 100,000 notes", log(10_000), log(100_000), || {})?);
    Ok(rows)
}

/// An update of a parallel task in a linked worktree, whose notes are copied to the shared place.
fn among_finished_tasks(setup: &Setup) -> Result<Row> {
    let contestant = |notes: usize, finished: usize| {
        let files = project(notes)?;
        let tracker = Tracker::new(files.clone(), &Options::new());
        // One more than are finished: the last stays open.
        for n in 0..=finished {
            let task = NewTask::new(format!("SHOP-{}", 1_000 + n), text(n)).parallel();
            tracker.record(&Event::StartTask(task.clone()), time(notes))?;
            if n < finished {
                tracker.task(task.key).record(&Event::CompleteTask, time(notes))?;
            }
        }
        let folder = |name| setup.scratch.join(format!("{name}-{finished}"));
        let shared = write(&Memory::new(), &folder("shared"))?;
        let tracker = Tracker::new(write(&files, &folder("worktree"))?, &Options::new())
            .repository(Repository::new(shared, "worktree", Vec::new))
            .task(format!("SHOP-{}", 1_000 + finished));
        // The first update copies the whole history, once, and two cycles fill the task's file.
        let mut next = notes;
        let mut cycle = move || {
            add_a_cycle(&tracker, next);
            next += CYCLE;
        };
        cycle();
        cycle();
        anyhow::Ok(cycle)
    };
    let times = race([&mut contestant(100_000, 1_000)?, &mut contestant(100, 0)?]);
    let work = "A parallel task's update after 100,000 notes and 1,000 finished tasks";
    Ok(Row::time(
        work,
        "after 100 notes",
        times.map(|time| time / CYCLE as f64),
        Target::AtMost(2.0),
    ))
}

fn write(files: &Memory, root: &Path) -> Result<Disk> {
    std::fs::create_dir_all(root)?;
    let mut changes = Changes::new();
    for path in files.paths() {
        changes.write(&path, None, files.get(&path).unwrap_or_default());
    }
    let disk = Disk::open(root)?;
    disk.apply(&changes)?;
    Ok(disk)
}

fn time(note: usize) -> Timestamp {
    Timestamp::constant(1_767_225_600, 0) + SignedDuration::from_mins(note as i64)
}

fn text(note: usize) -> String {
    format!("Delivery {note:06} timed out, and went through on the second attempt")
}
