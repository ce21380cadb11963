//! The judge that asks a model at an OpenAI-compatible endpoint, such as llama.cpp or Ollama.

mod client;
mod dialogue;

use std::time::Duration;

use anyhow::Result;
use vault_qa::{Extractive, Inquiry, Judge, JudgeError, Verdict};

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
}

impl Endpoint {
    /// The chat judge if an endpoint is named, and else the extractive one.
    pub(super) fn judge(&self) -> Result<Box<dyn Judge>> {
        let Some(endpoint) = &self.endpoint else { return Ok(Box::new(Extractive::new())) };
        let key = std::env::var("ORIENTEER_API_KEY").ok();
        let client = Client::new(endpoint, key, Duration::from_secs(self.timeout))?;
        Ok(Box::new(Chat { client, model: self.model.clone() }))
    }
}

struct Chat {
    client: Client,
    model: Option<String>,
}

impl Judge for Chat {
    fn judge(&mut self, inquiry: &Inquiry) -> Result<Verdict, JudgeError> {
        let reply = self.client.complete(dialogue::request(inquiry, self.model.as_deref()))?;
        Ok(dialogue::verdict(&reply)?)
    }
}
