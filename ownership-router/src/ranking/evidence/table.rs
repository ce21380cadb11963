//! A stored table of which repos use each term, and how much.
//!
//! ```text
//! {"version":1,"terms":2,"repos":[["auth",120,0],["mailer",85,0]]}
//! bounc 1:10
//! token 0:45 1:5
//! ```
//!
//! The first line gives each repo's name, total weight and number of tickets. The others are sorted,
//! so that a question decodes only the lines of its own terms and loading costs little more than a read.

use std::fmt::Write;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;
use plaintext::{Changes, Damage, FileError, Limits, Source, Text};
use serde::{Deserialize, Serialize};

use super::terms::Weights;
use crate::registry::conflict;

const VERSION: u32 = 1;

#[derive(Debug, Default)]
pub(crate) struct Table {
    pub(crate) columns: Vec<Column>,
    /// Whether it is one side of a merge conflict.
    #[cfg_attr(not(feature = "scan"), expect(dead_code))]
    pub(crate) is_merged: bool,
    text: String,
    lines: Vec<Range<usize>>,
    /// Each line's columns and weights, once it has been needed.
    cells: Vec<OnceLock<Box<[Cell]>>>,
}

type Cell = (u32, u32);

/// A repo's name, the sum of its weights, and the number of tickets behind them.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Column(pub(crate) String, pub(crate) u64, pub(crate) u32);

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    terms: usize,
    repos: Vec<Column>,
}

/// What a table holds about one repo.
#[derive(Debug)]
pub(crate) struct Counts {
    pub(crate) repo: String,
    pub(crate) weights: Weights,
    pub(crate) tickets: u32,
}

impl Table {
    /// Of a merge conflict it takes the side that knows more repos. That is only nearly right, since
    /// the lines which merged cleanly are of both, but it serves until the table is written again.
    pub(crate) fn parse(text: String) -> Result<Self, Damage> {
        let Some(sides) = conflict::sides(&text) else { return Self::parse_side(text, false) };
        let tables = sides.into_iter().rev().filter_map(|side| Self::parse_side(side, true).ok());
        Ok(tables.max_by_key(|table| table.columns.len()).unwrap_or_default())
    }

    fn parse_side(text: String, is_merged: bool) -> Result<Self, Damage> {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
        let mut lines: Vec<_> = ends
            .map(|end| std::mem::replace(&mut start, end + 1)..end)
            .filter(|line| !text[line.clone()].trim_ascii().is_empty())
            .collect();
        if lines.is_empty() {
            return Err(Damage::Empty);
        }
        let header = parse_header(&text[lines.remove(0)])?;
        let cells = vec![OnceLock::new(); lines.len()];
        let table = Self { columns: header.repos, is_merged, text, lines, cells };
        let terms = table.lines.iter().map(|line| table.split(line).0);
        match table.lines.len() {
            _ if is_merged && terms.clone().is_sorted() => Ok(table),
            count if count < header.terms => Err(Damage::CutShort),
            count if count > header.terms || !terms.is_sorted() => {
                Err(syntax(1, "the terms below are not those that were written".into()))
            }
            _ => Ok(table),
        }
    }

    /// The column and weight of each repo that uses `term`.
    pub(crate) fn find(&self, term: &str) -> &[Cell] {
        let Ok(at) = self.lines.binary_search_by(|line| self.split(line).0.cmp(term)) else {
            return &[];
        };
        self.cells[at].get_or_init(|| {
            let cells = self.split(&self.lines[at]).1.split_ascii_whitespace().filter_map(|cell| {
                let (column, weight) = cell.split_once(':')?;
                column.parse().ok().zip(weight.parse().ok())
            });
            cells.filter(|&(column, _): &Cell| (column as usize) < self.columns.len()).collect()
        })
    }

    #[cfg(feature = "scan")]
    pub(crate) fn has(&self, repo: &str) -> bool {
        self.columns.iter().any(|column| column.0 == repo)
    }

    /// What it holds about the repos that `keep` accepts.
    #[cfg(feature = "scan")]
    pub(crate) fn counts(&self, keep: impl Fn(&str) -> bool) -> Vec<Counts> {
        let empty = |Column(repo, _, tickets): &Column| {
            keep(repo).then(|| Counts {
                repo: repo.clone(),
                weights: Weights::default(),
                tickets: *tickets,
            })
        };
        let mut all: Vec<_> = self.columns.iter().map(empty).collect();
        for term in self.lines.iter().map(|line| self.split(line).0) {
            for &(column, weight) in self.find(term) {
                if let Some(counts) = &mut all[column as usize] {
                    counts.weights.insert(term.to_owned(), weight);
                }
            }
        }
        all.into_iter().flatten().collect()
    }

    fn split(&self, line: &Range<usize>) -> (&str, &str) {
        let line = &self.text[line.clone()];
        line.split_at(line.bytes().position(|byte| byte == b' ').unwrap_or(line.len()))
    }
}

/// The text of a table. It does not depend on the order of `repos`.
pub(crate) fn render(mut repos: Vec<Counts>) -> String {
    repos.sort_by(|a, b| a.repo.cmp(&b.repo));
    let mut cells: HashMap<&str, String> = HashMap::default();
    for (column, counts) in repos.iter().enumerate() {
        for (term, weight) in &counts.weights {
            _ = write!(cells.entry(term).or_default(), " {column}:{weight}");
        }
    }
    let mut lines: Vec<_> = cells.into_iter().collect();
    lines.sort_unstable();
    let column = |counts: &Counts| {
        let total = counts.weights.values().copied().map(u64::from).sum();
        Column(counts.repo.clone(), total, counts.tickets)
    };
    let header =
        Header { version: VERSION, terms: lines.len(), repos: repos.iter().map(column).collect() };
    let mut text = format!("{}\n", serde_json::json!(header));
    for (term, cells) in lines {
        text.extend([term, &cells, "\n"]);
    }
    text
}

fn parse_header(line: &str) -> Result<Header, Damage> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match serde_json::from_str::<Header>(line) {
        Ok(header) if header.version <= VERSION => Ok(header),
        Ok(_) => Err(Damage::NewerVersion),
        Err(_) if serde_json::from_str(line).is_ok_and(|v: Versioned| v.version > VERSION) => {
            Err(Damage::NewerVersion)
        }
        Err(error) if error.is_eof() => Err(Damage::CutShort),
        Err(error) => Err(syntax(error.column(), "this is not the head of a term table".into())),
    }
}

fn syntax(column: usize, message: String) -> Damage {
    Damage::Syntax { line: 1, column, message }
}

/// Plans the replacement of a table. A damaged one is replaced too, since it holds nothing of its own.
pub(crate) fn plan_write(
    source: &dyn Source,
    path: &str,
    table: String,
    limits: &Limits,
) -> Result<Changes, FileError> {
    let mut changes = Changes::new();
    let before = source.read(path, limits.data_bytes)?;
    let decoded = before.clone().and_then(|bytes| Text::decode(path, bytes, &mut Vec::new()).ok());
    if let Some(old) = decoded {
        // Git may have checked it out with other line ends.
        if old.as_str().lines().eq(table.lines()) {
            return Ok(changes);
        }
        if let Some(Err(Damage::NewerVersion)) = old.as_str().lines().next().map(parse_header) {
            return Err(FileError::damaged(path, Damage::NewerVersion));
        }
    }
    changes.write(path, before.as_deref(), table);
    Ok(changes)
}
