//! The health report.

use knowledge_index::{Memory, Notes, Options};

use crate::support::{TODAY, memory, rebuild, tagged};

fn findings(files: &Memory) -> Vec<String> {
    let health = Notes::load(files.clone(), &Options::new()).unwrap().health(TODAY).unwrap();
    let line = |finding: &knowledge_index::Finding| {
        format!("{} {} {}", finding.code, finding.path, finding.message)
    };
    health.findings.iter().map(line).collect()
}

#[test]
fn each_kind_of_neglect_is_found_and_nothing_is_edited() {
    let files = memory(&[("gone.md", &tagged("x"))]);
    assert_eq!(findings(&files), ["no-index index.md does not exist"]);
    rebuild(&files);
    assert_eq!(findings(&files), [""; 0]);

    files.remove("gone.md");
    files.insert("bare.md", "---\nupdated: 2025-01-01\n---");
    for name in ["a.md", "b.md", "c.md"] {
        files.insert(name, tagged("glaze, s12, p-3, phase2"));
    }
    let before = Vec::from_iter(files.paths().iter().map(|path| files.get(path)));
    assert_eq!(
        findings(&files),
        [
            "index-out-of-date index.md is out of date",
            "dead-entry gone.md is in the index but does not exist",
            "untagged bare.md has no tags",
            "stale bare.md was last updated 2025-01-01",
            "promotable-tag  `glaze` (3 notes) is not a known tag",
        ]
    );
    assert_eq!(Vec::from_iter(files.paths().iter().map(|path| files.get(path))), before);
}

#[test]
fn near_duplicates_are_plurals_hyphens_and_slips() {
    let is_similar = |tags: &str| {
        findings(&memory(&[("a.md", &tagged(tags))])).iter().any(|line| line.starts_with("similar"))
    };
    for tags in [
        "api, apis",
        "box, boxes",
        "query, queries",
        "front-end, frontend",
        "kubernetes, kuberentes",
        "glazing, glasing",
    ] {
        assert!(is_similar(tags), "{tags}");
    }
    for tags in [
        "rust, rest",
        "finance, binance",
        "cs, css",
        "python2, python3",
        "year-2025, year-2026",
        "c, c++",
        "not, notes",
    ] {
        assert!(!is_similar(tags), "{tags}");
    }
}

#[test]
fn what_would_stop_a_build_is_a_finding() {
    let files = memory(&[("a.md", "---\nt: a: b\ntags: x\n---"), ("aliases.md", "- `x` → `y`")]);
    let found = findings(&files);
    assert!(
        found[0].starts_with("bad-alias") && found[1].starts_with("bad-frontmatter a.md"),
        "{found:?}"
    );
    files.insert("index.md", "");
    assert_eq!(findings(&files)[0], "bad-index index.md is empty");
}
