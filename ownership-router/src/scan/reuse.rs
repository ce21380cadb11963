//! What lets a scan take an earlier one's results from the cache: the proof that nothing it read changed.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use plaintext::{Changes, Entry, FileError, Limits, ReadOptions, Source, Version, Warning};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::registry::sources::shelf::RELEASE;

pub(super) type Digest = [u8; 16];

/// The codes of the warnings that can be kept. `unreadable` is not one: the next try may succeed.
const CODES: &str = "bad-codeowners-line bad-field bad-frontmatter credential damaged duplicate-repo \
    missing-folder missing-target not-utf8 outside-root too-large too-many-items";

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
}

/// A result, with what it was made from.
#[derive(Serialize, Deserialize)]
struct Kept<T> {
    /// Of the inputs that the caller knows beforehand.
    key: Digest,
    /// The inputs that came up on the way.
    probes: Vec<(Probe, Digest)>,
    warnings: Vec<(String, String, Option<usize>, String)>,
    value: T,
}

/// A digest of `inputs`, and of the release and limits that they are read with.
pub(super) fn key(inputs: &impl Serialize, limits: &Limits) -> Digest {
    let inputs = (RELEASE, format!("{limits:?}"), inputs);
    Version::of(serde_json::to_vec(&inputs).unwrap_or_default()).to_bytes()
}

/// The result in `kept` and its warnings, if it has this `key` and all else that it read is unchanged.
pub(super) fn take<T: DeserializeOwned>(
    kept: &[u8],
    key: Digest,
    source: &dyn Source,
    options: &ReadOptions,
) -> Option<(T, Vec<Warning>)> {
    let kept = serde_json::from_slice::<Kept<T>>(kept).ok().filter(|kept| kept.key == key)?;
    let holds = |(probe, digest): &(Probe, Digest)| {
        Some(*digest)
            == match probe {
                Probe::File(path) => {
                    source.read(path, options.get_limits().data_bytes).ok().map(of_file)
                }
                Probe::Folder(dir) => source.list(dir).ok().map(|entries| of_folder(&entries)),
            }
    };
    let warning = |(code, path, line, message): (String, String, Option<usize>, String)| {
        let mut warning =
            Warning::new(CODES.split(' ').find(|known| *known == code)?, path, message);
        warning.line = line;
        Some(warning)
    };
    let warnings = kept.warnings.into_iter().map(warning).collect::<Option<_>>()?;
    kept.probes.iter().all(holds).then_some((kept.value, warnings))
}

impl<'a> Recorder<'a> {
    pub(super) fn new(source: &'a dyn Source) -> Self {
        Self { source, seen: Mutex::default() }
    }

    /// What [`take`] reads, for the time after `changes` are made. `None` if a read failed.
    pub(super) fn keep<'w>(
        &self,
        key: Digest,
        value: &impl Serialize,
        warnings: impl IntoIterator<Item = &'w Warning>,
        changes: &Changes,
    ) -> Option<Vec<u8>> {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner).clone();
        for change in changes {
            seen.insert(Probe::File(change.path().to_owned()), Some(of_file(change.bytes())));
        }
        let probes = seen
            .into_iter()
            .map(|(probe, digest)| Some((probe, digest?)))
            .collect::<Option<_>>()?;
        let warning = |Warning { code, path, line, message, action, .. }: &Warning| {
            action.is_none().then(|| ((*code).to_owned(), path.clone(), *line, message.clone()))
        };
        let warnings = warnings.into_iter().map(warning).collect::<Option<_>>()?;
        serde_json::to_vec(&Kept { key, probes, warnings, value }).ok()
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
