//! Indexing in the background, so that no call waits for it.

use std::sync::mpsc::{self, SyncSender};

use orienteer::tools::Toolbox;
use plaintext::ReadOptions;

use crate::{cache, output};

/// One thread that brings the indexes of a toolbox's root up to date on request.
#[derive(Clone)]
pub(super) struct Indexer(SyncSender<Toolbox>);

impl Indexer {
    pub(super) fn start() -> std::io::Result<Self> {
        let (requests, queue) = mpsc::sync_channel::<Toolbox>(1);
        std::thread::Builder::new().name("indexer".into()).spawn(move || {
            for toolbox in queue {
                // The next call meets the same fault and tells the model. This is for the log.
                if let Err(error) = toolbox.build_cache(&ReadOptions::new()) {
                    output::error(&error);
                }
                cache::trim();
            }
        })?;
        Ok(Self(requests))
    }

    /// If a request is waiting already, this one is dropped: the next call that is behind repeats it.
    pub(super) fn request(&self, toolbox: Toolbox) {
        _ = self.0.try_send(toolbox);
    }
}
