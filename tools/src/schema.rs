//! Schemas that every client accepts, and arguments as models really send them.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

/// The schema of `T` as plain inlined objects. Clients refuse much of what is valid JSON Schema.
pub(super) fn plain<T: JsonSchema>() -> Value {
    let settings =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = simplify(&settings.into_generator().into_root_schema_for::<T>().to_value());
    // The tool's description says this already.
    schema.shift_remove("description");
    schema.entry("properties").or_insert_with(|| Map::new().into());
    schema.into()
}

fn simplify(schema: &Value) -> Map<String, Value> {
    let mut plain = Map::new();
    // An enum with documented variants arrives as a choice of constants, an optional one as a choice with null.
    let choices = ["oneOf", "anyOf"].iter().filter_map(|key| schema[key].as_array()).flatten();
    for part in choices.map(simplify).chain(schema.as_object().cloned()) {
        for (key, value) in part {
            let value = match (key.as_str(), value) {
                ("type", Value::Array(types)) => {
                    types.into_iter().find(|name| name != "null").unwrap_or_default()
                }
                ("type", name) if name != "null" => name,
                ("items", items) => simplify(&items).into(),
                ("properties", Value::Object(properties)) => {
                    properties.iter().map(|(name, property)| (name, simplify(property))).collect()
                }
                ("description", Value::String(text)) if !text.is_empty() => {
                    text.replace('\n', " ").into()
                }
                ("required", names) => names,
                ("const" | "enum", names) => {
                    let known = plain.get("enum").map_or(&[][..], plaintext::json::list);
                    let all = known
                        .iter()
                        .chain(plaintext::json::list(&names))
                        .filter(|name| !name.is_null());
                    plain.insert("enum".into(), all.cloned().collect());
                    continue;
                }
                _ => continue,
            };
            plain.insert(key, value);
        }
    }
    plain
}

/// A call's arguments. A model may send them as null, or as JSON in a string.
pub(super) fn object(arguments: Value) -> Result<Map<String, Value>, String> {
    let arguments = match arguments {
        Value::String(text) => serde_json::from_str(&plaintext::json::mend_surrogates(&text))
            .unwrap_or(text.as_str().into()),
        arguments => arguments,
    };
    match arguments {
        Value::Null => Ok(Map::new()),
        Value::Object(fields) => Ok(fields),
        _ => Err("`arguments` must be an object".to_owned()),
    }
}

/// The argument `name` as a value of the type `kind`, or null if it was left out.
pub(super) fn optional(
    fields: &Map<String, Value>,
    name: &str,
    kind: &str,
) -> Result<Value, String> {
    match fields.get(name).filter(|value| is_given(value)) {
        Some(value) => conform(value.clone(), &serde_json::json!({"type": kind}), name),
        None => Ok(Value::Null),
    }
}

/// Some models fill every optional argument with a blank.
fn is_given(value: &Value) -> bool {
    match value {
        Value::Array(items) if !items.is_empty() => items.iter().any(is_given),
        value => !value.is_null() && value != "",
    }
}

/// `value` bent to the types that `schema` asks for, or what is wrong with it, in a model's terms.
pub(super) fn conform(value: Value, schema: &Value, name: &str) -> Result<Value, String> {
    let kind = schema["type"].as_str().unwrap_or_default();
    let value = match value {
        Value::String(text) if kind != "string" => {
            let fits = |parsed: &Value| kind != "array" || parsed.is_array();
            serde_json::from_str(&text).ok().filter(fits).unwrap_or(Value::String(text))
        }
        value => value,
    };
    let wrong = |expected: &str| format!("`{name}` must be {expected}");
    match (kind, value) {
        ("object", Value::Object(fields)) => conform_object(fields, schema),
        ("object", _) => Err(wrong("an object")),
        ("array", items) => plaintext::json::list(&items)
            .iter()
            .map(|item| conform(item.clone(), &schema["items"], name))
            .collect(),
        ("integer", number) => plaintext::json::integer(&number)
            .filter(|number| *number >= 0)
            .map(Value::from)
            .ok_or_else(|| wrong("a whole number, 0 or more")),
        ("boolean", Value::Bool(flag)) => Ok(flag.into()),
        ("boolean", _) => Err(wrong("true or false")),
        (_, text) => {
            let text = plaintext::json::text(&text).ok_or_else(|| wrong("a string"))?;
            let Some(choices) = schema["enum"].as_array() else {
                return Ok(text.into());
            };
            let choices: Vec<_> = choices.iter().filter_map(Value::as_str).collect();
            let chosen = choices.iter().find(|choice| choice.eq_ignore_ascii_case(text.trim()));
            chosen
                .map(|choice| Value::from(*choice))
                .ok_or_else(|| wrong(&format!("one of {}", choices.join(", "))))
        }
    }
}

fn conform_object(fields: Map<String, Value>, schema: &Value) -> Result<Value, String> {
    let mut conformed = Map::new();
    for (name, value) in fields {
        // An ignored argument would be a silent misread.
        let Some(property) = schema["properties"].get(&name) else {
            let known: Vec<_> = schema["properties"]
                .as_object()
                .into_iter()
                .flat_map(Map::keys)
                .map(String::as_str)
                .chain(["tokens", "root"])
                .collect();
            return Err(format!(
                "there is no argument `{name}`; the arguments are {}",
                known.join(", ")
            ));
        };
        if is_given(&value) {
            conformed.insert(name.clone(), conform(value, property, &name)?);
        }
    }
    match plaintext::json::strings(&schema["required"])
        .find(|name| !conformed.contains_key(name.as_ref()))
    {
        Some(missing) => Err(format!("`{missing}` is required")),
        None => Ok(conformed.into()),
    }
}
