//! Sources, stores, decoding and walking.

mod cache;
mod credentials;
mod disk;
mod git;
mod load;
mod repository;
mod scope;
mod stores;
mod text;
mod walk;

use orienteer_plaintext::{Disk, Memory};

/// The same files in a folder and in memory.
struct Twins {
    dir: tempfile::TempDir,
    disk: Disk,
    memory: Memory,
}

fn twins(files: &[(&str, &str)]) -> Twins {
    let dir = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = dir.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    Twins { disk: Disk::open(&dir).unwrap(), memory: files.iter().copied().collect(), dir }
}
