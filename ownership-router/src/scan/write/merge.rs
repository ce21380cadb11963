//! Three-way merging of an entry's fields, so that neither a scan nor a person undoes the other.

use foldhash::HashSet;
use plaintext::json;
use serde_json::{Map, Value};

use crate::Repo;
use crate::registry::repo::{BOOKKEEPING, MAX_DECLARED, name_and_remark};
use crate::scan::endpoint;

/// The keys of an entry that a person may edit. Empty ones are left out, and read as null.
pub(super) type Fields = Map<String, Value>;

const BOUNDED: [&str; 4] = ["owns", "endpoints", "emits", "consumes"];

pub(super) fn entry_of(repo: &Repo) -> Fields {
    match serde_json::to_value(repo) {
        Ok(Value::Object(entry)) => entry,
        _ => Fields::new(),
    }
}

pub(super) fn fields_of(repo: &Repo) -> Fields {
    let mut fields = entry_of(repo);
    fields.retain(|key, value| !BOOKKEEPING.contains(&&**key) && !is_empty(value));
    fields
}

pub(super) fn get<'a>(fields: &'a Fields, key: &str) -> &'a Value {
    fields.get(key).unwrap_or(&Value::Null)
}

/// `edited`, with the changes from `base` to `other`. Where both changed one value, `edited` wins.
pub(super) fn three_way(base: &Fields, other: &Fields, edited: &Fields) -> Fields {
    let keys = edited.keys().chain(other.keys().filter(|key| !edited.contains_key(*key)));
    let merge = |key: &String| {
        let value = match (get(base, key), get(other, key), get(edited, key)) {
            (base, other, edited) if edited == base => other.clone(),
            (base, other, edited) if other == base => edited.clone(),
            (base, other, edited) if other.is_object() || edited.is_object() => {
                let [base, other, edited] = [base, other, edited]
                    .map(|value| value.as_object().cloned().unwrap_or_default());
                three_way(&base, &other, &edited).into()
            }
            (base, other, edited) if other.is_array() || edited.is_array() => {
                let most = if BOUNDED.contains(&&**key) { MAX_DECLARED } else { usize::MAX };
                merge_lists([base, other, edited].map(json::list), most).into()
            }
            (_, _, edited) => edited.clone(),
        };
        (!is_empty(&value)).then(|| (key.clone(), value))
    };
    keys.filter_map(merge).collect()
}

/// Takes out of `edited` what `other` dropped, and appends what it gained while there is room.
fn merge_lists([base, other, edited]: [&[Value]; 3], most: usize) -> Vec<Value> {
    let identities = |items: &[Value]| items.iter().map(identity).collect::<HashSet<_>>();
    let (in_base, in_other, in_edited) = (identities(base), identities(other), identities(edited));
    // An item that a person reworded, or gave a remark, has become theirs.
    let unedited: HashSet<_> = base.iter().map(Value::as_str).collect();
    let is_dropped =
        |item: &Value| unedited.contains(&item.as_str()) && !in_other.contains(&identity(item));
    let is_gained = |item: &&Value| {
        let identity = identity(item);
        !in_base.contains(&identity) && !in_edited.contains(&identity)
    };
    let kept = edited.iter().filter(|item| !is_dropped(item));
    kept.chain(other.iter().filter(is_gained)).take(most).cloned().collect()
}

/// `GET /pots/:id (cached)` and `get /pots/{id}` are one item.
fn identity(item: &Value) -> String {
    endpoint::shape(name_and_remark(item.as_str().unwrap_or_default()).0).to_lowercase()
}

/// Changes in `entry` the values that differ from `old` to `new`, and leaves its other keys alone.
pub(super) fn update(entry: &mut Fields, old: &Fields, new: &Fields) {
    for key in new.keys().chain(old.keys().filter(|key| !new.contains_key(*key))) {
        let (old, new) = (get(old, key), get(new, key));
        match entry.get_mut(key) {
            _ if old == new => {}
            Some(Value::Object(inner)) if old.is_object() || new.is_object() => {
                let [old, new] = [old, new].map(|v| v.as_object().cloned().unwrap_or_default());
                update(inner, &old, &new);
                if inner.is_empty() {
                    entry.shift_remove(key);
                }
            }
            Some(written) if holds_unread(key, written) => {}
            Some(written) if new.is_null() && old.is_array() => *written = Value::Array(Vec::new()),
            _ if new.is_null() => _ = entry.shift_remove(key),
            _ => _ = entry.insert(key.clone(), new.clone()),
        }
    }
}

/// Whether reading `written` ignored some of it, which writing it again would lose.
fn holds_unread(key: &str, written: &Value) -> bool {
    let items = json::list(written);
    items.iter().any(|item| item.is_object() || item.is_array())
        || (BOUNDED.contains(&key) && items.len() > MAX_DECLARED)
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        value => value.is_null(),
    }
}
