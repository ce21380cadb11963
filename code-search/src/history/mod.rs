//! The commits before HEAD, tied to the files as they are now.

mod log;
mod record;

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;

use foldhash::HashMap;
use jiff::Timestamp;
use orienteer_search::index::Reader;
use plaintext::{FileError, Source, one_line, path};
use serde::Serialize;

use self::log::{Log, Repository};
pub use self::record::Commit;
pub(crate) use self::record::{Record, term_hash};
use crate::Options;

/// After this many commits, a change counts for about a third of one made now.
const RECENT_COMMITS: f32 = 300.0;

/// An earlier commit, as a result names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PastChange {
    /// Its full id.
    pub id: String,
    /// The day on which it was committed, in UTC, such as `2026-03-02`.
    pub date: String,
    /// The first line of its message.
    pub subject: String,
}

#[derive(Debug, Default)]
pub(crate) struct History {
    /// The log of each repository, by its folder.
    logs: Vec<(String, Log)>,
    /// The commits that changed a file which is still here, the newest first.
    entries: Vec<Entry>,
    docs: Vec<u32>,
    /// For each file, the number of commits that changed it, and their sum by [`recency`].
    pub(crate) activity: Vec<(u32, f32)>,
}

#[derive(Debug)]
struct Entry {
    log: usize,
    start: usize,
    seconds: i64,
    docs: Range<usize>,
}

impl History {
    pub(crate) fn none(files: usize) -> Self {
        Self { activity: vec![(0, 0.0); files], ..Self::default() }
    }

    pub(crate) fn load(
        source: &dyn Source,
        paths: &[String],
        options: &Options,
        earlier: Option<&Self>,
    ) -> Result<Self, FileError> {
        let mut history = Self::none(paths.len());
        if let Some(commits) = &options.commits {
            let kept = earlier.and_then(|earlier| earlier.logs.first().cloned());
            history.logs.push(kept.unwrap_or_else(|| (String::new(), Log::of(commits))));
        } else if let Some((git, location)) = options.git.as_ref().zip(source.location()) {
            let cache = options.read.cache_for(source);
            for folder in repositories(source, paths) {
                let known =
                    earlier.and_then(|earlier| earlier.logs.iter().find(|it| it.0 == folder));
                let repository = Repository { git, location, folder };
                let log = repository.log(known.map(|it| &it.1), cache.as_ref(), &options.read)?;
                history.logs.push((folder.to_owned(), log));
            }
        }
        if history.logs.iter().any(|(_, log)| !log.records().is_empty()) {
            history.tie_to(paths);
        }
        Ok(history)
    }

    fn tie_to(&mut self, paths: &[String]) {
        let mut docs: HashMap<_, u32> =
            paths.iter().map(|it| record::path_hash(it)).zip(0..).collect();
        for (log, (_, records)) in self.logs.iter().enumerate() {
            let mut start = 0;
            for (record, bytes) in record::each(records.records()) {
                let first = self.docs.len();
                self.docs.extend(record.files.iter().filter_map(|file| docs.get(file)));
                if self.docs.len() > first {
                    let docs = first..self.docs.len();
                    self.entries.push(Entry { log, start, seconds: record.seconds, docs });
                }
                for [old, new] in record.renames.as_chunks().0 {
                    docs.get(new).copied().into_iter().for_each(|doc| _ = docs.insert(*old, doc));
                }
                start += bytes.len();
            }
        }
        if self.logs.len() > 1 {
            self.entries.sort_by_key(|entry| Reverse(entry.seconds));
        }
        for (commit, entry) in self.entries.iter().enumerate() {
            for &doc in &self.docs[entry.docs.clone()] {
                let (changes, recent) = &mut self.activity[doc as usize];
                (*changes, *recent) = (*changes + 1, *recent + recency(commit));
            }
        }
    }

    /// The number of commits. They are numbered from the newest.
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// The files that a commit changed.
    pub(crate) fn docs(&self, commit: usize) -> &[u32] {
        &self.docs[self.entries[commit].docs.clone()]
    }

    pub(crate) fn record(&self, commit: usize) -> Record<'_> {
        let Entry { log, start, .. } = self.entries[commit];
        Record::read(&mut Reader(&self.logs[log].1.records()[start..])).unwrap_or_default()
    }

    pub(crate) fn time(&self, commit: usize) -> Timestamp {
        Timestamp::from_second(self.entries[commit].seconds).unwrap_or_default()
    }

    pub(crate) fn describe(&self, commit: usize) -> PastChange {
        let Record { id, subject, .. } = self.record(commit);
        let mut date = self.time(commit).to_string();
        date.truncate("2026-03-02".len());
        let [id, subject] = [id, subject].map(|it| String::from_utf8_lossy(it).trim().to_owned());
        PastChange { id, date, subject }
    }
}

/// From 1 for the newest commit towards 0.
pub(crate) fn recency(commit: usize) -> f32 {
    (-(commit as f32) / RECENT_COMMITS).exp()
}

/// The root, and the clones and submodules up to two folders below it.
pub(crate) fn repositories<'a>(source: &dyn Source, paths: &'a [String]) -> Vec<&'a str> {
    let (mut folders, mut last) = (vec![""], [""; 2]);
    for file in paths {
        let starts = file.match_indices('/').map(|(end, _)| &file[..end]);
        for (folder, last) in starts.zip(&mut last).filter(|(folder, last)| folder != *last) {
            *last = folder;
            let is_there = |name| source.exists(&path::join(folder, name)).unwrap_or(false);
            folders.extend((is_there(".git/HEAD") || is_there(".git")).then_some(folder));
        }
    }
    folders
}

/// The short id, the date and the subject.
impl fmt::Display for PastChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.9} {} {}", one_line(&self.id), self.date, one_line(&self.subject))
    }
}
