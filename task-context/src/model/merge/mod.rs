//! The three-way merge of two contexts.

mod blockers;
mod work;

use std::fmt;

use plaintext::{Text, Warning, dates, one_line};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::model::context::{Kept, Record};
use crate::model::{format, notes};
use crate::{Context, Note, Options, Result};

/// The result of a [`merge`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Merged {
    /// The merged context.
    pub context: Context,
    /// The notes that the merge added: renumbered blockers, and whatever of theirs had to give way.
    pub notes: Vec<Note>,
    #[serde(skip)]
    bytes: Vec<u8>,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Merged {
    /// The merged file: ours, with only what changed rewritten.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// What was odd about the files.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl fmt::Display for Merged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.notes.iter().try_for_each(|note| writeln!(f, "{}", one_line(&note.note)))
    }
}

/// Merges the context files `ours` and `theirs`, which both come from `base`.
///
/// No note, step or blocker is lost. Where both sides changed one thing, ours stays and a note
/// records theirs. `base` is empty if both sides created the file.
pub fn merge(base: &[u8], ours: &[u8], theirs: &[u8], options: &Options) -> Result<Merged> {
    let mut warnings = Vec::new();
    let mut other = |name, bytes: &[u8]| {
        let text = Text::decode(name, bytes, &mut warnings)?;
        Context::read(format::parse(&text, options)?.value(), name, &mut warnings)
    };
    let base = match base.trim_ascii() {
        [] => Context::new(),
        _ => other("the base context", base)?,
    };
    let theirs = other("their context", theirs)?;
    let text = Text::decode("our context", ours, &mut warnings)?;
    let document = format::parse(&text, options)?;
    let ours = Context::read(document.value(), text.path(), &mut warnings)?;

    let sides = Sides { base: &base, ours: &ours, theirs: &theirs };
    let mut remarks = Vec::new();
    let mut context = ours.clone();
    work::merge(sides, &mut context, &mut remarks);
    blockers::merge(sides, &mut context, &mut remarks);
    context.kept = merge_unknown(sides.map(|side| &side.kept), "the context", &mut remarks);
    context.ledger.notes_archived = ours.ledger.notes_archived.max(theirs.ledger.notes_archived);
    context.ledger.migrated |= theirs.ledger.migrated;

    // A merge is no work on the task, so it does not make a stale one fresh.
    let time = |side: &Context| dates::timestamp(side.last_updated.as_ref()?, &options.zone).ok();
    if time(&theirs) > time(&ours) {
        context.last_updated.clone_from(&theirs.last_updated);
    }
    // A note that one side lacks was archived there, or lost; in neither case must it go here.
    let lists = vec![ours.session_notes.clone(), theirs.session_notes.clone()];
    context.session_notes = notes::union(lists, options);
    let newest = context.session_notes.last().and_then(|note| note.timestamp.as_ref());
    let noted = |remark| Note::new(newest.or(context.last_updated.as_ref()).cloned(), remark);
    let notes: Vec<_> = remarks.into_iter().map(noted).collect();
    context.session_notes.extend_from_slice(&notes);

    let bytes = text.splice(document.rewrite(&context.stored()))?;
    Ok(Merged { context, notes, bytes, warnings })
}

/// Three versions of one thing.
#[derive(Clone, Copy)]
struct Sides<T> {
    base: T,
    ours: T,
    theirs: T,
}

impl<T> Sides<T> {
    fn map<U>(self, mut f: impl FnMut(T) -> U) -> Sides<U> {
        Sides { base: f(self.base), ours: f(self.ours), theirs: f(self.theirs) }
    }

    fn as_ref(&self) -> Sides<&T> {
        Sides { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }
}

impl<T: PartialEq> Sides<T> {
    /// The version to take, unless both sides changed it differently.
    fn agreed(self) -> Option<T> {
        if self.ours == self.base {
            Some(self.theirs)
        } else {
            (self.theirs == self.base || self.theirs == self.ours).then_some(self.ours)
        }
    }
}

/// Merges a task, step or blocker field by field.
fn merge_record<T: Record>(
    base: Option<&T>,
    ours: &T,
    theirs: &T,
    name: &str,
    remarks: &mut Vec<String>,
) -> T {
    let blank = T::parse(&Value::Null, &mut Vec::new());
    let sides = Sides { base: base.unwrap_or(&blank), ours, theirs };
    // Compared as we read them, so that `"4"` and `4` agree; then laid over our own spelling.
    let fields = sides.map(|side| serde_json::json!(side));
    let merged = merge_values(fields.as_ref().map(Some), name, remarks).unwrap_or_default();
    T::parse(&overlay(ours.stored(), &fields.ours, merged), &mut Vec::new())
}

fn merge_unknown(sides: Sides<&Kept>, name: &str, remarks: &mut Vec<String>) -> Kept {
    let unknown = sides.map(|side| Value::Object(side.unknown.clone()));
    let merged = merge_values(unknown.as_ref().map(Some), name, remarks).unwrap_or_default();
    let origin = sides.ours.origin.as_deref().cloned().filter(Value::is_object);
    let origin =
        overlay(origin.unwrap_or_else(|| Map::new().into()), &unknown.ours, merged.clone());
    Kept { origin: Some(Box::new(origin)), ..Kept::of(&merged, &[]) }
}

/// `stored`, with the members in which `after` differs from `before`.
fn overlay(stored: Value, before: &Value, after: Value) -> Value {
    match (stored, after) {
        (stored, after) if after == *before => stored,
        (Value::Object(mut stored), Value::Object(after)) => {
            stored.retain(|key, _| after.contains_key(key) || before.get(key).is_none());
            stored.extend(after.into_iter().filter(|(key, value)| before.get(key) != Some(value)));
            stored.into()
        }
        (_, after) => after,
    }
}

/// `None` is a key that is absent.
fn merge_values(
    sides: Sides<Option<&Value>>,
    name: &str,
    remarks: &mut Vec<String>,
) -> Option<Value> {
    if let Some(agreed) = sides.agreed() {
        return agreed.cloned();
    }
    match (sides.ours, sides.theirs) {
        (Some(Value::Object(ours)), Some(Value::Object(theirs))) => {
            let keys = ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key)));
            let member = |key: &String| {
                let name = format!("`{key}` of {name}");
                Some((key.clone(), merge_values(sides.map(|side| side?.get(key)), &name, remarks)?))
            };
            Some(Value::Object(keys.filter_map(member).collect()))
        }
        (Some(ours), Some(theirs)) => {
            remarks.push(format!("Merge kept our {name}; theirs was {theirs}"));
            Some(ours.clone())
        }
        (ours, theirs) => ours.or(theirs).cloned(),
    }
}
