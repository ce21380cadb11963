//! The notes that fit a piece of work, by their text and by its files.

use std::fmt;

use foldhash::HashMap;
use orienteer_search::rank::{self, Ranked};
use serde::Serialize;

use super::Mention;
use crate::catalog::Id;
use crate::model::normalized;
use crate::{Index, Result};

/// What a note gains, in rare words, if its `paths` match one of the files or its text mentions one.
const DECLARED_FILE: f32 = 1.5;
const MENTIONED_FILE: f32 = 1.0;
const WORDS_SHOWN: usize = 5;

/// The notes that fit a piece of work, best first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Recalled {
    /// Only those that fit well enough to be worth opening.
    pub files: Vec<Mention>,
}

impl Index {
    /// At most `limit` notes that fit some work: by its `text`, and by the `files` that it touches,
    /// given from the project's root.
    ///
    /// Unlike [`surface`](Self::surface), it ranks by [`orienteer_search::rank`](mod@orienteer_search::rank), and offers a note on
    /// slight evidence, so use it where somebody has asked. A live index searches the notes' whole
    /// text, which it reads on the first call; another has only what the index file says.
    ///
    /// ```
    /// use knowledge_index::{Index, Memory, Options, Origin};
    ///
    /// let files = Memory::new()
    ///     .with("exports.md", "# Stream large exports\n\nBuilding the CSV first ran out of memory.");
    /// let index = Index::load(files, &Options::new().origin(Origin::Live))?;
    /// let recalled = index.recall("the spreadsheet download eats all RAM", [""; 0], 3)?;
    /// assert_eq!(recalled.files[0].path, "exports.md");
    /// # Ok::<(), knowledge_index::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is longer than the limit of a query, or reading is cancelled.
    pub fn recall(
        &self,
        text: &str,
        files: impl IntoIterator<Item: AsRef<str>>,
        limit: usize,
    ) -> Result<Recalled> {
        self.0.options.limits().check_query(text)?;
        let catalog = &self.tables().catalog;
        let mut files = Vec::from_iter(files.into_iter().map(|file| normalized(file.as_ref())));
        files.extend(crate::folder::mentions::find(text));
        let links = HashMap::from_iter(catalog.about(&files));

        let mut ranked = HashMap::from_iter(self.score(text)?.into_iter().map(|it| (it.at, it)));
        for (&note, link) in &links {
            let found: &mut Ranked = ranked.entry(note as usize).or_default();
            found.at = note as usize;
            found.score += if link.declared { DECLARED_FILE } else { MENTIONED_FILE };
        }
        let mut ranked = Vec::from_iter(ranked.into_values());
        rank::sort(&mut ranked);
        let fitting = rank::fitting(&ranked);
        let mentions = ranked.into_iter().enumerate().filter_map(|(place, mut found)| {
            let (note, link) = (found.at as Id, links.get(&(found.at as Id)).cloned());
            found.words.truncate(WORDS_SHOWN);
            (place < fitting || link.is_some()).then(|| Mention {
                words: found.words,
                link,
                ..Mention::of(catalog, note)
            })
        });
        Ok(Recalled { files: Mention::best(mentions, limit) })
    }
}

impl fmt::Display for Recalled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.files[..] {
            [] => f.write_str("No note fits."),
            files => Mention::write_list(f, files),
        }
    }
}
