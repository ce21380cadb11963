/// What is asked, with any tags and context that guide the search.
///
/// A string converts into one, so `vault.ask("…")` works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    text: String,
    tags: Vec<String>,
    context: String,
}

impl Question {
    /// A question with no tags or context.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), tags: Vec::new(), context: String::new() }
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
