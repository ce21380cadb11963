//! The weights of a repo where source is indexed. The labelled sets have no curated registry, so
//! the weights of what people declare are chosen.
//!
//! `cargo xtask fit routing` rewrites the fitted values.

use super::Weights;

pub(super) const WEIGHTS: Weights = Weights {
    name_in_title: 2.0, // chosen: the fitting sets lack the prefixes that name a component
    common_name_in_title: 1.0, // chosen
    whole_name_in_title: 0.0, // fitted, at least 0
    name_in_body: 0.0,  // fitted, at least 0
    common_name_in_body: 0.792, // fitted, at least 0
    whole_name_in_body: 1.898, // fitted, at least 0
    explicit_name: 5.0, // chosen
    name_length: 0.341, // fitted
    profile_title: 0.4, // chosen: the fit gives 0, since the sets' repos all have source
    profile_text: 0.0,  // fitted, at least 0
    keyword: 3.0,       // chosen
    sole_contract: 12.0, // chosen
    shared_contract: 4.0, // chosen
    related_contract: 2.0, // chosen
    tickets_title: 1.545, // fitted, at least 0
    tickets_text: 0.477, // fitted, at least 0
    tickets_ratio: 0.452, // fitted, at least 0
    file_mass: 0.388,   // fitted, at least 0
    file_probability: 0.881, // fitted, at least 0
    best_text: 1.817,   // fitted, at least 0
    best_text_strength: 1.71, // fitted, at least 0
    best_title_strength: 0.0, // fitted, at least 0
    best_path: 0.279,   // fitted, at least 0
    best_definition: 1.08, // fitted, at least 0
    best_identifiers: 1.64, // fitted, at least 0
    best_quote: 0.0,    // fitted, at least 0
    best_frame: 0.612,  // fitted, at least 0
    spread: 0.298,      // fitted, at least 0
    source_title: 2.161, // fitted, at least 0
    size: -0.165,       // fitted
    unindexed: 10.0,    // chosen
    frame_folder: 3.0,  // chosen
    hint: 1.0,          // chosen
};
