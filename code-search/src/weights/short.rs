//! The weights of a file, for a title or a few words.
//!
//! A bare trace or link has few words too. No title holds one, so those weights are chosen.

use super::features::FileFeatures;

pub(super) const WEIGHTS: FileFeatures = FileFeatures {
    text: 0.478,            // fitted, at least 0
    text_title: 0.984,      // fitted, at least 0
    text_prose: 0.473,      // fitted, at least 0
    symbols: 0.651,         // fitted, at least 0
    symbols_title: 0.513,   // fitted, at least 0
    path: 0.614,            // fitted, at least 0
    path_title: 0.653,      // fitted, at least 0
    unit: 0.501,            // fitted, at least 0
    unit_title: 0.756,      // fitted, at least 0
    unit_prose: 0.446,      // fitted, at least 0
    next_units: 0.673,      // fitted, at least 0
    unit_name: 0.334,       // fitted, at least 0
    unit_name_title: 0.29,  // fitted, at least 0
    name_in_title: 0.146,   // fitted, at least 0
    name_in_text: 0.44,     // fitted, at least 0
    covers: 1.46,           // fitted, at least 0
    named_in_title: 0.299,  // fitted, at least 0
    named_in_body: 0.424,   // fitted, at least 0
    path_given: 0.436,      // fitted, at least 0
    linked: 1.0,            // chosen
    defines_title: 0.596,   // fitted, at least 0
    defines_body: 0.37,     // fitted, at least 0
    defines_member: 0.493,  // fitted, at least 0
    defines_all: 5.0,       // chosen
    identifiers: 0.717,     // fitted, at least 0
    quote: 0.408,           // fitted, at least 0
    message: 0.372,         // fitted, at least 0
    frame: 3.0,             // chosen
    in_trace: 1.0,          // chosen
    commit: 0.711,          // fitted, at least 0
    commit_title: 0.65,     // fitted, at least 0
    votes: 0.421,           // fitted, at least 0
    votes_title: 0.381,     // fitted, at least 0
    with_tests: 0.586,      // fitted, at least 0
    changes: -0.318,        // fitted
    recent: 0.58,           // fitted, at least 0
    named_by: -0.161,       // fitted
    length: 0.164,          // fitted
    is_declaration: -1.269, // fitted
    is_test: -1.5,          // chosen
    is_example: -3.0,       // chosen
    is_vendored: -3.0,      // chosen
    is_document: -3.5,      // chosen
    is_config: -2.5,        // chosen
    unit_strength: 2.132,   // fitted, at least 0
    no_history: 1.918,      // fitted
    bias: -0.709,           // fitted
};
