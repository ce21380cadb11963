use std::path::PathBuf;

use anyhow::Result;
use knowledge_index::NewNote;

use super::folder::{FolderArgs, naming_flags};
use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The lesson in a few words. It also names the file
    #[arg(long, allow_hyphen_values = true)]
    title: String,
    /// A tag, or an alias of one; may be repeated
    #[arg(long, value_name = "TAG")]
    tag: Vec<String>,
    /// A file, folder or glob that the note is about; may be repeated
    #[arg(long, value_name = "GLOB")]
    path: Vec<PathBuf>,
    /// A phrase that should bring the note back; may be repeated
    #[arg(long, value_name = "PHRASE")]
    hint: Vec<String>,
    /// The note that this one replaces, by path or title
    #[arg(long, value_name = "NOTE")]
    supersedes: Option<String>,
    /// The note's text in Markdown, or - for standard input
    #[arg(allow_hyphen_values = true)]
    text: String,
    #[command(flatten)]
    folder: FolderArgs,
}

pub(super) fn run(args: Args, project: &Project, out: &Output) -> Result<Outcome> {
    let note = NewNote::new(&args.title, &args.text)
        .tags(&args.tag)
        .paths(super::from_root(&args.path, project)?)
        .hints(&args.hint)
        .supersedes(&args.supersedes.unwrap_or_default());
    let finder = args.folder.finder(project).read(project::all_cores());
    let remembered = finder.remember(&note, project::now()?.date()).map_err(naming_flags)?;
    out.show(&remembered, remembered.warnings())?;
    Ok(Outcome::Done)
}
