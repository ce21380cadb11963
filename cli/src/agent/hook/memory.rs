//! What a conversation and its subagents have been told and have done, kept in the user's cache folder.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// One conversation in one checkout.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    /// By id. The conversation itself has the empty one.
    agents: BTreeMap<String, Agent>,
    /// The files edited for each task, oldest first. The empty key has those from before there was one.
    pub(super) edited: BTreeMap<String, Vec<String>>,
    /// The subagents now running whose events carry no id, innermost last.
    unnamed: Vec<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Agent {
    /// What it still holds, and must not hear again.
    pub(super) told: HashSet<String>,
    /// The task that it last updated by name.
    pub(super) worked_on: Option<String>,
    /// The task that it was given at its start, or that a prompt named.
    pub(super) told_of: Option<String>,
    compaction: Option<Compaction>,
}

/// A compaction that was announced. The announcing event cannot add context, so a later one does.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Compaction {
    Certain,
    /// It took place if the transcript has a summary after this many bytes.
    After(u64),
}

impl Memory {
    /// Runs `work` on the memory of `session`, and saves it.
    ///
    /// Hooks of one session take turns, so that two which run for the same event say a thing once.
    /// Losing the file only repeats a mention, so no failure here is an error.
    pub(super) fn with<T>(session: &str, root: &Path, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut file = open(session, root);
        let mut bytes = Vec::new();
        _ = file.as_mut().map(|file| file.read_to_end(&mut bytes));
        let before: Self = serde_json::from_slice(&bytes).unwrap_or_default();
        let mut memory = before.clone();
        let result = work(&mut memory);
        _ = file.filter(|_| memory != before).map(|mut file| -> io::Result<()> {
            file.rewind()?;
            file.set_len(0)?;
            file.write_all(&serde_json::to_vec(&memory)?)
        });
        result
    }

    /// The agent that sent an event with this `id`.
    pub(super) fn agent(&mut self, id: &str) -> &mut Agent {
        let id = self.unnamed.last().filter(|_| id.is_empty()).map_or(id, String::as_str);
        self.agents.entry(id.to_owned()).or_default()
    }

    pub(super) fn parent(&mut self) -> &mut Agent {
        self.agents.entry(String::new()).or_default()
    }

    pub(super) fn enter_subagent(&mut self) {
        self.unnamed.push(format!("unnamed {}", self.unnamed.len()));
    }

    pub(super) fn leave_subagent(&mut self) {
        self.unnamed.pop().and_then(|id| self.agents.remove(&id));
    }

    /// A subagent that was refused or cancelled sends no event to say that it is over.
    pub(super) fn leave_all_subagents(&mut self) {
        (0..self.unnamed.len()).for_each(|_| self.leave_subagent());
    }
}

impl Agent {
    pub(super) fn expect_compaction(&mut self, is_certain: bool, transcript: &Path) {
        self.compaction = match transcript.metadata() {
            Ok(file) if !is_certain => self.compaction.or(Some(Compaction::After(file.len()))),
            _ => Some(Compaction::Certain),
        };
    }

    /// Whether an announced compaction has taken place since this was last asked.
    pub(super) fn was_compacted(&mut self, transcript: &Path) -> bool {
        let has_summary = |start| {
            let (mut file, mut added) = (File::open(transcript)?, Vec::new());
            file.seek(SeekFrom::Start(start))?;
            file.read_to_end(&mut added)?;
            io::Result::Ok(String::from_utf8_lossy(&added).contains("<state_snapshot>"))
        };
        self.compaction.take().is_some_and(|compaction| match compaction {
            Compaction::Certain => true,
            Compaction::After(start) => has_summary(start).unwrap_or(true),
        })
    }

    /// After a compaction, the model no longer holds what it was told.
    pub(super) fn forget(&mut self) {
        self.told.clear();
        self.compaction = None;
    }
}

/// Removes the files of conversations that have long been quiet.
pub(super) fn sweep() {
    for entry in folder().into_iter().flat_map(fs::read_dir).flatten().flatten() {
        let age = entry
            .metadata()
            .and_then(|metadata| metadata.modified())
            .map(|time| time.elapsed().unwrap_or_default());
        if age.is_ok_and(|age| age > KEPT_FOR) {
            _ = fs::remove_file(entry.path());
        }
    }
}

/// The session's file, locked where the file system allows that.
fn open(session: &str, root: &Path) -> Option<File> {
    let folder = folder().filter(|_| !session.is_empty())?;
    fs::create_dir_all(&folder).ok()?;
    // Hashed, so that no session id can name another file.
    let name = xxhash_rust::xxh3::xxh3_128(format!("{session}\0{}", root.display()).as_bytes());
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options.open(folder.join(format!("{name:032x}"))).ok().inspect(|file| _ = file.lock())
}

fn folder() -> Option<PathBuf> {
    Some(crate::cache::folder()?.join("conversations"))
}
