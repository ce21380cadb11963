//! A reply's data, held to the token cap.

use serde_json::{Value, json};

use super::cap::Cap;

/// `data`, or as much of it as fits, with `"cut": true`. Lists lose their ends and texts their
/// tails, so every key keeps its type.
pub(super) fn fit(data: Value, cap: &Cap) -> Value {
    if cap.holds(&data.to_string()) {
        return data;
    }
    // A token is rarely more than a few bytes, so no text that fits is longer than this.
    let longest = cap.tokens.saturating_mul(8);
    let sizes = std::iter::successors(Some(longest), |bytes| (*bytes > 0).then(|| bytes * 4 / 5));
    let cut = sizes.map(|bytes| {
        let mut cut = shortened(&data, bytes);
        if let Some(fields) = cut.as_object_mut() {
            fields.insert("cut".into(), true.into());
        }
        cut
    });
    cut.chain([json!({"cut": true})]).find(|cut| cap.holds(&cut.to_string())).unwrap_or(json!({}))
}

fn shortened(value: &Value, bytes: usize) -> Value {
    /// A path or a name is no use in part, so lists give way first.
    const SHORTEST_TEXT: usize = 160;
    const BYTES_PER_ITEM: usize = 40;
    match value {
        Value::String(text) if text.len() > bytes.max(SHORTEST_TEXT) => {
            format!("{}…", &text[..text.floor_char_boundary(bytes.max(SHORTEST_TEXT))]).into()
        }
        // A pair, such as a range of lines, is one value.
        Value::Array(items) if items.len() == 2 && items[0].is_number() => value.clone(),
        Value::Array(items) => {
            let kept = items.iter().take(bytes.div_ceil(BYTES_PER_ITEM));
            kept.map(|item| shortened(item, bytes)).collect()
        }
        Value::Object(fields) => {
            fields.iter().map(|(name, field)| (name.clone(), shortened(field, bytes))).collect()
        }
        _ => value.clone(),
    }
}

/// The top-level keys of each tool's data, by JSON type. A `?` marks one that may be null.
const KEYS: [(&str, &str); 12] = [
    ("brief", "text:string tokens:integer sections:array"),
    (
        "code",
        "files:array places:array tests:array commits:array name:string definitions:array \
         uses:array is_ambiguous:boolean symbols:array omitted:integer",
    ),
    (
        "impact",
        "changed:array users:array tests:array companions:array omitted_users:integer \
         owners:array notes:array repos:array",
    ),
    (
        "find_notes",
        "mode:string tags:array excluded:array resolved:array expanded:array total:integer \
         files:array suggestions:array",
    ),
    ("load_notes", "files:array left_out:array tokens:integer"),
    (
        "remember",
        "path:string added:boolean folder:string tags:array resolved:array near_misses:array \
         supersedes:string? retired:object? no_longer_searched:string?",
    ),
    ("route", "answer:object? impact:object? affected:object references:object paths:array"),
    ("ask_vault", "answer:object note:object?"),
    (
        "search",
        "results:array corrections:array ranked_by:array coverage:number path:string lines:array \
         total_lines:integer text:string",
    ),
    (
        "write_answer",
        "path:string title:string status:string answer:string confidence:number citations:array \
         reads:array tokens:integer needs:array leads:array passages:array insights:array \
         corrections:array ranked_by:array coverage:number writeback:array",
    ),
    (
        "read_task",
        "view:string context:object phase:integer? mismatch:object? age_hours:integer? \
         stale:boolean tasks:array open:object also_open:array",
    ),
    ("update_task", "update:object? written:array"),
];

/// No key is required, as a cut may leave any out.
pub(super) fn schema(tool: &str) -> Value {
    let own = KEYS.iter().find(|(name, _)| *name == tool).map_or("", |(_, keys)| keys);
    let keys = own.split_whitespace().chain(["warnings:array", "cut:boolean"]);
    let properties = keys.filter_map(|key| key.split_once(':')).map(|(name, kind)| {
        let kind = kind.strip_suffix('?').map_or_else(|| json!(kind), |kind| json!([kind, "null"]));
        (name, json!({"type": kind}))
    });
    json!({"type": "object", "properties": Value::from_iter(properties)})
}
