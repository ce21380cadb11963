use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::{FileError, ReadOptions, Source, Text, Warning};

/// Reads each of `paths` as a note and hands it to `parse` with its position.
///
/// A file that cannot be read, or is in another encoding, gives a warning and `None`; one that is gone gives only `None`.
pub fn read_each<T: Send>(
    source: &(impl Source + ?Sized),
    paths: &[impl AsRef<str> + Sync],
    options: &ReadOptions,
    warnings: &mut Vec<Warning>,
    parse: impl Fn(usize, Text, &mut Vec<Warning>) -> T + Sync,
) -> Result<Vec<Option<T>>, FileError> {
    let limits = options.get_limits();
    let bytes_read = AtomicU64::new(0);
    let over_limit = || bytes_read.load(Relaxed) > limits.total_bytes;
    let results = options.map_indexed(paths.len(), |index| {
        let (path, mut warnings) = (paths[index].as_ref(), Vec::new());
        if over_limit() {
            return (None, warnings);
        }
        let text = Text::read(source, path, limits.note_bytes, &mut warnings).and_then(|text| {
            text.iter().try_for_each(Text::refuse_other_encoding)?;
            Ok(text)
        });
        let text = text.unwrap_or_else(|error| {
            warnings = vec![Warning::skipped(path, &error)];
            None
        });
        let parsed = text.map(|text| {
            bytes_read.fetch_add(text.bytes().len() as u64, Relaxed);
            parse(index, text, &mut warnings)
        });
        (parsed, warnings)
    })?;
    if over_limit() {
        return Err(FileError::LoadTooLarge { limit: limits.total_bytes, unit: "bytes" });
    }
    let collect = |(parsed, found)| {
        warnings.extend(found);
        parsed
    };
    Ok(results.into_iter().map(collect).collect())
}
