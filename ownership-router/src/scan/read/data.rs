//! YAML and JSON files, told apart by what they hold.

use memchr::memmem;
use plaintext::yaml::{self, Node};
use plaintext::{FileError, Limits, Text, Warning, json, path};
use serde_json::Value;

use super::{Reader, api, deployment};

const API_KEYS: [&str; 3] = ["openapi", "swagger", "asyncapi"];

pub(in crate::scan) fn read(reader: &mut Reader<'_>, file: &Text) -> Result<(), FileError> {
    let (path, text) = (file.path(), file.as_str());
    if is_api(file) {
        file.refuse_conflict_markers()?;
        let documents = parse(file, reader.limits)?;
        let has_version =
            |document: &&Value| API_KEYS.iter().any(|key| document.get(key).is_some());
        let apis: Vec<_> = documents.iter().filter(has_version).collect();
        if apis.is_empty() && is_named_like_an_api(path) {
            let message = "skipped: it has no `openapi`, `swagger` or `asyncapi` version; add one";
            reader.warnings.push(Warning::new("damaged", path, message));
        }
        apis.into_iter().for_each(|document| api::read(reader, document, path));
    } else if is_compose_file(path) {
        let documents = parse(file, reader.limits)?;
        documents.iter().for_each(|document| deployment::read_compose(reader, document, path));
    } else if text.contains("containers:") {
        // Helm's templates are not YAML until they are rendered, and that is no fault of theirs.
        let documents = parse(file, reader.limits).unwrap_or_default();
        documents.iter().for_each(|document| deployment::read_kubernetes(reader, document, path));
    }
    Ok(())
}

pub(super) fn is_api(file: &Text) -> bool {
    let is_data = [".json", ".yaml", ".yml"]
        .iter()
        .any(|ending| file.path().to_ascii_lowercase().ends_with(ending));
    is_data
        && (is_named_like_an_api(file.path())
            || API_KEYS.into_iter().any(|key| states_version(file.as_str(), key)))
}

pub(in crate::scan) fn is_named_like_an_api(path: &str) -> bool {
    let last = path::stem(path).rsplit('.').next().unwrap_or_default();
    API_KEYS.iter().any(|key| last.eq_ignore_ascii_case(key))
}

pub(in crate::scan) fn is_compose_file(path: &str) -> bool {
    let name = path::file_name(path);
    (name.starts_with("docker-compose") || name.starts_with("compose."))
        && (name.ends_with(".yml") || name.ends_with(".yaml"))
}

/// The documents of a file. From YAML, every scalar is a string.
pub(in crate::scan) fn parse(file: &Text, limits: &Limits) -> Result<Vec<Value>, FileError> {
    if file.path().to_ascii_lowercase().ends_with(".json") {
        return Ok(vec![json::parse(file, limits)?]);
    }
    let documents = yaml::documents(file.as_str(), limits)
        .map_err(|damage| FileError::damaged(file.path(), damage))?;
    Ok(documents.iter().map(to_json).collect())
}

pub(in crate::scan) fn to_json(node: &Node) -> Value {
    match node.as_str() {
        Some(text) => text.into(),
        None if node.is_null() => Value::Null,
        None if node.is_map() => node.entries().map(|(key, node)| (key, to_json(node))).collect(),
        None => node.items().map(to_json).collect(),
    }
}

/// An object's keys and values. Any other value has none.
pub(super) fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// A string's text. Any other value's is empty.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Whether `key` occurs with a version as its value, which is far cheaper to ask than to parse.
fn states_version(text: &str, key: &str) -> bool {
    const PADDING: [char; 4] = [' ', '\t', '"', '\''];
    memmem::find_iter(text.as_bytes(), key).any(|at| {
        let value = text[at + key.len()..].trim_start_matches(PADDING).strip_prefix(':');
        value.is_some_and(|value| value.trim_start_matches(PADDING).starts_with(['2', '3']))
    })
}
