//! Quality on labelled data. No evaluation writes to its data.

mod brief;
pub(crate) mod code;
mod model;
mod notes;
pub(crate) mod qa;
mod reading;
mod remember;
mod replay;
pub(crate) mod routing;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

#[derive(clap::Subcommand)]
pub(crate) enum Eval {
    /// Code search and impact on issues, with the weights as they are
    Code(crate::issues::Args),
    /// Tags read from notes, and found again through the index file
    Notes(Args),
    /// Both scoring models on labelled tickets
    Routing(Args),
    /// How often a scan after each of 300 commits changes the registry's files
    Replay {
        /// A git repository, which is only read
        repository: PathBuf,
    },
    /// Ranking, passages and answers on labelled questions
    Qa(qa::Args),
    /// Whether saved notes come back for tasks in other words
    Remember,
    /// What a brief holds, and how often the hook speaks needlessly
    Brief(brief::Args),
    /// The tokens that one look-up costs a model, by hand and through the tools
    Reading {
        /// A folder with sets of all three kinds
        dir: PathBuf,
    },
}

#[derive(clap::Args)]
pub(crate) struct Args {
    /// One data set, or a folder of them
    dir: PathBuf,
    /// Fail if a known set scores below its recorded floor or, in a fit, if a weight would change
    #[arg(long)]
    pub(crate) check: bool,
    #[command(flatten)]
    pub(crate) model: model::Args,
}

impl Eval {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Code(args) => code::run(&args),
            Self::Notes(args) => notes::run(&args),
            Self::Routing(args) => routing::run(&args),
            Self::Replay { repository } => replay::run(&repository),
            Self::Qa(args) => qa::run(&args),
            Self::Remember => remember::run(),
            Self::Brief(args) => brief::run(&args),
            Self::Reading { dir } => reading::run(&dir),
        }
    }
}

impl Args {
    pub(crate) fn sets(&self, marker: &str) -> Result<Vec<(String, PathBuf)>> {
        sets(&self.dir, marker)
    }
}

/// The name and folder of each set, which is a folder that holds `marker`, at most two levels down.
fn sets(dir: &Path, marker: &str) -> Result<Vec<(String, PathBuf)>> {
    let mut folders = vec![dir.canonicalize().with_context(|| dir.display().to_string())?];
    for _ in 0..2 {
        if folders.iter().any(|folder| folder.join(marker).exists()) {
            break;
        }
        let children = folders.iter().flat_map(fs::read_dir).flatten().flatten();
        folders = children.map(|entry| entry.path()).collect();
    }
    folders.retain(|folder| folder.join(marker).exists());
    folders.sort();
    ensure!(!folders.is_empty(), "no folder in {} holds {marker}", dir.display());
    let name =
        |folder: &Path| folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(folders.into_iter().map(|folder| (name(&folder), folder)).collect())
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}
