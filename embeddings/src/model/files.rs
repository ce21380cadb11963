//! The files of a model's folder, in Hugging Face's layout.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Error, Result};

/// Where a model's weights may be, best first. One is needed.
pub const WEIGHT_FILES: [&str; 4] =
    ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];
/// The tokenizer, which is needed.
pub const TOKENIZER_FILE: &str = "tokenizer.json";
/// The files that say how to use the model. Each is optional.
pub const CONFIG_FILES: [&str; 3] = [CONFIG, POOLING, PROMPTS];

const CONFIG: &str = "config.json";
const POOLING: &str = "1_Pooling/config.json";
const PROMPTS: &str = "config_sentence_transformers.json";
/// One line for each file: its XXH3 hash and its name.
const CHECKSUMS: &str = "checksums.xxh3";

/// English vocabularies have about 30,000 tokens, and multilingual ones 105,000 or more.
const MULTILINGUAL_VOCABULARY: u64 = 100_000;
/// What sentence-transformers reads of a text with the usual models.
const MAX_TOKENS: usize = 256;

/// A model's folder, and what its small files say.
#[derive(Debug)]
pub(super) struct Folder {
    path: PathBuf,
    pub(super) weights: &'static str,
    checksums: BTreeMap<String, u64>,
    pub(super) usage: Usage,
}

#[derive(Debug, Default)]
pub(super) struct Usage {
    /// Whether a text's vector is its first token's, and not the mean of all.
    pub(super) pools_first_token: bool,
    pub(super) query_prefix: String,
    pub(super) passage_prefix: String,
    pub(super) max_tokens: usize,
    pub(super) is_multilingual: bool,
}

impl Folder {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let weights = WEIGHT_FILES.into_iter().find(|name| path.join(name).is_file());
        let missing = || Error::bad_model(&path.join("model.onnx"), "there is no such file");
        let listed = read_regular(&path.join(CHECKSUMS)).unwrap_or_default();
        let checksum = |line: &str| {
            let (sum, name) = line.split_once(' ')?;
            Some((name.trim().to_owned(), u64::from_str_radix(sum, 16).ok()?))
        };
        let mut folder = Self {
            path: path.to_owned(),
            weights: weights.ok_or_else(missing)?,
            checksums: String::from_utf8_lossy(&listed).lines().filter_map(checksum).collect(),
            usage: Usage::default(),
        };
        folder.usage = folder.read_usage()?;
        Ok(folder)
    }

    pub(super) fn error(&self, name: &str, cause: impl std::fmt::Display) -> Error {
        Error::bad_model(&self.path.join(name), cause)
    }

    pub(super) fn read(&self, name: &str) -> Result<Vec<u8>> {
        let bytes = read_regular(&self.path.join(name)).map_err(|cause| self.error(name, cause))?;
        match self.checksums.get(name) {
            Some(sum) if *sum != xxh3_64(&bytes) => {
                Err(self.error(name, "it is damaged: its checksum has changed"))
            }
            _ => Ok(bytes),
        }
    }

    pub(super) fn write_checksums(&self) -> Result<()> {
        let mut lines = String::new();
        for name in [self.weights, TOKENIZER_FILE].into_iter().chain(CONFIG_FILES) {
            if self.path.join(name).exists() {
                lines += &format!("{:016x} {name}\n", xxh3_64(&self.read(name)?));
            }
        }
        fs::write(self.path.join(CHECKSUMS), lines).map_err(|cause| self.error(CHECKSUMS, cause))
    }

    /// Tells this model's vectors from another's. Only a folder without checksums is read for it.
    pub(super) fn fingerprint(&self) -> Result<u64> {
        let mut bytes = vec![u8::from(self.usage.pools_first_token)];
        bytes.extend(self.usage.passage_prefix.as_bytes());
        for name in [self.weights, TOKENIZER_FILE] {
            let sum = match self.checksums.get(name) {
                Some(sum) => *sum,
                None => xxh3_64(&self.read(name)?),
            };
            bytes.extend(sum.to_le_bytes());
        }
        Ok(xxh3_64(&bytes))
    }

    fn read_usage(&self) -> Result<Usage> {
        let json = |name: &str| -> Result<Value> {
            if !self.path.join(name).exists() && !self.checksums.contains_key(name) {
                return Ok(Value::Null);
            }
            let text = plaintext::Text::decode(name, self.read(name)?, &mut Vec::new());
            let value = text.and_then(|text| plaintext::json::parse(&text, &Default::default()));
            value.map_err(|cause| self.error(name, cause))
        };
        let (config, pooling, prompts) = (json(CONFIG)?, json(POOLING)?, json(PROMPTS)?);
        // ONNX exports often lack the last two files, so the two common families go by name.
        let origin = config["_name_or_path"].as_str().unwrap_or_default();
        let (is_e5, is_bge) = (origin.contains("e5-"), origin.contains("bge-"));
        let prefix = |keys: &[&str], of_e5| {
            let given = keys.iter().find_map(|key| prompts["prompts"][key].as_str());
            given.unwrap_or(if is_e5 { of_e5 } else { "" }).to_owned()
        };
        let positions = config["max_position_embeddings"].as_u64().unwrap_or(u64::MAX);
        Ok(Usage {
            pools_first_token: pooling["pooling_mode_cls_token"].as_bool().unwrap_or(is_bge),
            query_prefix: prefix(&["query"], "query: "),
            passage_prefix: prefix(&["passage", "document"], "passage: "),
            // Some models keep two positions for padding.
            max_tokens: positions.saturating_sub(2).clamp(4, MAX_TOKENS as u64) as usize,
            is_multilingual: config["vocab_size"].as_u64() > Some(MULTILINGUAL_VOCABULARY),
        })
    }
}

/// Opening a named pipe would wait for its writer.
fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    match path.metadata()?.is_file() {
        true => fs::read(path),
        false => Err(io::Error::other("not a regular file")),
    }
}
