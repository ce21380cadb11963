//! What a question note says.

use std::hash::{DefaultHasher, Hasher};

use orienteer_search::words;
use plaintext::frontmatter::Frontmatter;
use plaintext::{Limits, Text, Warning, path};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::outline::Outline;
use crate::{Error, Question, Result};

pub(super) const SECTIONS: [&str; 5] = ["Question", "Context", "Answer", "Sources", "Needs"];

/// A question note, as it was when it was read.
#[derive(Clone, Debug)]
pub struct QuestionNote {
    title: String,
    status: Option<String>,
    question: Question,
    pub(super) text: Text,
    /// Whether it has an `answered` date, from before someone made it pending again.
    pub(super) was_answered: bool,
    pub(super) warnings: Vec<Warning>,
}

impl QuestionNote {
    /// Its path in the vault.
    pub fn path(&self) -> &str {
        self.text.path()
    }

    /// Its first heading, or else its `title`, the first line of its question, or its file's name.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Its `status`, as it is written.
    pub fn status(&self) -> Option<&str> {
        self.status.as_deref()
    }

    /// Whether it waits for an answer.
    pub fn is_pending(&self) -> bool {
        self.status().is_some_and(|status| words::fold(status) == "pending")
    }

    /// What it asks, with its tags and Context. Without a Question section, the title is the question.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// A short text that changes with any edit of the note, for a host that reads it again to answer.
    pub fn revision(&self) -> String {
        let mut hasher = DefaultHasher::new();
        hasher.write(self.text.bytes());
        format!("{:08x}", hasher.finish() as u32)
    }

    /// Fails with [`Error::NotPending`] or [`Error::NoStatus`] unless it waits for an answer.
    pub fn require_pending(&self) -> Result<()> {
        match self.status.clone() {
            _ if self.is_pending() => Ok(()),
            Some(status) => Err(Error::NotPending { status }),
            None => Err(Error::NoStatus { path: self.path().to_owned() }),
        }
    }

    pub(super) fn parse(text: Text, limits: &Limits, mut warnings: Vec<Warning>) -> Self {
        let frontmatter = Frontmatter::parse(text.path(), text.as_str(), limits, &mut warnings);
        let outline = Outline::new(text.as_str(), frontmatter.body_start(), &SECTIONS);
        let written = |name| {
            let text = outline.written(outline.section(name)?.content);
            (!text.is_empty()).then_some(text)
        };
        let title = (outline.title().map(|title| title.text.clone()))
            .or_else(|| frontmatter.string("title").map(Into::into));
        // A file's name, such as `Untitled`, does not outrank a question that is written out.
        let asked = written("Question").or_else(|| {
            let text = title.is_none().then(|| outline.written(outline.preamble()));
            text.filter(|text| text.contains(['?', '？', '؟']))
        });
        let title = title
            .or_else(|| Some(asked.as_ref()?.lines().next()?.to_owned()))
            .unwrap_or_else(|| path::stem(text.path()).to_owned());
        // Whoever asks in the title explains below it.
        let preamble = asked.is_none().then(|| outline.written(outline.preamble()));
        let context: Vec<_> = [preamble, written("Context")].into_iter().flatten().collect();
        let question = Question::new(asked.unwrap_or_else(|| title.clone()))
            .for_file(text.path())
            .with_tags(frontmatter.tags())
            .with_context(context.join("\n\n").trim());
        let status = frontmatter.string("status").map(Into::into);
        let was_answered = frontmatter.string("answered").is_some();
        Self { title, status, question, text, was_answered, warnings }
    }

    pub(super) fn warnings_if_unmarked(self) -> Vec<Warning> {
        if self.status.is_none() { self.warnings } else { Vec::new() }
    }
}

impl Serialize for QuestionNote {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut note = serializer.serialize_struct("QuestionNote", 5)?;
        note.serialize_field("path", self.path())?;
        note.serialize_field("title", self.title())?;
        note.serialize_field("status", &self.status)?;
        note.serialize_field("question", self.question.text())?;
        note.serialize_field("revision", &self.revision())?;
        note.end()
    }
}
