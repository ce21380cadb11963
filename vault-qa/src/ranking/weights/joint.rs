//! The weights for words joined with a retriever.
//!
//! They are chosen: those of an earlier fit for words alone, and round numbers for the retriever. Few
//! labelled sets have been embedded, and fits on those answered half as many of ray's questions. To fit
//! a weight, mark it `fitted` and run `cargo xtask fit qa --model`.

use super::{AnswerFeatures, PageFeatures, Weights};

pub(super) const WEIGHTS: Weights = Weights {
    page: PageFeatures {
        bm25: 1.182,            // chosen
        frequency: 9.714,       // chosen
        sentence: 5.981,        // chosen
        phrases: 2.513,         // chosen
        title: 2.622,           // chosen
        title_length: -1.243,   // chosen
        heading: 3.977,         // chosen
        signpost: -3.0,         // chosen: no labelled answer is in one
        preferred: 1.0,         // chosen: no labelled set has such pages
        retrieved: 4.0,         // chosen
        retrieved_opening: 0.0, // chosen
        retrieved_rank: 1.0,    // chosen
    },
    answer: AnswerFeatures {
        bias: -1.731,          // chosen
        odds: 0.746,           // chosen
        margin: 1.004,         // chosen
        retrieved_margin: 0.0, // chosen
        information: 1.579,    // chosen
        missing: -2.49,        // chosen
        name_off_page: -0.503, // chosen
        no_number: -0.698,     // chosen
    },
};
