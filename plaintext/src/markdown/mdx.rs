//! MDX as Markdown: without imports, exports, comments and tags.
//!
//! An element with a label, such as a tab, becomes a `:::tab LABEL` container, and an imported page
//! that is shown becomes an `![[embed]]`.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use memchr::memmem;

use super::{Fence, Line, Lines, Rewriter, code_span_len};

/// Whether a file is MDX. Docusaurus reads `.md` so too, which shows in its imports and tabs.
pub fn is_mdx(path: &str, body: &str) -> bool {
    let starts_line = |word: &str, fits: fn(&str) -> bool| {
        memmem::find_iter(body.as_bytes(), word).any(|at| {
            (at == 0 || body[..at].ends_with('\n')) && body[at..].lines().next().is_some_and(fits)
        })
    };
    path.rsplit_once('.').is_some_and(|(_, ext)| ext.eq_ignore_ascii_case("mdx"))
        || starts_line("<Tabs", |_| true)
        || starts_line("import ", |line| line.contains("@theme/") || line.contains("@site/"))
}

/// `body` as plain Markdown, with every line where it was.
pub fn without_mdx(body: &str) -> Cow<'_, str> {
    let mut out = Rewriter::new(body);
    rewrite_mdx(body, 0, &mut out);
    out.finish().map_or(body.into(), |(text, _)| text.into())
}

/// [`without_mdx`], for `text` from the offset `start` on.
pub fn rewrite_mdx(text: &str, start: usize, out: &mut Rewriter<'_>) {
    let closed = text.match_indices("</").map(|(at, _)| name_of(&text[at + 2..])).collect();
    let (pages, open) = Default::default();
    let mut reader = Reader { text, out, closed, pages, open, done: start, unclosed_until: 0 };
    let mut lines = Lines::new(text, start);
    // Indentation makes no code in MDX. After a tag, the next line says how much of it to take off.
    let mut margin = None;
    let (mut code, mut wrapper): (Option<Fence<'_>>, Option<Fence<'_>>) = (None, None);
    while let Some(line) = lines.next() {
        if line.is_blank() || line.end() <= reader.done {
            continue;
        }
        let columns = margin.unwrap_or(usize::MAX).min(line.indent());
        reader.out.remove(line.margin(columns));
        if let Some(fence) = code {
            code = code.filter(|_| !fence.is_closed_by(line.text));
            continue;
        }
        margin = Some(columns);
        if wrapper.take_if(|fence| fence.is_closed_by(line.text)).is_some() {
            reader.out.remove(line.range());
        } else if let Some(fence) = Fence::opened_by(line.text) {
            // Docusaurus reads what this fence holds as MDX.
            if fence.info == "mdx-code-block" {
                reader.out.remove(line.range());
                wrapper = Some(fence);
            } else {
                code = Some(fence);
            }
        } else if is_script(line.text) {
            reader.script(line, &mut lines);
        } else if reader.inline(line) {
            margin = None;
        }
    }
}

/// The text of an attribute in a tag, written `name="text"`, `name='text'` or `name={"text"}`.
pub fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    tag.match_indices(name).find_map(|(at, _)| {
        let value = tag[at + name.len()..].strip_prefix('=')?.trim_start_matches('{');
        let quote = value.chars().next().filter(|c| matches!(c, '"' | '\''))?;
        let (value, _) = value[1..].split_once(quote)?;
        tag[..at].ends_with(char::is_whitespace).then_some(value)
    })
}

struct Reader<'a, 'b, 'c> {
    text: &'a str,
    out: &'b mut Rewriter<'c>,
    /// The names of all closing tags. `Vec<String>` has none, and is text.
    closed: HashSet<&'a str>,
    /// The imported pages, by the name of their component.
    pages: HashMap<&'a str, &'a str>,
    /// The open elements, and whether each became a container.
    open: Vec<(&'a str, bool)>,
    /// The end of the last tag, comment or code span, which may be on a later line.
    done: usize,
    /// Looking for the end of a tag or comment failed here, so nothing before it looks again.
    unclosed_until: usize,
}

impl<'a> Reader<'a, '_, '_> {
    /// Takes out imports and exports, up to a blank line outside brackets.
    fn script(&mut self, first: Line<'a>, lines: &mut Lines<'a>) {
        let (mut next, mut depth) = (Some(first), 0_isize);
        while let Some(line) = next {
            if let ["import", name, "from", path] =
                line.text.split_whitespace().collect::<Vec<_>>()[..]
                && let path = path.trim_matches(['"', '\'', ';'])
                && (path.ends_with(".md") || path.ends_with(".mdx"))
            {
                self.pages.insert(name, path.trim_start_matches("@site"));
            }
            depth += line.text.matches(['{', '(', '[']).count() as isize;
            depth -= line.text.matches(['}', ')', ']']).count() as isize;
            self.out.remove(line.range());
            let is_over = depth <= 0 && line.trimmed().ends_with([';', '"', '\'']);
            next = lines.next_if(|next| match next.is_blank() {
                true => depth > 0,
                false => {
                    !is_over && !next.text.starts_with("# ") && !next.text.starts_with(['`', '~'])
                }
            });
        }
    }

    /// Takes the tags and comments out of a line, and says whether it has nothing else.
    fn inline(&mut self, line: Line<'a>) -> bool {
        let (text, end) = (self.text, line.start + line.text.trim_ascii_end().len());
        let (mut at, mut removed_to) = (self.done.max(line.start), self.done);
        let mut is_first = self.done <= line.start;
        while let Some(found) = text.get(at..end).and_then(|rest| rest.find(['<', '{', '`', '\\']))
        {
            is_first &= text[at..at + found].trim().is_empty();
            at += found;
            let rest = &text[at..];
            let len = match rest.as_bytes()[0] {
                b'<' => self.tag(at, is_first, end),
                b'{' => self.comment(at),
                _ => None,
            };
            is_first &= len.is_some();
            removed_to = len.map_or(removed_to, |len| at + len);
            at += len.unwrap_or_else(|| match rest.as_bytes()[0] {
                b'`' => code_span_len(rest),
                b'\\' => rest.ceil_char_boundary(2),
                _ => 1,
            });
        }
        self.done = at;
        is_first && removed_to >= end
    }

    /// Takes out the `{/* comment */}` or `{" "}` at `at`, and gives its length.
    fn comment(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        if rest.starts_with("{' '}") || rest.starts_with("{\" \"}") {
            self.out.replace(at..at + 5, " ");
            return Some(5);
        }
        if !rest.starts_with("{/*") || at < self.unclosed_until {
            return None;
        }
        let Some(len) = rest.find("*/}").map(|end| end + 3) else {
            self.unclosed_until = self.text.len();
            return None;
        };
        self.out.remove(at..at + len);
        Some(len)
    }

    /// Rewrites the tag at `at`, and gives its length.
    fn tag(&mut self, at: usize, starts_line: bool, line_end: usize) -> Option<usize> {
        let rest = &self.text[at..];
        let is_closing = rest.starts_with("</");
        let after_mark = &rest[1 + usize::from(is_closing)..];
        let name = name_of(after_mark);
        let after_name = &after_mark[name.len()..];
        let is_named = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && after_name.starts_with(|c: char| c.is_whitespace() || c == '/' || c == '>');
        if !(is_named || after_mark.starts_with('>')) || at < self.unclosed_until {
            return None;
        }
        let len = tag_len(rest).inspect_err(|seen| self.unclosed_until = at + seen).ok()?;
        let tag = &rest[..len];
        let is_empty = tag.ends_with("/>") || ["br", "img", "hr"].contains(&name);
        if !is_empty && !self.closed.contains(name) {
            return None;
        }
        let is_alone = starts_line && at + len >= line_end;
        let names: &[&str] = match name {
            "TabItem" | "Tab" => &["label", "title", "value", "name"],
            _ if name.starts_with(char::is_uppercase) => &["label", "title", "name", "path"],
            _ => &[],
        };
        let label = names.iter().find_map(|name| attribute(tag, name));
        let with = match (self.pages.get(name), label) {
            _ if is_closing => {
                let was_container =
                    self.open.pop_if(|(open, _)| *open == name).is_some_and(|open| open.1);
                if was_container && is_alone { ":::".to_owned() } else { String::new() }
            }
            (Some(page), _) => format!("![[{page}]]"),
            (_, Some(label)) if is_alone && !is_empty => format!(":::tab {label}"),
            (_, Some(label)) if starts_line && !is_empty => format!("{label}: "),
            _ if ["br", "td", "th", "li"].contains(&name) => " ".to_owned(),
            _ => String::new(),
        };
        if !is_closing && !is_empty {
            self.open.push((name, with.starts_with(":::")));
        }
        self.out.replace(at..at + len, &with);
        Some(len)
    }
}

fn is_script(line: &str) -> bool {
    let starts = |rest: &str, words: &[&str]| words.iter().any(|word| rest.starts_with(word));
    match line.split_once(' ') {
        Some(("import", rest)) => {
            starts(rest, &["{", "*", "\"", "'"])
                || rest.contains("from '")
                || rest.contains("from \"")
        }
        Some(("export", rest)) => starts(
            rest,
            &["const ", "let ", "var ", "function ", "default ", "async ", "class ", "{"],
        ),
        _ => false,
    }
}

fn name_of(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c));
    &text[..end.unwrap_or(text.len())]
}

/// The length of the tag that `text` starts with, or how far it was looked for in vain.
fn tag_len(text: &str) -> Result<usize, usize> {
    const LONGEST: usize = 16_384;
    let (mut braces, mut quote, mut previous) = (0_usize, None, b'<');
    for (at, byte) in text.bytes().enumerate().take(LONGEST).skip(1) {
        match byte {
            _ if quote.is_some() => quote = quote.filter(|quote| *quote != byte),
            b'{' => braces += 1,
            b'}' if braces > 0 => braces -= 1,
            _ if braces > 0 => {}
            b'"' | b'\'' if previous == b'=' => quote = Some(byte),
            b'>' => return Ok(at + 1),
            b'<' | b'`' | b',' | b'(' => return Err(at),
            _ => {}
        }
        previous = byte;
    }
    Err(LONGEST)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scripts_comments_and_tags_go() {
        for (mdx, markdown) in [
            ("import {\n  A,\n} from 'a';\nText", "\n\n\nText"),
            (
                "export const a = () => (\n\n  <b/>\n);\n\nimport duties apply",
                "\n\n\n\n\nimport duties apply",
            ),
            ("Press <Kbd a={b > 1}>Ctrl</Kbd>.{/* no\nno */} Go", "Press Ctrl.\n Go"),
            ("<Note>\n    Hot.\n\n    - a\n      - b\n</Note>", "\nHot.\n\n- a\n  - b\n"),
            ("<TabItem value=\"m\"\n  label=\"macOS\">\n  A\n</TabItem>", ":::tab macOS\n\nA\n:::"),
            ("<Tab title='Linux'>A</Tab>", "Linux: A"),
            ("import Rest from './_rest.mdx';\n\n<Rest />", "\n\n![[./_rest.mdx]]"),
            ("```mdx-code-block\nimport A from 'a';\n```\nB", "\n\n\nB"),
        ] {
            assert_eq!(without_mdx(mdx), markdown);
        }
    }

    #[test]
    fn code_and_text_that_only_look_like_mdx_stay() {
        let text = "A Vec<String>, 1 < 2 > 0, `<b/>`, \\<b/> and <https://a.example>.\n\n\
                    ```js\nimport a from 'a';\n<b/>\n```\n- a\n    - b {/* open";
        assert_eq!(without_mdx(text), text);
    }
}
