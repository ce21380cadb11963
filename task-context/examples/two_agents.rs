//! A tour of the crate: one agent works on a task, a second joins it, and the next day resumes.
//!
//! Run it with `cargo run -p task-context --example two_agents`.

use jiff::{SignedDuration, Timestamp};
use task_context::{Choice, Error, Event, NewBlocker, NewTask, Severity, Status, Tracker, View};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A tracker is a handle on a project's `.aid/` folder. It keeps no content, so every thread or
    // process can have its own. In a git repository, add `.repository(..)` with the result of
    // `Repository::discover`, and it knows the other worktrees too.
    let project = tempfile::tempdir()?;
    let tracker = Tracker::open(&project)?;

    // The crate never reads the clock: each call is handed the time.
    let now = Timestamp::now();

    // # Recording work
    //
    // Every change is an event. `record` takes the project's lock, applies the event, and returns
    // once the files are on the disk. The update displays as what happened.
    let bug_fix = tracker.template("bug-fix")?;
    for event in [
        Event::StartTask(NewTask::new("SHOP-124", "Retry failed webhooks").template(&bug_fix)),
        Event::CompleteStep,
        Event::Progress { percent: 60, milestone: Some("it happens on time-outs".into()) },
        Event::AddBlocker(NewBlocker::new("No sandbox signing key").severity(Severity::High)),
    ] {
        print!("{}", tracker.record(&event, now)?);
    }

    // `plan` is the same without the writes, for a dry run.
    let planned = tracker.plan(&Event::CompleteTask, now)?;
    println!("\nCompleting it would write {:?}\n", planned.written);

    // # A second agent
    //
    // Starting over an unfinished task is refused. An error states its cause, and names a remedy
    // that you can put in your own interface's words.
    let mut photos = NewTask::new("SHOP-131", "Resize photos");
    photos.steps = vec!["Measure".into(), "Crop".into()];
    if let Err(error) = tracker.record(&Event::StartTask(photos.clone()), now) {
        println!("Refused: {error}");
        error.remedy().into_iter().for_each(|remedy| println!("Remedy: {remedy}"));
    }

    // A parallel task has its own steps, blockers and notes. The first task stays current.
    print!("{}", tracker.record(&Event::StartTask(photos.parallel()), now)?);

    // Now a change of step must say which task it is for. `task` gives a handle that does, and its
    // key is checked under the lock.
    let unnamed = tracker.record(&Event::CompleteStep, now);
    assert!(matches!(unnamed, Err(Error::SeveralOpen { .. })));
    let second = tracker.task("SHOP-131");
    second.record(&Event::CompleteStep, now)?;
    second.record(&Event::note("The largest photo is 40 MB"), now)?;
    print!("\n{}", tracker.list(now)?);

    // A finished task can take no more events, but its log stays.
    second.record(&Event::CompleteTask, now)?;
    print!("\n{}", second.view(View::Log, now)?);

    // # Reading
    //
    // A snapshot is immutable, and reading one takes no lock. A handoff is its summary for another
    // agent, most important first, within a token cap.
    let snapshot = tracker.read()?;
    println!("\n{}", snapshot.handoff(80, now));

    // # The next session
    //
    // After more than a day the task is stale. The crate asks nobody: the question is a value, and
    // the answer is one more event.
    let later = now + SignedDuration::from_hours(36);
    let resume = tracker.resume(later)?;
    print!("\n{resume}");
    if resume.status == Status::Stale {
        tracker.record(&Event::Choose(Choice::Continue), later)?;
    }

    // `refresh` rereads only if the files have changed.
    let snapshot = snapshot.refresh()?;
    print!("\n{}", snapshot.view(View::Morning, later)?);
    assert!(snapshot.findings(later)?.is_empty());
    Ok(())
}
