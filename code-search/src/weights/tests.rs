//! The weights of a test, for a report.

use super::features::RelatedFeatures;

pub(super) const WEIGHTS: RelatedFeatures = RelatedFeatures {
    together: 0.466,         // fitted, at least 0
    together_share: 0.982,   // fitted, at least 0
    together_lately: 0.729,  // fitted, at least 0
    together_alone: 0.582,   // fitted, at least 0
    together_back: 0.946,    // fitted, at least 0
    same_name: 0.0,          // fitted, at least 0
    like_name: 1.136,        // fitted, at least 0
    like_folder: 0.145,      // fitted, at least 0
    same_folder: 0.106,      // fitted
    names_it: 0.889,         // fitted, at least 0
    uses: 0.482,             // fitted, at least 0
    is_named: 0.0,           // chosen
    text: 2.844,             // fitted, at least 0
    text_title: 2.491,       // fitted, at least 0
    path_title: 2.496,       // fitted, at least 0
    votes: 0.959,            // fitted, at least 0
    identifiers: 0.723,      // fitted, at least 0
    named: 1.357,            // fitted, at least 0
    length: 0.42,            // fitted
    changes: -0.105,         // fitted
    recent: 0.467,           // fitted
    is_named_as_test: 0.632, // fitted
    is_aside: 0.136,         // fitted
    is_code: 0.397,          // fitted
    bias: -0.466,            // fitted
};
