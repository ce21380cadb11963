//! What a model must read for one look-up: by following a workflow's prompt, and through the tools.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use knowledge_index::{Disk, Index, Origin, Store};
use orienteer::tools::{AskVault, TokenCounter, Toolbox};
use ownership_router::{Changes, Scan};
use serde_json::{Value, json};

use super::Args;
use crate::data::json_lines;

pub(super) fn run(data: &Path) -> Result<()> {
    let sets = |marker| {
        Args { dir: data.to_owned(), check: false, model: Default::default() }.sets(marker)
    };
    println!(
        "| Set | Look-ups | By hand, the model reads | Tokens | Tool | Tokens | Ratio |\n|---|--:|---|--:|---|--:|--:|"
    );
    sets("expected-tags.json")?
        .iter()
        .try_for_each(|(name, set)| notes(name, &set.join("notes")))?;
    sets("tickets.jsonl")?.iter().try_for_each(|(name, set)| routing(name, set))?;
    sets("questions.jsonl")?.iter().try_for_each(|(name, set)| vault(name, set))?;
    let definitions = Toolbox::open(data)?
        .definitions()
        .into_iter()
        .map(|tool| json!([tool.name, tool.description, tool.input_schema]));
    println!(
        "\nThe definitions of all tools: {} tokens",
        tokens(&Value::from_iter(definitions).to_string())
    );
    Ok(())
}

fn notes(name: &str, folder: &Path) -> Result<()> {
    let index =
        Index::load(Disk::open(folder)?, &knowledge_index::Options::new().origin(Origin::Live))?;
    // Each use of a tag is one look-up, so that common tags, with their long replies, weigh more.
    let queries = index.tags().flat_map(|(tag, notes)| {
        std::iter::repeat_n(json!({"query": format!("\"{tag}\"")}), notes)
    });
    let toolbox = Toolbox::open(folder)?.knowledge_folder(folder);
    row(
        name,
        "index.md",
        tokens(&index.to_markdown()),
        &toolbox,
        "find_notes",
        queries.step_by(5).collect(),
    )
}

fn routing(name: &str, set: &Path) -> Result<()> {
    let files = super::routing::copy(&Disk::open(set.join("workspace"))?)?;
    Scan::run(&files, &ownership_router::Options::new(), jiff::Timestamp::now())?;
    let (dir, mut changes) = (tempfile::tempdir()?, Changes::new());
    for path in files.paths() {
        changes.write(&path, None, files.get(&path).unwrap_or_default());
    }
    Disk::open(&dir)?.apply(&changes)?;
    let registry = fs::read_to_string(dir.path().join(".repo-orchestrator/registry.json"))?;
    let tickets: Vec<Value> = json_lines(&set.join("tickets.jsonl"))?;
    let calls = tickets.iter().map(|ticket| json!({"question": ticket["text"]})).collect();
    row(name, "registry.json", tokens(&registry), &Toolbox::open(&dir)?, "route", calls)
}

fn vault(name: &str, set: &Path) -> Result<()> {
    let (root, questions) = (set.join("vault"), json_lines::<Value>(&set.join("questions.jsonl"))?);
    let toolbox = Toolbox::open(&root)?;
    let (mut whole_files, mut calls) = (0, Vec::new());
    for question in questions.iter().filter_map(|line| line["question"].as_str()) {
        // The prompt is granted our ranking: it opens the same two pages.
        let leads = toolbox.run(AskVault::new(question))?.answer.leads;
        let chain = ["memory/session-bridge.md", "wiki/hot.md", "wiki/index.md"];
        let pages = leads.iter().map(String::as_str).filter(|lead| !chain.contains(lead)).take(2);
        whole_files += chain
            .into_iter()
            .chain(pages)
            .flat_map(|path| fs::read_to_string(root.join(path)))
            .map(|text| tokens(&text))
            .sum::<usize>();
        calls.push(json!({"question": question}));
    }
    row(name, "five whole files", whole_files / calls.len().max(1), &toolbox, "ask_vault", calls)
}

fn row(
    set: &str,
    read: &str,
    by_hand: usize,
    toolbox: &Toolbox,
    tool: &str,
    calls: Vec<Value>,
) -> Result<()> {
    let (count, mut total) = (calls.len(), 0);
    for arguments in calls {
        let reply = toolbox.call(tool, arguments);
        ensure!(!reply.is_error, "{set}: {}", reply.text);
        total += tokens(&reply.text);
    }
    let mean = total / count.max(1);
    println!(
        "| {set} | {count} | {read} | {by_hand} | `{tool}` | {mean} | {:.0}× |",
        by_hand as f64 / mean as f64
    );
    Ok(())
}

fn tokens(text: &str) -> usize {
    TokenCounter::default().count(text)
}
