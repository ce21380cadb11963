//! One blob of the cache that holds a value for each repo, so that many repos cost one read and write.

use std::collections::BTreeMap;

use orienteer_search::index::{Reader, put_bytes};
use plaintext::ProjectCache;

/// Values by the repo's folder.
pub(crate) type Shelf = BTreeMap<String, Vec<u8>>;

/// Marks what this release keeps. Raise the number whenever a scan would read a file differently.
pub(crate) const RELEASE: &str = concat!(env!("CARGO_PKG_VERSION"), "/5");

/// It is empty if the blob is missing, damaged or from another release.
pub(crate) fn load(cache: Option<&ProjectCache>, name: &str) -> Shelf {
    let blob = cache.and_then(|cache| cache.get(name)).unwrap_or_default();
    let mut reader = Reader(&blob);
    let mut next = || reader.bytes().map(<[u8]>::to_vec);
    if next().as_deref() != Some(RELEASE.as_bytes()) {
        return Shelf::new();
    }
    std::iter::from_fn(|| Some((String::from_utf8(next()?).ok()?, next()?))).collect()
}

pub(crate) fn encode(shelf: &Shelf) -> Vec<u8> {
    let values = shelf.iter().flat_map(|(folder, value)| [folder.as_bytes(), value]);
    [RELEASE.as_bytes()].into_iter().chain(values).fold(Vec::new(), |mut blob, value| {
        put_bytes(&mut blob, value);
        blob
    })
}
