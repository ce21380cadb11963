//! The one model in the user's cache folder. It is replaced whole, and only by one that runs.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use embeddings::{CONFIG_FILES, Model, NAME_FILE, TOKENIZER_FILE, WEIGHT_FILES};

use super::hub;

const FOLDER: &str = "model";

pub(super) struct Installed {
    pub(super) name: String,
    pub(super) folder: PathBuf,
}

impl Installed {
    pub(super) fn find() -> Option<Self> {
        let folder = crate::cache::folder()?.join(FOLDER);
        let name =
            || fs::read_to_string(folder.join(NAME_FILE)).unwrap_or_else(|_| "a model".into());
        folder.is_dir().then(name).map(|name| Self { name, folder })
    }
}

pub(super) fn fetch(name: &str) -> Result<Installed> {
    let local = Some(Path::new(name)).filter(|path| path.is_dir());
    ensure!(
        local.is_some() || hub::is_name(name),
        "{name} is neither a folder nor a model's name; write one like {}",
        hub::DEFAULT_MODEL
    );
    let full = local.filter(|it| it.file_name().is_none()).map(Path::canonicalize).transpose()?;
    let name = full.as_deref().and_then(Path::to_str).unwrap_or(name);
    let (cache, _lock) = locked_cache()?;
    let (folder, draft) = (cache.join(FOLDER), cache.join("model.part"));
    let runs = |folder: &Path| Model::open(folder).and_then(|model| model.seal());
    let is_same = |installed: &Installed| local.is_none() && installed.name == name;
    if let Some(installed) = Installed::find().filter(|it| is_same(it) && runs(&it.folder).is_ok())
    {
        return Ok(installed);
    }
    let install = || -> Result<()> {
        clear(&draft)?;
        fs::create_dir(&draft)?;
        match local {
            Some(local) => copy(local, &draft)?,
            None => hub::download(name, &draft)?,
        }
        // Some families are told by their name.
        fs::write(draft.join(NAME_FILE), name)?;
        runs(&draft)?;
        clear(&folder)?;
        Ok(fs::rename(&draft, &folder)?)
    };
    install().inspect_err(|_| _ = clear(&draft)).with_context(|| format!("cannot fetch {name}"))?;
    Ok(Installed { name: name.to_owned(), folder })
}

/// Gives the name of the model that was removed.
pub(super) fn remove() -> Result<Option<String>> {
    let Some(Installed { name, folder }) = Installed::find() else { return Ok(None) };
    let _lock = locked_cache()?;
    clear(&folder).with_context(|| format!("cannot remove {}", folder.display()))?;
    Ok(Some(name))
}

/// The cache folder, and a lock that makes a second fetch wait for the first.
fn locked_cache() -> Result<(PathBuf, File)> {
    let cache = crate::cache::folder().context("there is no home folder; set XDG_CACHE_HOME")?;
    let lock = fs::create_dir_all(&cache).and_then(|()| File::create(cache.join("model.lock")));
    let lock = lock.and_then(|lock| lock.lock().map(|()| lock));
    let lock = lock.with_context(|| format!("cannot write to {}", cache.display()))?;
    Ok((cache, lock))
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    let weights = WEIGHT_FILES.into_iter().find(|file| from.join(file).is_file());
    let weights = weights.with_context(|| format!("it has none of {}", WEIGHT_FILES.join(", ")))?;
    let configs = CONFIG_FILES.into_iter().filter(|file| from.join(file).is_file());
    ensure!(from.join(TOKENIZER_FILE).is_file(), "it has no {TOKENIZER_FILE}");
    for file in [weights, TOKENIZER_FILE].into_iter().chain(configs) {
        let target = to.join(file);
        fs::create_dir_all(target.parent().unwrap_or(to))?;
        fs::copy(from.join(file), target).with_context(|| format!("cannot copy {file}"))?;
    }
    Ok(())
}

fn clear(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
