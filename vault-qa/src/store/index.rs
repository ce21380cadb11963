//! An inverted index of loaded pages, with the offset of every word.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use plaintext::{FileError, ReadOptions};

use crate::pages::Page;
use crate::terms::{Count, Fit, Hit, IN_LABEL, Probe, each_token, key};

/// Segments are immutable, so a refresh shares them and indexes only what changed.
#[derive(Default)]
pub(crate) struct Index {
    segments: Vec<Placed>,
    /// For each file of the vault, its segment and its number there.
    homes: Vec<Option<(u32, u32)>>,
}

struct Placed {
    segment: Arc<Segment>,
    /// For each page of the segment, its file in the vault, unless it has changed since.
    files: Vec<Option<u32>>,
}

struct Segment {
    /// Every key in order, each followed by a line end, so that one search finds a text in any.
    keys: String,
    /// Where each key and its postings start, and then where the last ones end.
    entries: Vec<(usize, usize)>,
    /// The entry of each key, which is quicker than a search of `keys`.
    entry_of: HashMap<String, usize>,
    postings: Vec<Posting>,
    offsets: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Posting {
    page: u32,
    count: u32,
    first_offset: u32,
    in_label: bool,
}

/// A segment that holds less than this share of a vault is cheaper to rebuild than to keep asking.
const MAX_SEGMENTS: usize = 16;
/// Keeps a segment's offsets countable in 32 bits, and gives threads and progress their steps.
const SEGMENT_BYTES: usize = 8 << 20;

impl Index {
    /// Indexes `pages`. `was[file]` is the file's number in `self` if it has not changed.
    pub(crate) fn updated(
        &self,
        pages: &[Option<Arc<Page>>],
        was: &[Option<usize>],
        options: &ReadOptions,
    ) -> Result<Self, FileError> {
        let emptied = |placed: &Placed| Placed {
            segment: Arc::clone(&placed.segment),
            files: vec![None; placed.files.len()],
        };
        let mut segments: Vec<Placed> = self.segments.iter().map(emptied).collect();
        for (file, was) in was.iter().enumerate() {
            if let Some((segment, page)) = was.and_then(|was| self.homes[was]) {
                segments[segment as usize].files[page as usize] = Some(file as u32);
            }
        }
        let size = |file: &u32| pages[*file as usize].as_ref().map_or(0, |page| page.size());
        let total: usize = pages.iter().flatten().map(|page| page.size()).sum();
        segments.retain(|placed| {
            let live = || placed.files.iter().flatten();
            live().count() * 2 > placed.files.len()
                && live().map(size).sum::<usize>() >= total.min(SEGMENT_BYTES) / MAX_SEGMENTS
        });

        let mut index = Self { segments: Vec::new(), homes: vec![None; pages.len()] };
        segments.into_iter().for_each(|placed| index.place(placed));
        let mut batches: Vec<Vec<u32>> = Vec::new();
        let mut room = 0;
        for file in (0..pages.len()).filter(|&at| pages[at].is_some() && index.homes[at].is_none())
        {
            if room == 0 {
                batches.push(Vec::new());
                room = SEGMENT_BYTES;
            }
            room = room.saturating_sub(size(&(file as u32)));
            batches.last_mut().into_iter().for_each(|batch| batch.push(file as u32));
        }
        let built = options.map(&batches, |files| Placed {
            segment: Arc::new(Segment::new(
                files.iter().flat_map(|&at| pages[at as usize].as_deref()),
            )),
            files: files.iter().copied().map(Some).collect(),
        })?;
        built.into_iter().for_each(|placed| index.place(placed));
        Ok(index)
    }

    fn place(&mut self, placed: Placed) {
        for (file, page) in placed.files.iter().zip(0..) {
            if let Some(file) = file {
                self.homes[*file as usize] = Some((self.segments.len() as u32, page));
            }
        }
        self.segments.push(placed);
    }

    pub(crate) fn look_up(&self, probes: &[Probe]) -> Postings<'_> {
        let in_segment = |placed: &Placed| {
            let lists =
                |(probe, at)| placed.segment.lists(probe).into_iter().map(move |list| (at, list));
            probes.iter().zip(0..).flat_map(lists).collect()
        };
        Postings {
            index: self,
            probes: probes.len(),
            lists: self.segments.iter().map(in_segment).collect(),
        }
    }
}

/// The postings of one question's probes.
pub(crate) struct Postings<'a> {
    index: &'a Index,
    probes: usize,
    /// For each segment, each probe with the postings of each key that it matches.
    lists: Vec<Vec<(u32, Range<usize>)>>,
}

impl Postings<'_> {
    /// For each probe, the files that hold it.
    pub(crate) fn counts(&self) -> Vec<Vec<Count>> {
        let mut most = vec![0; self.probes];
        self.lists.iter().flatten().for_each(|(probe, list)| most[*probe as usize] += list.len());
        let with_room = |most: usize| Vec::<Count>::with_capacity(most.min(self.index.homes.len()));
        let mut counts: Vec<_> = most.into_iter().map(with_room).collect();
        let mut slots = Vec::new();
        for (placed, lists) in self.index.segments.iter().zip(&self.lists) {
            for lists in lists.chunk_by(|a, b| a.0 == b.0) {
                let counts = &mut counts[lists[0].0 as usize];
                if let [(_, list)] = lists {
                    let count = |&Posting { page, count, in_label, .. }| {
                        Some(Count { file: placed.files[page as usize]?, count, in_label })
                    };
                    counts.extend(placed.segment.postings[list.clone()].iter().filter_map(count));
                    continue;
                }
                // A page may hold several of the probe's keys, and must be counted once.
                slots.clear();
                slots.resize(placed.files.len(), u32::MAX);
                for (_, list) in lists {
                    for &Posting { page, count, in_label, .. } in
                        &placed.segment.postings[list.clone()]
                    {
                        let Some(file) = placed.files[page as usize] else { continue };
                        let slot = &mut slots[page as usize];
                        if let Some(earlier) = counts.get_mut(*slot as usize) {
                            earlier.count += count;
                            earlier.in_label |= in_label;
                        } else {
                            *slot = counts.len() as u32;
                            counts.push(Count { file, count, in_label });
                        }
                    }
                }
            }
        }
        counts
    }

    /// Every hit in a file, sorted.
    pub(crate) fn hits(&self, file: usize) -> Vec<Hit> {
        let mut hits = Vec::with_capacity(128);
        let Some((home, page)) = self.index.homes[file] else { return hits };
        let segment = &self.index.segments[home as usize].segment;
        for lists in self.lists[home as usize].chunk_by(|a, b| a.0 == b.0) {
            let start = hits.len();
            for (probe, list) in lists {
                let postings = &segment.postings[list.clone()];
                if let Ok(found) = postings.binary_search_by_key(&page, |posting| posting.page) {
                    let Posting { first_offset, count, .. } = postings[found];
                    let offsets = &segment.offsets[first_offset as usize..][..count as usize];
                    hits.extend(offsets.iter().map(|&at| Hit { probe: *probe, at }));
                }
            }
            if lists.len() > 1 {
                hits[start..].sort();
            }
        }
        hits
    }
}

impl Segment {
    fn new<'a>(pages: impl Iterator<Item = &'a Page>) -> Self {
        let mut id_of_word: HashMap<Box<str>, Option<usize>> = HashMap::default();
        let mut id_of_key: HashMap<String, usize> = HashMap::default();
        let mut places: Vec<Vec<(u32, u32)>> = Vec::new();
        for (page, number) in pages.zip(0..) {
            let mut add = |word: &str, at: u32| {
                let id = id_of_word.get(word).copied().unwrap_or_else(|| {
                    let next = id_of_key.len();
                    let id =
                        key(word).map(|key| *id_of_key.entry(key.into_owned()).or_insert(next));
                    places.resize_with(id_of_key.len(), Vec::new);
                    id_of_word.insert(word.into(), id);
                    id
                });
                id.into_iter().for_each(|id| places[id].push((number, at)));
            };
            each_token(page.body(), |word, at| add(word, at as u32));
            each_token(page.label(), |word, _| add(word, IN_LABEL));
        }

        let mut sorted: Vec<_> = id_of_key.iter_mut().collect();
        sorted.sort_unstable();
        let (mut keys, mut entries, mut postings) = (String::new(), Vec::new(), Vec::new());
        let mut offsets = Vec::with_capacity(places.iter().map(Vec::len).sum());
        for (key, id) in sorted {
            let id = std::mem::replace(id, entries.len());
            entries.push((keys.len(), postings.len()));
            keys.extend([key, "\n"]);
            for places in std::mem::take(&mut places[id]).chunk_by(|a, b| a.0 == b.0) {
                let (page, last) = places[places.len() - 1];
                let (count, first_offset) = (places.len() as u32, offsets.len() as u32);
                postings.push(Posting { page, count, first_offset, in_label: last == IN_LABEL });
                offsets.extend(places.iter().map(|(_, at)| at));
            }
        }
        entries.push((keys.len(), postings.len()));
        postings.shrink_to_fit();
        Self { keys, entries, entry_of: id_of_key, postings, offsets }
    }

    /// The postings of each key that `probe` matches.
    fn lists(&self, probe: &Probe) -> Vec<Range<usize>> {
        let list = |entry: usize| self.entries[entry].1..self.entries[entry + 1].1;
        if probe.fit == Fit::Whole {
            return self.entry_of.get(&probe.text).copied().map(list).into_iter().collect();
        }
        let text = probe.text.as_bytes();
        if probe.fit == Fit::Inside {
            let entry_at = |at| self.entries.partition_point(|entry| entry.0 <= at) - 1;
            let found = memchr::memmem::find_iter(self.keys.as_bytes(), text);
            let mut lists: Vec<_> = found.map(entry_at).map(list).collect();
            lists.dedup();
            return lists;
        }
        // A line end sorts before any letter, so the keys that follow do not disturb the order.
        let starts = &self.entries[..self.entries.len() - 1];
        let first = starts.partition_point(|entry| &self.keys.as_bytes()[entry.0..] < text);
        let key = |entry: usize| &self.keys[self.entries[entry].0..self.entries[entry + 1].0 - 1];
        (first..starts.len()).take_while(|&entry| probe.matches(key(entry))).map(list).collect()
    }
}
