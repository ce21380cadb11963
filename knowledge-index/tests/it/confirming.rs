//! Notes that were edited after the index file was built.

use knowledge_index::{Index, Memory, Options, Origin, Query};

use crate::support::{TODAY, Watched, memory, rebuild};

const FIELDS: &str = "tags: [kiln, gas]\npaths: [src/kiln.rs]";

fn note(fields: &str) -> String {
    format!("---\n{fields}\n---\n# Lighting")
}

/// What is named for a prompt, and for a file.
fn named_after(edit: impl Fn(&Memory)) -> [String; 2] {
    let files = memory(&[("old.md", &note(FIELDS))]);
    rebuild(&files);
    edit(&files);
    let index = Index::load(files.clone(), &Options::new()).unwrap();
    let about = Index::find_once(files, &Options::new(), Query::about(["src/kiln.rs"])).unwrap();
    [
        index.confirm(index.surface("the gas kiln").unwrap().files, |_| false),
        about.confirmed(5, |_| false),
    ]
    .map(|notes| {
        notes
            .iter()
            .map(|note| format!("{}{}", note.path, if note.retired.is_some() { "!" } else { "" }))
            .collect()
    })
}

#[test]
fn a_note_is_named_as_its_file_has_it_now() {
    let set = |fields: &str| named_after(|files| files.insert("old.md", note(fields)));
    assert_eq!(set(FIELDS), ["old.md", "old.md"]);
    assert_eq!(set(&format!("{FIELDS}\nstatus: deprecated")), ["old.md!", "old.md!"]);
    assert_eq!(set("tags: [kiln, gas]"), ["old.md", ""]);
    assert_eq!(set("tags: [kiln]\npaths: [src/kiln.rs]"), ["", "old.md"]);
    assert_eq!(named_after(|files| _ = files.remove("old.md")), ["", ""]);
}

#[test]
fn a_successor_that_the_index_lacks_is_named_instead() {
    let named = named_after(|files| {
        files.insert("old.md", note(&format!("{FIELDS}\nsuperseded_by: '[[new]]'")));
        files.insert("guides/new.md", "# Lighting it safely");
    });
    assert_eq!(named, ["guides/new.md", "guides/new.md"]);
}

#[test]
fn no_other_note_is_read() {
    let files = Watched::new(memory(&[("a.md", &note(FIELDS)), ("b.md", "# Glaze")]));
    rebuild(&files.files);
    let index = Index::load(files.clone(), &Options::new()).unwrap();
    files.reads();
    assert_eq!(index.confirm(index.surface("the gas kiln").unwrap().files, |_| false).len(), 1);
    assert_eq!(files.reads(), ["a.md"]);
}

#[test]
fn a_live_note_tells_its_date_and_its_files() {
    let text = format!(
        "---\nLast updated: {TODAY}\npaths: ['db/*.sql']\n---\nSee pay/retry.cts, e.g. this.props."
    );
    let index =
        Index::load(memory(&[("a.md", &text)]), &Options::new().origin(Origin::Live)).unwrap();
    let note = index.note("a.md").unwrap();
    assert_eq!(note.updated(), Some(TODAY));
    let changed = ["db/1.sql", "db/seed.rs", "src/pay/retry.cts", "e.g", "this.props"];
    assert_eq!(changed.map(note.file_matcher()), [true, false, true, false, false]);
}
