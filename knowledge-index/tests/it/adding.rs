//! Saving a note.

use knowledge_index::{
    Added, Changes, Entry, Error, FileError, Freshness, Index, Memory, NewNote, Notes, Options,
    Rebuild, Source, Store,
};
use proptest::prelude::*;

use crate::round_trip::text;
use crate::support::{TODAY, memory, paths, seeded, tagged};

#[track_caller]
fn add(files: &Memory, note: &NewNote) -> Added {
    Added::run(files, &Options::new(), note, TODAY).unwrap()
}

fn codes(added: &Added) -> Vec<&str> {
    added.warnings().iter().map(|warning| warning.code).collect()
}

#[test]
fn a_note_is_plain_markdown_where_the_scope_finds_it() {
    let files = memory(&[("aria-config.md", ""), ("guides/old.md", "# Old")]);
    let note = NewNote::new("Retries: don't *double* bill", "Check the id.\n\n## Why\nSee it.")
        .tags(["#Payments, no", "Cold start"])
        .paths(["src/**/*.rs"])
        .hints(["it's charged twice"])
        .supersedes("Old");
    let planned = Added::plan(&files, &Options::new(), &note, TODAY).unwrap();
    let path = "guides/retries-don-t-double-bill.md";
    assert_eq!(Vec::from_iter(planned.changes().paths()), [path, "index.md"]);
    files.apply(planned.changes()).unwrap();
    assert_eq!(files.get(path).unwrap(), include_bytes!("../fixtures/v2/note.md"));
    assert_eq!(files.get("guides/old.md").unwrap(), b"# Old");
    assert!(Freshness::check(&files, &Options::new()).unwrap().up_to_date);
    assert_eq!(paths(&Index::load(files, &Options::new()).unwrap(), "twice"), [path]);
}

#[test]
fn tags_go_through_aliases_and_a_near_miss_is_pointed_out() {
    let files = memory(&[
        ("a.md", &tagged("webhooks, payments")),
        ("aliases.md", "- `billing` → `payments`"),
    ]);
    let added =
        add(&files, &NewNote::new("T", "x").tags(["Billing", "payments", "webhook", "kiln"]));
    assert_eq!(
        added.to_string(),
        "Saved t.md [payments, webhook, kiln]\nResolved `billing` → `payments`\n\
         The tag `webhook` is new. Did you mean `webhooks`?"
    );
}

#[test]
fn saying_the_same_adds_nothing_and_saying_otherwise_overwrites_nothing() {
    let files = Memory::new();
    add(&files, &NewNote::new("Timeout", "The kiln waits 30 seconds, then stops."));
    let first = files.get("timeout.md");
    for title in ["timeout", "Another title"] {
        let again = add(&files, &NewNote::new(title, "the kiln waits 30\nseconds then stops"));
        assert!(!again.added && again.path == "timeout.md" && again.changes().is_empty());
    }
    let tagged = add(
        &files,
        &NewNote::new("Timeout", "The kiln waits 30 seconds, then stops.").tags(["kiln"]),
    );
    assert_eq!((tagged.added, codes(&tagged)), (false, vec!["not-merged"]));

    let other = add(&files, &NewNote::new("Timeout", "The kiln waits 60 seconds, then stops."));
    assert_eq!((&*other.path, codes(&other)), ("timeout-2.md", vec!["same-title"]));
    assert_eq!(files.get("timeout.md"), first);
    assert!(
        ["A", "B"].iter().all(|title| add(&files, &NewNote::new(title, "Do not use it.")).added)
    );
}

#[test]
fn superseding_twice_adds_once_and_an_interrupted_save_is_finished() {
    let files = memory(&[("old.md", "# Queue\n\nUse Redis.")]);
    let note = NewNote::new("Queue", "Use Postgres.").supersedes("old.md");
    assert_eq!(codes(&add(&files, &note)), [""; 0]);
    files.remove("index.md");
    let again = add(&files, &note);
    assert_eq!((again.added, Vec::from_iter(again.changes().paths())), (false, vec!["index.md"]));
    let old = add(&files, &NewNote::new("Queue", "Use Redis.")).to_string();
    assert_eq!(old, "Nothing was added: old.md says this already, but is superseded by queue.md.");
}

#[test]
fn a_name_is_never_one_with_another_meaning() {
    let files = memory(&[("KILN.md", "")]);
    for (title, path) in [
        ("Index", "index-note.md"),
        ("CLAUDE", "claude-note.md"),
        ("../../x", "x.md"),
        ("?!", "note.md"),
        ("Kiln", "kiln-2.md"),
        ("窯の温度", "窯の温度.md"),
    ] {
        assert_eq!(add(&files, &NewNote::new(title, "x")).path, path);
    }
}

#[test]
fn what_cannot_be_saved_is_refused_whole() {
    let files = memory(&[("aria-config.md", ""), (".gitignore", "guides/hidden.md")]);
    let secret = ["export API_", "TOKEN=", "blue-mug-7"].concat();
    for (note, cause) in [
        (NewNote::new(" ", "x"), "a title and a text"),
        (NewNote::new("T", "\n"), "a title and a text"),
        (NewNote::new(&"t".repeat(301), "x"), "title is longer"),
        (NewNote::new("T", &secret), "credential in its text"),
        (NewNote::new("T", "x").hints([&secret]), "credential in its hints"),
        (NewNote::new("T", "x").paths(["../other"]), "`../other`"),
        (NewNote::new("T", "x").supersedes("nothing"), "`nothing`"),
        (NewNote::new("Hidden", "x"), "ignored or excluded"),
    ] {
        let message = Added::run(&files, &Options::new(), &note, TODAY).unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains("blue-mug"), "{message}");
    }
    files.insert("index.md", "# Home");
    let refused = Added::run(&files, &Options::new(), &NewNote::new("T", "x"), TODAY);
    assert!(matches!(refused, Err(Error::NotAnIndex { .. })));
    assert_eq!(files.paths().len(), 3);
}

#[test]
fn the_text_adds_no_tag_and_retires_nothing() {
    let (files, options) = (Memory::new(), Options::new().inline_tags(true));
    let text = "Status: deprecated\nis what the API says. Add #pragma once, not `#x`.";
    Added::run(&files, &options, &NewNote::new("Guard #headers", text), TODAY).unwrap();
    let notes = Notes::load(files, &options).unwrap();
    assert_eq!(notes.iter().next().unwrap().to_string(), "guard-headers.md — Guard #headers");
}

#[test]
fn code_stays_as_it_is_beside_a_status() {
    let (files, code) = (Memory::new(), "```yaml\nstatus: archived\n```");
    let added = add(&files, &NewNote::new("Jobs", &format!("{code}\n\nStatus: deprecated")));
    assert!(String::from_utf8(files.get(&added.path).unwrap()).unwrap().contains(code));
    let notes = Notes::load(files, &Options::new()).unwrap();
    assert_eq!(notes.iter().next().unwrap().retired(), None);
}

/// A folder in which another writer saves a note just before this one gets the lock.
#[derive(Debug)]
struct Overtaken(Memory);

impl Source for Overtaken {
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        self.0.list(dir)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        self.0.read(path, max_bytes)
    }
}

impl Store for Overtaken {
    fn apply(&self, changes: &Changes) -> Result<(), FileError> {
        self.0.apply(changes)
    }

    fn update<T, E: From<FileError>>(
        &self,
        plan: impl FnMut() -> Result<(T, Changes), E>,
    ) -> Result<(T, Changes), E> {
        add(&self.0, &NewNote::new("Vent first", "Open the dampers.").tags(["kiln"]));
        self.0.update(plan)
    }
}

#[test]
fn a_rebuild_keeps_a_note_that_is_saved_meanwhile() {
    let files = memory(&[("old.md", &tagged("kiln"))]);
    Rebuild::run(&Overtaken(files.clone()), &Options::new(), TODAY).unwrap();
    let index = Index::load(files, &Options::new()).unwrap();
    assert_eq!(paths(&index, "kiln"), ["old.md", "vent-first.md"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_text_stays_text(title in text(), body in text(), hint in text(), path in text()) {
        let files = Memory::new();
        let note = NewNote::new(&format!("x{title}"), &format!("{body}\n---\ntags: [b]"))
            .tags(["a"])
            .hints([format!("x{hint}")])
            .paths([format!("x{path}")]);
        add(&files, &note);
        prop_assert!(!add(&files, &note).added);
        let notes = Notes::load(files.clone(), &Options::new()).unwrap();
        prop_assert_eq!(notes.warnings(), []);
        let saved = notes.iter().next().unwrap();
        prop_assert_eq!(saved.tags(), ["a"]);
        prop_assert_eq!((saved.hints().len(), saved.paths().len()), (1, 1));
        let index = Index::load(files, &Options::new()).unwrap();
        let listed = index.notes().next().unwrap();
        prop_assert_eq!(listed.paths(), saved.paths());
    }
}
