//! The judge that asks a model at an OpenAI-compatible endpoint, such as llama.cpp or Ollama.

mod client;

use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use vault_qa::{ChatPrompt, Extractive, Inquiry, Judge, JudgeError, Verdict};

use client::Client;

/// Which judge to use. Only a flag names an endpoint: a project's files must not choose where the
/// vault's text and the user's key are sent.
#[derive(clap::Args)]
#[command(next_help_heading = "Chat judge")]
pub(crate) struct Endpoint {
    /// Have the model at this OpenAI-compatible address write the answer, such as
    /// http://localhost:11434/v1; a key is taken from $ORIENTEER_API_KEY
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// The model to ask there
    #[arg(long, value_name = "NAME", requires = "endpoint")]
    model: Option<String>,
    /// How long to wait for one reply, retries included
    #[arg(long, value_name = "SECONDS", default_value_t = 120, requires = "endpoint",
        value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// The most tokens that the model may write for one reply, its reasoning included
    #[arg(long, value_name = "N", default_value_t = 2048, requires = "endpoint",
        value_parser = clap::value_parser!(u32).range(1..))]
    reply_tokens: u32,
}

impl Endpoint {
    /// The chat judge if an endpoint is named, and else the extractive one.
    pub(super) fn judge(&self) -> Result<Box<dyn Judge>> {
        let Some(endpoint) = &self.endpoint else { return Ok(Box::new(Extractive::new())) };
        let key = std::env::var("ORIENTEER_API_KEY").ok();
        let client = Client::new(endpoint, key, Duration::from_secs(self.timeout))?;
        Ok(Box::new(Chat { client, model: self.model.clone(), reply_tokens: self.reply_tokens }))
    }
}

struct Chat {
    client: Client,
    model: Option<String>,
    reply_tokens: u32,
}

impl Judge for Chat {
    fn is_remote(&self) -> bool {
        true
    }

    fn judge(&mut self, inquiry: &Inquiry) -> Result<Verdict, JudgeError> {
        let prompt = ChatPrompt::new(inquiry);
        let mut request = json!({
            "messages": [
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": prompt.user},
            ],
            "temperature": 0,
            "max_tokens": self.reply_tokens,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "verdict", "schema": prompt.schema},
            },
        });
        if let Some(model) = &self.model {
            request["model"] = model.as_str().into();
        }
        let verdict = Verdict::from_reply(&self.client.complete(&request)?);
        Ok(verdict.map_err(|error| format!("{error}; run again, or try another model"))?)
    }
}
