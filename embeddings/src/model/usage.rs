//! How a model is to be run, as its small files and its name say.

use serde_json::Value;

pub(super) const CONFIG: &str = "config.json";
pub(super) const POOLING: &str = "1_Pooling/config.json";
pub(super) const PROMPTS: &str = "config_sentence_transformers.json";
pub(super) const MODULES: &str = "modules.json";
pub(super) const TRANSFORMER: &str = "sentence_bert_config.json";
pub(super) const TOKENIZER_CONFIG: &str = "tokenizer_config.json";

/// English vocabularies have about 30,000 tokens, and multilingual ones 105,000 or more.
const MULTILINGUAL_VOCABULARY: u64 = 100_000;
/// For a model that names no length: what sentence-transformers reads with the usual ones.
const USUAL_TOKENS: u64 = 256;

#[derive(Debug, Default)]
pub(super) struct Usage {
    pub(super) pooling: Pooling,
    pub(super) query_prefix: String,
    pub(super) passage_prefix: String,
    pub(super) max_tokens: usize,
    pub(super) lower_case: bool,
    pub(super) is_multilingual: bool,
}

/// How the vectors of a text's tokens become one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Pooling {
    #[default]
    Mean,
    First,
    Max,
    Last,
}

/// A file, and what it asks for that cannot be done.
pub(super) type Unsupported = (&'static str, String);

impl Usage {
    /// `file` gives a config file's content, or null. `name` is what the model is known as.
    pub(super) fn new<'a>(
        file: impl Fn(&str) -> &'a Value,
        name: &str,
    ) -> Result<Self, Unsupported> {
        let (config, transformer) = (file(CONFIG), file(TRANSFORMER));
        check_modules(file(MODULES))?;
        // E5's files never name its prefixes, and ONNX exports of BGE lack the pooling file.
        let names = format!("{name} {}", config["_name_or_path"].as_str().unwrap_or_default());
        let is_of = |family: &str| {
            let mut words = names.split(|c: char| !c.is_ascii_alphanumeric());
            words.any(|word| word.eq_ignore_ascii_case(family))
        };
        let prompts = file(PROMPTS);
        let prefix = |keys: &[&str], of_e5| {
            let keys = keys.iter().copied().chain(prompts["default_prompt_name"].as_str());
            let mut given = keys.filter_map(|key| prompts["prompts"][key].as_str());
            let unnamed = if is_of("e5") { of_e5 } else { "" };
            given.find(|prompt| !prompt.is_empty()).unwrap_or(unnamed).to_owned()
        };
        let query_prefix = prefix(&["query"], "query: ");
        let passage_prefix = prefix(&["document", "passage", "corpus"], "passage: ");
        let has_prefix = !(query_prefix.is_empty() && passage_prefix.is_empty());
        if has_prefix && file(POOLING)["include_prompt"] == false {
            return Err((POOLING, "pooling without the prompt is not supported".to_owned()));
        }
        let unnamed = if is_of("bge") { Pooling::First } else { Pooling::Mean };
        // Newer releases of sentence-transformers keep the length with the tokenizer.
        let length = (transformer["max_seq_length"].as_u64())
            .or_else(|| file(TOKENIZER_CONFIG)["model_max_length"].as_u64());
        // Some models keep two positions for padding.
        let positions = config["max_position_embeddings"].as_u64().unwrap_or(u64::from(u16::MAX));
        Ok(Self {
            pooling: Pooling::of(file(POOLING))?.unwrap_or(unnamed),
            query_prefix,
            passage_prefix,
            max_tokens: length.unwrap_or(USUAL_TOKENS).min(positions.saturating_sub(2)).max(4)
                as usize,
            lower_case: transformer["do_lower_case"] == true,
            is_multilingual: config["vocab_size"].as_u64() > Some(MULTILINGUAL_VOCABULARY),
        })
    }
}

/// Any other module, such as Dense, has weights that are not in the ONNX file.
fn check_modules(modules: &Value) -> Result<(), Unsupported> {
    for module in modules.as_array().into_iter().flatten() {
        let kind = module["type"].as_str().and_then(|it| it.rsplit('.').next()).unwrap_or_default();
        match kind {
            "Transformer" | "Normalize" => {}
            "Pooling" if module["path"].as_str() == POOLING.split('/').next() => {}
            _ => return Err((MODULES, format!("its module `{kind}` is not supported"))),
        }
    }
    Ok(())
}

impl Pooling {
    /// `pooling_mode` names one mode or several. Older files have a flag for each.
    fn of(config: &Value) -> Result<Option<Self>, Unsupported> {
        let flags = config.as_object().into_iter().flatten().filter(|(_, on)| **on == true);
        let modes: Vec<&str> = match &config["pooling_mode"] {
            Value::String(mode) => vec![mode],
            Value::Array(modes) => modes.iter().filter_map(Value::as_str).collect(),
            _ => flags.filter_map(|(key, _)| key.strip_prefix("pooling_mode_")).collect(),
        };
        Ok(Some(match modes[..] {
            [] => return Ok(None),
            // These differ only in their length, which is then made 1.
            ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Self::Mean,
            ["cls" | "cls_token"] => Self::First,
            ["max" | "max_tokens"] => Self::Max,
            ["lasttoken"] => Self::Last,
            _ => {
                return Err((
                    POOLING,
                    format!("pooling by {} is not supported", modes.join(" and ")),
                ));
            }
        }))
    }

    /// Takes the vector of the next token into that of the tokens before it.
    pub(super) fn add(self, mut pooled: Vec<f32>, token: &[f32]) -> Vec<f32> {
        for (pooled, &value) in pooled.iter_mut().zip(token) {
            *pooled = match self {
                Self::Mean => *pooled + value,
                Self::First => *pooled,
                Self::Max => pooled.max(value),
                Self::Last => value,
            };
        }
        pooled
    }
}
