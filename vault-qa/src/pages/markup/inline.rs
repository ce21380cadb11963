//! Markup within a line: struck-out text, inline queries, roles and macros.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;
use plaintext::markdown::{Fence, Lines, code_span_len};

use super::Output;
use super::asciidoc::Attributes;

/// A stretch of the text, and what takes its place.
type Edit<'a> = (Range<usize>, Cow<'a, str>);

/// Takes out what the writer struck out, and Dataview's inline queries.
pub(super) fn rewrite_markdown(text: &str, start: usize, out: &mut Output<'_>) {
    const STRUCK: [(&str, &str); 4] =
        [("~~", "~~"), ("<del>", "</del>"), ("<s>", "</s>"), ("<strike>", "</strike>")];
    const QUERIES: [&str; 3] = ["`= this.", "`=this.", "`$="];
    let has = |mark: &&str| memmem::find(text.as_bytes(), mark.as_bytes()).is_some();
    if !["~~", "</del>", "</s", "this.", "`$="].iter().any(has) {
        return;
    }
    each_mark(text, start, b"~<`", out, |paragraph, at| {
        let rest = &paragraph[at..];
        if QUERIES.iter().any(|query| rest.starts_with(query)) {
            return Some((at..at + code_span_len(rest), "".into()));
        }
        let (open, close) = STRUCK.into_iter().find(|(open, _)| rest.starts_with(open))?;
        let inner = until(&rest[open.len()..], close)?;
        let is_struck = open != "~~"
            || !inner.starts_with([' ', '~'])
                && !inner.ends_with(' ')
                && !paragraph[..at].ends_with('~');
        let end = at + open.len() + inner.len() + close.len();
        // A bare `-` would underline the line above it, and make a heading of that.
        let is_item = paragraph[..at].ends_with("- ")
            && matches!(paragraph.as_bytes().get(end), None | Some(b'\r' | b'\n'));
        (is_struck && !inner.is_empty())
            .then(|| (at..end, if is_item { "<!---->" } else { "" }.into()))
    });
}

/// ``:ref:`the kiln <kiln>` `` and `` `the kiln <https://…>`_ `` become their words.
pub(super) fn rewrite_rst(text: &str, start: usize, out: &mut Output<'_>) {
    each_mark(text, start, b"`", out, |paragraph, at| {
        let inner = until(&paragraph[at + 1..], "`").filter(|inner| !inner.is_empty())?;
        let end = at + inner.len() + 2;
        let is_in_role = |c: char| c.is_ascii_alphanumeric() || ":-_".contains(c);
        let before = paragraph[..at].trim_end_matches(is_in_role).len();
        let role = &paragraph[before..at];
        let is_role = role.len() > 2 && role.starts_with(':') && role.ends_with(':');
        let underscores = paragraph[end..].bytes().take(2).take_while(|byte| *byte == b'_').count();
        let labelled = inner.strip_suffix('>').and_then(|inner| inner.rsplit_once('<'));
        let words = match labelled.map(|(label, target)| (label.trim_end(), target)) {
            _ if !is_role && underscores == 0 => return None,
            _ if [":strike:", ":del:"].contains(&role) => "".into(),
            Some(("", target)) => target.into(),
            Some((label, _)) => label.into(),
            None if !is_role
                || inner.contains(' ')
                || [":ref:", ":doc:", ":term:"].contains(&role) =>
            {
                inner.into()
            }
            None if [":pep:", ":rfc:"].contains(&role) => {
                format!("{} {inner}", role[1..4].to_uppercase()).into()
            }
            None => format!("`{}`", inner.trim_start_matches(['~', '.', '!'])).into(),
        };
        Some((if is_role { before } else { at }..end + underscores, words))
    });
}

/// `{attributes}` become their values, and `xref:kiln.adoc[the kiln]` and its kin their words.
pub(super) fn rewrite_asciidoc(
    text: &str,
    start: usize,
    attributes: &Attributes,
    out: &mut Output<'_>,
) {
    const MACROS: [&str; 10] =
        ["xref:", "link:", "http:", "https:", "mailto:", "kbd:", "btn:", "pass:", "image:", "{"];
    const STRUCK: &str = "[.line-through]#";
    each_mark(text, start, b"{[<", out, |paragraph, at| {
        let rest = &paragraph[at..];
        if let Some(struck) = rest.strip_prefix(STRUCK) {
            return Some((at..at + STRUCK.len() + until(struck, "#")?.len() + 1, "".into()));
        }
        if let Some(reference) = rest.strip_prefix("<<") {
            let inner = until(reference, ">>").filter(|inner| !inner.starts_with(' '))?;
            let words = inner.split_once(',').map_or(inner, |(_, label)| label.trim());
            return Some((at..at + inner.len() + 4, words.into()));
        }
        if let Some(reference) = rest.strip_prefix('{') {
            let name = until(reference, "}")?;
            let is_address =
                until(&reference[name.len() + 1..], "[").is_some_and(|it| !it.contains(' '));
            let value = attributes.get(name).filter(|_| !is_address)?;
            return Some((at..at + name.len() + 2, value.clone().into()));
        }
        let label = until(rest.strip_prefix('[')?, "]")?;
        let from = paragraph.floor_char_boundary(at.saturating_sub(LONGEST));
        let word = paragraph[from..at].rsplit([' ', '\n', '(', '*', '"', '|']).next()?;
        let name = MACROS.into_iter().find(|name| word.starts_with(name))?;
        let words = match (name, label.trim_end_matches('^')) {
            ("image:", _) => "",
            ("http:" | "https:", "") => word,
            (_, "") => &word[name.len()..],
            (_, label) => label,
        };
        Some((at - word.len()..at + label.len() + 2, words.into()))
    });
}

/// The most bytes that one piece of inline markup may have.
const LONGEST: usize = 1_000;

/// The text before a nearby `close`.
fn until<'a>(text: &'a str, close: &str) -> Option<&'a str> {
    let near = &text.as_bytes()[..text.len().min(LONGEST)];
    memmem::find(near, close.as_bytes()).map(|end| &text[..end])
}

/// Offers `edit` each of `marks` outside code, as its paragraph and its offset there.
fn each_mark(
    text: &str,
    start: usize,
    marks: &[u8],
    out: &mut Output<'_>,
    edit: impl for<'a> Fn(&'a str, usize) -> Option<Edit<'a>>,
) {
    let mut lines = Lines::new(text, start);
    while let Some(first) = lines.next() {
        if let Some(fence) = Fence::opened_by(first.text) {
            lines.find(|line| fence.is_closed_by(line.text));
            continue;
        }
        let goes_on =
            || lines.next_if(|line| !line.is_blank() && Fence::opened_by(line.text).is_none());
        let paragraph =
            &text[first.start..std::iter::from_fn(goes_on).last().unwrap_or(first).end()];
        let is_mark = |byte: u8| byte == b'`' || marks.contains(&byte);
        let mut at = 0;
        while let Some(found) = paragraph.as_bytes()[at..].iter().copied().position(is_mark) {
            at += found;
            let byte = paragraph.as_bytes()[at];
            at = match marks.contains(&byte).then(|| edit(paragraph, at)).flatten() {
                Some((range, with)) => {
                    out.text.replace(first.start + range.start..first.start + range.end, &with);
                    range.end
                }
                None if byte == b'`' => at + code_span_len(&paragraph[at..]),
                None => at + 1,
            };
        }
    }
}
