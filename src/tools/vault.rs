use plaintext::Finding;
use schemars::JsonSchema;
use serde::Deserialize;
use vault_qa::{Answer, Question};

use super::call::Call;
use super::dispatch::{sealed::Spec, with_warnings};
use super::{Result, Tool};

/// The `ask_vault` tool: the passages that bear on a question.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AskVault {
    /// In plain words
    pub question: String,
    /// Topics that guide the search
    #[serde(default)]
    pub tags: Vec<String>,
}

impl AskVault {
    /// A question with no tags.
    pub fn new(question: impl Into<String>) -> Self {
        Self { question: question.into(), tags: Vec::new() }
    }
}

impl Spec for AskVault {
    const DESCRIPTION: &str = "Get the passages of the project's wiki, docs and specs that bear on a question, with file and lines. Says what is missing when they do not answer it.";
}

impl Tool for AskVault {
    const NAME: &str = "ask_vault";
    type Output = Answer;

    fn run(self, call: &Call<'_>) -> Result<Answer> {
        Ok(call.vault()?.ask(Question::new(self.question).with_tags(self.tags))?)
    }

    fn text(answer: &Answer, call: &Call<'_>) -> String {
        let warnings = with_warnings("", &answer.warnings);
        let room = call.cap.tokens.saturating_sub(call.cap.counter.count(&warnings));
        answer.evidence(room, &call.cap.counter) + &warnings
    }
}

/// The brief's passage, whatever the status: the text of a task is no question to be answered.
pub(super) fn best_passage(topic: &str, call: &Call<'_>) -> Result<String> {
    if !has_vault(call) {
        return Ok(String::new());
    }
    let answer = match call.vault()?.ask(topic) {
        Err(vault_qa::Error::EmptyQuestion) => return Ok(String::new()),
        answer => answer?,
    };
    Ok(answer.passages.first().map(ToString::to_string).unwrap_or_default())
}

pub(super) fn check(call: &Call<'_>) -> Option<Result<Vec<Finding>>> {
    has_vault(call).then(|| Ok(call.vault()?.check()?))
}

/// Any folder of Markdown can be asked, but a README does not make a project's vault.
fn has_vault(call: &Call<'_>) -> bool {
    ["memory/session-bridge.md", "wiki/hot.md", "wiki/index.md"]
        .iter()
        .any(|path| call.disk().root().join(path).exists())
}
