//! Which file holds what, and the order in which an update writes them.

mod archive;
pub(crate) mod backup;
pub(crate) mod checkout;
pub(crate) mod feedback;
pub(crate) mod files;
pub(crate) mod log;
pub(crate) mod repository;
pub(crate) mod restore;
mod secrets;
mod sharing;
pub(crate) mod snapshot;
mod state;
pub(crate) mod templates;
pub(crate) mod update;

use std::sync::Arc;

use plaintext::Source;

use crate::model::tasks::Selector;
use crate::{Options, Repository};

/// What a call works on.
#[derive(Clone, Debug)]
pub(crate) struct Scope {
    pub(crate) source: Arc<dyn Source>,
    pub(crate) options: Options,
    pub(crate) repository: Option<Repository>,
    pub(crate) selector: Selector,
}
