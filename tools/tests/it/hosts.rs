//! What a host can bring: its own storage, tools and wording.

use orienteer_tools::{Definition, TokenCounter, Toolbox};
use serde_json::{Value, json};
use task_context::{Memory, Source};

use crate::{Project, assert_has, every_call, files_below};

#[test]
fn every_tool_works_on_a_store_in_memory() {
    let project = Project::sample();
    let store = Memory::new();
    for (path, (bytes, _)) in files_below("../examples/pottery".as_ref()) {
        store.insert(path.to_str().unwrap().replace('\\', "/"), bytes);
    }
    let toolbox = Toolbox::on(store.clone());
    for (name, arguments) in every_call("payments webhooks") {
        let reply = toolbox.call(name, arguments);
        assert!(!reply.is_error && reply.data.is_object(), "{name}: {reply:?}");
    }
    let query = json!({"query": "payments"});
    assert_eq!(
        toolbox.call("find_notes", query.clone()),
        project.toolbox.call("find_notes", query)
    );
    let context = store.read(".aid/context.json", u64::MAX).unwrap().unwrap();
    assert_has(&String::from_utf8(context).unwrap(), &["payments webhooks"]);
    assert!(toolbox.call("brief", json!({"root": "."})).is_error);
}

#[test]
fn a_host_tool_is_capped_and_withheld_like_the_others() {
    let schema = json!({"type": "object", "properties": {"share": {"type": "number"}}});
    let definition = Definition::new("echo", "Repeat a share.", schema).writes(true);
    let echo = |_: &Toolbox, input: Value| match input["share"].as_f64() {
        Some(share) => Ok(format!("{share}\n").repeat(500)),
        None => Err("`share` is required".into()),
    };
    let toolbox = Toolbox::on(Memory::new()).with_tool(definition.clone(), echo).unwrap();
    let reply = toolbox.call("echo", json!({"share": 0.5, "tokens": "40"}));
    assert!(reply.text.starts_with("0.5\n") && reply.text.ends_with("raise `tokens`]"));
    assert_eq!(toolbox.call("echo", json!({})).text, "`share` is required");

    assert!(toolbox.clone().with_tool(definition, echo).is_err());
    assert_eq!(toolbox.clone().only(["echo"]).unwrap().definitions().len(), 1);
    assert!(toolbox.read_only(true).call("echo", json!({"share": 1})).is_error);
}

#[test]
fn a_model_hears_of_arguments_and_a_rust_caller_of_neither_flag_nor_argument() {
    use orienteer_tools::{TaskAction, UpdateTask};

    let toolbox = Project::sample();
    let start = json!({"action": "start", "key": "K-9", "text": "Glaze"});
    let reply = toolbox.toolbox.call("update_task", start);
    assert!(reply.text.contains("`force: true`") && !reply.text.contains("--"), "{reply:?}");

    let mut start = UpdateTask::new(TaskAction::Start);
    (start.key, start.text) = (Some("K-9".into()), Some("Glaze".into()));
    let error = toolbox.toolbox.run(start).unwrap_err();
    assert_eq!(error.to_string(), "SHOP-124 is unfinished");
    assert_eq!(error.remedy(), Some(task_context::remedy::FINISH_OR_FORCE));
}

#[test]
fn structured_data_has_the_declared_keys_and_fits_the_cap() {
    let kind = |value: &Value| match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    for tokens in [20_000, 300, 20] {
        let project = Project::sample();
        let toolbox = project.toolbox.clone().structured(true).tokens(tokens);
        let mut cut = 0;
        for (tool, (name, arguments)) in toolbox.definitions().iter().zip(every_call("webhooks")) {
            let data = toolbox.call(name, arguments).data;
            assert!(TokenCounter::default().count(&data.to_string()) <= tokens, "{name}: {data}");
            for (key, value) in data.as_object().unwrap() {
                let declared = &tool.output_schema.as_ref().unwrap()["properties"][key]["type"];
                assert!(declared.to_string().contains(kind(value)), "{name}: {key} is {value}");
            }
            cut += usize::from(data["cut"] == true);
        }
        assert_eq!(cut == 0, tokens == 20_000);
    }
}
