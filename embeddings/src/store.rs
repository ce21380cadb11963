//! The vectors of one project and model, in memory and in the cache.

use foldhash::HashMap;
use orienteer_search::retriever::Corpus;
use plaintext::{ProjectCache, Version, Warning};
use xxhash_rust::xxh3::xxh3_64;

use crate::page::{Bytes, Page, Vector};

/// Pages are spread over this many files, so that one changed page rewrites little.
const SHARDS: usize = 32;
/// Change it with the layout in `page`.
const FORMAT: u32 = 1;

pub(crate) struct Store {
    cache: Option<ProjectCache>,
    model: u64,
    shards: Vec<Shard>,
}

#[derive(Default)]
struct Shard {
    pages: HashMap<String, Page>,
    is_dirty: bool,
}

pub(crate) fn shard_of(path: &str) -> usize {
    xxh3_64(path.as_bytes()) as usize % SHARDS
}

impl Store {
    pub(crate) fn new(cache: Option<ProjectCache>, model: u64) -> Self {
        Self { cache, model, shards: (0..SHARDS).map(|_| Shard::default()).collect() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.shards.iter().all(|shard| shard.pages.is_empty())
    }

    /// Whether this or the cache holds any page, as far as a look at one shard tells.
    pub(crate) fn has_any(&mut self, corpus: &dyn Corpus) -> bool {
        if let Some(path) = corpus.paths().first().filter(|_| self.is_empty()) {
            self.load_shard(shard_of(path), corpus);
        }
        !self.is_empty()
    }

    pub(crate) fn get(&self, path: &str) -> Option<&Page> {
        self.shards[shard_of(path)].pages.get(path)
    }

    /// The page at `path`, if its file is still at the version that it was made from.
    pub(crate) fn current(&self, path: &str, version: Option<Version>) -> Option<&Page> {
        self.get(path).filter(|page| version.is_some() && page.version == version)
    }

    pub(crate) fn insert(&mut self, path: &str, page: Page) {
        let shard = &mut self.shards[shard_of(path)];
        shard.is_dirty |= shard.pages.get(path) != Some(&page);
        shard.pages.insert(path.to_owned(), page);
    }

    /// Every vector by the hash of its text, whichever page it was made for.
    pub(crate) fn by_content(&self) -> HashMap<u64, Vector> {
        self.shards.iter().flat_map(|shard| shard.pages.values()).flat_map(Page::vectors).collect()
    }

    /// Takes in what the cache holds, which another process may have added to.
    pub(crate) fn load(&mut self, corpus: &dyn Corpus) {
        (0..SHARDS).for_each(|shard| self.load_shard(shard, corpus));
    }

    /// Writes the shards that changed. Pages that `is_kept` refuses are dropped from all.
    pub(crate) fn save(
        &mut self,
        corpus: &dyn Corpus,
        is_kept: &dyn Fn(&str) -> bool,
    ) -> Result<(), Warning> {
        for index in 0..SHARDS {
            let shard = &self.shards[index];
            if !shard.is_dirty && shard.pages.keys().all(|path| is_kept(path)) {
                continue;
            }
            // No lock is held. A race between two writers loses some work, and nothing else.
            self.load_shard(index, corpus);
            let name = self.name(index);
            let Shard { pages, is_dirty } = &mut self.shards[index];
            pages.retain(|path, _| is_kept(path));
            if let Some(cache) = &self.cache {
                let mut bytes = Vec::new();
                pages.iter().for_each(|(path, page)| page.write(path, &mut bytes));
                cache.put(&name, &bytes)?;
            }
            *is_dirty = false;
        }
        Ok(())
    }

    fn load_shard(&mut self, index: usize, corpus: &dyn Corpus) {
        let stored = self.cache.as_ref().and_then(|cache| cache.get(&self.name(index)));
        let (mut bytes, pages) =
            (Bytes::new(stored.unwrap_or_default()), &mut self.shards[index].pages);
        while let Some((path, stored)) = Page::read(&mut bytes) {
            let is_better =
                pages.get(&path).is_none_or(|ours| match ours.version == stored.version {
                    true => stored.missing() < ours.missing(),
                    false => stored.version == corpus.version(&path),
                });
            if is_better {
                pages.insert(path, stored);
            }
        }
    }

    fn name(&self, shard: usize) -> String {
        format!("vectors-{FORMAT}-{:016x}-{shard}", self.model)
    }
}
