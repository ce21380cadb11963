//! The weights of a repo without source evidence. The labelled sets have no curated registry, so
//! the weights of what people declare are chosen.
//!
//! `cargo xtask fit routing` rewrites the fitted values.

use super::Weights;

pub(super) const WEIGHTS: Weights = Weights {
    name_in_title: 2.6, // chosen: the fitting sets lack the prefixes that name a component
    common_name_in_title: 1.8, // chosen
    whole_name_in_title: 0.0, // fitted, at least 0
    name_in_body: 0.854, // fitted, at least 0
    common_name_in_body: 1.972, // fitted, at least 0
    whole_name_in_body: 2.21, // fitted, at least 0
    explicit_name: 8.0, // chosen
    name_length: -0.569, // fitted
    profile_title: 2.4, // fitted, at least 0
    profile_text: 1.407, // fitted, at least 0
    sole_contract: 12.0, // chosen
    shared_contract: 4.0, // chosen
    related_contract: 2.0, // chosen
    tickets_title: 2.39, // fitted, at least 0
    tickets_text: 1.674, // fitted, at least 0
    tickets_ratio: 0.988, // fitted, at least 0
    frame_folder: 5.0,  // chosen
    hint: 1.0,          // chosen
    ..Weights::ZERO
};
