use std::fmt;

use code_search::{Map, Query, References, Results};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call::Call;
use super::dispatch::sealed::Spec;
use super::{Error, Result, Tool};

/// The `code` tool: where something is in the source, what a file holds, and who uses a name.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct Code {
    /// An issue, trace or a few words
    pub text: Option<String>,
    /// A name or Class.method
    pub refs: Option<String>,
    /// A file or folder; with text, a glob
    pub path: Option<String>,
    /// The most results in each list of a search. The default is 10.
    #[schemars(description = "")]
    pub limit: Option<usize>,
}

/// The output of [`Code`].
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Found {
    /// What `text` is about.
    Results(Results),
    /// The definitions and uses of `refs`.
    References(References),
    /// The definitions at `path`.
    Map(Map),
}

impl Code {
    /// A search for an issue, a trace, a few words or a name.
    pub fn search(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    /// The definitions and uses of a name.
    pub fn refs(name: impl Into<String>) -> Self {
        Self { refs: Some(name.into()), ..Self::default() }
    }

    /// The definitions in a file, or the most used ones of a folder.
    pub fn outline(path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..Self::default() }
    }
}

impl Spec for Code {
    const DESCRIPTION: &str =
        "Find the functions and tests for text, list the uses of a name, or outline a path.";
    const MORE: &str = "raise `tokens`, or narrow it with `path` or Class.method";
}

impl Tool for Code {
    const NAME: &str = "code";
    type Output = Found;

    fn run(self, call: &Call<'_>) -> Result<Found> {
        let given = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        Ok(match (given(self.text), given(self.refs), given(self.path)) {
            (Some(text), None, path) => {
                let query = Query::new(text).limit(self.limit.unwrap_or(10));
                Found::Results(call.code()?.search(match path {
                    Some(path) => query.path(call.path_inside(&path)),
                    None => query,
                })?)
            }
            (None, Some(name), None) => Found::References(call.code()?.refs(&name)?),
            (None, None, path) => {
                let path = call.path_inside(path.as_deref().unwrap_or_default());
                Found::Map(call.code()?.outline(&path, call.cap.tokens)?)
            }
            _ => {
                return Err(Error::Arguments("give `refs` alone, with no `text` or `path`".into()));
            }
        })
    }

    fn text(found: &Found, _: &Call<'_>) -> String {
        found.to_string()
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Results(found) => found.fmt(f),
            Self::References(found) => found.fmt(f),
            Self::Map(found) => found.fmt(f),
        }
    }
}
