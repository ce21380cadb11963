//! Scoring the repos that may own a text, under `points` or `evidence`.

pub(crate) mod declared;
pub(crate) mod evidence;
pub(crate) mod learn;
pub(crate) mod points;
#[cfg(feature = "scan")]
pub(crate) mod profile;
pub(crate) mod question;
pub(crate) mod routing;
