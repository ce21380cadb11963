//! The fields at the top of a note: YAML, TOML or Logseq properties, as people really write them.

mod block;
mod edit;
mod fields;
mod lenient;
mod simple;
mod tags;
#[cfg(test)]
mod tests;
mod toml;

use std::borrow::Cow;
use std::sync::Arc;

use self::block::{Block, Format};
use self::fields::Fields;
use crate::yaml::{self, Node, Value};
use crate::{Damage, Limits, Warning};

type Pairs = Vec<(Arc<str>, Node)>;

/// A note's frontmatter. A note without any has an empty one.
///
/// Keys match without regard to case, or to space, hyphen or underscore.
#[derive(Clone, Debug)]
pub struct Frontmatter<'a> {
    text: &'a str,
    block: Option<Block>,
    pairs: Pairs,
}

impl<'a> Frontmatter<'a> {
    /// Reads the top of `text`. What strict parsing refuses is recovered line by line, with a warning.
    pub fn parse(path: &str, text: &'a str, limits: &Limits, warnings: &mut Vec<Warning>) -> Self {
        let block = Block::find(text);
        let mut warn = |line, problem: &str| {
            let message = format!("{problem}; the fields were read line by line, so check them");
            warnings.push(Warning::new("bad-frontmatter", path, message).at_line(line));
        };
        let pairs = block.as_ref().and_then(|block| match block.format {
            Format::Yaml => read_yaml(text, block, limits, &mut warn),
            Format::Toml => Some(toml::read(text, block, &mut warn)),
            Format::Logseq => Some(block.properties(text)),
        });
        let block = block.filter(|_| pairs.is_some());
        if let Some(block) = block.as_ref().filter(|block| !block.closed) {
            warn(block.first_line - 1, "the frontmatter has no closing fence");
        }
        Self { text, block, pairs: pairs.unwrap_or_default() }
    }

    /// The offset in the text at which the note's body begins.
    pub fn body_start(&self) -> usize {
        self.block.as_ref().map_or(0, |block| block.body_start)
    }

    /// The text after the frontmatter.
    pub fn body(&self) -> &'a str {
        &self.text[self.body_start()..]
    }

    /// Every key, as written, with its value.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Node)> {
        self.pairs.iter().map(|(key, node)| (&**key, node))
    }

    /// The value of `key`; of a repeated key, the last.
    pub fn node(&self, key: &str) -> Option<&Node> {
        let found = self.pairs.iter().rfind(|(name, _)| same_key(name, key));
        found.map(|(_, node)| node)
    }

    /// The line of `key` in the file, from 1.
    pub fn line(&self, key: &str) -> Option<usize> {
        self.node(key).map(Node::line)
    }

    /// The trimmed text of `key`, unless it is blank. A list of one counts as its item.
    pub fn string(&self, key: &str) -> Option<Cow<'_, str>> {
        let node = self.node(key)?;
        match node.items().as_slice() {
            [only] => item_text(node).or_else(|| item_text(only)),
            _ if node.is_map() => None,
            _ => item_text(node),
        }
    }

    /// The trimmed items of `key`, without blank ones. One string is a list of one.
    ///
    /// A repeated key gives the items of all.
    pub fn list(&self, key: &str) -> Vec<Cow<'_, str>> {
        let mut items = Vec::new();
        for (_, node) in self.entries().filter(|(name, _)| same_key(name, key)) {
            match item_text(node) {
                Some(text) => items.push(text),
                None => items.extend(node.items().filter_map(item_text)),
            }
        }
        items
    }

    /// The items of `tags` and `tag`, as spelled, without a leading `#`.
    ///
    /// One string is split on commas if it has any, else on spaces.
    pub fn tags(&self) -> Vec<Cow<'_, str>> {
        let own = self.entries().filter(|(key, _)| tags::is_key(key));
        // Zola keeps them one level down.
        let nested = self.node("taxonomies").and_then(|node| node.get("tags"));
        let mut found = Vec::new();
        for node in own.map(|(_, node)| node).chain(nested) {
            tags::collect(node, &mut found);
        }
        found
    }
}

/// `None` if the block is prose between two rules.
fn read_yaml(
    text: &str,
    block: &Block,
    limits: &Limits,
    warn: &mut impl FnMut(usize, &str),
) -> Option<Pairs> {
    let fields = Fields::split(text, block);
    let mut pairs = match simple::read(text, &fields) {
        Some(pairs) => pairs,
        None => {
            let yaml = &text[block.content.clone()];
            match yaml::documents_from_line(yaml, block.first_line, limits).as_deref() {
                Ok([]) => Vec::new(),
                Ok([root]) if root.is_map() => root.pairs().to_vec(),
                _ if fields.all.is_empty() => return None,
                refused => {
                    let (line, cause) = match refused {
                        Err(Damage::Syntax { line, message, .. }) => (*line, message.as_str()),
                        Err(_) => (block.first_line, "it nests or expands past the limit"),
                        Ok(_) => (block.first_line, "it is not `key: value` lines"),
                    };
                    warn(line, &format!("the frontmatter is not valid YAML ({cause})"));
                    lenient::read(text, &fields, limits)
                }
            }
        }
    };
    tags::recover_misread_items(text, &fields, &mut pairs);
    let mut keys = Vec::from_iter(pairs.iter().map(|(key, node)| (&**key, node.line)));
    keys.sort_unstable();
    if let Some([_, (key, line)]) = keys.array_windows().find(|[a, b]| a.0 == b.0) {
        warn(*line, &format!("the frontmatter repeats the key `{key}`"));
    }
    Some(pairs)
}

/// One list item as text, also where YAML read `[[link]]` as nested lists or `a: b` as a map.
fn item_text(node: &Node) -> Option<Cow<'_, str>> {
    let text: Cow<'_, str> = match (&node.value, node.items().as_slice(), node.pairs()) {
        (Value::Scalar(text), ..) => text.trim().into(),
        (_, [inner], _) if inner.items().len() > 0 => {
            format!("[[{}]]", Vec::from_iter(inner.strings()).join(", ")).into()
        }
        (_, _, [(key, value)]) if value.is_null() => format!("{key}:").into(),
        (_, _, [(key, value)]) => format!("{key}: {}", value.as_str()?.trim()).into(),
        _ => return None,
    };
    (!text.is_empty()).then_some(text)
}

fn same_key(a: &str, b: &str) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = u8> {
        let kept = key.bytes().filter(|byte| !b" -_".contains(byte));
        kept.map(|byte| byte.to_ascii_lowercase())
    }
    letters(a).eq(letters(b))
}
