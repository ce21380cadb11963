//! `config.json`: where a team says that its repos are.

use plaintext::{Limits, Source, Text, Warning, json, path};
use serde_json::Value;

use crate::registry::globs;
use crate::registry::layout::CONFIG;
use crate::{Error, Result};

#[derive(Default)]
pub(crate) struct Config {
    pub(crate) mode: Mode,
    /// `discovery.root`: folders or patterns. Empty if none is written.
    pub(crate) roots: Vec<String>,
    /// `discovery.repos`: each one's name, which may be empty, and folder.
    pub(super) listed: Vec<(String, String)>,
    excluded: Vec<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    /// The layout that the first scan chose.
    #[default]
    Unset,
    /// The components of a monorepo, whatever the first scan chose.
    Components,
    /// RepoOrch's `auto`: only clones and submodules.
    Clones,
    /// RepoOrch's `list`: exactly `discovery.repos`.
    List,
}

impl Config {
    pub(crate) fn read(
        source: &dyn Source,
        limits: &Limits,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let Some(text) = Text::read(source, CONFIG, limits.note_bytes, warnings)? else {
            return Ok(Self::default());
        };
        let config = json::parse(&text, limits)?;
        let discovery = &config["discovery"];
        if !config.is_object()
            || !(discovery.is_object() || discovery.is_null())
            || !json::list(&discovery["root"]).iter().all(Value::is_string)
        {
            let reason =
                r#"must be like {"discovery": {"root": "services"}}, or have a list of such roots"#;
            return Err(Error::invalid(CONFIG, reason));
        }
        let mode = json::text(&discovery["mode"]).unwrap_or_default().trim().to_lowercase();
        let mode = match &*mode {
            "" => Mode::Unset,
            "components" => Mode::Components,
            "auto" => Mode::Clones,
            "list" => Mode::List,
            _ => {
                let reason = "has an unknown `discovery.mode`; use `components`, `auto` or `list`";
                return Err(Error::invalid(CONFIG, reason));
            }
        };
        let roots = json::strings(&discovery["root"]).map(|root| normalize(&root));
        let roots = roots.collect::<Option<_>>().ok_or_else(|| {
            let reason = "has a `discovery.root` outside the workspace; name a folder inside";
            Error::invalid(CONFIG, reason)
        })?;
        let excluded = json::strings(&discovery["exclude"]).filter_map(|rule| {
            normalize(
                rule.trim_start_matches("**/").trim_start_matches('/').trim_end_matches("/**"),
            )
        });
        let listed = json::list(&discovery["repos"]).iter().zip(1..).filter(|_| mode == Mode::List);
        let listed =
            listed.filter_map(|(repo, number)| read_listed(repo, number, warnings)).collect();
        Ok(Self { mode, roots, listed, excluded: excluded.collect() })
    }

    /// Whether it leaves the choice of layout to the scan.
    pub(crate) fn is_open(&self) -> bool {
        self.roots.is_empty() && matches!(self.mode, Mode::Unset | Mode::Components)
    }

    /// Whether `discovery.exclude` names `folder`, by its name or by its path.
    pub(super) fn excludes(&self, folder: &str) -> bool {
        let name = path::file_name(folder);
        self.excluded.iter().any(|rule| globs::matches(rule, name) || globs::matches(rule, folder))
    }
}

fn read_listed(
    repo: &Value,
    number: usize,
    warnings: &mut Vec<Warning>,
) -> Option<(String, String)> {
    let name = json::text(&repo["name"]).unwrap_or_default();
    let written = repo.as_str().or(repo["path"].as_str()).unwrap_or(&name);
    let is_address = written.contains("://") || written.starts_with("git@");
    let (code, problem) = match normalize(written) {
        _ if written.trim().is_empty() => ("bad-field", "give it a `path`"),
        _ if is_address => {
            ("outside-root", "its `path` is an address; clone it into the workspace")
        }
        None => ("outside-root", "its `path` leads outside the workspace"),
        Some(folder) => return Some((name.into_owned(), folder)),
    };
    let message = format!("item {number} of `discovery.repos` is skipped: {problem}");
    warnings.push(Warning::new(code, CONFIG, message));
    None
}

fn normalize(written: &str) -> Option<String> {
    path::normalize(&written.trim().replace('\\', "/")).ok()
}
