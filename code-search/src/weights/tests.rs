//! The weights of a test, for a report.

use super::features::RelatedFeatures;

pub(super) const WEIGHTS: RelatedFeatures = RelatedFeatures {
    together: 0.3,         // fitted, at least 0
    together_share: 2.0,   // fitted, at least 0
    together_lately: 1.0,  // fitted, at least 0
    together_alone: 1.0,   // fitted, at least 0
    together_back: 1.0,    // fitted, at least 0
    same_name: 3.0,        // fitted, at least 0
    like_name: 1.0,        // fitted, at least 0
    like_folder: 1.0,      // fitted, at least 0
    same_folder: 0.0,      // fitted
    names_it: 1.0,         // fitted, at least 0
    uses: 1.0,             // fitted, at least 0
    is_named: 0.0,         // chosen
    text: 2.0,             // fitted, at least 0
    text_title: 2.0,       // fitted, at least 0
    path_title: 1.0,       // fitted, at least 0
    votes: 1.0,            // fitted, at least 0
    identifiers: 1.0,      // fitted, at least 0
    named: 1.0,            // fitted, at least 0
    length: 0.2,           // fitted
    changes: 0.0,          // fitted
    recent: 0.3,           // fitted
    is_named_as_test: 1.0, // fitted
    is_aside: -1.0,        // fitted
    is_code: 1.0,          // fitted
    bias: -8.0,            // fitted
};
