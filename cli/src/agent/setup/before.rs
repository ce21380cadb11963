//! What a file held before we added to it, so that a removal takes only what is ours.
//!
//! An empty file or section does not show who made it, so a set-up notes that in the local folder.

use plaintext::git::GitDirs;
use plaintext::{Changes, Disk, Source, json};
use serde_json::{Map, Value};

use super::config_file::ConfigFile;
use super::{entries, instructions};

/// For each file, the JSON pointers of its parts. The file itself is `""`.
const RECORD: &str = ".orienteer/setup.json";

/// The parts of one file that are not ours to delete.
pub(super) enum Before {
    Noted(Vec<String>),
    /// It was set up in another clone, and git tracks it: the file and its sections may be anybody's.
    Tracked,
}

impl Before {
    pub(super) fn of(disk: &Disk, file: &str) -> Self {
        let (file, root) = (resolved(disk, file), disk.root());
        match read(disk).0.get(&file) {
            Some(parts) => Self::Noted(serde_json::from_value(parts.clone()).unwrap_or_default()),
            None if GitDirs::around(root).is_some_and(|git| git.tracks(&root.join(&file))) => {
                Self::Tracked
            }
            None => Self::Noted(Vec::new()),
        }
    }

    /// Whether the part under these keys stays when it is empty. No keys stand for the file.
    pub(super) fn had(&self, keys: &[&str]) -> bool {
        match self {
            Self::Noted(parts) => parts.contains(&pointer(keys)),
            Self::Tracked => keys.len() < 2,
        }
    }
}

/// Plans to note what each file holds that `addition` is the first to put something of ours in.
pub(super) fn note(disk: &Disk, addition: &Changes) -> Changes {
    edit(disk, |record| {
        for file in addition.paths() {
            let settings = ConfigFile::read(disk, file, true).map_or(Value::Null, |it| it.value);
            if entries::are_in(&settings) || instructions::are_in(disk, file) {
                continue;
            }
            let sections = keys(&settings).map(|key| pointer(&[key]));
            let events = keys(&settings["hooks"]).map(|event| pointer(&["hooks", event]));
            let whole = disk.exists(file).unwrap_or(true).then(String::new);
            record.insert(
                resolved(disk, file),
                whole.into_iter().chain(sections).chain(events).collect(),
            );
        }
    })
}

/// Plans to forget the files that `removal` changes.
pub(super) fn forget(disk: &Disk, removal: &Changes) -> Changes {
    edit(disk, |record| {
        removal.paths().for_each(|file| _ = record.shift_remove(&resolved(disk, file)));
    })
}

/// The file that `file` leads to, since one client's instructions often link to another's.
pub(super) fn resolved(disk: &Disk, file: &str) -> String {
    let target = disk.root().join(file).canonicalize().ok();
    let inside = target.as_deref().and_then(|target| target.strip_prefix(disk.root()).ok());
    inside.map_or(file.to_owned(), |path| path.to_string_lossy().replace('\\', "/"))
}

fn edit(disk: &Disk, change: impl FnOnce(&mut Map<String, Value>)) -> Changes {
    let ((old, bytes), mut changes) = (read(disk), Changes::new());
    let mut record = old.clone();
    change(&mut record);
    match bytes {
        _ if record == old => {}
        Some(bytes) if record.is_empty() => changes.remove(RECORD, &bytes),
        bytes => changes.write(RECORD, bytes.as_deref(), json::pretty(&Value::from(record))),
    }
    changes
}

/// The record and its bytes. A damaged one counts as empty.
fn read(disk: &Disk) -> (Map<String, Value>, Option<Vec<u8>>) {
    let bytes = disk.read(RECORD, u64::MAX).ok().flatten();
    (serde_json::from_slice(bytes.as_deref().unwrap_or_default()).unwrap_or_default(), bytes)
}

fn keys(value: &Value) -> impl Iterator<Item = &str> {
    value.as_object().into_iter().flat_map(Map::keys).map(String::as_str)
}

fn pointer(keys: &[&str]) -> String {
    keys.iter().flat_map(|key| ["/", key]).collect()
}
