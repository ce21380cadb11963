//! A tour of the crate: from a few notes to an index, a search, a saved lesson and a health check.
//!
//! `cargo run -p knowledge-index --example notes_tour`

use knowledge_index::{
    Added, Freshness, Index, Memory, NewNote, Notes, Options, Origin, Query, Rebuild, Selection,
    Store,
};

fn main() -> knowledge_index::Result<()> {
    // Everything is read through a `Source`. `Disk::open("knowledge")?` is the usual one; `Memory`
    // behaves the same and keeps this example off your disk.
    let folder = Memory::new()
        .with(
            "handlers.md",
            "---\ntags: [payments, webhooks]\nsemantic-hints: [customer charged twice]\n---\n\
             # Handlers that are safe to run twice\n\nStore the event's id first.",
        )
        .with(
            "redis-queue.md",
            "---\ntags: [queue]\npaths: [src/jobs/]\n---\n# Jobs wait in Redis\n\nOne list a worker.",
        )
        .with("aliases.md", "- `billing` → `payments`");

    // The notes are about this project. With it, checks can tell when a note's files are gone.
    let project = Memory::new().with("src/jobs/worker.rs", "");
    let options = Options::new().project(project.clone());

    // The crate never looks at the clock, so the same input always gives the same file.
    let today = jiff::civil::date(2026, 3, 2);

    // # Writing the index
    //
    // `plan` works out the writes and makes none, which is a dry run. `Rebuild::run` does both steps
    // under the folder's lock.
    let rebuild = Rebuild::plan(&folder, &options, today)?;
    folder.apply(rebuild.changes())?;
    assert!(Freshness::check(&folder, &options)?.up_to_date);
    println!("{rebuild}\n");

    // # Finding by tag
    //
    // An `Index` is an immutable snapshot. This one has read `index.md` and no note. `billing` is an
    // alias, and `twice` is part of a hint.
    let index = Index::load(folder.clone(), &options)?;
    let matches = index.find("billing AND twice")?;
    println!("{matches}\n");

    // Listing costs a model a line a note. Load only what it picks, within a token cap.
    println!("{}\n", matches.read(&Selection::numbers([1]), Some(200))?);

    // # Saving a lesson
    //
    // This writes one note and updates the index. The old note is not edited: the new one names it.
    let note = NewNote::new("Jobs wait in Postgres", "Redis lost jobs on every restart.")
        .tags(["queue"])
        .paths(["src/jobs/"])
        .supersedes("redis-queue.md");
    println!("{}\n", Added::run(&folder, &options, &note, today)?);
    assert!(!Added::run(&folder, &options, &note, today)?.added);

    // # Three ways to get it back
    //
    // By file, as when an agent opens one. `refresh` rereads only what changed.
    let index = index.refresh()?;
    let about = index.find(Query::about(["src/jobs/worker.rs"]))?;
    assert_eq!(Vec::from_iter(about.files().map(|file| file.path())), ["jobs-wait-in-postgres.md"]);

    // From a prompt, where nobody asked for notes. `surface` is silent unless the evidence is strong.
    println!("{}\n", index.surface("why do jobs wait so long in Postgres?")?);
    assert!(index.surface("good job, now commit it")?.files.is_empty());

    // For a task, where somebody did ask. `recall` ranks the notes' whole text, so it wants a live
    // index, which reads the notes and not `index.md`.
    let live = Index::load(folder.clone(), &options.clone().origin(Origin::Live))?;
    println!("{}\n", live.recall("background work vanishes after a reboot", [""; 0], 3)?);

    // # Keeping the folder healthy
    //
    // A check edits nothing. Each finding has a stable code, and says what to do.
    project.remove("src/jobs/worker.rs");
    let health = Notes::load(folder, &options)?.health(today)?;
    assert_eq!(health.findings[0].code, "dead-path");
    println!("{health}");
    Ok(())
}
