//! Which files are pages, and what each says. Nothing here knows a question or scores one.

pub(crate) mod editions;
mod excerpt;
pub(crate) mod files;
mod layout;
pub(crate) mod links;
mod markup;
mod page;
mod sentences;
mod worktrees;

pub(crate) use layout::{Form, Sentence};
pub(crate) use markup::Include;
pub(crate) use page::{LinkEntry, Page, SUPERSEDES, name_of};
