//! Loading the text of notes.

use knowledge_index::{Disk, Error, Index, Memory, Options, Selection, TokenCounter};
use proptest::prelude::*;

use crate::support::{Watched, folder, rebuild, seeded, tagged};

fn files() -> Memory {
    let note = |name: &str| tagged("clay") + &format!("{name} 🏺 ").repeat(20);
    let files = ["a", "b", "c"]
        .iter()
        .fold(Memory::new(), |files, name| files.with(format!("{name}.md"), note(name)));
    rebuild(&files);
    files
}

#[test]
fn a_selection_is_all_none_or_numbers() {
    let matches = Index::load(files(), &Options::new()).unwrap().find("clay").unwrap();
    let load = |text: &str| -> Result<String, Error> {
        let loaded = matches.read(&text.parse()?, None)?;
        Ok(loaded.files.iter().map(|note| &note.path[..1]).collect())
    };
    for (text, expected) in [
        ("all", "abc"),
        (" ALL", "abc"),
        ("none", ""),
        ("", ""),
        ("1 3", "ac"),
        ("3, 1,3", "ca"),
        ("2-3", "bc"),
    ] {
        assert_eq!(load(text).unwrap(), expected, "{text}");
    }
    for text in ["0", "4", "1-99999999999", "3-1", "one", "1 all"] {
        assert!(matches!(load(text), Err(Error::BadSelection { .. })), "{text}");
    }
}

#[test]
fn discovery_opens_no_note_and_marks_one_that_is_gone() {
    let source = Watched::new(files());
    source.files.remove("b.md");
    let matches =
        Index::load(source.clone(), &Options::new()).unwrap().find("clay").unwrap().mark_missing();
    assert!(
        matches
            .to_string()
            .ends_with("1. a.md — a [clay]\n2. b.md — b [clay] (missing)\n3. c.md — c [clay]")
    );
    assert_eq!(source.reads(), ["index.md"]);
    let loaded = matches.read(&Selection::numbers([2, 3]), None).unwrap();
    assert_eq!(loaded.files[0].text.as_bytes(), source.files.get("c.md").unwrap());
    assert_eq!((loaded.warnings()[0].code, source.reads()), ("missing", vec!["c.md".to_owned()]));
}

#[test]
fn only_notes_inside_the_folder_are_loaded() {
    let index = "## Tag Index\n### t\n- ../outside.md — Out\n- in.md — In\n";
    let dir = folder(&[
        ("kb/index.md", index),
        ("kb/in.md", "in"),
        ("kb/.env", "x"),
        ("outside.md", "out"),
    ]);
    let index = Index::load(Disk::open(dir.path().join("kb")).unwrap(), &Options::new()).unwrap();
    let loaded = index.find("t").unwrap().read(&Selection::all(), None).unwrap();
    assert_eq!((loaded.files.len(), loaded.warnings()[0].code), (1, "outside-root"));
    assert_eq!(index.read([".env"], None).warnings()[0].code, "not-a-note");
}

#[test]
fn the_hosts_counter_decides_where_a_note_is_cut() {
    let options = Options::new().token_counter(TokenCounter::new(str::len));
    let loaded = Index::load(files(), &options).unwrap().read(["a.md", "b.md", "c.md"], Some(260));
    assert_eq!(Vec::from_iter(loaded.files.iter().map(|note| note.cut)), [false, true]);
    assert!(
        loaded
            .to_string()
            .ends_with("Loaded 2 knowledge files. Left out by the token limit: c.md.")
    );
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_load_passes_its_cap_or_loses_a_note_in_silence(cap in 0..400_usize) {
        let loaded = Index::load(files(), &Options::new()).unwrap().read(["a.md", "b.md", "c.md"], Some(cap));
        let shown: String = loaded.files.iter().map(ToString::to_string).collect();
        prop_assert!(TokenCounter::default().count(&shown) <= cap);
        prop_assert_eq!(loaded.files.len() + loaded.left_out.len(), 3);
    }
}
