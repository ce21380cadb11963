//! Index files as people and other tools write them.

use knowledge_index::{Damage, Error, FileError, Index, Limits, Memory, Options, ReadOptions};

use crate::support::paths;

fn entry(line: &str) -> (String, String) {
    let index = Index::parse(&format!("## Tag Index\n### t\n{line}\n")).unwrap();
    let note = index.notes().next().unwrap_or_else(|| panic!("{line}"));
    (note.path().to_owned(), note.description().to_owned())
}

#[test]
fn the_first_format_still_opens() {
    let index = Index::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1")).unwrap();
    assert_eq!(index.warnings(), []);
    assert_eq!(paths(&index, "oven"), ["guides/a.md — b.md", "guides/firing.md"]);
    assert_eq!(paths(&index, "\"salt, soda\" AND crack"), ["guides/firing.md"]);
    assert_eq!(paths(&index, "studio").len(), 2);
    assert_eq!(index.notes().len(), 3);
}

#[test]
fn entries_are_read_in_every_form() {
    for (line, path, description) in [
        ("- a — b.md — c — d.md — e", "a — b.md", "c — d.md — e"),
        ("- a.md copy.md — c", "a.md copy.md", "c"),
        ("* a.MD - c  ", "a.MD", "c"),
        ("  +   a.markdown – c", "a.markdown", "c"),
        ("- a.md: c", "a.md", "c"),
        ("- a.md—c", "a.md", "c"),
        ("- a.md\u{a0}— c", "a.md", "c"),
        ("- a.md —", "a.md", "a"),
        ("- d/a.md", "d/a.md", "a"),
        ("- `a.md` — c", "a.md", "c"),
        ("- **a.md** — c", "a.md", "c"),
        ("- [A](a.md) — c", "a.md", "c"),
        ("- [draft] a.md — c", "[draft] a.md", "c"),
        ("- a.md — c (no tags in frontmatter)", "a.md", "c"),
    ] {
        assert_eq!(entry(line), (path.to_owned(), description.to_owned()), "{line}");
    }
}

#[test]
fn known_tags_may_wrap_anywhere() {
    for list in [
        "cache, wood firing [aliases: mq, jobs], dns",
        "cache,\nwood firing\n[aliases: mq,\njobs],\ndns,",
        "cache, wood\nfiring [Aliases:\nmq, jobs]\ndns",
        "(Sorted by hand, mostly.)\n\n- `cache`\n- Wood Firing [aliases: MQ, jobs]\n- dns",
    ] {
        let text = format!("## Known Tags\n{list}\n## Tag Index\n### wood firing\n- a.md — A\n");
        let index = Index::parse(&text).unwrap();
        assert_eq!(paths(&index, "jobs"), ["a.md"], "{list}");
        let miss = index.find("zzz").unwrap().to_string();
        assert!(miss.ends_with("Known tags: cache, wood firing (mq, jobs), dns"), "{miss}");
    }
}

#[test]
fn only_live_headings_of_the_three_listings_are_tags_and_hints() {
    let text = "---\ntitle: x\n---\nLast rebuilt: 2026-01-01\n## tag index ##\n### C#\n- a.md — A\n<!--\n### old\n- b.md — B\n-->\n\
                ## Entities\n### acme\n- c.md\n```\n## Other Tags\n### fenced\n- d.md — D\n```\n\
                ## Stale Files\n### e.md\n- e.md\n~~~\n## Other Tags\n### after\n- f.md — F\n";
    let index = Index::parse(text).unwrap();
    assert_eq!(Vec::from_iter(index.tags()), [("c#", 1), ("after", 1)]);
    assert_eq!(index.notes().len(), 2);
}

#[test]
fn a_missing_or_unbreakable_space_moves_no_entry_to_another_tag() {
    let text = "##_Projects\n###_p_—_P\nRelevant_tags:_b\n##_Tag_Index\n###_a\n-_a.md_—_A\n###b\n- b.md — B\n";
    let index = Index::parse(&text.replace('_', "\u{a0}")).unwrap();
    assert_eq!([paths(&index, "a"), paths(&index, "p")], [["a.md"], ["b.md"]]);
}

#[test]
fn an_entry_that_cannot_be_read_is_named() {
    let index =
        Index::parse("## Tag Index\n- early.md\n### t\n- a.md — A\n- no path\nb.md — B\n").unwrap();
    let lines = Vec::from_iter(index.warnings().iter().map(|warning| (warning.code, warning.line)));
    assert_eq!(lines, [2, 5, 6].map(|line| ("bad-entry", Some(line))));
    assert_eq!(paths(&index, "t"), ["a.md"]);
}

#[test]
fn encodings_and_line_ends_make_no_difference() {
    let text = "## Known Tags\né [aliases: e]\n## Tag Index\n### é\n- a.md — A";
    let utf16 = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    let as_text = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace('é', "e\u{301}"),
    ];
    for bytes in as_text.map(String::into_bytes).into_iter().chain([utf16.collect()]) {
        let index = Index::load(Memory::new().with("index.md", bytes), &Options::new()).unwrap();
        assert_eq!([paths(&index, "e"), paths(&index, "É")], [["a.md"], ["a.md"]]);
    }
}

#[test]
fn a_file_that_is_no_whole_index_is_refused() {
    let damage = |text| match Index::parse(text) {
        Err(Error::File(FileError::Damaged { damage, .. })) => damage,
        other => panic!("{other:?}"),
    };
    assert_eq!(damage(" \n"), Damage::Empty);
    assert_eq!(damage("## Tag Index\n<<<<<<< a\n=======\n>>>>>>> b\n"), Damage::ConflictMarkers);
    assert!(matches!(Index::parse("# Home\n## Projects\n"), Err(Error::NotAnIndex { .. })));

    let files = Memory::new().with("index.md", "## Tag Index\n");
    let load = |bytes| {
        let mut limits = Limits::default();
        limits.data_bytes = bytes;
        Index::load(files.clone(), &Options::new().read(ReadOptions::new().limits(limits)))
    };
    assert!(load(13).is_ok());
    assert!(matches!(load(12), Err(Error::File(FileError::TooLarge { .. }))));
}
