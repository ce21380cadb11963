//! Which knowledge folder a command means, and how it is read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use knowledge_index::{Config, Disk, Options, Scope};
use orienteer::tools;

use crate::project::{self, Project};

#[derive(clap::Args, Default)]
pub(crate) struct FolderArgs {
    /// The knowledge folder [default: as in orienteer.toml, else knowledge/, else ~/Projects/knowledge]
    #[arg(long, value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The index file's name, where index.md is a page [default: index.md]
    #[arg(long, value_name = "NAME")]
    index_file: Option<String>,
    /// Which notes are read: all or promoted [default: promoted if the folder is laid out so]
    #[arg(long)]
    scope: Option<Scope>,
    /// Count a #tag in a note's text too
    #[arg(long)]
    inline_tags: bool,
}

pub(crate) struct Folder {
    pub(crate) disk: Disk,
    pub(crate) options: Options,
}

impl FolderArgs {
    /// The folder that the flags, the project or the user's config name, in that order.
    pub(crate) fn open(&self, project: &Project) -> Result<Folder> {
        let settings = &project.settings;
        let open = |folder: &Path, remedy: &str| {
            let disk = project.disk.open_folder(folder);
            disk.with_context(|| format!("cannot open the knowledge folder; {remedy}"))
        };
        let own =
            || settings.knowledge_folder(&project.disk).map_err(tools::Error::BadKnowledgeFolder);
        let (disk, config) = match &self.folder {
            Some(folder) => (open(folder, "name one that exists with --folder")?, None),
            None if let Some(disk) = own()? => (disk, None),
            None => {
                let home = project::home()
                    .context("there is no home folder; name a folder with --folder")?;
                let (folder, config) = Config::discover(&home)?;
                (open(&folder, "correct `knowledge_folder` in aria-config.md")?, Some(config))
            }
        };
        let mut options =
            config.into_iter().fold(settings.notes_options_for(&disk), Options::config);
        if self.inline_tags {
            options = options.inline_tags(true);
        }
        options = self.index_file.iter().fold(options, Options::index_file);
        options = self.scope.into_iter().fold(options, Options::scope);
        Ok(Folder { disk, options })
    }
}
