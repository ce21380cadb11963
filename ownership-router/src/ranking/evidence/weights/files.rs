//! The weights of a file. The labels name no tests, documents or settings and few reports have
//! stack traces, so those weights are chosen.
//!
//! `cargo xtask fit routing` rewrites the fitted values.

use super::FileWeights;

pub(super) const WEIGHTS: FileWeights = FileWeights {
    text: 4.938,           // fitted, at least 0
    text_title: 1.843,     // fitted, at least 0
    symbols: 1.23,         // fitted, at least 0
    symbols_title: 0.769,  // fitted, at least 0
    path: 1.043,           // fitted, at least 0
    path_title: 0.95,      // fitted, at least 0
    named_in_title: 0.942, // fitted, at least 0
    named_in_body: 1.59,   // fitted, at least 0
    defines_title: 0.523,  // fitted, at least 0
    defines_body: 1.018,   // fitted, at least 0
    identifiers: 1.509,    // fitted, at least 0
    quote: 0.548,          // fitted, at least 0
    frame: 3.0,            // chosen
    length: 0.547,         // fitted
    is_test: -3.5,         // chosen
    is_document: -2.5,     // chosen
    is_config: -1.5,       // chosen
};
