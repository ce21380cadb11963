//! YAML as a tree of text: `no` and `1.10` keep their spelling, and every node knows its line.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use granit_parser::{ErrorKind, Event, Parser, ScanError};

use crate::{Damage, Limits};

/// A scalar, list, map or null. Cheap to clone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub(crate) value: Value,
    pub(crate) line: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Null,
    Scalar(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[(Arc<str>, Node)]>),
}

/// Every document of `text` that is not empty. JSON is YAML too.
///
/// Aliases and `<<` merges are expanded, up to a small multiple of the text's size.
pub fn documents(text: &str, limits: &Limits) -> Result<Vec<Node>, Damage> {
    documents_from_line(text, 1, limits)
}

impl Node {
    /// The value of `key` in a map; of a repeated key, the last. It searches the whole map.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entries().rfind(|(name, _)| *name == key).map(|(_, node)| node)
    }

    /// A scalar's text. Null has none.
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text) => Some(text),
            _ => None,
        }
    }

    /// A list's items. Any other node has none.
    pub fn items(&self) -> std::slice::Iter<'_, Node> {
        match &self.value {
            Value::List(items) => items.iter(),
            _ => [].iter(),
        }
    }

    /// A map's keys and values, in order. Any other node has none.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (&str, &Node)> + Clone {
        self.pairs().iter().map(|(key, node)| (&**key, node))
    }

    /// The scalars of a list, or this node's own text: for fields that take one value or many.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        let items = self.items().filter_map(Node::as_str);
        self.as_str().into_iter().chain(items)
    }

    /// Whether this is a map.
    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// Whether this is `null`, `~` or nothing at all.
    pub fn is_null(&self) -> bool {
        self.value == Value::Null
    }

    /// The line, from 1. For a value in a map it is the key's line.
    pub fn line(&self) -> usize {
        self.line
    }

    pub(crate) fn pairs(&self) -> &[(Arc<str>, Node)] {
        match &self.value {
            Value::Map(pairs) => pairs,
            _ => &[],
        }
    }
}

impl Value {
    /// What a scalar without quotes means.
    pub(crate) fn unquoted(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            _ => Self::Scalar(text.into()),
        }
    }

    pub(crate) fn at(self, line: usize) -> Node {
        Node { value: self, line }
    }
}

/// [`documents`], for text that starts at `first_line` of its file.
pub(crate) fn documents_from_line(
    text: &str,
    first_line: usize,
    limits: &Limits,
) -> Result<Vec<Node>, Damage> {
    let options = granit_parser::options! {
        emit_comments: false,
        flow_nesting_limit: limits.depth.saturating_add(1),
        block_nesting_limit: limits.depth.saturating_add(1),
    };
    let mut tree = Tree {
        depth: limits.depth,
        expansion_left: text.len().saturating_mul(16).saturating_add(1 << 16),
        open: Vec::new(),
        anchors: HashMap::new(),
        documents: Vec::new(),
    };
    for event in Parser::new_from_str_with_options(text, options) {
        let (event, span) = event.map_err(|error| damage(&error, first_line))?;
        tree.take(event, first_line + span.start.line().saturating_sub(1))?;
    }
    Ok(tree.documents)
}

/// Builds nodes from events with a stack of its own, so that depth cannot overflow the thread's.
struct Tree {
    depth: usize,
    expansion_left: usize,
    open: Vec<Collection>,
    anchors: HashMap<usize, (Node, Extent)>,
    documents: Vec<Node>,
}

struct Collection {
    /// For a map, keys and values in turn.
    children: Vec<Node>,
    extent: Extent,
    anchor: usize,
    line: usize,
}

/// The size of a node once its aliases are expanded.
#[derive(Clone, Copy)]
struct Extent {
    size: usize,
    levels: usize,
}

impl Tree {
    fn take(&mut self, event: Event<'_>, line: usize) -> Result<(), Damage> {
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let size = 1 + value.len();
                let value = match style.is_plain() {
                    true => Value::unquoted(&value),
                    false => Value::Scalar(value.into()),
                };
                self.add(value.at(line), Extent { size, levels: 0 }, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                // The parser rejects unknown anchors, so a missing one means that the alias is recursive.
                let (node, extent) = self.anchors.get(&anchor_id).ok_or(Damage::TooDeep)?.clone();
                let left = self.expansion_left.checked_sub(extent.size);
                self.expansion_left = left.ok_or(Damage::TooDeep)?;
                self.add(node.value.at(line), extent, 0)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                self.open.push(Collection {
                    children: Vec::new(),
                    extent: Extent { size: 1, levels: 1 },
                    anchor: anchor_id,
                    line,
                });
                Ok(())
            }
            Event::SequenceEnd { .. } => self.close(|items| Value::List(items.into())),
            Event::MappingEnd { .. } => self.close(map),
            _ => Ok(()),
        }
    }

    fn close(&mut self, build: fn(Vec<Node>) -> Value) -> Result<(), Damage> {
        self.open.pop().map_or(Ok(()), |done| {
            self.add(build(done.children).at(done.line), done.extent, done.anchor)
        })
    }

    fn add(&mut self, node: Node, extent: Extent, anchor: usize) -> Result<(), Damage> {
        if self.open.len() + extent.levels > self.depth {
            return Err(Damage::TooDeep);
        }
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), extent));
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.extent.size += extent.size;
                parent.extent.levels = parent.extent.levels.max(extent.levels + 1);
                parent.children.push(node);
            }
            None if node.is_null() => {}
            None => self.documents.push(node),
        }
        Ok(())
    }
}

/// Pairs keys with values. A key that is not text, as in the template `{{date}}`, is dropped.
fn map(children: Vec<Node>) -> Value {
    let mut pairs = Vec::with_capacity(children.len() / 2);
    let mut bases = Vec::new();
    let mut children = children.into_iter();
    while let (Some(key), Some(node)) = (children.next(), children.next()) {
        match key.value {
            Value::Scalar(name) if &*name == "<<" => bases.push(node),
            Value::Scalar(name) => pairs.push((name, node.value.at(key.line))),
            _ => {}
        }
    }
    if !bases.is_empty() {
        let mut seen: HashSet<_> = pairs.iter().map(|(key, _)| key.clone()).collect();
        let maps = bases.iter().flat_map(|base| base.items().chain([base]));
        let inherited = maps.flat_map(Node::pairs);
        pairs.extend(inherited.filter(|(key, _)| seen.insert(key.clone())).cloned());
    }
    Value::Map(pairs.into())
}

fn damage(error: &ScanError, first_line: usize) -> Damage {
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => Damage::TooDeep,
        _ => Damage::Syntax {
            line: first_line + error.marker().line().saturating_sub(1),
            column: error.marker().col() + 1,
            message: error.info(),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Vec<Node>, Damage> {
        documents(text, &Limits::default())
    }

    #[test]
    fn scalars_keep_their_spelling_and_line() {
        let root = &parse("a: no\nb:\n  - 1.10\n  - 007\nc: ~\nd: 'null'\ne:\n").unwrap()[0];
        let field = |key| root.get(key).unwrap();
        assert_eq!(field("a").as_str(), Some("no"));
        assert_eq!(Vec::from_iter(field("b").strings()), ["1.10", "007"]);
        assert_eq!(field("b").line(), 2);
        assert_eq!(Vec::from_iter(field("b").items().map(Node::line)), [3, 4]);
        assert!(field("c").is_null() && field("e").is_null());
        assert_eq!(field("d").as_str(), Some("null"));
    }

    #[test]
    fn empty_documents_are_left_out() {
        assert_eq!(parse("a: 1\n---\nb: 2\n---\n").unwrap().len(), 2);
        assert_eq!(parse("# nothing\n").unwrap(), []);
    }

    #[test]
    fn own_keys_win_over_merged_ones() {
        let root = &parse("base: &b {x: 1, y: 2}\nuse:\n  <<: *b\n  y: 3\n").unwrap()[0];
        let entries = root.get("use").unwrap().entries();
        let found = Vec::from_iter(entries.map(|(key, node)| (key, node.as_str().unwrap())));
        assert_eq!(found, [("y", "3"), ("x", "1")]);
    }

    #[test]
    fn depth_and_expansion_are_bounded() {
        let nested = |levels| "[".repeat(levels) + &"]".repeat(levels);
        assert!(parse(&nested(64)).is_ok());
        assert_eq!(parse(&nested(65)), Err(Damage::TooDeep));
        assert_eq!(parse(&"- ".repeat(100_000)), Err(Damage::TooDeep));
        assert_eq!(parse("a: &a [*a]"), Err(Damage::TooDeep));
        let doubling = (1..40).map(|n| format!("k{n}: &a{n} [*a{0}, *a{0}]\n", n - 1));
        let bomb = "k0: &a0 x\n".to_owned() + &doubling.collect::<String>();
        assert_eq!(parse(&bomb), Err(Damage::TooDeep));
    }

    #[test]
    fn a_syntax_error_has_its_place() {
        let error = parse("a: 1\nb: c: d\n").unwrap_err();
        assert!(matches!(error, Damage::Syntax { line: 2, .. }), "{error}");
    }
}
