//! Superseded, deprecated and archived notes.

use knowledge_index::{Index, Memory, Notes, Options, Origin, Query};

use crate::about_files::found;
use crate::support::memory;

const OLD: &str = "adr/0003-queue.md";
const NEW: &str = "adr/0009-postgres.md";

fn decisions(old: &str, new: &str) -> Memory {
    memory(&[
        (
            OLD,
            &format!(
                "---\ntags: [queue, jobs]\npaths: src/jobs\n{old}\n---\n# Job queue\nWe use Redis."
            ),
        ),
        ("adr/0005-other.md", "---\ntags: [queue]\n---"),
        (NEW, &format!("---\ntags: [queue]\n{new}\n---\n# Move to Postgres")),
    ])
}

#[test]
fn a_successor_is_found_by_any_name_from_either_side() {
    for (old, new) in [
        ("status: superseded\nsuperseded_by: 0009-postgres.md", ""),
        ("superseded_by: adr/0009-postgres", ""),
        ("superseded_by: '[[Move to Postgres]]'", ""),
        ("status: Superseded by ADR-9", ""),
        ("", "supersedes: [3]"),
    ] {
        let notes = Notes::load(decisions(old, new), &Options::new()).unwrap();
        let marks =
            Vec::from_iter(notes.iter().filter_map(|note| Some(note.retired()?.to_string())));
        assert_eq!(marks, [format!("superseded by {NEW}")], "{old}{new}");
    }
}

#[test]
fn a_name_may_hold_what_a_link_escapes() {
    for (written, successor) in [
        ("[it](new%20plan.md#why)", "new plan.md"),
        ("[it](C%23%20style.md)", "C# style.md"),
        ("C# style", "C# style.md"),
        ("C.md#top", "C.md"),
        ("a%20b.md", "a%20b.md"),
    ] {
        let others = ["new plan.md", "C# style.md", "C.md", "a%20b.md", "a b.md"];
        let files = memory(&others.map(|path| (path, "")))
            .with("old.md", format!("---\nsuperseded_by: '{written}'\n---"));
        let notes = Notes::load(files, &Options::new()).unwrap();
        let found = notes.iter().find_map(|note| note.retired()?.successor.as_deref());
        assert_eq!(found, Some(successor), "{written}");
    }
}

#[test]
fn it_gives_way_and_is_marked_wherever_it_is_shown() {
    let files = decisions("", "supersedes: 0003-queue.md");
    let all = ["adr/0005-other.md", NEW, OLD];
    for limit in 1..=3 {
        assert_eq!(found(&files, Query::new("queue").limit(limit)), all[..limit]);
    }
    assert_eq!(found(&files, Query::about(["src/jobs/a.rs"])), [NEW]);

    let index = Index::load(files, &Options::new().origin(Origin::Live)).unwrap();
    let mark = format!("(superseded by {NEW})");
    assert!(index.find("jobs").unwrap().to_string().ends_with(&mark));
    assert!(index.read([OLD], None).to_string().starts_with(&format!("==> {OLD} <== {mark}")));
    let successor = format!("1. {NEW} — Move to Postgres [queue]");
    assert_eq!(index.surface("jobs in the queue").unwrap().to_string(), successor);
    assert!(
        index.surface_unseen("jobs in the queue", |path| path == NEW).unwrap().files.is_empty()
    );
    assert_eq!(index.recall("redis jobs", [""; 0], 3).unwrap().to_string(), successor);
}

#[test]
fn one_with_no_successor_comes_last_and_a_loop_ends() {
    let files = memory(&[
        ("Archive/a.md", "---\ntags: [x, y]\n---"),
        ("b.md", "---\ntags: [x, y]\n---"),
        ("c.md", "---\ntags: [z]\nsuperseded_by: d\npaths: src\n---"),
        ("d.md", "---\ntags: [z]\nsuperseded_by: c\n---"),
    ]);
    assert_eq!(found(&files, Query::new("z")).len(), 2);
    assert_eq!(found(&files, Query::about(["src"])).len(), 1);
    let surfaced = Index::load(files, &Options::new()).unwrap().surface("x and y").unwrap();
    assert_eq!(surfaced.to_string(), "1. b.md — b [x, y]\n2. Archive/a.md — a [x, y] (archived)");
}
