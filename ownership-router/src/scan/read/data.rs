//! YAML and JSON files, told apart by what they hold.

use memchr::memmem;
use plaintext::{FileError, Text, Warning, path};
use serde_json::Value;

use super::reader::Reader;
use super::{api, deployment};
use crate::scan::parse;

const API_KEYS: [&str; 3] = ["openapi", "swagger", "asyncapi"];

pub(super) fn read(reader: &mut Reader<'_>, file: &Text) -> Result<(), FileError> {
    let (path, text) = (file.path(), file.as_str());
    if is_api(file) {
        file.refuse_conflict_markers()?;
        let documents = parse::documents(file, reader.limits)?;
        let has_version =
            |document: &&Value| API_KEYS.iter().any(|key| document.get(key).is_some());
        let apis: Vec<_> = documents.iter().filter(has_version).collect();
        if apis.is_empty() && is_named_like_an_api(path) {
            let message = "skipped: it has no `openapi`, `swagger` or `asyncapi` version; add one";
            reader.warnings.push(Warning::new("damaged", path, message));
        }
        apis.into_iter().for_each(|document| api::read(reader, document, path));
    } else if is_compose_file(path) {
        let documents = parse::documents(file, reader.limits)?;
        documents.iter().for_each(|document| deployment::read_compose(reader, document, path));
    } else if text.contains("containers:") {
        // Helm's templates are not valid YAML until rendered, so a parse error is no warning.
        let documents = parse::documents(file, reader.limits).unwrap_or_default();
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

/// Whether `key` occurs with a version as its value, which is far cheaper to ask than to parse.
fn states_version(text: &str, key: &str) -> bool {
    const PADDING: [char; 4] = [' ', '\t', '"', '\''];
    memmem::find_iter(text.as_bytes(), key).any(|at| {
        let value = text[at + key.len()..].trim_start_matches(PADDING).strip_prefix(':');
        value.is_some_and(|value| value.trim_start_matches(PADDING).starts_with(['2', '3']))
    })
}
