//! The weights of a repo where source is indexed. The labelled sets have no curated registry, so
//! the weights of what people declare are chosen.
//!
//! `cargo xtask fit routing` rewrites the fitted values.

use super::Weights;

pub(super) const WEIGHTS: Weights = Weights {
    name_in_title: 0.911,        // fitted, at least 0
    common_name_in_title: 0.659, // fitted, at least 0
    whole_name_in_title: 0.0,    // fitted, at least 0
    name_in_body: 0.787,         // fitted, at least 0
    common_name_in_body: 0.278,  // fitted, at least 0
    whole_name_in_body: 1.613,   // fitted, at least 0
    explicit_name: 5.0,          // chosen
    name_length: -0.01,          // fitted
    profile_title: 1.0,          // chosen
    profile_text: 0.0,           // fitted, at least 0
    keyword: 3.0,                // chosen
    sole_contract: 12.0,         // chosen
    shared_contract: 4.0,        // chosen
    related_contract: 2.0,       // chosen
    tickets_title: 1.378,        // fitted, at least 0
    tickets_text: 0.445,         // fitted, at least 0
    tickets_ratio: 0.439,        // fitted, at least 0
    file_mass: 0.89,             // fitted, at least 0
    best_text: 1.706,            // fitted, at least 0
    best_text_strength: 1.878,   // fitted, at least 0
    best_title_strength: 0.837,  // fitted, at least 0
    best_path: 0.575,            // fitted, at least 0
    best_definition: 1.078,      // fitted, at least 0
    best_identifiers: 0.607,     // fitted, at least 0
    best_quote: 0.078,           // fitted, at least 0
    best_frame: 0.751,           // fitted, at least 0
    spread: 0.208,               // fitted, at least 0
    concentration: 0.901,        // fitted, at least 0
    size: -0.498,                // fitted
    unindexed: 10.0,             // chosen
    frame_folder: 3.0,           // chosen
    hint: 1.0,                   // chosen
};
