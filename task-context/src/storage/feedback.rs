//! What the user thought of a piece of work: one file an entry, in a folder of their own.

use std::path::Path;

use jiff::Timestamp;
use plaintext::{Changes, Disk, Source, Store, Warning, json, path};
use serde::Serialize;
use serde_json::Value;

use super::files;
use crate::model::context::redact;
use crate::model::format;
use crate::{Error, Options, Phase, Result, Task};

const PENDING: &str = "pending";
const PROCESSED: &str = "processed";
const UNRATED: u8 = 0;

/// What to ask the user when a task is complete.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FeedbackPrompt {
    /// The completed task.
    pub task: Task,
    /// The questions for the rating, what worked well and what to improve.
    pub questions: [&'static str; 3],
    /// Where the answers go, in the caller's words.
    #[serde(skip)]
    pub(crate) destination: &'static str,
}

/// One piece of feedback.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Feedback {
    /// When it was given, as it is written.
    pub timestamp: String,
    /// The role of whoever gave it, such as `developer`.
    pub role: Option<String>,
    /// The phase that the work was in.
    pub phase: Option<Phase>,
    /// From 1 to 5, where 5 is best. An entry that AID filed without a rating has 0, and null in JSON.
    #[serde(serialize_with = "null_if_unrated")]
    pub rating: u8,
    /// What worked well.
    pub worked_well: String,
    /// What to improve.
    pub to_improve: String,
    /// How long the work took.
    pub duration_minutes: Option<u32>,
    /// Any other comment.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub note: String,
}

/// Feedback and the name of its file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FeedbackEntry {
    /// The file's name.
    pub name: String,
    /// Its content.
    #[serde(flatten)]
    pub feedback: Feedback,
}

/// The feedback that has not been processed.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct PendingFeedback {
    /// The entries, by name.
    pub entries: Vec<FeedbackEntry>,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

/// The folder that holds `pending/` and `processed/`: by convention `$AID_HOME/feedback` or
/// `~/.aid/feedback`.
#[derive(Clone, Debug)]
pub struct FeedbackFolder<S = Disk> {
    source: S,
    options: Options,
}

impl FeedbackPrompt {
    /// The questions for the rating, what worked well and what to improve.
    pub const QUESTIONS: [&'static str; 3] =
        ["How did it go, from 1 to 5?", "What worked well?", "What could be better?"];

    pub(crate) fn after(task: Task, options: &Options) -> Self {
        let destination = crate::remedy::GIVE_FEEDBACK.worded(options.wording);
        Self { task, questions: Self::QUESTIONS, destination }
    }
}

impl Feedback {
    /// A rating from 1 to 5, with the other fields empty.
    pub fn new(rating: u8, now: Timestamp) -> Self {
        Self {
            timestamp: format::stamp(now),
            role: None,
            phase: None,
            rating,
            worked_well: String::new(),
            to_improve: String::new(),
            duration_minutes: None,
            note: String::new(),
        }
    }

    /// Reads our shape, or one of those that AID's commands, samples and collector write.
    fn read(value: &Value) -> Option<Self> {
        let field = |places: &[&str]| {
            let mut found = places.iter().filter_map(|place| value.pointer(place));
            found.find(|field| !field.is_null()).unwrap_or(&Value::Null)
        };
        let lines = |places: &[&str]| json::strings(field(places)).collect::<Vec<_>>().join("\n");
        let rating = match field(&["/rating", "/metrics/rating", "/feedback/rating"]) {
            Value::Null => UNRATED,
            rating => json::integer(rating).filter(|n| (1..=5).contains(n))? as u8,
        };
        let minutes = field(&["/duration_minutes", "/metrics/time_to_approval_minutes"]);
        Some(Self {
            timestamp: format::text_of(&value["timestamp"]),
            role: json::text(field(&["/role", "/context/role"])).map(Into::into),
            phase: Phase::from_json(field(&["/phase", "/context/phase"])),
            rating,
            worked_well: lines(&["/worked_well", "/qualitative/what_worked"]),
            to_improve: lines(&["/to_improve", "/qualitative/what_didnt"]),
            duration_minutes: json::number(minutes).map(|n| n.round() as u32),
            note: lines(&["/note", "/qualitative/user_note", "/feedback/verbal"]),
        })
    }
}

fn null_if_unrated<S: serde::Serializer>(rating: &u8, serializer: S) -> Result<S::Ok, S::Error> {
    Some(*rating).filter(|rating| *rating != UNRATED).serialize(serializer)
}

impl PendingFeedback {
    /// The files that could not be read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl FeedbackFolder {
    /// Opens a folder that exists.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(Disk::open(folder)?, &Options::new()))
    }
}

impl<S: Source> FeedbackFolder<S> {
    /// The feedback in `source`. To write, that must be a [`Store`].
    pub fn new(source: S, options: &Options) -> Self {
        Self { source, options: options.clone() }
    }

    /// The feedback that has not been processed.
    pub fn pending(&self) -> Result<PendingFeedback> {
        let mut pending = PendingFeedback::default();
        for name in files::list(&self.source, PENDING)? {
            let path = path::join(PENDING, &name);
            match self.read(&path, &mut pending.warnings) {
                Ok(feedback) => pending
                    .entries
                    .extend(feedback.map(|feedback| FeedbackEntry { name, feedback })),
                Err(error) => pending.warnings.push(files::skipped(&path, &error)),
            }
        }
        Ok(pending)
    }

    fn read(&self, path: &str, warnings: &mut Vec<Warning>) -> Result<Option<Feedback>> {
        let Some(text) = files::read(&self.source, path, &self.options, warnings)? else {
            return Ok(None);
        };
        let unrated =
            || Error::Shape { path: path.to_owned(), field: "`rating`", expected: "from 1 to 5" };
        Feedback::read(format::parse(&text, &self.options)?.value()).ok_or_else(unrated).map(Some)
    }

    /// The first of `STEM.json`, `STEM-2.json` and so on that `usable` accepts.
    fn name_like(stem: &str, usable: impl Fn(&str) -> Result<bool>) -> Result<String> {
        let (mut name, mut count) = (format!("{stem}.json"), 1);
        while !usable(&name)? {
            count += 1;
            name = format!("{stem}-{count}.json");
        }
        Ok(name)
    }

    fn bytes(&self, dir: &str, name: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.source.read(&path::join(dir, name), self.options.limits().data_bytes)?)
    }
}

impl<S: Store> FeedbackFolder<S> {
    /// Files feedback as pending, with any credential redacted, and returns its path in the folder.
    ///
    /// # Errors
    ///
    /// The rating is not from 1 to 5, or the folder cannot be written.
    pub fn add(&self, feedback: &Feedback) -> Result<String> {
        if !(1..=5).contains(&feedback.rating) {
            return Err(Error::Invalid { what: "a rating", expected: "from 1 to 5" });
        }
        let mut feedback = feedback.clone();
        let Feedback { worked_well, to_improve, note, .. } = &mut feedback;
        [worked_well, to_improve, note].into_iter().for_each(redact);
        let content = json::pretty(&serde_json::json!(feedback));
        // Windows forbids the colons of a time in a file name.
        let time = feedback.timestamp.chars().filter(char::is_ascii_alphanumeric).take(16);
        let stem = format!("feedback-{}", String::from_iter(time));
        let unused = |name: &str| {
            Ok(self.bytes(PENDING, name)?.is_none() && self.bytes(PROCESSED, name)?.is_none())
        };
        let (path, _) = self.source.update(|| {
            let path = path::join(PENDING, &Self::name_like(&stem, unused)?);
            let mut changes = Changes::new();
            changes.write(&path, None, content.as_bytes());
            Ok::<_, Error>((path, changes))
        })?;
        Ok(path)
    }

    /// Moves the pending entry of this name to `processed/`, and returns its path there.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownFeedback`], or the folder cannot be written.
    pub fn process(&self, name: &str) -> Result<String> {
        let unknown = || Error::UnknownFeedback { name: name.to_owned() };
        let stem = name.strip_suffix(".json").filter(|stem| !stem.contains(['/', '\\']));
        let stem = stem.ok_or_else(unknown)?;
        let (path, _) = self.source.update(|| {
            let bytes = self.bytes(PENDING, name)?.ok_or_else(unknown)?;
            // The same content there is the first half of a move that was interrupted.
            let usable = |name: &str| Ok(self.bytes(PROCESSED, name)?.is_none_or(|b| b == bytes));
            let path = path::join(PROCESSED, &Self::name_like(stem, usable)?);
            let mut changes = Changes::new();
            files::overwrite(&self.source, &path, &bytes[..], &mut changes)?;
            changes.remove(path::join(PENDING, name), &bytes);
            Ok::<_, Error>((path, changes))
        })?;
        Ok(path)
    }
}
