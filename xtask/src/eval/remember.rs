//! Whether a saved note comes back for a task about its subject or its files, with no model.
//!
//! The notes, tasks and prompts in `xtask/data/remember/` were written and labelled by a model.

use std::fmt;

use anyhow::Result;
use jiff::civil::date;
use knowledge_index::{Added, Index, Memory, NewNote, Options, Origin};
use serde::Deserialize;

use super::percent;

const NOTES: &str = include_str!("../../data/remember/notes.jsonl");
/// Work that no note is about.
const UNRELATED: &str = include_str!("../../data/remember/unrelated.txt");
/// Small talk and chores, many with a word of some note's title.
const EVERYDAY: &str = include_str!("../../data/remember/everyday.txt");
/// How many notes a short brief has room for.
const SHOWN: usize = 3;

#[derive(Deserialize)]
struct Case {
    title: String,
    text: String,
    tags: Vec<String>,
    paths: Vec<String>,
    /// Tasks on its subject, as someone who has not seen the note would put them.
    rephrased: Vec<String>,
    /// Symptoms and requests that avoid the note's words on purpose.
    distant: Vec<String>,
    files: Vec<String>,
}

type TasksOf = fn(&Case) -> Vec<String>;

/// For each kind of task, its name, how many had the outcome, and how many there were.
pub(super) struct Recall(Vec<(&'static str, usize, usize)>);

pub(super) fn run() -> Result<()> {
    print!("{}", of_library()?);
    Ok(())
}

fn of_library() -> Result<Recall> {
    let folder = Memory::new();
    let mut index = None;
    let mut recall = measure(
        |note| Ok(Added::run(&folder, &Options::new(), note, date(2026, 1, 1))?.path),
        |task| {
            let index = match &index {
                Some(index) => index,
                None => {
                    index.insert(Index::load(folder.clone(), &Options::new().origin(Origin::Live))?)
                }
            };
            Ok(index
                .recall(task, [""; 0], SHOWN)?
                .files
                .into_iter()
                .map(|note| note.path)
                .collect())
        },
    )?;
    let index = Index::load(folder, &Options::new())?;
    let surfaces = |text: &&str| index.surface(text).is_ok_and(|found| !found.files.is_empty());
    let spoken = EVERYDAY.lines().filter(surfaces).count();
    recall.0.push((
        "Everyday prompts for which `surface` names a note",
        spoken,
        EVERYDAY.lines().count(),
    ));
    Ok(recall)
}

/// Saves every note with `save`, which gives its path, then asks `offer` for each task's notes.
pub(super) fn measure(
    mut save: impl FnMut(&NewNote) -> Result<String>,
    mut offer: impl FnMut(&str) -> Result<Vec<String>>,
) -> Result<Recall> {
    let cases: Vec<Case> = NOTES.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let save = |case: &Case| {
        save(&NewNote::new(&case.title, &case.text).tags(&case.tags).paths(&case.paths))
    };
    let paths: Vec<String> = cases.iter().map(save).collect::<Result<_>>()?;

    let kinds: [(_, TasksOf); 3] = [
        ("Rephrased tasks that bring their note back", |case| case.rephrased.clone()),
        ("Tasks that avoid its words", |case| case.distant.clone()),
        ("Tasks that only name one of its files", |case| {
            case.files.iter().map(|file| format!("Tidy up `{file}`")).collect()
        }),
    ];
    let mut rows = Vec::new();
    for (name, tasks_of) in kinds {
        let (mut found, mut all) = (0, 0);
        for (case, path) in cases.iter().zip(&paths) {
            for task in tasks_of(case) {
                found += usize::from(offer(&task)?.contains(path));
                all += 1;
            }
        }
        rows.push((name, found, all));
    }
    let offers: Vec<_> = UNRELATED.lines().map(offer).collect::<Result<_>>()?;
    let noisy = offers.iter().filter(|notes| !notes.is_empty()).count();
    rows.push(("Unrelated tasks that are offered a note", noisy, offers.len()));
    Ok(Recall(rows))
}

impl fmt::Display for Recall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| Saved notes | Count | Percent |\n|---|--:|--:|")?;
        self.0.iter().try_for_each(|&(name, part, all)| {
            writeln!(f, "| {name} | {part} of {all} | {:.0} |", percent(part, all))
        })
    }
}
