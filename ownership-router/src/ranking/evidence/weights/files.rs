//! The weights of a file. The labels name no tests, documents or settings and few reports have
//! stack traces, so those weights are chosen.
//!
//! `cargo xtask fit routing` rewrites the fitted values.

use super::FileWeights;

pub(super) const WEIGHTS: FileWeights = FileWeights {
    text: 4.908,           // fitted, at least 0
    text_title: 1.86,      // fitted, at least 0
    symbols: 1.232,        // fitted, at least 0
    symbols_title: 0.774,  // fitted, at least 0
    path: 1.045,           // fitted, at least 0
    path_title: 0.947,     // fitted, at least 0
    named_in_title: 0.935, // fitted, at least 0
    named_in_body: 1.595,  // fitted, at least 0
    defines_title: 0.519,  // fitted, at least 0
    defines_body: 1.031,   // fitted, at least 0
    identifiers: 1.5,      // fitted, at least 0
    quote: 0.525,          // fitted, at least 0
    frame: 3.0,            // chosen
    length: 0.551,         // fitted
    is_test: -3.5,         // chosen
    is_document: -2.5,     // chosen
    is_config: -1.5,       // chosen
};
