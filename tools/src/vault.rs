use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault_qa::{Answer, Insight, NoteReport, Question, QuestionNote, QuestionNotes, Verdict};

use super::call::Call;
use super::dispatch::sealed::Spec;
use super::{Error, Result, Tool};

/// The `ask_vault` tool: the passages that bear on a question.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct AskVault {
    /// In plain words
    #[schemars(description = "")]
    pub question: Option<String>,
    /// Or a question note, in wiki/questions/
    pub note: Option<String>,
    /// Topics that guide the search
    pub tags: Vec<String>,
}

/// The output of [`AskVault`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Asked {
    /// The passages, and what the extractive judge made of them.
    pub answer: Answer,
    /// The question note, if one was named.
    pub note: Option<QuestionNote>,
}

/// The `write_answer` tool: a model's answer, into a question note.
///
/// If [`AskVault`] showed the note and it has been edited since, the answer is refused.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct WriteAnswer {
    /// The question note
    #[schemars(description = "")]
    pub note: String,
    /// Markdown
    #[schemars(description = "")]
    pub answer: String,
    /// Files that it rests on
    #[serde(default)]
    pub sources: Vec<String>,
    /// If it is partial: what is missing
    #[serde(default)]
    pub needs: Vec<String>,
    /// A common mistake that it revealed
    pub pitfall: Option<String>,
    /// An unwritten rule that it revealed: name, rule, what breaks
    #[serde(default)]
    pub contract: Vec<String>,
}

impl AskVault {
    /// A question with no tags. To ask a note's question, set `note` in the default.
    pub fn new(question: impl Into<String>) -> Self {
        Self { question: Some(question.into()), ..Self::default() }
    }
}

impl WriteAnswer {
    /// An answer to `note`. Add `sources`, or `needs` for a partial one.
    pub fn new(note: impl Into<String>, answer: impl Into<String>) -> Self {
        Self {
            note: note.into(),
            answer: answer.into(),
            sources: Vec::new(),
            needs: Vec::new(),
            pitfall: None,
            contract: Vec::new(),
        }
    }
}

impl Spec for AskVault {
    const DESCRIPTION: &str =
        "Get the passages of the project's docs that bear on a question, and what is missing.";
}

impl Tool for AskVault {
    const NAME: &str = "ask_vault";
    type Output = Asked;

    fn run(self, call: &Call<'_>) -> Result<Asked> {
        let vault = call.vault()?;
        let note = self
            .note
            .map(|note| QuestionNotes::new(&vault, call.store()).read(&note))
            .transpose()?;
        if let Some(note) = &note {
            call.with_kept(|kept| kept.revisions.insert(note.path().to_owned(), note.revision()));
        }
        let question =
            self.question.map(Question::new).or_else(|| Some(note.as_ref()?.question().clone()));
        let question =
            question.ok_or_else(|| Error::Arguments("give `question` or `note`".into()))?;
        Ok(Asked { answer: vault.ask(question.with_tags(self.tags))?, note })
    }

    fn text(Asked { answer, note }: &Asked, call: &Call<'_>) -> String {
        let question = note.as_ref().map_or_else(String::new, |note| {
            let asked =
                format!("Question: {}\n{}", note.question().text(), note.question().context());
            call.cap.of(call.cap.tokens / 3).fit(&asked, Self::MORE) + "\n\n"
        });
        let warnings = call.with_warnings("", answer.all_warnings());
        let room = call
            .cap
            .tokens
            .saturating_sub(call.cap.counter.count(&[&*question, &warnings].concat()));
        question + &answer.evidence(room, &call.cap.counter) + &warnings
    }
}

impl Spec for WriteAnswer {
    const DESCRIPTION: &str =
        "Write your answer into a pending question note. Give sources, or needs if it is partial.";
    const MORE: &str = "the answer was written";
    const WRITES: bool = true;
}

impl Tool for WriteAnswer {
    const NAME: &str = "write_answer";
    type Output = NoteReport;

    fn run(self, call: &Call<'_>) -> Result<NoteReport> {
        let contract = match &self.contract[..] {
            [] => None,
            [name, rule, breaks_if] => Some(Insight::contract(name, rule, breaks_if)),
            _ => {
                return Err(Error::Arguments(
                    "`contract` must be three strings: its name, its rule, and what breaks".into(),
                ));
            }
        };
        let notes = QuestionNotes::new(&call.vault()?, call.store());
        let note = notes.read(&self.note)?;
        note.require_pending()?;
        let shown = call.with_kept(|kept| kept.revisions.get(note.path()).cloned());
        if shown.is_some_and(|shown| shown != note.revision()) {
            return Err(Error::QuestionEdited { note: note.path().to_owned() });
        }
        let verdict = if self.needs.is_empty() {
            Verdict::answered(self.answer)
        } else {
            Verdict::stop(self.answer)
        };
        let verdict = self.sources.into_iter().fold(verdict, Verdict::cite);
        let verdict = self.needs.into_iter().fold(verdict, Verdict::need);
        let verdict = self
            .pitfall
            .map(Insight::pitfall)
            .into_iter()
            .chain(contract)
            .fold(verdict, Verdict::insight);
        let report = notes.submit(&note, verdict, call.now.date())?;
        call.with_kept(|kept| kept.revisions.remove(note.path()));
        Ok(report)
    }

    fn text(report: &NoteReport, call: &Call<'_>) -> String {
        let written = call.store().place(&report.path);
        call.with_warnings(
            format!("{}\nWrote {}", report.to_string().trim_end(), written.display()),
            report.warnings(),
        )
    }
}
