//! Fitting the router's three sets of weights: of repos with source, of repos without, and of
//! "none of them".

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use ownership_router::{Memory, Options, Router, Sample};
use serde_json::json;

use super::{Example, Job};
use crate::eval;
use crate::eval::routing::{HEADER, Labelled, Set, Tally, off_topic};

const TOPIC: &str = "ownership-router/src/ranking/evidence/weights/topic.rs";
const WITH_SOURCE: &str = "ownership-router/src/ranking/evidence/weights/source.rs";
const WITHOUT_SOURCE: &str = "ownership-router/src/ranking/evidence/weights/profiles.rs";
/// How many tickets each small workspace is cut out for.
const SMALL: [usize; 12] = [2, 2, 2, 3, 3, 4, 4, 6, 8, 12, 20, 30];

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    #[command(flatten)]
    data: eval::Args,
    /// Also write every ticket's features to this file as JSON Lines, to try ideas on
    #[arg(long, value_name = "FILE")]
    dump: Option<PathBuf>,
}

/// One set's tickets as one router sees them.
struct Run {
    set: String,
    model: &'static str,
    /// Each ticket, with its features and the number of its owner.
    samples: Vec<(Labelled, Sample, Option<usize>)>,
    off_topic: Vec<Sample>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let (mut runs, mut topics) = (Vec::new(), Vec::new());
    for (name, folder) in args.data.sets("tickets.jsonl")? {
        let set = Set::load(&folder)?;
        for (model, router) in &set.routers {
            runs.push(Run::new(&name, model, router, &set.tickets)?);
            let tickets: Vec<_> = set.tickets.iter().step_by(4).cloned().collect();
            topics.push((name.clone(), topic_examples(router, &tickets, &off_topic(false))?));
        }
        topics.push((name, small_examples(&set)?));
    }
    let repos = [false, true].map(|uses_source| repos(&runs, uses_source));
    let topic = Job { file: TOPIC, features: Sample::TOPIC_FEATURES, penalty: 1.0, sets: topics };
    args.dump.iter().try_for_each(|file| dump(&runs, &topic, file))?;

    println!("{HEADER}");
    for of_set in runs.chunk_by(|a, b| a.set == b.set) {
        let fit = |job: &Job<'_>| job.fit_without(Some(&of_set[0].set)).map(single);
        let (of_repos, of_topic) = ([fit(&repos[0])?, fit(&repos[1])?], fit(&topic)?);
        for run in of_set {
            println!("{}", run.tally(&of_repos, &of_topic).row(&run.set, run.model));
        }
    }
    repos
        .iter()
        .chain([&topic])
        .try_for_each(|job| job.write(&job.fit_without(None)?, args.data.check))
}

/// The fit of one of the two sets of a repo's weights, on tickets before learning and after.
fn repos(runs: &[Run], uses_source: bool) -> Job<'static> {
    let examples = |run: &Run| {
        let samples =
            run.samples.iter().filter(|(_, sample, _)| sample.uses_source() == uses_source);
        let examples = samples.map(|(_, sample, owner)| Example {
            rows: sample.repos(),
            right: owner.iter().copied().collect(),
            may_be_none: false,
        });
        (run.set.clone(), examples.collect())
    };
    let file = if uses_source { WITH_SOURCE } else { WITHOUT_SOURCE };
    Job {
        file,
        features: Sample::REPO_FEATURES,
        penalty: 2.0,
        sets: runs.iter().map(examples).collect(),
    }
}

/// Each ticket counts whole and as its title alone, or a short text would pass for off topic.
fn topic_examples(
    router: &Router,
    tickets: &[Labelled],
    off_topic: &[String],
) -> Result<Vec<Example>> {
    let whole = tickets.iter().map(|ticket| &*ticket.text);
    let on_topic = whole.clone().chain(whole.filter_map(|text| text.lines().next()));
    let texts =
        on_topic.map(|text| (text, vec![0])).chain(off_topic.iter().map(|text| (&**text, vec![])));
    let mut examples = Vec::new();
    for (text, right) in texts {
        let row = router.sample(text)?.topic();
        examples.extend(row.map(|row| Example { rows: vec![row], right, may_be_none: true }));
    }
    Ok(examples)
}

/// The sets are large, and many projects are not. So this cuts small workspaces out of one: for a few
/// tickets, the files that they changed and those at the top of their repos.
fn small_examples(set: &Set) -> Result<Vec<Example>> {
    let (paths, texts, mut examples) = (set.files.paths(), off_topic(false), Vec::new());
    let (mut tickets, mut texts) = (set.tickets.iter().cycle().step_by(7), texts.iter().cycle());
    for count in SMALL {
        let tickets: Vec<_> = tickets.by_ref().take(count).cloned().collect();
        let is_kept = |path: &&String| {
            let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
            tickets.iter().any(|ticket| ticket.owner == folder || ticket.files.contains(path))
        };
        let files =
            paths.iter().filter(is_kept).filter_map(|path| Some((path, set.files.get(path)?)));
        let router = Router::load(Memory::from_iter(files), &Options::new())?;
        let texts: Vec<_> = texts.by_ref().take(4 * count).cloned().collect();
        examples.extend(topic_examples(&router, &tickets, &texts)?);
    }
    Ok(examples)
}

impl Run {
    fn new(set: &str, model: &'static str, router: &Router, tickets: &[Labelled]) -> Result<Self> {
        let sample = |ticket: &Labelled| {
            Ok((ticket.clone(), router.sample(&ticket.text)?, ticket.owner_in(router)))
        };
        Ok(Self {
            set: set.to_owned(),
            model,
            samples: tickets.iter().map(sample).collect::<Result<_>>()?,
            off_topic: off_topic(true)
                .iter()
                .map(|text| router.sample(text))
                .collect::<Result<_, _>>()?,
        })
    }

    fn tally(&self, of_repos: &[Vec<f32>; 2], of_topic: &[f32]) -> Tally {
        let weights = |sample: &Sample| &of_repos[usize::from(sample.uses_source())];
        let mut tally = Tally::default();
        for (ticket, sample, owner) in &self.samples {
            let (verdict, repos, files) = sample.rank(weights(sample), of_topic);
            tally.add(
                ticket,
                verdict,
                repos.iter().position(|repo| Some(repo) == owner.as_ref()),
                &files,
            );
        }
        for sample in &self.off_topic {
            tally.add_off_topic(sample.rank(weights(sample), of_topic).0);
        }
        tally
    }
}

fn dump(runs: &[Run], topic: &Job<'_>, file: &Path) -> Result<()> {
    let mut out = BufWriter::new(File::create(file)?);
    writeln!(
        out,
        "{}",
        json!({"features": Sample::REPO_FEATURES, "topic": Sample::TOPIC_FEATURES})
    )?;
    for Run { set, model, samples, .. } in runs {
        for (_, sample, owner) in samples {
            let (uses_source, repos, topic) =
                (sample.uses_source(), sample.repos(), sample.topic());
            let line = json!({"set": set, "model": model, "usesSource": uses_source, "owner": owner, "repos": repos, "topic": topic});
            writeln!(out, "{line}")?;
        }
    }
    for (set, examples) in &topic.sets {
        for Example { rows, right, .. } in examples {
            writeln!(
                out,
                "{}",
                json!({"set": set, "isOnTopic": !right.is_empty(), "topic": rows[0]})
            )?;
        }
    }
    Ok(out.flush()?)
}

fn single(weights: Vec<f64>) -> Vec<f32> {
    weights.into_iter().map(|weight| weight as f32).collect()
}
