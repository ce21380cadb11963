//! The weights for words alone. `cargo xtask fit qa` writes the fitted ones.

use super::{AnswerFeatures, PageFeatures, Weights};

pub(super) const WEIGHTS: Weights = Weights {
    page: PageFeatures {
        bm25: 1.235,          // fitted, at least 0
        frequency: 9.765,     // fitted, at least 0
        sentence: 6.026,      // fitted, at least 0
        phrases: 2.493,       // fitted, at least 0
        title: 2.719,         // fitted, at least 0
        title_length: -1.289, // fitted
        heading: 3.396,       // fitted, at least 0
        signpost: -3.0,       // chosen: no labelled answer is in one
        preferred: 1.0,       // chosen: no labelled set has such pages
        retrieved: 0.0,       // chosen
    },
    answer: AnswerFeatures {
        bias: -1.8,            // fitted
        odds: 0.772,           // fitted, at least 0
        margin: 0.688,         // fitted, at least 0
        information: 1.62,     // fitted, at least 0
        missing: -2.358,       // fitted
        name_off_page: -0.446, // fitted
        no_number: -0.805,     // fitted
    },
};
