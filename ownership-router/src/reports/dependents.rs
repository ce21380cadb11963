//! The repos that rely on what some files declare.

use std::fmt;

use orienteer_search::words;
use plaintext::one_line;
use serde::Serialize;

use crate::registry::repo::name_and_remark;
use crate::{ContractKind, Router};

/// An endpoint or event that a file declares, and the repos that a change to it can reach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dependent {
    /// The file.
    pub path: String,
    /// The line of the declaration, from 1, if it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// What is declared.
    pub kind: DependentKind,
    /// Its name, such as `POST /login` or `order.created`.
    pub name: String,
    /// The repo that serves or emits it.
    pub repo: String,
    /// The repos that consume the event, or that depend on the repo with the endpoint.
    pub dependents: Vec<String>,
}

/// What a [`Dependent`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DependentKind {
    /// An endpoint that the file serves.
    Endpoint,
    /// An event that it emits.
    Event,
}

impl Router {
    /// The endpoints and events that the files at `paths` declare, and that other repos rely on.
    ///
    /// It reads no file. It knows of none if a person or another tool wrote the registry and no scan has run.
    pub fn dependents_of(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Vec<Dependent> {
        let paths =
            paths.into_iter().filter_map(|path| plaintext::path::normalize(path.as_ref()).ok());
        let paths: foldhash::HashSet<_> = paths.collect();
        let mut all = Vec::new();
        // A file of shared definitions may lie outside the repo that serves them.
        for (id, repo) in self.repos().iter().enumerate() {
            let Some(about) = self.about(&repo.name) else { continue };
            let served = about.endpoints.iter().map(|one| (DependentKind::Endpoint, one));
            let declared = served.chain(about.emits.iter().map(|one| (DependentKind::Event, one)));
            for (kind, one) in declared.filter(|(_, one)| paths.contains(&one.file)) {
                let contracts = self.contracts();
                let mut links = contracts.provided[id].iter().map(|&link| &contracts.links[link]);
                let link = links.find(|link| match kind {
                    DependentKind::Endpoint => link.kind == ContractKind::Dependency,
                    DependentKind::Event => {
                        link.kind == ContractKind::Event
                            && words::fold(&link.name) == words::fold(name_and_remark(&one.name).0)
                    }
                });
                let dependents =
                    link.map(|link| link.among(self.repos(), |other| other != id).consumers);
                all.extend(dependents.filter(|all| !all.is_empty()).map(|dependents| Dependent {
                    path: one.file.clone(),
                    line: one.line,
                    kind,
                    name: one.name.clone(),
                    repo: repo.name.clone(),
                    dependents,
                }));
            }
        }
        all
    }
}

/// One line: the place, what it declares, and who relies on that.
impl fmt::Display for Dependent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, name, repo, .. } = self;
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        let dependents = self.dependents.join(", ");
        f.write_str(&one_line(&match self.kind {
            DependentKind::Endpoint => {
                format!("{path}{line}: serves `{name}`; {repo} is used by {dependents}")
            }
            DependentKind::Event => {
                format!("{path}{line}: emits `{name}`, consumed by {dependents}")
            }
        }))
    }
}
