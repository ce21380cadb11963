//! Joining segments, and leaving out the documents that no longer count.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::io::{self, ErrorKind, Write};

use super::numbers::sort_prefix;
use super::segment::{DEAD, Damaged, Part};
use super::writer::{Writer, put_record};
use plaintext::ReadOptions;

const REPORT_EVERY: usize = 4096;

/// Sorts `parts` by size, and says how many of the first stay. The rest should become one.
///
/// A segment stays while it is more than twice the size of all smaller ones together. That keeps
/// their number logarithmic, and an edit rewrites only the small ones.
pub(super) fn first_due(parts: &mut [Part]) -> usize {
    parts.sort_by_cached_key(|part| Reverse(part.live().count()));
    let mut smaller: usize = parts.iter().map(|part| part.live().count()).sum();
    let first = parts.iter().position(|part| {
        let live = part.live().count();
        smaller -= live;
        live <= 2 * smaller || 2 * live < part.docs.len()
    });
    first.unwrap_or(parts.len())
}

/// Writes the live documents of `parts`, in that order, as one segment.
///
/// The error is `Interrupted` if `read` cancels, and `InvalidData` if a part is damaged.
pub(super) fn write(parts: &[Part], read: &ReadOptions, out: &mut dyn Write) -> io::Result<()> {
    let damaged = |error: Damaged| io::Error::new(ErrorKind::InvalidData, error);
    let (mut records, mut docs, mut numbers) = (Vec::new(), 0, Vec::new());
    for part @ Part { segment, .. } in parts {
        let mut renumbered = vec![DEAD; segment.len()];
        for (local, _) in part.live() {
            put_record(&mut records, &segment.record(local), segment.lengths(local));
            renumbered[local] = docs;
            docs += 1;
        }
        numbers.push(renumbered);
    }

    let mut cursors: Vec<_> = parts.iter().map(|part| part.segment.cursor()).collect();
    let mut next = BinaryHeap::new();
    for (part, cursor) in cursors.iter_mut().enumerate() {
        if cursor.advance().map_err(damaged)? {
            next.push(Reverse((sort_prefix(cursor.key()), cursor.key().to_vec(), part)));
        }
    }
    let blocks = parts.iter().map(|part| part.segment.blocks()).sum();
    let mut writer = Writer::new(out, docs as usize);
    let (mut key, mut postings, mut terms) = (Vec::new(), Vec::new(), 0_usize);
    while let Some(Reverse((_, least, _))) = next.peek() {
        key.clone_from(least);
        postings.clear();
        // Equal keys come in the order of their parts, which keeps the postings in order.
        while let Some(mut top) = next.peek_mut().filter(|top| top.0.1 == key) {
            let Reverse((prefix, next_key, part)) = &mut *top;
            let cursor = &mut cursors[*part];
            cursor.postings(&numbers[*part], &mut postings).map_err(damaged)?;
            if cursor.advance().map_err(damaged)? {
                *prefix = sort_prefix(cursor.key());
                cursor.key().clone_into(next_key);
            } else {
                PeekMut::pop(top);
            }
        }
        if !postings.is_empty() {
            writer.add(&key, &postings)?;
        }
        terms += 1;
        if terms.is_multiple_of(REPORT_EVERY) || (next.is_empty() && terms > REPORT_EVERY) {
            let done = cursors.iter().map(|cursor| cursor.blocks_read()).sum();
            read.report(done, blocks).map_err(|_| ErrorKind::Interrupted)?;
        }
    }
    writer.finish(&records)
}
