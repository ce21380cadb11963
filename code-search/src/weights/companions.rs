//! The weights of a file that changes with others. There is no report.

use super::features::RelatedFeatures;

pub(super) const WEIGHTS: RelatedFeatures = RelatedFeatures {
    together: 0.0,         // fitted, at least 0
    together_share: 2.141, // fitted, at least 0
    together_lately: 1.11, // fitted, at least 0
    together_alone: 1.491, // fitted, at least 0
    together_back: 0.0,    // fitted, at least 0
    same_name: 0.762,      // fitted, at least 0
    like_name: 0.626,      // fitted, at least 0
    like_folder: 0.652,    // fitted, at least 0
    same_folder: 0.386,    // fitted
    names_it: 1.527,       // fitted, at least 0
    uses: 0.968,           // fitted, at least 0
    is_named: 0.293,       // fitted, at least 0
    text: 0.0,             // chosen
    text_title: 0.0,       // chosen
    path_title: 0.0,       // chosen
    votes: 0.0,            // chosen
    identifiers: 0.0,      // chosen
    named: 0.0,            // chosen
    length: 0.259,         // fitted
    changes: -0.368,       // fitted
    recent: 0.318,         // fitted
    is_named_as_test: 0.0, // chosen
    is_aside: -0.9,        // fitted
    is_code: 1.438,        // fitted
    bias: -0.685,          // fitted
};
