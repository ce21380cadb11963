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

/// Where each term stands in a page.
struct Tokens {
    /// The hash of each term, sorted.
    hashes: Box<[u64]>,
    /// Where each term's offsets start, and then where the last one's end.
    starts: Box<[u32]>,
    offsets: Box<[u32]>,
}

/// Each probe of a question with the hash of each term that it matches, sorted.
pub(super) type Wanted = Vec<(u32, u64)>;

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
    pub(super) fn with_tokens(page: Arc<Page>, mut tokens: Vec<(u64, u32)>) -> Self {
        page.layout();
        tokens.sort_unstable();
        let terms = || tokens.chunk_by(|a, b| a.0 == b.0);
        let ends = terms().scan(0, |end, term| {
            *end += term.len() as u32;
            Some(*end)
        });
        let tokens = Tokens {
            hashes: terms().map(|term| term[0].0).collect(),
            starts: std::iter::once(0).chain(ends).collect(),
            offsets: tokens.iter().map(|(_, at)| *at).collect(),
        };
        Self { page, tokens: Some(tokens) }
    }

    /// Every hit, sorted, if the page has its tokens.
    pub(super) fn hits(&self, wanted: &Wanted) -> Option<Vec<Hit>> {
        let (Tokens { hashes, starts, offsets }, mut hits) = (self.tokens.as_ref()?, Vec::new());
        for terms in wanted.chunk_by(|a, b| a.0 == b.0) {
            let first = hits.len();
            for &(probe, hash) in terms {
                let Ok(term) = hashes.binary_search(&hash) else { continue };
                let offsets = &offsets[starts[term] as usize..starts[term + 1] as usize];
                hits.extend(offsets.iter().map(|&at| Hit { probe, at }));
            }
            if terms.len() > 1 {
                hits[first..].sort_unstable();
            }
        }
        Some(hits)
    }
}
