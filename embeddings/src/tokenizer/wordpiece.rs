//! BERT's tokenizer: split at spaces and punctuation, then take the longest known pieces.

use foldhash::HashMap;
use serde_json::Value;
use unicode_categories::UnicodeCategories;
use unicode_normalization::UnicodeNormalization;

/// A word with more characters is unknown, as in BERT.
const LONGEST_WORD: usize = 100;

pub(super) struct WordPiece {
    /// A piece that continues a word starts with `##`.
    ids: HashMap<Box<str>, i32>,
    unknown: i32,
    lowercase: bool,
    strip_accents: bool,
    split_han: bool,
}

impl WordPiece {
    pub(super) fn new(
        ids: HashMap<Box<str>, i32>,
        unknown: &str,
        normalizer: &Value,
    ) -> Result<Self, &'static str> {
        let lowercase = normalizer["lowercase"].as_bool().unwrap_or(true);
        Ok(Self {
            unknown: *ids.get(unknown).ok_or("its unknown token is not in its vocabulary")?,
            ids,
            lowercase,
            strip_accents: normalizer["strip_accents"].as_bool().unwrap_or(lowercase),
            split_han: normalizer["handle_chinese_chars"].as_bool().unwrap_or(true),
        })
    }

    pub(super) fn encode(&self, text: &str, ids: &mut Vec<i32>) {
        for word in self.normalize(text).split_whitespace() {
            let start = ids.len();
            if word.chars().count() > LONGEST_WORD || self.push_pieces(word, ids).is_none() {
                ids.truncate(start);
                ids.push(self.unknown);
            }
        }
    }

    /// The text with a space around everything that is a word of its own.
    fn normalize(&self, text: &str) -> String {
        let is_noise =
            |c: char| c == '\u{fffd}' || (c.is_other() && !matches!(c, '\t' | '\n' | '\r'));
        let clean = text.chars().filter(|c| !is_noise(*c));
        let plain: String = match self.strip_accents {
            true => clean.nfd().filter(|c| !c.is_mark_nonspacing()).collect(),
            false => clean.collect(),
        };
        let mut normal = String::with_capacity(2 * plain.len());
        for c in plain.chars() {
            if c.is_ascii_punctuation() || c.is_punctuation() || (self.split_han && is_han(c)) {
                normal.extend([' ', c, ' ']);
            } else if self.lowercase {
                normal.extend(c.to_lowercase());
            } else {
                normal.push(c);
            }
        }
        normal
    }

    /// `None` if a part of the word matches no piece.
    fn push_pieces(&self, word: &str, ids: &mut Vec<i32>) -> Option<()> {
        let (mut rest, mut mark) = (word, "");
        while !rest.is_empty() {
            let mut piece = [mark, rest].concat();
            while !self.ids.contains_key(piece.as_str()) {
                piece.pop();
                if piece.len() <= mark.len() {
                    return None;
                }
            }
            ids.push(self.ids[piece.as_str()]);
            (rest, mark) = (&rest[piece.len() - mark.len()..], "##");
        }
        Some(())
    }
}

fn is_han(c: char) -> bool {
    matches!(u32::from(c),
        0x3400..=0x4DBF | 0x4E00..=0x9FFF | 0xF900..=0xFAFF | 0x20000..=0x2A6DF
        | 0x2A700..=0x2CEAF | 0x2F800..=0x2FA1F)
}
