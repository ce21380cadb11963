//! The entries of each view. Names are single lines, and other texts keep theirs.

use std::cmp::Reverse;

use jiff::SignedDuration;
use plaintext::{Remedy, one_line};

use super::{Report, TaskStatus, TaskSummary, View};
use crate::{Context, Note, Phase, remedy};

/// How many of the notes that somebody wrote a view shows.
const MOST_NOTES: usize = 5;
/// With fewer than this, the latest events fill up.
const FEWEST_NOTES: usize = 3;

impl Report {
    pub(super) fn lines(&self) -> Vec<String> {
        let context = &self.context;
        let mut lines: Vec<String> = self.stale_line().into_iter().collect();
        if let Some(mismatch) = self.mismatch {
            lines.extend(mismatch.describe(false).lines().map(str::to_owned));
        }
        if !lines.is_empty() {
            lines.push(String::new());
        }
        match self.view {
            View::Current => {
                lines.extend(standing(context, self.phase));
                lines.push(self.updated_line());
                lines.extend(also_open(&self.also_open));
                let (written, rest) = context.written_notes();
                let events = last(&rest, FEWEST_NOTES.saturating_sub(written.len()));
                let latest = last(&written, MOST_NOTES).iter().chain(events);
                lines.extend(section("Latest notes", latest.copied().map(note)));
            }
            View::Tasks => {
                let tasks = self.tasks.iter().flatten();
                lines.extend(or_else(tasks.map(past_task), "No tasks yet"));
            }
            View::Steps => {
                lines.push(task(context, self.phase));
                lines.extend(or_else(checklist(context), "No steps yet"));
            }
            View::Log => {
                lines.extend(or_else(context.session_notes.iter().map(note), "No notes yet"))
            }
            View::Open => lines.extend(self.open.iter().flat_map(|list| list.lines())),
            View::Morning => {
                lines.push(task(context, self.phase));
                lines.extend(details(context));
                lines.push(self.updated_line());
                lines.extend(also_open(&self.also_open));
                lines.extend(section("Steps", checklist(context)));
                lines.extend(section("In the way", blockers(context)));
                let written = context.written_notes().0;
                let written = last(&written, MOST_NOTES);
                lines.extend(section("Notes", written.iter().copied().map(note)));
                let events = last_session(context).iter().filter(|note| !written.contains(note));
                lines.extend(section("Last session", events.map(note)));
                lines.extend([String::new(), self.first_move()]);
            }
        }
        lines
    }

    pub(super) fn stale_line(&self) -> Option<String> {
        self.age_hours
            .filter(|_| self.stale)
            .map(|hours| format!("Context stale ({} old)", span(hours)))
    }

    fn updated_line(&self) -> String {
        format!("Updated: {}", self.age.map_or("unknown".to_owned(), ago))
    }

    fn first_move(&self) -> String {
        let context = &self.context;
        let say = |remedy: Remedy| remedy.worded(self.options.wording);
        let step = context.current_step.as_ref().map(|step| &step.name);
        let action = match (&context.current_task, step, context.progress.steps_pending.first()) {
            _ if self.stale => {
                format!("say whether this is still accurate; {}", say(remedy::RESUME))
            }
            (None, ..) => format!("there is no task; {}", say(remedy::START)),
            (_, Some(step), _) => format!("continue with {step}"),
            (_, None, Some(next)) => {
                format!("the next step is {next}; {}", say(remedy::START_STEP))
            }
            (_, None, None) => {
                format!("no step is left; {}, or complete the task", say(remedy::START_STEP))
            }
        };
        format!("First: {action}")
    }
}

pub(super) fn ago(age: SignedDuration) -> String {
    match age.as_mins() {
        0 => "just now".to_owned(),
        minutes @ ..60 => format!("{minutes}m ago"),
        minutes => format!("{} ago", span(minutes / 60)),
    }
}

pub(super) fn span(hours: i64) -> String {
    if hours < 48 { format!("{hours}h") } else { format!("{} days", hours / 24) }
}

pub(super) fn also_open(keys: &[String]) -> Option<String> {
    labelled("Also open", &keys.join(", "))
}

/// The task, its steps in brief, and the blockers.
pub(super) fn standing(context: &Context, phase: Option<Phase>) -> Vec<String> {
    let mut lines = vec![task(context, phase.or(context.phase()))];
    lines.extend(details(context));
    lines.extend([done(context), step(context), next(context)].into_iter().flatten());
    lines.extend(blockers(context));
    lines
}

pub(super) fn task(context: &Context, phase: Option<Phase>) -> String {
    let phase =
        phase.map(|phase| format!(" (Phase {phase}, {})", phase.name())).unwrap_or_default();
    match &context.current_task {
        Some(task) => format!("Task: {}{phase}", titled(&task.key, &task.title)),
        None => format!("No task in progress{phase}"),
    }
}

pub(super) fn details(context: &Context) -> impl Iterator<Item = String> {
    context.current_task.iter().flat_map(|task| {
        [labelled("Description", &task.description), labelled("Phase note", &task.phase_note)]
            .into_iter()
            .flatten()
    })
}

pub(super) fn step(context: &Context) -> Option<String> {
    labelled("Step", &context.current_step.as_ref()?.describe())
}

pub(super) fn next(context: &Context) -> Option<String> {
    labelled("Next", &one_line(&context.progress.steps_pending.join("; ")))
}

pub(super) fn done(context: &Context) -> Option<String> {
    labelled("Done", &one_line(&context.progress.steps_completed.join("; ")))
}

/// The most severe first. One that another task has left names that task.
pub(super) fn blockers(context: &Context) -> impl Iterator<Item = String> {
    let mut blockers: Vec<_> = context.blockers.iter().collect();
    blockers.sort_by_key(|blocker| Reverse(blocker.severity));
    blockers.into_iter().map(|blocker| {
        let how = labelled(" - to resolve", &blocker.resolution).unwrap_or_default();
        let owner = blocker.task.0.as_deref().filter(|key| !context.holds(key));
        let owner = owner.map(|key| format!(", left from {}", one_line(key))).unwrap_or_default();
        format!("{} ({}{owner}): {}{how}", blocker.id, blocker.severity, blocker.description)
    })
}

pub(super) fn note(note: &Note) -> String {
    let time = note.timestamp.as_deref().unwrap_or("(no time)");
    match time.strip_suffix('Z').and_then(|time| time.rsplit_once('.')) {
        Some((seconds, _)) => format!("{seconds}Z  {}", note.note),
        None => format!("{time}  {}", note.note),
    }
}

fn checklist(context: &Context) -> impl Iterator<Item = String> {
    let completed = context.progress.steps_completed.iter().map(|name| format!("[x] {name}"));
    let current = context.current_step.iter().map(|step| format!("[>] {}", step.describe()));
    let pending = context.progress.steps_pending.iter().map(|name| format!("[ ] {name}"));
    completed.chain(current).chain(pending)
}

fn past_task(task: &TaskSummary) -> String {
    let day = task.completed.as_deref().and_then(|time| plaintext::dates::date(time).ok());
    let (mark, remark) = match task.status {
        TaskStatus::Done => ('x', day.map_or("done".to_owned(), |day| format!("done {day}"))),
        TaskStatus::SetAside => ('-', "set aside".to_owned()),
        TaskStatus::Current => ('>', "in progress".to_owned()),
        TaskStatus::Open => ('+', "open".to_owned()),
        TaskStatus::Next => (' ', "next".to_owned()),
    };
    format!("[{mark}] {} ({remark})", titled(&task.key, &task.title))
}

/// The end of the last session in which something happened.
fn last_session(context: &Context) -> &[Note] {
    let sessions = context.session_notes.rsplit(Note::starts_session);
    let notes = last(sessions.into_iter().find(|notes| !notes.is_empty()).unwrap_or_default(), 10);
    // Where nobody records the start of a session, a new day stands for it.
    let day = |note: &Note| plaintext::dates::date(note.timestamp.as_ref()?).ok();
    notes.chunk_by(|one, next| day(one) == day(next)).next_back().unwrap_or_default()
}

fn last<T>(items: &[T], count: usize) -> &[T] {
    &items[items.len().saturating_sub(count)..]
}

pub(super) fn titled(key: &str, title: &str) -> String {
    match (&*one_line(key), &*one_line(title)) {
        (key, "") => key.to_owned(),
        ("", title) => format!("\"{title}\""),
        (key, title) => format!("{key} \"{title}\""),
    }
}

fn labelled(label: &str, text: &str) -> Option<String> {
    (!text.is_empty()).then(|| format!("{label}: {text}"))
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<_> = lines.collect();
    if !lines.is_empty() {
        lines.splice(0..0, [String::new(), format!("{title}:")]);
    }
    lines
}

fn or_else(lines: impl Iterator<Item = String>, none: &str) -> Vec<String> {
    let lines: Vec<_> = lines.collect();
    if lines.is_empty() { vec![none.to_owned()] } else { lines }
}
