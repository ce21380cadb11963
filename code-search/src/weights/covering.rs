//! The weights of a test, for files that have changed. There is no report.

use super::features::RelatedFeatures;

pub(super) const WEIGHTS: RelatedFeatures = RelatedFeatures {
    together: 0.712,         // fitted, at least 0
    together_share: 1.223,   // fitted, at least 0
    together_lately: 1.349,  // fitted, at least 0
    together_alone: 0.846,   // fitted, at least 0
    together_back: 0.98,     // fitted, at least 0
    same_name: 0.775,        // fitted, at least 0
    like_name: 1.945,        // fitted, at least 0
    like_folder: 1.068,      // fitted, at least 0
    same_folder: -0.314,     // fitted
    names_it: 2.084,         // fitted, at least 0
    uses: 1.637,             // fitted, at least 0
    is_named: 0.0,           // fitted, at least 0
    text: 0.0,               // chosen
    text_title: 0.0,         // chosen
    path_title: 0.0,         // chosen
    votes: 0.0,              // chosen
    identifiers: 0.0,        // chosen
    named: 0.0,              // chosen
    length: 0.361,           // fitted
    changes: -0.349,         // fitted
    recent: 0.674,           // fitted
    is_named_as_test: 0.543, // fitted
    is_aside: 0.098,         // fitted
    is_code: 0.838,          // fitted
    bias: -0.416,            // fitted
};
