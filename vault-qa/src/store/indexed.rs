//! The pages that are in a term index, and keeping that up with the files.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use orienteer_search::index::{TermIndex, Update};
use plaintext::{FileError, Limits, Version, Warning};

use super::PageStore;
use super::decoded::Decoded;
use super::kept::{Kept, KeptPage};
use super::schema::{add_terms, schema};
use crate::Result;
use crate::options::Indexing;
use crate::pages::LinkEntry;

/// Each list has an item for each file.
pub(super) struct Indexed {
    pub(super) terms: TermIndex,
    pub(super) decoded: Option<Arc<Decoded>>,
    pub(super) versions: Vec<Option<Version>>,
    /// 0 for a file that is unreadable, is a question note, or is not indexed.
    pub(super) sizes: Vec<u32>,
    /// The files that are not indexed, which each question scans.
    pub(super) missing: Vec<usize>,
    pub(super) kept: Kept,
    pub(super) warnings: Vec<Warning>,
    pub(super) index_entries: OnceLock<Arc<[LinkEntry]>>,
}

/// What the index holds of a page beside its terms.
#[derive(Default)]
struct Payload {
    size: u32,
    has_warnings: bool,
}

impl Indexed {
    /// `None` if `store`'s options call for no index.
    pub(super) fn load(store: &PageStore, earlier: Option<&PageStore>) -> Result<Option<Self>> {
        let (options, paths) = (store.options(), store.paths());
        let has_cache = options.read.cache_for(store.source()).is_some();
        let indexing = options.indexing(has_cache);
        if indexing == Indexing::Never {
            return Ok(None);
        }
        let holds_all = indexing == Indexing::Preload;
        let kept = Kept::new(paths.len(), holds_all);
        let limits = options.read.get_limits();
        let earlier = earlier.and_then(|store| Some((store, store.indexed.as_deref()?)));
        let earlier = earlier.filter(|(store, before)| {
            store.options().read.get_limits() == limits && before.kept.holds_all == kept.holds_all
        });

        let (schema, before) = (schema(limits), earlier.map(|(_, before)| &before.terms));
        // Pages that are all read anyway gain nothing from a cache.
        let read = if holds_all { options.read.without_cache() } else { options.read.clone() };
        let mut update = Update::new(&schema, store.source(), paths, &read, before);
        if indexing == Indexing::Wait && earlier.is_none() {
            // Whoever waits for a whole index should get a sound one.
            update.verify();
        }
        let (versions, found) = (update.versions().to_vec(), update.found());
        let mut met = Vec::new();
        let terms = match indexing {
            Indexing::AtMost(pages) if !(1..=pages).contains(&found.missing().count()) => found,
            // The cache is busy or unwritable, and a scan is quicker than an index that is used once.
            Indexing::AtMost(_) if has_cache && !update.try_lock() => update.found(),
            _ => index_missing(store, update, &kept, &mut met)?,
        };

        let payloads = (0..paths.len()).map(|file| Payload::read(terms.payload(file)));
        let (sizes, has_warnings): (Vec<_>, Vec<_>) =
            payloads.map(|payload| (payload.size, payload.has_warnings)).unzip();
        check_total(sizes.iter().copied().map(u64::from).sum(), limits)?;
        // The earlier snapshot, if the file has not changed since.
        let unchanged = |file: usize| {
            let (store, before) = earlier?;
            let was = store.files().position(&paths[file])?;
            (versions[file].is_some() && before.versions[was] == versions[file]).then_some(before)
        };
        if let Some((before_store, before)) = earlier {
            kept.take_over(&before.kept, |was| {
                let file = store.files().position(&before_store.paths()[was])?;
                unchanged(file).map(|_| file)
            });
        }

        // A warning is not stored, but met again: in this load, the last, or by reading its page.
        let warned: Vec<_> = (0..paths.len()).filter(|&file| has_warnings[file]).collect();
        let warnings_of = |&file: &usize| {
            let before = unchanged(file).map_or(&[][..], |before| &before.warnings[..]);
            let mut known = [&met[..], before].map(|all| about(all, &paths[file])).into_iter();
            known.find(|known| !known.is_empty()).map_or_else(
                || {
                    let mut warnings = Vec::new();
                    store.read_page(file, &mut warnings);
                    warnings
                },
                <[_]>::to_vec,
            )
        };
        let warnings = options.read.map(&warned, warnings_of)?.concat();
        let missing = terms.missing().collect();
        let index_entries = OnceLock::new();
        let decoded = match earlier {
            Some((before_store, before))
                if before_store.paths() == paths
                    && (0..paths.len()).all(|it| unchanged(it).is_some())
                    && before.missing.is_empty() =>
            {
                before.decoded.clone()
            }
            _ => holds_all.then(|| Decoded::new(&terms)).flatten().map(Arc::new),
        };
        Ok(Some(Self { terms, decoded, versions, sizes, missing, kept, warnings, index_entries }))
    }
}

/// Adds what is wrong with the pages that it reads to `met`, in the order of their paths.
fn index_missing(
    store: &PageStore,
    update: Update<'_>,
    kept: &Kept,
    met: &mut Vec<Warning>,
) -> Result<TermIndex> {
    let limits = store.options().read.get_limits();
    let (bytes, shared) = (AtomicU64::new(0), Mutex::new(&mut *met));
    let terms = update.run(|file, document| {
        if bytes.load(Relaxed) > limits.total_bytes {
            return document.retry_later();
        }
        let mut warnings = Vec::new();
        let page = store.read_page(file, &mut warnings);
        let size = page.as_ref().map_or(0, |page| page.size() as u32);
        bytes.fetch_add(size.into(), Relaxed);
        document.set_payload(&Payload { size, has_warnings: !warnings.is_empty() }.to_bytes());
        // Only this failure may pass without a change to the file.
        if warnings.iter().any(|warning| warning.code == "unreadable") {
            document.retry_later();
        }
        shared.lock().unwrap_or_else(PoisonError::into_inner).extend(warnings);
        match page {
            Some(page) if kept.holds_all => {
                let mut tokens = Vec::new();
                add_terms(&page, document, Some(&mut tokens));
                kept.insert(file, KeptPage::with_tokens(page, tokens));
            }
            Some(page) => add_terms(&page, document, None),
            None => {}
        }
    })?;
    check_total(bytes.into_inner(), limits)?;
    met.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(terms)
}

/// The warnings about `path`, among some that are sorted by path.
fn about<'a>(warnings: &'a [Warning], path: &str) -> &'a [Warning] {
    let rest = &warnings[warnings.partition_point(|warning| *warning.path < *path)..];
    &rest[..rest.partition_point(|warning| warning.path == path)]
}

pub(super) fn check_total(bytes: u64, limits: &Limits) -> Result<()> {
    if bytes > limits.total_bytes {
        return Err(FileError::LoadTooLarge { limit: limits.total_bytes, unit: "bytes" }.into());
    }
    Ok(())
}

impl Payload {
    fn read(bytes: &[u8]) -> Self {
        let &[a, b, c, d, flag] = bytes else { return Self::default() };
        Self { size: u32::from_le_bytes([a, b, c, d]), has_warnings: flag == 1 }
    }

    fn to_bytes(&self) -> [u8; 5] {
        let [a, b, c, d] = self.size.to_le_bytes();
        [a, b, c, d, self.has_warnings.into()]
    }
}
