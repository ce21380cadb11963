//! The weights of a unit.

use super::features::PlaceFeatures;

pub(super) const WEIGHTS: PlaceFeatures = PlaceFeatures {
    file: 0.904,          // fitted, at least 0
    units: -0.718,        // fitted
    text: 0.427,          // fitted, at least 0
    text_title: 0.0,      // fitted, at least 0
    text_prose: 0.364,    // fitted, at least 0
    within: 1.6,          // fitted, at least 0
    within_title: 1.252,  // fitted, at least 0
    within_prose: 1.09,   // fitted, at least 0
    beside: 0.386,        // fitted, at least 0
    name: 0.577,          // fitted, at least 0
    name_title: 0.0,      // fitted, at least 0
    name_held: 0.797,     // fitted, at least 0
    named_in_title: 0.77, // fitted, at least 0
    named_in_body: 0.206, // fitted, at least 0
    is_member: 0.856,     // fitted, at least 0
    is_all: 6.0,          // chosen
    frame: 1.012,         // fitted, at least 0
    quote: 0.203,         // fitted, at least 0
    linked: 2.35,         // fitted, at least 0
    lines: 0.627,         // fitted
    branches: 0.125,      // fitted
    comments: -1.506,     // fitted
    is_function: 1.192,   // fitted
    is_first: 1.13,       // fitted
    is_test: -3.0,        // chosen
};
