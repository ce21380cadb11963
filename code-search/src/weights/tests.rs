//! The weights of a test, for a report.

use super::features::RelatedFeatures;

pub(super) const WEIGHTS: RelatedFeatures = RelatedFeatures {
    together: 0.485,         // fitted, at least 0
    together_share: 0.96,    // fitted, at least 0
    together_lately: 0.762,  // fitted, at least 0
    together_alone: 0.543,   // fitted, at least 0
    together_back: 0.849,    // fitted, at least 0
    same_name: 0.042,        // fitted, at least 0
    like_name: 1.091,        // fitted, at least 0
    like_folder: 0.097,      // fitted, at least 0
    same_folder: 0.039,      // fitted
    names_it: 0.948,         // fitted, at least 0
    uses: 0.527,             // fitted, at least 0
    is_named: 0.0,           // chosen
    text: 2.635,             // fitted, at least 0
    text_title: 2.384,       // fitted, at least 0
    path_title: 2.368,       // fitted, at least 0
    votes: 1.054,            // fitted, at least 0
    identifiers: 0.808,      // fitted, at least 0
    named: 1.392,            // fitted, at least 0
    length: 0.409,           // fitted
    changes: -0.147,         // fitted
    recent: 0.458,           // fitted
    is_named_as_test: 0.576, // fitted
    is_aside: -0.162,        // fitted
    is_code: -0.233,         // fitted
    bias: -0.308,            // fitted
};
