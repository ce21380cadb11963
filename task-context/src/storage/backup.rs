//! Copies of the context, in the folder that git ignores.

use std::fmt;

use plaintext::{Changes, LOCAL_DIR, Source, Text, Warning};
use serde::Serialize;

use super::files;
use crate::model::format;
use crate::model::tasks::{Place, slot};
use crate::{Context, Error, Options, Result};

/// What [`Tracker::restore`](crate::Tracker::restore) did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Restored {
    /// The context that is back.
    pub context: Context,
    /// The files that changed: none if the context was the last good version already.
    pub written: Vec<String>,
    /// Where the replaced content is kept.
    pub replaced: Option<String>,
    #[serde(skip)]
    path: String,
}

impl fmt::Display for Restored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.written.is_empty() {
            return writeln!(f, "{} is the last good version already", self.path);
        }
        let time = plaintext::one_line(self.context.last_updated.as_deref().unwrap_or("unknown"));
        writeln!(f, "Restored {} as of {time}", self.path)?;
        self.replaced.iter().try_for_each(|path| writeln!(f, "What it held is kept in {path}"))
    }
}

fn last_good_path(place: &Place) -> String {
    match place {
        Some(slot) => format!("{LOCAL_DIR}/task/last-good/{slot}.json"),
        None => format!("{LOCAL_DIR}/task/last-good.json"),
    }
}

/// Plans to keep `bytes` as the version that a restore brings back.
pub(crate) fn keep_as_good(
    source: &dyn Source,
    place: &Place,
    bytes: &[u8],
    changes: &mut Changes,
) -> Result<()> {
    files::overwrite(source, &last_good_path(place), bytes, changes)
}

/// Plans to keep `bytes` under a name of their own, and returns where.
pub(crate) fn keep(
    source: &dyn Source,
    kind: &str,
    bytes: &[u8],
    changes: &mut Changes,
) -> Result<String> {
    let path = format!("{LOCAL_DIR}/task/{kind}-{}.json", format::fingerprint(bytes));
    files::overwrite(source, &path, bytes, changes)?;
    Ok(path)
}

pub(crate) fn last_good(
    source: &dyn Source,
    place: &Place,
    options: &Options,
) -> Result<(Text, Context)> {
    files::read_context(source, &last_good_path(place), options, &mut Vec::new())?
        .ok_or(Error::NoBackup)
}

/// An empty context. If there was one before, its last version stays, and its blocker ids stay used.
pub(crate) fn start_anew(
    source: &dyn Source,
    options: &Options,
    changes: &mut Changes,
    warnings: &mut Vec<Warning>,
) -> Result<Context> {
    let mut context = Context::new();
    if let Ok((text, deleted)) = last_good(source, &None, options) {
        context.ledger.last_blocker = deleted.last_blocker();
        let path = keep(source, "deleted", text.bytes(), changes)?;
        let message =
            format!("it had been deleted, and starts anew; its last version is kept in {path}");
        warnings.push(Warning::new("context-deleted", files::CONTEXT, message));
    }
    Ok(context)
}

/// Plans to restore the context file, or the file that last held the task `key`.
pub(crate) fn restore(
    source: &dyn Source,
    key: Option<&str>,
    options: &Options,
) -> Result<(Restored, Changes)> {
    let place = match key {
        Some(key) => {
            let held = |place: &Place| {
                last_good(source, place, options).is_ok_and(|good| good.1.holds(key))
            };
            let place = [None, Some(slot(key))].into_iter().find(held);
            place.ok_or_else(|| Error::NotResumable { key: key.to_owned() })?
        }
        None => None,
    };
    let path = place.as_deref().map_or(files::CONTEXT.to_owned(), files::task_path);
    let (good, context) = last_good(source, &place, options)?;
    let present = source.read(&path, options.limits().data_bytes)?;
    let mut changes = Changes::new();
    let replaced = present
        .as_deref()
        .filter(|present| !present.is_empty() && *present != good.bytes())
        .map(|present| keep(source, "replaced", present, &mut changes))
        .transpose()?;
    changes.are_copies_of(&path);
    changes.write(&path, present.as_deref(), good.bytes());
    let (context, written) = (context.unlabelled(), files::named(&changes));
    Ok((Restored { context, written, replaced, path }, changes))
}
