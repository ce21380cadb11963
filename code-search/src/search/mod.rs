//! From a text to files, places, tests and commits.
//!
//! `clues` gathers what the index and the history say. `files` reads the best few dozen and weighs
//! them, `places` parses the best of those, and `related` finds their tests.

pub(crate) mod best;
mod clues;
mod evidence;
mod exact;
mod files;
mod past;
mod places;
mod query;
mod reading;
pub(crate) mod related;
mod resolve;
mod results;
mod run;
mod words;

pub use self::evidence::{Evidence, FileEvidence, TermEvidence};
pub use self::query::Query;
pub use self::results::{FileMatch, Place, Reason, Related, Results};
pub(crate) use self::results::{list, rounded};
pub(crate) use self::run::Search;
