use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Damage, FileError, Source, Warning};

/// A decoded file that remembers enough to be written back with only chosen bytes changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text {
    path: String,
    text: String,
    /// The file's bytes, where they differ from `text`.
    original: Option<Vec<u8>>,
    encoding: &'static Encoding,
    /// Bytes before the text: a byte order mark.
    start: usize,
    ends_lines_with_cr: bool,
}

impl Text {
    /// Reads and decodes a file, or gives `None` if there is none.
    pub fn read(
        source: &(impl Source + ?Sized),
        path: &str,
        max_bytes: u64,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<Self>, FileError> {
        source.read(path, max_bytes)?.map(|bytes| Self::decode(path, bytes, warnings)).transpose()
    }

    /// Decodes UTF-8, UTF-16 with a byte order mark, or else Windows-1252 with a warning.
    pub fn decode(
        path: &str,
        bytes: impl Into<Vec<u8>>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, FileError> {
        let mut bytes = bytes.into();
        let announced = Encoding::for_bom(&bytes);
        if announced.is_none() && memchr::memchr2(b'\r', 0, &bytes).is_none() {
            match String::from_utf8(bytes) {
                Ok(text) => {
                    return Ok(Self {
                        path: path.to_owned(),
                        text,
                        original: None,
                        encoding: UTF_8,
                        start: 0,
                        ends_lines_with_cr: false,
                    });
                }
                Err(error) => bytes = error.into_bytes(),
            }
        }

        let binary = || FileError::damaged(path, Damage::Binary);
        let (mut encoding, start) = announced.unwrap_or((UTF_8, 0));
        let decode = |encoding: &'static Encoding| {
            let text =
                encoding.decode_without_bom_handling_and_without_replacement(&bytes[start..]);
            text.map(Cow::into_owned)
        };
        let mut text = decode(encoding);
        if text.is_none() && encoding == UTF_8 {
            (encoding, text) = (WINDOWS_1252, decode(WINDOWS_1252));
        }
        let text = text.filter(|text| !looks_binary(text)).ok_or_else(binary)?;
        if encoding == WINDOWS_1252 {
            warnings.push(not_utf8(path, &bytes));
        }
        let ends_lines_with_cr = text.contains('\r') && !text.contains('\n');
        Ok(Self {
            path: path.to_owned(),
            text: lone_cr_as_lf(text),
            original: Some(bytes),
            encoding,
            start,
            ends_lines_with_cr,
        })
    }

    /// The file's path.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The text, without a byte order mark. CRLF stays, and a lone CR shows as LF.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The same as [`as_str`](Self::as_str), owned.
    pub fn into_string(self) -> String {
        self.text
    }

    /// The file's bytes, as read.
    pub fn bytes(&self) -> &[u8] {
        self.original.as_deref().unwrap_or(self.text.as_bytes())
    }

    /// The file's bytes with ranges of [`as_str`](Self::as_str) replaced, and all others untouched.
    ///
    /// New text takes the file's encoding and line ends. Insertions at one place keep their order.
    ///
    /// # Panics
    ///
    /// If ranges overlap, or do not lie on character boundaries of the text.
    pub fn splice(
        &self,
        edits: impl IntoIterator<Item = (Range<usize>, impl AsRef<str>)>,
    ) -> Result<Vec<u8>, FileError> {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let line_end = self.line_end();
        let (bom, mut rest) = self.bytes().split_at(self.start);
        let mut spliced = bom.to_vec();
        let mut position = 0;
        for (range, new) in edits {
            let kept = self.encode(&self.text[position..range.start])?.len();
            let dropped = self.encode(&self.text[range.clone()])?.len();
            let new = new.as_ref().replace("\r\n", "\n").replace('\n', line_end);
            spliced.extend(&rest[..kept]);
            spliced.extend_from_slice(&self.encode(&new)?);
            rest = &rest[kept + dropped..];
            position = range.end;
        }
        spliced.extend(rest);
        Ok(spliced)
    }

    /// Fails if the text holds an unfinished git merge outside a code fence.
    pub fn refuse_conflict_markers(&self) -> Result<(), FileError> {
        if memchr::memmem::find(self.text.as_bytes(), b"<<<<<<<").is_none() {
            return Ok(());
        }
        let marks = |line: &str, mark: &str| {
            line.strip_prefix(mark).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        let mut in_fence = false;
        let mut lines = self.text.lines();
        let opened = lines.any(|line| {
            in_fence ^= line.starts_with("```") || line.starts_with("~~~");
            !in_fence && marks(line, "<<<<<<<")
        });
        if opened && lines.any(|line| marks(line, "=======") || marks(line, ">>>>>>>")) {
            return Err(FileError::damaged(&self.path, Damage::ConflictMarkers));
        }
        Ok(())
    }

    fn encode<'t>(&self, text: &'t str) -> Result<Cow<'t, [u8]>, FileError> {
        // encoding_rs reads UTF-16 but does not write it.
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        match self.encoding.encode(text) {
            _ if self.encoding == UTF_16LE => Ok(utf16(u16::to_le_bytes)),
            _ if self.encoding == UTF_16BE => Ok(utf16(u16::to_be_bytes)),
            (bytes, _, false) => Ok(bytes),
            (.., true) => Err(FileError::Unencodable { path: self.path.clone() }),
        }
    }

    /// The line end that most lines have.
    fn line_end(&self) -> &'static str {
        let crlf = self.text.matches("\r\n").count();
        if self.ends_lines_with_cr {
            "\r"
        } else if 2 * crlf > self.text.matches('\n').count() {
            "\r\n"
        } else {
            "\n"
        }
    }
}

/// Counts NULs. A note may have a stray one; binary data and UTF-16 without a byte order mark have many.
fn looks_binary(text: &str) -> bool {
    let head = &text.as_bytes()[..text.len().min(1024)];
    let nuls = memchr::memchr_iter(0, head).count();
    nuls > 4 || (nuls > 0 && 4 * nuls > head.len())
}

/// The length stays the same, so offsets in the text still map onto the file.
fn lone_cr_as_lf(text: String) -> String {
    let is_lone = |at: &usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    if !memchr::memchr_iter(b'\r', text.as_bytes()).any(|at| is_lone(&at)) {
        return text;
    }
    text.char_indices().map(|(at, c)| if c == '\r' && is_lone(&at) { '\n' } else { c }).collect()
}

fn not_utf8(path: &str, bytes: &[u8]) -> Warning {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    Warning::new("not-utf8", path, "not UTF-8, so read as Windows-1252; save it as UTF-8")
        .at_line(crate::line_of(valid, valid.len()))
}
