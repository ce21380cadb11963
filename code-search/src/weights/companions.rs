//! The weights of a file that changes with others. There is no report.

use super::features::RelatedFeatures;

pub(super) const WEIGHTS: RelatedFeatures = RelatedFeatures {
    together: 0.0,          // fitted, at least 0
    together_share: 2.109,  // fitted, at least 0
    together_lately: 1.108, // fitted, at least 0
    together_alone: 1.449,  // fitted, at least 0
    together_back: 0.0,     // fitted, at least 0
    same_name: 0.766,       // fitted, at least 0
    like_name: 0.662,       // fitted, at least 0
    like_folder: 0.738,     // fitted, at least 0
    same_folder: 0.354,     // fitted
    names_it: 1.545,        // fitted, at least 0
    uses: 0.943,            // fitted, at least 0
    is_named: 0.276,        // fitted, at least 0
    text: 0.0,              // chosen
    text_title: 0.0,        // chosen
    path_title: 0.0,        // chosen
    votes: 0.0,             // chosen
    identifiers: 0.0,       // chosen
    named: 0.0,             // chosen
    length: 0.262,          // fitted
    changes: -0.315,        // fitted
    recent: 0.273,          // fitted
    is_named_as_test: 0.0,  // chosen
    is_aside: -0.778,       // fitted
    is_code: 1.752,         // fitted
    bias: -0.726,           // fitted
};
