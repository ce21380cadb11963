//! The tools in a rig agent: `cargo run --manifest-path examples/rig/Cargo.toml`.
//!
//! The model is a script, so the example needs no key and no network.

use anyhow::{Context, Result, ensure};
use orienteer::tools::{Definition, Toolbox};
use rig_agent::AgentBuilder;
use rig_core::message::ToolName;
use rig_core::test_utils::{MockCompletionModel, MockTurn};
use rig_core::tool::{DynamicTool, ToolExecutionError, ToolOutput};
use serde_json::json;

/// One of the toolbox's tools, as rig takes it.
fn rig_tool(toolbox: Toolbox, definition: Definition) -> Result<DynamicTool> {
    let Definition { name, description, input_schema, .. } = definition;
    Ok(DynamicTool::new(ToolName::new(name)?, description, input_schema, move |arguments| {
        let toolbox = toolbox.clone();
        Box::pin(async move {
            // A call blocks on files, so it stays off the runtime's own threads.
            let call = tokio::task::spawn_blocking(move || toolbox.call(name, arguments));
            let reply = call.await.map_err(ToolExecutionError::from_error)?;
            if reply.is_error {
                // The text says how to correct the call, so the model must see it.
                return Err(ToolExecutionError::other(&reply.text).with_model_feedback(reply.text));
            }
            Ok(ToolOutput::text(reply.text))
        })
    }))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../pottery");
    let toolbox = Toolbox::open(root)?.read_only(true).tokens(600);
    let tools = toolbox.definitions().into_iter().map(|tool| rig_tool(toolbox.clone(), tool));

    let question = "How many times is a failed webhook retried?";
    let model = MockCompletionModel::from_turns([
        // A wrong argument first, to show a correction.
        MockTurn::tool_call("1", "ask_vault", json!({"topic": question})),
        MockTurn::tool_call("2", "ask_vault", json!({"question": question})),
        MockTurn::text("Six times."),
    ]);
    let agent = AgentBuilder::new(model.clone())
        .preamble(toolbox.instructions())
        .record_content_telemetry(false)
        .dynamic_tools(tools.collect::<Result<_>>()?)
        .build();
    let answer = agent.prompt(question).max_turns(3).await?;

    let requests = model.requests();
    ensure!(requests.len() == 3 && requests[0].tools.len() == toolbox.definitions().len());
    for (request, expected) in requests[1..].iter().zip(["`topic`", "retried 6 times"]) {
        let read = serde_json::to_string(request.chat_history.last().context("no message")?)?;
        ensure!(read.contains(expected), "the model did not read {expected}: {read}");
        println!("The model read: {read}\n");
    }
    println!("{}", answer.output());
    Ok(())
}
