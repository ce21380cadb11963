//! One chat completion, within a bounded time, number of tries and size.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use plaintext::one_line;
use serde_json::Value;
use ureq::Agent;
use ureq::http::Uri;

use crate::http;

const TRIES: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const REPLY_BYTES: u64 = 1 << 20;

/// The parameters that a request can do without. A server that wants `max_completion_tokens` names
/// both caps, so the older comes first.
const OPTIONAL: [&str; 4] =
    ["max_tokens", "max_completion_tokens", "temperature", "response_format"];

pub(super) struct Client {
    agent: Agent,
    url: String,
    key: Option<String>,
    timeout: Duration,
    /// The parameters that the server has refused, which later requests leave out.
    refused: Vec<&'static str>,
}

struct Reply {
    status: u16,
    retry_after: Option<Duration>,
    body: Value,
}

impl Client {
    pub(super) fn new(endpoint: &str, key: Option<String>, timeout: Duration) -> Result<Self> {
        let usage = "--endpoint must be an address such as http://localhost:11434/v1";
        let uri: Uri = endpoint.parse().ok().context(usage)?;
        let (scheme, authority) = uri.scheme_str().zip(uri.authority()).context(usage)?;
        ensure!(["http", "https"].contains(&scheme), usage);
        let path = match uri.path().trim_end_matches('/').trim_end_matches("/chat/completions") {
            "" => "/v1",
            path => path,
        };
        let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();

        // A redirect would send the vault's text to an address that the user did not name.
        let config = http::config(&uri)?.http_status_as_error(false).max_redirects(0);
        let key = key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        ensure!(
            key.iter().flat_map(|key| key.bytes()).all(|byte| byte.is_ascii_graphic()),
            "ORIENTEER_API_KEY has a character that no key has; set it again"
        );
        let url = format!("{scheme}://{authority}{path}/chat/completions{query}");
        Ok(Self { agent: config.build().into(), url, key, timeout, refused: Vec::new() })
    }

    /// The text of the model's reply. Neither it nor an error has the key in it, even if echoed.
    pub(super) fn complete(&mut self, request: &Value) -> Result<String> {
        match self.try_to_complete(request) {
            Ok(text) => Ok(self.without_key(&text)),
            Err(error) => Err(anyhow!(self.without_key(&format!("{error:#}")))),
        }
    }

    fn try_to_complete(&mut self, request: &Value) -> Result<String> {
        let deadline = Instant::now() + self.timeout;
        let mut tries = 0;
        loop {
            let sent = self.accepted(request);
            let (error, asked_pause) = match self.post(&sent, deadline) {
                Ok(Reply { status: 200..300, body, .. }) => return content(&body, &sent),
                Ok(reply @ Reply { status: 400 | 422, .. }) => {
                    let blamed = blamed(&reply.body, &sent).ok_or_else(|| self.refusal(&reply))?;
                    self.refused.push(blamed);
                    continue;
                }
                Ok(reply @ Reply { status: 408 | 429 | 500.., .. }) => {
                    (self.refusal(&reply), reply.retry_after)
                }
                Ok(reply) => return Err(self.refusal(&reply)),
                Err(ureq::Error::Timeout(_)) => {
                    bail!("no reply within {} s; raise --timeout", self.timeout.as_secs())
                }
                Err(ureq::Error::BodyExceedsLimit(_)) => {
                    bail!("the reply is larger than {} MiB; check --endpoint", REPLY_BYTES >> 20)
                }
                Err(error) if http::is_untrusted(&error) => {
                    bail!("the endpoint is not trusted ({error}); {}", http::TRUST_REMEDY)
                }
                Err(error) => {
                    (anyhow!("no reply ({error}); check --endpoint, and that it is running"), None)
                }
            };
            let pause = asked_pause.unwrap_or(FIRST_PAUSE * 4u32.pow(tries));
            tries += 1;
            if tries == TRIES || pause >= deadline.saturating_duration_since(Instant::now()) {
                return Err(error);
            }
            std::thread::sleep(pause);
        }
    }

    /// `request` without what the server has refused.
    fn accepted(&self, request: &Value) -> Value {
        let mut request = request.as_object().cloned().unwrap_or_default();
        for &name in &self.refused {
            if let Some(cap) = request.shift_remove(name).filter(|_| name == "max_tokens") {
                request.insert("max_completion_tokens".into(), cap);
            }
        }
        request.into()
    }

    fn post(&self, request: &Value, deadline: Instant) -> Result<Reply, ureq::Error> {
        let left = deadline.saturating_duration_since(Instant::now()).max(Duration::from_millis(1));
        let mut post = self.agent.post(&self.url).config().timeout_global(Some(left)).build();
        if let Some(key) = &self.key {
            post = post.header("authorization", format!("Bearer {key}"));
        }
        let mut response = post.content_type("application/json").send(request.to_string())?;
        let seconds = response
            .headers()
            .get("retry-after")
            .and_then(|value| value.to_str().ok()?.parse().ok());
        let body = response.body_mut().with_config().limit(REPLY_BYTES).read_to_vec()?;
        Ok(Reply {
            status: response.status().as_u16(),
            retry_after: seconds.map(Duration::from_secs),
            body: serde_json::from_slice(&body).unwrap_or_default(),
        })
    }

    fn refusal(&self, Reply { status, body, .. }: &Reply) -> anyhow::Error {
        let message = body["error"]["message"].as_str().or(body["error"].as_str());
        // Before it is shortened, which could leave a part of the key.
        let message = self.without_key(&one_line(message.unwrap_or("no reason given")));
        let remedy = match status {
            401 | 403 => "check ORIENTEER_API_KEY",
            408 | 429 | 500.. => "run again later",
            _ => "check --endpoint and --model",
        };
        let message = &message[..message.floor_char_boundary(300)];
        anyhow!("the endpoint answered {status} ({message}); {remedy}")
    }

    fn without_key(&self, text: &str) -> String {
        // Local servers are given keys such as "ollama", which are words and no secret.
        let secret = self.key.as_ref().filter(|key| key.len() >= 8);
        secret.map_or_else(|| text.to_owned(), |key| text.replace(key, "[key]"))
    }
}

/// The parameter of `request` that a refusal names. Servers word a refusal of the schema in many
/// ways, so one that names nothing is put down to that.
fn blamed(refusal: &Value, request: &Value) -> Option<&'static str> {
    let sent = || OPTIONAL.into_iter().filter(|name| request.get(name).is_some());
    let text = refusal.to_string().to_lowercase();
    sent()
        .find(|name| refusal["error"]["param"] == *name)
        .or_else(|| sent().find(|name| text.contains(name)))
        .or_else(|| sent().find(|name| *name == "response_format"))
}

fn content(body: &Value, request: &Value) -> Result<String> {
    let choice = &body["choices"][0];
    if choice["finish_reason"] == "length" {
        match request.get("max_tokens").or(request.get("max_completion_tokens")) {
            Some(cap) => bail!("the model ran out of tokens at {cap}; raise --reply-tokens"),
            None => bail!("the model ran out of tokens at the server's limit; try another model"),
        }
    }
    let text = choice["message"]["content"].as_str();
    Ok(text.context("the reply is not a chat completion; check --endpoint")?.to_owned())
}
