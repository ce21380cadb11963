//! Which files of a project a note is about: those that its `paths` match, and those that it mentions.

use std::cmp::Reverse;
use std::fmt;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use plaintext::one_line;
use plaintext::path::{is_within, parent};
use serde::Serialize;

use super::Details;

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// Every package has these, so the bare name does not say which one is meant.
const COMMON_STEMS: [&str; 14] = [
    "__init__", "app", "build", "cargo", "config", "index", "lib", "main", "mod", "package", "pom",
    "readme", "types", "utils",
];

/// Why a note is about a file that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// The file or folder that was asked for.
    pub path: String,
    /// The note's own words for it: a pattern, or a path from its text.
    pub pattern: String,
    /// Whether the pattern is one of the note's `paths`. Otherwise the text only mentions it.
    pub declared: bool,
}

impl Link {
    /// The closest link between a note and any of `paths`.
    pub(crate) fn between(details: &Details, paths: &[String]) -> Option<Self> {
        let link = |pattern: &String, declared, matches: &dyn Fn(&str) -> bool| {
            let path = paths.iter().find(|path| matches(path))?.clone();
            Some(Self { path, pattern: pattern.clone(), declared })
        };
        let declared = details.paths.iter().filter_map(|written| {
            let pattern = Pattern::new(written);
            link(written, true, &|path| pattern.covers(path) || pattern.lies_in(path))
        });
        let mentioned = details
            .mentions
            .iter()
            .filter_map(|mention| link(mention, false, &|path| is_mention_of(mention, path)));
        declared.chain(mentioned).min_by_key(Self::rank)
    }

    /// Lower is closer: patterns before mentions, then the one that spells out more of the path.
    pub(crate) fn rank(&self) -> (bool, Reverse<usize>) {
        let spelled_out = self.pattern.find(WILDCARDS).unwrap_or(self.pattern.len());
        (!self.declared, Reverse(spelled_out))
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = if self.declared { "path" } else { "mentions" };
        write!(f, "[{label}: {}]", one_line(&self.pattern))
    }
}

/// One of a note's `paths`: a file, a folder or a glob, from the project's root.
pub(crate) struct Pattern<'a> {
    text: &'a str,
    /// Whether it is a glob without a slash, such as `*.sql`, which matches at any depth.
    is_floating: bool,
    /// Compiled on first use, since its fixed parts rule out most paths.
    glob: std::cell::OnceCell<Option<GlobSet>>,
}

impl<'a> Pattern<'a> {
    pub(crate) fn new(written: &'a str) -> Self {
        let written = written.trim_end_matches('/');
        let text = written.trim_start_matches("./").trim_start_matches('/');
        let text = if text == "." { "" } else { text };
        let is_floating = text.contains(WILDCARDS) && !written.contains('/');
        Self { text, is_floating, glob: Default::default() }
    }

    /// The pattern as a plain path.
    pub(crate) fn literal(&self) -> &'a str {
        self.text
    }

    /// The folder that holds all that a glob can match, or `None` for a plain path.
    pub(crate) fn glob_base(&self) -> Option<&'a str> {
        self.text.find(WILDCARDS).map(|at| parent(&self.text[..at]))
    }

    /// Whether it matches `path` or a folder above it.
    pub(crate) fn covers(&self, path: &str) -> bool {
        // Tried first, since names such as `app/[id]/page.tsx` only look like globs.
        if is_within(path, self.text) {
            return true;
        }
        let Some(first) = self.text.find(WILDCARDS) else { return false };
        let end = self.text.rsplit(['*', '?', ']', '}', '/']).next().unwrap_or_default();
        if !(self.is_floating || path.starts_with(&self.text[..first])) || !path.contains(end) {
            return false;
        }
        let mut ancestors = std::iter::successors(Some(path), |path| {
            path.rsplit_once('/').map(|(folder, _)| folder)
        });
        let glob = self.glob.get_or_init(|| self.compile());
        glob.as_ref().is_some_and(|glob| ancestors.any(|path| glob.is_match(path)))
    }

    /// Whether all that it matches is inside `folder`.
    fn lies_in(&self, folder: &str) -> bool {
        is_within(self.text, folder)
    }

    fn compile(&self) -> Option<GlobSet> {
        let text = [if self.is_floating { "**/" } else { "" }, self.text].concat();
        let glob = GlobBuilder::new(&text).literal_separator(true).build().ok()?;
        GlobSetBuilder::new().add(glob).build().ok()
    }
}

/// People cut a path short at its start, and a stack trace makes it longer there.
pub(super) fn is_mention_of(mention: &str, path: &str) -> bool {
    let ends_with = |long: &str, short: &str| {
        long.strip_suffix(short).is_some_and(|folder| folder.ends_with('/'))
    };
    let is_common = || {
        let stem = plaintext::path::stem(mention);
        COMMON_STEMS.iter().any(|common| stem.eq_ignore_ascii_case(common))
    };
    is_within(mention, path)
        || (ends_with(path, mention) && (mention.contains('/') || !is_common()))
        || (mention.starts_with('/') && path.contains('/') && ends_with(mention, path))
        || (mention.contains('/') && is_within(path, mention))
}

/// A path that was asked for, without `./` or a final slash. One outside the project stays as it is.
pub(crate) fn normalized(path: &str) -> String {
    plaintext::path::normalize(path).unwrap_or_else(|_| path.to_owned())
}
