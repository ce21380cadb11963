//! What a catalog entity says about its repo, apart from the owner.

use plaintext::{FileError, Text, path};

use super::data;
use super::reader::Reader;
use crate::owners::catalog::{self, Entity, split_reference};
use crate::registry::layout::CATALOG_FILES;
use crate::scan::facts::{Facts, Link};

pub(super) fn read(reader: &mut Reader<'_>, file: &Text) -> Result<(), FileError> {
    let mut entities = catalog::load(reader.source, file, reader.limits, &mut reader.warnings)?;
    // Skip other `catalog-info.yaml` files: each is read with the repo that holds it.
    entities.retain(|entity| {
        entity.file == file.path() || !CATALOG_FILES.contains(&path::file_name(&entity.file))
    });
    let is_of_the_repo = |entity: &&Entity| {
        entity.is("component")
            || entity.is("api")
            || (entities.len() == 1 && !entity.is("location"))
    };
    for entity in entities.iter().filter(is_of_the_repo) {
        let first = |key| entity.values("metadata", key).next().unwrap_or_default();
        let tags: Vec<_> = entity.values("metadata", "tags").collect();
        let names = format!("{} {}", entity.name(), first("title"));
        reader.describe(&names, first("description"), &tags);
        add_links(&mut reader.facts, entity);
    }
    let definitions = entities.iter().flat_map(|entity| entity.values("spec", "definition"));
    for definition in definitions {
        data::read(reader, &Text::decode(file.path(), definition, &mut Vec::new())?)?;
    }
    Ok(())
}

pub(in crate::scan) fn add_links(facts: &mut Facts, entity: &Entity) {
    let file = &entity.file;
    let name = |reference: &str| {
        split_reference(reference).1.rsplit('/').next().unwrap_or_default().to_lowercase()
    };
    let own = name(entity.name());
    facts.offers.insert(if entity.is("api") { Link::Api(own) } else { Link::Component(own) });
    facts.offers.extend(entity.values("spec", "providesApis").map(|api| Link::Api(name(api))));
    for api in entity.values("spec", "consumesApis") {
        facts.need(Link::Api(name(api)), file);
    }
    for reference in entity.values("spec", "dependencyOf") {
        if split_reference(reference).0.is_none_or(|kind| kind.eq_ignore_ascii_case("component")) {
            facts.needed_by.entry(Link::Component(name(reference))).or_insert_with(|| file.clone());
        }
    }
    for reference in entity.values("spec", "dependsOn") {
        match split_reference(reference).0.map(str::to_lowercase).as_deref() {
            None | Some("component") => facts.need(Link::Component(name(reference)), file),
            Some("api") => facts.need(Link::Api(name(reference)), file),
            // A resource counts only if a repo has its name.
            Some(_) => facts.need(Link::Host(name(reference)), file),
        }
    }
}
