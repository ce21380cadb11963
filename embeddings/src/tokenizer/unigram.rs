//! SentencePiece's tokenizer: the likeliest way to split each word, found by Viterbi's algorithm.

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

/// How much less likely an unknown character is than the rarest piece, as in SentencePiece.
const UNKNOWN_PENALTY: f64 = 10.0;

pub(super) struct Unigram {
    /// Each piece's id and log probability. One that starts a word starts with `▁`.
    pieces: HashMap<Box<str>, (i32, f64)>,
    unknown: (i32, f64),
    /// In bytes.
    longest: usize,
}

/// The best split of a word up to some byte.
#[derive(Clone, Copy)]
struct Best {
    score: f64,
    last_start: usize,
    last_id: i32,
}

impl Unigram {
    pub(super) fn new(vocab: Vec<(Box<str>, f64)>, unknown: i32) -> Self {
        let rarest = vocab.iter().map(|(_, score)| *score).fold(0.0, f64::min);
        let longest =
            vocab.iter().map(|(piece, _)| piece.len()).fold(char::MAX.len_utf8(), usize::max);
        let pieces = vocab.into_iter().zip(0..).map(|((piece, score), id)| (piece, (id, score)));
        Self { pieces: pieces.collect(), unknown: (unknown, rarest - UNKNOWN_PENALTY), longest }
    }

    pub(super) fn encode(&self, text: &str, ids: &mut Vec<i32>) {
        // SentencePiece's own table is NFKC, with invisible characters taken for spaces.
        let text: String = text.nfkc().collect();
        let is_space = |c: char| {
            c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}'..='\u{200f}' | '\u{feff}')
        };
        for word in text.split(is_space).filter(|word| !word.is_empty()) {
            self.push_pieces(&format!("▁{word}"), ids);
        }
    }

    fn push_pieces(&self, word: &str, ids: &mut Vec<i32>) {
        let unreached = Best { score: f64::NEG_INFINITY, last_start: 0, last_id: self.unknown.0 };
        let mut best = vec![unreached; word.len() + 1];
        best[0].score = 0.0;
        for (start, first) in word.char_indices() {
            let ends = start + 1..=word.len().min(start + self.longest);
            for end in ends.filter(|end| word.is_char_boundary(*end)) {
                let unknown = (end == start + first.len_utf8()).then_some(&self.unknown);
                if let Some(&(last_id, score)) = self.pieces.get(&word[start..end]).or(unknown)
                    && best[start].score + score > best[end].score
                {
                    best[end] =
                        Best { score: best[start].score + score, last_start: start, last_id };
                }
            }
        }
        let (mut end, mut backward) = (word.len(), Vec::new());
        while end > 0 {
            backward.push(best[end].last_id);
            end = best[end].last_start;
        }
        backward.dedup_by(|a, b| a == b && *a == self.unknown.0);
        ids.extend(backward.iter().rev());
    }
}
