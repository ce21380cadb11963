//! The weights of a unit.

use super::features::PlaceFeatures;

pub(super) const WEIGHTS: PlaceFeatures = PlaceFeatures {
    file: 1.0,           // fitted, at least 0
    units: -0.5,         // fitted
    text: 1.0,           // fitted, at least 0
    text_title: 1.0,     // fitted, at least 0
    text_prose: 1.0,     // fitted, at least 0
    within: 1.0,         // fitted, at least 0
    within_title: 1.0,   // fitted, at least 0
    within_prose: 1.0,   // fitted, at least 0
    beside: 0.5,         // fitted, at least 0
    name: 0.5,           // fitted, at least 0
    name_title: 0.5,     // fitted, at least 0
    name_held: 0.5,      // fitted, at least 0
    named_in_title: 1.0, // fitted, at least 0
    named_in_body: 1.0,  // fitted, at least 0
    is_member: 1.0,      // fitted, at least 0
    is_all: 6.0,         // chosen
    frame: 3.0,          // fitted, at least 0
    quote: 1.0,          // fitted, at least 0
    lines: 0.3,          // fitted
    branches: 0.2,       // fitted
    comments: -1.0,      // fitted
    is_function: 0.5,    // fitted
    is_first: 0.0,       // fitted
    is_test: -3.0,       // chosen
};
