//! Downloading a model's files from Hugging Face, or from the mirror in `HF_ENDPOINT`.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use embeddings::{CONFIG_FILES, TOKENIZER_FILE, WEIGHT_FILES};
use serde_json::Value;
use sha2::{Digest, Sha256};
use ureq::http::{Response, StatusCode};
use ureq::{Agent, Body};

use crate::http;

pub(super) const DEFAULT_MODEL: &str = "Xenova/all-MiniLM-L6-v2";

/// The SHA-256 of the default model's files, which are the ones that the ranking was fitted with.
const PINNED: [(&str, &str); 3] = [
    (
        "onnx/model_quantized.onnx",
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
    ("tokenizer.json", "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
    ("config.json", "7135149f7cffa1a573466c6e4d8423ed73b62fd2332c575bf738a0d033f70df7"),
];
/// The commit that has those files, for the day when `main` has moved on.
const PINNED_REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";
/// An ONNX file cannot be larger.
const MAX_BYTES: u64 = 2 << 30;
/// How often a busy hub is asked, and the longest that it may have us wait each time.
const TRIES: u32 = 4;
const LONGEST_PAUSE: u64 = 60;

struct Hub<'a> {
    agent: Agent,
    endpoint: &'a str,
    name: &'a str,
    folder: &'a Path,
}

pub(super) fn is_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split_once('/').is_some_and(|(owner, model)| is_part(owner) && is_part(model))
}

/// Downloads the model `name` into the empty `folder`.
pub(super) fn download(name: &str, folder: &Path) -> Result<()> {
    let offline = std::env::var("HF_HUB_OFFLINE").unwrap_or_default().to_ascii_lowercase();
    ensure!(
        !["1", "on", "yes", "true"].contains(&offline.trim()),
        "HF_HUB_OFFLINE is set, so nothing is downloaded; unset it, or name a local folder"
    );
    let endpoint = std::env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.trim().is_empty());
    let endpoint = endpoint.as_deref().unwrap_or("https://huggingface.co");
    let endpoint = endpoint.trim().trim_end_matches('/');
    let address = endpoint.parse::<ureq::http::Uri>().ok().filter(|uri| uri.scheme().is_some());
    let config =
        http::config(&address.context("HF_ENDPOINT must be like https://huggingface.co")?)?
            .http_status_as_error(false)
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_recv_response(Some(Duration::from_secs(120)))
            .timeout_recv_body(Some(Duration::from_secs(3_600)));
    let hub = Hub { agent: config.build().into(), endpoint, name, folder };
    if name == DEFAULT_MODEL { hub.download_pinned() } else { hub.download_listed() }
}

impl Hub<'_> {
    fn download_pinned(&self) -> Result<()> {
        for (file, expected) in PINNED {
            let found = self.save("main", file)?;
            let is_right = |sum: &Option<String>| sum.as_deref() == Some(expected);
            if !is_right(&found) && !self.save(PINNED_REVISION, file).is_ok_and(|it| is_right(&it))
            {
                bail!(found.map_or_else(|| self.lacks(file), |_| mismatch(file)));
            }
        }
        Ok(())
    }

    fn download_listed(&self) -> Result<()> {
        let listing = self.listing();
        let save = |file: &str| -> Result<bool> {
            let Some(sum) = self.save("main", file)? else { return Ok(false) };
            let entry = listing.iter().find(|entry| entry["path"] == file).unwrap_or(&Value::Null);
            let size = self.folder.join(file).metadata()?.len();
            let is_right = entry["lfs"]["oid"].as_str().is_none_or(|listed| listed == sum)
                && entry["size"].as_u64().is_none_or(|listed| listed == size);
            ensure!(is_right, mismatch(file));
            Ok(true)
        };
        ensure!(save(TOKENIZER_FILE)?, self.lacks(TOKENIZER_FILE));
        CONFIG_FILES.iter().try_for_each(|file| save(file).map(drop))?;
        for file in WEIGHT_FILES {
            if save(file)? {
                return Ok(());
            }
        }
        bail!("it has no ONNX weights; name an ONNX export, such as {DEFAULT_MODEL}")
    }

    /// The size of each file, and the SHA-256 of the large ones. Some mirrors serve no listing.
    fn listing(&self) -> Vec<Value> {
        let response = self.get(&format!("api/models/{}/tree/main?recursive=true", self.name));
        let body = response.ok().flatten().and_then(|it| it.into_body().read_to_vec().ok());
        body.and_then(|body| serde_json::from_slice(&body).ok()).unwrap_or_default()
    }

    /// Saves one file and gives its SHA-256, or `None` if the model has no such file.
    fn save(&self, revision: &str, file: &str) -> Result<Option<String>> {
        let Some(response) = self.get(&format!("{}/resolve/{revision}/{file}", self.name))? else {
            return Ok(None);
        };
        let path = self.folder.join(file);
        let unwritable = || format!("cannot write {}", path.display());
        fs::create_dir_all(path.parent().unwrap_or(self.folder)).with_context(unwritable)?;
        let mut saved = File::create(&path).with_context(unwritable)?;
        let bar = super::bar(file, "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left");
        bar.set_length(response.body().content_length().unwrap_or_default());
        let mut body =
            bar.wrap_read(response.into_body().into_with_config().limit(MAX_BYTES).reader());
        let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
        while let len @ 1.. = body.read(&mut buffer).with_context(|| format!("{file} broke off"))? {
            hasher.update(&buffer[..len]);
            saved.write_all(&buffer[..len]).with_context(unwritable)?;
        }
        Ok(Some(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect()))
    }

    /// `None` if there is no such file.
    fn get(&self, path: &str) -> Result<Option<Response<Body>>> {
        let mut tries = 0;
        loop {
            let response = self.agent.get(format!("{}/{path}", self.endpoint)).call();
            let response = response.map_err(|error| match http::is_untrusted(&error) {
                true => anyhow!("the server is not trusted ({error}); {}", http::TRUST_REMEDY),
                false => anyhow!("{error}; try again, or name a mirror in HF_ENDPOINT"),
            })?;
            let status = response.status();
            match status {
                StatusCode::NOT_FOUND => return Ok(None),
                // The hub answers 401 for a name that does not exist, too.
                StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => bail!(
                    "the server answered {status}: the model is gated or private, or there is none \
                     of that name; if you have access, download it yourself and name its folder"
                ),
                _ if status.is_success() => return Ok(Some(response)),
                _ => {}
            }
            let asked = response.headers().get("retry-after");
            let pause = asked.and_then(|it| it.to_str().ok()?.parse().ok()).unwrap_or(1 << tries);
            let is_busy = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
            tries += 1;
            ensure!(
                is_busy && tries < TRIES && pause <= LONGEST_PAUSE,
                "the server answered {status}; try again later, or name a mirror in HF_ENDPOINT"
            );
            std::thread::sleep(Duration::from_secs(pause));
        }
    }

    fn lacks(&self, file: &str) -> String {
        format!("the server has no public {file} for {}; check the name", self.name)
    }
}

fn mismatch(file: &str) -> String {
    format!("{file} does not have the checksum that it should; try again")
}
