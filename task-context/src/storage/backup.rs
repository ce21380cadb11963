//! Copies of the context, in the folder that git ignores.

use plaintext::{Changes, LOCAL_DIR, Source};

use super::files;
use crate::Result;
use crate::model::format;
use crate::model::tasks::Place;

pub(crate) fn folder() -> String {
    format!("{LOCAL_DIR}/task")
}

pub(crate) fn last_good_path(place: &Place) -> String {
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
