//! Scoring the repos that may own a text, under `points` or `evidence`.

pub(crate) mod declared;
pub(crate) mod evidence;
pub(crate) mod points;
pub(crate) mod question;
pub(crate) mod routing;
pub(crate) mod source_file;
