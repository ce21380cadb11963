//! The weights of "about this workspace" against "none of them".
//!
//! `cargo xtask fit routing` rewrites the fitted values.

use super::Topic;

pub(super) const WEIGHTS: Topic = Topic {
    is_named: 10.0,             // chosen: the labelled sets declare little
    name: 1.113,                // fitted
    known: 2.021,               // fitted
    known_in_title: 1.674,      // fitted
    defined: 1.558,             // fitted
    in_source: 1.77,            // fitted
    in_source_if_large: -1.702, // fitted
    foreign: -0.755,            // fitted
    framing: 4.472,             // fitted
    is_pointed_at: 2.468,       // fitted
    indexed: -2.672,            // fitted
    bias: -2.863,               // fitted
};
