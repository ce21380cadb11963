//! The weights of a file that changes with others. There is no report.

use super::features::RelatedFeatures;

pub(super) const WEIGHTS: RelatedFeatures = RelatedFeatures {
    together: 0.0,          // fitted, at least 0
    together_share: 2.155,  // fitted, at least 0
    together_lately: 1.093, // fitted, at least 0
    together_alone: 1.569,  // fitted, at least 0
    together_back: 0.0,     // fitted, at least 0
    same_name: 0.788,       // fitted, at least 0
    like_name: 0.536,       // fitted, at least 0
    like_folder: 0.544,     // fitted, at least 0
    same_folder: 0.408,     // fitted
    names_it: 1.364,        // fitted, at least 0
    uses: 0.96,             // fitted, at least 0
    is_named: 0.278,        // fitted, at least 0
    text: 0.0,              // chosen
    text_title: 0.0,        // chosen
    path_title: 0.0,        // chosen
    votes: 0.0,             // chosen
    identifiers: 0.0,       // chosen
    named: 0.0,             // chosen
    length: 0.238,          // fitted
    changes: -0.417,        // fitted
    recent: 0.312,          // fitted
    is_named_as_test: 0.0,  // chosen
    is_aside: -1.074,       // fitted
    is_code: 0.279,         // fitted
    bias: -0.543,           // fitted
};
