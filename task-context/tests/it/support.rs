use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use task_context::{
    Changes, Context, Entry, Event, FileError, Memory, NewBlocker, NewTask, Options, Source, Store,
    Tracker, Update, View,
};

pub(crate) const CONTEXT: &str = ".aid/context.json";
pub(crate) const STATE: &str = ".aid/state.json";

/// This many hours after 2026-03-02T09:00:00Z.
pub(crate) fn hour(hours: i64) -> Timestamp {
    "2026-03-02T09:00:00Z".parse::<Timestamp>().unwrap() + SignedDuration::from_hours(hours)
}

pub(crate) struct Project {
    pub(crate) files: Memory,
    pub(crate) tracker: Tracker<Memory>,
}

impl Project {
    pub(crate) fn of(files: Memory) -> Self {
        Self { tracker: Tracker::new(files.clone(), &Options::new()), files }
    }

    pub(crate) fn empty() -> Self {
        Self::of(Memory::new())
    }

    pub(crate) fn with(context: impl AsRef<[u8]>) -> Self {
        Self::of(Memory::new().with(CONTEXT, context))
    }

    /// `K-1 "Kiln log"`, with the steps `a`, `b` and `c`.
    pub(crate) fn started() -> Self {
        let project = Self::empty();
        project.record(start("K-1"));
        project
    }

    /// A context that another tool has filled with the notes `n0`, `n1` and so on.
    pub(crate) fn with_notes(count: usize) -> Self {
        let note = |n| json!({"timestamp": hour(-1).to_string(), "note": format!("n{n}")});
        let notes: Value = (0..count).map(note).collect();
        Self::with(
            json!({"current_task": {"key": "K-1", "phase": 3}, "session_notes": notes}).to_string(),
        )
    }

    pub(crate) fn copy(&self) -> Self {
        let files = Memory::new();
        self.all().into_iter().for_each(|(path, bytes)| files.insert(path, bytes));
        Self::of(files)
    }

    pub(crate) fn all(&self) -> Vec<(String, Vec<u8>)> {
        let paths = self.files.paths().into_iter();
        paths.map(|path| (path.clone(), self.files.get(path).unwrap())).collect()
    }

    #[track_caller]
    pub(crate) fn record(&self, event: Event) -> Update {
        self.tracker.record(&event, hour(0)).unwrap()
    }

    /// The same project, with its calls naming the task `key`.
    pub(crate) fn on(&self, key: &str) -> Self {
        Self { files: self.files.clone(), tracker: self.tracker.task(key) }
    }

    /// Adds 200 notes to the context at once, which moves the earlier ones to the archive.
    pub(crate) fn fill(&self, text: &str, hours: i64) {
        let mut file = self.json();
        let note = json!({"timestamp": hour(hours).to_string(), "note": text});
        file["session_notes"].as_array_mut().unwrap().extend(vec![note; 200]);
        self.files.insert(CONTEXT, file.to_string());
        self.tracker.record(&Event::EndSession, hour(hours)).unwrap();
    }

    pub(crate) fn open_keys(&self) -> Vec<String> {
        self.tracker.read().unwrap().open_keys()
    }

    /// The message of an event that must be refused and change nothing.
    #[track_caller]
    pub(crate) fn refuse(&self, event: Event) -> String {
        let before = self.all();
        let error = self.tracker.record(&event, hour(0)).unwrap_err();
        assert_eq!(self.all(), before);
        error.to_string()
    }

    pub(crate) fn context(&self) -> Context {
        self.tracker.read().unwrap().context().clone()
    }

    pub(crate) fn text(&self, path: &str) -> String {
        String::from_utf8(self.files.get(path).unwrap()).unwrap()
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.text(CONTEXT)).unwrap()
    }

    pub(crate) fn show(&self, view: View) -> String {
        self.tracker.read().unwrap().view(view, hour(0)).unwrap().to_string()
    }

    pub(crate) fn log(&self) -> Vec<String> {
        log(&self.tracker)
    }

    pub(crate) fn codes(&self) -> Vec<&'static str> {
        self.tracker.check(hour(0)).unwrap().iter().map(|finding| finding.code).collect()
    }
}

pub(crate) fn log(tracker: &Tracker<impl Store + 'static>) -> Vec<String> {
    let report = tracker.view(View::Log, hour(0)).unwrap();
    report.context.session_notes.into_iter().map(|note| note.note).collect()
}

/// The steps as `completed | current | pending`.
pub(crate) fn steps(context: &Context) -> String {
    let current = context.current_step.as_ref().map_or("", |step| &step.name);
    let lists = &context.progress;
    format!("{}|{current}|{}", lists.steps_completed.join(" "), lists.steps_pending.join(" "))
}

pub(crate) fn ids(context: &Context) -> Vec<&str> {
    context.blockers.iter().map(|blocker| blocker.id.as_str()).collect()
}

pub(crate) fn task(key: &str) -> NewTask {
    let mut task = NewTask::new(key, "Kiln log");
    task.steps = ["a", "b", "c"].map(String::from).into();
    task
}

pub(crate) fn start(key: &str) -> Event {
    Event::StartTask(task(key))
}

pub(crate) fn parallel(key: &str) -> Event {
    Event::StartTask(task(key).parallel())
}

pub(crate) fn force(key: &str) -> Event {
    Event::StartTask(NewTask::new(key, "Kiln log").force())
}

pub(crate) fn switch(key: &str) -> Event {
    Event::Switch(key.to_owned())
}

pub(crate) fn block(description: &str) -> Event {
    Event::AddBlocker(NewBlocker::new(description))
}

pub(crate) fn unblock(id: &str) -> Event {
    Event::ResolveBlocker { id: id.into(), resolution: None }
}

pub(crate) fn progress(percent: u8) -> Event {
    Event::Progress { percent, milestone: None }
}

pub(crate) fn edit(change: impl FnOnce(&mut task_context::Edit)) -> Event {
    let mut edit = task_context::Edit::default();
    change(&mut edit);
    Event::Edit(edit)
}

/// Makes the first few writes of an update, and then stops as a crash or a full disk would.
#[derive(Debug)]
pub(crate) struct Interrupted {
    pub(crate) files: Memory,
    pub(crate) writes: usize,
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
