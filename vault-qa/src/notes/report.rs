//! What answering did, as values and as text.

use std::fmt;

use plaintext::{Changes, Warning, markdown, one_line, path};
use serde::{Serialize, Serializer};

use super::QuestionNote;
use crate::{Answer, Error, Result, Status};

/// The notes that wait for an answer.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PendingQuestions {
    /// The notes, in path order.
    pub questions: Vec<QuestionNote>,
    #[serde(skip)]
    pub(super) warnings: Vec<Warning>,
}

/// What answering one note did, or would do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NoteReport {
    /// The note.
    pub path: String,
    /// Its title.
    pub title: String,
    /// The answer.
    #[serde(flatten)]
    pub answer: Answer,
    /// What was added to other files.
    pub writeback: Vec<Writeback>,
    #[serde(skip)]
    pub(super) changes: Changes,
    #[serde(skip)]
    pub(super) warnings: Vec<Warning>,
}

/// One entry that was added outside the note.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Writeback {
    /// What it is.
    pub kind: WritebackKind,
    /// The file that has it.
    pub path: String,
    /// What it says.
    pub text: String,
}

/// What a [`Writeback`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WritebackKind {
    /// A common mistake.
    Pitfall,
    /// An unwritten rule.
    Contract,
    /// Either of those, in the bridge's Promotion Queue.
    Candidate,
    /// A link to the answer.
    IndexLink,
}

/// What answering all pending notes did, or would do.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct BatchReport {
    /// The notes that were written, in path order.
    pub questions: Vec<NoteReport>,
    /// The notes that were left as they were.
    pub failed: Vec<NoteFailure>,
    #[serde(skip)]
    changes: Changes,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

/// A note of a batch that could not be answered.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct NoteFailure {
    /// The note.
    pub path: String,
    /// Its title.
    pub title: String,
    /// Why. It serializes as its message.
    #[serde(serialize_with = "as_message")]
    pub error: Error,
}

impl PendingQuestions {
    /// The notes that could not be read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl NoteReport {
    /// The writes, for [`Store::apply`](crate::Store::apply).
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// What was odd about the files.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn new(note: &QuestionNote, answer: &Answer) -> Self {
        Self {
            path: note.path().to_owned(),
            title: note.title().to_owned(),
            answer: answer.clone(),
            writeback: Vec::new(),
            changes: Changes::new(),
            warnings: [&note.warnings[..], &answer.warnings].concat(),
        }
    }
}

impl BatchReport {
    /// The writes of all notes in order, for [`Store::apply`](crate::Store::apply).
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// What was odd about the files.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    pub(super) fn new(
        pending: &PendingQuestions,
        results: impl Iterator<Item = Result<NoteReport>>,
    ) -> Self {
        let (questions, failed, changes) = Default::default();
        let mut batch = Self { questions, failed, changes, warnings: pending.warnings.clone() };
        for (note, result) in pending.questions.iter().zip(results) {
            match result {
                Ok(report) => {
                    batch.changes.extend(report.changes.clone());
                    batch.warnings.extend_from_slice(&report.warnings);
                    batch.questions.push(report);
                }
                Err(error) => {
                    let (path, title) = (note.path().to_owned(), note.title().to_owned());
                    batch.failed.push(NoteFailure { path, title, error });
                }
            }
        }
        batch.warnings.sort();
        batch.warnings.dedup();
        batch
    }
}

impl fmt::Display for PendingQuestions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.questions.is_empty() {
            return writeln!(f, "No pending questions found");
        }
        writeln!(f, "Found {}:", plaintext::count(self.questions.len(), "pending question"))?;
        (1..).zip(&self.questions).try_for_each(|(number, note)| {
            let (name, title) = (one_line(path::file_name(note.path())), one_line(note.title()));
            writeln!(f, "{number}. {name} — \"{title}\"")
        })
    }
}

impl fmt::Display for NoteReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written: Vec<_> = self.writeback.iter().map(Writeback::to_string).collect();
        writeln!(f, "## Question Answered\n")?;
        writeln!(f, "**File**: {}", one_line(&self.path))?;
        writeln!(f, "**Status**: {}", self.answer.status)?;
        writeln!(f, "**Sources consulted**: {}", self.answer.files_read())?;
        let written = if written.is_empty() { "none".to_owned() } else { written.join(", ") };
        writeln!(f, "**Writeback**: {written}")
    }
}

impl fmt::Display for Writeback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            WritebackKind::Pitfall => "pitfall",
            WritebackKind::Contract => "contract",
            WritebackKind::Candidate => "candidate",
            WritebackKind::IndexLink => "link",
        };
        write!(f, "{kind} in {}", self.path)
    }
}

impl fmt::Display for BatchReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reports = || self.questions.iter();
        let answered = reports().filter(|report| report.answer.status == Status::Answered).count();
        let written: usize = reports().map(|report| report.writeback.len()).sum();
        writeln!(f, "## Batch Complete\n")?;
        writeln!(f, "**Processed**: {} questions", self.questions.len())?;
        writeln!(f, "**Answered**: {answered}")?;
        writeln!(f, "**Needs deep session**: {}", self.questions.len() - answered)?;
        writeln!(f, "**Writeback actions**: {written}")?;
        if !self.questions.is_empty() {
            writeln!(
                f,
                "\n| # | Question | Status | Sources |\n|---|----------|--------|---------|"
            )?;
        }
        for (number, NoteReport { title, answer, .. }) in (1..).zip(reports()) {
            let title = markdown::escape_inline(title);
            writeln!(f, "| {number} | {title} | {} | {} |", answer.status, answer.files_read())?;
        }
        if !self.failed.is_empty() {
            writeln!(f, "\n**Left as they were**: {}", self.failed.len())?;
        }
        self.failed.iter().try_for_each(|NoteFailure { path, error, .. }| {
            writeln!(f, "- {}", one_line(&format!("{}: {error}", path::file_name(path))))
        })
    }
}

fn as_message<S: Serializer>(error: &Error, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(error)
}
