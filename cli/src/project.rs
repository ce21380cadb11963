//! What the libraries must be handed: the project's root, the user's folders, the time.

use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::ZonedDateTime;
use orienteer::tools::{self, Settings};
use plaintext::{Disk, Limits, ReadOptions, Text, Warning};

use crate::user::{env_path, home};

static IS_ROOT_NAMED: AtomicBool = AtomicBool::new(false);

pub(crate) struct Project {
    pub(crate) disk: Disk,
    pub(crate) settings: Settings,
}

impl Project {
    pub(crate) fn open(root: &Path) -> Result<Self> {
        let disk = open_disk(root)?;
        Ok(Self { settings: Settings::load(&disk)?, disk })
    }

    /// In one clone of a scanned workspace, the remedy for a missing registry is not another scan.
    pub(crate) fn naming_workspace(&self, error: anyhow::Error) -> anyhow::Error {
        let is_missing = matches!(error.downcast_ref(), Some(ownership_router::Error::NoRegistry));
        let mut above = self.disk.root().ancestors().filter(|_| is_missing);
        let found = above.find(|folder| folder.join(".repo-orchestrator/registry.json").is_file());
        found.map(Path::display).map_or(error, |folder| {
            anyhow!("Registry not found here, but {folder} has one; name that folder with --root")
        })
    }

    /// A file argument as a root-relative path. The file need not exist. A relative one starts at
    /// the current folder, unless more of it exists from the root, as in a path that we printed.
    pub(crate) fn relative(&self, argument: &Path) -> Result<String> {
        let inside = |path: &Path| {
            let path = std::path::absolute(path).ok()?;
            // The root is resolved, so resolve the folders that lead to it too.
            let (folder, rest) = path.ancestors().skip(1).find_map(|folder| {
                Some((folder.canonicalize().ok()?, path.strip_prefix(folder).ok()?))
            })?;
            plaintext::path::normalize(
                folder.join(rest).strip_prefix(self.disk.root()).ok()?.to_str()?,
            )
            .ok()
        };
        let from_root = argument.to_str().and_then(|path| plaintext::path::normalize(path).ok());
        let existing = |from: &Path| {
            let steps = argument.ancestors().filter(|step| *step != "");
            steps.skip_while(|step| !from.join(step).exists()).count()
        };
        let is_dotted = !matches!(argument.components().next(), Some(Component::Normal(_)));
        let found = match inside(argument) {
            Some(path) if is_dotted || existing(".".as_ref()) >= existing(self.disk.root()) => {
                Some(path)
            }
            from_here => from_root.or(from_here),
        };
        found.with_context(|| {
            format!(
                "{} is outside the project {}; name another with --root",
                argument.display(),
                self.disk.root().display()
            )
        })
    }
}

/// The folder at `root`, whose walks honour the user's git settings too.
pub(crate) fn open_disk(root: &Path) -> Result<Disk> {
    let disk = Disk::open(root)?.git_environment(std::env::var_os);
    let why =
        "it is or holds your home folder, which is no project; go to one, or name it with --root";
    Ok(if is_unnamed_home(disk.root()) { disk.off_limits(why) } else { disk })
}

/// Notes whether the user has chosen this run's root.
pub(crate) fn choose_root(named: Option<&Path>) {
    IS_ROOT_NAMED.store(named_root(named).is_some(), Relaxed);
}

/// Whether `root` is the home folder or one above it, only because we were started there.
pub(crate) fn is_unnamed_home(root: &Path) -> bool {
    !IS_ROOT_NAMED.load(Relaxed) && tools::holds_home(root, home().as_deref())
}

/// The folder `named`, else `ORIENTEER_ROOT`, else the project around the current folder.
pub(crate) fn find_root(named: Option<&Path>) -> Result<PathBuf> {
    let Some(root) = named_root(named) else {
        let here = std::env::current_dir().context("cannot find the current folder")?;
        return Ok(nearest_root(&here).to_owned());
    };
    ensure!(root.is_dir(), "{} is not a folder; name the project with --root", root.display());
    Ok(root)
}

pub(crate) fn named_root(named: Option<&Path>) -> Option<PathBuf> {
    named.map(Path::to_owned).or_else(|| env_path("ORIENTEER_ROOT"))
}

pub(crate) fn nearest_root(start: &Path) -> &Path {
    tools::find_root(start, home().as_deref())
}

pub(crate) fn has_our_files(folder: &Path) -> bool {
    tools::is_project(folder, home().as_deref())
}

/// The time in the user's zone.
pub(crate) fn now() -> Result<ZonedDateTime> {
    Ok(fixed_time()?.unwrap_or_else(ZonedDateTime::now))
}

/// `ORIENTEER_NOW`, for scripts that must repeat exactly.
pub(crate) fn fixed_time() -> Result<Option<ZonedDateTime>> {
    let Some(time) = std::env::var("ORIENTEER_NOW").ok().filter(|time| !time.is_empty()) else {
        return Ok(None);
    };
    let time: jiff::Timestamp =
        time.parse().context("ORIENTEER_NOW must be like 2026-03-01T09:00:00Z")?;
    Ok(Some(time.to_zoned_datetime(jiff::tz::TimeZone::system())))
}

/// Reading on every core, with the cache. Asking for their number costs several system calls, so a
/// command that reads one file does without.
pub(crate) fn all_cores() -> ReadOptions {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let options = ReadOptions::new().threads(cores);
    match crate::cache::granted() {
        Some(cache) => options.cache(cache.clone()),
        None => options,
    }
}

/// The decoded text of a file that the user named, where `-` is standard input.
pub(crate) fn read_input(file: &Path, warnings: &mut Vec<Warning>) -> Result<Text> {
    let (name, reader): (_, Box<dyn Read>) = if file == "-" {
        ("standard input".to_owned(), Box::new(std::io::stdin()))
    } else {
        let name = file.display().to_string();
        ensure!(!file.is_dir(), "{name} is a folder; name a file");
        let reader = std::fs::File::open(file).with_context(|| format!("cannot read {name}"))?;
        (name, Box::new(reader))
    };
    let limit = Limits::default().data_bytes;
    let mut bytes = Vec::new();
    reader
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {name}"))?;
    if bytes.len() as u64 > limit {
        bail!("{name} is larger than the limit of {} MiB; split it", limit >> 20);
    }
    Ok(Text::decode(&name, bytes, warnings)?)
}
