//! A commit, and the few bytes that are kept of it.

use jiff::Timestamp;
use orienteer_search::Analyzer;
use orienteer_search::everyday::{self, Class};
use orienteer_search::index::{Reader, put_bytes, put_number};
use plaintext::credentials;
use xxhash_rust::xxh3::xxh3_64;

/// A commit of more files is a sweep, and says nothing of what belongs together.
const MOST_FILES: usize = 20;
/// The most of a message that is read, and of a subject that is shown.
const MESSAGE_BYTES: usize = 1000;
const SUBJECT_BYTES: usize = 160;

/// An earlier change, for [`Options::commits`](crate::Options::commits).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    pub(super) id: String,
    pub(super) time: Timestamp,
    pub(super) message: String,
    pub(super) files: Vec<String>,
    /// The old and the new path.
    pub(super) renames: Vec<(String, String)>,
}

/// A stored commit. Terms and paths are hashes, so it names no file.
#[derive(Clone, Copy, Default)]
pub(crate) struct Record<'a> {
    pub(crate) id: &'a [u8],
    pub(super) seconds: i64,
    pub(super) subject: &'a [u8],
    /// How many of the terms are the subject's. They come first.
    pub(crate) in_subject: usize,
    pub(crate) terms: &'a [[u8; 4]],
    pub(super) files: &'a [[u8; 8]],
    pub(super) renames: &'a [[u8; 8]],
}

impl Commit {
    /// The first line of `message` is its subject. `files` are the paths that it changed, from the root.
    pub fn new(
        id: impl Into<String>,
        time: Timestamp,
        message: impl Into<String>,
        files: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        let files = files.into_iter().map(Into::into).collect();
        Self { id: id.into(), time, message: message.into(), files, renames: Vec::new() }
    }

    /// Says that it also moved a file, so that the history of the old path counts for the new.
    #[must_use]
    pub fn renamed(mut self, from: impl Into<String>, to: impl Into<String>) -> Self {
        self.renames.push((from.into(), to.into()));
        self
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let files = if self.files.len() > MOST_FILES { &[] } else { &self.files[..] };
        let message = credentials::redact(if files.is_empty() { "" } else { self.message.trim() });
        let message = &message[..message.floor_char_boundary(MESSAGE_BYTES)];
        let (subject, body) = message.split_once('\n').unwrap_or((message, ""));
        let mut terms = Vec::new();
        add_terms(subject, &mut terms);
        let in_subject = terms.len();
        let is_trailer = |line: &&str| {
            line.split_once(": ").is_some_and(|it| it.0.contains('-') && !it.0.contains(' '))
        };
        body.lines().filter(|line| !is_trailer(line)).for_each(|line| add_terms(line, &mut terms));

        put_bytes(out, self.id.as_bytes());
        put_number(out, self.time.as_second().max(0) as u64);
        put_bytes(out, &subject.as_bytes()[..subject.floor_char_boundary(SUBJECT_BYTES)]);
        put_number(out, in_subject as u64);
        put_bytes(out, terms.as_flattened());
        put_bytes(out, &Vec::from_iter(files.iter().flat_map(|file| path_hash(file))));
        let renames = self.renames.iter().flat_map(|(old, new)| [old, new]);
        put_bytes(out, &Vec::from_iter(renames.flat_map(|file| path_hash(file))));
    }
}

impl<'a> Record<'a> {
    pub(super) fn read(reader: &mut Reader<'a>) -> Option<Self> {
        Some(Self {
            id: reader.bytes()?,
            seconds: reader.number()?.try_into().ok()?,
            subject: reader.bytes()?,
            in_subject: reader.size()?,
            terms: reader.bytes()?.as_chunks().0,
            files: reader.bytes()?.as_chunks().0,
            renames: reader.bytes()?.as_chunks().0,
        })
    }
}

/// Each record in `bytes`, with the bytes that are its own.
pub(super) fn each(bytes: &[u8]) -> impl Iterator<Item = (Record<'_>, &[u8])> {
    let mut reader = Reader(bytes);
    std::iter::from_fn(move || {
        let rest = reader.0;
        Some((Record::read(&mut reader)?, &rest[..rest.len() - reader.0.len()]))
    })
}

fn add_terms(text: &str, terms: &mut Vec<[u8; 4]>) {
    Analyzer::Code.each_code_word(text, |word, _, _| {
        let stem = Analyzer::Code.stem(word);
        let term = term_hash(&stem);
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        if !is_number && !terms.contains(&term) && everyday::class(word, &stem) != Class::Framing {
            terms.push(term);
        }
    });
}

pub(crate) fn term_hash(stem: &str) -> [u8; 4] {
    (xxh3_64(stem.as_bytes()) as u32).to_le_bytes()
}

pub(super) fn path_hash(path: &str) -> [u8; 8] {
    xxh3_64(path.as_bytes()).to_le_bytes()
}
