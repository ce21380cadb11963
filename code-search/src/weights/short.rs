//! The weights of a file, for a title or a few words.

use super::features::FileFeatures;

pub(super) const WEIGHTS: FileFeatures = FileFeatures {
    text: 1.5,            // fitted, at least 0
    text_title: 1.0,      // fitted, at least 0
    text_prose: 1.0,      // fitted, at least 0
    symbols: 0.8,         // fitted, at least 0
    symbols_title: 0.5,   // fitted, at least 0
    path: 1.0,            // fitted, at least 0
    path_title: 1.0,      // fitted, at least 0
    unit: 1.5,            // fitted, at least 0
    unit_title: 1.0,      // fitted, at least 0
    unit_prose: 1.5,      // fitted, at least 0
    next_units: 0.5,      // fitted, at least 0
    unit_name: 0.5,       // fitted, at least 0
    unit_name_title: 0.5, // fitted, at least 0
    name_in_title: 1.0,   // fitted, at least 0
    name_in_text: 0.5,    // fitted, at least 0
    named_in_title: 1.0,  // fitted, at least 0
    named_in_body: 1.5,   // fitted, at least 0
    path_given: 1.0,      // fitted, at least 0
    defines_title: 0.5,   // fitted, at least 0
    defines_body: 1.0,    // fitted, at least 0
    defines_member: 1.0,  // fitted, at least 0
    defines_all: 5.0,     // chosen
    identifiers: 1.5,     // fitted, at least 0
    quote: 0.5,           // fitted, at least 0
    message: 0.5,         // fitted, at least 0
    frame: 3.0,           // fitted, at least 0
    commit: 0.5,          // fitted, at least 0
    commit_title: 0.5,    // fitted, at least 0
    votes: 0.5,           // fitted, at least 0
    votes_title: 0.5,     // fitted, at least 0
    with_tests: 0.5,      // fitted, at least 0
    like_tests: 0.5,      // fitted, at least 0
    changes: 0.0,         // fitted
    recent: 0.4,          // fitted, at least 0
    busy_folder: 1.0,     // fitted, at least 0
    named_by: 0.0,        // fitted
    length: 0.4,          // fitted
    is_declaration: 0.0,  // fitted
    is_test: -1.5,        // chosen
    is_example: -3.0,     // chosen
    is_vendored: -3.0,    // chosen
    is_document: -3.5,    // chosen
    is_config: -2.5,      // chosen
    known: 1.0,           // fitted, at least 0
    strength: 1.0,        // fitted, at least 0
    no_history: 0.0,      // fitted
    bias: -10.0,          // fitted
};
