#![cfg(feature = "walk")]

use orienteer_plaintext::walk::{Reason, Scope};
use orienteer_plaintext::{Memory, ReadOptions, path};

use crate::twins;
use crate::walk::notes;

/// Asserts why each path is left out, if it is, and that a walk and a single look agree.
#[track_caller]
fn check(settings: &[(&str, &str)], options: &ReadOptions, expected: &[(&str, Option<Reason>)]) {
    let files: Memory =
        expected.iter().map(|(path, _)| (*path, "")).chain(settings.iter().copied()).collect();
    let scope = Scope::new(&files, options);
    let listing = scope.list("", |_| true).unwrap();
    for &(file, reason) in expected {
        let left_out = listing.left_out.iter().find(|left| path::is_within(file, &left.path));
        assert_eq!(left_out.map(|left| left.reason), reason, "{file}");
        assert_eq!(listing.files.iter().any(|found| found == file), reason.is_none(), "{file}");
        assert_eq!(scope.contains(file), reason.is_none(), "{file}");
    }
    assert_eq!(scope.into_warnings(), []);
}

#[test]
fn vendored_and_generated_folders_are_told_from_topics_of_the_same_name() {
    let manifests = [("web/package.json", ""), ("env/pyvenv.cfg", ""), ("api/go.mod", "")];
    let expected = [
        ("vendor/lib/README.md", Some(Reason::Vendored)),
        ("api/vendor/README.md", Some(Reason::Vendored)),
        ("docs/node_modules/README.md", Some(Reason::Vendored)),
        ("env/lib/README.md", Some(Reason::Vendored)),
        ("dist/guide.md", Some(Reason::Generated)),
        ("web/build/guide.md", Some(Reason::Generated)),
        ("docs/_build/guide.md", Some(Reason::Generated)),
        (".cache/guide.md", Some(Reason::Hidden)),
        ("api/build/README.md", None),
        ("docs/vendor/clay.md", None),
        ("guide/coverage/tests.md", None),
        ("guide/target/linux.md", None),
    ];
    check(&manifests, &ReadOptions::new(), &expected);
    check(&[(".obsidian/app.json", "{}")], &ReadOptions::new(), &[("vendor/clay.md", None)]);
}

#[test]
fn pages_for_contributors_and_agents_count_in_hidden_folders() {
    let expected = [
        (".github/CONTRIBUTING.md", None),
        ("web/.gitlab/docs/review.md", None),
        (".claude/rules/api/errors.md", None),
        (".cursor/rules/style.mdc", None),
        (".github/scripts/label.py", Some(Reason::Hidden)),
        (".github/.drafts/a.md", Some(Reason::Hidden)),
        (".claude/plans/a.md", Some(Reason::Hidden)),
        (".claude/todo.md", Some(Reason::Hidden)),
        (".github/ISSUE_TEMPLATE/bug.md", Some(Reason::Template)),
        (".gitlab/merge_request_templates/Default.md", Some(Reason::Template)),
        ("docs/pull_request_template.md", Some(Reason::Template)),
        ("vendor/lib/.github/CONTRIBUTING.md", Some(Reason::Vendored)),
    ];
    check(&[], &ReadOptions::new(), &expected);
}

#[test]
fn include_narrows_the_pages_and_exclude_every_file() {
    let options = ReadOptions::new().include(["./docs/", "README.md"]).exclude(["old/", "*.sql"]);
    let expected = [
        ("docs/a/b.rst", None),
        ("src/README.md", None),
        ("src/main.rs", None),
        ("src/notes.md", Some(Reason::NotIncluded)),
        ("docs/old/a.md", Some(Reason::Excluded)),
        ("src/dump.sql", Some(Reason::Excluded)),
        ("vendor/README.md", Some(Reason::Vendored)),
    ];
    check(&[], &options, &expected);
    let only_negated = [("a.md", None), ("b.md", Some(Reason::NotIncluded))];
    check(&[], &ReadOptions::new().include(["!b.md"]), &only_negated);
}

#[test]
fn a_pattern_that_spells_out_a_name_overrules_a_default_but_not_git() {
    let settings = [
        (".gitignore", "site/"),
        (".obsidian/app.json", r#"{"userIgnoreFilters":["Old/"]}"#),
        ("go.mod", ""),
    ];
    let expected = [
        ("a.md", None),
        ("vendor/ours/a.md", None),
        (".drafts/a.md", None),
        ("Old/a.md", None),
        ("vendor/theirs/a.md", Some(Reason::Vendored)),
        ("node_modules/a.md", Some(Reason::Vendored)),
        ("site/a.md", Some(Reason::Ignored)),
    ];
    let names = ["vendor/ours/", ".drafts/", "Old/", "site/", ".git/"];
    check(&settings, &ReadOptions::new().include(names).include(["*.md"]), &expected);
    check(&settings, &ReadOptions::new().exclude(names.map(|name| format!("!{name}"))), &expected);
}

#[test]
fn what_an_editor_leaves_out_stays_out() {
    let settings = [
        ("v/.obsidian/app.json", r#"{"userIgnoreFilters":["archive/","/\\.draft\\.md$/",""]}"#),
        ("v/.obsidian/templates.json", r#"{"folder":"/Meta/Templates"}"#),
        ("v/.obsidian/plugins/templater-obsidian/data.json", r#"{"templates_folder":"/"}"#),
        ("g/logseq/config.edn", ";; :hidden [\"/pages\"]\n{:hidden [\"/old\"\n \"test.md\"]}"),
    ];
    let expected = [
        ("v/Archive/Shipping.md", Some(Reason::EditorExcluded)),
        ("v/a/b.draft.md", Some(Reason::EditorExcluded)),
        ("v/Meta/Templates/Meeting.md", Some(Reason::Template)),
        ("v/Meta/Templates and more.md", None),
        ("v/Archive/main.rs", None),
        ("v/a/Archive/b.md", None),
        ("Archive/b.md", None),
        ("g/logseq/bak/pages/Kiln/2026.md", Some(Reason::Backup)),
        ("g/logseq/version-files/Kiln.md", Some(Reason::Backup)),
        ("g/old/a.md", Some(Reason::EditorExcluded)),
        ("g/test.md", Some(Reason::EditorExcluded)),
        ("g/pages/Kiln.md", None),
    ];
    check(&settings, &ReadOptions::new(), &expected);
}

#[test]
fn broken_settings_cost_a_warning_and_their_own_rules() {
    for (app, found) in [("{\"userIgn", 2), (r#"{"userIgnoreFilters":["/(?!x)/","a"]}"#, 1)] {
        let files = Memory::from_iter([(".obsidian/app.json", app), ("a.md", ""), ("b.md", "")]);
        let (notes, warned) = notes(&files, "");
        assert_eq!((notes.len(), warned), (found, vec![".obsidian/app.json".to_owned()]));
    }
}

#[test]
fn a_conflict_copy_gives_way_only_to_its_original() {
    let expected = [
        ("Kiln (old).md", None),
        ("Kiln (old).sync-conflict-20260105-101500-ABCDEFG.md", Some(Reason::SyncConflict)),
        ("Kiln (old) (laptop's conflicted copy 2026-01-05).md", Some(Reason::SyncConflict)),
        ("Kiln (old) (Conflicted copy phone 202601051015).md", Some(Reason::SyncConflict)),
        ("Wheel (conflicted copy 2026-01-05 101500).md", None),
        ("merge.md", None),
        ("merge_conflict-markers.md", None),
    ];
    check(&[], &ReadOptions::new(), &expected);
}

#[test]
fn a_subfolder_has_the_scope_of_its_project() {
    let twins = twins(&[
        (".obsidian/app.json", r#"{"userIgnoreFilters":["notes/old/"]}"#),
        ("notes/a.md", ""),
        ("notes/old/b.md", ""),
        ("notes/drafts/c.md", ""),
        ("notes/vendor/d.md", ""),
    ]);
    let (folder, options) = (twins.disk.subfolder("notes").unwrap(), ReadOptions::new());
    let list = |pattern: &str| {
        let scope = Scope::new(&folder, &options.clone().exclude([pattern]).nested());
        scope.list("", path::is_note).unwrap().files
    };
    assert_eq!(list("/notes/drafts"), ["a.md", "vendor/d.md"]);
    assert!(list("/notes").is_empty());
}

#[test]
fn only_what_exists_inside_the_root_is_in_scope() {
    let files = Memory::new().with("a/b.md", "").with(".git/c.md", "");
    let scope = Scope::new(&files, &ReadOptions::new());
    assert!(scope.contains("./a//b.md"));
    for path in ["", "a", "a/c.md", "a/b.md/c", "../a/b.md", "/a/b.md", ".git/c.md"] {
        assert!(!scope.contains(path), "{path}");
    }
}

#[test]
fn a_file_can_be_judged_before_it_is_written() {
    let files = Memory::new().with(".gitignore", "*.tmp.md\nscratch/").with("a/b.md", "");
    let scope = Scope::new(&files, &ReadOptions::new());
    assert!(["a/b.md", "a/c.md", "new/deep/c.md"].iter().all(|path| scope.would_contain(path)));
    for path in ["a/c.tmp.md", "new/scratch/c.md", ".new/c.md", "a/b.md/c.md", "a", "../c.md"] {
        assert!(!scope.would_contain(path), "{path}");
    }
}
