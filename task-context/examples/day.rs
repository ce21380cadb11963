//! A day of work on one task, in a temporary project.

use jiff::{SignedDuration, Timestamp};
use task_context::{Event, NewBlocker, NewTask, Severity, Tracker, View};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let project = tempfile::tempdir()?;
    let tracker = Tracker::open(&project)?;
    let now = Timestamp::now();

    let bug_fix = tracker.template("bug-fix")?;
    for event in [
        Event::StartTask(NewTask::new("SHOP-124", "Retry failed webhooks").template(&bug_fix)),
        Event::CompleteStep,
        Event::Progress { percent: 60, milestone: Some("it happens on time-outs".into()) },
        Event::AddBlocker(NewBlocker::new("No sandbox signing key").severity(Severity::High)),
        Event::EndSession,
    ] {
        print!("{}", tracker.record(&event, now)?);
    }

    let next_morning = now + SignedDuration::from_hours(15);
    println!("\n{}", tracker.read()?.view(View::Morning, next_morning)?);
    Ok(())
}
