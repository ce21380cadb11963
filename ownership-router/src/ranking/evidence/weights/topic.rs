//! The weights of "about this workspace" against "none of them".
//!
//! `cargo xtask fit routing` rewrites the fitted values.

use super::Topic;

pub(super) const WEIGHTS: Topic = Topic {
    is_named: 10.0,             // chosen: the labelled sets declare little
    name: 0.95,                 // fitted
    known: 2.02,                // fitted
    known_in_title: 1.698,      // fitted
    defined: 1.561,             // fitted
    in_source: 1.771,           // fitted
    in_source_if_large: -1.706, // fitted
    foreign: -0.75,             // fitted
    framing: 4.476,             // fitted
    is_pointed_at: 2.469,       // fitted
    indexed: -2.673,            // fitted
    bias: -2.871,               // fitted
};
