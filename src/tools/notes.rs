use knowledge_index::{Loaded, Matches, Query};
use schemars::JsonSchema;
use serde::Deserialize;

use super::call::Call;
use super::dispatch::sealed::Spec;
use super::{Error, Result, Tool};

/// The `find_notes` tool: notes by tag, alias or hint.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FindNotes {
    /// Tags, any of which may match. Also: AND, NOT tag, "two words", parent/*
    pub query: String,
    /// Default 20
    pub limit: Option<usize>,
}

/// The `load_notes` tool: the text of notes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LoadNotes {
    /// As listed by find_notes or brief
    pub paths: Vec<String>,
}

impl FindNotes {
    /// The first 20 notes that match `query`.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), limit: None }
    }
}

impl LoadNotes {
    /// The notes at `paths` in the knowledge folder.
    pub fn new(paths: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect() }
    }
}

impl Spec for FindNotes {
    const DESCRIPTION: &str =
        "List the team's notes by tag or hint, without opening them. A miss lists the known tags.";
    const MORE: &str = "narrow the query or raise `tokens`";
}

impl Tool for FindNotes {
    const NAME: &str = "find_notes";
    type Output = Matches;

    fn run(self, call: &Call<'_>) -> Result<Matches> {
        Ok(call.notes()?.find(Query::new(self.query).limit(self.limit.unwrap_or(20)))?)
    }

    fn text(matches: &Matches, call: &Call<'_>) -> String {
        call.with_warnings(matches, matches.warnings())
    }
}

impl Spec for LoadNotes {
    const DESCRIPTION: &str = "Read notes in full.";
    const MORE: &str = "load fewer notes or raise `tokens`";
}

impl Tool for LoadNotes {
    const NAME: &str = "load_notes";
    type Output = Loaded;

    fn run(self, call: &Call<'_>) -> Result<Loaded> {
        // Room for the closing line, which names what did not fit.
        let room = call.cap.tokens - (call.cap.tokens / 4).min(100);
        let loaded = call.notes()?.read(&self.paths, Some(room));
        if loaded.files.is_empty() && loaded.left_out.is_empty() {
            let problem = "no note was loaded; give paths as find_notes lists them";
            return Err(Error::Arguments(call.with_warnings(problem, loaded.warnings())));
        }
        Ok(loaded)
    }

    fn text(loaded: &Loaded, call: &Call<'_>) -> String {
        let mut text = call.with_warnings(loaded, loaded.warnings());
        if !loaded.left_out.is_empty() || loaded.files.iter().any(|note| note.cut) {
            text += &format!("\nFor the rest, {}.", Self::MORE);
        }
        text
    }
}
