//! Copies of the context, in the folder that git ignores.

use std::fmt;

use plaintext::{Changes, LOCAL_DIR, Source, Text, Warning};
use serde::Serialize;

use super::files;
use crate::model::format;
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
}

impl fmt::Display for Restored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.written.is_empty() {
            return writeln!(f, "{} is the last good version already", files::CONTEXT);
        }
        let time = plaintext::one_line(self.context.last_updated.as_deref().unwrap_or("unknown"));
        writeln!(f, "Restored {} as of {time}", files::CONTEXT)?;
        self.replaced.iter().try_for_each(|path| writeln!(f, "What it held is kept in {path}"))
    }
}

fn last_good_path() -> String {
    format!("{LOCAL_DIR}/task/last-good.json")
}

/// Plans to keep `bytes` as the version that a restore brings back.
pub(crate) fn keep_as_good(source: &dyn Source, bytes: &[u8], changes: &mut Changes) -> Result<()> {
    files::overwrite(source, &last_good_path(), bytes, changes)
}

/// Plans to keep `bytes` for good, and returns where.
pub(crate) fn keep(
    source: &dyn Source,
    kind: &str,
    bytes: &[u8],
    changes: &mut Changes,
) -> Result<String> {
    let path = format!("{LOCAL_DIR}/task/{kind}-{}.json", files::fingerprint(bytes));
    files::overwrite(source, &path, bytes, changes)?;
    Ok(path)
}

pub(crate) fn last_good(source: &dyn Source, options: &Options) -> Result<(Text, Context)> {
    let warnings = &mut Vec::new();
    let text = files::read(source, &last_good_path(), options, warnings)?.ok_or(Error::NoBackup)?;
    let context = Context::read(format::parse(&text, options)?.value(), text.path(), warnings)?;
    Ok((text, context))
}

/// An empty context. If there was one before, its last version stays, and its blocker ids stay used.
pub(crate) fn start_anew(
    source: &dyn Source,
    options: &Options,
    changes: &mut Changes,
    warnings: &mut Vec<Warning>,
) -> Result<Context> {
    let mut context = Context::new();
    if let Ok((text, deleted)) = last_good(source, options) {
        context.ledger.last_blocker = deleted.last_blocker();
        let path = keep(source, "deleted", text.bytes(), changes)?;
        let message =
            format!("it had been deleted, and starts anew; its last version is kept in {path}");
        warnings.push(Warning::new("context-deleted", files::CONTEXT, message));
    }
    Ok(context)
}

pub(crate) fn restore(source: &dyn Source, options: &Options) -> Result<(Restored, Changes)> {
    let (good, context) = last_good(source, options)?;
    let present = source.read(files::CONTEXT, options.limits().data_bytes)?;
    let mut changes = Changes::new();
    let replaced = present
        .as_deref()
        .filter(|present| !present.is_empty() && *present != good.bytes())
        .map(|present| keep(source, "replaced", present, &mut changes))
        .transpose()?;
    changes.are_copies_of(files::CONTEXT);
    changes.write(files::CONTEXT, present.as_deref(), good.bytes());
    Ok((Restored { context, written: files::named(&changes), replaced }, changes))
}
