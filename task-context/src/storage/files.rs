//! Where the files are, and what they have in common.

use plaintext::{Changes, Source, Text, Warning};

use crate::model::format;
use crate::model::tasks::Place;
use crate::{Context, Error, Options, Result};

pub(crate) const DIR: &str = ".aid";
pub(crate) const CONTEXT: &str = ".aid/context.json";
pub(crate) const STATE: &str = ".aid/state.json";
pub(crate) const TEMPLATES: &str = ".aid/step-templates.json";
pub(crate) const ARCHIVE: &str = ".aid/archive";
/// The context of each task that is not current.
pub(crate) const TASKS: &str = ".aid/tasks";
/// One small file for each of those that is open, so that finding them reads no finished one.
pub(crate) const OPEN: &str = ".aid/tasks/open";

/// The file of the task at `place`.
pub(crate) fn path_of(place: &Place) -> String {
    place.as_deref().map_or(CONTEXT.to_owned(), task_path)
}

pub(crate) fn task_path(slot: &str) -> String {
    format!("{TASKS}/{slot}.json")
}

pub(crate) fn read(
    source: &dyn Source,
    path: &str,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Text>> {
    Ok(Text::read(source, path, options.limits().data_bytes, warnings)?)
}

/// A context file and its labelled content.
pub(crate) fn read_context(
    source: &dyn Source,
    path: &str,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Option<(Text, Context)>> {
    let Some(text) = read(source, path, options, warnings)? else { return Ok(None) };
    let context = Context::read(format::parse(&text, options)?.value(), path, warnings)?;
    Ok(Some((text, context.labelled())))
}

/// The labelled content of a backup, whose oddities were reported when it was written.
pub(crate) fn context_in(text: &Text, options: &Options) -> Result<Context> {
    let value = format::parse(text, options)?.into_value();
    Ok(Context::read(&value, text.path(), &mut Vec::new())?.labelled())
}

/// Plans to make one of our own files hold `bytes`, whatever it holds after the `changes` so far.
pub(crate) fn overwrite(
    source: &dyn Source,
    path: &str,
    bytes: impl Into<Vec<u8>>,
    changes: &mut Changes,
) -> Result<()> {
    let before = planned(source, path, changes)?;
    changes.write(path, before.as_deref(), bytes);
    Ok(())
}

/// What the file holds after the `changes` so far.
pub(crate) fn planned(
    source: &dyn Source,
    path: &str,
    changes: &Changes,
) -> Result<Option<Vec<u8>>> {
    Ok(match changes.iter().rfind(|change| change.path() == path) {
        Some(planned) => planned.bytes().map(<[u8]>::to_vec),
        None => source.read(path, u64::MAX)?,
    })
}

/// The JSON files directly in `dir`, by name.
pub(crate) fn list(source: &dyn Source, dir: &str) -> Result<Vec<String>> {
    let entries = source.list(dir)?.into_iter().filter(|entry| !entry.is_dir());
    let mut names: Vec<_> = entries.map(|entry| entry.name).collect();
    names.retain(|name| name.ends_with(".json") && !name.starts_with('.'));
    names.sort();
    Ok(names)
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

/// The files of `changes` that a user would want named: all but our backups and markers.
pub(crate) fn named(changes: &Changes) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let paths = changes.paths().filter(|path| path.starts_with(DIR) && path.ends_with(".json"));
    paths.filter(|path| seen.insert(*path)).map(str::to_owned).collect()
}
