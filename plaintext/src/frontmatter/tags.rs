//! The many ways to write a list of tags.

use std::borrow::Cow;

use super::fields::Fields;
use super::{Pairs, item_text, lenient, same_key};
use crate::yaml::Node;

pub(super) fn is_key(key: &str) -> bool {
    same_key(key, "tags") || same_key(key, "tag")
}

pub(super) fn collect<'a>(node: &'a Node, tags: &mut Vec<Cow<'a, str>>) {
    if let Some(text) = node.as_str() {
        tags.extend(split(text).filter_map(clean).map(Cow::Borrowed));
    }
    for item in node.items() {
        match item.as_str() {
            Some(text) => tags.extend(clean(text).map(Cow::Borrowed)),
            None if item.is_map() => tags.extend(item_text(item)),
            // `[[a link]]` without quotes.
            None => {
                let inner = item.items().flat_map(Node::strings);
                tags.extend(inner.filter_map(clean).map(Cow::Borrowed));
            }
        }
    }
}

/// To YAML, `- #clay` is an empty item with a comment, and `-clay` is no item. To the writer both are tags.
pub(super) fn recover_misread_items(text: &str, fields: &Fields<'_>, pairs: &mut Pairs) {
    let is_hashtags = |text: &str| {
        let mut tags = split(text).map(str::trim).filter(|tag| !tag.is_empty());
        text.starts_with('#') && tags.all(|tag| tag.len() > 1 && tag.starts_with('#'))
    };
    let is_item = |line: &str| {
        let item = line.trim_start().strip_prefix('-');
        item.is_some_and(|item| is_hashtags(item.trim()))
    };
    for (_, node) in pairs.iter_mut().filter(|(key, _)| is_key(key)) {
        let Ok(at) = fields.all.binary_search_by_key(&node.line, |field| field.line) else {
            continue;
        };
        let written = &text[fields.all[at].value.clone()];
        let is_unspaced_list = node.as_str().is_some()
            && written.starts_with(['\n', '\r'])
            && written.trim_start().starts_with('-');
        let has_hashtags =
            || (node.is_null() && is_hashtags(written.trim())) || written.lines().any(is_item);
        if is_unspaced_list || (written.contains('#') && has_hashtags()) {
            node.value = lenient::value(written, node.line);
        }
    }
}

/// Splits on commas if there are any, else on spaces, but never inside `[[ ]]`.
fn split(text: &str) -> impl Iterator<Item = &str> {
    let outside_links = || {
        let (mut inside, mut previous) = (false, ' ');
        move |c: char| {
            if c == previous && matches!(c, '[' | ']') {
                inside = c == '[';
            }
            previous = c;
            !inside
        }
    };
    let (mut before, mut outside) = (outside_links(), outside_links());
    let has_commas = text.chars().any(|c| before(c) && c == ',');
    text.split(move |c: char| outside(c) && if has_commas { c == ',' } else { c.is_whitespace() })
}

fn clean(tag: &str) -> Option<&str> {
    let tag = tag.trim();
    // YAML takes a word processor's quotes for part of the text.
    let tag = tag.strip_prefix('“').and_then(|rest| rest.strip_suffix('”')).unwrap_or(tag);
    let tag = tag.strip_prefix('#').unwrap_or(tag);
    let link = tag.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]"));
    Some(link.unwrap_or(tag).trim()).filter(|tag| !tag.is_empty())
}
