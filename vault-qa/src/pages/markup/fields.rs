//! Frontmatter as facts: a line of `key: value` for each field that says something.

use plaintext::frontmatter::Frontmatter;
use plaintext::markdown::{Lines, Rewriter};
use plaintext::path;
use plaintext::yaml::Node;

use super::Rewritten;

/// `text` with each fact on the line of its key, and nothing else of the frontmatter.
pub(in crate::pages) fn as_facts(
    file: &str,
    text: &str,
    frontmatter: &Frontmatter<'_>,
) -> Rewritten {
    let mut fields: Vec<_> = frontmatter.entries().collect();
    fields.sort_by_key(|(_, node)| node.line());
    let mut fields = fields.into_iter().peekable();
    let mut out = Rewriter::new(text);
    let mut lines = Lines::new(&text[..frontmatter.body_start()], 0);
    while let Some(line) = lines.next() {
        // A flow map has several fields on a line.
        let own = std::iter::from_fn(|| fields.next_if(|(_, node)| node.line() <= line.number));
        let facts: Vec<_> = own.filter_map(|(key, node)| fact(file, key, node)).collect();
        let next_key = fields.peek().map_or(usize::MAX, |(_, node)| node.line());
        let mut end = line.end();
        while let Some(more) = lines.next_if(|next| {
            let is_value = !next.is_blank() && !["---", "...", "+++"].contains(&next.trimmed());
            !facts.is_empty() && next.number < next_key && is_value
        }) {
            end = more.end();
        }
        out.replace(line.start..end, &facts.join("; "));
    }
    out.finish()
}

fn fact(file: &str, key: &str, node: &Node) -> Option<String> {
    let value = in_words(node);
    // `id: kiln` in `kiln.md` would be the best match for any question on the kiln.
    let is_name = || value.trim_matches('/').eq_ignore_ascii_case(path::stem(file));
    (!is_presentation(key) && !value.is_empty() && !is_name()).then(|| format!("{key}: {value}"))
}

fn in_words(node: &Node) -> String {
    let mut parts: Vec<String> = match (node.as_str(), node.items().as_slice()) {
        (Some(text), _) => vec![text.trim().to_owned()],
        // YAML reads a `[[link]]` without quotes as a list in a list.
        (_, [inner]) if inner.items().len() > 0 => vec![format!("[[{}]]", in_words(inner))],
        (_, items) => items.iter().map(in_words).collect(),
    };
    parts.extend(node.entries().map(|(key, value)| format!("{key}: {}", in_words(value))));
    parts.retain(|part| !part.is_empty());
    parts.join(", ")
}

/// Whether a key names the page, or tells a site or an editor how to show it. Keys that may also be
/// facts, such as `weight` and `order`, are not among them.
pub(super) fn is_presentation(key: &str) -> bool {
    #[rustfmt::skip]
    const WHOLE: [&str; 25] = [
        "title", "linktitle", "navtitle", "tag", "tags", "taxonomies", "alias", "aliases", "keywords",
        "layout", "template", "slug", "permalink", "menu", "publish", "mobile", "collapsed", "hide",
        "icon", "icons", "orphan", "myst", "jupytext", "kernelspec", "experimental",
    ];
    #[rustfmt::skip]
    const STARTS: [&str; 16] = [
        "sidebar", "cssclass", "redirect", "pagination", "hide_", "nav_", "page-", "toc_", "toc-",
        "toclevels", "displayed_sidebar", "custom_edit_url", "imagesdir", "source-", "url-",
        "semantic-hints",
    ];
    let key = key.to_ascii_lowercase();
    key == "toc" || WHOLE.contains(&&*key) || STARTS.iter().any(|start| key.starts_with(start))
}
