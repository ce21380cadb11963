use std::path::Path;

use knowledge_index::{Index, Loaded, Matches, NewNote, Query};
use plaintext::Source;
use schemars::JsonSchema;
use serde::Deserialize;

use super::call::Call;
use super::dispatch::sealed::Spec;
use super::{Error, Remembered, Result, Tool};

/// The `find_notes` tool: notes by tag, alias, hint or file, and failing those by title and text.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FindNotes {
    /// Any of these tags. Also AND, NOT tag, "two words", parent/*
    #[serde(default)]
    pub query: String,
    /// Files or folders, for the notes about them.
    #[schemars(description = "")]
    #[serde(default)]
    pub paths: Vec<String>,
    /// How many notes to list. The default is 20.
    #[schemars(description = "")]
    pub limit: Option<usize>,
}

/// The `load_notes` tool: the text of notes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LoadNotes {
    /// As listed by `find_notes` or `brief`, or from the project's root.
    #[schemars(description = "")]
    pub paths: Vec<String>,
}

/// The `remember` tool: saving a note.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Remember {
    /// The lesson in a few words.
    #[schemars(description = "")]
    pub title: String,
    /// The note, in Markdown.
    #[schemars(description = "")]
    pub text: String,
    /// Tags, or their aliases.
    #[schemars(description = "")]
    #[serde(default)]
    pub tags: Vec<String>,
    /// The files, folders or globs that it is about.
    #[schemars(description = "")]
    #[serde(default)]
    pub paths: Vec<String>,
    /// Phrases that should bring it back.
    #[schemars(description = "")]
    #[serde(default)]
    pub hints: Vec<String>,
    /// The note that it replaces.
    #[schemars(description = "")]
    pub supersedes: Option<String>,
}

impl Remember {
    /// A note with a title and a text alone.
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        let (tags, paths, hints, supersedes) = Default::default();
        Self { title: title.into(), text: text.into(), tags, paths, hints, supersedes }
    }
}

impl FindNotes {
    /// The first 20 notes that match `query`.
    pub fn new(query: impl Into<String>) -> Self {
        Self { query: query.into(), paths: Vec::new(), limit: None }
    }

    /// The first 20 notes about these files or folders.
    pub fn about(paths: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), ..Self::new("") }
    }
}

impl LoadNotes {
    /// The notes at `paths` in the knowledge folder.
    pub fn new(paths: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect() }
    }
}

impl Spec for FindNotes {
    const DESCRIPTION: &str = "List the team's notes by tag or words, or about file paths.";
    const MORE: &str = "narrow the query or raise `tokens`";
}

impl Tool for FindNotes {
    const NAME: &str = "find_notes";
    type Output = Matches;

    fn run(self, call: &Call<'_>) -> Result<Matches> {
        if self.query.trim().is_empty() && self.paths.is_empty() {
            return Err(Error::Arguments("`query` is required, unless `paths` is given".into()));
        }
        let query = Query::new(self.query).paths(from_root(&self.paths, call));
        let index = match call.notes() {
            Err(Error::NoKnowledgeFolder) => Index::builder().build()?,
            index => index?,
        };
        Ok(index.find(query.limit(self.limit.unwrap_or(20)))?.or_by_text()?)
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
        let loaded = call.notes()?.read(from_folder(&self.paths, call)?, Some(room));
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

impl Spec for Remember {
    const DESCRIPTION: &str = "Save a lesson as a note about file paths.";
    const WRITES: bool = true;
}

impl Tool for Remember {
    const NAME: &str = "remember";
    type Output = Remembered;

    fn run(self, call: &Call<'_>) -> Result<Remembered> {
        let note = NewNote::new(&self.title, &self.text)
            .tags(&self.tags)
            .paths(from_root(&self.paths, call))
            .hints(&self.hints)
            .supersedes(&self.supersedes.unwrap_or_default());
        call.knowledge_finder().remember(&note, call.now.date())
    }

    fn text(remembered: &Remembered, call: &Call<'_>) -> String {
        // In full, since the agent may be working in another folder than the root.
        let mut shown = remembered.clone();
        shown.folder = call.store().place("").join(&shown.folder);
        call.with_warnings(shown, remembered.warnings())
    }
}

/// Agents often name a note as they would any other file: from the root, or by its absolute path.
fn from_folder(paths: &[String], call: &Call<'_>) -> Result<Vec<String>> {
    let (folder, _) = call.knowledge()?;
    let (root, place) = (call.store().place(""), folder.place(""));
    let relative = |path: &String| {
        let whole = root.join(path.trim_start_matches("./"));
        let inside = whole.strip_prefix(&place).ok().and_then(Path::to_str);
        let inside = inside.and_then(|inside| plaintext::path::normalize(inside).ok());
        inside.filter(|_| !folder.exists(path).unwrap_or(false)).unwrap_or_else(|| path.clone())
    };
    Ok(paths.iter().map(relative).collect())
}

/// Agents often name a file by its absolute path.
fn from_root(paths: &[String], call: &Call<'_>) -> Vec<String> {
    let root = call.store().place("");
    let relative = |path: &String| {
        let inside = Path::new(path).strip_prefix(&root).ok().and_then(Path::to_str);
        match inside.map(plaintext::path::normalize) {
            Some(Ok(inside)) if inside.is_empty() => ".".to_owned(),
            Some(Ok(inside)) => inside,
            _ => path.clone(),
        }
    };
    paths.iter().map(relative).collect()
}
