use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::{Comments, parser};

/// A wikilink, embed or Markdown link to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The file as written, without a label or `#heading`. Percent-encoding is kept.
    pub target: String,
    /// The whole link.
    pub range: Range<usize>,
}

/// The links to files in `text`. Web addresses and links within the page are left out.
pub fn links(text: &str) -> Vec<Link> {
    let comments = Comments::find(text);
    let link = |(event, range): (Event<'_>, Range<usize>)| {
        let Event::Start(
            Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
        ) = event
        else {
            return None;
        };
        let is_wikilink = matches!(link_type, LinkType::WikiLink { .. });
        // In a table the label follows `\|`, and the parser leaves the backslash here.
        let target = dest_url.split('#').next().unwrap_or("").trim_end_matches('\\').trim();
        let is_external = link_type == LinkType::Email || !is_wikilink && has_scheme(target);
        (!target.is_empty() && !is_external && !comments.hide(range.start))
            .then(|| Link { target: target.into(), range })
    };
    parser(text).filter_map(link).collect()
}

fn has_scheme(target: &str) -> bool {
    let is_scheme =
        |name: &str| name.bytes().all(|b| b.is_ascii_alphanumeric() || b"+-.".contains(&b));
    target.starts_with("//") || target.split_once(':').is_some_and(|(name, _)| is_scheme(name))
}

/// The ranges of `text` outside code, comments, HTML and the addresses of links.
///
/// Neighbouring pieces are joined, and a wikilink is kept whole, with its brackets.
pub fn prose(text: &str) -> Vec<Range<usize>> {
    let comments = Comments::find(text);
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut in_code = false;
    let mut done = 0;
    for (event, range) in parser(text) {
        let is_prose = match event {
            Event::Start(Tag::CodeBlock(_)) | Event::End(TagEnd::CodeBlock) => {
                in_code = matches!(event, Event::Start(_));
                false
            }
            Event::Start(Tag::Link { link_type: LinkType::WikiLink { .. }, .. }) => true,
            Event::Start(Tag::Link { link_type: LinkType::Autolink, .. }) => {
                done = range.end;
                false
            }
            Event::Text(_) => !in_code,
            _ => false,
        };
        if is_prose && range.start >= done {
            done = range.end;
            comments.subtract(range, |piece| match ranges.last_mut() {
                Some(last) if last.end == piece.start => last.end = piece.end,
                _ => ranges.push(piece),
            });
        }
    }
    ranges
}

/// The words that a reader sees, on one line. Code spans keep their backticks.
pub fn plain(text: &str) -> String {
    let comments = Comments::find(text);
    let mut seen = String::with_capacity(text.len());
    let mut open_tags = HashSet::new();
    for (event, range) in parser(text) {
        match event {
            Event::Text(words) if *words == text[range.clone()] => {
                comments.subtract(range, |piece| seen.push_str(&text[piece]));
            }
            _ if comments.hide(range.start) => {}
            Event::Text(words) => seen.push_str(&words),
            Event::Code(_) => seen.push_str(&text[range]),
            Event::InlineHtml(tag) if tag.starts_with("<br") => seen.push(' '),
            // `Vec<u8>`, `<name>` and `<sup>` say something, unlike comments and anchors.
            Event::InlineHtml(tag) if !tag.contains(['=', '/', '!']) => {
                seen.push_str(&tag);
                open_tags.insert(tag.replacen('<', "</", 1));
            }
            Event::InlineHtml(tag) if open_tags.contains(&*tag) => seen.push_str(&tag),
            Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis)
                if is_literal(text, &range) =>
            {
                seen.push_str(&text[range][..1]);
            }
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_literal(text, &range) => {
                seen.push_str(&text[range][..2]);
            }
            Event::Html(html) if !html.trim_start().starts_with("<!--") => seen.push_str(&html),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {}
            Event::SoftBreak | Event::HardBreak | Event::End(_) => seen.push(' '),
            _ => {}
        }
    }
    seen.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether marks of emphasis are more likely meant as they stand, as in `5*1024*8` or `__init__`.
fn is_literal(text: &str, range: &Range<usize>) -> bool {
    let is_in_word = |c: char| c.is_ascii_alphanumeric();
    let name = text[range.clone()].strip_prefix("__");
    text[..range.start].ends_with(is_in_word)
        || text[range.end..].starts_with(is_in_word)
        || name.is_some_and(|name| name.chars().all(|c| c == '_' || c.is_ascii_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_in_every_form() {
        let text = "[[Cone 6.5 test]] [[a/b#Top|the *b*]] [x](glaze/wood%20ash.md#y) ![[pic]] [[Firing: two]]\n\
                    `[[code]]` <!-- [[html]] --> %% [[hidden]] %% [w](https://example.org) [[#here]]\n\n\
                    |h|\n|-|\n|[[row\\|label]]|\n";
        let found = links(text);
        let targets: Vec<_> = found.iter().map(|link| &*link.target).collect();
        assert_eq!(
            targets,
            ["Cone 6.5 test", "a/b", "glaze/wood%20ash.md", "pic", "Firing: two", "row"]
        );
        assert_eq!(&text[found[0].range.clone()], "[[Cone 6.5 test]]");
    }

    #[test]
    fn prose_leaves_out_code_and_comments() {
        let text = "a_b #[[salt glaze]] `c` %%d%% [e](f#g) <https://h.example/#i>\n\n```\nj\n```\n";
        let found: Vec<_> = prose(text).into_iter().map(|range| text[range].trim()).collect();
        let found: Vec<_> = found.into_iter().filter(|piece| !piece.is_empty()).collect();
        assert_eq!(found, ["a_b #[[salt glaze]]", "e"]);
    }

    #[test]
    fn plain_text_is_what_a_reader_sees() {
        let text = "- **Fire** to\n  [cone 6](c.md)\\. Use `a*b`, Vec<u8><!-- no --> %%no%% [[k|the kiln]]";
        assert_eq!(plain(text), "Fire to cone 6. Use `a*b`, Vec<u8> the kiln");
    }

    #[test]
    fn marks_that_carry_meaning_stay() {
        for text in ["5*1024*1024 bytes", "2**20, or 2**30", "See __init__.py", "10<sup>3</sup> kg"]
        {
            assert_eq!(plain(text), text);
        }
        assert_eq!(
            plain("*Hot*, __very hot__ <a name=\"k\">窯</a>は**熱**い"),
            "Hot, very hot 窯は熱い"
        );
    }
}
