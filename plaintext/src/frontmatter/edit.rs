//! Setting fields without touching any other byte.

use std::fmt::Write;
use std::ops::Range;

use super::block::{Block, Format, property};
use super::fields::{Fields, before_comment};
use super::{Frontmatter, toml};
use crate::{Damage, Limits, one_line};

type Edit = (Range<usize>, String);

impl Frontmatter<'_> {
    /// The edits, for [`Text::splice`](crate::Text::splice), that give each key its one-line value.
    ///
    /// A value keeps its quotes and its trailing comment. A missing key is added, and so is a
    /// missing block. Fails where the layout leaves no safe place to write.
    pub fn set(&self, values: &[(&str, &str)]) -> Result<Vec<(Range<usize>, String)>, Damage> {
        let Some(block) = &self.block else {
            let line = |(key, value): &(&str, &str)| format!("{key}: {}\n", yaml(value, None));
            let lines: String = values.iter().map(line).collect();
            return Ok(vec![(0..0, format!("---\n{lines}---\n"))]);
        };
        let edit = |&(key, value): &(&str, &str)| {
            let edit = match self.line(key) {
                Some(line) => self.replace(block, key, line, value),
                None => self.add(block, key, value),
            };
            let safe = edit.filter(|edit| block.closed && self.reads_back(edit, key, value));
            safe.ok_or_else(|| Damage::Syntax {
                line: self.line(key).unwrap_or(block.first_line),
                column: 1,
                message: format!(
                    "`{key}` cannot be set; write valid frontmatter between two fences, one field a line"
                ),
            })
        };
        let differs = |(key, value): &&(&str, &str)| self.string(key).as_deref() != Some(value);
        values.iter().filter(differs).map(edit).collect()
    }

    /// Edits go by line layout, which is wrong for some YAML, such as a `{…}` map. This checks them.
    fn reads_back(&self, (range, new): &Edit, key: &str, value: &str) -> bool {
        let edited = [&self.text[..range.start], new, &self.text[range.end..]].concat();
        let (limits, mut before, mut after) = (Limits::default(), Vec::new(), Vec::new());
        Frontmatter::parse("", self.text, &limits, &mut before);
        let edited = Frontmatter::parse("", &edited, &limits, &mut after);
        after.len() <= before.len() && edited.string(key).as_deref() == Some(value.trim())
    }

    fn replace(&self, block: &Block, key: &str, line: usize, value: &str) -> Option<Edit> {
        match block.format {
            Format::Toml => Some((toml::value_range(self.text, block, key)?, quoted(value))),
            Format::Logseq => {
                let line = block.lines(self.text).find(|found| found.number == line)?;
                let (_, old) = property(line.text)?;
                let range = line.end() - old.len()..line.end();
                Some((range, format!(" {}", one_line(value))))
            }
            Format::Yaml => {
                let fields = Fields::split(self.text, block);
                let range = fields.all.into_iter().find(|field| field.line == line)?.value;
                let written = &self.text[range.clone()];
                let first = written.lines().next().unwrap_or_default();
                let old = before_comment(first);
                let gap = old.len() - old.trim_ascii_start().len();
                let mut new = yaml(value, old[gap..].chars().next());
                if gap == 0 {
                    new.insert(0, ' ');
                }
                if !written.contains('\n') {
                    return Some((range.start + gap..range.start + old.len(), new));
                }
                Some((range.start + gap..range.end, new + first[old.len()..].trim_ascii_end()))
            }
        }
    }

    fn add(&self, block: &Block, key: &str, value: &str) -> Option<Edit> {
        let (at, new) = match block.format {
            // A TOML key added at the end would belong to the last table.
            Format::Toml => (block.content.start, format!("{key} = {}\n", quoted(value))),
            Format::Logseq => {
                let first = block.lines(self.text).next()?.text;
                let indent = if first.starts_with("- ") { "  " } else { "" };
                let end = block.lines(self.text).last()?.end();
                (end, format!("\n{indent}{key}:: {}", one_line(value)))
            }
            Format::Yaml => {
                let indent = Fields::split(self.text, block).indent;
                let line = format!("{indent}{key}: {}\n", yaml(value, None));
                (block.content.end, line)
            }
        };
        Some((at..at, new))
    }
}

/// `value` as a YAML scalar, in the quotes that the old one began with.
fn yaml(value: &str, old_start: Option<char>) -> String {
    let is_word = value.starts_with(char::is_alphanumeric)
        && !value.ends_with(' ')
        && !value.eq_ignore_ascii_case("null")
        && value.chars().all(|c| c.is_alphanumeric() || " -_./".contains(c));
    match old_start {
        Some('\'') if is_word => format!("'{value}'"),
        Some('"') => quoted(value),
        _ if is_word => value.to_owned(),
        _ => quoted(value),
    }
}

/// A string that YAML and TOML both read back as `value`.
fn quoted(value: &str) -> String {
    let mut text = String::from('"');
    for c in value.chars() {
        match c {
            '"' | '\\' => text.extend(['\\', c]),
            _ if c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c) => {
                let _ = write!(text, "\\u{:04x}", u32::from(c));
            }
            _ => text.push(c),
        }
    }
    text + "\""
}
