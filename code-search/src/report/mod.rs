//! Reading a text as a bug report: its title, what its author wrote, and its stack frames.

mod frames;

use std::borrow::Cow;

use serde_json::Value;

pub use self::frames::Location;

/// A longer first line is a paragraph, whose first sentence stands for the title.
const LONGEST_TITLE: usize = 200;

/// The words of an issue template's headings, such as "Steps to reproduce".
const TEMPLATE_WORDS: &str = "actual additional applicable behavior behaviour bug checklist \
    context current describe description details environment expect expected happen happened \
    information issue logs minimal output problem relevant repro reproduce reproduction result \
    results screenshots stack steps summary trace version versions";

/// A text, read as a bug report.
#[derive(Debug, Default)]
pub struct Report {
    /// The title, a line break and the body, less template text, stack frames and hosts of links.
    pub text: String,
    title_end: usize,
    /// The frames of its stack traces, from the one that failed outwards.
    pub frames: Vec<Location>,
    /// The files that it names outside of stack traces.
    pub paths: Vec<Location>,
}

impl Report {
    /// Reads any text. Its credentials are dropped.
    pub fn read(text: &str) -> Self {
        let text =
            without_colours(&with_logs_unpacked(&plaintext::credentials::replace(text, " ")));
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let text = without_comments(&text);
        let lines = text.lines().filter(|line| !is_template(line));
        let text = lines.collect::<Vec<_>>().join("\n");
        let found = frames::find(&text);
        let mut text = without_hosts(found.prose.trim());
        let title_end = title_end(&text);
        if text[title_end..].starts_with(' ') {
            text.replace_range(title_end..=title_end, "\n");
        }
        Self { text, title_end, frames: found.frames, paths: found.paths }
    }

    /// The first line, or the first sentence of a long one.
    pub fn title(&self) -> &str {
        &self.text[..self.title_end]
    }

    /// All that follows the title.
    pub fn body(&self) -> &str {
        &self.text[self.title_end..]
    }

    /// The lines of the body, each with whether it is prose and not in a block of code.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (&str, bool)> {
        self.body().lines().scan(false, |is_fenced, line| {
            let fences = line.matches("```").count();
            *is_fenced ^= fences % 2 == 1;
            Some((line, !*is_fenced && fences == 0 && !line.starts_with("    ")))
        })
    }
}

/// A log in JSON has a whole trace in one string, with its line breaks and quotes escaped.
fn with_logs_unpacked(text: &str) -> String {
    fn add_strings(value: &Value, text: &mut String) {
        match value {
            Value::String(string) => text.extend([string, "\n"]),
            Value::Array(all) => all.iter().for_each(|value| add_strings(value, text)),
            Value::Object(all) => all.values().for_each(|value| add_strings(value, text)),
            _ => {}
        }
    }
    let mut unpacked = String::new();
    for line in text.split_inclusive('\n') {
        let start = line.find('{').filter(|_| line.contains("\\n"));
        let mut values =
            serde_json::Deserializer::from_str(&line[start.unwrap_or(line.len())..]).into_iter();
        match start.zip(values.next().and_then(Result::ok)) {
            Some((start, value)) => {
                unpacked += &line[..start];
                add_strings(&value, &mut unpacked);
                unpacked += &line[start + values.byte_offset()..];
            }
            // A record that was cut short.
            None if line.contains("\\n ") || line.contains("\\n\\t") => {
                unpacked += &line.replace("\\n", "\n").replace("\\t", "\t").replace("\\\"", "\"");
            }
            None => unpacked += line,
        }
    }
    unpacked
}

/// A log that was copied from a terminal has codes such as `ESC[31m` stuck to its words.
fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |kept, piece| {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        kept + rest.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(rest)
    })
}

fn without_comments(text: &str) -> Cow<'_, str> {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, comment)) = rest.split_once("<!--")
        && let Some((_, after)) = comment.split_once("-->")
    {
        kept.extend([before, " "]);
        rest = after;
    }
    if kept.is_empty() { Cow::Borrowed(text) } else { Cow::Owned(kept + rest) }
}

/// Whether a line is the template's and not the author's: an unticked box or a stock heading.
fn is_template(line: &str) -> bool {
    let line = line.trim();
    let is_marker = |c: char| c.is_ascii_digit() || "-*+.)> \t".contains(c);
    let item = line.trim_start_matches(is_marker);
    let is_stock = |word: &str| {
        let word = word.to_lowercase();
        orienteer_search::words::is_stop_word(&word)
            || TEMPLATE_WORDS.split(' ').any(|own| own == word)
    };
    let is_heading = line.starts_with('#') || (line.starts_with("**") && line.ends_with("**"));
    let mut words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    item.starts_with("[ ]") || line == "_No response_" || (is_heading && words.all(is_stock))
}

/// Every link starts with `https` and a host, which would count for whoever handles HTTP.
fn without_hosts(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("://") {
        let Some(before) = before.strip_suffix("https").or_else(|| before.strip_suffix("http"))
        else {
            kept.extend([before, "://"]);
            rest = after;
            continue;
        };
        let (host, path) = after.split_at(after.find(|c| !is_in_host(c)).unwrap_or(after.len()));
        // A service's own host, as in `http://billing:8080`, names it.
        let first = host.split(['.', ':']).next().unwrap_or_default();
        let is_service = !host.contains('.') || host.contains(".svc") || host.contains(".internal");
        kept.extend([before, " ", if is_service { first } else { "" }, " "]);
        // The address of a screenshot says nothing of what it shows.
        let end =
            path.find(|c: char| c.is_whitespace() || ")\"'>".contains(c)).unwrap_or(path.len());
        let is_upload = host.ends_with("user-images.githubusercontent.com")
            || path.starts_with("/user-attachments/");
        rest = if is_upload { &path[end..] } else { path };
    }
    (kept + rest).trim_start().to_owned()
}

fn is_in_host(c: char) -> bool {
    c.is_ascii_alphanumeric() || ".-_:@".contains(c)
}

fn title_end(text: &str) -> usize {
    let line = text.lines().next().unwrap_or_default();
    if line.len() <= LONGEST_TITLE {
        return line.len();
    }
    let start = &line[..line.floor_char_boundary(LONGEST_TITLE)];
    let sentence = [". ", "? ", "! "].iter().filter_map(|end| start.find(end)).min();
    sentence.map(|at| at + 1).or_else(|| start.rfind(' ')).unwrap_or(start.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_is_not_part_of_a_report() {
        let report = Report::read(
            "<!-- Be\r\nbrief -->\r\n\u{1b}[1;31mToo\u{1b}[0m hot\r\n### Steps to reproduce\r\n- [ ] shop\r\n- [x] kiln\r\n\
             ## Damper\r\nhttps://wiki.example/flue https://github.com/user-attachments/a.png http://ledger:80/tax <!-- open",
        );
        let body: Vec<_> = report.body().split_whitespace().collect();
        assert_eq!(report.title(), "Too hot");
        assert_eq!(body.join(" "), "- [x] kiln ## Damper /flue ledger /tax <!-- open");
    }

    #[test]
    fn a_paragraph_has_its_first_sentence_as_title() {
        assert_eq!(Report::read(&"It is hot. ".repeat(30)).title(), "It is hot.");
        assert_eq!(Report::read(&"窯".repeat(90)).title().chars().count(), 66);
    }
}
