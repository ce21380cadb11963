//! Writing the index file, and aliases.

use jiff::civil::date;
use knowledge_index::{
    Disk, Error, FileError, Freshness, Index, Limits, Memory, Options, ReadOptions, Rebuild, Store,
};

use crate::support::{TODAY, folder, index_text, memory, paths, rebuild, tagged};

const NOTES: &[(&str, &str)] = &[
    ("b.md", "---\ntags: [Clay, s12]\nsemantic-hints: [Pin-holes]\ndate: 2025-09-01\n---\n# Bee"),
    ("a.md", "---\ntags: [clay, ash, s12]\ndate: 2025-09-02\n---\n# Ay"),
    ("c.md", "---\ntags: [clay, s12]\n---"),
    ("d.md", "# Dee"),
];

const FIRST_BUILD: &str = "# Knowledge Index

## Projects

## Known Tags

clay

## Tag Index

### clay
- a.md — Ay
- b.md — Bee
- c.md — c

## Other Tags

### ash
- a.md — Ay

### s12
- a.md — Ay
- b.md — Bee
- c.md — c

## Semantic Hints Index

### Pin-holes
- b.md

## Untagged Files

- d.md — Dee

## Stale Files

- b.md — Bee (last updated 2025-09-01)
";

fn check(files: &Memory) -> Freshness {
    Freshness::check(files, &Options::new()).unwrap()
}

#[test]
fn a_first_build_is_the_same_in_memory_and_on_disk() {
    let files = memory(NOTES);
    assert!(rebuild(&files).changed);
    assert_eq!(index_text(&files), FIRST_BUILD);

    let dir = folder(NOTES);
    let disk = Disk::open(dir.path()).unwrap();
    let plan = Rebuild::plan(&disk, &Options::new(), TODAY).unwrap();
    assert!(!dir.path().join("index.md").exists());
    disk.apply(plan.changes()).unwrap();
    assert_eq!(std::fs::read_to_string(dir.path().join("index.md")).unwrap(), FIRST_BUILD);
    assert!(Rebuild::run(&disk, &Options::new(), TODAY).unwrap().changes().is_empty());
}

#[test]
fn the_config_sets_both_thresholds() {
    let config = "---\nfreeform_promotion_threshold: 1\nstaleness_threshold_months: 0\n---";
    let files = memory(&[("guides/a.md", NOTES[1].1), ("aria-config.md", config)]);
    let report = rebuild(&files);
    assert_eq!((report.known_tags, report.stale), (2, 1));
}

#[test]
fn what_people_wrote_stays_byte_for_byte() {
    let top = "\u{feff}---\r\nowner:  'us'\r\n---\r\n# Ours\r\nLast rebuilt: 2020-01-01\r\n## Projects\r\n### kiln — Kiln\r\nRelevant tags: ash\r\nFiles: 3\r\n\r\n## Known Tags\r\nzinc,\r\n  ash\r\n";
    let middle = "## Entities  \r\n### Acme\r\n- gone.md\r\n```\r\n## Tag Index\r\n```\r\n\r\n\r\n";
    let end = "## Review\r\nno line end";
    let files = memory(NOTES).with(
        "index.md",
        format!(
            "{top}## Tag Index\r\n### zinc\r\n- gone.md — Gone\r\n{middle}## Other Tags\r\n{end}"
        ),
    );
    rebuild(&files);
    let text = index_text(&files);
    assert!(text.starts_with(&top.replace("2020-01-01", "2026-03-02")), "{text}");
    assert!(text.contains(middle) && text.ends_with(end), "{text}");
    assert!(
        text.contains("## Tag Index\r\n\r\n### ash\r\n- a.md — Ay\r\n\r\n## Entities"),
        "{text}"
    );
    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
    assert!(!Rebuild::run(&files, &Options::new(), date(2026, 3, 2)).unwrap().changed);
}

#[test]
fn a_section_with_an_underlined_heading_is_peoples_too() {
    for review in ["My review\n---------\n\n- gone.md — Keep\n", "Review\n==\n- this\n"] {
        let files = memory(NOTES).with("index.md", format!("{FIRST_BUILD}\n{review}"));
        files.insert("b.md", "---\ntags: [clay]\n---");
        rebuild(&files);
        assert!(index_text(&files).ends_with(&format!("## Stale Files\n\n{review}")));
    }
    let ruled = FIRST_BUILD.replace("\nclay\n", "\nclay\n---\n");
    assert!(check(&memory(NOTES).with("index.md", ruled)).up_to_date);
}

#[test]
fn remarks_among_the_entries_move_to_the_top_of_their_section() {
    let remarks = "Ask before adding.\n\n```\n- kept.md\n\n```\n\n";
    let old =
        format!("### gone\n- gone.md — Gone,\n  wrapped\n\n{remarks}(none)\n\n---\n\n## Semantic");
    let files = memory(NOTES).with("index.md", FIRST_BUILD.replace("## Semantic", &old));
    rebuild(&files);
    assert_eq!(index_text(&files), FIRST_BUILD.replace("### ash", &format!("{remarks}### ash")));
}

#[test]
fn an_alias_changes_only_its_own_place_in_known_tags() {
    for (before, after) in [
        (
            "Clay\n\nAsk first, please.",
            "oak [aliases: wood]\n\nClay [aliases: mud]\n\nAsk first, please.",
        ),
        (
            "**Raw:** clay,\n### Tools\n- rib",
            "**Raw:** clay [aliases: mud],\n### Tools\n- oak [aliases: wood], rib",
        ),
        ("ash [aliases: a,\n  b], clay", "ash\n  , clay [aliases: mud], oak [aliases: wood]"),
        ("clay [aliases: old", "clay [aliases: mud], oak [aliases: wood]"),
        ("clay [aliases: mud", "clay [aliases: mud], oak [aliases: wood]"),
    ] {
        let files = memory(NOTES)
            .with("index.md", FIRST_BUILD.replace("\nclay\n", &format!("\n{before}\n")))
            .with("aliases.md", "- `mud` -> `clay`\n- `wood` -> `oak`\n");
        rebuild(&files);
        let text = index_text(&files);
        assert!(text.contains(&format!("## Known Tags\n\n{after}\n\n## Tag")), "{text}");
        assert!(check(&files).up_to_date, "{text}");
    }
}

#[test]
fn a_later_day_changes_only_stale_files_and_the_check_ignores_it() {
    let files = memory(NOTES).with("index.md", format!("Last rebuilt: 2020-01-01\n{FIRST_BUILD}"));
    let before = index_text(&files);
    Rebuild::run(&files, &Options::new(), date(2027, 1, 1)).unwrap();
    let after = index_text(&files);
    assert_eq!(after.replace("- a.md — Ay (last updated 2025-09-02)\n", ""), before);
    assert!(after != before && check(&files).up_to_date);
}

#[test]
fn the_check_goes_by_content() {
    let files = memory(NOTES);
    assert!(!check(&files).exists && !check(&files).up_to_date);
    let relaid = FIRST_BUILD
        .replace("\n\n", "\n")
        .replace("### Pin-holes", "### [Pin-holes]")
        .replace("\n- ", "\n* ");
    files.insert("index.md", &relaid);
    files.insert("d.md", "# Dee\nMore words.");
    assert!(check(&files).up_to_date && !rebuild(&files).changed);

    files.insert("a.md", tagged("ash"));
    files.insert("e.md", "");
    files.remove("b.md");
    assert_eq!(
        check(&files).to_string(),
        "index.md is out of date.\nAdded: e.md\nChanged: a.md\nRemoved: b.md"
    );
    assert_eq!(index_text(&files), relaid);
}

#[test]
fn a_tag_that_a_person_promotes_moves_on_the_next_rebuild() {
    let files = memory(NOTES).with("index.md", FIRST_BUILD.replace("\nclay\n", "\nclay, ash\n"));
    assert!(!check(&files).up_to_date);
    rebuild(&files);
    assert!(index_text(&files).contains("clay, ash\n\n## Tag Index\n\n### ash\n"));
}

#[test]
fn a_page_or_a_damaged_index_is_never_overwritten() {
    let pages = [
        "# Garden\n\n## Other tags\n\nI also write about [[cats]].\n",
        "# Garden\n\n## Known tags\n\ncats\n",
        "## Tag Index\n\n- [[Pottery]]: start here\n",
    ];
    for text in pages.into_iter().chain([
        "# Welcome\n## Projects\n",
        "",
        "## Tag Index\n<<<<<<< a\n=======\n",
        "# Welcome\n<<<<<<< a\nHello\n=======\nHi\n>>>>>>> b\n",
    ]) {
        let files = memory(NOTES).with("index.md", text);
        let error = Rebuild::run(&files, &Options::new(), TODAY).unwrap_err();
        assert!(matches!(error, Error::NotAnIndex { .. } | Error::File(FileError::Damaged { .. })));
        assert_eq!(index_text(&files), text);
    }
    let (files, options) =
        (memory(NOTES).with("index.md", "# Welcome"), Options::new().index_file("./tags.md"));
    for _ in 0..2 {
        assert_eq!(Rebuild::run(&files, &options, TODAY).unwrap().notes, 5);
    }
    assert_eq!(paths(&Index::load(files, &options).unwrap(), "ash"), ["a.md"]);
}

#[test]
fn an_index_too_large_to_read_is_not_written() {
    let plan = |bytes| {
        let mut limits = Limits::default();
        limits.data_bytes = bytes as u64;
        Rebuild::plan(
            &memory(NOTES),
            &Options::new().read(ReadOptions::new().limits(limits)),
            TODAY,
        )
    };
    assert!(plan(FIRST_BUILD.len()).is_ok());
    assert!(matches!(plan(FIRST_BUILD.len() - 1), Err(Error::File(FileError::TooLarge { .. }))));
}

#[test]
fn an_edit_between_plan_and_write_survives() {
    let files = memory(NOTES);
    let plan = Rebuild::plan(&files, &Options::new(), TODAY).unwrap();
    files.insert("index.md", "mine");
    assert!(matches!(files.apply(plan.changes()), Err(FileError::Conflict { .. })));
    assert_eq!(index_text(&files), "mine");
}

#[test]
fn live_aliases_are_listed_beside_their_tags() {
    let aliases = "# Aliases\n\n```\n- `fenced` → `ash`\n```\n\n<!-- Examples:\n- `hidden` → `ash`\n-->\n\n\
                   - **No chains:** `x` → `y`, `y` → `z` is invalid.\n- `Soot` → `ash` (rare)\n* `dust`->`ASH`\n- mud -> clay\n\
                   - `lost` => `ash`\n- `later` → `unused`\n";
    let files = memory(NOTES)
        .with("aliases.md", aliases)
        .with("index.md", FIRST_BUILD.replace("\nclay\n", "\n(Ours.)\nclay\n"));
    let report = rebuild(&files);
    let known =
        "(Ours.)\nash [aliases: soot, dust], clay [aliases: mud], unused [aliases: later]\n";
    assert!(index_text(&files).contains(known), "{}", index_text(&files));
    let warnings =
        Vec::from_iter(report.warnings().iter().map(|warning| (warning.code, warning.line)));
    assert_eq!(warnings, [("bad-alias", Some(15))]);

    files.remove("aliases.md");
    assert!(!rebuild(&files).changed, "without the file, the index's own aliases carry forward");
    files.insert("aliases.md", "");
    rebuild(&files);
    assert!(index_text(&files).contains("(Ours.)\nash, clay, unused\n"));
}

#[test]
fn aliases_that_contradict_stop_the_build_by_name() {
    for (aliases, message) in [
        ("- `x` → `y`\n- `y` → `clay`", "aliases form a chain, `x` → `y` → `clay`"),
        ("- `x` → `ash`\n- `x` → `clay`", "the alias `x` points at both `ash` and `clay`"),
        ("- `S12` → `ash`", "the alias `s12` is also a tag in a.md, b.md, c.md"),
    ] {
        let files = memory(NOTES).with("aliases.md", aliases);
        let error = Rebuild::run(&files, &Options::new(), TODAY).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
        assert_eq!(files.get("index.md"), None);
    }
}
