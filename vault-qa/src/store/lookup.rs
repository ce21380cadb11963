//! Where a question's probes match: from the index or from a scan, with the same result.

use std::borrow::Cow;
use std::sync::Arc;

use plaintext::{Warning, read_each};

use super::index::Postings;
use super::{Loaded, PageStore};
use crate::Result;
use crate::pages::Page;
use crate::terms::{Count, Hit, IN_LABEL, Matcher, Probe};

pub(crate) struct Lookup<'a> {
    /// The bytes of each file, and 0 for one that is not a source.
    pub(crate) sizes: Cow<'a, [u32]>,
    way: Way<'a>,
}

enum Way<'a> {
    Index(&'a Loaded, Postings<'a>),
    Scan(&'a PageStore, Matcher<'a>),
}

impl PageStore {
    /// For each probe the files that hold it, and a way to open them.
    pub(crate) fn look_up<'a>(
        &'a self,
        probes: &'a [Probe],
        warnings: &mut Vec<Warning>,
    ) -> Result<(Vec<Vec<Count>>, Lookup<'a>)> {
        if let Some(loaded) = &self.loaded {
            let (postings, sizes) = (loaded.index.look_up(probes), Cow::from(&loaded.sizes));
            return Ok((postings.counts(), Lookup { sizes, way: Way::Index(loaded, postings) }));
        }
        let matcher = Matcher::new(probes);
        let (counts, sizes) = count_by_scanning(self, &matcher, probes.len(), warnings)?;
        Ok((counts, Lookup { sizes: sizes.into(), way: Way::Scan(self, matcher) }))
    }
}

impl Lookup<'_> {
    /// A page with its hits, sorted.
    pub(crate) fn open(&self, file: usize) -> Option<(Arc<Page>, Vec<Hit>)> {
        match &self.way {
            Way::Index(loaded, postings) => {
                Some((loaded.pages[file].clone()?, postings.hits(file)))
            }
            Way::Scan(store, matcher) => {
                // The scan has reported whatever is wrong with the file.
                let page = store.read_page(file, &mut Vec::new())?;
                let hits = matcher.hits(page.body(), page.label());
                Some((page, hits))
            }
        }
    }
}

/// Reads every file and keeps only its size and counts.
fn count_by_scanning(
    store: &PageStore,
    matcher: &Matcher<'_>,
    probes: usize,
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<Vec<Count>>, Vec<u32>)> {
    let read = &store.options().read;
    let scanned =
        read_each(store.source(), store.paths(), read, warnings, |file, text, warnings| {
            let page = Page::new(text, read.get_limits(), warnings)?;
            let mut counts = vec![Count { file: file as u32, count: 0, in_label: false }; probes];
            matcher.scan_page(page.body(), page.label(), |hit| {
                counts[hit.probe as usize].count += 1;
                counts[hit.probe as usize].in_label |= hit.at == IN_LABEL;
            });
            let found: Vec<_> =
                (0_u32..).zip(counts).filter(|(_, count)| count.count > 0).collect();
            Some((page.size() as u32, found))
        })?;
    let (mut counts, mut sizes) = (vec![Vec::new(); probes], Vec::with_capacity(scanned.len()));
    for (size, found) in scanned.into_iter().map(|found| found.flatten().unwrap_or_default()) {
        sizes.push(size);
        found.into_iter().for_each(|(probe, count)| counts[probe as usize].push(count));
    }
    Ok((counts, sizes))
}
