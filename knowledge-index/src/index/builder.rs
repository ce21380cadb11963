use plaintext::Warning;

use super::{Index, Tables};
use crate::catalog::Builder;
use crate::model::{Alias, Vocabulary, is_note};
use crate::{Note, Options, Result};

/// Makes an [`Index`] from notes held in memory.
#[derive(Clone, Debug, Default)]
pub struct IndexBuilder {
    notes: Vec<Note>,
    known: Vec<String>,
    aliases: Vec<Alias>,
}

impl Index {
    /// Starts an index that needs no files.
    ///
    /// ```
    /// use knowledge_index::{Index, Note};
    ///
    /// # fn main() -> knowledge_index::Result<()> {
    /// let index = Index::builder()
    ///     .note(Note::new("warmup.md", "Warming the cache").with_hints(["cold start after deploy"]))
    ///     .note(Note::new("zones.md", "Split DNS").with_tags(["dns", "kubernetes"]))
    ///     .alias("k8s", "kubernetes")
    ///     .build()?;
    ///
    /// let surfaced = index.surface("Why does DNS fail inside k8s?")?;
    /// assert_eq!(surfaced.to_string(), "1. zones.md — Split DNS [kubernetes, dns]");
    /// # Ok(())
    /// # }
    /// ```
    pub fn builder() -> IndexBuilder {
        IndexBuilder::default()
    }
}

impl IndexBuilder {
    /// Adds a note. Notes with one path become one note.
    #[must_use]
    pub fn note(self, note: Note) -> Self {
        self.notes([note])
    }

    /// Adds notes.
    #[must_use]
    pub fn notes(mut self, notes: impl IntoIterator<Item = Note>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Lists `tag` among the known tags, which a query without matches shows.
    #[must_use]
    pub fn known_tag(mut self, tag: &str) -> Self {
        self.known.push(tag.trim().to_owned());
        self
    }

    /// Makes `alias` stand for `tag` in queries.
    #[must_use]
    pub fn alias(mut self, alias: &str, tag: &str) -> Self {
        self.aliases.push(Alias::new(alias, tag));
        self
    }

    /// Builds the index. A note whose path does not end in `.md`, `.markdown` or `.mdx` costs a warning.
    ///
    /// # Errors
    ///
    /// If aliases form a chain, one has two targets, or a note has one as a tag.
    pub fn build(self) -> Result<Index> {
        let (notes, others): (Vec<_>, Vec<_>) =
            self.notes.iter().partition(|note| is_note(note.path()));
        let skipped = |note: &Note| {
            Warning::skip("not-a-note", note.path(), "its name must end in .md, .markdown or .mdx")
        };
        let mut vocabulary = Vocabulary::default();
        self.known.iter().filter(|tag| !tag.is_empty()).for_each(|tag| vocabulary.add_known(tag));
        vocabulary.set_aliases(self.aliases)?;
        vocabulary.check_against(&notes)?;
        let catalog = Builder::of_notes(&notes).sorted(&vocabulary).finish();
        Ok(Index::fixed(
            Tables::new(catalog, vocabulary),
            None,
            &Options::new(),
            others.into_iter().map(skipped).collect(),
        ))
    }
}
