//! How often each model puts a ticket's owner first, and how far its verdict can be trusted.

use std::path::Path;

use anyhow::{Result, ensure};
use ownership_router::{
    Disk, Learning, Memory, Options, Router, Scan, Scoring, Source, SourceEvidence, Ticket, Verdict,
};
use serde::Deserialize;

use super::{Args, percent};
use crate::data::json_lines;

/// The least percentages first and in the first three, before learning and after. They are of the
/// `source` rows, or of the `profiles` rows where a set has no source.
const FLOORS: [(&str, [[f64; 2]; 2]); 4] = [
    ("activemq", [[82.5, 94.5], [83.0, 95.0]]),
    ("corefx", [[78.0, 88.0], [81.0, 90.0]]),
    ("janus-plugins", [[32.5, 62.8], [36.6, 58.0]]),
    ("opencloud", [[48.1, 62.1], [50.8, 65.6]]),
];
/// With source, how often `owner` must be given, and be right.
const OWNER_FLOORS: [f64; 2] = [55.0, 88.5];
/// With source, how often a changed file must be first, and among five.
const FILE_FLOORS: [f64; 2] = [56.0, 80.0];
/// For `evidence` only: `points` takes any match for a candidate.
const OFF_TOPIC_FLOOR: f64 = 85.0;

/// Things that people type which are about no software at all. They are model-written.
///
/// Half are fitted on, and the others are `held_out`.
pub(crate) fn off_topic(held_out: bool) -> Vec<String> {
    let lines = include_str!("../../data/off-topic.txt").lines();
    lines.skip(held_out.into()).step_by(2).map(|line| line.replace("\\n", "\n")).collect()
}

pub(crate) const HEADER: &str = "\
| Set | Model | First | In three | `owner` given | `owner` right | `none` | Off-topic `none` | File first | In five |
|---|---|---|---|---|---|---|---|---|---|";

#[derive(Clone, Deserialize)]
pub(crate) struct Labelled {
    pub(crate) text: String,
    pub(crate) owner: String,
    /// Those that the fix changed.
    #[serde(default)]
    pub(crate) files: Vec<String>,
}

/// A workspace and its tickets.
pub(crate) struct Set {
    pub(crate) files: Memory,
    pub(crate) tickets: Vec<Labelled>,
    /// Each way to route under `evidence`, with its name. The best two are last.
    pub(crate) routers: Vec<(&'static str, Router)>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    tickets: usize,
    first: usize,
    in_three: usize,
    called: usize,
    called_right: usize,
    none: usize,
    off_topic: usize,
    off_topic_none: usize,
    with_files: usize,
    file_first: usize,
    file_in_five: usize,
}

pub(super) fn run(args: &Args) -> Result<()> {
    println!("{HEADER}");
    let mut drops = Vec::new();
    for (name, folder) in args.sets("tickets.jsonl")? {
        let Set { files, tickets, routers } = Set::load(&folder)?;
        Scan::run(&files, &Options::new(), jiff::Timestamp::UNIX_EPOCH)?;
        println!(
            "{}",
            tally(&routers[0].1.refresh()?, Scoring::Points, &tickets)?.row(&name, "points")
        );
        let floors = FLOORS.iter().find(|(known, _)| *known == name).map(|(_, floors)| floors);
        for (row, (model, router)) in routers.iter().enumerate() {
            let tally = tally(router, Scoring::Evidence, &tickets)?;
            println!("{}", tally.row(&name, model));
            if let Some((floors, row)) = floors.zip((row + 2).checked_sub(routers.len()))
                && !tally.reaches(floors[row], model.starts_with("source"))
            {
                drops.push(format!("{name}, {model}"));
            }
        }
    }
    ensure!(!args.check || drops.is_empty(), "below the recorded floor: {}", drops.join("; "));
    Ok(())
}

impl Set {
    pub(crate) fn load(folder: &Path) -> Result<Self> {
        let (files, options) = (copy(&Disk::open(folder.join("workspace"))?)?, Options::new());
        let profiles = Router::load(files.clone(), &options.clone().source(SourceEvidence::Off))?;
        let source = Router::load(files.clone(), &options)?;
        // This builds the index, which a refresh then keeps.
        let has_source = source.sample("anything")?.uses_source();
        let history: Vec<Labelled> = json_lines(&folder.join("history.jsonl"))?;
        let history: Vec<_> =
            history.into_iter().map(|past| Ticket::new(past.text, past.owner)).collect();
        Learning::run(&files, &history, &options)?;
        let mut routers =
            vec![("profiles", profiles.clone()), ("profiles, learned", profiles.refresh()?)];
        if has_source {
            routers.extend([("source", source.clone()), ("source, learned", source.refresh()?)]);
        }
        Ok(Self { files, tickets: json_lines(&folder.join("tickets.jsonl"))?, routers })
    }
}

impl Labelled {
    /// The owner's place in the registry. The label is a folder, whose repo may be spelt otherwise.
    pub(crate) fn owner_in(&self, router: &Router) -> Option<usize> {
        router.repos().iter().position(|repo| repo.folder().as_ref() == Some(&self.owner))
    }

    fn changed(&self, path: &str) -> bool {
        self.files.iter().any(|file| file == path)
    }
}

impl Tally {
    /// Counts a ticket whose owner came at `place`.
    pub(crate) fn add(
        &mut self,
        ticket: &Labelled,
        verdict: Verdict,
        place: Option<usize>,
        files: &[&str],
    ) {
        self.tickets += 1;
        self.first += usize::from(place == Some(0));
        self.in_three += usize::from(place.is_some_and(|place| place < 3));
        self.called += usize::from(verdict == Verdict::Owner);
        self.called_right += usize::from(verdict == Verdict::Owner && place == Some(0));
        self.none += usize::from(verdict == Verdict::None);
        let place = files.iter().take(5).position(|path| ticket.changed(path));
        self.with_files += usize::from(!ticket.files.is_empty());
        self.file_first += usize::from(place == Some(0));
        self.file_in_five += usize::from(place.is_some());
    }

    pub(crate) fn add_off_topic(&mut self, verdict: Verdict) {
        self.off_topic += 1;
        self.off_topic_none += usize::from(verdict == Verdict::None);
    }

    /// A line under [`HEADER`].
    pub(crate) fn row(&self, set: &str, model: &str) -> String {
        let cells = self.percentages().map(|cell| format!("{cell:.1}"));
        let shown = if self.file_in_five > 0 { cells.len() } else { cells.len() - 2 };
        format!("| {set} | {model} | {} |", cells[..shown].join(" | "))
    }

    fn percentages(&self) -> [f64; 8] {
        [
            percent(self.first, self.tickets),
            percent(self.in_three, self.tickets),
            percent(self.called, self.tickets),
            percent(self.called_right, self.called),
            percent(self.none, self.tickets),
            percent(self.off_topic_none, self.off_topic),
            percent(self.file_first, self.with_files),
            percent(self.file_in_five, self.with_files),
        ]
    }

    fn reaches(&self, floors: [f64; 2], has_source: bool) -> bool {
        let [first, in_three, given, right, _, off_topic, file_first, in_five] = self.percentages();
        let reach = |[a, b]: [f64; 2], floors: [f64; 2]| a >= floors[0] && b >= floors[1];
        let has_files = self.with_files == 0 || reach([file_first, in_five], FILE_FLOORS);
        reach([first, in_three], floors)
            && off_topic >= OFF_TOPIC_FLOOR
            && (!has_source || (reach([given, right], OWNER_FLOORS) && has_files))
    }
}

fn tally(router: &Router, scoring: Scoring, tickets: &[Labelled]) -> Result<Tally> {
    let mut tally = Tally::default();
    for ticket in tickets {
        let routing = router.route(&ticket.text, scoring)?;
        let owner = ticket.owner_in(router).map(|at| &router.repos()[at].name);
        let place = routing.candidates.iter().position(|candidate| Some(&candidate.name) == owner);
        let files: Vec<_> = routing.files.iter().map(|file| &*file.path).collect();
        tally.add(ticket, routing.verdict, place, &files);
    }
    for text in &off_topic(true) {
        tally.add_off_topic(router.route(text, scoring)?.verdict);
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
