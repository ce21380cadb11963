//! Tickets from what issue trackers export: Jira's CSV, and the JSON of `gh issue list`.

use std::collections::{BTreeMap, BTreeSet};

use orienteer_search::words;
use plaintext::{Text, Warning, json};
use serde_json::Value;

use super::owners::OwnerNames;
use super::ticket::{Ticket, json_items};
use crate::{Error, Repo, Result};

const TITLES: [&str; 3] = ["text", "summary", "title"];
const BODIES: [&str; 2] = ["description", "body"];
/// The first of these that an issue has is used.
const OWNERS: [&str; 6] = ["owner", "component/s", "components", "component", "repo", "labels"];

/// One issue's values, each with its column's folded name. A column may come several times.
type Row = Vec<(String, String)>;

/// How to read a tracker's export, for [`Router::read_tickets`](crate::Router::read_tickets).
///
/// By default the text is `Summary` and `Description`, or `title` and `body`. The owner is the one
/// repo that an issue's components or labels name, as in `billing` or `area/billing`.
#[derive(Clone, Debug, Default)]
pub struct ExportFormat {
    text_columns: Vec<String>,
    owner_column: Option<String>,
    labels: BTreeMap<String, String>,
}

/// The tickets in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// Those that have an owner.
    pub tickets: Vec<Ticket>,
    /// How many entries gave none.
    pub skipped: usize,
    /// Why they did not.
    pub warnings: Vec<Warning>,
}

impl ExportFormat {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a column, or a JSON key, to the text. The first is the title.
    #[must_use]
    pub fn text_column(mut self, name: &str) -> Self {
        self.text_columns.push(words::fold(name).into_owned());
        self
    }

    /// Sets the column, or JSON key, that names the owner.
    #[must_use]
    pub fn owner_column(mut self, name: &str) -> Self {
        self.owner_column = Some(words::fold(name).into_owned());
        self
    }

    /// Has a label or component stand for a repo.
    #[must_use]
    pub fn label(mut self, label: &str, repo: impl Into<String>) -> Self {
        self.labels.insert(words::fold(label).into_owned(), repo.into());
        self
    }

    pub(crate) fn read(&self, name: &str, bytes: Vec<u8>, repos: &[Repo]) -> Result<Export> {
        let (mut export, names) = (Export::default(), OwnerNames::new(repos));
        if let Some((label, repo)) = self.labels.iter().find(|(_, repo)| names.repo(repo).is_none())
        {
            let reason = format!("cannot have `{label}` stand for `{repo}`: no repo has that name");
            return Err(Error::invalid(name, reason));
        }
        let file = Text::decode(name, bytes, &mut export.warnings)?;
        let rows = self.rows(&file, &mut export);
        // An issue may quote a conflict. In a real one, the markers are rows of their own.
        let is_marker =
            |row: &Row| row.first().is_some_and(|(_, cell)| cell.starts_with(">>>>>>>"));
        if !matches!(&rows, Ok(Some(rows)) if !rows.iter().any(is_marker)) {
            file.refuse_conflict_markers()?;
        }
        let Some(rows) = rows? else {
            let (mut tickets, faults) = Ticket::parse_lines(&file)?;
            for Ticket { owner, .. } in &mut tickets {
                *owner = self.labels.get(&*words::fold(owner)).unwrap_or(owner).clone();
            }
            (export.tickets, export.skipped) = (tickets, faults.len());
            export.warnings.extend(faults);
            return Ok(export);
        };
        if rows.is_empty() {
            return Ok(export);
        }
        let (text_columns, owner_columns) = self.columns(name, &rows)?;
        let owner_column = owner_columns.join("` or `");
        let (mut unowned, mut contested, mut unknown) = (0, 0, BTreeMap::<&str, usize>::new());
        for row in &rows {
            let mut each = owner_columns.iter().map(|column| Vec::from_iter(values(row, column)));
            let labels = each.find(|labels| !labels.is_empty()).unwrap_or_default();
            let repo = |label: &str| {
                let mapped = self.labels.get(&*words::fold(label)).map_or(label, String::as_str);
                names.repo(mapped).or_else(|| names.repo(unprefixed(label)?))
            };
            // Some trackers put all of an issue's labels in one cell.
            let of_cell = |cell: &str| match repo(cell) {
                Some(repo) => vec![repo],
                None => cell.split([',', ';']).filter_map(|label| repo(label.trim())).collect(),
            };
            let owners: BTreeSet<&str> = labels.iter().flat_map(|cell| of_cell(cell)).collect();
            let text: Vec<_> = text_columns.iter().flat_map(|column| values(row, column)).collect();
            match (owners.first(), owners.len()) {
                (Some(owner), 1) => export.tickets.push(Ticket::new(text.join("\n\n"), *owner)),
                (Some(_), _) => contested += 1,
                (None, _) => {
                    unowned += 1;
                    labels.into_iter().for_each(|label| *unknown.entry(label).or_default() += 1);
                }
            }
        }
        if contested > 0 {
            let message = format!(
                "skipped {contested} of the issues: their `{owner_column}` name several repos"
            );
            export.warnings.push(Warning::new("several-owners", name, message));
        }
        if unowned > 0 {
            let mut unknown: Vec<_> = unknown.into_iter().collect();
            unknown.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            let commonest: String =
                unknown.iter().take(5).map(|(label, n)| format!(", `{label}` ({n})")).collect();
            let message = format!(
                "skipped {unowned} of the issues: their `{owner_column}` name no repo{commonest}"
            );
            let warning =
                Warning::new("unknown-owner", name, message.replacen("repo, ", "repo, but ", 1));
            export.warnings.push(warning.remedied_by(crate::remedy::MAP_LABELS));
        }
        export.skipped += unowned + contested;
        Ok(export)
    }

    /// The issues, or `None` for our own format of `text` and `owner`, and for what is no export at all.
    fn rows(&self, file: &Text, export: &mut Export) -> Result<Option<Vec<Row>>> {
        let (text, is_default) = (
            file.as_str().trim_start(),
            self.text_columns.is_empty() && self.owner_column.is_none(),
        );
        if !text.starts_with(['[', '{']) {
            let rows = csv_rows(file, self.text_columns.first().map(String::as_str), export);
            // JSON that an issue quotes has its quotes doubled, and so is no JSON.
            let is_json =
                |line: &str| line.starts_with("{\"") && serde_json::from_str::<Value>(line).is_ok();
            let is_table = |row: &Row| row.len() > 1 && !text.lines().any(is_json);
            return Ok(rows
                .first()
                .is_none_or(is_table)
                .then_some(rows)
                .filter(|_| text.contains([',', ';', '\t'])));
        }
        let items = json_items(file);
        let is_ours = |row: &Row| values(row, "text").next().is_some();
        match items.map(|items| items.iter().map(json_row).collect::<Vec<_>>()) {
            Ok(rows) => Ok((!is_default || !rows.iter().any(is_ours)).then_some(rows)),
            Err(_) if is_default && text.starts_with('{') => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The columns of the text and of the owner.
    fn columns<'a>(&'a self, name: &str, rows: &[Row]) -> Result<(Vec<&'a str>, Vec<&'a str>)> {
        let present: BTreeSet<&str> = rows.iter().flatten().map(|(column, _)| &**column).collect();
        let missing = |what: &str| {
            let listed = present.iter().copied().take(20).collect::<Vec<_>>().join("`, `");
            Error::NoColumn {
                path: name.to_owned(),
                reason: format!("has no column {what}, only `{listed}`"),
            }
        };
        if let Some(named) = self
            .text_columns
            .iter()
            .chain(&self.owner_column)
            .find(|named| !present.contains(named.as_str()))
        {
            return Err(missing(&format!("`{named}`")));
        }
        let first_of =
            |names: &[&'static str]| names.iter().copied().find(|name| present.contains(name));
        let mut text: Vec<&str> = self.text_columns.iter().map(String::as_str).collect();
        if text.is_empty() {
            text.push(first_of(&TITLES).ok_or_else(|| missing("for the text"))?);
            text.extend(first_of(&BODIES));
        }
        let is_filled = |column: &&str| rows.iter().any(|row| values(row, column).next().is_some());
        let owners: Vec<&str> = match self.owner_column.as_deref() {
            Some(named) => vec![named],
            None => OWNERS.into_iter().filter(is_filled).collect(),
        };
        if owners.is_empty() {
            return Ok((text, vec![first_of(&OWNERS).ok_or_else(|| missing("for the owner"))?]));
        }
        Ok((text, owners))
    }
}

/// A label less its prefix, as in `area/mailer`, unless that says the issue belongs elsewhere.
#[rustfmt::skip]
fn unprefixed(label: &str) -> Option<&str> {
    const PLACES: [&str; 14] = [
        "a", "app", "area", "c", "comp", "component", "crate", "module", "package", "pkg", "repo",
        "service", "svc", "team",
    ];
    const ELSEWHERE: [&str; 11] = [
        "affects", "blocked", "blocks", "depends", "needs", "no", "non", "not", "related", "skip",
        "waiting",
    ];
    // A hyphen also joins the words of any other label, so it counts only after a word for a place.
    let (prefix, rest) = label.split_once([':', '/']).or_else(|| {
        label.split_once('-').filter(|(prefix, _)| PLACES.contains(&&*words::fold(prefix)))
    })?;
    let first = prefix.trim().split(['-', '_', ' ']).next()?;
    (!ELSEWHERE.contains(&&*words::fold(first))).then(|| rest.trim())
}

fn values<'a>(row: &'a Row, column: &'a str) -> impl Iterator<Item = &'a str> {
    row.iter()
        .filter(move |(name, value)| name == column && !value.is_empty())
        .map(|(_, value)| &**value)
}

/// `title` is the name of the title's column, if the caller gave it.
fn csv_rows(file: &Text, title: Option<&str>, export: &mut Export) -> Vec<Row> {
    // A spreadsheet may have a caption, or Excel's `sep=;`, above its header.
    let is_header = |line: &str| {
        let mut names =
            line.split([',', ';', '\t']).map(|name| words::fold(name.trim_matches('"')));
        names.any(|name| title.map_or(TITLES.contains(&&*name), |title| title == &*name))
    };
    let lines = || file.as_str().split_inclusive('\n');
    let above = lines().take(10).position(|line| is_header(line.trim())).unwrap_or(0);
    let text = file.as_str()[lines().take(above).map(str::len).sum::<usize>()..].trim_start();
    // Jira and Excel write semicolons in some locales.
    let header = text.lines().next().unwrap_or_default();
    let delimiter = [b'\t', b';', b',']
        .into_iter()
        .max_by_key(|&mark| header.matches(char::from(mark)).count());
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter.unwrap_or(b',')).flexible(true).has_headers(false);
    let mut records = builder.from_reader(text.as_bytes()).into_records().flatten();
    let header = records.next().unwrap_or_default();
    let (mut rows, has_open_quote) = (Vec::new(), text.matches('"').count() % 2 == 1);
    for record in records.filter(|record| record.iter().any(|cell| !cell.trim().is_empty())) {
        // Trailing empty cells come and go, but a quote that is not closed takes the rest of the file.
        let is_cut = record.len() < header.len() && has_open_quote;
        if !is_cut && record.iter().skip(header.len()).all(|cell| cell.trim().is_empty()) {
            let cell = |(name, value): (&str, &str)| {
                (words::fold(name).into_owned(), value.trim().to_owned())
            };
            rows.push(header.iter().zip(&record).map(cell).collect());
        } else {
            let message = format!("it has {} cells, and the header {}", record.len(), header.len());
            let line = record.position().map_or(1, |position| above + position.line() as usize);
            export.warnings.push(Warning::skip("bad-ticket", file.path(), message).at_line(line));
            export.skipped += 1;
        }
    }
    rows
}

/// A list gives a value for each item, and an object such as a label gives its `name`.
fn json_row(item: &Value) -> Row {
    let mut row = Row::new();
    for (key, value) in item.as_object().into_iter().flatten() {
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        let texts = items.iter().filter_map(|item| json::text(item.get("name").unwrap_or(item)));
        let texts = texts.map(|text| text.trim().to_owned()).chain([String::new()]);
        row.extend(texts.map(|text| (words::fold(key).into_owned(), text)));
    }
    row
}
