//! The sections that give one line to a note: its paths, mentions, aliases, summary or mark.
//!
//! They have no `###` headings, since aria-knowledge's hook takes any such heading for a tag.

use super::entry::{Entry, item, write_description, write_values};
use super::{Kind, Outline};
use crate::catalog::Builder;
use crate::model::{Details, Retired};

/// Reads the sections of these `kinds` into `builder`.
pub(crate) fn read_details(outline: &Outline<'_>, kinds: &[Kind], builder: &mut Builder) {
    for section in outline.sections.iter().filter(|section| kinds.contains(&section.kind)) {
        let lines = outline.lines(section.body.clone());
        for entry in lines.filter_map(|(line, _)| Entry::parse(item(line)?)) {
            let details = builder.details.entry(entry.path().into_owned()).or_default();
            match section.kind {
                Kind::Paths => details.paths.extend(entry.values()),
                Kind::Mentions => details.mentions.extend(entry.values()),
                Kind::Aliases => details.aliases.extend(entry.values()),
                Kind::Summaries => details.summary = Some(entry.description().into_owned()),
                _ => details.retired = Retired::parse(&entry.description()),
            }
        }
    }
}

/// Appends the line of one note in the section of `kind`, if it has one. `path` starts the line.
pub(super) fn write_line(out: &mut String, kind: Kind, path: &str, details: &Details) {
    let (values, text) = match kind {
        Kind::Paths => (&details.paths[..], None),
        Kind::Mentions => (&details.mentions[..], None),
        Kind::Aliases => (&details.aliases[..], None),
        Kind::Summaries => (&[][..], details.summary.clone()),
        _ => (&[][..], details.retired.as_ref().map(Retired::exact)),
    };
    if values.is_empty() && text.is_none() {
        return;
    }
    out.push_str(path);
    match text {
        Some(text) => write_description(out, &text),
        None => write_values(out, values),
    }
    out.push('\n');
}
