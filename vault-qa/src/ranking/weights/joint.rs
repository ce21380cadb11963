//! The weights for words joined with a retriever. `fit qa --model` writes the fitted ones.

use super::{AnswerFeatures, PageFeatures, Weights};

pub(super) const WEIGHTS: Weights = Weights {
    page: PageFeatures {
        bm25: 1.182,            // fitted, at least 0
        frequency: 9.714,       // fitted, at least 0
        sentence: 5.981,        // fitted, at least 0
        phrases: 2.513,         // fitted, at least 0
        title: 2.622,           // fitted, at least 0
        title_length: -1.243,   // fitted
        heading: 3.977,         // fitted, at least 0
        signpost: -3.0,         // chosen: no labelled answer is in one
        preferred: 1.0,         // chosen: no labelled set has such pages
        retrieved: 4.0,         // fitted, at least 0
        retrieved_opening: 0.0, // fitted, at least 0
        retrieved_rank: 1.0,    // fitted, at least 0
    },
    answer: AnswerFeatures {
        bias: -1.731,          // fitted
        odds: 0.746,           // fitted, at least 0
        margin: 1.004,         // fitted, at least 0
        retrieved_margin: 0.0, // fitted, at least 0
        information: 1.579,    // fitted, at least 0
        missing: -2.49,        // fitted
        name_off_page: -0.503, // fitted
        no_number: -0.698,     // fitted
    },
};
