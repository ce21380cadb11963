//! The weights of a repo without source evidence. The labelled sets have no curated registry, so
//! the weights of what people declare are chosen.
//!
//! `cargo xtask fit routing` rewrites the fitted values.

use super::Weights;

pub(super) const WEIGHTS: Weights = Weights {
    name_in_title: 2.6, // chosen: the fitting sets lack the prefixes that name a component
    common_name_in_title: 1.8, // chosen
    whole_name_in_title: 0.0, // fitted, at least 0
    name_in_body: 1.49, // fitted, at least 0
    common_name_in_body: 1.271, // fitted, at least 0
    whole_name_in_body: 1.748, // fitted, at least 0
    explicit_name: 8.0, // chosen
    name_length: -0.607, // fitted
    profile_title: 2.045, // fitted, at least 0
    profile_text: 1.471, // fitted, at least 0
    keyword: 0.0,       // chosen
    sole_contract: 12.0, // chosen
    shared_contract: 4.0, // chosen
    related_contract: 2.0, // chosen
    tickets_title: 2.275, // fitted, at least 0
    tickets_text: 1.979, // fitted, at least 0
    tickets_ratio: 0.802, // fitted, at least 0
    file_mass: 0.0,     // chosen
    best_text: 0.0,     // chosen
    best_text_strength: 0.0, // chosen
    best_title_strength: 0.0, // chosen
    best_path: 0.0,     // chosen
    best_definition: 0.0, // chosen
    best_identifiers: 0.0, // chosen
    best_quote: 0.0,    // chosen
    best_frame: 0.0,    // chosen
    spread: 0.0,        // chosen
    concentration: 0.0, // chosen
    size: 0.0,          // chosen
    unindexed: 0.0,     // chosen
    frame_folder: 5.0,  // chosen
    hint: 1.0,          // chosen
};
