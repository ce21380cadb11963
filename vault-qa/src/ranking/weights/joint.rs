//! The weights for words joined with a retriever.

use super::{AnswerFeatures, PageFeatures, Weights};

pub(super) const WEIGHTS: Weights = Weights {
    page: PageFeatures {
        bm25: 0.5,              // chosen
        frequency: 10.2,        // chosen
        sentence: 5.9,          // chosen
        phrases: 2.9,           // chosen
        title: 2.5,             // chosen
        title_length: -1.3,     // chosen
        heading: 4.0,           // chosen
        signpost: -3.0,         // chosen: no labelled answer is in one
        preferred: 1.0,         // chosen: no labelled set has such pages
        retrieved: 4.0,         // chosen
        retrieved_opening: 0.0, // chosen
        retrieved_rank: 1.0,    // chosen
    },
    answer: AnswerFeatures {
        bias: -1.6,            // chosen
        odds: 0.71,            // chosen
        margin: 1.76,          // chosen
        retrieved_margin: 0.0, // chosen
        information: 1.38,     // chosen
        missing: -2.1,         // chosen
        name_off_page: -0.53,  // chosen
        no_number: -0.55,      // chosen
    },
};
