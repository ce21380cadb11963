//! `orienteer notes`.

mod add;
mod find;
mod folder;

use std::path::PathBuf;

use anyhow::Result;
pub(crate) use folder::{Folder, FolderArgs};
use knowledge_index::{Finding, Freshness, Index, Notes, Origin, Query, Rebuild};

use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Save a note, and list it in index.md
    Add(add::Args),
    /// Build or update index.md, keeping the sections that people wrote
    Index {
        /// Write nothing, and exit 1 if the index is out of date
        #[arg(long)]
        check: bool,
        #[command(flatten)]
        folder: FolderArgs,
    },
    /// Find notes by tag, alias or hint
    Find(find::Args),
    /// List the notes about files or folders: those whose `paths` match, or that mention them
    For {
        /// Files or folders of the project; they need not exist
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        folder: FolderArgs,
    },
    /// Name the notes worth mentioning for some text, such as a prompt
    Surface {
        /// The text, or - for standard input
        #[arg(required = true)]
        text: Vec<String>,
        #[command(flatten)]
        index: IndexArgs,
    },
    /// List every note in scope with its tags, read from the notes
    List(FolderArgs),
    /// Report untagged and stale notes, dead entries and paths, and tags to merge or promote
    Check(FolderArgs),
}

#[derive(clap::Args)]
pub(crate) struct IndexArgs {
    /// Read the notes themselves, even if there is an index.md
    #[arg(long)]
    live: bool,
    #[command(flatten)]
    folder: FolderArgs,
}

impl IndexArgs {
    fn open(&self, project: &Project, out: &Output) -> Result<Folder> {
        let (folder, origin) = match self.live {
            true => (open_notes(&self.folder, project, out)?, Origin::Live),
            false => (self.folder.open(project)?, Origin::FileOrLive),
        };
        Ok(Folder { options: folder.options.origin(origin), ..folder })
    }
}

pub(crate) fn run(command: Command, project: &Project, out: &Output) -> Result<Outcome> {
    let read_notes = |args| -> Result<Notes> {
        let Folder { disk, options } = open_notes(&args, project, out)?;
        Ok(Notes::load(disk, &options)?)
    };
    match command {
        Command::Index { check: false, folder } => {
            let Folder { disk, options } = open_notes(&folder, project, out)?;
            let rebuild = Rebuild::run(&disk, &options, project::now()?.date())?;
            out.show(&rebuild, rebuild.warnings())?;
            Ok(Outcome::Done)
        }
        Command::Index { check: true, folder } => {
            let Folder { disk, options } = open_notes(&folder, project, out)?;
            let freshness = Freshness::check(&disk, &options)?;
            out.show(&freshness, freshness.warnings())?;
            out.advise(freshness.remedy())?;
            Ok(Outcome::done_if(freshness.up_to_date))
        }
        Command::Find(args) => find::run(args, project, out),
        Command::Add(args) => add::run(args, project, out),
        Command::For { paths, folder } => {
            let Folder { disk, options } = open_notes(&folder, project, out)?;
            let index = Index::load(disk, &options.origin(Origin::Live))?;
            let matches = index.find(Query::about(from_root(&paths, project)?))?;
            out.show(&matches, matches.warnings())?;
            Ok(Outcome::done_if(matches.total() > 0))
        }
        Command::Surface { text, index } => {
            let Folder { disk, options } = index.open(project, out)?;
            let index = Index::load(disk, &options)?;
            let mut surfaced = index.surface(&text.join(" "))?;
            surfaced.files = index.confirm(surfaced.files, |_| false);
            out.show(&surfaced, index.warnings())?;
            Ok(Outcome::done_if(!surfaced.files.is_empty()))
        }
        Command::List(folder) => {
            let notes = read_notes(folder)?;
            out.show(&notes, notes.warnings())?;
            Ok(Outcome::done_if(notes.iter().len() > 0))
        }
        Command::Check(folder) => {
            let mut health = read_notes(folder)?.health(project::now()?.date())?;
            Finding::word_all(&mut health.findings, crate::remedies::wording);
            out.show(&health, &[])?;
            Ok(Outcome::done_if(health.findings.is_empty()))
        }
    }
}

/// The folder, for a command that reads every note.
fn open_notes(args: &FolderArgs, project: &Project, out: &Output) -> Result<Folder> {
    let folder = args.open(project)?;
    let read = out.with_progress(project::all_cores(), "Reading notes");
    Ok(Folder { options: folder.options.read(read), ..folder })
}

/// Paths and globs as the notes have them: from the project's root.
fn from_root(paths: &[PathBuf], project: &Project) -> Result<Vec<String>> {
    let or_dot = |path: String| if path.is_empty() { ".".to_owned() } else { path };
    paths.iter().map(|path| project.relative(path).map(or_dot)).collect()
}
