//! Text to token ids, as a Hugging Face `tokenizer.json` describes it.
//!
//! Sentence models are of two families: BERT's WordPiece and SentencePiece's Unigram. The
//! `tokenizers` crate reads more kinds, and would add some forty crates to every build.

mod unigram;
mod wordpiece;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use unigram::Unigram;
use wordpiece::WordPiece;

pub(crate) struct Tokenizer {
    pieces: Pieces,
    /// The special tokens around a text, such as `[CLS]` and `[SEP]`.
    before: Vec<i32>,
    after: Vec<i32>,
}

enum Pieces {
    WordPiece(WordPiece),
    Unigram(Unigram),
}

#[derive(Deserialize)]
struct File<'a> {
    #[serde(default)]
    normalizer: Value,
    #[serde(default)]
    post_processor: Value,
    #[serde(borrow)]
    model: Model<'a>,
}

#[derive(Deserialize)]
struct Model<'a> {
    #[serde(borrow)]
    vocab: &'a RawValue,
    merges: Option<serde::de::IgnoredAny>,
    unk_token: Option<String>,
    unk_id: Option<i32>,
}

impl Tokenizer {
    pub(crate) fn parse(json: &[u8]) -> Result<Self, Box<dyn std::error::Error>> {
        let File { normalizer, post_processor, model } = serde_json::from_slice(json)?;
        let vocab = model.vocab.get();
        let pieces = match (model.merges, model.unk_token, model.unk_id) {
            (None, Some(unknown), _) if normalizer["type"] == "BertNormalizer" => {
                Pieces::WordPiece(WordPiece::new(
                    serde_json::from_str(vocab)?,
                    &unknown,
                    &normalizer,
                )?)
            }
            (None, None, Some(unknown)) => {
                Pieces::Unigram(Unigram::new(serde_json::from_str(vocab)?, unknown))
            }
            _ => return Err("only WordPiece and Unigram tokenizers are supported".into()),
        };
        let (before, after) = special_tokens(&post_processor).unwrap_or_default();
        Ok(Self { pieces, before, after })
    }

    /// The ids of `text` between the special tokens, cut to `max` in all.
    pub(crate) fn encode(&self, text: &str, max: usize) -> Vec<i32> {
        let room = max.saturating_sub(self.after.len());
        // Few tokens are this long, so the rest would be cut anyway.
        let text = &text[..text.floor_char_boundary(max * 32)];
        let mut ids = self.before.clone();
        match &self.pieces {
            Pieces::WordPiece(pieces) => pieces.encode(text, &mut ids),
            Pieces::Unigram(pieces) => pieces.encode(text, &mut ids),
        }
        ids.truncate(room);
        ids.extend(&self.after);
        ids
    }
}

fn special_tokens(processor: &Value) -> Option<(Vec<i32>, Vec<i32>)> {
    let id = |value: &Value| i32::try_from(value.as_i64()?).ok();
    let Some(template) = processor["single"].as_array() else {
        return Some((vec![id(&processor["cls"][1])?], vec![id(&processor["sep"][1])?]));
    };
    let ids = |items: &[Value]| {
        let names = items.iter().filter_map(|item| item["SpecialToken"]["id"].as_str());
        names.filter_map(|name| id(&processor["special_tokens"][name]["ids"][0])).collect()
    };
    let text = template.iter().position(|item| item["Sequence"].is_object())?;
    Some((ids(&template[..text]), ids(&template[text..])))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(file: &Value) -> Tokenizer {
        Tokenizer::parse(file.to_string().as_bytes()).unwrap()
    }

    #[test]
    fn wordpiece_takes_the_longest_pieces_of_each_word() {
        let tokenizer = parse(&json!({
            "normalizer": {"type": "BertNormalizer", "lowercase": true, "strip_accents": null},
            "post_processor": {"cls": ["[CLS]", 8], "sep": ["[SEP]", 9]},
            "model": {"unk_token": "[UNK]", "vocab":
                {"[UNK]": 0, "glaze": 1, "gla": 2, "##s": 3, "##ze": 4, "?": 5, "窯": 6}},
        }));
        assert_eq!(
            tokenizer.encode("GLAZÉS?\tgla\u{200b}ze窯glazex", 99),
            [8, 1, 3, 5, 1, 6, 0, 9]
        );
        assert_eq!(tokenizer.encode("glazes glazes", 4), [8, 1, 3, 9]);
        assert_eq!(tokenizer.encode("", 4), [8, 9]);
    }

    #[test]
    fn unigram_takes_the_likeliest_pieces() {
        let tokenizer = parse(&json!({"model": {"unk_id": 0, "vocab":
            [["<unk>", 0.0], ["▁", -1.0], ["▁ab", -9.0], ["▁a", -2.0], ["b", -2.0], ["▁b", -1.0]]}}));
        assert_eq!(tokenizer.encode("ab  ｂ ??b", 99), [3, 4, 5, 1, 0, 4]);
    }

    #[test]
    fn another_kind_is_refused() {
        let file = json!({"model": {"vocab": {"a": 0}, "merges": []}}).to_string();
        assert!(Tokenizer::parse(file.as_bytes()).is_err_and(|it| it.to_string().contains("only")));
    }
}
