//! Where a question's probes match: in the index for the pages that it has, by a scan for the rest.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use aho_corasick::AhoCorasick;
use orienteer_search::index::{Damaged, Posting, term_hash};
use plaintext::{Warning, read_each};

use super::PageStore;
use super::decoded::{add_postings, merge};
use super::indexed::{Indexed, check_total};
use super::kept::Wanted;
use super::schema::{BODY, LABEL};
use crate::Result;
use crate::pages::Page;
use crate::terms::{Count, Fit, Hit, IN_LABEL, Matcher, Probe};

pub(crate) struct Lookup<'a> {
    /// The bytes of each file, and 0 for one that is not a source.
    pub(crate) sizes: Cow<'a, [u32]>,
    store: &'a PageStore,
    /// `None` where every page is scanned.
    indexed: Option<(&'a Indexed, Wanted)>,
    probes: &'a [Probe],
    matcher: OnceCell<Matcher<'a>>,
}

impl PageStore {
    /// For each probe the files that hold it, in order, and a way to open them.
    pub(crate) fn look_up<'a>(
        &'a self,
        probes: &'a [Probe],
        warnings: &mut Vec<Warning>,
    ) -> Result<(Vec<Vec<Count>>, Lookup<'a>)> {
        self.look_up_among(probes, |_| true, warnings)
    }

    /// [`look_up`](Self::look_up) in the files that `is_wanted` accepts, so that a scan reads no other.
    pub(crate) fn look_up_among<'a>(
        &'a self,
        probes: &'a [Probe],
        is_wanted: impl Fn(usize) -> bool,
        warnings: &mut Vec<Warning>,
    ) -> Result<(Vec<Vec<Count>>, Lookup<'a>)> {
        let withheld = self.withheld_files();
        let is_wanted = |file: usize| is_wanted(file) && withheld.binary_search(&file).is_err();
        let mut counts = vec![Vec::new(); probes.len()];
        let indexed = self.indexed.as_deref().and_then(|indexed| {
            let wanted = count_in_index(indexed, probes, &mut counts).inspect_err(|_| {
                counts.iter_mut().for_each(Vec::clear);
                let message = "the cache was damaged, which cost time; it will be built again";
                warnings.push(Warning::new("cache-damaged", "", message));
            });
            Some((indexed, wanted.ok()?))
        });
        let (sizes, mut missing) = match indexed {
            Some((indexed, _)) => (Cow::from(&indexed.sizes), indexed.missing.clone()),
            None => (vec![0; self.paths().len()].into(), (0..self.paths().len()).collect()),
        };
        missing.retain(|&file| is_wanted(file));
        let mut lookup = Lookup { sizes, store: self, indexed, probes, matcher: OnceCell::new() };
        if !missing.is_empty() {
            lookup.count_by_scanning(&missing, &mut counts, warnings)?;
        }
        for &file in withheld {
            lookup.sizes.to_mut()[file] = 0;
        }
        for counts in &mut counts {
            counts.retain(|count| is_wanted(count.file as usize));
            merge(counts);
        }
        Ok((counts, lookup))
    }
}

impl<'a> Lookup<'a> {
    /// A page with its hits, sorted.
    pub(crate) fn open(&self, file: usize) -> Option<(Arc<Page>, Vec<Hit>)> {
        let page = self.store.page(file)?;
        let known = self.indexed.as_ref().and_then(|(indexed, wanted)| {
            indexed.kept.get(file).and_then(|kept| kept.hits(wanted))
        });
        let hits = known.unwrap_or_else(|| self.matcher().hits(page.body(), page.label()));
        Some((page, hits))
    }

    fn matcher(&self) -> &Matcher<'a> {
        self.matcher.get_or_init(|| Matcher::new(self.probes))
    }

    /// Reads each of `files` and keeps only its size and counts.
    fn count_by_scanning(
        &mut self,
        files: &[usize],
        counts: &mut [Vec<Count>],
        warnings: &mut Vec<Warning>,
    ) -> Result<()> {
        let (store, matcher) = (self.store, self.matcher());
        let paths: Vec<_> = files.iter().map(|&file| &store.paths()[file]).collect();
        let (read, mut met) = (&store.options().read, Vec::new());
        let scanned = read_each(store.source(), &paths, read, &mut met, |at, text, warnings| {
            let page = Page::to_count(text, read.get_limits(), warnings)?;
            let mut hits = Vec::new();
            matcher.scan_page(page.body(), page.label(), |hit| {
                hits.push(hit.probe << 1 | u32::from(hit.at == IN_LABEL));
            });
            hits.sort_unstable();
            let count = |hits: &[u32]| {
                let (last, count) = (hits[hits.len() - 1], hits.len() as u32);
                (last >> 1, Count { file: files[at] as u32, count, in_label: last & 1 == 1 })
            };
            let found: Vec<_> = hits.chunk_by(|a, b| a >> 1 == b >> 1).map(count).collect();
            Some((page.size() as u32, found))
        })?;
        // After damage, pages are scanned whose warnings the load has given.
        let is_scanned_again = store.indexed.is_some() && self.indexed.is_none();
        met.retain(|warning| !(is_scanned_again && store.warnings.contains(warning)));
        warnings.extend(met);
        let sizes = self.sizes.to_mut();
        for (&file, found) in files.iter().zip(scanned) {
            let (size, found) = found.flatten().unwrap_or_default();
            sizes[file] = size;
            found.into_iter().for_each(|(probe, count)| counts[probe as usize].push(count));
        }
        check_total(sizes.iter().copied().map(u64::from).sum(), read.get_limits())
    }
}

/// Adds the postings of each probe to its counts, and returns the terms that they came from.
fn count_in_index(
    Indexed { terms: index, decoded, .. }: &Indexed,
    probes: &[Probe],
    counts: &mut [Vec<Count>],
) -> Result<Wanted, Damaged> {
    let fitting = |fit| -> (Vec<usize>, Vec<&str>) {
        let probes = probes.iter().enumerate().filter(|(_, probe)| probe.fit == fit);
        probes.map(|(at, probe)| (at, probe.text.as_str())).unzip()
    };
    let [mut whole, start, inside] = [Fit::Whole, Fit::Start, Fit::Inside].map(fitting);
    // Terms are too short for a prefilter to pay.
    let needles = || AhoCorasick::builder().prefilter(false).build(&inside.1).ok();
    let needles = (!inside.1.is_empty()).then(needles);
    let mut wanted = Vec::new();
    if let Some(decoded) = decoded {
        for probe in std::mem::take(&mut whole).0 {
            if let Some(found) = decoded.get(probes[probe].hash) {
                wanted.push((probe as u32, probes[probe].hash));
                counts[probe] = found.to_vec();
            }
        }
    }
    for field in [BODY, LABEL] {
        let mut add = |probe: usize, term: &str, postings: &[Posting]| {
            wanted.extend((!postings.is_empty()).then(|| (probe as u32, term_hash(term))));
            add_postings(&mut counts[probe], field, postings);
        };
        for (&probe, postings) in whole.0.iter().zip(index.postings_of(field, &whole.1)?) {
            add(probe, &probes[probe].text, &postings);
        }
        for &probe in &start.0 {
            let terms = index.terms(field, &probes[probe].text, |_| true)?;
            terms.iter().for_each(|(term, postings)| add(probe, term, postings));
        }
        // These need the whole dictionary, so they share one pass over it.
        if let Some(needles) = &needles {
            let may_match = |term: &[u8]| needles.as_ref().is_none_or(|all| all.is_match(term));
            for (term, postings) in index.terms(field, "", may_match)? {
                let matching = inside.0.iter().filter(|&&probe| probes[probe].matches(&term));
                matching.for_each(|&probe| add(probe, &term, &postings));
            }
        }
    }
    wanted.sort_unstable();
    wanted.dedup();
    Ok(wanted)
}
