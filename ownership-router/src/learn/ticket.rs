//! Past tickets, from a file or a commit's subject.

use plaintext::{Text, Warning, json};
use serde::Serialize;
use serde_json::Value;

use crate::{Error, Limits, Result};

/// A past ticket, and the repo that turned out to own it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Ticket {
    /// What it said.
    pub text: String,
    /// The repo's name or folder, or a team that has only that repo.
    pub owner: String,
}

impl Ticket {
    /// A ticket that `owner` dealt with.
    pub fn new(text: impl Into<String>, owner: impl Into<String>) -> Self {
        Self { text: text.into(), owner: owner.into() }
    }

    /// Reads JSON Lines that have `text` and `owner`, or JSON lists of such objects.
    ///
    /// A bad line gives a warning. A file that has only bad lines is an error.
    pub(super) fn parse_lines(file: &Text) -> Result<(Vec<Self>, Vec<Warning>)> {
        let (name, mut tickets, mut faults) = (file.path(), Vec::new(), Vec::new());
        if file.as_str().trim_start().starts_with('[') {
            for (item, number) in json_items(file)?.iter().zip(1..) {
                let fault =
                    |problem| Warning::new("bad-ticket", name, format!("item {number} {problem}"));
                tickets.extend(Self::read(item).map_err(|problem| faults.push(fault(problem))));
            }
        } else {
            for (line, number) in
                file.as_str().lines().zip(1..).filter(|(line, _)| !line.trim().is_empty())
            {
                let value = serde_json::from_str(line.trim_start_matches('\u{feff}'));
                let read =
                    value.map_err(|error| format!("is not JSON (column {})", error.column()));
                let fault = |problem| {
                    Warning::skip("bad-ticket", name, format!("it {problem}")).at_line(number)
                };
                tickets.extend(
                    read.and_then(|value| Self::read(&value))
                        .map_err(|problem| faults.push(fault(problem))),
                );
            }
        }
        if let (true, Some(first)) = (tickets.is_empty(), faults.first()) {
            let reason = format!(
                r#"holds no ticket ({first}); write one a line, like {{"text": "Refund fails", "owner": "payments"}}"#
            );
            return Err(Error::invalid(name, reason));
        }
        Ok((tickets, faults))
    }

    /// The ticket that a commit's subject stands for, less its `fix:` prefix and pull request number.
    ///
    /// Merges, releases and dependency bumps say nothing about what a repo is for, and give none.
    pub(super) fn from_subject(subject: &str, owner: impl Into<String>) -> Option<Self> {
        const TYPES: [&str; 12] = [
            "build", "bugfix", "chore", "ci", "docs", "feat", "feature", "fix", "perf", "refactor",
            "style", "test",
        ];
        const CHORES: [&str; 8] = [
            "merge ",
            "bump ",
            "revert \"",
            "fixup!",
            "squash!",
            "initial commit",
            "update dependency ",
            "version packages",
        ];
        let (mut text, mut scope) = (subject.trim(), "");
        if let Some((prefix, rest)) = text.split_once(':') {
            let (kind, scoped) = prefix
                .trim_end_matches('!')
                .split_once('(')
                .unwrap_or((prefix.trim_end_matches('!'), ""));
            if TYPES.iter().any(|known| known.eq_ignore_ascii_case(kind)) {
                (text, scope) = (rest.trim(), scoped.trim_end_matches(')'));
            }
        }
        if let Some((before, number)) =
            text.strip_suffix(')').and_then(|text| text.rsplit_once("(#"))
            && number.bytes().all(|byte| byte.is_ascii_digit())
        {
            text = before.trim_end();
        }
        let lower = text.to_lowercase();
        let is_chore = matches!(scope, "deps" | "deps-dev" | "release")
            || CHORES.iter().any(|chore| lower.starts_with(chore))
            || !lower
                .trim_start_matches("release")
                .trim_start_matches([' ', 'v'])
                .contains(char::is_alphabetic);
        (!is_chore).then(|| Self::new(format!("{scope} {text}").trim(), owner))
    }

    pub(super) fn read(value: &Value) -> Result<Self, String> {
        let field = |key: &str| {
            let mut fields = value.as_object().into_iter().flatten();
            let found = value.get(key).or_else(|| {
                Some(fields.find(|(name, _)| name.trim().eq_ignore_ascii_case(key))?.1)
            });
            let text = found.and_then(json::text).map(|text| text.trim().to_owned());
            text.filter(|text| !text.is_empty()).ok_or_else(|| format!("has no `{key}`"))
        };
        Ok(Self { text: field("text")?, owner: field("owner")? })
    }
}

/// The items of the JSON values in `file`. Pages of an export that were appended are several lists.
pub(super) fn json_items(file: &Text) -> Result<Vec<Value>> {
    let values =
        json::parse(file, &Limits::default()).map(|value| vec![value]).or_else(|error| {
            let values = serde_json::Deserializer::from_str(file.as_str()).into_iter();
            values.collect::<Result<_, _>>().map_err(|_| error)
        })?;
    let items = |value| match value {
        Value::Array(items) => items,
        item => vec![item],
    };
    Ok(values.into_iter().flat_map(items).collect())
}

#[test]
fn a_subject_loses_its_prefix_and_chores_are_dropped() {
    for (subject, text) in [
        ("fix(damper)!: close it fully (#12)", Some("damper close it fully")),
        ("Feat: log the heat", Some("log the heat")),
        ("Note: release the door", Some("Note: release the door")),
        ("Release valve sticks", Some("Release valve sticks")),
        ("chore(deps): update clay", None),
        ("Bump clay from 1 to 2", None),
        ("Merge branch 'main'", None),
        ("v1.2.0", None),
        ("Release v1.2.0", None),
    ] {
        assert_eq!(Ticket::from_subject(subject, "a").map(|ticket| ticket.text).as_deref(), text);
    }
}
