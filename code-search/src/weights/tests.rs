//! The weights of a test, for a report.

use super::features::RelatedFeatures;

pub(super) const WEIGHTS: RelatedFeatures = RelatedFeatures {
    together: 0.425,         // fitted, at least 0
    together_share: 0.965,   // fitted, at least 0
    together_lately: 0.728,  // fitted, at least 0
    together_alone: 0.558,   // fitted, at least 0
    together_back: 0.949,    // fitted, at least 0
    same_name: 0.0,          // fitted, at least 0
    like_name: 1.158,        // fitted, at least 0
    like_folder: 0.082,      // fitted, at least 0
    same_folder: 0.075,      // fitted
    names_it: 0.909,         // fitted, at least 0
    uses: 0.52,              // fitted, at least 0
    is_named: 0.0,           // chosen
    text: 2.971,             // fitted, at least 0
    text_title: 2.384,       // fitted, at least 0
    path_title: 2.476,       // fitted, at least 0
    votes: 0.963,            // fitted, at least 0
    identifiers: 0.728,      // fitted, at least 0
    named: 1.322,            // fitted, at least 0
    length: 0.429,           // fitted
    changes: -0.114,         // fitted
    recent: 0.474,           // fitted
    is_named_as_test: 0.659, // fitted
    is_aside: 0.164,         // fitted
    is_code: 0.388,          // fitted
    bias: -0.47,             // fitted
};
