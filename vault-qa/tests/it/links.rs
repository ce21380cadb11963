//! Resolving links, and the health check.

use vault_qa::{Memory, link_to};

use crate::support::{HOT, load, studio};

fn folder(paths: &[&str]) -> Memory {
    paths.iter().fold(Memory::new(), |files, path| files.with(*path, "text"))
}

#[test]
fn links_resolve_as_people_write_them() {
    let vault = load(folder(&[
        "Cone 6.5 test.md",
        "glaze/wood ash.md",
        "cafe\u{301}.md",
        "kiln.md",
        "old/kiln.md",
        "a/slip.md",
        "wiki/slip.md",
        "x/y/deep.md",
        "z/deep.md",
        "100%25.md",
        "Loud.MD",
    ]));
    for (from, target, expected) in [
        ("a/b.md", "Cone 6.5 test", Some("Cone 6.5 test.md")),
        ("a/b.md", "WOOD Ash", Some("glaze/wood ash.md")),
        ("a/b.md", "glaze/wood%20ash.md", Some("glaze/wood ash.md")),
        ("a/b.md", "café", Some("cafe\u{301}.md")),
        ("old/b.md", "kiln", Some("kiln.md")),
        ("old/b.md", "./kiln.md", Some("old/kiln.md")),
        ("a/b.md", "../old/kiln#Top\\|the old one", Some("old/kiln.md")),
        ("a/b.md", "slip", Some("a/slip.md")),
        ("c/b.md", "slip|Slip", Some("wiki/slip.md")),
        ("a/b.md", "deep", Some("z/deep.md")),
        ("a/b.md", "y/deep", Some("x/y/deep.md")),
        ("a/b.md", "100%25", Some("100%25.md")),
        ("a/b.md", "loud", Some("Loud.MD")),
        ("a/b.md", "ash", None),
        ("a/b.md", "../../kiln", None),
    ] {
        assert_eq!(vault.resolve(from, target), expected, "{target}");
    }
}

#[test]
fn a_link_that_we_write_leads_to_its_file_from_anywhere() {
    let paths = [
        "kiln.md",
        "old/kiln.md",
        "old/old/kiln.md",
        "Kiln.md",
        "kiln.md.md",
        "kiln.markdown",
        "C# [a|b] 5%.md",
    ];
    let vault = load(folder(&paths));
    for path in paths {
        let links = plaintext::markdown::links(&link_to(path));
        assert_eq!(vault.resolve("old/note.md", &links[0].target), Some(path));
    }
}

#[test]
fn the_check_finds_missing_files_dead_links_and_pending_questions() {
    let files = studio().with("src/main.rs", "").with("art/pot.png", "");
    files.insert(
        "wiki/a.md",
        "![[pot.png]] [code](../src/main.rs) [dir](../src) `[[code]]` [[questions/q]]",
    );
    files.insert("wiki/questions/q.md", "---\nstatus: answered\n---\n");
    assert_eq!(load(files.clone()).findings(jiff::Timestamp::UNIX_EPOCH).unwrap(), []);

    files.remove(HOT);
    files.insert("wiki/b.md", "---\na: b\n---\n[[kiln]]\n[[gone]]");
    files.insert("wiki/questions/q.md", "---\nstatus: Pending\n---\n");
    let findings = load(files).findings(jiff::Timestamp::UNIX_EPOCH).unwrap();
    let found: Vec<_> =
        findings.iter().map(|finding| (finding.code, &*finding.path, finding.line)).collect();
    let expected = [
        ("missing-file", HOT, None),
        ("dead-link", "wiki/b.md", Some(5)),
        ("pending-question", "wiki/questions/q.md", None),
    ];
    assert_eq!(found, expected);
}
