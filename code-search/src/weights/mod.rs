//! The fitted models.
//!
//! To add a signal, name it in `features.rs`, give it a line in each file of its weights, compute
//! it, and run `cargo xtask fit code`, which rewrites the fitted values.

#![allow(clippy::approx_constant, reason = "a fitted weight may be any number")]

mod companions;
mod covering;
mod features;
mod long;
mod places;
mod short;
mod tests;

pub(crate) use self::features::{FileFeatures, PlaceFeatures, RelatedFeatures};

/// The value of every `bias`. It is large so that the fit's pull towards 0 hardly moves that weight.
pub(crate) const BIAS: f32 = 10.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Weights {
    pub(crate) long: FileFeatures,
    pub(crate) short: FileFeatures,
    pub(crate) places: PlaceFeatures,
    pub(crate) tests: RelatedFeatures,
    pub(crate) covering: RelatedFeatures,
    pub(crate) companions: RelatedFeatures,
}

impl Weights {
    pub(crate) const FITTED: Self = Self {
        long: long::WEIGHTS,
        short: short::WEIGHTS,
        places: places::WEIGHTS,
        tests: tests::WEIGHTS,
        covering: covering::WEIGHTS,
        companions: companions::WEIGHTS,
    };
}
