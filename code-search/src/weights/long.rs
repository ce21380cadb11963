//! The weights of a file, for a whole issue.

use super::features::FileFeatures;

pub(super) const WEIGHTS: FileFeatures = FileFeatures {
    text: 0.165,            // fitted, at least 0
    text_title: 0.722,      // fitted, at least 0
    text_prose: 0.0,        // fitted, at least 0
    symbols: 0.817,         // fitted, at least 0
    symbols_title: 0.353,   // fitted, at least 0
    path: 0.568,            // fitted, at least 0
    path_title: 0.485,      // fitted, at least 0
    unit: 0.354,            // fitted, at least 0
    unit_title: 0.312,      // fitted, at least 0
    unit_prose: 0.55,       // fitted, at least 0
    next_units: 0.941,      // fitted, at least 0
    unit_name: 0.229,       // fitted, at least 0
    unit_name_title: 0.532, // fitted, at least 0
    name_in_title: 0.438,   // fitted, at least 0
    name_in_text: 0.507,    // fitted, at least 0
    covers: 1.121,          // fitted, at least 0
    named_in_title: 0.601,  // fitted, at least 0
    named_in_body: 0.69,    // fitted, at least 0
    path_given: 1.184,      // fitted, at least 0
    linked: 1.01,           // fitted, at least 0
    defines_title: 0.111,   // fitted, at least 0
    defines_body: 0.0,      // fitted, at least 0
    defines_member: 0.525,  // fitted, at least 0
    defines_all: 5.0,       // chosen
    identifiers: 0.925,     // fitted, at least 0
    quote: 0.193,           // fitted, at least 0
    message: 0.823,         // fitted, at least 0
    frame: 0.729,           // fitted, at least 0
    in_trace: 0.733,        // fitted, at least 0
    commit: 0.646,          // fitted, at least 0
    commit_title: 0.747,    // fitted, at least 0
    votes: 0.66,            // fitted, at least 0
    votes_title: 0.648,     // fitted, at least 0
    with_tests: 1.125,      // fitted, at least 0
    changes: -0.595,        // fitted
    recent: 0.444,          // fitted, at least 0
    named_by: -0.489,       // fitted
    length: 0.105,          // fitted
    is_declaration: -0.998, // fitted
    is_test: -1.5,          // chosen
    is_example: -3.0,       // chosen
    is_vendored: -3.0,      // chosen
    is_document: -3.5,      // chosen
    is_config: -2.5,        // chosen
    unit_strength: 0.439,   // fitted, at least 0
    no_history: 1.323,      // fitted
    bias: -0.519,           // fitted
};
