//! Parsed outlines in the cache, each under the hash of its text.

use orienteer_search::index::{Reader, put_bytes, put_number};
use plaintext::ProjectCache;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::code::Code;
use crate::outline::grammars::GRAMMARS;
use crate::outline::{Definition, Kind, Outline};

/// Raise this with any change to what a parse gives.
const FORMAT: u64 = 2;
const SHARDS: u64 = 128;
/// Past this, a shard drops its oldest outlines, which may be of files that are gone.
const MOST_BYTES: usize = 1 << 20;

/// One blob of the cache, with an entry for each path, the newest first.
pub(super) struct Shard<'a> {
    cache: Option<&'a ProjectCache>,
    name: String,
    stored: Vec<u8>,
    added: Vec<u8>,
}

/// The hash of the path, that of the text, and the outline.
type Entry<'a> = (u64, u64, &'a [u8]);

impl<'a> Shard<'a> {
    pub(super) fn number_of(path: &str) -> u64 {
        xxh3_64(path.as_bytes()) % SHARDS
    }

    pub(super) fn open(cache: Option<&'a ProjectCache>, number: u64) -> Self {
        let name = format!("outlines-{number}");
        let stored = cache.and_then(|cache| cache.get(&name)).unwrap_or_default();
        Self { cache, name, stored, added: Vec::new() }
    }

    pub(super) fn get_or(
        &mut self,
        path: &str,
        code: &Code,
        parse: impl Fn() -> Outline,
    ) -> Outline {
        let release = format!("{FORMAT} {} {}", env!("CARGO_PKG_VERSION"), GRAMMARS.len());
        let text = xxh3_64_with_seed(code.text.as_bytes(), xxh3_64(release.as_bytes()));
        let path = xxh3_64(path.as_bytes());
        let entry = entries(&self.stored).find(|entry| (entry.0, entry.1) == (path, text));
        entry.and_then(|entry| decode(entry.2)).unwrap_or_else(|| {
            let outline = parse();
            put(&mut self.added, (path, text, &encode(&outline)));
            outline
        })
    }

    /// A failure costs only time, and the index has warned of it.
    pub(super) fn save(self) {
        let Some(cache) = self.cache.filter(|_| !self.added.is_empty()) else { return };
        let replaced = Vec::from_iter(entries(&self.added).map(|entry| entry.0));
        let mut bytes = self.added;
        for entry in entries(&self.stored) {
            if bytes.len() < MOST_BYTES && !replaced.contains(&entry.0) {
                put(&mut bytes, entry);
            }
        }
        _ = cache.put(&self.name, &bytes);
    }
}

fn entries(bytes: &[u8]) -> impl Iterator<Item = Entry<'_>> {
    let mut reader = Reader(bytes);
    std::iter::from_fn(move || Some((reader.number()?, reader.number()?, reader.bytes()?)))
}

fn put(out: &mut Vec<u8>, (path, text, outline): Entry<'_>) {
    put_number(out, path);
    put_number(out, text);
    put_bytes(out, outline);
}

fn encode(outline: &Outline) -> Vec<u8> {
    let mut out = Vec::new();
    let mut put = |number: usize| put_number(&mut out, number as u64);
    put(outline.definitions.len());
    for Definition { kind, name, owner, lines, depth } in &outline.definitions {
        [*kind as usize, *depth].into_iter().for_each(&mut put);
        [name, owner, lines].iter().flat_map(|it| [it.start, it.len()]).for_each(&mut put);
    }
    outline.inert.iter().flat_map(|it| [it.start, it.len()]).for_each(put);
    out
}

fn decode(bytes: &[u8]) -> Option<Outline> {
    let range = |reader: &mut Reader<'_>| {
        let start = reader.size()?;
        Some(start..start.checked_add(reader.size()?)?)
    };
    let (reader, mut outline) = (&mut Reader(bytes), Outline::default());
    for _ in 0..reader.size()? {
        let (kind, depth) = (*Kind::ALL.get(reader.size()?)?, reader.size()?);
        let (name, owner, lines) = (range(reader)?, range(reader)?, range(reader)?);
        outline.definitions.push(Definition { kind, name, owner, lines, depth });
    }
    while !reader.0.is_empty() {
        outline.inert.push(range(reader)?);
    }
    Some(outline)
}
