//! The pages that a snapshot holds in memory: all of them, or the first few that questions open.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::pages::Page;
use crate::terms::Hit;

/// How much text is kept where the rest is read on demand. A parsed page takes about three times that.
const OPENED_BYTES: usize = 2 << 20;

pub(super) struct Kept {
    /// An item for each file.
    pages: Vec<OnceLock<Arc<KeptPage>>>,
    bytes: AtomicUsize,
    pub(super) holds_all: bool,
}

pub(super) struct KeptPage {
    pub(super) page: Arc<Page>,
    tokens: Option<Tokens>,
}

/// The hash and the offset of each term, which are quicker to look through than the text.
type Tokens = (Box<[u64]>, Box<[u32]>);

/// The terms that a question's probes match, by their hashes.
pub(super) struct Wanted {
    /// Each hash with a probe, sorted.
    terms: Vec<(u64, u32)>,
    /// By the end of a hash, whether it may be among them.
    filter: [bool; FILTER],
}

const FILTER: usize = 2048;

impl Kept {
    pub(super) fn new(files: usize, holds_all: bool) -> Self {
        Self { pages: vec![OnceLock::new(); files], bytes: AtomicUsize::new(0), holds_all }
    }

    pub(super) fn get(&self, file: usize) -> Option<&KeptPage> {
        self.pages[file].get().map(|page| &**page)
    }

    pub(super) fn has_room(&self) -> bool {
        self.holds_all || self.bytes.load(Relaxed) < OPENED_BYTES
    }

    pub(super) fn insert(&self, file: usize, kept: impl Into<Arc<KeptPage>>) {
        let kept = kept.into();
        self.bytes.fetch_add(kept.page.size(), Relaxed);
        _ = self.pages[file].set(kept);
    }

    /// Shares the pages of `earlier` that `now` has a file for. Once full, it makes a fresh start.
    pub(super) fn take_over(&self, earlier: &Self, now: impl Fn(usize) -> Option<usize>) {
        for (was, kept) in earlier.pages.iter().enumerate().filter(|_| earlier.has_room()) {
            if let Some(kept) = kept.get()
                && let Some(file) = now(was)
            {
                self.insert(file, Arc::clone(kept));
            }
        }
    }
}

impl KeptPage {
    pub(super) fn new(page: Arc<Page>) -> Self {
        Self { page, tokens: None }
    }

    /// A page that is ready for any question.
    pub(super) fn with_tokens(page: Arc<Page>, tokens: &[(u64, u32)]) -> Self {
        page.layout();
        let hashes = tokens.iter().map(|(hash, _)| *hash).collect();
        Self { page, tokens: Some((hashes, tokens.iter().map(|(_, at)| *at).collect())) }
    }

    /// Every hit, sorted, if the page has its tokens.
    pub(super) fn hits(&self, wanted: &Wanted) -> Option<Vec<Hit>> {
        let ((hashes, offsets), mut hits) = (self.tokens.as_ref()?, Vec::new());
        for (&hash, &at) in hashes.iter().zip(offsets) {
            if wanted.filter[hash as usize % FILTER] {
                let terms = &wanted.terms[wanted.terms.partition_point(|term| term.0 < hash)..];
                let probes = terms.iter().take_while(|term| term.0 == hash);
                hits.extend(probes.map(|&(_, probe)| Hit { probe, at }));
            }
        }
        // One number compares faster than two.
        hits.sort_unstable_by_key(|hit| u64::from(hit.probe) << 32 | u64::from(hit.at));
        Some(hits)
    }
}

impl Wanted {
    pub(super) fn new(mut terms: Vec<(u64, u32)>) -> Self {
        terms.sort_unstable();
        terms.dedup();
        let mut filter = [false; FILTER];
        terms.iter().for_each(|(hash, _)| filter[*hash as usize % FILTER] = true);
        Self { terms, filter }
    }
}
