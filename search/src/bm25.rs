/// The parameters of Okapi BM25, and its two halves: a term's rarity, and its weight in a document.
///
/// The usual factor `k1 + 1` is left out. It changes no order, and without it a term gives at most its idf.
///
/// ```
/// use orienteer_search::Bm25;
///
/// // A term that 3 of 100 documents hold, twice in one of 80 words where the mean is 120.
/// let score = Bm25::idf(3.0, 100.0) * Bm25::USUAL.score(2.0, 80.0, 120.0);
/// assert!((score - 2.319).abs() < 1e-3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(clippy::exhaustive_structs, reason = "BM25 has two parameters")]
pub struct Bm25 {
    /// How many mentions give half of the most that a term can give, in a document of mean length.
    pub k1: f32,
    /// How far a long document is discounted, from 0 to 1.
    pub b: f32,
}

impl Bm25 {
    /// The values that search engines start from.
    pub const USUAL: Self = Self { k1: 1.2, b: 0.75 };

    /// The rarity of a term that `holders` of the `documents` hold. It is always above 0.
    #[inline]
    pub fn idf(holders: f32, documents: f32) -> f32 {
        (((documents - holders).max(0.0) + 0.5) / (holders + 0.5)).ln_1p()
    }

    /// What a document's counts are divided by for its length: 1 at the `mean`, which must be above 0.
    #[inline]
    pub(crate) fn length_norm(self, length: f32, mean: f32) -> f32 {
        1.0 - self.b + self.b * length / mean
    }

    /// The count that scores one half in a document of this length. It is the same for every term.
    #[inline]
    pub fn half(self, length: f32, mean: f32) -> f32 {
        self.k1 * self.length_norm(length, mean)
    }

    /// The weight, from 0 to 1, of `count` mentions in a document with this [`half`](Self::half).
    #[inline]
    pub fn saturate(count: f32, half: f32) -> f32 {
        count / (count + half)
    }

    /// The weight, from 0 to 1, of `count` mentions in a document of this length.
    #[inline]
    pub fn score(self, count: f32, length: f32, mean: f32) -> f32 {
        Self::saturate(count, self.half(length, mean))
    }
}
