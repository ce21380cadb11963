//! The tables that add terms to a question.

use std::collections::BTreeMap;

use plaintext::{Limits, Source, Text, Warning, json};
use serde_json::Value;

use crate::registry::layout::SYNONYMS;
use crate::{Error, Result};

const ACRONYMS: &[(&str, &[&str])] = &[
    ("auth", &["authentication", "authorization"]),
    ("authn", &["authentication"]),
    ("authz", &["authorization"]),
    ("jwt", &["token", "auth"]),
    ("rbac", &["roles", "permissions", "authorization"]),
    ("acl", &["permissions", "access"]),
    ("sso", &["authentication", "identity"]),
    ("idp", &["authentication", "identity"]),
    ("mfa", &["authentication", "security"]),
    ("2fa", &["authentication", "security"]),
    ("api", &["endpoint", "service"]),
    ("cdn", &["cache", "static", "assets"]),
    ("db", &["database", "persistence"]),
    ("pg", &["postgres", "database"]),
    ("k8s", &["kubernetes", "infra", "deploy"]),
    ("ci", &["build", "pipeline"]),
    ("cd", &["deploy", "pipeline"]),
    ("sla", &["availability", "latency"]),
    ("ux", &["frontend", "ui"]),
    ("ui", &["frontend"]),
    ("fe", &["frontend"]),
    ("BE", &["backend"]),
    ("ws", &["websocket"]),
    ("grpc", &["rpc", "service"]),
];

const RELATED: &[(&str, &[&str])] = &[
    ("login", &["auth", "authentication", "session"]),
    ("signup", &["registration", "users", "identity"]),
    ("logout", &["session", "auth", "token"]),
    ("forgot password", &["auth", "email", "reset"]),
    ("401", &["auth", "token", "jwt"]),
    ("403", &["authorization", "rbac", "permissions"]),
    ("404", &["routing", "endpoint"]),
    ("500", &["error", "stability"]),
    ("crash", &["error", "stability"]),
    ("token", &["jwt", "auth", "session"]),
    ("checkout", &["payments", "cart", "orders"]),
    ("invoice", &["billing", "payments", "finance"]),
    ("email", &["notifications", "messaging"]),
    ("push notification", &["notifications", "messaging"]),
    ("webhook", &["events", "integration"]),
    ("rate limit", &["throttling", "quota"]),
    ("slow", &["latency", "performance"]),
    ("memory", &["infrastructure", "performance"]),
    ("deploy", &["infra", "ci", "cd"]),
];

/// Words and phrases, each with the terms that it adds to a question.
///
/// Terms match in any case, except one that is also a stop word: `BE` and `IT` match only in capitals.
///
/// ```
/// use ownership_router::{Options, Synonyms};
///
/// let extended = Synonyms::built_in().with("oven", ["kiln", "firing"]);
/// let options = Options::new().synonyms(extended);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Synonyms(BTreeMap<String, Vec<String>>);

impl Synonyms {
    /// The acronyms and synonyms that apply by default.
    pub fn built_in() -> Self {
        let entries = ACRONYMS.iter().chain(RELATED);
        entries.fold(Self::empty(), |table, (term, adds)| table.with(*term, adds.iter().copied()))
    }

    /// A table that adds nothing.
    pub fn empty() -> Self {
        Self(BTreeMap::new())
    }

    /// Makes `term` add `expansions`, beside what it adds already.
    #[must_use]
    pub fn with(
        mut self,
        term: impl Into<String>,
        expansions: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.0.entry(term.into()).or_default().extend(expansions.into_iter().map(Into::into));
        self
    }

    /// Each term with what it adds.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.0.iter().map(|(term, adds)| (term.as_str(), adds.as_slice()))
    }

    /// Whether a built-in table has the folded `term` add `added`.
    pub(crate) fn is_built_in(term: &str, added: &str) -> bool {
        ACRONYMS
            .iter()
            .chain(RELATED)
            .any(|(own, adds)| own.eq_ignore_ascii_case(term) && adds.contains(&added))
    }

    /// This table, and each member of a group adding the others.
    pub(crate) fn with_groups(self, groups: &orienteer_search::Synonyms) -> Self {
        let members = groups.groups().flat_map(|group| group.iter().map(move |one| (one, group)));
        members.fold(self, |table, (one, group)| {
            table.with(one, group.iter().filter(|other| *other != one))
        })
    }

    /// This table as a workspace's `synonyms.json` extends or replaces it.
    pub(crate) fn with_file(
        mut self,
        source: &dyn Source,
        limits: &Limits,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let Some(text) = Text::read(source, SYNONYMS, limits.note_bytes, warnings)? else {
            return Ok(self);
        };
        let file = json::Document::parse(&text, limits)?.into_value();
        super::file::refuse_newer_version(SYNONYMS, &file)?;
        let Value::Object(file) = file else {
            return Err(Error::invalid(
                SYNONYMS,
                r#"must be like {"synonyms": {"oven": ["kiln"]}}"#,
            ));
        };
        let mut entries = Vec::new();
        for (key, value) in &file {
            match (key.as_str(), value) {
                ("synonyms" | "acronyms", Value::Object(table)) => entries.extend(table),
                ("replace" | "version" | "$schema", _) if !value.is_array() => {}
                _ => entries.push((key, value)),
            }
        }
        if file.get("replace").and_then(json::text).is_some_and(|replace| replace == "true") {
            self = Self::empty();
        }
        for (term, adds) in entries {
            if json::list(adds).iter().any(|item| item.is_array() || item.is_object()) {
                let message = format!("`{term}` must have a list of words; the rest is ignored");
                warnings.push(Warning::new("bad-field", SYNONYMS, message));
            }
            self = match adds.as_str() {
                Some(typed) => self.with(term, typed.split(',').map(str::trim)),
                None => self.with(term, json::strings(adds)),
            };
        }
        Ok(self)
    }
}
