#![cfg(feature = "walk")]

use orienteer_plaintext::{FileError, Limits, ReadOptions, Source, path, walk};

use crate::twins;

/// The notes found, and the paths warned of.
pub(crate) fn notes(source: &dyn Source, dir: &str) -> (Vec<String>, Vec<String>) {
    let mut warnings = Vec::new();
    let found =
        walk::files(source, dir, &ReadOptions::new(), path::is_note, &mut warnings).unwrap();
    (found, warnings.into_iter().map(|warning| warning.path).collect())
}

#[test]
fn honours_ignore_rules_and_skips_hidden_folders() {
    let twins = twins(&[
        (".gitignore", "\u{feff}draft*\r\n/build/\r\n"),
        ("a/.gitignore", "!draft-kept.md\n/own.md\n"),
        ("a/draft-kept.md", ""),
        ("a/draft.md", ""),
        ("a/own.md", ""),
        ("a/build/own.md", ""),
        ("a.MD", ""),
        ("._a.MD", ""),
        ("b.markdown", ""),
        ("b.txt", ""),
        ("build/x.md", ""),
        (".obsidian/x.md", ""),
        ("node_modules/x.md", ""),
    ]);
    for source in [&twins.disk as &dyn Source, &twins.memory] {
        assert_eq!(
            notes(source, "").0,
            ["a.MD", "a/build/own.md", "a/draft-kept.md", "b.markdown"]
        );
        assert_eq!(notes(source, "a").0, ["a/build/own.md", "a/draft-kept.md"]);
        assert_eq!(notes(source, ".obsidian").0, [".obsidian/x.md"]);
    }
}

#[test]
fn too_many_files_are_refused() {
    let mut limits = Limits::default();
    limits.files = 1;
    let twins = twins(&[("a", ""), ("b", "")]);
    let result = walk::files(
        &twins.memory,
        "",
        &ReadOptions::new().limits(limits),
        |_| true,
        &mut Vec::new(),
    );
    assert!(matches!(result, Err(FileError::LoadTooLarge { limit: 1, .. })));
}

#[cfg(unix)]
#[test]
fn links_are_followed_inside_the_root_and_named_where_a_page_is_lost() {
    let twins = twins(&[
        ("root/a/1.md", ""),
        ("root/z/2.md", ""),
        ("root/.store/3.md", ""),
        ("root/tests/a.py", ""),
        ("other/4.md", ""),
    ]);
    let links = [
        ("loop", "."),
        ("a/up", ".."),
        ("kept", ".store"),
        ("out", "../other"),
        ("dead.md", "nothing"),
        ("self", "self"),
        ("tests/out", "../../other"),
        ("LICENSE", "../other/4.md"),
    ];
    for (link, target) in links {
        std::os::unix::fs::symlink(target, twins.dir.path().join("root").join(link)).unwrap();
    }
    let (found, named) = notes(&twins.disk.subfolder("root").unwrap(), "");
    assert_eq!(found, ["a/1.md", "kept/3.md", "z/2.md"]);
    assert_eq!(named, ["dead.md", "out"]);
}
