//! The weights of a file, for a whole issue.

use super::features::FileFeatures;

pub(super) const WEIGHTS: FileFeatures = FileFeatures {
    text: 0.422,            // fitted, at least 0
    text_title: 0.993,      // fitted, at least 0
    text_prose: 0.0,        // fitted, at least 0
    symbols: 0.946,         // fitted, at least 0
    symbols_title: 0.418,   // fitted, at least 0
    path: 0.747,            // fitted, at least 0
    path_title: 0.588,      // fitted, at least 0
    unit: 0.637,            // fitted, at least 0
    unit_title: 0.508,      // fitted, at least 0
    unit_prose: 0.741,      // fitted, at least 0
    next_units: 1.111,      // fitted, at least 0
    unit_name: 0.349,       // fitted, at least 0
    unit_name_title: 0.433, // fitted, at least 0
    name_in_title: 0.394,   // fitted, at least 0
    name_in_text: 0.417,    // fitted, at least 0
    covers: 0.784,          // fitted, at least 0
    named_in_title: 0.601,  // fitted, at least 0
    named_in_body: 0.58,    // fitted, at least 0
    path_given: 1.229,      // fitted, at least 0
    linked: 1.011,          // fitted, at least 0
    defines_title: 0.0,     // fitted, at least 0
    defines_body: 0.0,      // fitted, at least 0
    defines_member: 0.476,  // fitted, at least 0
    defines_all: 5.0,       // chosen
    identifiers: 0.706,     // fitted, at least 0
    quote: 0.105,           // fitted, at least 0
    message: 0.754,         // fitted, at least 0
    frame: 0.754,           // fitted, at least 0
    in_trace: 0.78,         // fitted, at least 0
    commit: 0.895,          // fitted, at least 0
    commit_title: 0.935,    // fitted, at least 0
    votes: 0.343,           // fitted, at least 0
    votes_title: 0.498,     // fitted, at least 0
    with_tests: 0.881,      // fitted, at least 0
    changes: -0.412,        // fitted
    recent: 0.445,          // fitted, at least 0
    named_by: -0.03,        // fitted
    length: 0.021,          // fitted
    is_declaration: -0.925, // fitted
    is_test: -1.5,          // chosen
    is_example: -3.0,       // chosen
    is_vendored: -3.0,      // chosen
    is_document: -3.5,      // chosen
    is_config: -2.5,        // chosen
    unit_strength: 1.504,   // fitted, at least 0
    no_history: 1.902,      // fitted
    bias: -0.744,           // fitted
};
