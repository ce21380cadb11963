//! The text of one file, by lines and by identifiers.

use std::ops::Range;
use std::sync::OnceLock;

use plaintext::kinds::{self, FileKind};
use plaintext::{FileError, Source, Text, credentials};
use serde::Deserialize;
use serde_json::value::RawValue;

/// Longer code is generated, and longer text of another kind is data. Only its path is searched.
const LONGEST_CODE: u64 = 4 << 20;
const LONGEST_OTHER: u64 = 1 << 20;
/// Most of a notebook is output.
const LONGEST_NOTEBOOK: u64 = 16 << 20;
/// The most of one line that is shown.
const SHOWN_BYTES: usize = 200;

#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) text: String,
    /// Where each line starts.
    starts: Vec<usize>,
    credentials: OnceLock<Vec<Range<usize>>>,
}

impl Code {
    pub(crate) fn new(text: String) -> Self {
        let breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
        let starts = [0].into_iter().chain(breaks).filter(|start| *start < text.len()).collect();
        Self { text, starts, credentials: OnceLock::new() }
    }

    /// `None` if the file is gone.
    pub(crate) fn read(source: &dyn Source, path: &str) -> Result<Option<Self>, FileError> {
        source.read(path, Self::longest(path))?.map(|bytes| Self::decode(path, bytes)).transpose()
    }

    /// The most bytes that are read of the file at `path`.
    pub(crate) fn longest(path: &str) -> u64 {
        match FileKind::of(path) {
            _ if is_notebook(path) => LONGEST_NOTEBOOK,
            Some(FileKind::Code) => LONGEST_CODE,
            _ => LONGEST_OTHER,
        }
    }

    pub(crate) fn decode(path: &str, bytes: Vec<u8>) -> Result<Self, FileError> {
        let text = Text::decode(path, bytes, &mut Vec::new())?.into_string();
        Ok(Self::new(if is_notebook(path) { cells(&text).unwrap_or(text) } else { text }))
    }

    /// The number of lines.
    pub(crate) fn len(&self) -> usize {
        self.starts.len()
    }

    /// A line, counted from 0, without its end. Past the last one it is empty.
    pub(crate) fn line(&self, line: usize) -> &str {
        self.text[self.start(line)..self.start(line + 1)].trim_end_matches(['\n', '\r'])
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|line| self.line(line))
    }

    pub(crate) fn start(&self, line: usize) -> usize {
        self.starts.get(line).copied().unwrap_or(self.text.len())
    }

    pub(crate) fn line_at(&self, byte: usize) -> usize {
        self.starts.partition_point(|start| *start <= byte).saturating_sub(1)
    }

    /// Where `part`, which must be a slice of the text, lies in it.
    pub(crate) fn range_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    pub(crate) fn is_script(&self) -> bool {
        self.text.starts_with("#!")
    }

    /// The same lines with blanks in place of credentials.
    pub(crate) fn without_credentials(mut self) -> Self {
        for range in credentials::find(&self.text) {
            let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
            let blanks = String::from_iter(self.text[range.clone()].bytes().map(blank));
            self.text.replace_range(range, &blanks);
        }
        self
    }

    /// A line as it may be shown: without credentials, and cut if it is long.
    pub(crate) fn shown(&self, line: usize) -> String {
        // They are found in the whole text, since one line of a key is not recognised.
        let secrets = self.credentials.get_or_init(|| credentials::find(&self.text));
        let Range { start: mut at, end } = self.range_of(self.line(line));
        let mut shown = String::new();
        let from = secrets.partition_point(|secret| secret.end <= at);
        for secret in secrets[from..].iter().take_while(|secret| secret.start < end) {
            shown.extend([&self.text[at..secret.start.max(at)], credentials::MARK]);
            at = secret.end.min(end);
        }
        shown += &self.text[at..end];
        if shown.len() > SHOWN_BYTES {
            shown.truncate(shown.floor_char_boundary(SHOWN_BYTES));
            shown.push('…');
        }
        shown
    }

    /// Where `name` stands as a whole identifier.
    pub(crate) fn occurrences(&self, name: &str) -> impl Iterator<Item = usize> {
        let bytes = self.text.as_bytes();
        let is_edge = move |at: Option<usize>| {
            at.and_then(|at| bytes.get(at)).is_none_or(|byte| !IN_IDENTIFIER[usize::from(*byte)])
        };
        let all = memchr::memmem::find_iter(bytes, name.as_bytes());
        all.filter(move |&at| is_edge(at.checked_sub(1)) && is_edge(Some(at + name.len())))
    }
}

/// Letters, digits, the underscore, and all that is not ASCII, which the analyser takes apart.
const IN_IDENTIFIER: [bool; 256] = {
    let (mut table, mut byte) = ([true; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// Each identifier or word of `text` that can hold a term.
#[inline]
pub(crate) fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start =
                end + bytes[end..].iter().position(|byte| IN_IDENTIFIER[usize::from(*byte)])?;
            let rest = bytes[start..].iter().position(|byte| !IN_IDENTIFIER[usize::from(*byte)]);
            end = rest.map_or(bytes.len(), |len| start + len);
            // Of numbers, only status codes mean something. Tables of others would swell the index.
            let is_number = bytes[start].is_ascii_digit() && end - start != 3;
            if end - start > 1 && !is_number {
                return Some(&text[start..end]);
            }
        }
    })
}

fn is_notebook(path: &str) -> bool {
    kinds::extension(path) == "ipynb"
}

/// The source of a notebook's cells, each line at its place in the file, and nothing else.
fn cells(json: &str) -> Option<String> {
    #[derive(Deserialize)]
    struct Notebook<'a> {
        #[serde(borrow)]
        cells: Vec<Cell<'a>>,
    }
    #[derive(Deserialize)]
    struct Cell<'a> {
        #[serde(borrow)]
        source: &'a RawValue,
    }
    let (mut text, mut passed, mut line, mut written) = (String::new(), 0, 0_usize, 0);
    for Cell { source } in serde_json::from_str::<Notebook<'_>>(json).ok()?.cells {
        for part in serde_json::from_str::<Vec<&RawValue>>(source.get()).unwrap_or(vec![source]) {
            let start = part.get().as_ptr().addr() - json.as_ptr().addr();
            line += json[std::mem::replace(&mut passed, start)..start].matches('\n').count();
            text += &"\n".repeat(line.saturating_sub(written));
            written = written.max(line);
            for code in serde_json::from_str::<String>(part.get()).ok()?.lines() {
                text.extend([code, "\n"]);
                written += 1;
            }
        }
    }
    Some(text)
}
