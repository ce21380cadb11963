//! The weights for words joined with a retriever.
//!
//! They are chosen: those for words alone, and a round number for the retriever. Fitting them all did
//! worse on real users' questions. To fit one, mark it `fitted` and run `cargo xtask fit qa --model`.

use super::{AnswerFeatures, PageFeatures, Weights};

pub(super) const WEIGHTS: Weights = Weights {
    page: PageFeatures {
        bm25: 1.235,          // chosen
        frequency: 9.765,     // chosen
        sentence: 6.026,      // chosen
        phrases: 2.493,       // chosen
        title: 2.719,         // chosen
        title_length: -1.289, // chosen
        heading: 3.396,       // chosen
        signpost: -3.0,       // chosen: no labelled answer is in one
        preferred: 1.0,       // chosen: no labelled set has such pages
        retrieved: 3.0,       // chosen
    },
    answer: AnswerFeatures {
        bias: -1.8,            // chosen
        odds: 0.772,           // chosen
        margin: 0.688,         // chosen
        information: 1.62,     // chosen
        missing: -2.358,       // chosen
        name_off_page: -0.446, // chosen
        no_number: -0.805,     // chosen
    },
};
