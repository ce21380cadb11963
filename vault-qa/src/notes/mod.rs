//! Question notes: reading them, and writing answers and what they teach back into the vault.

mod draft;
mod health;
mod index;
mod init;
mod insights;
mod note;
mod outline;
mod overlay;
mod reply;
mod report;
mod secrets;

use std::path::Path;

use jiff::civil::Date;
use plaintext::{
    Changes, Disk, FileError, Limits, Source, Store, Text, Warning, credentials, path, read_each,
    walk,
};

pub use init::Init;
pub use note::QuestionNote;
pub use report::{
    BatchReport, NoteFailure, NoteReport, PendingQuestions, Writeback, WritebackKind,
};

use crate::pages::files::{ENTRY_FILES, QUESTIONS};
use crate::{Answer, Error, Judge, Options, Read, Result, Stage, Status, Vault, Verdict};
use overlay::Overlay;

/// The notes in a vault's `wiki/questions/`, and the way to answer them.
///
/// Answers come from the [`Vault`] snapshot. The notes, and the files that are written back to, are
/// read anew on each call.
///
/// ```
/// use vault_qa::{Extractive, Memory, Options, QuestionNotes, Status, Vault};
///
/// let today = jiff::civil::date(2026, 3, 2);
/// let files = Memory::new()
///     .with("wiki/kiln.md", "# Kiln\n\nThe kiln cools for 14 hours.")
///     .with("wiki/questions/cooling.md", "---\nstatus: pending\n---\n# How long does the kiln cool?");
/// vault_qa::Init::run(&files, today)?;
///
/// let notes = QuestionNotes::new(&Vault::load(files.clone(), &Options::new())?, files);
/// let report = notes.answer("wiki/questions/cooling.md", &mut Extractive::new(), today)?;
/// assert_eq!(report.answer.status, Status::Answered);
/// # Ok::<(), vault_qa::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct QuestionNotes<S = Disk> {
    vault: Vault,
    source: S,
}

impl QuestionNotes {
    /// The question notes of the vault in a folder, with the default [`Options`].
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        let disk = Disk::open(root)?;
        Ok(Self::new(&Vault::load(disk.clone(), &Options::new())?, disk))
    }
}

impl<S: Source> QuestionNotes<S> {
    /// The question notes in `source`, from which `vault` was loaded. To write, it must be a [`Store`].
    pub fn new(vault: &Vault, source: S) -> Self {
        Self { vault: vault.clone(), source }
    }

    /// Reads one note, whatever its status. A bare file name is looked for in `wiki/questions/`.
    pub fn read(&self, note: &str) -> Result<QuestionNote> {
        self.require_entry_files()?;
        let mut file = path::normalize(note)?;
        if !file.contains('/') {
            file = path::join(QUESTIONS, &file);
        }
        let mut warnings = Vec::new();
        let text = match is_question(&file) {
            true => Text::read(&self.source, &file, self.limits().note_bytes, &mut warnings)?,
            false => None,
        };
        let text = text.ok_or_else(|| Error::NoSuchQuestion { path: note.to_owned() })?;
        text.refuse_conflict_markers()?;
        text.refuse_damage()?;
        Ok(QuestionNote::parse(text, self.limits(), warnings))
    }

    /// The notes with `status: pending`, in path order.
    pub fn pending(&self) -> Result<PendingQuestions> {
        self.require_entry_files()?;
        let (read, mut warnings) = (&self.vault.store().options().read, Vec::new());
        let scope = walk::Scope::git_only(&self.source, read);
        let paths = scope.list_state(QUESTIONS, is_question)?.files;
        warnings.extend(scope.into_warnings());
        let notes = read_each(&self.source, &paths, read, &mut warnings, |_, text, warnings| {
            let note = QuestionNote::parse(text, self.limits(), Vec::new());
            if note.is_pending() {
                return Some(note);
            }
            // What is odd about a note may be why it does not count as pending.
            warnings.extend(note.warnings_if_unmarked());
            None
        })?;
        Ok(PendingQuestions {
            questions: notes.into_iter().flatten().flatten().collect(),
            warnings,
        })
    }

    /// What [`write`](Self::write) would do, without doing it.
    pub fn plan(&self, note: &QuestionNote, answer: &Answer, today: Date) -> Result<NoteReport> {
        note.require_pending()?;
        let (source, limits) = (&self.source, self.limits());
        if source.read(note.path(), limits.note_bytes)?.as_deref() != Some(note.text.bytes()) {
            return Err(FileError::Conflict { path: note.path().to_owned() }.into());
        }
        let answer = &secrets::fit_to_write(answer, note.path(), self.vault.store())?;
        let mut report = NoteReport::new(note, answer);
        if format!("{} {:?}", answer.text, answer.insights).contains(credentials::MARK) {
            let message =
                "a credential in the answer was not copied here; remove it from its source";
            report.warnings.push(Warning::new("credential-removed", note.path(), message));
        }
        report.warnings.extend(credentials::report(note.path(), note.text.as_str()));
        if answer.status == Status::Answered {
            insights::write_back(source, &self.vault, note, today, &mut report)?;
        }
        // Last, so that an interrupted run leaves the question pending, and the next one finishes it.
        reply::write(note, answer, today, limits)?.finish(&mut report.changes);
        Ok(report)
    }

    /// What [`answer_all`](Self::answer_all) would do, without doing it.
    pub fn plan_all(
        &self,
        pending: &PendingQuestions,
        judge: &mut (impl Judge + ?Sized),
        today: Date,
    ) -> BatchReport {
        QuestionNotes::new(&self.vault, Overlay::on(&self.source)).answer_all(pending, judge, today)
    }

    /// A host's own verdict as an answer. With no inquiry to say what was read, its citations do.
    fn own_answer(&self, mut verdict: Verdict) -> Result<Answer> {
        for cited in &mut verdict.citations {
            let file = match self.source.exists(cited).unwrap_or(false) {
                true => Some(path::normalize(cited)?),
                false => self.vault.resolve("", cited.trim_matches(['[', ']'])).map(str::to_owned),
            };
            let source = file.filter(|file| !path::is_within(file, QUESTIONS));
            *cited = source.ok_or_else(|| Error::UnknownCitation { path: cited.clone() })?;
        }
        let status = verdict.settle()?;
        let Verdict { text, confidence, citations, needs, insights, .. } = verdict;
        let store = self.vault.store();
        let mark = |file: &str| store.page(store.files().position(file)?)?.mark();
        let read = |file: &String| Read {
            path: file.clone(),
            stage: Stage::of(file),
            tokens: 0,
            why: match mark(file) {
                Some(mark) => format!("cited in the answer; {mark}"),
                None => "cited in the answer".to_owned(),
            },
            passages: Vec::new(),
        };
        let reads = citations.iter().map(read).collect();
        let (tokens, leads, passages, warnings) = Default::default();
        Ok(Answer {
            corrections: Vec::new(),
            ranked_by: Vec::new(),
            coverage: None,
            status,
            text,
            confidence,
            citations,
            reads,
            tokens,
            needs,
            leads,
            passages,
            insights,
            warnings,
        })
    }

    fn require_entry_files(&self) -> Result<()> {
        for file in ENTRY_FILES {
            if !self.source.exists(file)? {
                return Err(Error::NotInitialized { missing: file });
            }
        }
        Ok(())
    }

    fn limits(&self) -> &Limits {
        self.vault.store().options().read.get_limits()
    }
}

impl<S: Store> QuestionNotes<S> {
    /// Answers one pending note with `judge`. If the judge fails, the note stays pending.
    pub fn answer(
        &self,
        note: &str,
        judge: &mut (impl Judge + ?Sized),
        today: Date,
    ) -> Result<NoteReport> {
        let note = self.read(note)?;
        note.require_pending()?;
        self.write(&note, &self.vault.ask_with(note.question(), judge)?, today)
    }

    /// Answers each pending note in turn. One that fails stays pending, and does not stop the rest.
    pub fn answer_all(
        &self,
        pending: &PendingQuestions,
        judge: &mut (impl Judge + ?Sized),
        today: Date,
    ) -> BatchReport {
        let results = pending.questions.iter().map(|note| self.answer(note.path(), judge, today));
        BatchReport::new(pending, results)
    }

    /// Writes `answer` into `note`, and its insights into the vault.
    ///
    /// If the note has been edited since it was read, the result is [`FileError::Conflict`].
    pub fn write(&self, note: &QuestionNote, answer: &Answer, today: Date) -> Result<NoteReport> {
        let (mut report, changes) = self.source.update(|| {
            let mut report = self.plan(note, answer, today)?;
            let changes: Changes = std::mem::take(&mut report.changes);
            Ok::<_, Error>((report, changes))
        })?;
        report.changes = changes;
        Ok(report)
    }

    /// [`write`](Self::write), for a host that found the answer by its own means.
    ///
    /// The verdict may cite any file of the project but a question note, and those become the Sources.
    pub fn submit(&self, note: &QuestionNote, verdict: Verdict, today: Date) -> Result<NoteReport> {
        self.limits().check_query(&verdict.text)?;
        self.write(note, &self.own_answer(verdict)?, today)
    }
}

fn is_question(file: &str) -> bool {
    path::is_within(file, QUESTIONS) && path::is_note(file) && path::stem(file) != "_index"
}
