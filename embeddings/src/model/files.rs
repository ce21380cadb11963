//! The files of a model's folder, in Hugging Face's layout.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64;

use super::usage::{CONFIG, MODULES, POOLING, PROMPTS, TOKENIZER_CONFIG, TRANSFORMER, Usage};
use crate::{Error, Result};

/// Where a model's weights may be, best first. One is needed.
pub const WEIGHT_FILES: [&str; 4] =
    ["onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx"];
/// The tokenizer, which is needed.
pub const TOKENIZER_FILE: &str = "tokenizer.json";
/// The files that say how to use the model. Each is optional.
pub const CONFIG_FILES: [&str; 6] =
    [CONFIG, POOLING, PROMPTS, MODULES, TRANSFORMER, TOKENIZER_CONFIG];
/// The file that holds a model's name, for a folder that is not named after it. It is optional.
pub const NAME_FILE: &str = "origin.txt";

/// One line for each file: its XXH3 hash and its name.
const CHECKSUMS: &str = "checksums.xxh3";

/// A model's folder, and what its small files say.
#[derive(Debug)]
pub(super) struct Folder {
    path: PathBuf,
    pub(super) weights: &'static str,
    checksums: BTreeMap<String, u64>,
    pub(super) usage: Usage,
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
        let Usage { pooling, passage_prefix, max_tokens, lower_case, .. } = &self.usage;
        let mut bytes =
            format!("{pooling:?} {max_tokens} {lower_case} {passage_prefix}").into_bytes();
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
        let files = CONFIG_FILES.iter().map(|&name| Ok((name, json(name)?)));
        let files: BTreeMap<_, _> = files.collect::<Result<_>>()?;
        let name = match read_regular(&self.path.join(NAME_FILE)) {
            Ok(name) => PathBuf::from(&*String::from_utf8_lossy(&name)),
            Err(_) => self.path.canonicalize().unwrap_or_default(),
        };
        // The hub's own cache has `models--OWNER--NAME/snapshots/COMMIT`.
        let above = name.parent().filter(|it| it.ends_with("snapshots")).and_then(Path::parent);
        let name = above.unwrap_or(&name).file_name().unwrap_or_default().to_string_lossy();
        Usage::new(|file| &files[file], &name).map_err(|(file, cause)| self.error(file, cause))
    }
}

/// Opening a named pipe would wait for its writer.
fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    match path.metadata()?.is_file() {
        true => fs::read(path),
        false => Err(io::Error::other("not a regular file")),
    }
}
