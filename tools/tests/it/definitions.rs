use orienteer_tools::TokenCounter;
use serde_json::{Value, json};

use crate::{Project, every_call};

#[test]
fn the_tools_cost_few_tokens_and_search_at_most_two_hundred() {
    let definitions = Project::empty().toolbox.definitions();
    let names: Vec<_> = definitions.iter().map(|tool| tool.name).collect();
    assert_eq!(names, every_call("").iter().map(|(name, _)| *name).collect::<Vec<_>>());
    assert_eq!(names.len(), 12);
    let for_the_model = definitions.iter().map(|tool| json!({"name": tool.name, "description": tool.description, "input_schema": tool.input_schema}));
    let count = |value: Value| TokenCounter::default().count(&value.to_string());
    let search = count(for_the_model.clone().find(|tool| tool["name"] == "search").unwrap());
    let tokens = count(Value::from_iter(for_the_model));
    assert!(search <= 200 && tokens <= 2_800, "{search}, {tokens}");
}

#[test]
fn every_schema_is_a_plain_inlined_object() {
    fn check(schema: &Value) {
        for key in schema.as_object().expect("a schema is an object").keys() {
            assert!(
                ["type", "description", "properties", "required", "items", "enum"]
                    .contains(&key.as_str()),
                "{schema}"
            );
        }
        assert!(!schema["description"].to_string().contains("[`"), "a Rust doc link: {schema}");
        match schema["type"].as_str().expect("a schema has one type") {
            "object" => schema["properties"].as_object().unwrap().values().for_each(check),
            "array" => check(&schema["items"]),
            other => assert!(["string", "integer", "boolean"].contains(&other)),
        }
    }
    for tool in Project::empty().toolbox.definitions() {
        assert_eq!(tool.input_schema["type"], "object");
        check(&tool.input_schema);
    }
}

#[test]
fn the_host_picks_tools_and_sees_which_write() {
    let toolbox = Project::empty().toolbox;
    let writers: Vec<_> = toolbox
        .definitions()
        .into_iter()
        .filter(|tool| tool.writes)
        .map(|tool| tool.name)
        .collect();
    assert_eq!(writers, ["remember", "write_answer", "update_task"]);

    let picked = toolbox.clone().only(["route", "update_task"]).unwrap().read_only(true);
    assert_eq!(picked.definitions().len(), 1);
    assert_eq!(
        picked.call("brief", json!({})).text,
        "there is no tool `brief`; the tools are route"
    );
    assert!(toolbox.only(["rout"]).is_err());
}
