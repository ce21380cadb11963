//! The weights of a file, for a whole issue.

use super::features::FileFeatures;

pub(super) const WEIGHTS: FileFeatures = FileFeatures {
    text: 0.518,            // fitted, at least 0
    text_title: 0.828,      // fitted, at least 0
    text_prose: 0.0,        // fitted, at least 0
    symbols: 0.934,         // fitted, at least 0
    symbols_title: 0.365,   // fitted, at least 0
    path: 0.928,            // fitted, at least 0
    path_title: 0.472,      // fitted, at least 0
    unit: 0.698,            // fitted, at least 0
    unit_title: 0.396,      // fitted, at least 0
    unit_prose: 0.713,      // fitted, at least 0
    next_units: 1.068,      // fitted, at least 0
    unit_name: 0.382,       // fitted, at least 0
    unit_name_title: 0.403, // fitted, at least 0
    name_in_title: 0.321,   // fitted, at least 0
    name_in_text: 0.455,    // fitted, at least 0
    covers: 0.935,          // fitted, at least 0
    named_in_title: 0.534,  // fitted, at least 0
    named_in_body: 0.632,   // fitted, at least 0
    path_given: 1.157,      // fitted, at least 0
    linked: 0.987,          // fitted, at least 0
    defines_title: 0.0,     // fitted, at least 0
    defines_body: 0.0,      // fitted, at least 0
    defines_member: 0.468,  // fitted, at least 0
    defines_all: 5.0,       // chosen
    identifiers: 0.734,     // fitted, at least 0
    quote: 0.119,           // fitted, at least 0
    message: 0.776,         // fitted, at least 0
    frame: 0.801,           // fitted, at least 0
    in_trace: 0.777,        // fitted, at least 0
    commit: 0.854,          // fitted, at least 0
    commit_title: 0.805,    // fitted, at least 0
    votes: 0.456,           // fitted, at least 0
    votes_title: 0.42,      // fitted, at least 0
    with_tests: 0.923,      // fitted, at least 0
    changes: -0.416,        // fitted
    recent: 0.422,          // fitted, at least 0
    named_by: -0.065,       // fitted
    length: 0.041,          // fitted
    is_declaration: -0.935, // fitted
    is_test: -1.5,          // chosen
    is_example: -3.0,       // chosen
    is_vendored: -3.0,      // chosen
    is_document: -3.5,      // chosen
    is_config: -2.5,        // chosen
    unit_strength: 1.47,    // fitted, at least 0
    no_history: 1.783,      // fitted
    bias: -0.72,            // fitted
};
