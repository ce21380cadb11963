//! The crate through its public API.

mod answer;
mod contracts;
#[cfg(feature = "scan")]
mod evidence;
mod files;
mod learn;
mod points;
mod points_property;
mod sample;
mod support;
