//! OpenAPI 2 and 3, and AsyncAPI 2 and 3.

use std::collections::HashMap;

use plaintext::{Text, Warning, json, path};
use serde_json::Value;

use super::reader::Reader;
use crate::scan::endpoint;
use crate::scan::facts::Declared;
use crate::scan::keywords::{self, Weight};
use crate::scan::listing;
use crate::scan::parse::{self, entries, text};
use crate::scan::profile::DocumentKind;

/// A definition in one of these describes what the repo calls, not what it serves.
const CONSUMED: [&str; 5] = ["client", "clients", "external", "upstream", "downstream"];

pub(super) fn read(reader: &mut Reader<'_>, api: &Value, file: &str) {
    let mut folders = path::parent(listing::inside(reader.folder, file)).split('/');
    if folders.any(|folder| CONSUMED.contains(&folder)) {
        return;
    }
    let info = &api["info"];
    reader.facts.describe(text(&info["description"]));
    keywords::weigh(&mut reader.facts, text(&info["title"]), Weight::Heading);
    let mut prose = String::new();
    collect_prose(api, &mut prose);
    reader.document(DocumentKind::Api, prose);
    if api.get("asyncapi").is_some() {
        reader.facts.key_files.insert(file.to_owned(), "AsyncAPI definition".into());
        read_channels(reader, api, file);
    } else {
        reader.facts.key_files.insert(file.to_owned(), "OpenAPI definition".into());
        read_paths(reader, api, file);
    }
}

fn read_paths(reader: &mut Reader<'_>, api: &Value, file: &str) {
    if !api["paths"].is_object() && !api["paths"].is_null() {
        let message = "skipped: `paths` must map each path to its operations";
        reader.warnings.push(Warning::new("damaged", file, message));
    }
    let base = server_path(api).unwrap_or_else(|| text(&api["basePath"]).to_owned());
    let mut other_files = HashMap::new();
    for (route, item) in entries(&api["paths"]).filter(|(route, _)| route.starts_with('/')) {
        let (other, pointer) = split_reference(item);
        let document = match other {
            "" => api,
            other => {
                let other = path::join(path::parent(file), other);
                let other = path::normalize(&other).unwrap_or(other);
                other_files.entry(other).or_insert_with_key(|other| read_other(reader, file, other))
            }
        };
        let referenced = item.get("$ref").and_then(|_| document.pointer(pointer));
        for method in endpoint::METHODS {
            let key = method.to_ascii_lowercase();
            let Some(operation) = item.get(&key).or_else(|| referenced?.get(&key)) else {
                continue;
            };
            let own_base = server_path(operation).or_else(|| server_path(item));
            let name = endpoint::new(method, [own_base.as_ref().unwrap_or(&base), route]);
            reader.facts.endpoints.extend(name.map(|name| Declared::new(name, file, None)));
            for tag in json::list(&operation["tags"]).iter().take(8).map(short) {
                keywords::weigh(&mut reader.facts, tag, Weight::Mention);
            }
        }
    }
}

/// The path of the first server's address.
fn server_path(holder: &Value) -> Option<String> {
    let server = holder["servers"].get(0)?;
    let url: String = short(&server["url"])
        .split(['{', '}'])
        .enumerate()
        .map(|(index, piece)| match index % 2 {
            0 => piece,
            _ => short(&server["variables"][piece]["default"]),
        })
        .collect();
    let address = url.split_once("//").map_or(&*url, |(_, address)| address);
    Some(address.find('/').map_or("", |start| &address[start..]).to_owned())
}

fn read_channels(reader: &mut Reader<'_>, api: &Value, file: &str) {
    let facts = &mut reader.facts;
    // Version 2 speaks from the client's side: others subscribe to what the application sends.
    for (name, channel) in entries(&api["channels"]) {
        let channel = follow(api, channel);
        facts.emits.extend(channel.get("subscribe").map(|_| Declared::new(name, file, None)));
        facts.consumes.extend(channel.get("publish").map(|_| Declared::new(name, file, None)));
    }
    for (_, operation) in entries(&api["operations"]) {
        let operation = follow(api, operation);
        let key = path::file_name(short(&operation["channel"]["$ref"])).replace("~1", "/");
        let address = Some(short(&follow(api, &operation["channel"])["address"]))
            .filter(|address| !address.is_empty());
        let event = Declared::new(address.unwrap_or(&key), file, None);
        match text(&operation["action"]) {
            "send" => facts.emits.push(event),
            "receive" => facts.consumes.push(event),
            _ => {}
        }
    }
}

/// What `value` refers to within `api`. The bound ends a circle of references.
fn follow<'a>(api: &'a Value, value: &'a Value) -> &'a Value {
    let next = |value: &&'a Value| api.pointer(short(&value["$ref"]).strip_prefix('#')?);
    std::iter::successors(Some(value), next).take(8).last().unwrap_or(value)
}

/// The file and the JSON pointer of a `$ref`.
fn split_reference(item: &Value) -> (&str, &str) {
    let reference = text(&item["$ref"]);
    reference.split_once('#').unwrap_or((reference, ""))
}

/// The string, or nothing if it is long: references could have it copied many times.
fn short(value: &Value) -> &str {
    Some(text(value)).filter(|text| text.len() <= 512).unwrap_or_default()
}

fn read_other(reader: &mut Reader<'_>, file: &str, other: &str) -> Value {
    let mut read = || {
        let path = path::normalize(other).ok()?;
        let text = Text::read(reader.source, &path, reader.limits.note_bytes, &mut reader.warnings);
        parse::documents(&text.ok()??, reader.limits).ok()?.pop()
    };
    read().unwrap_or_else(|| {
        let message = format!("the paths in `{other}` are skipped: it is missing or damaged");
        reader.warnings.push(Warning::new("damaged", file, message));
        Value::Null
    })
}

/// The words that the authors chose, without the format's own.
fn collect_prose(value: &Value, prose: &mut String) {
    value.as_array().into_iter().flatten().for_each(|item| collect_prose(item, prose));
    for (key, value) in entries(value) {
        match (key, value) {
            ("example" | "examples" | "contact" | "license" | "servers", _) => continue,
            ("title" | "summary" | "description" | "operationId" | "name" | "address", _) => {
                prose.extend([text(value), "\n"]);
            }
            ("paths" | "channels" | "schemas" | "definitions" | "messages" | "properties", _) => {
                prose.extend(entries(value).flat_map(|(name, _)| [name, "\n"]));
            }
            _ => {}
        }
        collect_prose(value, prose);
    }
}
