//! The smallest edits that turn one JSON text into another value.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::{Map, Value};

use super::align;
use super::spans::{self, Child};

pub(super) fn edits(text: &str, old: &Value, new: &Value) -> Vec<(Range<usize>, String)> {
    let root = spans::root(text);
    let top = spans::children(text, root.clone());
    let unit = match top.first() {
        Some(first) => indent_in(&text[root.start..first.key.start]),
        None => Some("  "),
    };
    let first_member = top.first().filter(|first| !first.key.is_empty());
    let spaced = first_member.is_none_or(|first| first.value.start - first.key.end > 1);
    let mut rewriter = Rewriter {
        text,
        unit: unit.unwrap_or("  "),
        colon: if spaced { ": " } else { ":" },
        comma: if spaced { ", " } else { "," },
        edits: Vec::new(),
    };
    rewriter.value(root, old, new, unit.map(|_| ""));
    rewriter.edits
}

struct Rewriter<'a> {
    text: &'a str,
    /// One level of indentation.
    unit: &'a str,
    colon: &'a str,
    /// What separates values that share a line.
    comma: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

/// One child of the new container, in order.
enum Slot<'v> {
    /// The old child at this position, with its old and new value.
    Kept(usize, &'v Value, &'v Value),
    Added(Option<&'v str>, &'v Value),
    /// An unchanged item that was at this position.
    Moved(usize),
}

impl<'a> Rewriter<'a> {
    /// `indent` is that of the value's line, or `None` where values share lines.
    fn value(&mut self, span: Range<usize>, old: &Value, new: &Value, indent: Option<&'a str>) {
        let slots = match (old, new) {
            _ if old == new => return,
            (Value::Object(old), Value::Object(new)) if !old.is_empty() && !new.is_empty() => {
                member_slots(old, new)
            }
            (Value::Array(old), Value::Array(new)) if !old.is_empty() && !new.is_empty() => {
                item_slots(old, new)
            }
            _ => return self.edits.push((span, self.render(None, new, indent))),
        };
        self.container(span, slots);
    }

    fn container(&mut self, span: Range<usize>, slots: Vec<Slot<'_>>) {
        let text = self.text;
        let children = spans::children(text, span.clone());
        let (Some(first), Some(last)) = (children.first(), children.last()) else {
            return;
        };
        let lead = &text[span.start + 1..first.key.start];
        let separator = match &children[..] {
            [.., before, last] => &text[before.value.end..last.key.start],
            _ if lead.contains('\n') => &format!(",{lead}"),
            _ => self.comma,
        };
        let between = children.iter().rev().nth(1);
        let indent = indent_in(between.map_or(lead, |b| &text[b.value.end..last.key.start]));

        // Everything between two kept children is replaced at once, so that the commas come out right.
        let mut kept: Option<usize> = None;
        let mut added: Vec<String> = Vec::new();
        for slot in slots.into_iter().map(Some).chain([None]) {
            let next = match slot {
                Some(Slot::Added(key, value)) => {
                    added.push(self.render(key, value, indent));
                    continue;
                }
                Some(Slot::Moved(at)) => {
                    added.push(text[children[at].value.clone()].to_owned());
                    continue;
                }
                Some(Slot::Kept(at, old, new)) => {
                    self.value(children[at].value.clone(), old, new, indent);
                    Some(at)
                }
                None => None,
            };
            let dropped = kept.map_or(0, |at| at + 1)..next.unwrap_or(children.len());
            let edit = replace_children(&children, dropped, &added, separator);
            self.edits.extend(edit);
            added.clear();
            kept = next;
        }
    }

    fn render(&self, key: Option<&str>, value: &Value, indent: Option<&str>) -> String {
        let key = key.map_or_else(String::new, |key| format!("{}{}", Value::from(key), self.colon));
        let inner = indent.map(|indent| format!("{indent}{}", self.unit));
        let child = |key, value| self.render(key, value, inner.as_deref());
        let (open, children, close): (_, Vec<_>, _) = match value {
            Value::Array(items) => ('[', items.iter().map(|v| child(None, v)).collect(), ']'),
            Value::Object(object) => {
                let members = object.iter().map(|(k, v)| child(Some(k), v));
                ('{', members.collect(), '}')
            }
            _ => return format!("{key}{value}"),
        };
        match indent.zip(inner.as_deref()) {
            Some((outer, inner)) if !children.is_empty() => {
                let body = children.join(&format!(",\n{inner}"));
                format!("{key}{open}\n{inner}{body}\n{outer}{close}")
            }
            _ => format!("{key}{open}{}{close}", children.join(self.comma)),
        }
    }
}

/// The edit that puts `added` in the place of the `dropped` children, which may be none.
fn replace_children(
    children: &[Child],
    dropped: Range<usize>,
    added: &[String],
    separator: &str,
) -> Option<(Range<usize>, String)> {
    let new = added.join(separator);
    let start_of = |at: usize| children[at].key.start;
    let end_of = |at: usize| children[at].value.end;
    let Range { start, end } = dropped;
    Some(match (dropped.is_empty(), added.is_empty()) {
        (true, true) => return None,
        (false, false) => (start_of(start)..end_of(end - 1), new),
        (_, true) if start == 0 => (start_of(0)..start_of(end), new),
        (_, true) => (end_of(start - 1)..end_of(end - 1), new),
        (true, _) if start == 0 => (start_of(0)..start_of(0), new + separator),
        (true, _) => (end_of(start - 1)..end_of(start - 1), format!("{separator}{new}")),
    })
}

fn member_slots<'v>(old: &'v Map<String, Value>, new: &'v Map<String, Value>) -> Vec<Slot<'v>> {
    let mut after: HashMap<Option<&str>, Vec<Slot<'v>>> = HashMap::new();
    let mut anchor = None;
    for (key, value) in new {
        if old.contains_key(key) {
            anchor = Some(key.as_str());
        } else {
            let added = Slot::Added(Some(key), value);
            after.entry(anchor).or_default().push(added);
        }
    }
    let mut slots = after.remove(&None).unwrap_or_default();
    for (at, (key, value)) in old.iter().enumerate() {
        slots.extend(new.get(key).map(|new| Slot::Kept(at, value, new)));
        slots.extend(after.remove(&Some(key.as_str())).into_iter().flatten());
    }
    slots
}

fn item_slots<'v>(old: &'v [Value], new: &'v [Value]) -> Vec<Slot<'v>> {
    let mut pairs = align::items(old, new).into_iter().peekable();
    let mut places: Option<HashMap<&Value, usize>> = None;
    let slot = |(at, item)| match pairs.next_if(|&(_, to)| to == at) {
        Some((from, _)) => Slot::Kept(from, &old[from], item),
        None => places
            .get_or_insert_with(|| old.iter().zip(0..).collect())
            .get(item)
            .map_or(Slot::Added(None, item), |&from| Slot::Moved(from)),
    };
    new.iter().enumerate().map(slot).collect()
}

/// The indentation that `gap` ends with, if it starts a line.
fn indent_in(gap: &str) -> Option<&str> {
    let (_, last_line) = gap.rsplit_once('\n')?;
    Some(&last_line[..last_line.len() - last_line.trim_start().len()])
}
