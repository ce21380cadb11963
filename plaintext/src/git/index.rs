//! The paths in git's index file, as `gitformat-index(5)` lays it out.

use std::ops::Range;

use crate::{FileError, path};

/// The paths that git tracks below one folder.
#[derive(Debug, Default)]
pub struct Tracked {
    names: Vec<u8>,
    /// Sorted by name.
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    name: Range<usize>,
    skips_worktree: bool,
}

/// What a split index says about the entries of the shared one.
struct Link<'a> {
    shared: &'a [u8],
    bitmaps: &'a [u8],
}

/// The lengths of a SHA-1 and of a SHA-256. With the wrong one, the first entry does not parse.
const HASH_LENGTHS: [usize; 2] = [20, 32];
/// Times, device, inode, mode, owner, group and size.
const STAT_LENGTH: usize = 40;
const NAME_LENGTH: u16 = 0x0fff;
const IS_EXTENDED: u16 = 0x4000;
const SKIPS_WORKTREE: u16 = 0x4000;

impl Tracked {
    /// Reads the index of the git folder `git_dir`, whose files `read` gives by name.
    pub(crate) fn read(
        git_dir: &str,
        read: impl Fn(&str) -> Result<Option<Vec<u8>>, FileError>,
    ) -> Result<Self, FileError> {
        let damaged = || {
            let cause = "git's index cannot be understood; `git status` says how to mend it";
            FileError::io(path::join(git_dir, "index"), std::io::Error::other(cause))
        };
        let Some(bytes) = read("index")? else { return Ok(Self::default()) };
        let (index, link) = parse(&bytes).ok_or_else(damaged)?;
        let Some(link) = link.filter(|link| link.shared.iter().any(|byte| *byte != 0)) else {
            return Ok(index);
        };
        let id = String::from_iter(link.shared.iter().map(|byte| format!("{byte:02x}")));
        let bytes = read(&format!("sharedindex.{id}"))?.ok_or_else(damaged)?;
        parse(&bytes)
            .and_then(|(shared, _)| shared.merged(&index, link.bitmaps))
            .ok_or_else(damaged)
    }

    /// Only the entries below `dir`, by their path from there.
    #[cfg(feature = "walk")]
    pub(crate) fn within(mut self, dir: &str) -> Self {
        let mut entries = self.below(dir).to_vec();
        entries.iter_mut().for_each(|it| it.name.start += dir.len() + usize::from(!dir.is_empty()));
        self.entries = entries;
        self
    }

    /// Whether `path` is a tracked file or a submodule.
    pub fn has(&self, path: &str) -> bool {
        self.entries.binary_search_by(|entry| self.name(entry).cmp(path.as_bytes())).is_ok()
    }

    /// Whether anything below the folder `dir` is tracked.
    pub fn has_below(&self, dir: &str) -> bool {
        !self.below(dir).is_empty()
    }

    /// The paths below `dir` that a sparse checkout leaves out. A sparse index has one for a whole
    /// folder, which ends in `/`.
    pub fn skipped_below(&self, dir: &str) -> impl Iterator<Item = &str> {
        let skipped = self.below(dir).iter().filter(|entry| entry.skips_worktree);
        skipped.filter_map(|entry| str::from_utf8(self.name(entry)).ok())
    }

    fn below(&self, dir: &str) -> &[Entry] {
        let prefix = if dir.is_empty() { String::new() } else { format!("{dir}/") };
        let first = self.entries.partition_point(|entry| self.name(entry) < prefix.as_bytes());
        let rest = &self.entries[first..];
        &rest[..rest.partition_point(|entry| self.name(entry).starts_with(prefix.as_bytes()))]
    }

    fn name(&self, entry: &Entry) -> &[u8] {
        self.names.get(entry.name.clone()).unwrap_or_default()
    }

    /// This shared index with the deletions, replacements and additions of `split`.
    fn merged(mut self, split: &Self, mut bitmaps: &[u8]) -> Option<Self> {
        let mut bitmap = || match bitmaps.is_empty() {
            true => Some(Vec::new()),
            false => ewah(&mut bitmaps, self.entries.len()),
        };
        let (deleted, replaced) = (bitmap()?, bitmap()?);
        let (replacements, added) = split.entries.split_at_checked(replaced.len())?;
        for (at, replacement) in replaced.into_iter().zip(replacements) {
            self.entries.get_mut(at)?.skips_worktree = replacement.skips_worktree;
        }
        let kept =
            self.entries.iter().enumerate().filter(|(at, _)| deleted.binary_search(at).is_err());
        let mut entries = Vec::from_iter(kept.map(|(_, entry)| entry.clone()));
        for entry in added {
            let start = self.names.len();
            self.names.extend(split.name(entry));
            entries.push(Entry { name: start..self.names.len(), ..*entry });
        }
        entries.sort_by(|a, b| self.name(a).cmp(self.name(b)));
        Some(Self { entries, ..self })
    }
}

fn parse(bytes: &[u8]) -> Option<(Tracked, Option<Link<'_>>)> {
    HASH_LENGTHS.into_iter().find_map(|hash_length| parse_with(bytes, hash_length))
}

fn parse_with(bytes: &[u8], hash_length: usize) -> Option<(Tracked, Option<Link<'_>>)> {
    let rest = &mut bytes.get(..bytes.len().checked_sub(hash_length)?)?.strip_prefix(b"DIRC")?;
    let version = Some(number(rest)?).filter(|version| (2..=4).contains(version))?;
    let (mut index, mut previous) = (Tracked::default(), 0..0);
    for _ in 0..number(rest)? {
        let before = rest.len();
        rest.split_off(..STAT_LENGTH + hash_length)?;
        let flags = u16::from_be_bytes(take(rest)?);
        let more_flags = if flags & IS_EXTENDED == 0 { 0 } else { u16::from_be_bytes(take(rest)?) };
        let start = index.names.len();
        if version == 4 {
            // The name starts as the previous one, less so many bytes.
            let shared = previous.len().checked_sub(varint(rest)?)?;
            index.names.extend_from_within(previous.start..previous.start + shared);
        }
        index.names.extend(rest.split_off(..memchr::memchr(0, rest)?)?);
        rest.split_off(..if version == 4 { 1 } else { 8 - (before - rest.len()) % 8 })?;
        previous = start..index.names.len();
        // No system has a longer path, and the bound keeps a damaged file from filling the memory.
        if previous.len() > 1 << 15
            || previous.len().min(NAME_LENGTH.into()) != usize::from(flags & NAME_LENGTH)
        {
            return None;
        }
        let skips_worktree = more_flags & SKIPS_WORKTREE != 0;
        index.entries.push(Entry { name: previous.clone(), skips_worktree });
    }
    let mut link = None;
    while !rest.is_empty() {
        let (signature, length) = (take::<4>(rest)?, number(rest)?);
        let extension = rest.split_off(..length)?;
        if &signature == b"link" {
            let (shared, bitmaps) = extension.split_at_checked(hash_length)?;
            link = Some(Link { shared, bitmaps });
        }
    }
    Some((index, link))
}

/// The set bits of a run-length compressed bitmap of about `most` bits, in order.
fn ewah(rest: &mut &[u8], most: usize) -> Option<Vec<usize>> {
    let (_bits, words) = (number(rest)?, number(rest)?);
    let words = &mut rest.split_off(..words.checked_mul(8)?)?;
    let _last_marker = number(rest)?;
    let (mut set, mut at) = (Vec::new(), 0usize);
    while let Some(marker) = take(words).map(u64::from_be_bytes) {
        let run = usize::try_from(((marker >> 1) & 0xffff_ffff) * 64).ok()?;
        let end = at.checked_add(run).filter(|end| *end <= most + 64)?;
        set.extend((at..end).filter(|_| marker & 1 == 1));
        at = end;
        for _ in 0..marker >> 33 {
            let word = u64::from_be_bytes(take(words)?);
            set.extend((0..64).filter(|bit| (word >> bit) & 1 == 1).map(|bit| at + bit));
            at += 64;
        }
    }
    Some(set)
}

/// Git's offset encoding: seven bits a byte, and one is added before each shift.
fn varint(rest: &mut &[u8]) -> Option<usize> {
    let mut value = 0usize;
    loop {
        let [byte] = take(rest)?;
        value |= usize::from(byte & 0x7f);
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(128)?;
    }
}

fn number(rest: &mut &[u8]) -> Option<usize> {
    u32::from_be_bytes(take(rest)?).try_into().ok()
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    rest.split_off(..N)?.try_into().ok()
}
