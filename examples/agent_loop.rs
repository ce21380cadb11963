//! An agent loop on the toolbox: `cargo run --example agent_loop`.
//!
//! The model here is a few rules, so that the example runs anywhere. A real one gets the same
//! definitions and replies.

use orienteer::tools::{Definition, Error, Reply, Toolbox};
use serde_json::{Value, json};

fn main() -> Result<(), Error> {
    let work = std::env::args().nth(1).unwrap_or_else(|| "retry failed payment webhooks".into());
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pottery");
    let toolbox = Toolbox::open(root)?.read_only(true).tokens(600);
    let tools = toolbox.definitions();

    let mut replies = Vec::new();
    while let Some((name, arguments)) = model(&tools, &work, &replies) {
        println!("> {name} {arguments}");
        let reply = toolbox.call(name, arguments);
        println!("{}\n", reply.text);
        replies.push(reply);
    }
    Ok(())
}

/// The next call: get a brief, open the first note that it names, then ask the vault.
fn model(tools: &[Definition], work: &str, replies: &[Reply]) -> Option<(&'static str, Value)> {
    let (name, arguments) = match replies {
        [] => ("brief", json!({"text": work})),
        [brief] => {
            let note =
                brief.text.lines().find_map(|line| line.strip_prefix("- ")?.split_once(" — "))?;
            ("load_notes", json!({"paths": [note.0]}))
        }
        [_, _] => ("ask_vault", json!({"question": work})),
        _ => return None,
    };
    tools.iter().any(|tool| tool.name == name).then_some((name, arguments))
}
