use plaintext::Limits;

use super::Hits;
use super::language::Language;
use crate::{Error, Result};

/// What is asked, with any tags and context that guide the search.
///
/// A string converts into one, so `vault.ask("…")` works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    text: String,
    tags: Vec<String>,
    context: String,
    hits: Vec<Hits>,
}

impl Question {
    /// A question with no tags or context.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), tags: Vec::new(), context: String::new(), hits: Vec::new() }
    }

    /// Adds topics. Pages that have them rank higher, but an answer need not mention them.
    #[must_use]
    pub fn with_tags(mut self, tags: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.tags.extend(tags.into_iter().map(Into::into));
        self
    }

    /// Sets the background to the question, which guides the ranking as tags do, more weakly.
    #[must_use]
    pub fn with_context(mut self, context: impl Into<String>) -> Self {
        self.context = context.into();
        self
    }

    /// Adds what the host's own search found, which then joins the ranking as a
    /// [`Retriever`](crate::Retriever)'s hits do.
    ///
    /// ```
    /// use vault_qa::{Hit, Hits, Memory, Options, Question, Vault};
    ///
    /// let vault = Vault::load(Memory::new().with("kiln.md", "It burns propane."), &Options::new())?;
    /// let hits = Hits::new("pgvector", [Hit::new("kiln.md", 0.83).lines(1, 1)]);
    /// let answer = vault.ask(Question::new("What heats the oven?").with_hits(hits))?;
    /// assert_eq!(answer.passages[0].text, "It burns propane.");
    /// # Ok::<(), vault_qa::Error>(())
    /// ```
    #[must_use]
    pub fn with_hits(mut self, hits: Hits) -> Self {
        self.hits.push(hits);
        self
    }

    /// Refuses a question that is blank or too long.
    pub(crate) fn check(&self, limits: &Limits) -> Result<()> {
        for text in [&self.text, &self.context, &self.tags.join(" ")] {
            limits.check_query(text)?;
        }
        if self.text.trim().is_empty() { Err(Error::EmptyQuestion) } else { Ok(()) }
    }

    pub(crate) fn hits(&self) -> &[Hits] {
        &self.hits
    }

    /// Whether its grammar words and letters are those of English, for a retriever that knows no
    /// other language. A few keywords in plain ASCII count as English.
    pub fn is_english(&self) -> bool {
        let mut words = Vec::new();
        orienteer_search::words::each(&self.text, |word| words.push(word.text.to_owned()));
        2 * words.iter().filter(|word| word.is_ascii()).count() > words.len()
            && Language::of(words.iter().map(String::as_str)) == Language::English
    }

    /// The question itself.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its tags.
    pub fn tags(&self) -> &[String] {
        &self.tags
    }

    /// Its background, or `""`.
    pub fn context(&self) -> &str {
        &self.context
    }
}

impl From<&str> for Question {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Question {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl From<&String> for Question {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl From<&Question> for Question {
    fn from(question: &Question) -> Self {
        question.clone()
    }
}
