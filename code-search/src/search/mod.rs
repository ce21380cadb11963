//! From a text to files, places, tests and commits.
//!
//! 1. `clues` scores every file by its words, by what the text points at, and by the messages of
//!    its commits.
//! 2. `files` reads the best 30, cuts them into units by the look of their lines, and weighs them.
//!    A softmax with a choice "none of them" gives probabilities.
//! 3. `places` parses at most eight of those, and a second model ranks their units.
//! 4. `related` finds their tests with a third.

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
