use super::hits::Hits;
use crate::{Language, words};

/// What is asked, with any tags and context that guide the search.
///
/// A string converts into one, so `vault.ask("…")` works.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    text: String,
    tags: Vec<String>,
    context: String,
    hits: Vec<Hits>,
    file: Option<String>,
}

impl Question {
    /// A question with no tags or context.
    pub fn new(text: impl Into<String>) -> Self {
        let (tags, context, hits, file) = Default::default();
        Self { text: text.into(), tags, context, hits, file }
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
    /// [`Retriever`](super::Retriever)'s hits do.
    #[must_use]
    pub fn with_hits(mut self, hits: Hits) -> Self {
        self.hits.push(hits);
        self
    }

    /// Says that the answer will be written into this file of the project. Unless git ignores the
    /// file, pages that git ignores are then no source.
    #[must_use]
    pub fn for_file(mut self, path: impl Into<String>) -> Self {
        self.file = Some(path.into());
        self
    }

    /// The file that the answer will be written into, if one was named.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    #[doc(hidden)]
    pub fn hits(&self) -> &[Hits] {
        &self.hits
    }

    /// Whether its grammar words and letters are those of English, for a retriever that knows no
    /// other language. A few keywords in plain ASCII count as English.
    pub fn is_english(&self) -> bool {
        let mut found = Vec::new();
        words::each(&self.text, |word| found.push(word.text.to_owned()));
        2 * found.iter().filter(|word| word.is_ascii()).count() > found.len()
            && Language::of(found.iter().map(String::as_str)) == Language::English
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
