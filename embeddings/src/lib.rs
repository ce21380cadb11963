#![doc = include_str!("../README.md")]

mod error;
mod job;
mod model;
mod page;
mod retrieve;
mod store;
mod tokenizer;
mod update;

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use plaintext::{ReadOptions, Source};

pub use error::{Error, Result, remedy};
pub use model::{CONFIG_FILES, Model, NAME_FILE, TOKENIZER_FILE, WEIGHT_FILES};
use store::Store;
pub use update::{Extent, Progress, Status};

/// The vectors of one project's pages, and the model that makes them.
///
/// It is a [`Retriever`](orienteer_search::retriever::Retriever). [`update`](Self::update) makes the vectors, and may
/// run on another thread while questions are asked. A question embeds at most a few changed pages.
pub struct Embeddings {
    model: Model,
    read: ReadOptions,
    store: Mutex<Store>,
    is_behind: AtomicBool,
}

impl Embeddings {
    /// For the project in `source`. Vectors are kept in the cache that `read` grants, else only in
    /// memory, and are made on as many threads as it allows. Nothing is read yet.
    pub fn new(model: Model, source: &(impl Source + ?Sized), read: &ReadOptions) -> Self {
        let store = Mutex::new(Store::new(read.cache_for(source), model.fingerprint()));
        let silent = |_| std::ops::ControlFlow::Continue(());
        Self {
            model,
            read: read.clone().progress(silent),
            store,
            is_behind: AtomicBool::new(false),
        }
    }

    /// Whether a question has left work for [`Extent::Openings`] since the last update began.
    pub fn is_behind(&self) -> bool {
        self.is_behind.load(Relaxed)
    }

    /// Pages are replaced whole, so a panic on another thread leaves the store sound.
    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Embeddings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Embeddings").field("model", &self.model).finish_non_exhaustive()
    }
}
