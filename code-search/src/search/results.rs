//! What a search gives, and its plain text.

use std::fmt;

use plaintext::one_line;
use serde::Serialize;

use crate::history::PastChange;

/// Below this, the first file is more often wrong than right.
const UNSURE: f64 = 0.5;
/// Plain text stops at what is this much less likely than the first of its list.
const LEAST_ODDS: f64 = 0.2;

/// What a text is about. Each list is best first.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Results {
    /// The files to change. Tests are not among them, unless the text is about one.
    pub files: Vec<FileMatch>,
    /// The functions and other definitions to read.
    pub places: Vec<Place>,
    /// The tests to run or extend.
    pub tests: Vec<Related>,
    /// Earlier commits that resemble the text and changed a likely file.
    pub commits: Vec<PastChange>,
}

/// A file that a text may be about.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FileMatch {
    /// From the root.
    pub path: String,
    /// The probability that it is the one to change.
    pub score: f64,
    /// How it was found, for a reader.
    pub why: String,
    /// The same, for a program.
    pub reason: Reason,
    /// The line, from 1, of the frame, message or identifier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
}

/// A definition with the comment above it, a piece of a long one, or a window of other text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// From the root.
    pub path: String,
    /// The first and the last, from 1.
    pub lines: [usize; 2],
    /// The definition, such as `Kiln.fire`.
    pub symbol: Option<String>,
    /// Those lines. Credentials are redacted, and a very long line is cut.
    pub text: String,
    /// From 0 to 1: how likely it is to hold the change, for the lines that it takes to read.
    pub score: f64,
    /// How it was found, for a reader.
    pub why: String,
    /// The same, for a program.
    pub reason: Reason,
    /// The few lines that say most: its head, and those that match best.
    pub key_lines: Vec<usize>,
}

/// A file that goes with others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// From the root.
    pub path: String,
    /// How it goes with them.
    pub why: String,
    /// The probability that it is the one to change with them.
    pub score: f64,
}

/// How a file or place was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// A stack frame is in it.
    Frame,
    /// The text quotes one of its messages.
    Quote,
    /// It defines or uses an identifier of the text, such as `openDamper`.
    Identifier,
    /// The text gives its name: with the extension, or as an identifier of several words.
    Name,
    /// It has the text's words.
    Words,
    /// Only commits with such words changed it.
    History,
}

/// A probability to three decimals, which is all that it is good for.
pub(crate) fn rounded(probability: f32) -> f64 {
    (f64::from(probability) * 1000.0).round() / 1000.0
}

/// The first few of `all`, up to one that is unlikely beside the first.
fn likely<T>(all: &[T], most: usize, score: fn(&T) -> f64) -> &[T] {
    let is_likely = |it: &&T| score(it) >= LEAST_ODDS * score(&all[0]);
    &all[..all.iter().take(most).take_while(is_likely).count()]
}

impl Reason {
    /// Whether the text points at it, and does not merely share words with it.
    pub fn is_exact(self) -> bool {
        !matches!(self, Self::Words | Self::History)
    }
}

impl Results {
    /// Whether the first file is more likely wrong than right. It is not if the text points at it,
    /// and it has no rival to speak of.
    pub fn is_unsure(&self) -> bool {
        let [first, others @ ..] = &self.files[..] else { return true };
        let is_alone = others.iter().all(|other| other.score < LEAST_ODDS * first.score);
        first.score < UNSURE && !(first.reason.is_exact() && is_alone)
    }

    /// The places that are worth a reader's time.
    pub fn likely_places(&self) -> &[Place] {
        likely(&self.places, 5, |place| place.score)
    }

    /// The files that are worth a reader's time, less those of `places`.
    pub fn other_files<'a>(&'a self, places: &'a [Place]) -> impl Iterator<Item = &'a FileMatch> {
        let is_shown = |file: &FileMatch| places.iter().any(|place| place.path == file.path);
        let is_likely = |file: &FileMatch| file.score >= LEAST_ODDS / 4.0 * self.files[0].score;
        self.files.iter().take(5).filter(move |file| is_likely(file) && !is_shown(file))
    }

    /// The tests that are worth a reader's time.
    pub fn likely_tests(&self) -> &[Related] {
        Related::likely(&self.tests, 3)
    }
}

impl Related {
    pub(crate) fn likely(all: &[Self], most: usize) -> &[Self] {
        let count = all.iter().take_while(|it| it.score >= all[0].score * LEAST_ODDS / 2.0).count();
        &all[..count.min(most)]
    }
}

impl Place {
    /// These lines of it with their numbers, less the indentation that they share.
    pub fn excerpt(&self, lines: impl IntoIterator<Item = usize>) -> String {
        let all = Vec::from_iter(self.text.split('\n'));
        let line = |number: usize| Some((number, *all.get(number.checked_sub(self.lines[0])?)?));
        let lines =
            Vec::from_iter(lines.into_iter().filter_map(line).filter(|it| !it.1.trim().is_empty()));
        let indent = lines.iter().map(|it| it.1.len() - it.1.trim_ascii_start().len()).min();
        let width = self.lines[1].to_string().len();
        let show = |(number, text): &(usize, &str)| {
            format!("  {number:>width$}  {}\n", plaintext::printable(&text[indent.unwrap_or(0)..]))
        };
        lines.iter().map(show).collect()
    }
}

/// One line: where it is, what it is, and why.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}-{}", one_line(&self.path), self.lines[0], self.lines[1])?;
        self.symbol.iter().try_for_each(|symbol| write!(f, " {}", one_line(symbol)))?;
        write!(f, ": {}", one_line(&self.why))
    }
}

impl fmt::Display for FileMatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&one_line(&self.path))?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))?;
        write!(f, ": {}", one_line(&self.why))
    }
}

impl fmt::Display for Related {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", one_line(&self.path), one_line(&self.why))
    }
}

/// The likely places with a few lines each, then other files, tests and commits.
impl fmt::Display for Results {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.files.is_empty() && self.tests.is_empty() {
            return writeln!(f, "No file has these words.");
        }
        if self.is_unsure() && !self.files.is_empty() {
            writeln!(f, "Unsure which file; the likeliest:")?;
        }
        let places = self.likely_places();
        for place in places {
            write!(f, "{place}\n{}", place.excerpt(place.key_lines.iter().copied()))?;
        }
        list(f, "Other files", self.other_files(places))?;
        list(f, "Tests", self.likely_tests())?;
        list(f, "Earlier commits", self.commits.iter().take(3))
    }
}

/// A heading and its items, or nothing if there are none.
pub(crate) fn list(
    f: &mut fmt::Formatter<'_>,
    heading: &str,
    items: impl IntoIterator<Item: fmt::Display>,
) -> fmt::Result {
    let mut items = items.into_iter().peekable();
    items.peek().iter().try_for_each(|_| writeln!(f, "{heading}:"))?;
    items.try_for_each(|item| writeln!(f, "  {item}"))
}
