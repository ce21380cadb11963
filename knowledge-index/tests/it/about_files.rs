//! The notes about a file.

use knowledge_index::{Freshness, Index, Memory, Notes, Options, Origin, Query};

use crate::support::{TODAY, index_text, memory, rebuild};

/// The listed notes, which the notes themselves, the index file and one query must agree on.
#[track_caller]
pub(crate) fn found(files: &Memory, query: Query) -> Vec<String> {
    rebuild(files);
    let load = |origin| Index::load(files.clone(), &Options::new().origin(origin)).unwrap();
    let live = load(Origin::Live).find(query.clone()).unwrap();
    let once = Index::find_once(files.clone(), &Options::new(), query.clone()).unwrap();
    assert_eq!(once.to_string(), live.to_string());
    assert_eq!(load(Origin::File).find(query).unwrap().to_string(), live.to_string());
    live.files().map(|file| file.path().to_owned()).collect()
}

fn is_about(note: &str, path: &str) -> bool {
    !found(&memory(&[("a.md", note)]), Query::about([path])).is_empty()
}

#[test]
fn paths_are_files_folders_or_globs() {
    for (paths, yes, no) in [
        ("src/pay", "src/pay/a/b.rs", "src/payroll.rs"),
        ("./src/pay/", "src", "lib/src/pay/a.rs"),
        ("README.md", "./README.md", "docs/README.md"),
        ("src/*.rs", "src/a.rs", "src/a/b.rs"),
        ("services/*/jobs", "services/cart/jobs/a.py", "services/cart/a.py"),
        ("src/pay/**", "src/pay", "src/auth"),
        ("'*.sql'", "db/a/b.sql", "db/a.sqlite"),
        ("**/Dockerfile", "Dockerfile", "Dockerfile.md"),
        ("a.rs, src/{b,c}.rs", "src/c.rs", "src/d.rs"),
        ("\n  - app/[id]/page.tsx", "app/[id]/page.tsx", "app/x/page.tsx"),
        ("['src/[']", "src/[", "src/a"),
    ] {
        let note = format!("---\npaths: {paths}\n---");
        assert!(is_about(&note, yes) && !is_about(&note, no), "{paths}");
    }
}

#[test]
fn a_path_in_the_text_is_a_mention() {
    for (text, path, expected) in [
        ("See src/pay/retry.rs.", "src/pay/retry.rs", true),
        ("(`pay/retry.rs:42`)", "src/pay/retry.rs", true),
        ("In retry.rs, wait.", "src/pay/retry.rs", true),
        ("at /app/src/retry.py line 3", "src/retry.py", true),
        ("All of `src/pay` is old", "src/pay/a.rs", true),
        ("All of src/pay/ is old", "src/pay/a.rs", true),
        ("[code](../../src/retry.rs)", "src/retry.rs", true),
        ("Set it in package.json", "package.json", true),
        ("Set it in package.json", "web/package.json", false),
        ("See src/pay/retry.rs", "src/auth/retry.rs", false),
        ("See no_retry.rs", "retry.rs", false),
        ("https://example.org/a%20b/retry.rs", "b/retry.rs", false),
        ("read and/or write", "and/or", false),
        ("[other](setup.md)", "setup.md", false),
    ] {
        assert_eq!(is_about(text, path), expected, "{text}");
    }
}

#[test]
fn closer_notes_come_first_and_terms_combine_with_paths() {
    let files = memory(&[
        ("a.md", "---\ntags: x\n---\nSee src/pay/retry.rs"),
        ("b.md", "---\npaths: [src/**]\n---"),
        ("c.md", "---\npaths: [src/pay/retry.rs]\n---"),
        ("d.md", "---\ntags: x\n---"),
    ]);
    let with = |text| found(&files, Query::new(text).paths(["src/pay/retry.rs"]));
    assert_eq!(with(""), ["c.md", "b.md", "a.md"]);
    assert_eq!(with("x"), ["a.md", "c.md", "b.md", "d.md"]);
    assert_eq!(with("AND x"), ["a.md"]);
    assert_eq!(with("NOT x"), ["c.md", "b.md"]);
}

#[test]
fn a_path_that_is_gone_is_a_finding() {
    let files = memory(&[(
        "a.md",
        "---\ntags: x\npaths: [src, 'src/*.rs', '*.py', old.rs, 'old/**']\n---",
    )]);
    rebuild(&files);
    let options = Options::new().project(memory(&[("src/a.rs", ""), ("tools/b.py", "")]));
    let findings = Notes::load(files, &options).unwrap().health(TODAY).unwrap().findings;
    let messages = Vec::from_iter(findings.iter().map(|it| format!("{} {}", it.code, it.message)));
    let gone = |path| format!("dead-path is about `{path}`, which matches no file");
    assert_eq!(messages, [gone("old.rs"), gone("old/**")]);
}

#[test]
fn the_frozen_index_with_details_is_written_and_read() {
    let frozen = include_str!("../fixtures/v2/index.md");
    let new = "---\ntags: queue\naliases: skip locked\ndescription: Workers poll a table, one row each\n\
        supersedes: old\n---\n# Jobs in Postgres\nSee db/jobs.sql";
    let old = "---\ntags: queue\npaths: ['src/{jobs,cron}/**', Procfile]\n---\n# Jobs in Redis";
    let files = memory(&[("new.md", new), ("old.md", old)]);
    rebuild(&files);
    assert_eq!(index_text(&files), frozen);
    let index = Index::parse(frozen).unwrap();
    assert_eq!(index.to_markdown(), frozen);
    assert_eq!(
        index.find(Query::about(["src/cron/a.rs"])).unwrap().files().next().unwrap().path(),
        "new.md"
    );

    files.insert("old.md", "---\ntags: queue\n---\n# Jobs in Redis");
    assert_eq!(Freshness::check(&files, &Options::new()).unwrap().changed, ["old.md"]);
    assert!(rebuild(&files).changed && !rebuild(&files).changed);
    assert!(!index_text(&files).contains("Procfile"));
}

#[test]
fn an_index_without_the_later_sections_is_behind_only_for_what_a_note_declares() {
    let files = memory(&[("a.md", "# A")]);
    rebuild(&files);
    let is_fresh = || Freshness::check(&files, &Options::new()).unwrap().up_to_date;
    files.insert("a.md", "# A\nSee src/a.rs");
    assert!(is_fresh());
    files.insert("a.md", "---\npaths: src\n---\n# A");
    assert!(!is_fresh());
}
