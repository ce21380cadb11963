//! Which file holds what, and the order in which an update writes them.

pub(crate) mod archive;
pub(crate) mod backup;
pub(crate) mod feedback;
pub(crate) mod files;
pub(crate) mod snapshot;
pub(crate) mod state;
pub(crate) mod templates;
pub(crate) mod update;
