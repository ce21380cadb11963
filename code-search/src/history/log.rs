//! The records of one repository's last commits, kept up with its HEAD.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use jiff::Timestamp;
use orienteer_search::index::{Reader, put_bytes};
use plaintext::{FileError, ProjectCache, ReadOptions, path};

use super::record::{self, Commit};
use crate::Git;

/// Raise this with any change to a record.
const FORMAT: &str = concat!("1 ", env!("CARGO_PKG_VERSION"));
const MOST_COMMITS: &str = "--max-count=5000";
/// As many ids as a command line takes on every system.
const IDS_AT_ONCE: usize = 500;
const LOG: &str = "log --no-walk=unsorted --raw -z --no-abbrev --no-renames --relative --no-notes \
    --no-color --no-ext-diff --no-textconv --encoding=UTF-8 --format=%x00%H%x00%ct%x00%B";

/// The state of the repository that it is of, and then its records, the newest first.
#[derive(Clone, Debug, Default)]
pub(super) struct Log(Arc<Vec<u8>>);

/// A repository, and the folder of the project that its files are in.
pub(super) struct Repository<'a> {
    pub(super) git: &'a Git,
    pub(super) location: &'a Path,
    pub(super) folder: &'a str,
}

impl Log {
    pub(super) fn of(commits: &[Commit]) -> Self {
        let mut bytes = vec![0];
        commits.iter().for_each(|commit| commit.write(&mut bytes));
        Self(Arc::new(bytes))
    }

    pub(super) fn records(&self) -> &[u8] {
        self.parts().1
    }

    fn parts(&self) -> (&[u8], &[u8]) {
        let mut reader = Reader(&self.0);
        (reader.bytes().unwrap_or_default(), reader.0)
    }
}

impl Repository<'_> {
    /// The log as it is now, or an empty one where git has none. Only commits that neither
    /// `earlier` nor the cache holds are read, so rewritten history costs no more than new history.
    pub(super) fn log(
        &self,
        earlier: Option<&Log>,
        cache: Option<&ProjectCache>,
        read: &ReadOptions,
    ) -> Result<Log, FileError> {
        let Ok(head) = self.ask(&["rev-parse", "--is-shallow-repository", "--show-prefix", "HEAD"])
        else {
            return Ok(Log::default());
        };
        let name = format!("history {FORMAT} {}", self.folder);
        let known = earlier.filter(|log| log.parts().0 == head).cloned();
        let stored = || Some(Log(Arc::new(cache?.get(&name)?)));
        let known = known.or_else(stored).or_else(|| earlier.cloned()).unwrap_or_default();
        // A shallow clone can grow deeper under the same HEAD.
        let is_shallow = head.starts_with(b"true");
        if known.parts().0 == head && !is_shallow {
            return Ok(known);
        }
        // The oldest commits of a shallow clone seem to add every file.
        let parents = if is_shallow { "--min-parents=1" } else { "--min-parents=0" };
        let ids = self.ask(&["rev-list", "--no-merges", parents, MOST_COMMITS, "HEAD", "--"]);
        let ids = String::from_utf8_lossy(ids.as_deref().unwrap_or_default());

        let by_id = |records| record::each(records).map(|(record, bytes)| (record.id, bytes));
        let mut records: HashMap<&[u8], &[u8]> = by_id(known.records()).collect();
        let new = Vec::from_iter(ids.lines().filter(|id| !records.contains_key(id.as_bytes())));
        let added = read.map(&Vec::from_iter(new.chunks(IDS_AT_ONCE)), |ids| self.records(ids))?;
        records.extend(added.iter().flatten().flat_map(|records| by_id(records)));

        let mut bytes = Vec::new();
        // What failed is tried again, as when a partial clone has fetched its trees.
        put_bytes(&mut bytes, if added.iter().all(Option::is_some) { &head } else { &[] });
        bytes.extend(ids.lines().filter_map(|id| records.get(id.as_bytes())).copied().flatten());
        if let Some(cache) = cache.filter(|_| bytes != *known.0) {
            // The index has warned of a cache that cannot be written.
            _ = cache.put(&name, &bytes);
        }
        Ok(Log(Arc::new(bytes)))
    }

    fn records(&self, ids: &[&str]) -> Option<Vec<u8>> {
        let args = Vec::from_iter(LOG.split_whitespace().chain(ids.iter().copied()).chain(["--"]));
        let (output, mut records) = (self.ask(&args).ok()?, Vec::new());
        let commits = parse(&String::from_utf8_lossy(&output), self.folder);
        commits.iter().for_each(|commit| commit.write(&mut records));
        Some(records)
    }

    fn ask(&self, args: &[&str]) -> Result<Vec<u8>, String> {
        self.git.output(&self.location.join(self.folder), args)
    }
}

/// Reads what [`LOG`] prints. Every field ends in a NUL, which neither a path nor a message holds.
fn parse(output: &str, folder: &str) -> Vec<Commit> {
    let (mut fields, mut commits) = (output.split('\0').peekable(), Vec::new());
    while let Some(id) = fields.find(|field| !field.trim().is_empty()) {
        let seconds = fields.next().and_then(|seconds| seconds.parse().ok());
        let time = seconds.and_then(|it| Timestamp::from_second(it).ok()).unwrap_or_default();
        let mut commit = Commit::new(id, time, fields.next().unwrap_or_default(), [""; 0]);
        let (mut added, mut deleted) = (Vec::new(), Vec::new());
        while let Some(change) = fields.next_if(|field| field.trim_start().starts_with(':')) {
            let file = path::join(folder, fields.next().unwrap_or_default());
            match Vec::from_iter(change.split(' '))[..] {
                [.., _, blob, "A"] => added.push((blob, file)),
                [.., blob, _, "D"] => deleted.push((blob, file)),
                _ => commit.files.push(file),
            }
        }
        pair_renames(&mut commit, added, &deleted);
        commits.push(commit);
    }
    commits
}

/// A file has moved if one that was deleted has its content or its name. That needs no blob, which
/// a partial clone may lack.
fn pair_renames(commit: &mut Commit, added: Vec<(&str, String)>, deleted: &[(&str, String)]) {
    let mut origins = HashMap::<&str, Option<&String>>::default();
    for (blob, file) in deleted {
        for key in [*blob, path::file_name(file)] {
            origins.entry(key).and_modify(|origin| *origin = None).or_insert(Some(file));
        }
    }
    for (blob, file) in added {
        let origin = |key: &str| origins.get(key).copied().flatten();
        let (same, namesake) = (origin(blob), origin(path::file_name(&file)));
        commit.renames.extend(same.or(namesake).map(|old| (old.clone(), file.clone())));
        commit.files.extend(same.is_none().then_some(file));
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_log_gives_files_and_renames() {
        let output = "\0c2\x001700000000\0Move\n\n:not a file\n\0\n:100644 000000 aa 00 D\0old/a.rs\0\
            :000000 100644 00 aa A\0b.rs\0:100644 100644 bb cc M\0:odd\nname\0\0c1\x005\0\0\0c0\x004\0x\0";
        let commits = parse(output, "lib");
        assert_eq!(Vec::from_iter(commits.iter().map(|it| &*it.id)), ["c2", "c1", "c0"]);
        assert_eq!(commits[0].files, ["lib/:odd\nname"]);
        assert_eq!(commits[0].renames, [("lib/old/a.rs".to_owned(), "lib/b.rs".to_owned())]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn any_output_gives_records_that_read_back(output in "(\0|\n|:| |A|D|-?[0-9]{1,20}|é){0,60}") {
            let (commits, mut bytes) = (parse(&output, ""), Vec::new());
            commits.iter().for_each(|commit| commit.write(&mut bytes));
            prop_assert_eq!(record::each(&bytes).count(), commits.len());
        }
    }
}
