//! Backstage's `catalog-info.yaml`.

use foldhash::HashSet;
use plaintext::yaml::{self, Node};
use plaintext::{Damage, FileError, Limits, Source, Text, Warning, path};

use crate::registry::globs;

const KINDS: [&str; 9] =
    ["component", "api", "resource", "system", "domain", "group", "user", "location", "template"];

/// One document of a catalog file.
#[derive(Clone, Debug)]
pub(crate) struct Entity {
    node: Node,
    pub(crate) file: String,
}

/// The entities of `file`, then those of the workspace's files that its `Location`s lead to.
pub(crate) fn load(
    source: &dyn Source,
    file: &Text,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Entity>, FileError> {
    let (mut entities, mut next) = (parse(file, limits)?, 0);
    let mut seen = HashSet::from_iter([file.path().to_owned()]);
    while let Some(entity) = entities.get(next) {
        next += 1;
        for target in entity.targets(source, warnings) {
            if seen.insert(target.clone()) {
                let text = Text::read(source, &target, limits.note_bytes, warnings);
                match text.and_then(|text| text.map(|text| parse(&text, limits)).transpose()) {
                    Ok(more) => entities.extend(more.into_iter().flatten()),
                    Err(error) => warnings.push(Warning::skipped(&target, &error)),
                }
            }
        }
    }
    Ok(entities)
}

fn parse(file: &Text, limits: &Limits) -> Result<Vec<Entity>, FileError> {
    file.refuse_conflict_markers()?;
    let documents = yaml::documents(file.as_str(), limits)
        .map_err(|damage| FileError::damaged(file.path(), damage))?;
    let line = documents.first().map(Node::line);
    let entity = |node| Entity { node, file: file.path().to_owned() };
    let entities: Vec<_> = documents.into_iter().filter(Node::is_map).map(entity).collect();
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
        self.node
            .get("kind")
            .and_then(Node::as_str)
            .is_some_and(|own| own.eq_ignore_ascii_case(kind))
    }

    pub(crate) fn field(&self, section: &str, key: &str) -> Option<&Node> {
        self.node.get(section)?.get(key)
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

    /// The YAML files that a `Location` names by a relative path or pattern. Addresses are not fetched.
    fn targets(&self, source: &dyn Source, warnings: &mut Vec<Warning>) -> Vec<String> {
        let written = ["target", "targets"].into_iter().flat_map(|key| self.values("spec", key));
        let is_optional = self.values("spec", "presence").any(|presence| presence == "optional");
        let mut files = Vec::new();
        for target in written.filter(|target| self.is("location") && !target.contains("://")) {
            let mut warn = |code, problem| {
                let message = format!("the target `{target}` is skipped: it {problem}");
                warnings.push(Warning::new(code, &self.file, message));
            };
            let inside = path::normalize(&path::join(path::parent(&self.file), target));
            let Some(pattern) = inside.ok().filter(|_| !target.starts_with('/')) else {
                warn("outside-root", "is outside the workspace");
                continue;
            };
            let mut found = globs::files(source, &pattern);
            found.retain(|file| file.ends_with(".yaml") || file.ends_with(".yml"));
            if found.is_empty() && !is_optional {
                warn("missing-target", "names no YAML file");
            }
            files.extend(found);
        }
        files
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
