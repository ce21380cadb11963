//! What a conversation has been told already, kept in the user's cache folder.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Losing this file only repeats a mention, so no failure here is an error.
pub(super) struct Seen {
    file: Option<PathBuf>,
}

impl Seen {
    pub(super) fn of(session: &str, root: &Path) -> Self {
        // Hashed, so that no session id can name another file.
        let name = xxhash_rust::xxh3::xxh3_128(format!("{session}\0{}", root.display()).as_bytes());
        Self {
            file: folder()
                .filter(|_| !session.is_empty())
                .map(|folder| folder.join(format!("{name:032x}"))),
        }
    }

    pub(super) fn items(&self) -> HashSet<String> {
        let text =
            self.file.as_ref().and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
        text.lines().map(str::to_owned).collect()
    }

    pub(super) fn add(&self, items: &[String]) {
        let Some(file) = self.file.as_ref().filter(|_| !items.is_empty()) else { return };
        _ = file.parent().map(fs::create_dir_all);
        let opened = fs::File::options().create(true).append(true).open(file);
        _ = opened.and_then(|mut file| file.write_all((items.join("\n") + "\n").as_bytes()));
    }

    pub(super) fn forget(&self) {
        _ = self.file.as_ref().map(fs::remove_file);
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

fn folder() -> Option<PathBuf> {
    Some(crate::cache::folder()?.join("conversations"))
}
