//! The three-way merge of single values, and of objects field by field.

use serde_json::{Map, Value};

use crate::model::context::{Kept, Record};

/// Three versions of one thing.
#[derive(Clone, Copy)]
pub(super) struct Sides<T> {
    pub(super) base: T,
    pub(super) ours: T,
    pub(super) theirs: T,
}

impl<T> Sides<T> {
    pub(super) fn map<U>(self, mut f: impl FnMut(T) -> U) -> Sides<U> {
        Sides { base: f(self.base), ours: f(self.ours), theirs: f(self.theirs) }
    }

    pub(super) fn as_ref(&self) -> Sides<&T> {
        Sides { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }
}

impl<T: PartialEq> Sides<T> {
    /// The version to take, unless both sides changed it differently.
    pub(super) fn agreed(self) -> Option<T> {
        if self.ours == self.base {
            Some(self.theirs)
        } else {
            (self.theirs == self.base || self.theirs == self.ours).then_some(self.ours)
        }
    }
}

/// Merges a task, step or blocker field by field.
pub(super) fn merge_record<T: Record>(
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

pub(super) fn merge_unknown(sides: Sides<&Kept>, name: &str, remarks: &mut Vec<String>) -> Kept {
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
