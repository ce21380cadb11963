//! What the files of one repo say, before it is compared with the others.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use foldhash::HashMap;
use plaintext::credentials;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::fingerprint::of_text;
use super::hosts;
use crate::ranking::evidence::terms::TERMS;
pub(super) use crate::registry::current::Declared;

/// The roles of key files.
pub(super) const README: &str = "README";
pub(super) const ENTRY_POINT: &str = "entry point";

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
    /// Whether it implements a gRPC service whose definition is in no file at hand.
    pub(super) lacks_definition: bool,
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
    pub(super) withheld: Withheld,
}

/// Hashes of the terms in a repo's credentials, to know them in what an earlier scan stored.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Withheld {
    pub(super) terms: BTreeSet<String>,
    /// Of each credential. Its other terms, such as the `live` of a prefix, may be everyday words.
    pub(super) longest: BTreeSet<String>,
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
        self.withheld.redact(text, mark).into_owned()
    }

    /// Takes the credentials out of all that was not redacted as it was read, before any is stored.
    /// One in a route becomes a parameter, and any other name that holds one is dropped.
    pub(super) fn redact_all(&mut self) {
        let (mut endpoints, mut services) =
            (take(&mut self.endpoints), take(&mut self.rpc_services));
        for endpoint in endpoints.iter_mut().chain(services.values_mut().flatten()) {
            endpoint.name = self.redact(&endpoint.name, "{redacted}");
        }
        let [mut emits, mut consumes] = [&mut self.emits, &mut self.consumes].map(take);
        for events in [&mut emits, &mut consumes] {
            events.retain(|event| self.redact(&event.name, "") == event.name);
        }
        (self.endpoints, self.rpc_services, self.emits, self.consumes) =
            (endpoints, services, emits, consumes);
        self.description =
            self.description.take().map(|text| self.redact(&text, credentials::MARK));
        self.env_vars.retain(|name| !credentials::contains(name));
        let is_safe = |link: &Link| !credentials::contains(link.name());
        self.offers.retain(is_safe);
        self.needs.retain(|link, _| is_safe(link));
        self.needed_by.retain(|link, _| is_safe(link));
        for workload in &mut self.workloads {
            workload.hosts.retain(|host| !credentials::contains(host));
        }
    }

    pub(super) fn describe(&mut self, description: &str) {
        if self.description.is_none() && !description.trim().is_empty() {
            self.description = Some(description.trim().to_owned());
        }
    }
}

impl Withheld {
    fn redact<'a>(&mut self, text: &'a str, mark: &str) -> Cow<'a, str> {
        credentials::replace_with(text, |secret| {
            let terms = TERMS.terms(secret);
            self.terms.extend(terms.iter().map(|term| of_text(term)));
            self.longest.extend(terms.iter().max_by_key(|term| term.len()).map(|it| of_text(it)));
            mark
        })
    }

    /// The text to take words from: without credentials, or the marks left for them.
    pub(super) fn words_of<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        match self.redact(text, "") {
            text if text.contains(credentials::MARK) => text.replace(credentials::MARK, "").into(),
            text => text,
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.terms.extend(other.terms);
        self.longest.extend(other.longest);
    }
}

impl Link {
    pub(super) fn name(&self) -> &str {
        let (Self::Component(name)
        | Self::Api(name)
        | Self::Rpc(name)
        | Self::Package(_, name)
        | Self::GoPath(name)
        | Self::Folder(name)
        | Self::Host(name)
        | Self::Event(name)) = self;
        name
    }

    /// What it is called in a scan's files.
    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Component(_) => "component",
            Self::Api(_) => "API",
            Self::Rpc(_) => "gRPC service",
            Self::Package(..) | Self::GoPath(_) => "package",
            Self::Folder(_) => "path",
            Self::Host(_) => "host",
            Self::Event(_) => "event",
        }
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
