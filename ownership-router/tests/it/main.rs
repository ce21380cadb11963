//! The crate through its public API.

mod answer;
#[cfg(feature = "owners")]
mod codeowners;
mod contracts;
#[cfg(feature = "scan")]
mod evidence;
mod files;
mod learn;
#[cfg(feature = "owners")]
mod owners;
mod points;
mod points_property;
#[cfg(feature = "scan")]
mod reports;
mod sample;
#[cfg(feature = "scan")]
mod scan;
mod support;
