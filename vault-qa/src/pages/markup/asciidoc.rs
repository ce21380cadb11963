//! The blocks of AsciiDoc as Markdown.

use foldhash::HashMap;
use plaintext::markdown::{Fence, Line, Lines};

use super::directive::field;
use super::fields::is_presentation;
use super::table::Table;
use super::{FENCE, Output, Part, is_label, line_ranges};

/// The values of `{name}`.
pub(super) type Attributes = HashMap<String, String>;

pub(super) fn rewrite(text: &str, start: usize, out: &mut Output<'_>) -> Attributes {
    let (mut lines, mut attributes) = (Lines::new(text, start), Attributes::default());
    let end = text.len();
    // The `[source,ruby]` or `[cols="1,2"]` above the block, and the aside of its `.Title`.
    let (mut style, mut titled) = ("", None);
    // The delimiters of the open blocks, each with the aside that it ends.
    let mut open: Vec<(&str, Option<usize>)> = Vec::new();
    while let Some(line) = lines.next() {
        let text = line.text.trim_end();
        let is_closing = |other: &Line<'_>| other.text.trim_end() == text;
        let delimiter =
            text.chars().next().filter(|c| text.len() >= 4 && text.chars().all(|d| d == *c));
        match delimiter {
            Some('/' | '+') => {
                out.text.remove(line.start..lines.find(is_closing).map_or(end, |last| last.end()));
            }
            Some('-' | '.') => {
                out.text.replace(line.range(), FENCE);
                for inner in lines.by_ref() {
                    if is_closing(&inner) {
                        out.text.replace(inner.range(), FENCE);
                        break;
                    } else if inner.text.starts_with("include::") {
                        out.hide(inner);
                    }
                }
            }
            _ if text == "--" || matches!(delimiter, Some('=' | '*' | '_')) => {
                out.hide(line);
                match open.pop_if(|(delimiter, _)| *delimiter == text) {
                    Some((_, aside)) => out.close(aside, line),
                    None => open.push((text, titled.take())),
                }
            }
            _ if text.starts_with("|===") => table(line, style, &mut lines, out),
            _ if text.is_empty() => out.close(titled.take(), line),
            _ if text.starts_with('[') && text.ends_with(']') && !text.contains("] ") => {
                out.hide(line);
                style = text;
                continue;
            }
            _ if text.starts_with("//") || ["+", "<<<", "'''"].contains(&text) => out.hide(line),
            _ if let Some(fence) = Fence::opened_by(text).filter(|_| text.starts_with('`')) => {
                lines.find(|inner| fence.is_closed_by(inner.text));
            }
            _ if let Some(title) =
                text.strip_prefix('.').filter(|title| !title.starts_with(['.', ' '])) =>
            {
                out.close(titled.take(), line);
                match is_label(title) {
                    true => titled = Some(out.open(line, title)),
                    false => out.text.remove(line.start..line.start + 1),
                }
                continue;
            }
            _ if let Some((name, value)) = field(text) => {
                attributes.insert(name.to_owned(), value.to_owned());
                let is_fact = !value.is_empty() && !is_presentation(name) && !value.contains("://");
                let fact = if is_fact { format!("- {name}: {value}") } else { String::new() };
                out.text.replace(line.range(), &fact);
            }
            _ if text.starts_with(":!") => out.hide(line),
            _ => other(line, text, out),
        }
        style = "";
    }
    attributes
}

/// A title, list item, block macro or text.
fn other(line: Line<'_>, text: &str, out: &mut Output<'_>) {
    let (marker, rest) = text.trim_start().split_once(' ').unwrap_or((text, ""));
    let is_all =
        |mark: char| !rest.is_empty() && marker.len() <= 6 && marker.chars().all(|c| c == mark);
    let mut start_with = |start: &str| out.text.replace(line.start..line.offset_of(rest), start);
    if is_all('=') {
        start_with(&("#".repeat(marker.len()) + " "));
    } else if is_all('*') || is_all('.') {
        start_with(&("   ".repeat(marker.len() - 1) + if is_all('*') { "- " } else { "1. " }));
    } else if let Some((name, rest)) = text.split_once("::") {
        let call = rest.strip_suffix(']').and_then(|rest| rest.split_once('['));
        match call.filter(|_| {
            !rest.starts_with(' ') && name.bytes().all(|byte| byte.is_ascii_lowercase())
        }) {
            Some((target, settings)) if name == "include" => {
                // Antora names a family of files, as in `partial$intro.adoc`.
                let target = target.rsplit(['$', '}']).next().unwrap_or(target);
                out.include(line, target, part(settings));
            }
            Some(_) => out.hide(line),
            None if rest.trim_start_matches(':').chars().next().is_none_or(|c| c == ' ') => {
                let definition = rest.trim_start_matches(':');
                out.text.replace(
                    line.start..line.offset_of(definition),
                    &format!("- {}:", name.trim()),
                );
            }
            None => {}
        }
    }
}

/// What `tags=one;two` or `lines="3..9,12"` selects.
fn part(settings: &str) -> Part {
    let value = |name: &str| {
        let (_, rest) = settings.split_once(name)?;
        match rest.strip_prefix(['"', '\'']) {
            Some(quoted) => quoted.split(['"', '\'']).next(),
            None => rest.split(',').next(),
        }
    };
    let tags = || {
        let names = value("tags=").or_else(|| value("tag="))?.split([';', ',']);
        Some(Part::Tags(names.map(|name| name.trim().to_owned()).collect()))
    };
    value("lines=").and_then(|lines| line_ranges(lines, "..")).or_else(tags).unwrap_or(Part::Whole)
}

/// A row has as many cells as the table has columns, on however many lines.
fn table<'a>(first: Line<'a>, style: &str, lines: &mut Lines<'a>, out: &mut Output<'_>) {
    // A line's first cell may have a format before its bar, as in `a|` or `2+|`.
    let format_of = |line: Line<'a>| {
        let (format, _) = line.trimmed().split_once('|')?;
        (format.len() <= 3 && !format.contains([' ', '\\'])).then_some(format)
    };
    let width = |line: Line<'a>| {
        let span = format_of(line).and_then(|it| it.split_once('+')?.0.parse::<usize>().ok());
        let bars = line.text.matches('|').count() - line.text.matches("\\|").count();
        bars + span.map_or(0, |span| span.saturating_sub(1))
    };
    out.hide(first);
    let top = lines.peek_text().map_or(0, width);
    let declared =
        plaintext::markdown::attribute(&style.replace(['[', ','], " "), "cols").map(|cols| {
            let count = cols.split_whitespace().count();
            let repeats = cols.split('*').next().and_then(|number| number.parse().ok());
            repeats.unwrap_or(count)
        });
    let columns = declared.unwrap_or(0).max(top);
    let is_set_off = top == columns && lines.clone().nth(1).is_some_and(|line| line.is_blank());
    let has_head = !style.contains("noheader") && (style.contains("header") || is_set_off);
    let (mut table, mut filled) = (Table::new(has_head), columns);
    while let Some(line) = lines.next_if(|line| !line.text.starts_with("|===")) {
        if line.text.starts_with("//") {
            out.hide(line);
            continue;
        }
        let (format, width) = (format_of(line), width(line));
        out.text.remove(line.start..format.map_or(line.start, |it| line.offset_of(it) + it.len()));
        let starts_row = format.is_some() && filled.saturating_add(width) > columns;
        filled = if starts_row { width } else { filled.saturating_add(width) };
        table.add(line, starts_row);
    }
    out.structure.tables.push(table);
    lines.next().into_iter().for_each(|last| out.hide(last));
}
