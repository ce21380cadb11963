use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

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
    is_damaged: bool,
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

    /// Decodes UTF-8, or UTF-16 with a byte order mark. Other bytes become U+FFFD, with a warning.
    pub fn decode(
        path: &str,
        bytes: impl Into<Vec<u8>>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, FileError> {
        let bytes = bytes.into();
        let (text, encoding, is_damaged) = UTF_8.decode(&bytes);
        if looks_binary(&text) {
            return Err(FileError::damaged(path, Damage::Binary));
        }
        let ends_lines_with_cr = !text.contains('\n') && text.contains('\r');
        let start = Encoding::for_bom(&bytes).map_or(0, |(_, length)| length);
        let (text, original) = match lone_cr_as_lf(text) {
            // Copying a large file costs more than searching it.
            Cow::Borrowed(_) if start == 0 => {
                (String::from_utf8(bytes).expect("decoding changed nothing"), None)
            }
            text => (text.into_owned(), Some(bytes)),
        };
        let text = Self {
            path: path.to_owned(),
            start,
            original,
            text,
            encoding,
            ends_lines_with_cr,
            is_damaged,
        };
        if let [first, more @ ..] = &text.damaged_lines()[..] {
            let lines = match more.len() {
                0 => "this line is".to_owned(),
                more => format!("this line and {more} more are"),
            };
            let message = format!("{lines} not valid UTF-8; save the file as UTF-8");
            warnings.push(Warning::new("not-utf8", path, message).at_line(*first));
        }
        Ok(text)
    }

    /// The lines, from 1, in which bytes were replaced. Their text is not what the author wrote.
    pub fn damaged_lines(&self) -> Vec<usize> {
        let lines = self.text.lines().zip(1..).take_while(|_| self.is_damaged);
        lines.filter(|(line, _)| line.contains('\u{fffd}')).map(|(_, number)| number).collect()
    }

    /// Fails if any byte was replaced. Writing such a file back would lose that byte for good.
    pub fn refuse_damage(&self) -> Result<(), FileError> {
        match self.damaged_lines().first() {
            Some(&line) => Err(FileError::damaged(&self.path, Damage::NotUtf8 { line })),
            None => Ok(()),
        }
    }

    /// Fails if so much was replaced that the file says nothing, as when it is in Shift-JIS or CP1251.
    pub fn refuse_other_encoding(&self) -> Result<(), FileError> {
        if !self.is_damaged {
            return Ok(());
        }
        let replaced = self.text.matches('\u{fffd}').count();
        let letters = self.text.chars().filter(|c| c.is_alphabetic()).count();
        if replaced > 3 && 4 * replaced > letters { self.refuse_damage() } else { Ok(()) }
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
    /// A [damaged](Self::refuse_damage) file is refused.
    ///
    /// # Panics
    ///
    /// If ranges overlap, or do not lie on character boundaries of the text.
    pub fn splice(
        &self,
        edits: impl IntoIterator<Item = (Range<usize>, impl AsRef<str>)>,
    ) -> Result<Vec<u8>, FileError> {
        let mut edits: Vec<_> = edits.into_iter().collect();
        if !edits.is_empty() {
            self.refuse_damage()?;
        }
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        let line_end = self.line_end();
        let (bom, mut rest) = self.bytes().split_at(self.start);
        let mut spliced = bom.to_vec();
        let mut position = 0;
        for (range, new) in edits {
            let kept = self.encode(&self.text[position..range.start]).len();
            let dropped = self.encode(&self.text[range.clone()]).len();
            let new = new.as_ref().replace("\r\n", "\n").replace('\n', line_end);
            spliced.extend(&rest[..kept]);
            spliced.extend_from_slice(&self.encode(&new));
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

    fn encode<'t>(&self, text: &'t str) -> Cow<'t, [u8]> {
        // encoding_rs reads UTF-16 but does not write it.
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        match self.encoding {
            encoding if encoding == UTF_16LE => utf16(u16::to_le_bytes),
            encoding if encoding == UTF_16BE => utf16(u16::to_be_bytes),
            _ => Cow::Borrowed(text.as_bytes()),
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
fn lone_cr_as_lf(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_lone = |at: &usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    if !memchr::memchr_iter(b'\r', text.as_bytes()).any(|at| is_lone(&at)) {
        return text;
    }
    text.char_indices().map(|(at, c)| if c == '\r' && is_lone(&at) { '\n' } else { c }).collect()
}
