//! A repo's context file: its fields as frontmatter, then prose.

use std::fmt::Write;
use std::ops::Range;

use plaintext::frontmatter::Frontmatter;
use plaintext::markdown::escape_inline;
use plaintext::{FileError, Limits, Source, Text, Warning, credentials};
use serde_json::Value;

use super::merge::{self, Fields, get};
use super::secrets;
use super::summary::{is_role, key_modules};
use crate::Repo;
use crate::scan::findings::Finding;
use crate::scan::parse::to_json;

#[rustfmt::skip]
const KEYS: [&str; 17] = [
    "languages", "frameworks", "owns", "endpoints", "emits", "consumes", "dependsOn", "providesTo",
    "owner", "apiVersion", "deprecates", "authContracts", "errorContracts", "configContracts",
    "dataContracts", "serviceLevel", "testContracts",
];
/// So many of the first keys are written even when empty, to show where to add to them.
const ALWAYS_WRITTEN: usize = 8;
const LONGEST_LINE: usize = 80;

pub(super) struct Context {
    pub(super) text: Text,
    /// Each field that it states. One stated as empty is null.
    pub(super) fields: Fields,
    /// The fields that it states in a way that cannot be read. They count as no edit, and stay.
    unread: Vec<&'static str>,
    body_start: usize,
}

impl Context {
    pub(super) fn read(
        source: &dyn Source,
        file: &str,
        name: &str,
        limits: &Limits,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<Self>, FileError> {
        let text = Text::read(source, file, limits.note_bytes, warnings)?;
        text.map(|text| Self::parse(text, name, limits, warnings)).transpose()
    }

    pub(super) fn parse(
        text: Text,
        name: &str,
        limits: &Limits,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, FileError> {
        text.refuse_conflict_markers()?;
        let frontmatter = Frontmatter::parse(text.path(), text.as_str(), limits, warnings);
        let stated = KEYS
            .iter()
            .filter_map(|key| Some(((*key).to_owned(), to_json(frontmatter.node(key)?))));
        let mut entry = Value::Object(stated.collect());
        if let Some(idempotent) = entry.pointer_mut("/errorContracts/idempotent")
            && let Some(all) = idempotent.as_str().and_then(|text| text.parse::<bool>().ok())
        {
            *idempotent = all.into();
        }
        entry["name"] = name.into();
        let read = Repo::read(&entry, text.path(), warnings).map(|repo| merge::fields_of(&repo));
        let read = read.unwrap_or_default();
        let stated = KEYS.into_iter().filter(|key| entry.get(key).is_some());
        let (unread, stated): (Vec<_>, Vec<_>) =
            stated.partition(|key| get(&read, key).is_null() && holds_text(&entry[key]));
        let fields =
            stated.iter().map(|key| ((*key).to_owned(), get(&read, key).clone())).collect();
        Ok(Self { fields, unread, body_start: frontmatter.body_start(), text })
    }

    /// Treats a field in which a person typed a credential as unread, so that it is neither copied
    /// nor rewritten. `found` is what the last scan found.
    pub(super) fn set_aside_credentials(&mut self, found: &Fields) {
        for key in KEYS {
            if secrets::is_typed_in(get(&self.fields, key), get(found, key)) {
                self.fields.shift_remove(key);
                self.unread.push(key);
            }
        }
    }

    pub(super) fn prose(&self) -> &str {
        &self.text.as_str()[self.body_start..]
    }

    pub(super) fn prose_range(&self) -> Range<usize> {
        self.body_start..self.text.as_str().len()
    }

    /// The edits that bring its fields from `old` up to `new`. A field is rewritten only if it is
    /// byte for byte as a scan would write it, so no comment or layout of a person's is lost.
    pub(super) fn field_edits(&self, old: &Fields, new: &Fields) -> Vec<(Range<usize>, String)> {
        let head = &self.text.as_str()[..self.body_start];
        let line_end = if head.contains("\r\n") { "\r\n" } else { "\n" };
        let Some(fence) = head.rfind("\n---").map(|at| at + 1) else { return Vec::new() };
        let edit = |key: &&str| {
            let value = get(new, key);
            let range = match self.fields.get(*key) {
                Some(stated) if stated == value => return None,
                Some(stated) => {
                    let ours = format!("\n{}", field(key, stated).replace('\n', line_end));
                    let start = head.find(&ours).filter(|_| ours.len() > 1)?;
                    let is_whole = !head[start + ours.len()..].starts_with([' ', '\t']);
                    is_whole.then_some(start + 1..start + ours.len())?
                }
                None if value == get(old, key) => return None,
                None => fence..fence,
            };
            Some((range, field(key, value)))
        };
        KEYS.iter().filter(|key| !self.unread.contains(key)).filter_map(edit).collect()
    }

    /// Whether every byte of it is a scan's.
    pub(super) fn is_as_written(&self, repo: &Repo) -> bool {
        self.is_laid_out_as(repo, &merge::fields_of(repo))
    }

    /// Whether its frontmatter is what a scan would write for these fields.
    pub(super) fn is_laid_out_as(&self, repo: &Repo, fields: &Fields) -> bool {
        let written = frontmatter(repo, fields);
        self.text.as_str()[..self.body_start].lines().eq(written.lines())
    }
}

fn holds_text(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_text),
        Value::Object(fields) => fields.values().any(holds_text),
        _ => value.as_str().is_some_and(|text| !text.trim().is_empty()),
    }
}

pub(super) fn frontmatter(repo: &Repo, fields: &Fields) -> String {
    let fields: String = KEYS.iter().map(|key| field(key, get(fields, key))).collect();
    format!("---\nname: {}\npath: {}\n{fields}---\n", scalar(&repo.name), scalar(&repo.path))
}

/// The prose uses only what the scan found, so editing the fields does not change it.
pub(super) fn prose(finding: &Finding) -> String {
    let mut prose = format!("\n# {}\n", escape_inline(&finding.repo.name));
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            _ = write!(prose, "\n## {title}\n\n{}\n", lines.join("\n"));
        }
    };
    let item = |name: &str, about: &str| {
        let [name, about] = [name, about].map(credentials::redact);
        format!("- {}", escape_inline(&format!("{name}: {about}")))
    };
    let purpose = Some(escape_inline(&finding.purpose)).filter(|purpose| !purpose.is_empty());
    section("Purpose", purpose.into_iter().collect());
    section(
        "Key modules",
        key_modules(finding).iter().map(|(path, role)| item(path, role)).collect(),
    );
    section("Depends on", finding.dependencies.iter().map(|(repo, how)| item(repo, how)).collect());
    prose
}

/// Whether a line has the form of one that [`prose`] writes, the purpose aside.
pub(super) fn looks_generated(line: &str, name: &str) -> bool {
    const LINKS: [&str; 8] =
        ["component", "API", "gRPC", "package", "path", "host", "event", "dependencyOf"];
    let about = line.strip_prefix("- ").and_then(|item| item.split_once(": ")).map(|item| item.1);
    let is_link = |about: &str| {
        about.contains(" in ") && about.split(' ').next().is_some_and(|kind| LINKS.contains(&kind))
    };
    matches!(line, "" | "## Purpose" | "## Key modules" | "## Depends on")
        || line.strip_prefix("# ") == Some(&*escape_inline(name))
        || about.is_some_and(|about| is_role(about) || is_link(about))
}

fn field(key: &str, value: &Value) -> String {
    let mut yaml = String::new();
    match value {
        Value::Null if KEYS[..ALWAYS_WRITTEN].contains(&key) => yaml = format!("{key}: []\n"),
        value => write_field(&mut yaml, "", key, value),
    }
    yaml
}

fn write_field(yaml: &mut String, indent: &str, key: &str, value: &Value) {
    _ = match value {
        Value::Null => Ok(()),
        Value::Object(fields) => {
            _ = writeln!(yaml, "{indent}{key}:");
            fields.iter().for_each(|(key, value)| write_field(yaml, "  ", key, value));
            Ok(())
        }
        Value::Array(items) => {
            let items: Vec<_> = items.iter().filter_map(Value::as_str).map(scalar).collect();
            let line = format!("{indent}{key}: [{}]", items.join(", "));
            match line.len() <= LONGEST_LINE && key != "endpoints" {
                true => writeln!(yaml, "{line}"),
                false => {
                    let separator = format!("\n{indent}  - ");
                    writeln!(yaml, "{indent}{key}:{separator}{}", items.join(&separator))
                }
            }
        }
        Value::String(text) => writeln!(yaml, "{indent}{key}: {}", scalar(text)),
        other => writeln!(yaml, "{indent}{key}: {other}"),
    };
}

/// `text` as a YAML scalar that every reader takes for that text.
fn scalar(text: &str) -> String {
    let typed = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];
    let is_plain = (text.starts_with(char::is_alphabetic) || text.starts_with("./"))
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || "-_./ ".contains(c))
        && !typed.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_plain {
        return text.to_owned();
    }
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\0'..' '
        | '\u{7f}'..='\u{9f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{feff}'
        | '\u{fffe}'
        | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(c))
        }
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
