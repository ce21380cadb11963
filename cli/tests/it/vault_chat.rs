//! The chat judge, against a scripted server of our own on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::{Value, json};

use crate::sandbox::{Run, Sandbox};
use crate::vault_answer::{ASKED, NOTE, vault};

const KEY: &str = "made-up-for-this-test";

#[derive(Clone)]
pub(crate) enum Reply {
    /// A status with any further header lines, and a body.
    Http(&'static str, String),
    Hangup,
    /// Starts a reply, and never finishes it.
    Stall,
}

pub(crate) struct Request {
    head: String,
    pub(crate) body: Value,
}

pub(crate) fn says(content: impl ToString) -> Reply {
    let completion = json!({"choices": [{"message": {"content": content.to_string()}}]});
    Reply::Http("200 OK", completion.to_string())
}

fn answers(citation: &str) -> Value {
    json!({"decision": "answered", "answer": "Fourteen hours.", "citations": [citation]})
}

fn fails(status: &'static str) -> Reply {
    Reply::Http(status, json!({"error": {"message": format!("not with {KEY}")}}).to_string())
}

/// Answers the note through a server that follows `script`, and then repeats its last line.
fn answer(sandbox: &Sandbox, script: &[Reply]) -> (Run, Vec<Request>) {
    let timeout = if matches!(script, [Reply::Stall]) { "1" } else { "60" };
    answer_with(sandbox, script, &["--timeout", timeout])
}

fn answer_with(sandbox: &Sandbox, script: &[Reply], flags: &[&str]) -> (Run, Vec<Request>) {
    let mut replies = script.iter().chain(std::iter::repeat(script.last().unwrap()));
    listen(
        |stream| serve(stream, replies.next().unwrap()),
        |address| {
            let endpoint = format!("http://{address}/v1/");
            let args = ["vault", "answer", NOTE, "--endpoint", &endpoint, "--model", "m"];
            Run::of(sandbox.command(&args).args(flags).env("ORIENTEER_API_KEY", KEY), "")
        },
    )
}

/// Hands each connection to `server` for as long as `client` runs.
pub(crate) fn listen<T: Send>(
    server: impl FnMut(TcpStream) -> T + Send,
    client: impl FnOnce(SocketAddr) -> Run,
) -> (Run, Vec<T>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, finished) = (listener.local_addr().unwrap(), AtomicBool::new(false));
    std::thread::scope(|scope| {
        let server = scope.spawn(|| {
            let streams = listener.incoming().take_while(|_| !finished.load(Relaxed));
            streams.map(Result::unwrap).map(server).collect()
        });
        let run = client(address);
        finished.store(true, Relaxed);
        TcpStream::connect(address).unwrap();
        (run, server.join().unwrap())
    })
}

pub(crate) fn serve(mut stream: impl Read + Write, reply: &Reply) -> Request {
    let (mut reader, mut head) = (BufReader::new(&mut stream), String::new());
    while reader.read_line(&mut head).unwrap() > 2 {}
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let body = serde_json::from_reader(reader.take(length.unwrap().parse().unwrap())).unwrap();
    // The client may stop listening, which is the point of some replies.
    _ = match reply {
        Reply::Http(status, body) => {
            let length = body.len();
            write!(
                stream,
                "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{body}"
            )
        }
        Reply::Hangup => Ok(()),
        Reply::Stall => write!(stream, "HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n{{")
            .and_then(|()| stream.read(&mut [0]).map(drop)),
    };
    Request { head, body }
}

#[test]
fn the_model_writes_the_answer_and_its_insights() {
    let sandbox = vault();
    let mut reply = answers("wiki/kiln.md");
    reply["pitfall"] = "Opening early cracks pots".into();
    reply["contract"] = json!({"name": "None", "rule": "none", "breaks_if": ""});
    let (run, requests) =
        answer(&sandbox, &[says(format!("<think>{{</think>```json\n{reply}\n```"))]);
    assert!(run.ok().contains("**Writeback**: pitfall in memory/pitfalls.md, link in"));
    assert!(sandbox.read(NOTE).contains("## Answer\n\nFourteen hours.\n"));

    let [Request { head, body }] = &requests[..] else { panic!("{} requests", requests.len()) };
    assert!(
        head.starts_with("POST /v1/chat/completions ") && head.contains(&format!("Bearer {KEY}"))
    );
    let prompt = body["messages"][1]["content"].as_str().unwrap();
    assert!(prompt.contains("14 hours") && prompt.ends_with("How long does the kiln cool?"));
    assert_eq!(body["model"], "m");
}

#[test]
fn a_model_that_always_wants_more_stays_within_the_budget() {
    let sandbox = vault();
    for n in 0..9 {
        sandbox.write(format!("docs/{n}.md"), "# Kiln\n\nHow long does the kiln cool? Long.\n");
    }
    let (run, requests) =
        answer(&sandbox, &[says(json!({"decision": "read_on", "needs": ["The log"]}))]);
    assert!(run.ok().contains("**Status**: needs-deep-session"));
    assert!(
        (2..=5).contains(&requests.len()) && sandbox.read(NOTE).contains("## Needs\n\n- The log\n")
    );
}

#[test]
fn passing_trouble_is_retried_and_a_refused_schema_is_dropped() {
    let script = [
        Reply::Hangup,
        fails("400 Bad"),
        fails("429 Slow\r\nretry-after: 0"),
        says(answers("wiki/kiln.md")),
    ];
    let (run, requests) = answer(&vault(), &script);
    run.ok();
    let with_schema = requests.iter().map(|request| request.body.get("response_format").is_some());
    assert_eq!(Vec::from_iter(with_schema), [true, true, false, false]);
}

#[test]
fn a_refused_parameter_is_renamed_or_dropped_and_the_rest_stay() {
    let refuses = |error: Value| Reply::Http("400 Bad", json!({"error": error}).to_string());
    let script = [
        refuses(json!({"message": "Not 'max_tokens'. Use 'max_completion_tokens' instead."})),
        refuses(json!({"message": "Only the default is supported.", "param": "temperature"})),
        refuses(json!("unknown field max_completion_tokens")),
        says(answers("wiki/kiln.md")),
    ];
    let (run, requests) = answer_with(&vault(), &script, &["--reply-tokens", "9000"]);
    run.ok();
    let sent = |Request { body, .. }: &Request| {
        assert!(body["response_format"].is_object());
        json!([body["max_tokens"], body["max_completion_tokens"], body["temperature"]])
    };
    assert_eq!(
        Value::from_iter(requests.iter().map(sent)),
        json!([[9000, null, 0], [null, 9000, 0], [null, 9000, null], [null, null, null]])
    );
}

#[test]
fn a_private_authority_is_trusted_once_it_is_named() {
    use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

    let mut authority = CertificateParams::default();
    authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    authority.distinguished_name.push(DnType::CommonName, "The studio's authority");
    let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
    let key = KeyPair::generate().unwrap();
    let server = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    let chain = vec![server.signed_by(&key, &authority).unwrap().der().clone()];
    #[allow(deprecated, reason = "the provider with post-quantum key exchange needs cmake")]
    let provider = rustls::crypto::ring::default_provider().into();
    let tls = rustls::ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .and_then(|tls| tls.with_no_client_auth().with_single_cert(chain, key.into()))
        .map(std::sync::Arc::new)
        .unwrap();

    let (sandbox, folder) = (vault(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("ours.pem"), authority.pem()).unwrap();
    let ask = |file: Option<&str>| {
        let server = |mut stream: TcpStream| {
            let mut connection = rustls::ServerConnection::new(tls.clone()).unwrap();
            if connection.complete_io(&mut stream).is_ok() {
                serve(rustls::StreamOwned::new(connection, stream), &says(answers("wiki/kiln.md")));
            }
        };
        let client = |address| {
            let endpoint = format!("https://{address}");
            let mut command = sandbox.command(&["vault", "ask", "kiln", "--endpoint", &endpoint]);
            command.env_remove("SSL_CERT_DIR").env_remove("SSL_CERT_FILE");
            Run::of(command.envs(file.map(|file| ("SSL_CERT_FILE", folder.path().join(file)))), "")
        };
        listen(server, client).0
    };
    assert!(ask(Some("ours.pem")).ok().contains("Fourteen hours."));
    assert!(ask(None).error().contains("name its PEM file in SSL_CERT_FILE"));
    assert!(ask(Some("missing.pem")).error().contains("no certificate was read from"));
}

#[test]
fn any_failure_leaves_the_question_pending_and_the_key_unsaid() {
    let sandbox = vault();
    let cut_off = json!({"choices": [{"finish_reason": "length", "message": {"content": "{"}}]});
    for (reply, tries, message) in [
        (fails("500 Oops\r\nretry-after: 0"), 3, "answered 500"),
        (fails("429 Slow\r\nretry-after: 18446744073709551615"), 1, "run again later"),
        (fails("401 No"), 1, "(not with [key]); check ORIENTEER_API_KEY"),
        (fails("307 Moved\r\nlocation: /elsewhere"), 1, "answered 307"),
        (fails("400 Bad"), 2, "answered 400"),
        (Reply::Hangup, 3, "no reply"),
        (Reply::Stall, 1, "no reply within 1 s"),
        (Reply::Http("200 OK", " ".repeat(2 << 20)), 1, "larger than 1 MiB"),
        (Reply::Http("200 OK", "<html>".into()), 1, "not a chat completion"),
        (
            Reply::Http("200 OK", cut_off.to_string()),
            1,
            "ran out of tokens at 2048; raise --reply-tokens",
        ),
        (says("Fourteen hours."), 1, "not JSON"),
        (says(json!({"answer": "x"})), 1, "no decision"),
        (says(json!({"decision": "answered", "answer": "x"})), 1, "at least one citation"),
        (says(answers("wiki/hot.md")), 1, "which was not read"),
    ] {
        let (run, requests) = answer(&sandbox, &[reply]);
        let error = run.error();
        assert!(error.contains(message) && !error.contains(KEY), "{error}");
        assert_eq!((requests.len(), sandbox.read(NOTE).as_str()), (tries, ASKED), "{error}");
    }
}

#[test]
fn an_endpoint_must_be_an_address() {
    let run = vault().run(&["vault", "answer", NOTE, "--endpoint", "not an address"]);
    assert!(run.error().contains("--endpoint must be an address"));
}
