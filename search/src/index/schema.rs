/// Raise this with any change to the bytes of a segment, or to how `words` splits and folds text.
const FORMAT: u32 = 1;

/// What an index is called and what it holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schema {
    pub(super) name: &'static str,
    /// A digest of everything that decides the content. Segments with another are not read.
    pub(super) key: u64,
    pub(super) fields: usize,
}

impl Schema {
    /// `name` is a plain word that no other index has. `analysis` must differ whenever the same
    /// file would give other terms or another payload. Fields are numbered from 0.
    pub fn new(name: &'static str, analysis: &str, fields: u8) -> Self {
        let (release, unicode) = (env!("CARGO_PKG_VERSION"), char::UNICODE_VERSION);
        let digest = format!("{FORMAT} {release} {unicode:?} {name} {fields} {analysis}");
        Self { name, key: xxhash_rust::xxh3::xxh3_64(digest.as_bytes()), fields: fields.into() }
    }
}
