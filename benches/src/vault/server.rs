//! The MCP server on a large vault that has no cache yet.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::{Corpus, Language};
use crate::measure::{Row, Setup, Target, peak_in, with_peak_memory};

const PAGES: usize = 50_000;
/// Calls that follow one another take long enough for the index to be built meanwhile.
const CALLS: usize = 60;

/// The slowest call beside the first, and the server's peak memory beside the text.
pub fn compare(setup: &Setup) -> Result<Vec<Row>> {
    let (kind, corpus) = Corpus::real_or_generated(Language::English, PAGES)?;
    let text = corpus.write_copies(PAGES, &setup.scratch)?.bytes;
    let mut server = with_peak_memory(&setup.orienteer(&setup.scratch, &["mcp"]));
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = server.stdin.take().context("no input")?;
    let mut output = BufReader::new(server.stdout.take().context("no output")?).lines();
    let mut request = |id: usize, method: &str, params: Value| -> Result<f64> {
        let start = Instant::now();
        let message = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        input.write_all(format!("{message}\n").as_bytes())?;
        let reply: Value = serde_json::from_str(&output.next().context("the server ended")??)?;
        let result = &reply["result"];
        ensure!(reply["id"] == id && result.is_object() && result["isError"] != true, "{reply}");
        if method == "initialize" {
            writeln!(
                input,
                "{}",
                json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
            )?;
        }
        Ok(start.elapsed().as_secs_f64())
    };
    let client = json!({"name": "bench", "version": "1"});
    let hello = json!({"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": client});
    request(0, "initialize", hello)?;
    // The same question each time, so that only the state of the index differs.
    let ask = json!({"name": "ask_vault", "arguments": {"question": corpus.questions[0]}});
    let times = (1..=CALLS).map(|id| request(id, "tools/call", ask.clone()));
    let times = times.collect::<Result<Vec<_>>>()?;
    drop(input);
    let peak = peak_in(&server.wait_with_output()?)?;

    let (first, last) = (times[0], times[CALLS - 1]);
    let slowest = times[1..].iter().copied().fold(0.0, f64::max);
    let work = format!("The slowest later MCP call, 50,000 {kind} pages, no cache at first");
    let bound = Target::AtMost(1.5);
    Ok(vec![
        Row::time(&work, "the first call", [slowest, first], bound),
        Row::time("… the last call", "the first call", [last, first], bound),
        Row::memory(
            "The server's peak memory",
            "the text",
            [peak, text as f64],
            Target::AtMost(0.5),
        ),
    ])
}
