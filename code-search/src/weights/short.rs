//! The weights of a file, for a title or a few words.
//!
//! A bare trace or link has few words too. No title holds one, so those weights are chosen.

use super::features::FileFeatures;

pub(super) const WEIGHTS: FileFeatures = FileFeatures {
    text: 0.361,            // fitted, at least 0
    text_title: 0.784,      // fitted, at least 0
    text_prose: 0.353,      // fitted, at least 0
    symbols: 0.583,         // fitted, at least 0
    symbols_title: 0.481,   // fitted, at least 0
    path: 0.492,            // fitted, at least 0
    path_title: 0.558,      // fitted, at least 0
    unit: 0.423,            // fitted, at least 0
    unit_title: 0.687,      // fitted, at least 0
    unit_prose: 0.363,      // fitted, at least 0
    next_units: 0.684,      // fitted, at least 0
    unit_name: 0.329,       // fitted, at least 0
    unit_name_title: 0.328, // fitted, at least 0
    name_in_title: 0.21,    // fitted, at least 0
    name_in_text: 0.483,    // fitted, at least 0
    covers: 1.611,          // fitted, at least 0
    named_in_title: 0.283,  // fitted, at least 0
    named_in_body: 0.418,   // fitted, at least 0
    path_given: 0.416,      // fitted, at least 0
    linked: 1.0,            // chosen
    defines_title: 0.688,   // fitted, at least 0
    defines_body: 0.383,    // fitted, at least 0
    defines_member: 0.473,  // fitted, at least 0
    defines_all: 5.0,       // chosen
    identifiers: 0.865,     // fitted, at least 0
    quote: 0.465,           // fitted, at least 0
    message: 0.41,          // fitted, at least 0
    frame: 3.0,             // chosen
    in_trace: 1.0,          // chosen
    commit: 0.622,          // fitted, at least 0
    commit_title: 0.604,    // fitted, at least 0
    votes: 0.528,           // fitted, at least 0
    votes_title: 0.545,     // fitted, at least 0
    with_tests: 0.725,      // fitted, at least 0
    changes: -0.472,        // fitted
    recent: 0.614,          // fitted, at least 0
    named_by: -0.454,       // fitted
    length: 0.182,          // fitted
    is_declaration: -1.282, // fitted
    is_test: -1.5,          // chosen
    is_example: -3.0,       // chosen
    is_vendored: -3.0,      // chosen
    is_document: -3.5,      // chosen
    is_config: -2.5,        // chosen
    unit_strength: 1.182,   // fitted, at least 0
    no_history: 1.505,      // fitted
    bias: -0.571,           // fitted
};
