//! The blocks of reStructuredText as Markdown.
//!
//! Indentation means nesting here and code there, so all text moves to the left margin.

use plaintext::markdown::{Line, Lines};

use super::directive::{self, Directive};
use super::table::{Table, in_cell};
use super::{FENCE, Output, is_label};

pub(super) fn rewrite(text: &str, start: usize, out: &mut Output<'_>) {
    let (styles, asides, items) = Default::default();
    let mut reader = Reader { lines: Lines::new(text, start), out, styles, asides, items };
    let mut starts_block = true;
    while let Some(line) = reader.lines.next() {
        starts_block =
            if line.is_blank() { reader.blank(line) } else { reader.line(line, starts_block) };
    }
}

struct Reader<'a, 'b, 'c> {
    lines: Lines<'a>,
    out: &'b mut Output<'c>,
    /// How titles are adorned, in the order of first use, which is that of their levels.
    styles: Vec<(char, bool)>,
    /// The open asides, each with the indent of its label.
    asides: Vec<(usize, usize)>,
    /// The indent of each open list item.
    items: Vec<usize>,
}

impl<'a> Reader<'a, '_, '_> {
    /// Fences an interactive session that follows. Like [`line`](Self::line), it says whether the
    /// next line starts a block.
    fn blank(&mut self, line: Line<'a>) -> bool {
        if self.lines.peek().is_some_and(|next| next.trimmed().starts_with(">>> ")) {
            self.out.text.replace(line.range(), FENCE);
            while self.lines.next_if(|next| !next.is_blank()).is_some() {}
            self.close_fence();
        }
        true
    }

    fn line(&mut self, line: Line<'a>, starts_block: bool) -> bool {
        let (text, indent) = (line.trimmed(), line.indent());
        while let Some((_, aside)) = self.asides.pop_if(|(label, _)| *label >= indent) {
            self.out.close(Some(aside), line);
        }
        if let Some(rest) =
            text.strip_prefix("..").filter(|rest| rest.is_empty() || rest.starts_with(' '))
        {
            self.items.clear();
            self.explicit(line, rest.trim_start());
            return true;
        }
        if starts_block && (self.title(line) || self.table(line)) {
            self.items.clear();
            return true;
        }
        if let Some((name, value)) = directive::field(text) {
            self.item(line, line.end(), &format!("- {name}: {value}"));
        } else if let Some(rest) =
            after_marker(text).filter(|_| starts_block || !self.items.is_empty())
        {
            // A row of a list-table with blocks in it starts `* -`. Its other cells nest under the first.
            let rest = after_marker(rest).unwrap_or(rest);
            let marker = if text.starts_with(|c: char| c == '#' || c.is_ascii_digit()) {
                "1. "
            } else {
                "- "
            };
            self.item(line, line.offset_of(rest), marker);
        } else {
            self.out.text.remove(line.margin(indent));
            if starts_block {
                self.items.clear();
                let is_defined = |next: Line<'_>| !next.is_blank() && next.indent() > indent;
                if self.lines.peek().is_some_and(is_defined) && is_label(text) {
                    self.asides.push((indent, self.out.open(line, text)));
                    return true;
                }
            }
        }
        let Some(before) = text.strip_suffix("::") else { return false };
        let colon = if before.ends_with(|c: char| !c.is_whitespace()) { ":" } else { "" };
        self.out.text.replace(line.offset_of(text) + before.len()..line.end(), colon);
        let text_indent = indent + (text.len() - after_marker(text).unwrap_or(text).len());
        self.code(text_indent);
        true
    }

    /// Replaces a line up to `end` with the start of a list item.
    fn item(&mut self, line: Line<'a>, end: usize, start: &str) {
        while self.items.pop_if(|outer| *outer >= line.indent()).is_some() {}
        let margin = "   ".repeat(self.items.len().min(8));
        self.out.text.replace(line.start..end, &(margin + start));
        self.items.push(line.indent());
    }

    fn title(&mut self, line: Line<'a>) -> bool {
        let mut ahead = self.lines.clone();
        let overline = adornment(line);
        let title = if overline.is_some() { ahead.next() } else { Some(line) };
        let Some((title, underline)) = title.filter(|title| !title.is_blank()).zip(ahead.next())
        else {
            return false;
        };
        let is_long_enough = || underline.trimmed().len() >= title.trimmed().chars().count().min(4);
        let Some(mark) = adornment(underline).filter(|_| line.indent() == 0 && is_long_enough())
        else {
            return false;
        };
        let style = (mark, overline.is_some());
        if !self.styles.contains(&style) {
            self.styles.push(style);
        }
        let level = self.styles.iter().take_while(|other| **other != style).count() + 1;
        if overline.is_some() {
            self.out.hide(line);
        }
        self.out.text.replace(title.margin(usize::MAX), &("#".repeat(level.min(6)) + " "));
        self.out.hide(underline);
        self.lines = ahead;
        true
    }

    /// A grid table, or a simple one between rules such as `=== ===`.
    fn table(&mut self, first: Line<'a>) -> bool {
        let is_made_of =
            |line: &Line<'_>, marks: &str| line.trimmed().chars().all(|c| marks.contains(c));
        let is_grid = first.trimmed().starts_with("+-") && is_made_of(&first, "+-");
        if !(is_grid || first.trimmed().contains("= ") && is_made_of(&first, "= ")) {
            return false;
        }
        let is_rule = |line: &Line<'_>| !line.is_blank() && is_made_of(line, "+-=| ");
        let starts: Vec<usize> = (first.text.match_indices(" =").map(|(at, _)| at + 1))
            .filter(|at| *at > first.indent())
            .collect();
        let cells = |line: Line<'a>| -> Vec<&'a str> {
            if is_grid {
                return line.trimmed().trim_matches('|').split('|').collect();
            }
            let mut offsets = line.text.char_indices().map(|(at, _)| at).enumerate();
            let mut ends =
                starts.iter().map_while(|start| Some(offsets.find(|(n, _)| n == start)?.1));
            let mut start = Some(0);
            let cell = || {
                let (from, to) = (start?, ends.next());
                start = to;
                Some(&line.text[from..to.unwrap_or(line.text.len())])
            };
            std::iter::from_fn(cell).collect()
        };
        // A header is the one line above a rule of `=` that more rows follow.
        let mut ahead = self.lines.clone().skip(1);
        let has_header = ahead.next().is_some_and(|rule| is_rule(&rule) && rule.text.contains('='))
            && ahead.next().is_some_and(|row| !row.is_blank());
        self.out.hide(first);
        let (mut table, mut after_rule) = (Table::new(has_header), true);
        while let Some(line) =
            self.lines.next_if(|line| !line.is_blank() || !after_rule && !is_grid)
        {
            if is_rule(&line) || line.is_blank() {
                self.out.hide(line);
            } else {
                let mut cells = Vec::from_iter(cells(line).into_iter().map(in_cell));
                let starts_row = after_rule || !is_grid && !cells[0].is_empty();
                cells.retain(|cell| starts_row || !cell.is_empty());
                let text = match starts_row {
                    true => format!("| {}", cells.join(" | ")),
                    false => cells.join("; "),
                };
                self.out.text.replace(line.range(), &text);
                table.add(line, starts_row);
            }
            after_rule = is_rule(&line);
        }
        self.out.structure.tables.push(table);
        true
    }

    /// The content of a `list-table`: a list of rows, each a list of cells. One with directives or
    /// code in it stays a list.
    fn list_table(&mut self, indent: usize, has_head: bool) {
        let is_inside = |line: &Line<'_>| line.is_blank() || line.indent() > indent;
        let opens_block = |line: Line<'_>| {
            let text = line.trimmed().trim_start_matches(['*', '-', '+', ' ']);
            text.starts_with(".. ") || text.ends_with("::")
        };
        let Some(first) = self.lines.peek_text() else { return };
        if self.lines.clone().take_while(is_inside).any(opens_block) {
            return;
        }
        let (mut table, mut cells_at) = (Table::new(has_head), None);
        while let Some(line) = self.lines.next_if(is_inside) {
            let row = after_bullet(line.trimmed()).filter(|_| line.indent() <= first.indent());
            let text = row.unwrap_or(line.trimmed());
            let column = line.offset_of(text) - line.start;
            cells_at = cells_at.filter(|_| row.is_none());
            let cell = after_bullet(text).filter(|_| column <= *cells_at.get_or_insert(column));
            let bar = if cell.is_some() { "| " } else { "" };
            self.out.text.replace(line.range(), &[bar, &in_cell(cell.unwrap_or(text))].concat());
            table.add(line, row.is_some());
        }
        self.out.structure.tables.push(table);
    }

    /// A line that starts with `..`: a directive, footnote, link target or comment.
    fn explicit(&mut self, line: Line<'a>, rest: &'a str) {
        let indent = line.indent();
        self.out.text.remove(line.margin(indent));
        if rest.starts_with('[') {
            return self.out.text.remove(line.start..line.offset_of(rest));
        }
        let named = rest.split_once("::").filter(|(name, _)| !name.trim_end().contains([' ', '|']));
        let (directive, argument) = named.map_or((Directive::Hidden, ""), |(name, argument)| {
            (Directive::named(name.trim_end()), argument.trim())
        });
        let options = directive::options(&mut self.lines);
        match directive {
            Directive::Include => directive::include(line, argument, &options, self.out),
            Directive::Text(words) if !argument.is_empty() => {
                self.out.text.replace(line.start..line.offset_of(argument), words);
            }
            Directive::Labelled if !argument.is_empty() => {
                if self.lines.peek_text().is_some_and(|next| next.indent() > indent) {
                    self.asides.push((indent, self.out.open(line, argument)));
                } else {
                    self.out.text.remove(line.start..line.offset_of(argument));
                }
            }
            _ => self.out.hide(line),
        }
        options.iter().for_each(|option| self.out.hide(*option));
        match directive {
            _ if named.is_some_and(|(name, _)| name.trim_end() == "list-table") => {
                let mut fields = options.iter().filter_map(|line| directive::field(line.text));
                self.list_table(indent, fields.any(|it| it.0 == "header-rows" && it.1 != "0"));
            }
            Directive::Code => self.code(indent),
            Directive::Hidden => {
                while let Some(line) =
                    self.lines.next_if(|next| next.is_blank() || next.indent() > indent)
                {
                    self.out.hide(line);
                }
            }
            _ => {}
        }
    }

    /// Fences the lines that are indented more than `indent`. The blank lines around them hold the
    /// fences.
    fn code(&mut self, indent: usize) {
        let mut ahead = self.lines.clone();
        let Some(opening) = ahead.next().filter(Line::is_blank) else { return };
        let is_code = |line: &Line<'_>| line.indent() > indent;
        let Some(margin) = ahead.peek_text().filter(is_code).map(|line| line.indent()) else {
            return;
        };
        let block = ahead.take_while(|line| line.is_blank() || is_code(line));
        let Some(last) = block.filter(|line| !line.is_blank()).last() else { return };
        self.lines.next();
        self.out.text.replace(opening.range(), FENCE);
        while let Some(line) = self.lines.next_if(|line| line.number <= last.number) {
            self.out.text.remove(line.margin(margin));
        }
        self.close_fence();
    }

    /// Ends code on the next line. That should be blank; if it is not, to lose it is better than
    /// to have the rest of the page for code.
    fn close_fence(&mut self) {
        self.items.clear();
        if let Some(line) = self.lines.next() {
            self.out.text.replace(line.range(), FENCE);
        }
    }
}

/// The character that a line repeats, if it may be under or over a title.
fn adornment(line: Line<'_>) -> Option<char> {
    let text = line.text.trim_end();
    let mark = text.chars().next().filter(char::is_ascii_punctuation)?;
    (text.len() >= 2 && text != "::" && text.chars().all(|c| c == mark)).then_some(mark)
}

/// What follows a bullet, which may be nothing.
fn after_bullet(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(['*', '-', '+'])?;
    (rest.is_empty() || rest.starts_with(' ')).then(|| rest.trim_start())
}

/// What follows a list marker such as `*`, `#.` or `2)`.
fn after_marker(text: &str) -> Option<&str> {
    let (marker, rest) = text.split_once(' ')?;
    let is_number = |text: &str| text == "#" || text.len() <= 3 && text.parse::<u16>().is_ok();
    let is_marker =
        ["-", "*", "+"].contains(&marker) || marker.strip_suffix(['.', ')']).is_some_and(is_number);
    is_marker.then(|| rest.trim_start())
}
