//! Where the files are, and what they have in common.

use plaintext::{Changes, Source, Text, Warning};

use crate::{Error, Options, Result};

pub(crate) const DIR: &str = ".aid";
pub(crate) const CONTEXT: &str = ".aid/context.json";
pub(crate) const STATE: &str = ".aid/state.json";
pub(crate) const TEMPLATES: &str = ".aid/step-templates.json";
pub(crate) const ARCHIVE: &str = ".aid/archive";

pub(crate) fn read(
    source: &dyn Source,
    path: &str,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Text>> {
    Ok(Text::read(source, path, options.limits().data_bytes, warnings)?)
}

/// Plans to make one of our own files hold `bytes`, whatever it holds now.
pub(crate) fn overwrite(
    source: &dyn Source,
    path: &str,
    bytes: impl Into<Vec<u8>>,
    changes: &mut Changes,
) -> Result<()> {
    changes.write(path, source.read(path, u64::MAX)?.as_deref(), bytes);
    Ok(())
}

/// The JSON files directly in `dir`, by name.
pub(crate) fn list(source: &dyn Source, dir: &str) -> Result<Vec<String>> {
    let entries = source.list(dir)?.into_iter().filter(|entry| !entry.is_dir());
    let mut names: Vec<_> = entries.map(|entry| entry.name).collect();
    names.retain(|name| name.ends_with(".json") && !name.starts_with('.'));
    names.sort();
    Ok(names)
}

/// Part of a file name that only this content gets.
pub(crate) fn fingerprint(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

/// Says that a file was left out because of `error`.
pub(crate) fn skipped(path: &str, error: &Error) -> Warning {
    match error {
        Error::File(error) => Warning::skipped(path, error),
        Error::Shape { field, expected, .. } => {
            Warning::new("damaged", path, format!("skipped: {field} must be {expected}"))
        }
        other => Warning::new("damaged", path, format!("skipped: {other}")),
    }
}

/// The files of `changes` that a user would want named: all but our backups.
pub(crate) fn named(changes: &Changes) -> Vec<String> {
    let paths = changes.paths().filter(|path| !path.starts_with(plaintext::LOCAL_DIR));
    paths.map(str::to_owned).collect()
}
