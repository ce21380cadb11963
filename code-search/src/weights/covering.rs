//! The weights of a test, for files that have changed. There is no report.

use super::features::RelatedFeatures;

pub(super) const WEIGHTS: RelatedFeatures = RelatedFeatures {
    together: 0.787,         // fitted, at least 0
    together_share: 1.143,   // fitted, at least 0
    together_lately: 1.356,  // fitted, at least 0
    together_alone: 0.82,    // fitted, at least 0
    together_back: 0.832,    // fitted, at least 0
    same_name: 0.813,        // fitted, at least 0
    like_name: 1.829,        // fitted, at least 0
    like_folder: 0.819,      // fitted, at least 0
    same_folder: -0.295,     // fitted
    names_it: 2.035,         // fitted, at least 0
    uses: 1.626,             // fitted, at least 0
    is_named: 0.0,           // fitted, at least 0
    text: 0.0,               // chosen
    text_title: 0.0,         // chosen
    path_title: 0.0,         // chosen
    votes: 0.0,              // chosen
    identifiers: 0.0,        // chosen
    named: 0.0,              // chosen
    length: 0.35,            // fitted
    changes: -0.387,         // fitted
    recent: 0.649,           // fitted
    is_named_as_test: 0.326, // fitted
    is_aside: -0.052,        // fitted
    is_code: 0.089,          // fitted
    bias: -0.247,            // fitted
};
