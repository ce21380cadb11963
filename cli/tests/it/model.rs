//! `orienteer model`, against a hub on this machine that serves a toy model.

#[path = "../../../embeddings/tests/it/toy.rs"]
mod toy;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc;

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};

const QUESTION: &str = "What is it that heats the oven?";

fn project() -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox
        .write("firing.md", "# Firing\n\nWe do it weekly.\n\n## Fuel\n\nThe kiln burns propane.\n");
    sandbox.write("throwing.md", "# Throwing\n\nThe wheel turns.\n");
    sandbox
}

fn ask(sandbox: &Sandbox, flags: &[&str]) -> Value {
    sandbox.run(&[&["vault", "ask", "--json", QUESTION], flags].concat()).json()
}

/// Serves the toy as any model, with `listing` as its files' sizes and sums. The weights lack their
/// last `cut` bytes.
fn hub(listing: Value, cut: usize) -> String {
    refusing_hub(listing, cut, Vec::new()).0
}

/// The same, but its first replies have these statuses and `Retry-After`s. It tells of each request.
fn refusing_hub(
    listing: Value,
    cut: usize,
    refusals: Vec<(u16, u32)>,
) -> (String, mpsc::Receiver<()>) {
    let (mut refusals, (tell, requests)) = (refusals.into_iter(), mpsc::channel());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
            _ = tell.send(());
            if let Some((status, pause)) = refusals.next() {
                let headers = format!("Retry-After: {pause}\r\nConnection: close");
                _ = write!(stream, "HTTP/1.1 {status} X\r\n{headers}\r\nContent-Length: 0\r\n\r\n");
                continue;
            }
            let path = head[0].split(' ').nth(1).unwrap();
            let file =
                toy::files().into_iter().find(|(name, _)| path.ends_with(&format!("/main/{name}")));
            let (status, body, cut) = match file {
                Some((name, body)) => (200, body, if name.ends_with("onnx") { cut } else { 0 }),
                None if path.starts_with("/api/") => (200, listing.to_string().into_bytes(), 0),
                None => (404, Vec::new(), 0),
            };
            let len = body.len();
            _ = write!(
                stream,
                "HTTP/1.1 {status} X\r\nContent-Length: {len}\r\nConnection: close\r\n\r\n"
            );
            _ = stream.write_all(&body[..len - cut]);
        }
    });
    (address, requests)
}

fn fetch(sandbox: &Sandbox, hub: &str, name: &[&str]) -> Run {
    Run::of(
        sandbox
            .command(&["model", "fetch"])
            .args(name)
            .env("HF_ENDPOINT", hub)
            .env_remove("HF_HUB_OFFLINE"),
        "",
    )
}

#[test]
fn a_busy_hub_is_asked_again_a_few_times_and_a_refusal_is_named() {
    let sandbox = project();
    for (refusal, cause, expected) in
        [((429, 0), "429", 4), ((429, 3_600), "429", 1), ((403, 0), "gated or private", 1)]
    {
        let (hub, requests) = refusing_hub(json!([]), 0, vec![refusal; 20]);
        let error = fetch(&sandbox, &hub, &[]).error();
        assert!(error.contains(cause), "{error}");
        assert_eq!(requests.try_iter().count(), expected);
    }

    let (hub, requests) = refusing_hub(json!([]), 0, vec![(429, 0); 6]);
    let mut offline = sandbox.command(&["model", "fetch", "studio/toy"]);
    let run = Run::of(offline.env("HF_ENDPOINT", &hub).env("HF_HUB_OFFLINE", "1"), "");
    assert!(run.error().contains("HF_HUB_OFFLINE"));
    assert_eq!(requests.try_iter().count(), 0);
    fetch(&sandbox, &hub, &["studio/toy"]).ok();
}

#[test]
fn a_fetched_model_is_used_until_it_is_turned_off() {
    let (sandbox, words, both) = (project(), json!(["words"]), json!(["words", "embeddings"]));
    assert_eq!(ask(&sandbox, &[])["ranked_by"], words);
    assert_eq!(sandbox.run(&["model", "status"]).code, 1);
    let before = sandbox.files();

    fetch(&sandbox, &hub(json!([]), 0), &["studio/toy"]).ok();
    sandbox.run(&["cache", "build"]).ok();
    assert_eq!(sandbox.run(&["model", "status", "--json"]).json()["complete"], 2);
    let answer = ask(&sandbox, &[]);
    assert_eq!((&answer["ranked_by"], &answer["leads"][0]), (&both, &json!("firing.md")));
    assert_eq!(sandbox.files(), before);

    assert_eq!(ask(&sandbox, &["--no-model"])["ranked_by"], words);
    assert_eq!(ask(sandbox.write("orienteer.toml", "model = false"), &[])["ranked_by"], words);
    assert_eq!(ask(sandbox.write("orienteer.toml", "model = true"), &[])["ranked_by"], both);
    sandbox.run(&["model", "remove"]).ok();
    assert_eq!(ask(&sandbox, &[])["ranked_by"], words);
}

#[test]
fn a_failed_download_is_an_error_and_keeps_the_model_that_was_there() {
    let sandbox = project();
    toy::write(&sandbox.home().join("toy"));
    sandbox.run(&["model", "fetch", "../home/toy"]).ok();
    let wrong_sum = json!([{"path": "onnx/model.onnx", "lfs": {"oid": "00"}}]);
    for (hub, name, cause) in [
        (hub(json!([]), 9), &["studio/toy"][..], "broke off"),
        (hub(wrong_sum, 0), &["studio/toy"], "checksum"),
        (hub(json!([]), 0), &[], "has no public onnx/model_quantized.onnx"),
        (hub(json!([]), 0), &["../elsewhere"], "neither a folder nor"),
        (hub(json!([]), 0), &["."], "it has none of"),
    ] {
        let error = fetch(&sandbox, &hub, name).error();
        assert!(error.contains(cause), "{error}");
        assert_eq!(sandbox.run(&["model", "status", "--json"]).json()["model"], "../home/toy");
    }
}

#[test]
fn a_damaged_model_is_named_and_mended_by_another_fetch() {
    let (sandbox, hub) = (project(), hub(json!([]), 0));
    fetch(&sandbox, &hub, &["studio/toy"]).ok();
    let status = sandbox.run(&["model", "status", "--json"]).json();
    let folder = std::path::Path::new(status["folder"].as_str().unwrap());
    std::fs::write(folder.join("onnx/model.onnx"), "damaged").unwrap();

    let run = sandbox.run(&["vault", "ask", "What does the kiln burn?"]);
    assert!(
        run.stdout.contains("propane") && run.stderr.contains("orienteer model fetch"),
        "{run:?}"
    );
    assert!(sandbox.run(&["cache", "build"]).error().contains("damaged"));
    fetch(&sandbox, &hub, &["studio/toy"]).ok();
    assert_eq!(ask(&sandbox, &[])["ranked_by"], json!(["words", "embeddings"]));
}

#[test]
fn a_project_cannot_name_a_model() {
    let sandbox = project();
    toy::write(&sandbox.home().join("toy"));
    sandbox.write("orienteer.toml", "model = '../home/toy'");
    assert!(sandbox.run(&["vault", "ask", QUESTION]).error().contains("orienteer.toml"));
}
