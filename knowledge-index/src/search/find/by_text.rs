//! Falling back on the notes' titles and text, for a query that no tag or hint matches.

use foldhash::HashSet;
use orienteer_search::Analyzer;
use orienteer_search::rank::{Ranked, fitting};

use super::listing::Listing;
use super::rank::rank;
use super::{Matches, Mode};
use crate::Result;
use crate::catalog::Id;

impl Matches {
    /// These matches or, if there are none, the notes whose title or text has the query's words.
    ///
    /// A note needs all the words or, without `AND`, enough of them to be worth opening. `NOT` still
    /// leaves out a tag. Only a live index has the notes' text.
    ///
    /// ```
    /// use knowledge_index::{Index, Memory, Options, Origin};
    ///
    /// let files = Memory::new().with("kiln.md", "# The kiln\n\nOpen the dampers first.");
    /// let index = Index::load(files, &Options::new().origin(Origin::Live))?;
    /// let matches = index.find("damper")?.or_by_text()?;
    /// assert!(matches.total() == 1 && matches.is_by_text());
    /// # Ok::<(), knowledge_index::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If reading the notes is cancelled.
    pub fn or_by_text(mut self) -> Result<Self> {
        let (index, terms) = (&self.query.index, &self.query.terms);
        let text = Vec::from_iter(self.tags()).join(" ");
        // With `AND`, the files are a condition that no text can meet.
        let needs_files = terms.mode == Mode::And && !self.query.paths.is_empty();
        if self.total() > 0 || text.is_empty() || needs_files {
            return Ok(self);
        }
        let tables = index.tables();
        let exclusions = terms.exclusions();
        let excluded = match exclusions.all.is_empty() {
            true => HashSet::default(),
            false => {
                HashSet::from_iter(rank(&tables.catalog, &tables.hints, &exclusions, usize::MAX).1)
            }
        };
        let mut ranked = index.score(&text)?;
        ranked.retain(|found| !excluded.contains(&(found.at as Id)));

        let wanted = Analyzer::Prose.phrase(&text);
        let has_all = |found: &Ranked| {
            let held = Vec::from_iter(found.words.iter().map(|word| Analyzer::Prose.stem(word)));
            wanted.iter().all(|term| held.iter().any(|stem| stem == term))
        };
        let enough = if terms.mode == Mode::Or { fitting(&ranked) } else { 0 };
        let kept =
            ranked.iter().enumerate().filter(|&(place, found)| place < enough || has_all(found));
        let notes = kept.map(|(_, found)| found.at as Id).collect();
        self.listing = Listing::of(&tables.catalog, notes, self.query.limit);
        self.by_text = true;
        Ok(self)
    }

    /// Whether [`or_by_text`](Self::or_by_text) had to search titles and text.
    pub fn is_by_text(&self) -> bool {
        self.by_text
    }
}
