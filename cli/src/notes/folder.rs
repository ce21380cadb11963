//! The flags that say which knowledge folder a command means, and how it is read.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use knowledge_index::{Disk, Options, Scope};
use orienteer::tools::{Error, KnowledgeFinder};

use crate::project::Project;
use crate::user;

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
    /// The folders that team-shared notes may be loaded from, besides the project.
    #[arg(skip)]
    pub(super) granted: Vec<PathBuf>,
}

pub(crate) struct Folder {
    pub(crate) disk: Disk,
    pub(crate) options: Options,
}

impl FolderArgs {
    pub(super) fn finder(&self, project: &Project) -> KnowledgeFinder {
        let mut settings = project.settings.clone();
        settings.inline_tags |= self.inline_tags;
        settings.index_file = self.index_file.clone().or(settings.index_file);
        settings.scope = self.scope.or(settings.scope);
        let finder = KnowledgeFinder::new(&project.disk, &settings).allow_roots(&self.granted);
        let finder = user::home().into_iter().fold(finder, KnowledgeFinder::user_folders);
        self.folder.iter().fold(finder, KnowledgeFinder::named)
    }

    pub(crate) fn open(&self, project: &Project) -> Result<Folder> {
        let folder = self.finder(project).find().map_err(naming_flags)?;
        let disk = folder.disk().context("the knowledge folder is not on disk")?.clone();
        Ok(Folder { disk, options: folder.options })
    }
}

pub(super) fn naming_flags(error: Error) -> anyhow::Error {
    match error {
        Error::BadNamedFolder(_) => anyhow!("{error}; name one that exists with --folder"),
        Error::NoKnowledgeFolder => anyhow!(
            "no knowledge folder is configured: the project has no knowledge/, and there is no \
             ~/Projects/knowledge/aria-config.md; start one with `orienteer notes add`, or name one with --folder"
        ),
        _ => error.into(),
    }
}
