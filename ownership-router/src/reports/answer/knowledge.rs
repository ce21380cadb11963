//! A repo's context file, summary and skill file, as lines that can be cited.

use plaintext::markdown::{self, BlockKind};
use plaintext::{Limits, Source, Text, Warning, json, path};
use serde_json::Value;

use crate::registry::repo::BOOKKEEPING;

pub(super) struct Knowledge {
    pub(super) path: String,
    pub(super) purpose: Option<String>,
    pub(super) lines: Vec<Line>,
}

pub(super) struct Line {
    pub(super) number: usize,
    pub(super) text: String,
}

/// Counts lines while offsets only grow.
struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

pub(super) fn context(
    source: &dyn Source,
    file: &str,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Option<Knowledge> {
    // The registry chooses this path, so allow only Markdown, or it could have `.env` quoted.
    if !path::is_note(file) {
        warnings.push(Warning::skip("bad-field", file, "a `contextFile` must be Markdown"));
        return None;
    }
    let file = read(source, file, limits, warnings)?;
    let (text, mut lines) = (file.as_str(), Vec::new());
    let body = body_start(text);
    let mut key = "";
    for (line, number) in text[..body].lines().zip(1..) {
        let line = line.split(" #").next().unwrap_or(line).trim();
        let text = match line.strip_prefix("- ") {
            Some(item) => format!("{key}: {item}"),
            None => {
                let Some((name, value)) = line.split_once(':').filter(|_| !line.starts_with('#'))
                else {
                    continue;
                };
                key = name;
                if !value.contains(char::is_alphanumeric) || BOOKKEEPING.contains(&name) {
                    continue;
                }
                line.to_owned()
            }
        };
        lines.push(Line { number, text });
    }
    Some(with_prose(&file, lines))
}

/// A skill file or a README, whose frontmatter says nothing about the repo.
pub(super) fn prose(
    source: &dyn Source,
    file: &str,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Option<Knowledge> {
    Some(with_prose(&read(source, file, limits, warnings)?, Vec::new()))
}

/// Adds the lines below the frontmatter to `lines`.
fn with_prose(file: &Text, mut lines: Vec<Line>) -> Knowledge {
    let (text, body) = (file.as_str(), body_start(file.as_str()));
    let (mut counter, mut purpose) = (LineCounter { text, offset: 0, line: 1 }, None);
    for block in markdown::blocks(&text[body..]) {
        let written = &text[body..][block.range.clone()];
        if block.kind == BlockKind::Paragraph && purpose.is_none() {
            purpose = Some(markdown::plain(written));
        }
        if !matches!(block.kind, BlockKind::Heading(_) | BlockKind::TableHead) {
            let numbered = written.lines().zip(counter.at(body + block.range.start)..);
            lines.extend(
                numbered.map(|(line, number)| Line { number, text: line.trim().to_owned() }),
            );
        }
    }
    Knowledge { path: file.path().to_owned(), purpose, lines }
}

/// Where the frontmatter ends. Its lines are only quoted, so routing needs no YAML parser.
fn body_start(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((line.trim_end(), *end))
    });
    let opens = lines.find(|(line, _)| !line.is_empty()).is_some_and(|(line, _)| line == "---");
    lines.find(|(line, _)| opens && matches!(*line, "---" | "...")).map_or(0, |(_, end)| end)
}

pub(super) fn summary(
    source: &dyn Source,
    file: &str,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Option<Knowledge> {
    let file = read(source, file, limits, warnings)?;
    let summary = json::parse(&file, limits)
        .map_err(|error| warnings.push(Warning::skipped(file.path(), &error)))
        .ok()?;
    let mut walk = SummaryWalk {
        counter: LineCounter { text: file.as_str(), offset: 0, line: 1 },
        lines: Vec::new(),
    };
    walk.visit("", &summary);
    let purpose = json::strings(&summary["purpose"]).next().map(String::from);
    Some(Knowledge { path: file.path().to_owned(), purpose, lines: walk.lines })
}

/// Goes through a summary's values and its text side by side, since parsing keeps no lines.
struct SummaryWalk<'a> {
    counter: LineCounter<'a>,
    lines: Vec<Line>,
}

impl SummaryWalk<'_> {
    fn visit(&mut self, key: &str, value: &Value) {
        match value {
            Value::String(text) => {
                let number = self.next_string();
                self.lines.push(Line { number, text: format!("{key}: {text}") });
            }
            Value::Array(items) => items.iter().for_each(|item| self.visit(key, item)),
            // A module or an entry point is cited whole.
            Value::Object(fields) if !key.is_empty() && fields.values().all(Value::is_string) => {
                let number = (0..2 * fields.len()).map(|_| self.next_string()).min().unwrap_or(1);
                let values: Vec<_> = fields.values().filter_map(Value::as_str).collect();
                self.lines.push(Line { number, text: format!("{key}: {}", values.join(", ")) });
            }
            Value::Object(fields) => fields.iter().for_each(|(key, value)| {
                self.next_string();
                self.visit(key, value);
            }),
            _ => {}
        }
    }

    /// Passes the next key or string, and gives its line.
    fn next_string(&mut self) -> usize {
        let (bytes, from) = (self.counter.text.as_bytes(), self.counter.offset);
        let mut at = memchr::memchr(b'"', &bytes[from..]).map_or(bytes.len(), |at| from + at + 1);
        while at < bytes.len() && bytes[at] != b'"' {
            at += if bytes[at] == b'\\' { 2 } else { 1 };
        }
        self.counter.at(bytes.len().min(at + 1))
    }
}

impl LineCounter<'_> {
    fn at(&mut self, offset: usize) -> usize {
        self.line += memchr::memchr_iter(b'\n', &self.text.as_bytes()[self.offset..offset]).count();
        self.offset = offset;
        self.line
    }
}

fn read(
    source: &dyn Source,
    file: &str,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Option<Text> {
    let read = path::normalize(&file.replace('\\', "/"))
        .and_then(|file| Text::read(source, &file, limits.note_bytes, warnings));
    read.map_err(|error| warnings.push(Warning::skipped(file, &error))).ok()?
}
