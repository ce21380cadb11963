//! Fitting the router's three sets of weights: of files, of repos with source, and of repos without.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use ownership_router::{Router, Sample};
use serde_json::json;

use super::{Example, Job};
use crate::eval;
use crate::eval::routing::{HEADER, Labelled, Set, Tally};

const FILES: &str = "ownership-router/src/ranking/evidence/weights/files.rs";
const WITH_SOURCE: &str = "ownership-router/src/ranking/evidence/weights/source.rs";
const WITHOUT_SOURCE: &str = "ownership-router/src/ranking/evidence/weights/profiles.rs";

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
    let mut runs = Vec::new();
    for (name, folder) in args.data.sets("tickets.jsonl")? {
        let set = Set::load(&folder)?;
        for (model, router) in &set.routers {
            runs.push(Run::new(&name, model, router, &set.tickets)?);
        }
    }
    let examples = |run: &Run| {
        let example = |(ticket, sample, _): &(Labelled, Sample, _)| Example {
            rows: sample.files().map(|(_, row)| row.to_vec()).collect(),
            right: (0..)
                .zip(sample.files())
                .filter(|(_, (path, _))| ticket.changed(path))
                .map(|(at, _)| at)
                .collect(),
            may_be_none: false,
        };
        (run.set.clone(), run.samples.iter().map(example).collect())
    };
    // Learning changes no feature of a file.
    let sets = runs.iter().filter(|run| run.model == "source").map(examples).collect();
    let files = Job { file: FILES, features: Sample::FILE_FEATURES, penalty: 1.0, sets };

    println!("{HEADER}");
    for of_set in runs.chunk_by(|a, b| a.set == b.set) {
        let left_out = Some(&*of_set[0].set);
        let of_files = single(files.fit_without(left_out)?);
        let fit =
            |uses_source| repos(&runs, uses_source, &of_files).fit_without(left_out).map(single);
        let of_repos = [fit(false)?, fit(true)?];
        of_set.iter().for_each(|run| {
            println!("{}", run.tally(&of_repos, &of_files).row(&run.set, run.model))
        });
    }

    let weights = files.fit_without(None)?;
    files.write(&weights, args.data.check)?;
    let of_files = single(weights);
    for job in [false, true].map(|uses_source| repos(&runs, uses_source, &of_files)) {
        job.write(&job.fit_without(None)?, args.data.check)?;
    }
    args.dump.iter().try_for_each(|file| dump(&runs, &of_files, file))
}

/// The fit of one of the two sets of a repo's weights, on tickets before learning and after.
fn repos(runs: &[Run], uses_source: bool, of_files: &[f32]) -> Job<'static> {
    let examples = |run: &Run| {
        let samples =
            run.samples.iter().filter(|(_, sample, _)| sample.uses_source() == uses_source);
        let examples = samples.map(|(_, sample, owner)| Example {
            rows: sample.repos(of_files),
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

impl Run {
    fn new(set: &str, model: &'static str, router: &Router, tickets: &[Labelled]) -> Result<Self> {
        let sample = |ticket: &Labelled| {
            Ok((ticket.clone(), router.sample(&ticket.text)?, ticket.owner_in(router)))
        };
        let off_topic = eval::routing::OFF_TOPIC.iter().map(|text| router.sample(text));
        Ok(Self {
            set: set.to_owned(),
            model,
            samples: tickets.iter().map(sample).collect::<Result<_>>()?,
            off_topic: off_topic.collect::<Result<_, _>>()?,
        })
    }

    fn tally(&self, of_repos: &[Vec<f32>; 2], of_files: &[f32]) -> Tally {
        let weights = |sample: &Sample| &of_repos[usize::from(sample.uses_source())];
        let mut tally = Tally::default();
        for (ticket, sample, owner) in &self.samples {
            let (verdict, repos, files) = sample.rank(weights(sample), of_files);
            tally.add(
                ticket,
                verdict,
                repos.iter().position(|repo| Some(repo) == owner.as_ref()),
                &files,
            );
        }
        self.off_topic
            .iter()
            .for_each(|sample| tally.add_off_topic(sample.rank(weights(sample), of_files).0));
        tally
    }
}

fn dump(runs: &[Run], of_files: &[f32], file: &Path) -> Result<()> {
    let mut out = BufWriter::new(File::create(file)?);
    writeln!(out, "{}", json!({"features": Sample::REPO_FEATURES}))?;
    for Run { set, model, samples, .. } in runs {
        for (_, sample, owner) in samples {
            let (uses_source, repos) = (sample.uses_source(), sample.repos(of_files));
            let line = json!({"set": set, "model": model, "usesSource": uses_source, "owner": owner, "repos": repos});
            writeln!(out, "{line}")?;
        }
    }
    Ok(out.flush()?)
}

fn single(weights: Vec<f64>) -> Vec<f32> {
    weights.into_iter().map(|weight| weight as f32).collect()
}
