//! Tables that Markdown cannot hold, since their rows may have several lines and stand apart.

use std::ops::RangeInclusive;

use plaintext::markdown::Line;

/// A pass writes a `|` before each cell, and notes here where the rows are.
#[derive(Clone)]
pub(in crate::pages) struct Table {
    /// Whether the first row names the columns.
    pub(in crate::pages) has_head: bool,
    /// The lines of each row.
    pub(in crate::pages) rows: Vec<RangeInclusive<usize>>,
}

impl Table {
    pub(super) fn new(has_head: bool) -> Self {
        Self { has_head, rows: Vec::new() }
    }

    /// Adds a line to a new row, or else to the last one, if there is any.
    pub(super) fn add(&mut self, line: Line<'_>, starts_row: bool) {
        let first =
            if starts_row { Some(line.number) } else { self.rows.pop().map(|row| *row.start()) };
        self.rows.extend(first.map(|first| first..=line.number));
    }
}

/// `text` as a part of one cell.
pub(super) fn in_cell(text: &str) -> String {
    text.trim().replace('|', "\\|")
}
