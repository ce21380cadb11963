//! The weights of a unit.

use super::features::PlaceFeatures;

pub(super) const WEIGHTS: PlaceFeatures = PlaceFeatures {
    file: 0.88,            // fitted, at least 0
    units: -0.697,         // fitted
    text: 0.172,           // fitted, at least 0
    text_title: 0.0,       // fitted, at least 0
    text_prose: 0.0,       // fitted, at least 0
    within: 1.668,         // fitted, at least 0
    within_title: 1.206,   // fitted, at least 0
    within_prose: 0.987,   // fitted, at least 0
    beside: 0.332,         // fitted, at least 0
    name: 0.554,           // fitted, at least 0
    name_title: 0.024,     // fitted, at least 0
    name_held: 0.804,      // fitted, at least 0
    named_in_title: 0.752, // fitted, at least 0
    named_in_body: 0.216,  // fitted, at least 0
    is_member: 0.826,      // fitted, at least 0
    is_all: 6.0,           // chosen
    frame: 1.037,          // fitted, at least 0
    quote: 0.189,          // fitted, at least 0
    linked: 2.34,          // fitted, at least 0
    lines: 0.653,          // fitted
    branches: 0.118,       // fitted
    comments: -1.49,       // fitted
    is_function: 1.129,    // fitted
    is_first: 1.162,       // fitted
    is_test: -3.0,         // chosen
};
