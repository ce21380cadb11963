//! A validator for just the keywords that the published schema uses.

use std::sync::LazyLock;

use serde_json::{Value, json};

static SCHEMA: LazyLock<Value> = LazyLock::new(|| task_context::SCHEMA.parse().unwrap());

pub(crate) fn is_valid(context: &Value) -> bool {
    conforms(context, &SCHEMA)
}

fn conforms(value: &Value, schema: &Value) -> bool {
    let list = |rule: &Value| rule.as_array().cloned().unwrap_or_else(|| vec![rule.clone()]);
    let matching = |rule| list(rule).iter().filter(|schema| conforms(value, schema)).count();
    schema.as_object().unwrap().iter().all(|(keyword, rule)| match keyword.as_str() {
        "$schema" | "$defs" | "title" | "description" | "default" => true,
        "$ref" => conforms(value, SCHEMA.pointer(&rule.as_str().unwrap()[1..]).unwrap()),
        "type" => list(rule).contains(&type_of(value).into()),
        "const" => value == rule,
        "anyOf" => matching(rule) > 0,
        "oneOf" => matching(rule) == 1,
        "minimum" => value.as_f64().is_none_or(|number| Some(number) >= rule.as_f64()),
        "maximum" => value.as_f64().is_none_or(|number| Some(number) <= rule.as_f64()),
        "items" => value.as_array().into_iter().flatten().all(|item| conforms(item, rule)),
        "properties" => (value.as_object().into_iter().flatten())
            .all(|(key, member)| rule.get(key).is_none_or(|schema| conforms(member, schema))),
        unknown => panic!("the schema now uses {unknown}"),
    })
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

#[test]
fn the_schema_refuses_wrong_values() {
    for wrong in [
        json!({"current_task": {"phase": 6}}),
        json!({"current_step": {"progress": 101}}),
        json!({"blockers": [{"severity": "dire"}]}),
        json!({"session_notes": [{"note": 1}]}),
    ] {
        assert!(!is_valid(&wrong), "{wrong}");
    }
}
