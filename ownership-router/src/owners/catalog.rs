//! Backstage's `catalog-info.yaml`.

use plaintext::yaml::{self, Node};
use plaintext::{Damage, FileError, Limits, Text};

pub(crate) const FILE_NAMES: [&str; 2] = ["catalog-info.yaml", "catalog-info.yml"];

const KINDS: [&str; 9] =
    ["component", "api", "resource", "system", "domain", "group", "user", "location", "template"];

/// One document of a catalog file.
#[derive(Clone, Debug)]
pub(crate) struct Entity(Node);

pub(crate) fn parse(file: &Text, limits: &Limits) -> Result<Vec<Entity>, FileError> {
    file.refuse_conflict_markers()?;
    let documents = yaml::documents(file.as_str(), limits)
        .map_err(|damage| FileError::damaged(file.path(), damage))?;
    let line = documents.first().map(Node::line);
    let entities: Vec<_> = documents.into_iter().filter(Node::is_map).map(Entity).collect();
    // An entity of a company's own kind still has a use here if it names an owner.
    let is_known = |entity: &Entity| {
        KINDS.iter().any(|kind| entity.is(kind)) || entity.owners().next().is_some()
    };
    match line.filter(|_| !entities.iter().any(is_known)) {
        Some(line) => {
            let message = "an entity needs a `kind`, such as Component".to_owned();
            Err(FileError::damaged(file.path(), Damage::Syntax { line, column: 1, message }))
        }
        None => Ok(entities),
    }
}

impl Entity {
    pub(crate) fn is(&self, kind: &str) -> bool {
        self.0.get("kind").and_then(Node::as_str).is_some_and(|own| own.eq_ignore_ascii_case(kind))
    }

    pub(crate) fn field(&self, section: &str, key: &str) -> Option<&Node> {
        self.0.get(section)?.get(key)
    }

    /// The values of a field that takes one or many.
    pub(crate) fn values(&self, section: &str, key: &str) -> impl Iterator<Item = &str> {
        let values = self.field(section, key).into_iter().flat_map(Node::strings);
        values.map(str::trim).filter(|value| !value.is_empty())
    }

    pub(crate) fn name(&self) -> &str {
        self.values("metadata", "name").next().unwrap_or_default()
    }

    pub(crate) fn owners(&self) -> impl Iterator<Item = &str> {
        self.values("spec", "owner")
    }
}

/// The kind and the name in `[kind:][namespace/]name`. Only the default namespace is dropped.
pub(crate) fn split_reference(reference: &str) -> (Option<&str>, &str) {
    let (kind, name) = match reference.split_once(':') {
        Some((kind, name)) => (Some(kind), name),
        None => (None, reference),
    };
    match name.split_once('/') {
        Some((namespace, name)) if namespace.eq_ignore_ascii_case("default") => (kind, name),
        _ => (kind, name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closing_separator_is_not_an_entity() {
        let yaml = "kind: Component\nmetadata: {name: kiln}\n---\nkind: API\n---\n";
        let file = Text::decode("catalog-info.yaml", yaml, &mut Vec::new()).unwrap();
        let entities = parse(&file, &Limits::default()).unwrap();
        assert_eq!(entities.len(), 2);
        assert!(entities[0].is("component") && entities[1].is("api"));
    }
}
