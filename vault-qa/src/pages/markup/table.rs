//! Rows of a table that Markdown cannot hold, as words: `Cone: 6; Heat: 1222`.

#[derive(Default)]
pub(super) struct Table {
    names: Vec<String>,
}

impl Table {
    pub(super) fn with_header(cells: &[&str]) -> Self {
        const MAX_CHARS: usize = 40;
        Self {
            names: cells.iter().map(|cell| cell.trim().chars().take(MAX_CHARS).collect()).collect(),
        }
    }

    /// Cells from column `first` on, each after its column's name.
    pub(super) fn cells(&self, first: usize, cells: &[&str]) -> String {
        let named = |(cell, column): (&str, usize)| match self.names.get(column) {
            Some(name) if !name.is_empty() => format!("{name}: {cell}"),
            _ => cell.to_owned(),
        };
        let filled =
            cells.iter().map(|cell| cell.trim()).zip(first..).filter(|(cell, _)| !cell.is_empty());
        filled.map(named).collect::<Vec<_>>().join("; ")
    }
}
