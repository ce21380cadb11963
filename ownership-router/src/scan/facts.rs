//! What the files of one repo say, before it is compared with the others.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use plaintext::credentials;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::hosts;
use crate::ranking::evidence::terms;
use crate::registry::sources::fingerprint::of_text;

/// Every program reads these, so they say nothing about one.
#[rustfmt::skip]
const COMMONPLACE: [&str; 14] = [
    "PORT", "HOST", "HOSTNAME", "HOME", "PATH", "PWD", "USER", "DEBUG", "ENV", "NODE_ENV",
    "RAILS_ENV", "LOG_LEVEL", "RUST_LOG", "OUT_DIR",
];

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Facts {
    /// How many source files each language has. A manifest alone counts as none.
    pub(super) languages: BTreeMap<String, usize>,
    pub(super) frameworks: BTreeSet<String>,
    /// The opening of the README.
    pub(super) introduction: Option<String>,
    /// The first description in a manifest, the catalog or an API definition.
    pub(super) description: Option<String>,
    /// Candidates for `owns`, with their weight.
    pub(super) words: HashMap<String, u32>,
    pub(super) endpoints: Vec<Declared>,
    pub(super) emits: Vec<Declared>,
    pub(super) consumes: Vec<Declared>,
    pub(super) env_vars: BTreeSet<String>,
    /// The gRPC services that its proto files define, whoever serves them.
    pub(super) rpc_services: BTreeMap<String, Vec<Declared>>,
    /// The names by which others can reach it.
    pub(super) offers: BTreeSet<Link>,
    /// The names by which it reaches others, each with the first file that does.
    #[serde(serialize_with = "as_pairs", deserialize_with = "from_pairs")]
    pub(super) needs: BTreeMap<Link, String>,
    /// The catalog's components that say they need it, each with the file that does.
    #[serde(serialize_with = "as_pairs", deserialize_with = "from_pairs")]
    pub(super) needed_by: BTreeMap<Link, String>,
    pub(super) workloads: Vec<Workload>,
    /// Its files that a newcomer should open first, and why.
    pub(super) key_files: BTreeMap<String, String>,
    /// Hashes of the terms in its credentials, to know them in what an earlier scan stored.
    pub(super) withheld: BTreeSet<String>,
}

/// An endpoint or event, and where it is declared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Declared {
    pub(super) name: String,
    pub(super) file: String,
    pub(super) line: Option<usize>,
}

/// A name that joins two repos when one offers it and the other needs it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Link {
    /// A catalog component.
    Component(String),
    /// A catalog API.
    Api(String),
    /// A gRPC service, by its short name.
    Rpc(String),
    /// A package, by ecosystem and name.
    Package(String, String),
    /// A Go module, or a package inside one.
    GoPath(String),
    /// A path in the workspace.
    Folder(String),
    Host(String),
    Event(String),
}

/// A service in a Compose file or a Kubernetes manifest. It may stand for any repo.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Workload {
    pub(super) name: String,
    /// Where its image is built from.
    pub(super) folder: Option<String>,
    /// Its image, without registry or tag.
    pub(super) image: String,
    pub(super) hosts: Vec<String>,
    pub(super) file: String,
}

impl Facts {
    pub(super) fn need(&mut self, link: Link, file: &str) {
        self.needs.entry(link).or_insert_with(|| file.to_owned());
    }

    pub(super) fn add_variable(&mut self, name: &str, file: &str) {
        if is_variable(name) && !COMMONPLACE.contains(&name) && !name.starts_with("CARGO_") {
            self.env_vars.insert(name.to_owned());
            if let Some(host) = hosts::in_variable(name) {
                self.need(Link::Host(host.to_owned()), file);
            }
        }
    }

    /// `text` with `mark` in place of each credential.
    pub(super) fn redact(&mut self, text: &str, mark: &str) -> String {
        let found = credentials::find(text);
        if found.is_empty() {
            return text.to_owned();
        }
        let terms = found.into_iter().flat_map(|secret| terms::of(&text[secret]));
        self.withheld.extend(terms.map(|term| of_text(&term)));
        credentials::replace(text, mark).into_owned()
    }

    /// The text to take words from: without credentials, or the marks left for them.
    pub(super) fn words_of(&mut self, text: &str) -> String {
        self.redact(text, "").replace(credentials::MARK, "")
    }

    pub(super) fn describe(&mut self, description: &str) {
        if self.description.is_none() && !description.trim().is_empty() {
            self.description = Some(description.trim().to_owned());
        }
    }
}

impl Declared {
    pub(super) fn new(name: impl Into<String>, file: &str, line: Option<usize>) -> Self {
        Self { name: name.into(), file: file.to_owned(), line }
    }
}

pub(super) fn is_variable(name: &str) -> bool {
    (3..=128).contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_uppercase())
        && !name.ends_with('_')
        && name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

/// JSON takes only strings as keys.
fn as_pairs<S: Serializer>(links: &BTreeMap<Link, String>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(links)
}

fn from_pairs<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<Link, String>, D::Error> {
    Vec::<(Link, String)>::deserialize(from).map(BTreeMap::from_iter)
}
