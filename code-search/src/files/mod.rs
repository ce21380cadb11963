//! Which files are searched, and the index of their terms.

pub(crate) mod fields;
pub(crate) mod phrases;

use orienteer_search::index::{Damaged, Posting, TermIndex, Update};
use plaintext::kinds::{self, FileKind, Role};
use plaintext::walk::{Listing, Reason, Scope};
use plaintext::{FileError, ReadOptions, Source, path};

pub(crate) use self::fields::Traits;

/// Fewer files than this are indexed for a caller that cannot wait.
const FEW_FILES: usize = 200;

#[derive(Debug)]
pub(crate) struct Files {
    pub(crate) index: TermIndex,
    /// Sorted. A file's position here is its number everywhere.
    pub(crate) paths: Vec<String>,
    pub(crate) traits: Vec<Traits>,
    mean_lengths: Vec<f32>,
}

impl Files {
    pub(crate) fn load(
        source: &dyn Source,
        read: &ReadOptions,
        earlier: Option<&Self>,
    ) -> Result<Self, FileError> {
        let (listing, schema) = (list(source, read)?, fields::schema());
        let earlier = earlier.map(|earlier| &earlier.index);
        let index =
            run(Update::new(&schema, source, &listing.files, read, earlier), source, &listing)?;
        Ok(Self::new(index, listing))
    }

    /// `None` if many files would have to be read, or another process is indexing them. It takes the
    /// cache from `read` if there is no index in it.
    pub(crate) fn load_if_ready(
        source: &dyn Source,
        read: &mut ReadOptions,
    ) -> Result<Option<Self>, FileError> {
        let (listing, schema, cached) = (list(source, read)?, fields::schema(), read.clone());
        let mut update = Update::new(&schema, source, &listing.files, &cached, None);
        let index = match update.found().missing().count() {
            0 => update.found(),
            FEW_FILES.. => return Ok(None),
            // A small project is read as it is. Storing its index is for a caller that can wait.
            all if all == listing.files.len() => {
                *read = read.without_cache();
                run(Update::new(&schema, source, &listing.files, read, None), source, &listing)?
            }
            _ if update.try_lock() => run(update, source, &listing)?,
            _ => return Ok(None),
        };
        Ok(Some(Self::new(index, listing)))
    }

    fn new(index: TermIndex, listing: Listing) -> Self {
        let paths = &listing.files;
        let traits = |(doc, path): (usize, &String)| {
            let (own, is_alias) =
                (Traits::from_payload(index.payload(doc)), listing.is_alias(path));
            let is_vendored = listing.set_apart(path) == Some(Reason::Vendored);
            Traits { is_generated: own.is_generated || is_alias, is_vendored, is_alias, ..own }
        };
        let traits = paths.iter().enumerate().map(traits).collect();
        let mean = |field| {
            let total: u64 = index.lengths(field).iter().copied().map(u64::from).sum();
            (total as f32 / paths.len().max(1) as f32).max(1e-3)
        };
        let mean_lengths = (0..fields::COUNT).map(mean).collect();
        Self { index, paths: listing.files, traits, mean_lengths }
    }

    pub(crate) fn len(&self) -> usize {
        self.paths.len()
    }

    pub(crate) fn path(&self, doc: u32) -> &str {
        &self.paths[doc as usize]
    }

    pub(crate) fn doc(&self, path: &str) -> Option<u32> {
        self.paths.binary_search_by(|own| own.as_str().cmp(path)).ok().map(|doc| doc as u32)
    }

    /// The file at `path`, or those below it.
    pub(crate) fn at_or_below(&self, path: &str) -> std::ops::Range<u32> {
        if let Some(doc) = self.doc(path) {
            return doc..doc + 1;
        }
        let prefix = if path.is_empty() { String::new() } else { format!("{path}/") };
        let start = self.paths.partition_point(|own| *own < prefix);
        let len = self.paths[start..].partition_point(|own| own.starts_with(&prefix));
        start as u32..(start + len) as u32
    }

    pub(crate) fn is_test(&self, doc: u32) -> bool {
        matches!(self.traits[doc as usize].role, Role::Test | Role::Fixture)
    }

    pub(crate) fn is_alias(&self, doc: u32) -> bool {
        self.traits[doc as usize].is_alias
    }

    pub(crate) fn is_code(&self, doc: u32) -> bool {
        self.traits[doc as usize].kind == Some(FileKind::Code)
    }

    pub(crate) fn mean_length(&self, field: usize) -> f32 {
        self.mean_lengths[field]
    }

    /// The logarithm of a file's length over the mean.
    pub(crate) fn relative_length(&self, doc: u32) -> f32 {
        let length = self.index.lengths(fields::TEXT)[doc as usize] as f32;
        ((length + 10.0) / (self.mean_length(fields::TEXT) + 10.0)).ln()
    }

    /// The files that hold each term.
    pub(crate) fn postings(
        &self,
        field: usize,
        terms: &[impl AsRef<str>],
    ) -> Result<Vec<Vec<Posting>>, Damaged> {
        self.index.postings_of(field, &Vec::from_iter(terms.iter().map(AsRef::as_ref)))
    }
}

/// What a walk passes over, such as a link among fixtures, would be noise in every answer.
fn list(source: &dyn Source, read: &ReadOptions) -> Result<Listing, FileError> {
    Scope::for_code(source, &read.without_include()).list("", is_searched)
}

fn run(update: Update<'_>, source: &dyn Source, listing: &Listing) -> Result<TermIndex, FileError> {
    update.run(|doc, document| fields::index(source, &listing.files[doc], document))
}

/// Whether a file may hold text that people wrote, and that may be shown.
#[rustfmt::skip]
fn is_searched(file: &str) -> bool {
    let (name, extension) = (path::file_name(file), kinds::extension(file));
    let is_binary = matches!(
        extension,
        "png" | "jpg" | "jpeg" | "gif" | "ico" | "webp" | "bmp" | "svg" | "pdf" | "zip" | "gz" | "jar"
            | "woff" | "woff2" | "ttf" | "eot" | "mp3" | "mp4" | "dll" | "exe" | "so" | "bin" | "pyc"
    );
    let is_template = matches!(extension, "example" | "sample" | "template");
    let is_secret = matches!(
        extension,
        "env" | "pem" | "key" | "p12" | "pfx" | "npmrc" | "netrc" | "pypirc" | "pgpass" | "htpasswd"
            | "git-credentials"
    )
        || (name.starts_with(".env.") && !is_template);
    let is_our_state = file.starts_with(".aid/") || file.starts_with(".repo-orchestrator/");
    !is_binary && !is_secret && !is_our_state
}
