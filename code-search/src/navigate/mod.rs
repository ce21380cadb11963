//! Getting about from a known place: what a file holds, who uses a name, and what a change touches.

mod change;
mod diff;
mod drift;
mod impact;
mod map;
mod modules;
pub(crate) mod patch;
mod refs;
mod touched;
mod users;
mod uses;

pub use self::change::Change;
pub use self::drift::Drift;
pub(crate) use self::drift::drift;
pub use self::impact::Impact;
pub(crate) use self::impact::{impact, relations_of_files};
pub(crate) use self::map::outline;
pub use self::map::{Map, Symbol};
pub use self::refs::References;
pub(crate) use self::refs::refs;
pub use self::users::User;
pub use self::uses::Reference;
