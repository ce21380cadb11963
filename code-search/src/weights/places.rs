//! The weights of a unit.

use super::features::PlaceFeatures;

pub(super) const WEIGHTS: PlaceFeatures = PlaceFeatures {
    file: 0.882,           // fitted, at least 0
    units: -0.707,         // fitted
    text: 0.403,           // fitted, at least 0
    text_title: 0.0,       // fitted, at least 0
    text_prose: 0.228,     // fitted, at least 0
    within: 1.591,         // fitted, at least 0
    within_title: 1.164,   // fitted, at least 0
    within_prose: 1.257,   // fitted, at least 0
    beside: 0.394,         // fitted, at least 0
    name: 0.491,           // fitted, at least 0
    name_title: 0.0,       // fitted, at least 0
    name_held: 0.837,      // fitted, at least 0
    named_in_title: 0.799, // fitted, at least 0
    named_in_body: 0.235,  // fitted, at least 0
    is_member: 0.863,      // fitted, at least 0
    is_all: 6.0,           // chosen
    frame: 1.101,          // fitted, at least 0
    quote: 0.227,          // fitted, at least 0
    linked: 2.408,         // fitted, at least 0
    lines: 0.623,          // fitted
    branches: 0.143,       // fitted
    comments: -1.472,      // fitted
    is_function: 1.2,      // fitted
    is_first: 1.126,       // fitted
    is_test: -3.0,         // chosen
};
