use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use orienteer_plaintext::{Cache, Disk, Memory, ReadOptions, Source};

use crate::twins;

#[test]
fn a_blob_comes_back_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path().join("new")).of(&Memory::new()).unwrap();
    assert_eq!(cache.get("../glaze/窯"), None);
    assert!(!folder.path().join("new").exists());
    cache.put("../glaze/窯", b"celadon").unwrap();
    cache.put("../glaze/土", b"").unwrap();
    assert_eq!(cache.get("../glaze/窯").unwrap(), b"celadon");
    assert_eq!(cache.get("../glaze/土").unwrap(), b"");

    for file in fs::read_dir(cache.folder()).unwrap().map(|entry| entry.unwrap().path()) {
        #[cfg(unix)]
        for path in [&file, cache.folder(), &folder.path().join("new")] {
            use std::os::unix::fs::PermissionsExt;
            assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);
        }
        fs::write(&file, &fs::read(&file).unwrap()[1..]).unwrap();
    }
    assert_eq!(cache.get("../glaze/窯"), None);
}

#[test]
fn a_cache_inside_the_project_is_not_used() {
    let project = twins(&[("a.md", "")]);
    let read = ReadOptions::new().cache(Cache::new(project.dir.path().join(".cache")));
    assert!(read.cache_for(&project.disk).is_none());
    assert!(read.nested().cache_for(&project.memory).is_some());
}

#[test]
fn trimming_clears_projects_that_are_gone_then_the_least_recently_used() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::new(folder.path());
    let projects = [(); 4].map(|()| tempfile::tempdir().unwrap());
    let disks = projects.each_ref().map(|project| Disk::open(project).unwrap());
    for (disk, days) in disks.iter().zip(0..) {
        let project = cache.of(disk).unwrap();
        project.put("blob", &[0; 10_000]).unwrap();
        let used = SystemTime::now() - Duration::from_secs(days * 86_400);
        for entry in fs::read_dir(project.folder()).unwrap() {
            let file = fs::File::options().write(true).open(entry.unwrap().path()).unwrap();
            file.set_times(fs::FileTimes::new().set_accessed(used).set_modified(used)).unwrap();
        }
    }
    let foreign = folder.path().join("projects/not-ours");
    fs::create_dir(&foreign).unwrap();
    let left =
        || cache.usage().into_iter().filter_map(|usage| usage.root).collect::<Vec<PathBuf>>();

    fs::remove_dir(&projects[0]).unwrap();
    assert!(cache.has_grown());
    assert_eq!(cache.trim(25_000).unwrap().len(), 2);
    assert!(!cache.has_grown());
    assert_eq!(left(), [disks[1].root(), disks[2].root()]);
    cache.trim(0).unwrap();
    assert_eq!(left(), [disks[1].root()]);
    cache.clear(|_| true).unwrap();
    assert!(left().is_empty() && foreign.exists());
}

#[test]
fn versions_in_bulk_are_the_versions_one_by_one() {
    let project = twins(&[("a.md", "a"), ("b/c.md", "c"), ("b/d.md", "d")]);
    #[cfg(unix)]
    let outside = twins(&[("e.md", "e")]);
    #[cfg(unix)]
    for (target, link) in [("a.md".into(), "link.md"), (outside.dir.path().to_owned(), "out")] {
        std::os::unix::fs::symlink::<PathBuf, _>(target, project.dir.path().join(link)).unwrap();
    }
    // Until a file's time is trusted, both ways hash its content.
    std::thread::sleep(Duration::from_millis(40));
    let paths = ["a.md", "b", "b/c.md", "b/d.md", "b/x.md", "link.md", "out/e.md", "/a.md", ".."];
    let paths = paths.map(String::from);
    let singly = paths.each_ref().map(|path| project.disk.version(path).ok().flatten());
    assert_eq!(ReadOptions::new().threads(2).versions(&project.disk, &paths), singly);
    assert!(singly[0].is_some() && singly[6].is_none());
}

#[test]
fn clearing_fails_neither_itself_nor_a_writer() {
    let (folder, files) = (tempfile::tempdir().unwrap(), orienteer_plaintext::Memory::new());
    let cache = Cache::new(folder.path());
    std::thread::scope(|threads| {
        let write = || (0..300).for_each(|_| cache.of(&files).unwrap().put("a", b"b").unwrap());
        let writers = [threads.spawn(write), threads.spawn(write)];
        while !writers.iter().all(|writer| writer.is_finished()) {
            cache.clear(|_| true).unwrap();
            std::thread::yield_now();
        }
    });
}
