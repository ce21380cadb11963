//! What a context is, what events do to it, and how two merge. Nothing here touches a file.

pub(crate) mod apply;
pub(crate) mod attribution;
pub(crate) mod context;
pub(crate) mod event;
pub(crate) mod format;
pub(crate) mod merge;
pub(crate) mod notes;
pub(crate) mod phase;
pub(crate) mod recover;
pub(crate) mod tasks;
pub(crate) mod template;
mod transfer;
