//! What lets a scan take an earlier one's results from the cache: the proof that nothing it read changed.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use plaintext::{Entry, FileError, Limits, ReadOptions, Source, Version, Warning};
use serde::{Deserialize, Serialize};

use crate::scan::shelf::RELEASE;

pub(super) type Digest = [u8; 16];

/// The codes of the warnings that can be kept. `unreadable` is not one: the next try may succeed.
const CODES: &str =
    "bad-field bad-frontmatter damaged missing-target not-utf8 outside-root too-large";

/// A source that notes what is asked of it, and what the answers were.
#[derive(Debug)]
pub(super) struct Recorder<'a> {
    source: &'a dyn Source,
    seen: Mutex<BTreeMap<Probe, Option<Digest>>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Probe {
    File(String),
    Folder(String),
    Exists(String),
}

/// What a result was made from.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Proof {
    /// Of the inputs that the caller knows beforehand.
    pub(super) key: Digest,
    /// The inputs that came up on the way.
    probes: Vec<(Probe, Digest)>,
}

/// A warning, as a cache keeps it.
#[derive(Serialize, Deserialize)]
pub(super) struct KeptWarning(String, String, Option<usize>, String, bool);

/// A digest of `inputs`, and of the release and limits that they are read with.
pub(super) fn key(inputs: &impl Serialize, limits: &Limits) -> Digest {
    let inputs = (RELEASE, format!("{limits:?}"), inputs);
    Version::of(serde_json::to_vec(&inputs).unwrap_or_default()).to_bytes()
}

impl Proof {
    /// Whether the inputs that came up on the way are unchanged.
    pub(super) fn holds(&self, source: &dyn Source, read: &ReadOptions) -> bool {
        let limits = read.get_limits();
        let holds = |(probe, digest): &(Probe, Digest)| {
            let now = match probe {
                Probe::File(path) => source.read(path, limits.data_bytes).map(of_file),
                Probe::Folder(dir) => source.list(dir).map(|entries| of_folder(&entries)),
                Probe::Exists(path) => source.exists(path).map(|is| [is.into(); 16]),
            };
            now.is_ok_and(|now| now == *digest)
        };
        let parts = Vec::from_iter(self.probes.chunks(256));
        let held = read.silent().map(&parts, |part| part.iter().all(holds));
        held.is_ok_and(|held| !held.contains(&false))
    }
}

impl KeptWarning {
    pub(super) fn new(warning: &Warning) -> Self {
        let Warning { code, path, line, message, .. } = warning;
        Self((*code).to_owned(), path.clone(), *line, message.clone(), warning.is_skip())
    }

    /// `None` if what it is about has to be tried again.
    pub(super) fn restore(self) -> Option<Warning> {
        let Self(code, path, line, message, is_skip) = self;
        let code = CODES.split(' ').find(|known| *known == code)?;
        let mut warning =
            if is_skip { Warning::skip(code, path, "") } else { Warning::new(code, path, "") };
        (warning.line, warning.message) = (line, message);
        Some(warning)
    }
}

impl<'a> Recorder<'a> {
    pub(super) fn new(source: &'a dyn Source) -> Self {
        Self { source, seen: Mutex::default() }
    }

    /// `None` if a read failed.
    pub(super) fn proof(&self, key: Digest) -> Option<Proof> {
        let seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        let probes = seen.iter().map(|(probe, digest)| Some((probe.clone(), (*digest)?)));
        Some(Proof { key, probes: probes.collect::<Option<_>>()? })
    }

    fn note(&self, probe: Probe, digest: Option<Digest>) {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        // Two different answers mean an edit during the scan, and neither can be trusted.
        seen.entry(probe).or_insert(digest).take_if(|first| Some(*first) != digest);
    }
}

impl Source for Recorder<'_> {
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        let entries = self.source.list(dir);
        self.note(Probe::Folder(dir.to_owned()), entries.as_deref().ok().map(of_folder));
        entries
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        let bytes = self.source.read(path, max_bytes);
        self.note(
            Probe::File(path.to_owned()),
            bytes.as_ref().ok().map(|bytes| of_file(bytes.as_ref())),
        );
        bytes
    }

    fn exists(&self, path: &str) -> Result<bool, FileError> {
        let exists = self.source.exists(path);
        self.note(Probe::Exists(path.to_owned()), exists.as_ref().ok().map(|&is| [is.into(); 16]));
        exists
    }
}

fn of_file(bytes: Option<impl AsRef<[u8]>>) -> Digest {
    bytes.map_or([0; 16], |bytes| Version::of(bytes).to_bytes())
}

/// Our own folders appear with the first write, and no result depends on that.
fn of_folder(entries: &[Entry]) -> Digest {
    let others =
        entries.iter().filter(|entry| !matches!(&*entry.name, ".repo-orchestrator" | ".orienteer"));
    let mut names: Vec<_> =
        others.map(|entry| format!("{}/{}", entry.name, entry.is_dir())).collect();
    names.sort_unstable();
    Version::of(names.concat()).to_bytes()
}
