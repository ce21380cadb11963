//! Endpoints by their paths, one segment at a time.

use foldhash::HashMap;
use orienteer_search::words;

use super::Item;

const METHODS: [&str; 7] = ["get", "post", "put", "patch", "delete", "head", "options"];
/// Stands for every way to write a parameter.
const ANY: &str = "*";

#[derive(Debug)]
pub(crate) struct Endpoints {
    /// A tree, whose root is first.
    nodes: Vec<Node>,
}

#[derive(Debug, Default)]
struct Node {
    children: HashMap<Box<str>, usize>,
    /// Every endpoint whose path starts with the segments that lead here.
    endpoints: Vec<Passing>,
}

#[derive(Debug)]
struct Passing {
    item: Item,
    method: Option<usize>,
    ends_here: bool,
}

/// How closely a path fits an endpoint. Greater is closer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fit {
    /// The segments that are the same word in both.
    pub(crate) literal: u32,
    /// Whether the path is all of the endpoint's, not a prefix.
    pub(crate) is_whole: bool,
    /// False only if each names a method, and they differ.
    pub(crate) allows_method: bool,
}

impl Default for Endpoints {
    fn default() -> Self {
        Self { nodes: vec![Node::default()] }
    }
}

impl Endpoints {
    pub(crate) fn insert(&mut self, endpoint: &str, item: Item) {
        let endpoint = words::fold(endpoint);
        let (method, path) = split_endpoint(&endpoint);
        let method = METHODS.iter().position(|known| *known == method);
        let (mut at, mut segments) = (0, segments(path).peekable());
        while let Some(segment) = segments.next() {
            at = self.nodes[at].children.get(segment).copied().unwrap_or_else(|| {
                let child = self.nodes.len();
                self.nodes[at].children.insert(segment.into(), child);
                self.nodes.push(Node::default());
                child
            });
            let ends_here = segments.peek().is_none();
            self.nodes[at].endpoints.push(Passing { item, method, ends_here });
        }
    }

    /// For each repo in order, its closest endpoint that has the folded `path` as its path or a prefix.
    pub(crate) fn find(&self, method: &str, path: &str) -> Vec<(Item, Fit)> {
        let method = METHODS.iter().position(|known| *known == method);
        let mut reached = vec![(0, 0)];
        for segment in segments(path) {
            for (at, literal) in std::mem::take(&mut reached) {
                let children = &self.nodes[at].children;
                if segment == ANY {
                    reached.extend(children.values().map(|&child| (child, literal)));
                } else {
                    reached.extend(children.get(segment).map(|&child| (child, literal + 1)));
                    reached.extend(children.get(ANY).map(|&child| (child, literal)));
                }
            }
        }
        let mut found = Vec::new();
        for (at, literal) in reached {
            found.extend(self.nodes[at].endpoints.iter().map(|endpoint| {
                let allows_method = method.zip(endpoint.method).is_none_or(|(a, b)| a == b);
                (endpoint.item, Fit { literal, is_whole: endpoint.ends_here, allows_method })
            }));
        }
        found.sort_by_key(|&(item, fit)| (item.repo, std::cmp::Reverse(fit), item.index));
        found.dedup_by_key(|(item, _)| item.repo);
        found
    }
}

/// The method, if any, and the path of an endpoint such as `POST /login (rate limited)`.
pub(crate) fn split_endpoint(endpoint: &str) -> (&str, &str) {
    let mut words = endpoint.split_whitespace();
    let first = words.next().unwrap_or_default();
    let (method, path) = match words.find(|word| word.contains('/')) {
        Some(path) if !first.starts_with('/') => (first, path),
        _ if first.contains('/') => ("", first),
        _ => ("", ""),
    };
    let path = path
        .split_once("://")
        .map_or(path, |(_, host)| host.find('/').map_or("", |at| &host[at..]));
    (method, path.split(['?', '#']).next().unwrap_or_default())
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    let segments = path.split('/').filter(|segment| !segment.is_empty());
    segments
        .map(|segment| if segment.starts_with([':', '{', '<', '[', '*']) { ANY } else { segment })
}
