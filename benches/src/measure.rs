//! Timing two contestants fairly, and the rows that result.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

const A_TENTH: &str = "a tenth of the input";

/// What a comparison needs from its caller.
#[derive(Debug)]
#[non_exhaustive]
pub struct Setup {
    /// A release build of the command line.
    pub binary: PathBuf,
    /// An empty folder for generated files.
    pub scratch: PathBuf,
    /// What the command line takes for the user's cache folder. It does not exist at first.
    pub cache: PathBuf,
}

/// One comparison: our cost beside another, in the same unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// What was done.
    pub work: String,
    /// What we are compared with.
    pub peer: String,
    /// Our cost.
    pub ours: f64,
    /// The peer's cost.
    pub theirs: f64,
    /// The unit of both.
    pub unit: Unit,
    /// The ratio that we aim for.
    pub target: Target,
}

/// What a cost counts.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[expect(clippy::exhaustive_enums, reason = "not published")]
pub enum Unit {
    /// Wall time.
    Seconds,
    /// Memory.
    Bytes,
}

/// A bound on the ratio of two costs.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[expect(clippy::exhaustive_enums, reason = "not published")]
pub enum Target {
    /// The peer's cost is at least this many times ours.
    TimesFaster(f64),
    /// Our cost is at most this many times the peer's.
    AtMost(f64),
}

impl Setup {
    /// A setup for `binary`, with its files and its cache in the empty `folder`.
    pub fn new(binary: PathBuf, folder: &Path) -> Result<Self> {
        let [scratch, cache] = ["files", "cache"].map(|name| folder.join(name));
        std::fs::create_dir(&scratch)?;
        Ok(Self { binary, scratch, cache })
    }

    /// The command line on the project at `root`.
    pub fn orienteer(&self, root: &Path, args: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.env("XDG_CACHE_HOME", &self.cache).arg("--root").arg(root).args(args);
        command
    }
}

impl Row {
    /// A comparison of times, ours first.
    pub fn time(work: &str, peer: &str, [ours, theirs]: [f64; 2], target: Target) -> Self {
        Self { work: work.into(), peer: peer.into(), ours, theirs, unit: Unit::Seconds, target }
    }

    /// A comparison of memory, ours first.
    pub fn memory(work: &str, peer: &str, bytes: [f64; 2], target: Target) -> Self {
        Self { unit: Unit::Bytes, ..Self::time(work, peer, bytes, target) }
    }

    /// Whether this compares us with ourselves on a smaller input, as [`growth`] does.
    pub fn is_growth(&self) -> bool {
        self.peer == A_TENTH
    }

    /// Whether this is one part or variant of an earlier row.
    pub fn is_part(&self) -> bool {
        self.work.starts_with('…')
    }

    /// The measured ratio, the same way up as the target.
    pub fn ratio(&self) -> f64 {
        match self.target {
            Target::TimesFaster(_) => self.theirs / self.ours,
            Target::AtMost(_) => self.ours / self.theirs,
        }
    }

    /// How many times better than its target the result is. Below 1 is a miss.
    pub fn headroom(&self) -> f64 {
        match self.target {
            Target::TimesFaster(bound) => self.ratio() / bound,
            Target::AtMost(bound) => bound / self.ratio(),
        }
    }
}

/// The median seconds of each contestant. They take turns, so that a drift in the machine's speed
/// touches all alike; the first round only warms up.
pub fn race<const N: usize>(mut contestants: [&mut dyn FnMut(); N]) -> [f64; N] {
    const ROUNDS: usize = 7;
    const AT_LEAST: Duration = Duration::from_millis(700);
    contestants.iter_mut().for_each(|run| run());
    let mut samples = [const { Vec::new() }; N];
    let start = Instant::now();
    while samples[0].len() < ROUNDS || start.elapsed() < AT_LEAST {
        for (run, samples) in contestants.iter_mut().zip(&mut samples) {
            let start = Instant::now();
            run();
            samples.push(start.elapsed());
        }
    }
    samples.map(|mut samples| {
        samples.sort();
        samples[samples.len() / 2].as_secs_f64()
    })
}

/// A contestant that answers each of `queries` once. Divide its time by their number.
pub fn each<Q, T>(queries: &[Q], mut answer: impl FnMut(&Q) -> T) -> impl FnMut() {
    move || queries.iter().for_each(|query| drop(black_box(answer(black_box(query)))))
}

/// A contestant that runs a whole process. Its output goes to a pipe, since grep stops at the first
/// match when it sees `/dev/null`.
pub fn process(mut command: Command) -> impl FnMut() {
    move || {
        let output = command.stdin(Stdio::null()).output().expect("the command starts");
        assert!(
            output.status.success(),
            "{command:?}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}

/// The most memory that a process held, in bytes, as GNU time reports it.
pub fn peak_memory(command: &Command) -> Result<f64> {
    peak_in(&with_peak_memory(command).stdin(Stdio::null()).output()?)
}

/// `command` under GNU time. [`peak_in`] reads its report.
pub fn with_peak_memory(command: &Command) -> Command {
    let mut timed = Command::new("time");
    timed.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args());
    timed.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    timed.stderr(Stdio::piped());
    timed
}

/// The peak memory in bytes of a command that ran [`with_peak_memory`].
pub fn peak_in(output: &Output) -> Result<f64> {
    let report = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.code().is_some_and(|code| code < 2), "the command failed: {report}");
    Ok(report.lines().last().unwrap_or_default().parse::<f64>()? * 1024.0)
}

/// Time and memory of one command on two inputs, the second ten times the first. `prepare` runs
/// before each run, on the clock, and should be cheap.
pub fn growth(work: &str, small: Command, large: Command, prepare: impl Fn()) -> Result<[Row; 2]> {
    let mut memory = [0.0; 2];
    for (bytes, command) in memory.iter_mut().zip([&large, &small]) {
        prepare();
        *bytes = peak_memory(command)?;
    }
    let [mut large, mut small] = [large, small].map(|command| {
        let (mut run, prepare) = (process(command), &prepare);
        move || {
            prepare();
            run();
        }
    });
    let (peer, target) = (A_TENTH, Target::AtMost(12.0));
    Ok([
        Row::time(work, peer, race([&mut large, &mut small]), target),
        Row::memory(work, peer, memory, target),
    ])
}

/// The geometric mean.
pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}
