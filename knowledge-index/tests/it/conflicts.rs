//! An index file that a merge left in conflict.

use knowledge_index::{Freshness, Index, Memory, Notes, Options};

use crate::support::{TODAY, index_text, memory, paths, rebuild, tagged};

const CONFLICT: &str = "\
# Knowledge Index

<<<<<<< HEAD
Last rebuilt: 2026-01-01
Ask Ann first.
||||||| base
Last rebuilt: 2025-01-01
Ask nobody.
=======
Last rebuilt: 2026-02-01
Ask Bo first.
>>>>>>> topic

## Known Tags

<<<<<<< HEAD
ash, kiln
=======
(Sorted by hand)
clay, kiln [aliases: oven]
>>>>>>> topic

## Tag Index

### kiln
<<<<<<< HEAD
- a.md — a

## Our rules

- Sweep up
=======
- b.md — b

Both need gloves.

## Their rules

- Lock up
>>>>>>> topic
";

fn conflicted(index: &str) -> Memory {
    memory(&[("a.md", &tagged("kiln")), ("b.md", &tagged("kiln")), ("index.md", index)])
}

#[test]
fn a_rebuild_keeps_what_people_wrote_on_both_sides() {
    let expected = "\
# Knowledge Index

Last rebuilt: 2026-03-02
Ask Ann first.
Ask Bo first.

## Known Tags

ash, clay, kiln [aliases: oven]
(Sorted by hand)

## Tag Index

Both need gloves.

### kiln
- a.md — a
- b.md — b

## Their rules

- Lock up

## Our rules

- Sweep up
";
    for line_end in ["\n", "\r\n"] {
        let files = conflicted(&CONFLICT.replace('\n', line_end));
        assert_eq!(rebuild(&files).warnings()[0].code, "merged");
        assert_eq!(index_text(&files), expected.replace('\n', line_end));
        assert!(!rebuild(&files).changed);
    }
}

#[test]
fn queries_use_the_notes_meanwhile() {
    let (files, options) = (conflicted(CONFLICT), Options::new());
    let index = Index::load(files.clone(), &options).unwrap();
    assert_eq!(paths(&index, "oven"), ["a.md", "b.md"]);
    let once = Index::find_once(files.clone(), &options, "oven").unwrap();
    assert_eq!((once.total(), once.warnings()[0].code), (2, "conflict"));
    assert!(!Freshness::check(&files, &options).unwrap().up_to_date);
    let health = Notes::load(files.clone(), &options).unwrap().health(TODAY).unwrap();
    assert_eq!(health.findings[0].code, "bad-index");
    assert_eq!(index_text(&files), CONFLICT);

    rebuild(&files);
    assert!(!index.refresh().unwrap().is_live());
}

/// Wherever git draws the hunk, the result is what a rebuild of the merged notes would give.
#[test]
fn a_conflict_among_entries_leaves_no_trace() {
    let with = |notes: &[(&str, &str)]| {
        let files = memory(&[("base.md", &tagged("kiln"))]);
        rebuild(&files);
        notes.iter().for_each(|(path, text)| files.insert(*path, text));
        rebuild(&files);
        files
    };
    let a = ("a.md", "---\ntags: [kiln, ash]\npaths: [src/a.rs]\n---\n");
    let b = ("b.md", "---\ntags: [kiln]\naliases: [bee]\npaths: [src/b.rs]\n---\n");
    let texts = [with(&[a]), with(&[b]), with(&[a, b])].map(|files| index_text(&files));
    let [ours, theirs] = [0, 1].map(|side| Vec::from_iter(texts[side].split_inclusive('\n')));
    let common = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    for start in 0..=common {
        let [top, ours, theirs] =
            [&ours[..start], &ours[start..], &theirs[start..]].map(<[_]>::concat);
        let files = with(&[a, b])
            .with("index.md", format!("{top}<<<<<<< a\n{ours}=======\n{theirs}>>>>>>> b\n"));
        rebuild(&files);
        assert_eq!(index_text(&files), texts[2], "from line {start}");
    }
}
