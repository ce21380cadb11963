use orienteer_plaintext::{Changes, FileError, Store};

use crate::twins;

/// Runs a check on both stores, which must behave alike.
macro_rules! on_both {
    ($files:expr, |$store:ident| $check:block) => {{
        fn check($store: &(impl Store + Clone)) $check
        let twins = twins($files);
        check(&twins.disk);
        check(&twins.memory);
    }};
}

fn text(store: &impl Store, path: &str) -> Option<String> {
    store.read(path, 1 << 20).unwrap().map(|bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn lists_one_level() {
    on_both!(&[("a.md", ""), ("a/b.md", ""), ("a/c/d.md", ""), ("a/c/e.md", "")], |store| {
        let mut found: Vec<_> = store
            .list("a")
            .unwrap()
            .into_iter()
            .map(|entry| (entry.is_dir(), entry.name))
            .collect();
        found.sort();
        assert_eq!(found, [(false, "b.md".into()), (true, "c".into())]);
        assert_eq!(store.list("nowhere").unwrap(), []);
        assert_eq!(store.list("a.md").unwrap(), []);
    });
}

#[test]
fn reads_up_to_the_limit_and_inside_the_root() {
    on_both!(&[("a/b.md", "1234")], |store| {
        assert_eq!(store.read("./a//x/../b.md", 4).unwrap().unwrap(), b"1234");
        assert!(matches!(store.read("a/b.md", 3), Err(FileError::TooLarge { limit: 3, .. })));
        assert_eq!(text(store, "a/b.md/c"), None);
        let exists = ["a/b.md", "a", "c"].map(|path| store.exists(path).unwrap());
        assert_eq!(exists, [true, false, false]);
        for path in ["../b.md", "a/../../b.md", "/a/b.md", "a\0"] {
            assert!(matches!(store.read(path, 9), Err(FileError::OutsideRoot { .. })), "{path}");
            let mut changes = Changes::new();
            changes.write(path, None, "x");
            assert!(matches!(store.apply(&changes), Err(FileError::OutsideRoot { .. })), "{path}");
        }
    });
}

#[test]
fn creates_replaces_and_removes_in_order() {
    on_both!(&[("old", "1"), ("gone", "2")], |store| {
        let mut changes = Changes::new();
        changes.write("new/deep/file", None, "a");
        changes.write("new/deep/file", Some(b"a"), "b");
        changes.write("old", Some(b"1"), "1");
        changes.remove("gone", b"2");
        assert_eq!(changes.len(), 3);
        store.apply(&changes).unwrap();
        assert_eq!(text(store, "new/deep/file").as_deref(), Some("b"));
        assert_eq!(text(store, "gone"), None);
    });
}

#[test]
fn a_stale_plan_writes_nothing() {
    on_both!(&[("note", "edited")], |store| {
        for before in [Some(&b"as read"[..]), None] {
            let mut changes = Changes::new();
            changes.write("first", None, "x");
            changes.write("note", before, "ours");
            assert!(
                matches!(store.apply(&changes), Err(FileError::Conflict { path }) if path == "note")
            );
            assert_eq!(text(store, "first"), None);
            assert_eq!(text(store, "note").as_deref(), Some("edited"));
        }
    });
}

#[test]
fn concurrent_updates_all_count() {
    on_both!(&[("count", "0")], |store| {
        let increment = || {
            let before = text(store, "count").unwrap();
            let mut changes = Changes::new();
            changes.write(
                "count",
                Some(before.as_bytes()),
                (before.parse::<u32>().unwrap() + 1).to_string(),
            );
            Ok::<_, FileError>(((), changes))
        };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| (0..10).for_each(|_| drop(store.update(increment).unwrap())));
            }
        });
        assert_eq!(text(store, "count").as_deref(), Some("40"));
    });
}
