//! What the wiki's index page says of other pages.
//!
//! One that lists thousands takes longer to resolve than the rest of a question, so the result is kept.

use std::sync::Arc;

use plaintext::{ProjectCache, Version};

use super::PageStore;
use super::indexed::Indexed;
use super::schema::schema;
use crate::pages::{LinkEntry, Page};

const BLOB: &str = "index-page";
/// A shorter page is resolved in about a millisecond.
const WORTH_CACHING: usize = 16 << 10;

impl PageStore {
    pub(crate) fn index_entries(&self, index: &Page) -> Arc<[LinkEntry]> {
        let entries = || {
            let is_long = index.body().len() >= WORTH_CACHING;
            match is_long.then(|| self.options.read.cache_for(self.source())).flatten() {
                Some(cache) => self.cached_entries(index, &cache).into(),
                None => self.resolved_entries(index).into(),
            }
        };
        // A page that is not kept may have changed by the next question.
        let kept_entries = |indexed: &Indexed| {
            let kept = indexed.kept.get(self.files.position(index.path())?)?;
            let is_same = std::ptr::eq(&*kept.page, index);
            is_same.then(|| Arc::clone(indexed.index_entries.get_or_init(entries)))
        };
        self.indexed.as_deref().and_then(kept_entries).unwrap_or_else(entries)
    }

    fn resolved_entries(&self, index: &Page) -> Vec<LinkEntry> {
        index.link_entries(|target| self.resolve_file(index.path(), target))
    }

    /// The blob is a digest of all that the entries depend on, then three numbers for each.
    fn cached_entries(&self, index: &Page, cache: &ProjectCache) -> Vec<LinkEntry> {
        let schema = format!("{:?}", schema(self.options.read.get_limits()));
        let inputs = [schema.as_str(), index.body(), &self.paths().join("\0")];
        let mut blob = inputs.map(|input| Version::of(input).to_bytes()).concat();
        if let Some(stored) = cache.get(BLOB)
            && let Some(numbers) = stored.strip_prefix(&blob[..])
        {
            let entry = |numbers: &[[u8; 4]; 3]| {
                let [file, start, end] = numbers.map(|number| u32::from_le_bytes(number) as usize);
                LinkEntry { file, text: start..end }
            };
            return numbers.as_chunks::<4>().0.as_chunks::<3>().0.iter().map(entry).collect();
        }
        let entries = self.resolved_entries(index);
        let numbers = entries.iter().flat_map(|link| [link.file, link.text.start, link.text.end]);
        blob.extend(numbers.flat_map(|number| (number as u32).to_le_bytes()));
        // The term index is what warns of a cache that cannot be written.
        _ = cache.put(BLOB, &blob);
        entries
    }
}
