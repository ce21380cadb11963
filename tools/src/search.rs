use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use vault_qa::{Excerpt, Lines, SearchResults};

use super::call::Call;
use super::dispatch::sealed::Spec;
use super::{Error, Result, Tool};

/// The `search` tool: the best passages for some words, or the lines of one page.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Search {
    /// What to look for. Without it, the page at `path` is read.
    #[schemars(description = "")]
    pub text: Option<String>,
    /// A page, or a glob to search in
    pub path: Option<String>,
    /// A-B
    pub lines: Option<String>,
    /// The most results. The default is 5.
    #[schemars(description = "")]
    pub limit: Option<usize>,
}

/// The output of [`Search`].
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Searched {
    /// What was found for `text`.
    Results(SearchResults),
    /// The lines of the page that fit the token cap.
    Page(Excerpt),
}

impl Search {
    /// A search of all pages.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    /// A reading of one page. Set `lines` for a part of it.
    pub fn read(path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..Self::default() }
    }
}

impl Spec for Search {
    const DESCRIPTION: &str =
        "Search the project's pages for text. Without text, read the page at path.";
    const MORE: &str = "raise `tokens`, or read with `path` and `lines`";
}

impl Tool for Search {
    const NAME: &str = "search";
    type Output = Searched;

    fn run(self, call: &Call<'_>) -> Result<Searched> {
        let vault = call.vault()?;
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let path = self.path.map(|path| call.path_inside(&path));
        let (path, lines) = match (given(self.text), given(path), given(self.lines)) {
            (Some(text), path, None) => {
                let search = vault_qa::Search::new(text).limit(self.limit.unwrap_or(5));
                let search = path.into_iter().fold(search, vault_qa::Search::path);
                return Ok(Searched::Results(vault.search(search)?));
            }
            (None, Some(path), lines) => (path, lines),
            _ => {
                let message = "give `text` to search, or `path` and perhaps `lines` to read";
                return Err(Error::Arguments(message.into()));
            }
        };
        // A model may hand back a result's first line, such as `kiln.md:12-14`.
        let (path, lines) = match (path.rsplit_once(':'), &lines) {
            (_, Some(lines)) => (&*path, lines.parse()?),
            (Some((page, lines)), None) => {
                lines.parse().map_or((&*path, Lines::default()), |lines| (page, lines))
            }
            (None, None) => (&*path, Lines::default()),
        };
        let mut excerpt = vault.read(path, lines)?;
        // Whole lines only, so that the reply's first line says where to go on.
        let room = call.cap.tokens.saturating_sub(call.cap.counter.count(path) + FRAME_TOKENS);
        let fits = call.cap.counter.cut(&excerpt.text, room);
        if let Some(end) = fits.rfind('\n').filter(|_| fits.len() < excerpt.text.len()) {
            excerpt.text.truncate(end);
            excerpt.lines[1] = excerpt.lines[0] + excerpt.text.matches('\n').count();
        }
        Ok(Searched::Page(excerpt))
    }

    fn text(searched: &Searched, call: &Call<'_>) -> String {
        match searched {
            Searched::Results(found) => call.with_warnings(found, found.warnings()),
            Searched::Page(page) if page.lines[1] < page.total_lines => {
                let text = format!("{page}\n[more: `lines` \"{}-\"]", page.lines[1] + 1);
                call.with_warnings(text, page.warnings())
            }
            Searched::Page(page) => call.with_warnings(page, page.warnings()),
        }
    }

    fn is_as_written(searched: &Searched) -> bool {
        matches!(searched, Searched::Page(_))
    }
}

/// The line numbers before a page's text, and the note after it.
const FRAME_TOKENS: usize = 40;
