//! Repos and their contracts as a diagram.

use std::fmt::{self, Write};

use foldhash::HashMap;
use plaintext::one_line;
use serde::Serialize;

use crate::{Contract, ContractKind, Router};

/// Every repo and contract. It displays as Mermaid.
///
/// An arrow points from what provides to what relies on it, the way that a change travels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Graph {
    /// The repos' names, in the registry's order.
    pub repos: Vec<String>,
    /// The contracts that join two or more of them.
    pub contracts: Vec<Contract>,
}

/// One statement of a diagram. Nodes are numbered, so that no name is ever read as syntax.
enum Statement<'a> {
    Repo(usize, &'a str),
    /// A contract with several providers, drawn as a node to keep the arrows few.
    Hub(usize, &'a str),
    Call(usize, usize),
    Flow(usize, usize, Option<&'a str>),
}

impl Router {
    /// The repos and the contracts that join them.
    pub fn graph(&self) -> Graph {
        let contracts =
            self.contracts().links.iter().map(|link| link.among(self.repos(), |_| true));
        Graph {
            repos: self.repos().iter().map(|repo| repo.name.clone()).collect(),
            contracts: contracts.filter(Contract::joins_repos).collect(),
        }
    }
}

impl Graph {
    /// A Mermaid flowchart.
    pub fn to_mermaid(&self) -> String {
        let label = |text| escape(text, |out, c| write!(out, "#{};", c as u32));
        let mut out = String::from("flowchart LR\n");
        self.each_statement(|statement| {
            _ = match statement {
                Statement::Repo(node, name) => writeln!(out, "  n{node}[\"{}\"]", label(name)),
                Statement::Hub(node, name) => writeln!(out, "  n{node}([\"{}\"])", label(name)),
                Statement::Call(from, to) => writeln!(out, "  n{from} --> n{to}"),
                Statement::Flow(from, to, None) => writeln!(out, "  n{from} -.-> n{to}"),
                Statement::Flow(from, to, Some(name)) => {
                    writeln!(out, "  n{from} -.->|\"{}\"| n{to}", label(name))
                }
            };
        });
        out
    }

    /// A Graphviz digraph.
    pub fn to_dot(&self) -> String {
        let label = |text| escape(text, |out, c| write!(out, "&#{};", c as u32));
        let mut out = String::from("digraph repos {\n  rankdir=LR;\n  node [shape=box];\n");
        self.each_statement(|statement| {
            _ = match statement {
                Statement::Repo(node, name) => {
                    writeln!(out, "  n{node} [label=\"{}\"];", label(name))
                }
                Statement::Hub(node, name) => {
                    writeln!(out, "  n{node} [label=\"{}\", shape=ellipse];", label(name))
                }
                Statement::Call(from, to) => writeln!(out, "  n{from} -> n{to};"),
                Statement::Flow(from, to, None) => {
                    writeln!(out, "  n{from} -> n{to} [style=dashed];")
                }
                Statement::Flow(from, to, Some(name)) => {
                    writeln!(out, "  n{from} -> n{to} [style=dashed, label=\"{}\"];", label(name))
                }
            };
        });
        out + "}\n"
    }

    fn each_statement<'a>(&'a self, mut visit: impl FnMut(Statement<'a>)) {
        let ids: HashMap<&String, usize> = self.repos.iter().zip(0..).collect();
        self.repos.iter().zip(0..).for_each(|(name, node)| visit(Statement::Repo(node, name)));
        for (contract, hub) in self.contracts.iter().zip(self.repos.len()..) {
            let nodes = |names: &[String]| -> Vec<usize> {
                names.iter().filter_map(|name| ids.get(name).copied()).collect()
            };
            let (providers, consumers) = (nodes(&contract.providers), nodes(&contract.consumers));
            if let [from] = providers[..] {
                consumers.into_iter().for_each(|to| match contract.kind {
                    ContractKind::Dependency => visit(Statement::Call(from, to)),
                    _ => visit(Statement::Flow(from, to, Some(&contract.name))),
                });
            } else {
                visit(Statement::Hub(hub, &contract.name));
                providers.into_iter().for_each(|from| visit(Statement::Flow(from, hub, None)));
                consumers.into_iter().for_each(|to| visit(Statement::Flow(hub, to, None)));
            }
        }
    }
}

/// `text` on one line, with every character that either language might act on written as an entity.
fn escape(text: &str, entity: impl Fn(&mut String, char) -> fmt::Result) -> String {
    let mut out = String::new();
    for c in one_line(text).chars() {
        if c.is_alphanumeric() || " ._-/@".contains(c) {
            out.push(c);
        } else {
            _ = entity(&mut out, c);
        }
    }
    if out.is_empty() { " ".to_owned() } else { out }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_mermaid())
    }
}
