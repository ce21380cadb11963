use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use orienteer_plaintext::{Changes, Disk, FileError, Source, Store};

use crate::twins;

fn replace(disk: &Disk, path: &str, before: Option<&str>, after: &str) -> Result<(), FileError> {
    let mut changes = Changes::new();
    changes.write(path, before.map(str::as_bytes), after);
    disk.apply(&changes)
}

#[test]
fn a_disk_for_one_answer_asks_once_about_each_folder_and_file() {
    let twins = twins(&[("a", "1"), ("b", "2"), ("sub/a", "3")]);
    let (once, paths) = (twins.disk.for_one_answer(), ["a", "b", "none"].map(str::to_owned));
    let (listed, first) = (once.list("").unwrap(), once.versions(&paths[1..2])[0]);
    for name in ["b", "c"] {
        fs::write(twins.dir.path().join(name), "changed").unwrap();
    }
    assert_eq!(once.list("").unwrap(), listed);
    assert_eq!(twins.disk.list("").unwrap().len(), listed.len() + 1);
    let versions = once.versions(&paths);
    assert!(versions[0].is_some() && versions[0] != first);
    assert_eq!(versions[1..], [first, None]);
    // An index asks again after it has read a file, and must then learn of the edit.
    assert_ne!(once.version("b").unwrap(), first);
    assert_eq!(once.subfolder("sub").unwrap().list("").unwrap().len(), 1);
}

#[test]
fn every_edit_changes_the_version_however_quick() {
    let twins = twins(&[]);
    let mut last = twins.disk.version("a").unwrap();
    assert_eq!(last, None);
    for round in 100..300 {
        fs::write(twins.dir.path().join("a"), round.to_string()).unwrap();
        let version = twins.disk.version("a").unwrap();
        assert_ne!(version, last);
        last = version;
    }
}

#[test]
fn an_idle_or_refused_update_creates_nothing() {
    let twins = twins(&[]);
    twins.disk.update(|| Ok::<_, FileError>(((), Changes::new()))).unwrap();
    twins.disk.update(|| Err::<((), _), _>(FileError::Cancelled)).unwrap_err();
    assert_eq!(twins.disk.list("").unwrap(), []);
}

#[test]
fn a_write_leaves_only_a_folder_that_git_ignores() {
    let twins = twins(&[]);
    replace(&twins.disk, "a", None, "1").unwrap();
    assert_eq!(twins.disk.list("").unwrap().len(), 2);
    let rules = fs::read_to_string(twins.dir.path().join(".orienteer/.gitignore")).unwrap();
    assert!(rules.lines().any(|line| line == "*"));
}

#[test]
fn a_held_lock_times_out() {
    let twins = twins(&[]);
    replace(&twins.disk, "a", None, "1").unwrap();
    let impatient = twins.disk.clone().lock_timeout(Duration::from_millis(5));
    let (error, _) = twins
        .disk
        .update(|| Ok::<_, FileError>((replace(&impatient, "b", None, "2"), Changes::new())))
        .unwrap();
    assert!(matches!(error, Err(FileError::LockTimeout { .. })));
}

#[test]
fn a_write_that_is_cancelled_while_it_waits_is_not_made() {
    let twins = twins(&[]);
    replace(&twins.disk, "a", None, "1").unwrap();
    // The first answer lets the write queue for the lock.
    let asked = AtomicUsize::new(0);
    let waiter = twins.disk.clone().lock_timeout(Duration::from_secs(3_600));
    let waiter = waiter.cancel_when(move || asked.fetch_add(1, Relaxed) > 0);
    let write = || Ok::<_, FileError>((replace(&waiter, "b", None, "2"), Changes::new()));
    assert!(matches!(twins.disk.update(write).unwrap().0, Err(FileError::Cancelled)));
    // The lock is free again, and `b` is still absent.
    replace(&twins.disk, "b", None, "3").unwrap();
}

#[test]
fn a_write_that_is_cancelled_under_the_lock_is_not_made() {
    let twins = twins(&[]);
    replace(&twins.disk, "a", None, "1").unwrap();
    let planned = Arc::new(AtomicUsize::new(0));
    let seen = Arc::clone(&planned);
    let result = twins.disk.clone().cancel_when(move || seen.load(Relaxed) > 0).update(|| {
        planned.fetch_add(1, Relaxed);
        let mut changes = Changes::new();
        changes.write("b", None, "2");
        Ok::<_, FileError>(((), changes))
    });
    assert!(matches!(result, Err(FileError::Cancelled)));
    assert!(!twins.disk.exists("b").unwrap());
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let twins = twins(&[("a", "1")]);
    let path = twins.dir.path().join("a");
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let mut changes = Changes::new();
    changes.write("backup", None, "1");
    changes.are_copies_of("a");
    changes.write("a", Some(b"1"), "2");
    let error = twins.disk.apply(&changes).unwrap_err().to_string();
    assert_eq!(error, "a: the file is read-only; make it writable");
    assert_eq!(fs::read(path).unwrap(), b"1");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn mode_and_link_stay() {
        let twins = twins(&[("real/a", "1")]);
        let (real, link) = (twins.dir.path().join("real/a"), twins.dir.path().join("link"));
        symlink(&real, &link).unwrap();
        for (mode, before, after) in [(0o600, "1", "2"), (0o664, "2", "3")] {
            fs::set_permissions(&real, fs::Permissions::from_mode(mode)).unwrap();
            replace(&twins.disk, "link", Some(before), after).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read_to_string(&real).unwrap(), after);
            assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, mode);
        }
    }

    #[test]
    fn no_link_leads_out() {
        let twins = twins(&[("root/a", ""), ("other/file", "private")]);
        let root = twins.dir.path().join("root");
        symlink("../other", root.join("dir")).unwrap();
        symlink("../other/file", root.join("file")).unwrap();
        symlink("../other/absent", root.join("dangling")).unwrap();
        let disk = Disk::open(root).unwrap();
        for path in ["dir/file", "dir/new/deep", "file", "dangling"] {
            assert!(matches!(disk.read(path, 99), Err(FileError::OutsideRoot { .. })), "{path}");
            assert!(
                matches!(replace(&disk, path, None, "x"), Err(FileError::OutsideRoot { .. })),
                "{path}"
            );
        }
        assert!(matches!(disk.list("dir"), Err(FileError::OutsideRoot { .. })));
        assert!(matches!(disk.subfolder("dir"), Err(FileError::OutsideRoot { .. })));
        assert_eq!(twins.disk.list("other").unwrap().len(), 1);
    }

    #[test]
    fn a_named_pipe_among_the_lock_files_is_refused_without_waiting() {
        for name in [".orienteer/lock", ".orienteer/turn", ".orienteer/.gitignore"] {
            let twins = twins(&[(".orienteer/other", "")]);
            let made =
                std::process::Command::new("mkfifo").arg(twins.dir.path().join(name)).status();
            assert!(made.unwrap().success());
            let error = replace(&twins.disk, "a", None, "1").unwrap_err().to_string();
            assert_eq!(error, format!("{name}: not a regular file; delete it"));
        }
    }

    #[test]
    fn a_named_pipe_is_refused_without_waiting() {
        let twins = twins(&[]);
        assert!(
            std::process::Command::new("mkfifo")
                .arg(twins.dir.path().join("pipe"))
                .status()
                .unwrap()
                .success()
        );
        symlink("pipe", twins.dir.path().join("link")).unwrap();
        for path in ["pipe", "link"] {
            assert!(
                twins.disk.read(path, 9).unwrap_err().to_string().contains("not a regular file")
            );
        }
    }
}

#[test]
fn a_write_does_not_bring_a_removed_root_back() {
    let twins = twins(&[("tree/a.md", "")]);
    let disk = twins.disk.subfolder("tree").unwrap();
    std::fs::remove_dir_all(disk.root()).unwrap();
    let mut changes = Changes::new();
    changes.write("b/c.md", None, "new");
    assert!(disk.apply(&changes).unwrap_err().to_string().ends_with("has been removed"));
    assert!(!disk.root().exists());
}
