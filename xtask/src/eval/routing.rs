//! How often each model puts a ticket's owner first, and how far its verdict can be trusted.

use std::path::Path;

use anyhow::{Result, ensure};
use ownership_router::{
    Disk, Learning, Memory, Options, Repo, Router, Scan, Scoring, Source, Ticket, Verdict,
};
use serde::Deserialize;

use super::{Args, json_lines, percent};

/// The least percentages first and in the first three: for `points`, `evidence`, and `evidence` after
/// learning. The first is only a guard against a broken scan.
const FLOORS: [(&str, [[f64; 2]; 3]); 2] = [
    ("janus-plugins", [[8.0, 22.0], [33.0, 63.0], [37.0, 58.5]]),
    ("opencloud", [[36.0, 42.0], [49.0, 63.0], [52.0, 66.5]]),
];
/// Over the known sets together, after learning: how often `owner` is right, and is given.
const OWNER_FLOORS: [f64; 2] = [80.0, 20.0];
/// For `evidence` only: `points` takes any match for a candidate.
const OFF_TOPIC_FLOOR: f64 = 85.0;

/// Things that people type which are about no software at all.
const OFF_TOPIC: [&str; 20] = [
    "Suggest a wine to go with grilled salmon",
    "why do leaves change colour in autumn?",
    "Who painted the ceiling of the Sistine Chapel?",
    "my toddler refuses to sleep before midnight",
    "cheapest flights from Lisbon to Oslo in June",
    "how long should I boil an egg",
    "what is the offside rule in football",
    "knitting a scarf with merino wool",
    "great, thank you very much",
    "summarise the plot of Hamlet",
    "do penguins have knees",
    "the dentist moved my appointment to Thursday",
    "how far is the Moon from the Earth",
    "a limerick about a forgetful wizard",
    "repotting an orchid without damaging the roots",
    "is a tomato a fruit or a vegetable",
    "chords for a slow blues in E",
    "when did the Berlin Wall fall",
    "the kitchen tap is dripping again",
    "yoga stretches for lower back pain",
];

#[derive(Deserialize)]
struct Labelled {
    text: String,
    owner: String,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    tickets: usize,
    first: usize,
    in_three: usize,
    called: usize,
    called_right: usize,
    none: usize,
    off_topic_none: usize,
}

pub(super) fn run(args: &Args) -> Result<()> {
    println!(
        "| Set | Model | First | In three | `owner` given | `owner` right | `none` | Off-topic `none` |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    let (mut together, mut known_sets, mut drops) = (Tally::default(), 0, Vec::new());
    for (set, folder) in args.sets("tickets.jsonl")? {
        let floors = FLOORS.iter().find(|(name, _)| *name == set).map(|(_, floors)| floors);
        for (row, (model, tally)) in measure(&folder)?.into_iter().enumerate() {
            let of_all = |count| percent(count, tally.tickets);
            let (first, in_three) = (of_all(tally.first), of_all(tally.in_three));
            let (given, right) = (of_all(tally.called), percent(tally.called_right, tally.called));
            let (none, off_topic) =
                (of_all(tally.none), percent(tally.off_topic_none, OFF_TOPIC.len()));
            println!(
                "| {set} | {model} | {first:.1} | {in_three:.1} | {given:.1} | {right:.1} | {none:.1} | {off_topic:.0} |"
            );
            let Some(floors) = floors else { continue };
            let guesses = model != "points" && off_topic < OFF_TOPIC_FLOOR;
            if first < floors[row][0] || in_three < floors[row][1] || guesses {
                drops.push(format!("{set}, {model}"));
            }
            if row + 1 == floors.len() {
                known_sets += 1;
                together.tickets += tally.tickets;
                together.called += tally.called;
                together.called_right += tally.called_right;
            }
        }
    }
    if known_sets == FLOORS.len() {
        let (right, given) = (
            percent(together.called_right, together.called),
            percent(together.called, together.tickets),
        );
        println!(
            "\nAfter learning, `owner` is given for {given:.1}% of all tickets, and is right for {right:.1}% of those."
        );
        if right < OWNER_FLOORS[0] || given < OWNER_FLOORS[1] {
            drops.push("the verdict `owner`".to_owned());
        }
    }
    ensure!(!args.check || drops.is_empty(), "below the recorded floor: {}", drops.join("; "));
    Ok(())
}

fn measure(set: &Path) -> Result<[(&'static str, Tally); 3]> {
    let (files, options) = (copy(&Disk::open(set.join("workspace"))?)?, Options::new());
    Scan::run(&files, &options, jiff::Timestamp::UNIX_EPOCH)?;
    let scanned = Router::load(files.clone(), &options)?;
    let history: Vec<Labelled> = json_lines(&set.join("history.jsonl"))?;
    let history: Vec<_> =
        history.into_iter().map(|past| Ticket::new(past.text, past.owner)).collect();
    Learning::run(&files, &history, &options)?;
    let tickets = json_lines(&set.join("tickets.jsonl"))?;
    Ok([
        ("points", tally(&scanned, Scoring::Points, &tickets)?),
        ("evidence", tally(&scanned, Scoring::Evidence, &tickets)?),
        ("evidence, learned", tally(&scanned.refresh()?, Scoring::Evidence, &tickets)?),
    ])
}

fn tally(router: &Router, scoring: Scoring, tickets: &[Labelled]) -> Result<Tally> {
    let mut tally = Tally { tickets: tickets.len(), ..Tally::default() };
    for Labelled { text, owner } in tickets {
        let routing = router.route(text, scoring)?;
        // The label is a folder, whose repo may be spelt otherwise.
        let is_owner =
            |name: &str| router.repo(name).and_then(Repo::folder).as_ref() == Some(owner);
        let place = routing.candidates.iter().position(|candidate| is_owner(&candidate.name));
        tally.first += usize::from(place == Some(0));
        tally.in_three += usize::from(place.is_some_and(|place| place < 3));
        tally.called += usize::from(routing.verdict == Verdict::Owner);
        tally.called_right += usize::from(routing.verdict == Verdict::Owner && place == Some(0));
        tally.none += usize::from(routing.verdict == Verdict::None);
    }
    for text in OFF_TOPIC {
        tally.off_topic_none += usize::from(router.route(text, scoring)?.verdict == Verdict::None);
    }
    Ok(tally)
}

pub(super) fn copy(disk: &Disk) -> Result<Memory> {
    let (files, mut folders) = (Memory::new(), vec![String::new()]);
    while let Some(folder) = folders.pop() {
        for entry in disk.list(&folder)? {
            let path = format!("{folder}{}", entry.name);
            if entry.is_dir() && entry.target.is_none() {
                folders.push(path + "/");
            } else if entry.is_file() {
                files.insert(&path, disk.read(&path, u64::MAX)?.unwrap_or_default());
            }
        }
    }
    Ok(files)
}
