//! The weights of a file, for a title or a few words.
//!
//! A bare trace or link has few words too. No title holds one, so those weights are chosen.

use super::features::FileFeatures;

pub(super) const WEIGHTS: FileFeatures = FileFeatures {
    text: 0.471,            // fitted, at least 0
    text_title: 1.037,      // fitted, at least 0
    text_prose: 0.466,      // fitted, at least 0
    symbols: 0.628,         // fitted, at least 0
    symbols_title: 0.507,   // fitted, at least 0
    path: 0.63,             // fitted, at least 0
    path_title: 0.673,      // fitted, at least 0
    unit: 0.522,            // fitted, at least 0
    unit_title: 0.795,      // fitted, at least 0
    unit_prose: 0.468,      // fitted, at least 0
    next_units: 0.665,      // fitted, at least 0
    unit_name: 0.316,       // fitted, at least 0
    unit_name_title: 0.298, // fitted, at least 0
    name_in_title: 0.155,   // fitted, at least 0
    name_in_text: 0.431,    // fitted, at least 0
    covers: 1.369,          // fitted, at least 0
    named_in_title: 0.279,  // fitted, at least 0
    named_in_body: 0.424,   // fitted, at least 0
    path_given: 0.419,      // fitted, at least 0
    linked: 1.0,            // chosen
    defines_title: 0.62,    // fitted, at least 0
    defines_body: 0.367,    // fitted, at least 0
    defines_member: 0.487,  // fitted, at least 0
    defines_all: 5.0,       // chosen
    identifiers: 0.714,     // fitted, at least 0
    quote: 0.415,           // fitted, at least 0
    message: 0.375,         // fitted, at least 0
    frame: 3.0,             // chosen
    in_trace: 1.0,          // chosen
    commit: 0.742,          // fitted, at least 0
    commit_title: 0.687,    // fitted, at least 0
    votes: 0.414,           // fitted, at least 0
    votes_title: 0.38,      // fitted, at least 0
    with_tests: 0.564,      // fitted, at least 0
    changes: -0.316,        // fitted
    recent: 0.616,          // fitted, at least 0
    named_by: -0.199,       // fitted
    length: 0.146,          // fitted
    is_declaration: -1.243, // fitted
    is_test: -1.5,          // chosen
    is_example: -3.0,       // chosen
    is_vendored: -3.0,      // chosen
    is_document: -3.5,      // chosen
    is_config: -2.5,        // chosen
    unit_strength: 2.152,   // fitted, at least 0
    no_history: 2.117,      // fitted
    bias: -0.724,           // fitted
};
