//! Outlines on demand: from the cache, from a parse, or guessed.

use plaintext::{FileError, ReadOptions, Source};

use super::{Outline, guess};
use crate::code::Code;

/// The outline of each file.
#[cfg(not(feature = "tree-sitter"))]
pub(crate) fn outlines(
    files: &[(&str, &Code)],
    _: &dyn Source,
    read: &ReadOptions,
) -> Result<Vec<Outline>, FileError> {
    read.map(files, |(path, code)| guess::outline(path, code))
}

/// The outline of each file.
#[cfg(feature = "tree-sitter")]
pub(crate) fn outlines(
    files: &[(&str, &Code)],
    source: &dyn Source,
    read: &ReadOptions,
) -> Result<Vec<Outline>, FileError> {
    use super::parse;
    use super::shard::Shard;

    // A thread takes a whole shard, so each is read and written once.
    let mut order = Vec::from_iter(files.iter().map(|(path, _)| Shard::number_of(path)).zip(0..));
    order.sort_unstable();
    let groups = Vec::from_iter(order.chunk_by(|a: &(_, usize), b| a.0 == b.0));
    let cache = read.cache_for(source);
    let outlines = read.map(&groups, |group| {
        let mut shard = Shard::open(cache.as_ref(), group[0].0);
        let outline = |&(_, at): &(_, usize)| {
            let (path, code) = files[at];
            let outline = match parse::grammar_of(path, code) {
                Some(row) => shard.get_or(path, code, || parse::outline(row, path, code)),
                None => guess::outline(path, code),
            };
            (at, outline)
        };
        let outlines = Vec::from_iter(group.iter().map(outline));
        shard.save();
        outlines
    })?;
    let mut outlines = outlines.concat();
    outlines.sort_unstable_by_key(|(at, _)| *at);
    Ok(outlines.into_iter().map(|(_, outline)| outline).collect())
}
