use std::borrow::Cow;
use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{anychar, satisfy};
use nom::combinator::{eof, not, peek, recognize};
use nom::multi::many0_count;
use nom::sequence::delimited;
use nom::{IResult, Parser};
use plaintext::Limits;
use serde::Serialize;

use crate::model::normalized;
use crate::{Error, Result};

/// What to look for, and how many notes to list.
///
/// | Text | Finds the notes with |
/// |---|---|
/// | `cache queue` | either term |
/// | `cache AND queue` | every term, wherever `AND` stands and in any case |
/// | `cache NOT draft` | `cache`, less those with `draft` |
/// | `"cold start"` | one term that has a space |
/// | `infra/*` | any tag below `infra` |
///
/// A note has a term if one of its tags equals it, or one of its hints contains it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    input: Input,
    pub(super) paths: Vec<String>,
    pub(super) limit: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Input {
    Text(String),
    Terms(Mode, Vec<String>),
}

/// Whether a note needs any term or all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// Any term.
    Or,
    /// Every term.
    And,
}

/// One term as it was typed.
pub(super) struct Token<'a> {
    pub(super) text: Cow<'a, str>,
    /// Whether it was quoted, so that `/*` means nothing in it.
    pub(super) is_literal: bool,
    pub(super) is_excluded: bool,
}

impl Query {
    /// A query as a person types it.
    pub fn new(text: impl Into<String>) -> Self {
        Self { input: Input::Text(text.into()), paths: Vec::new(), limit: usize::MAX }
    }

    /// A query for any or all of `terms`, each taken as it is, with no quoting or keywords.
    pub fn terms(mode: Mode, terms: impl IntoIterator<Item: Into<String>>) -> Self {
        Self {
            input: Input::Terms(mode, terms.into_iter().map(Into::into).collect()),
            paths: Vec::new(),
            limit: usize::MAX,
        }
    }

    /// A query for the notes about these files or folders, given from the project's root.
    ///
    /// It finds the notes whose `paths` match one, then those whose text mentions one. A superseded
    /// note gives way to its successor.
    pub fn about(paths: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self::new("").paths(paths)
    }

    /// Adds the notes [`about`](Self::about) these files, at the top. With `AND`, it keeps only those.
    #[must_use]
    pub fn paths(mut self, paths: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let given = paths.into_iter().filter(|path| !path.as_ref().trim().is_empty());
        self.paths.extend(given.map(|path| normalized(path.as_ref().trim())));
        self
    }

    /// Lists only the first `limit` notes; 0, the default, lists all. The total stays exact.
    #[must_use]
    pub fn limit(self, limit: usize) -> Self {
        Self { limit: if limit == 0 { usize::MAX } else { limit }, ..self }
    }

    pub(super) fn tokens(&self, limits: &Limits) -> Result<(Mode, Vec<Token<'_>>)> {
        let (mode, mut tokens) = match &self.input {
            Input::Text(text) => {
                limits.check_query(text)?;
                parse(text)?
            }
            Input::Terms(mode, terms) => {
                limits.check_query(&terms.concat())?;
                let literal =
                    |term| Token { text: Cow::from(term), is_literal: true, is_excluded: false };
                (*mode, terms.iter().map(literal).collect())
            }
        };
        tokens.retain(|token| !token.text.trim().is_empty());
        if !self.paths.is_empty() {
            limits.check_query(&self.paths.concat())?;
        } else if tokens.iter().all(|token| token.is_excluded) {
            return Err(Error::BadQuery { problem: "the query has no term to look for" });
        }
        Ok((mode, tokens))
    }
}

impl From<&str> for Query {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<&String> for Query {
    fn from(text: &String) -> Self {
        Self::new(text)
    }
}

impl From<String> for Query {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Or => "OR",
            Self::And => "AND",
        })
    }
}

fn parse(text: &str) -> Result<(Mode, Vec<Token<'_>>)> {
    let (mut mode, mut tokens, mut is_excluded) = (Mode::Or, Vec::new(), false);
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let is_literal = rest.starts_with(['"', '“']);
        let parsed = if is_literal { quoted(rest) } else { take_till1(char::is_whitespace)(rest) };
        let (after, word) =
            parsed.map_err(|_| Error::BadQuery { problem: "a quote is not closed" })?;
        rest = after.trim_start();
        let text = match word {
            _ if is_literal && word.contains("\\\"") => word.replace("\\\"", "\"").into(),
            _ if is_literal => word.into(),
            "NOT" => {
                is_excluded = true;
                continue;
            }
            _ if word.eq_ignore_ascii_case("and") => {
                mode = Mode::And;
                continue;
            }
            _ => word.into(),
        };
        tokens.push(Token { text, is_literal, is_excluded: std::mem::take(&mut is_excluded) });
    }
    if is_excluded {
        return Err(Error::BadQuery { problem: "NOT needs a term after it" });
    }
    Ok((mode, tokens))
}

/// Only a quote that ends a word closes, so one inside a tag needs no escape.
fn quoted(text: &str) -> IResult<&str, &str, ()> {
    let close =
        || (alt((tag("\""), tag("”"))), peek(alt((eof, recognize(satisfy(char::is_whitespace))))));
    let inner = many0_count(alt((tag("\\\""), recognize((not(close()), anychar)))));
    delimited(anychar, recognize(inner), close()).parse(text)
}
