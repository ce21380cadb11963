//! A model runs as its folder's files and name say, or is refused.

use std::fs;

use orienteer_embeddings::{Model, Result};

use crate::toy;

const POOLING: &str = "1_Pooling/config.json";

/// Opens the toy in a folder called `name`, with one more file.
fn with<T>(name: &str, (file, text): (&str, &str), run: fn(Model) -> Result<T>) -> Result<T> {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join(name);
    toy::write(&folder);
    fs::create_dir(folder.join("1_Pooling")).unwrap();
    fs::write(folder.join(file), text).unwrap();
    run(Model::open(folder)?)
}

#[test]
fn tokens_are_pooled_as_the_files_say() {
    // The toy's dimensions are kiln, wheel, glaze and the first token, which has 0.5.
    let relative = |model: Model| {
        let vector = model.embed_passage("kiln oven wheel")?;
        Ok(Vec::from_iter(vector.iter().map(|value| (value / vector[3]).round() as u8)))
    };
    for (name, file, expected) in [
        ("toy", (POOLING, r#"{"pooling_mode": "mean"}"#), [4, 2, 0, 1]),
        ("toy", (POOLING, r#"{"pooling_mode": "cls"}"#), [0, 0, 0, 1]),
        ("toy", (POOLING, r#"{"pooling_mode": ["max"]}"#), [2, 2, 0, 1]),
        (
            "toy",
            (POOLING, r#"{"pooling_mode_max_tokens": true, "pooling_mode_cls_token": false}"#),
            [2, 2, 0, 1],
        ),
        ("bge-small-en", ("config.json", "{}"), [0, 0, 0, 1]),
        ("toy", ("sentence_bert_config.json", r#"{"max_seq_length": 4}"#), [4, 0, 0, 1]),
        ("toy", ("tokenizer_config.json", r#"{"model_max_length": 4}"#), [4, 0, 0, 1]),
    ] {
        assert_eq!(with(name, file, relative).unwrap(), expected, "{file:?}");
    }
}

#[test]
fn an_e5_model_gets_its_prefixes_by_its_name() {
    // The prefix is two more tokens, which push the word out of the four that are read.
    let length = ("sentence_bert_config.json", r#"{"max_seq_length": 4}"#);
    let reads_word = |model: Model| Ok(model.embed_query("kiln")?[0] > 0.0);
    for (name, has_prefix) in [
        ("e5-small-v2", true),
        ("models--intfloat--e5-small-v2/snapshots/1234", true),
        ("phase5-model", false),
    ] {
        assert_eq!(with(name, length, reads_word).unwrap(), !has_prefix, "{name}");
    }
}

#[test]
fn what_cannot_be_run_is_refused() {
    for (file, cause) in [
        (("modules.json", r#"[{"type": "sentence_transformers.models.Dense"}]"#), "`Dense`"),
        ((POOLING, r#"{"pooling_mode": ["cls", "max"]}"#), "cls and max"),
        ((POOLING, r#"{"pooling_mode": "weightedmean"}"#), "weightedmean"),
        ((POOLING, r#"{"include_prompt": false}"#), "without the prompt"),
    ] {
        let error = with("e5-base", file, Ok).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains(file.0), "{error}");
    }
}
