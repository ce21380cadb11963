//! The blocks that editors and site generators add to Markdown: tabs, admonitions, queries and
//! Logseq's bookkeeping.

use plaintext::markdown::{Fence, Line, Lines, attribute};

use super::directive::{self, Directive};
use super::syntax::{after_marks, is_property, myst, shortcode, without_id};
use super::{FENCE, Output, includes, is_label};

/// What a fence holds when a plugin shows its result instead.
const QUERIES: [&str; 6] = ["dataview", "dataviewjs", "datacorejsx", "tasks", "query", "base"];
/// How far MkDocs indents the content of a tab or an admonition.
const INDENT: usize = 4;

pub(super) fn rewrite(text: &str, start: usize, out: &mut Output<'_>) {
    let mut reader = Reader { lines: Lines::new(text, start), out, open: Vec::new(), margin: 0 };
    let mut in_list = false;
    while let Some(line) = reader.lines.next() {
        reader.close_before(line);
        let text = line.trimmed();
        let Some(first) = text.bytes().next() else { continue };
        reader.out.text.remove(line.margin(reader.margin));
        if !first.is_ascii_alphabetic() && reader.block(line, text) {
            continue;
        }
        let is_item = text == "-" || text.starts_with("- ");
        in_list = is_item || in_list && line.indent() > 0;
        if is_property(text, in_list && !is_item) {
            reader.out.hide(line);
        } else {
            includes::embeds(line, reader.out);
            reader.out.text.remove(
                line.offset_of(text) + without_id(text).len()..line.offset_of(text) + text.len(),
            );
        }
    }
}

struct Reader<'a, 'b, 'c> {
    lines: Lines<'a>,
    out: &'b mut Output<'c>,
    /// The open containers, each with its aside if it has a label.
    open: Vec<(End<'a>, Option<usize>)>,
    /// The columns of indentation that they account for.
    margin: usize,
}

/// What ends a container.
#[derive(Clone, Copy, PartialEq)]
enum End<'a> {
    /// Text that is indented no more than this.
    Indent(usize),
    /// A line of these characters, such as `:::`.
    Marks(char),
    Fence(Fence<'a>),
    /// A line that is not quoted.
    Quote,
    /// `{% endtab %}` or `{{< /tab >}}`.
    Shortcode,
}

impl<'a> Reader<'a, '_, '_> {
    fn close_before(&mut self, line: Line<'a>) {
        while let Some((end, aside)) = self.open.pop_if(|(end, _)| match end {
            End::Indent(indent) => !line.is_blank() && line.indent() <= *indent,
            End::Quote => !line.trimmed().starts_with('>'),
            _ => false,
        }) {
            self.margin -= if end == End::Quote { 0 } else { INDENT };
            self.out.close(aside, line);
        }
    }

    /// Rewrites a line that opens or closes a block, and says whether it is one.
    fn block(&mut self, line: Line<'a>, text: &'a str) -> bool {
        let is_run_of = |mark: char| text.len() >= 3 && text.chars().all(|c| c == mark);
        if let Some((_, aside)) = self.open.pop_if(|(end, _)| match end {
            End::Marks(mark) => is_run_of(*mark),
            End::Fence(fence) => fence.is_closed_by(text),
            End::Shortcode => matches!(shortcode(text), Some(("endtab" | "/tab", _))),
            _ => false,
        }) {
            self.out.close(aside, line);
            self.out.hide(line);
        } else if let Some(fence) = Fence::opened_by(text) {
            self.fenced(line, fence);
        } else if let Some((target, part)) = includes::directive(text) {
            self.out.include(line, target, part);
        } else if let Some(rest) = after_marks(text, ':') {
            return self.colons(line, rest);
        } else if let Some(rest) = after_marks(text, '/').filter(|rest| rest.starts_with(' ')) {
            let (kind, title) = rest.split_once('|').unwrap_or((rest, ""));
            return kind.trim().bytes().all(|byte| byte.is_ascii_lowercase())
                && self.container(line, End::Marks('/'), title, kind.trim() == "tab");
        } else if let Some(rest) =
            ['=', '!', '?'].into_iter().find_map(|mark| after_marks(text, mark))
        {
            return self.indented(line, rest.trim_start_matches(['+', '!']));
        } else if let Some((name, settings)) = shortcode(text) {
            return self.shortcode(line, name, settings);
        } else {
            return self.callout(line, text) || self.bookkeeping(line, text);
        }
        true
    }

    /// Opens a container. A title that is no label stays, as a sentence.
    fn container(&mut self, line: Line<'a>, end: End<'a>, title: &str, is_tab: bool) -> bool {
        let title = title.trim().trim_matches('"');
        let has_content = self.lines.peek_text().is_some_and(|next| match end {
            End::Indent(indent) => next.indent() > indent,
            End::Marks(mark) => !next.trimmed().chars().all(|c| c == mark),
            End::Fence(fence) => !fence.is_closed_by(next.text),
            End::Quote | End::Shortcode => true,
        });
        let aside = (is_tab && !title.is_empty() || has_content && is_label(title))
            .then(|| self.out.open(line, title));
        self.out.text.replace(line.content(), title);
        self.open.push((end, aside));
        true
    }

    /// MkDocs' `=== "Linux"`, `!!! note "Title"` and `??? tip`.
    fn indented(&mut self, line: Line<'a>, rest: &str) -> bool {
        let (kind, title) = rest.split_at(rest.find('"').unwrap_or(rest.len()));
        let is_tab = line.trimmed().starts_with('=');
        if !rest.starts_with(' ') || is_tab && title.is_empty() {
            return false;
        }
        // Without quotes, what follows the kind is the title.
        let unquoted = kind
            .trim()
            .split_once(' ')
            .map(|(_, title)| title)
            .filter(|title| !title.starts_with("inline"));
        self.margin += INDENT;
        let title = if title.is_empty() { unquoted.unwrap_or("") } else { title };
        self.container(line, End::Indent(line.indent()), title, is_tab)
    }

    /// `:::tip Title`, `:::tip[Title]` or MyST's `:::{tip}`.
    fn colons(&mut self, line: Line<'a>, rest: &'a str) -> bool {
        let rest = rest.trim_start();
        if let Some((name, argument)) = myst(rest) {
            self.directive(line, End::Marks(':'), name, argument);
            return true;
        }
        let (kind, title) = rest.split_at(rest.find([' ', '[', '{']).unwrap_or(rest.len()));
        let title = match title.split_once(']').filter(|_| title.starts_with('[')) {
            Some((title, _)) => &title[1..],
            None if title.starts_with('{') => title.split('"').nth(1).unwrap_or(""),
            None => title,
        };
        // With a dot it names a module, whose reference a plugin puts here.
        if kind.is_empty() || kind.contains('.') {
            self.out.text.remove(line.start..line.offset_of(rest));
            return true;
        }
        self.container(line, End::Marks(':'), title, kind == "tab")
    }

    fn fenced(&mut self, line: Line<'a>, fence: Fence<'a>) {
        let language = fence.info.split(' ').next().unwrap_or("").to_ascii_lowercase();
        if let Some((name, argument)) = myst(fence.info) {
            self.directive(line, End::Fence(fence), name, argument);
        } else if QUERIES.contains(&&*language) {
            self.hide_until(line, |last| fence.is_closed_by(last));
        } else if language.starts_with("ad-") {
            self.container(line, End::Fence(fence), "", false);
        } else {
            self.code(|last| fence.is_closed_by(last));
        }
    }

    fn directive(&mut self, line: Line<'a>, end: End<'a>, name: &str, argument: &str) {
        let is_last = |last: &str| match end {
            End::Fence(fence) => fence.is_closed_by(last),
            _ => after_marks(last.trim(), ':') == Some(""),
        };
        let (directive, options) = (Directive::named(name), directive::options(&mut self.lines));
        match directive {
            Directive::Hidden => return self.hide_until(line, is_last),
            Directive::Code => self.out.text.replace(line.content(), FENCE),
            Directive::Include => {
                directive::include(line, argument, &options, self.out);
                self.open.push((end, None));
            }
            Directive::Text(words) => {
                let words = if argument.is_empty() { "" } else { words };
                self.out.text.replace(line.content(), &format!("{words}{argument}"));
                self.open.push((end, None));
            }
            Directive::Wrapper => _ = self.container(line, end, "", false),
            Directive::Labelled => _ = self.container(line, end, argument, name.contains("tab")),
        }
        options.into_iter().for_each(|option| self.out.hide(option));
        if directive == Directive::Code
            && let Some(last) = self.code(is_last)
        {
            self.out.text.replace(last.content(), FENCE);
        }
    }

    /// Passes over code, and gives the line that ends it.
    fn code(&mut self, is_last: impl Fn(&str) -> bool) -> Option<Line<'a>> {
        self.lines.find(|line| {
            let text = line.trimmed();
            if text.starts_with("--8<-- ") || text.starts_with("{{#include ") {
                self.out.hide(*line);
            }
            self.out.text.remove(line.margin(self.margin));
            is_last(line.text)
        })
    }

    fn hide_until(&mut self, first: Line<'a>, is_last: impl Fn(&str) -> bool) {
        let mut end = first.end();
        self.lines.find(|line| {
            end = line.end();
            is_last(line.text)
        });
        self.out.text.remove(first.start..end);
    }

    /// The tabs and admonitions of Hugo, Jekyll and GitBook.
    fn shortcode(&mut self, line: Line<'a>, name: &str, settings: &str) -> bool {
        const WRAPPERS: [&str; 9] =
            ["tabs", "tabpane", "hint", "alert", "note", "notice", "callout", "warning", "raw"];
        if name == "tab" {
            let named = ["title", "header", "name", "label"]
                .iter()
                .find_map(|key| attribute(settings, key));
            let title = named.or_else(|| settings.split('"').nth(1)).unwrap_or(settings);
            return self.container(line, End::Shortcode, title, true);
        }
        let is_wrapper = WRAPPERS.contains(&name.trim_start_matches('/').trim_start_matches("end"));
        is_wrapper.then(|| self.out.hide(line)).is_some()
    }

    /// Obsidian's `> [!tip] Title`. The kind moves to the text, which it may mark as a pitfall.
    fn callout(&mut self, line: Line<'a>, text: &str) -> bool {
        let Some((kind, title)) = text.strip_prefix("> [!").and_then(|rest| rest.split_once(']'))
        else {
            return false;
        };
        let title = title.trim_start_matches(['-', '+']).trim();
        let mut quoted = self
            .lines
            .clone()
            .map_while(|next| Some((next, next.trimmed().strip_prefix('>')?.trim())));
        if !is_label(title) || quoted.clone().take(2).all(|(_, text)| text.is_empty()) {
            return false;
        }
        // `[!info] Info` has no topic of its own.
        if title.eq_ignore_ascii_case(kind) {
            self.out.text.replace(line.content(), ">");
        } else {
            let aside = self.out.open(line, title);
            self.open.push((End::Quote, Some(aside)));
        }
        if let Some((next, text)) =
            quoted.next().filter(|(_, text)| text.starts_with(char::is_alphabetic))
            && ["warning", "caution", "danger"].contains(&&*kind.to_ascii_lowercase())
        {
            let at = next.offset_of(text);
            self.out.text.remove(next.margin(self.margin));
            self.out.text.replace(at..at, &format!("[!{kind}] "));
        }
        true
    }

    /// Logseq's logbooks and queries, MyST's `(labels)=`, and the marks of snippets.
    fn bookkeeping(&mut self, line: Line<'a>, text: &str) -> bool {
        let block = text.strip_prefix("- ").unwrap_or(text);
        match block {
            ":LOGBOOK:" => {
                self.hide_until(line, |last| last.trim() == ":END:" || last.trim().is_empty())
            }
            "#+BEGIN_QUERY" => self.hide_until(line, |last| last.trim() == "#+END_QUERY"),
            _ if ["#+BEGIN_", "#+END_", "{{query ", "{{embed ((", "--8<--"]
                .iter()
                .any(|start| block.starts_with(start))
                || text.starts_with('(') && text.ends_with(")=") =>
            {
                self.out.hide(line);
            }
            _ => return false,
        }
        true
    }
}
