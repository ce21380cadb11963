//! One blob of the cache that holds a value for each repo, so that many repos cost one read and write.

use std::collections::BTreeMap;

use plaintext::ProjectCache;

/// Values by the repo's folder.
pub(crate) type Shelf = BTreeMap<String, Vec<u8>>;

/// Marks what this release keeps. Raise the number whenever a scan would read a file differently.
pub(crate) const RELEASE: &str = concat!(env!("CARGO_PKG_VERSION"), "/4");

/// It is empty if the blob is missing, damaged or from another release.
pub(crate) fn load(cache: Option<&ProjectCache>, name: &str) -> Shelf {
    let blob = cache.and_then(|cache| cache.get(name)).unwrap_or_default();
    let mut rest = &blob[..];
    let mut next = || {
        let (length, after) = rest.split_first_chunk()?;
        let (value, after) =
            after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)?;
        rest = after;
        Some(value.to_vec())
    };
    if next().as_deref() != Some(RELEASE.as_bytes()) {
        return Shelf::new();
    }
    std::iter::from_fn(|| Some((String::from_utf8(next()?).ok()?, next()?))).collect()
}

pub(crate) fn encode(shelf: &Shelf) -> Vec<u8> {
    let values = shelf.iter().flat_map(|(folder, value)| [folder.as_bytes(), value]);
    [RELEASE.as_bytes()].into_iter().chain(values).fold(Vec::new(), |mut blob, value| {
        blob.extend((value.len() as u64).to_le_bytes());
        blob.extend_from_slice(value);
        blob
    })
}
