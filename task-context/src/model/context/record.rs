//! The objects of a context file: how each is read leniently, and written back as it was found.

use std::hash::{Hash, Hasher};

use plaintext::json;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use super::blocker::Label;
use super::{Blocker, Note, Severity, Step, Task};
use crate::Phase;

/// What an object held beyond our typed fields.
#[derive(Clone, Debug, Default)]
pub(crate) struct Kept {
    /// The keys that we do not know.
    pub(crate) unknown: Map<String, Value>,
    /// The whole value as it was spelled.
    pub(crate) origin: Option<Box<Value>>,
}

pub(crate) trait Record: Serialize + Sized {
    /// Reads an object, or a text that stands for one. Adds what it cannot understand to `doubts`.
    fn parse(value: &Value, doubts: &mut Vec<String>) -> Self;

    fn kept(&self) -> &Kept;

    /// Whether it is a form that nobody has filled in, such as `{"name": "", "progress": 0}`.
    fn is_blank(&self) -> bool {
        false
    }

    /// The value to write: the one that was read, with only the changed fields replaced.
    fn stored(&self) -> Value {
        let now = to_value(self);
        let Some(origin) = self.kept().origin.as_deref() else { return now };
        let before = to_value(&Self::parse(origin, &mut Vec::new()));
        let mut stored = origin.clone();
        match (&mut stored, now) {
            (_, now) if now == before => {}
            (Value::Object(stored), Value::Object(now)) => {
                stored.retain(|key, _| now.contains_key(key) || before.get(key).is_none());
                stored.extend(now.into_iter().filter(|(key, value)| before[key] != *value));
            }
            (_, now) => stored = now,
        }
        stored
    }
}

/// What to write in the place of `old` for a task or step. Another tool's way of writing "none" stays.
pub(super) fn stored_or_none<T: Record>(record: Option<&T>, old: Option<&Value>) -> Value {
    let blank = || old.filter(|old| T::parse(old, &mut Vec::new()).is_blank()).cloned();
    record.map(T::stored).or_else(blank).unwrap_or_default()
}

impl Record for Task {
    fn parse(value: &Value, doubts: &mut Vec<String>) -> Self {
        let mut fields = Fields { value, doubts, owner: "the task" };
        Self {
            key: fields.main_text(&["key", "id", "jira_key"]),
            title: fields.text(&["title"]),
            description: fields.text(&["description"]),
            phase: fields.read("phase", "a number from 0 to 5", Phase::from_json),
            phase_note: fields.text(&["phase_note"]),
            kept: Kept::of(value, &["key", "title", "description", "phase", "phase_note"]),
        }
    }

    fn is_blank(&self) -> bool {
        self.name().is_empty() && self.description.is_empty()
    }

    fn kept(&self) -> &Kept {
        &self.kept
    }
}

impl Record for Step {
    fn parse(value: &Value, doubts: &mut Vec<String>) -> Self {
        let mut fields = Fields { value, doubts, owner: "the step" };
        Self {
            name: fields.main_text(&["name"]).trim().to_owned(),
            progress: fields.read("progress", "a number from 0 to 100", percent).unwrap_or(0),
            notes: fields.text(&["notes"]),
            kept: Kept::of(value, &["name", "progress", "notes"]),
        }
    }

    fn is_blank(&self) -> bool {
        self.name.is_empty() && self.notes.is_empty()
    }

    fn kept(&self) -> &Kept {
        &self.kept
    }
}

impl Record for Note {
    fn parse(value: &Value, doubts: &mut Vec<String>) -> Self {
        // Nearly every note is this plain, and needs no second copy.
        if let Some((2, Some(timestamp), Some(note))) = value
            .as_object()
            .map(|object| (object.len(), value["timestamp"].as_str(), value["note"].as_str()))
        {
            return Self::new(Some(timestamp.to_owned()), note.to_owned());
        }
        let mut fields = Fields { value, doubts, owner: "a note" };
        Self {
            timestamp: fields.read("timestamp", "text", |v| Some(json::text(v)?.into_owned())),
            note: fields.main_text(&["note", "details", "text", "message", "action"]),
            sequence: value["sequence"].as_u64(),
            task: value["task"].as_str().map(str::to_owned),
            remark: value["remark"] == true,
            kept: Kept::of(value, &["timestamp", "note", "sequence", "task", "remark"]),
        }
    }

    fn kept(&self) -> &Kept {
        &self.kept
    }
}

impl Record for Blocker {
    fn parse(value: &Value, doubts: &mut Vec<String>) -> Self {
        let mut fields = Fields { value, doubts, owner: "a blocker" };
        let severity = |value: &Value| value.as_str()?.parse::<Severity>().ok();
        let known = ["id", "description", "severity", "resolution", "renumbered_from", "task"];
        Self {
            id: fields.text(&["id"]).trim().to_owned(),
            description: fields.main_text(&["description"]),
            severity: fields.read("severity", "high, medium or low", severity).unwrap_or_default(),
            resolution: fields.text(&["resolution"]),
            renumbered_from: value["renumbered_from"].as_str().map(str::to_owned),
            task: Label(value["task"].as_str().map(str::to_owned)),
            kept: Kept::of(value, &known),
        }
    }

    fn kept(&self) -> &Kept {
        &self.kept
    }
}

impl Kept {
    pub(crate) fn of(value: &Value, known: &[&str]) -> Self {
        let members = value.as_object().into_iter().flatten();
        let unknown = members.filter(|(key, _)| !known.contains(&key.as_str()));
        Self {
            unknown: unknown.map(|(key, value)| (key.clone(), value.clone())).collect(),
            origin: Some(Box::new(value.clone())),
        }
    }
}

/// Spelling does not make two values differ.
impl PartialEq for Kept {
    fn eq(&self, other: &Self) -> bool {
        self.unknown == other.unknown
    }
}

impl Eq for Kept {}

impl Hash for Kept {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.unknown.hash(state);
    }
}

impl Serialize for Kept {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.unknown.serialize(serializer)
    }
}

struct Fields<'a> {
    value: &'a Value,
    doubts: &'a mut Vec<String>,
    owner: &'static str,
}

impl Fields<'_> {
    fn read<T>(
        &mut self,
        key: &str,
        expected: &str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        let value = &self.value[key];
        if value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty()) {
            return None;
        }
        read(value).or_else(|| {
            let (owner, shown) = (self.owner, value.to_string());
            let shown = &shown[..shown.floor_char_boundary(40)];
            self.doubts.push(format!("`{key}` of {owner} is {shown}; write it as {expected}"));
            None
        })
    }

    /// The first of `keys` that has text. A list of texts gives one line each.
    fn text(&mut self, keys: &[&str]) -> String {
        let lines = |value: &Value| {
            let lines: Option<Vec<_>> = json::list(value).iter().map(json::text).collect();
            Some(lines?.join("\n"))
        };
        let mut texts = keys.iter().filter_map(|key| self.read(key, "text", lines));
        texts.find(|text| !text.is_empty()).unwrap_or_default()
    }

    /// The field that a bare text in the object's place stands for.
    fn main_text(&mut self, keys: &[&str]) -> String {
        json::text(self.value).map_or_else(|| self.text(keys), Into::into)
    }
}

/// `60`, `"60"` or `"60%"`.
pub(super) fn percent(value: &Value) -> Option<u8> {
    let signed = || value.as_str()?.trim().strip_suffix('%')?.trim().parse().ok();
    let number = json::number(value).or_else(signed)?;
    (0.0..=100.0).contains(&number).then(|| number.round() as u8)
}

/// Our types hold only what JSON can.
pub(super) fn to_value(value: &impl Serialize) -> Value {
    serde_json::to_value(value).unwrap_or_default()
}
