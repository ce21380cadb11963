//! The weights of a test, for files that have changed. There is no report.

use super::features::RelatedFeatures;

pub(super) const WEIGHTS: RelatedFeatures = RelatedFeatures {
    together: 0.716,         // fitted, at least 0
    together_share: 1.216,   // fitted, at least 0
    together_lately: 1.348,  // fitted, at least 0
    together_alone: 0.841,   // fitted, at least 0
    together_back: 0.992,    // fitted, at least 0
    same_name: 0.785,        // fitted, at least 0
    like_name: 1.958,        // fitted, at least 0
    like_folder: 1.064,      // fitted, at least 0
    same_folder: -0.32,      // fitted
    names_it: 2.088,         // fitted, at least 0
    uses: 1.637,             // fitted, at least 0
    is_named: 0.0,           // fitted, at least 0
    text: 0.0,               // chosen
    text_title: 0.0,         // chosen
    path_title: 0.0,         // chosen
    votes: 0.0,              // chosen
    identifiers: 0.0,        // chosen
    named: 0.0,              // chosen
    length: 0.366,           // fitted
    changes: -0.358,         // fitted
    recent: 0.69,            // fitted
    is_named_as_test: 0.521, // fitted
    is_aside: 0.063,         // fitted
    is_code: 0.661,          // fitted
    bias: -0.4,              // fitted
};
