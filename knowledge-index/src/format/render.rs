//! Writing an index file.

use std::fmt::Write;

use super::details::write_line;
use super::entry::{write_description, write_heading, write_path};
use super::known::{known_tags_line, write_project};
use super::{Kind, outline::TITLE};
use crate::Note;
use crate::catalog::{Catalog, Id, Strings};
use crate::model::{Details, Vocabulary};

pub(crate) struct Renderer<'a> {
    pub(crate) catalog: &'a Catalog,
    pub(crate) vocabulary: &'a Vocabulary,
    pub(crate) stale: &'a [&'a Note],
}

impl Renderer<'_> {
    /// The bytes of the entries under tags, which can be far more than those of the notes.
    pub(crate) fn size_at_least(&self) -> usize {
        let size = |(note, path): (Id, &str)| {
            let line = "-  — \n".len() + path.len() + self.catalog.description(note).len();
            line * self.catalog.tags_by_note.get(note).len()
        };
        self.catalog.paths.iter().map(size).sum()
    }

    pub(crate) fn render(&self) -> String {
        let Self { catalog, vocabulary, stale } = *self;
        // Each note is escaped once, however many tags and hints list it.
        let (mut paths, mut entries, mut line) =
            (Strings::default(), Strings::default(), String::new());
        for (note, path) in catalog.paths.iter() {
            line.clear();
            write_path(&mut line, path);
            paths.push(&line);
            write_description(&mut line, catalog.description(note));
            entries.push(&line);
        }
        let list = |out: &mut String, lines: &Strings, notes: &mut dyn Iterator<Item = Id>| {
            notes.for_each(|note| out.extend([lines.get(note), "\n"]));
        };

        let detailed = catalog.paths.ids().map(|note| (note, catalog.details(note)));
        let detailed = Vec::from_iter(detailed.filter(|(_, details)| *details != Details::NONE));
        let has_shared = detailed.iter().any(|(_, details)| details.shared);

        let mut out = format!("# {TITLE}\n");
        for kind in Kind::ALL {
            end_paragraph(&mut out);
            let start = out.len();
            out.extend(["## ", kind.title(), "\n\n"]);
            let body = out.len();
            match kind {
                Kind::Projects => vocabulary
                    .projects
                    .values()
                    .for_each(|project| write_project(&mut out, project)),
                Kind::KnownTags => out.push_str(&known_tags_line(vocabulary)),
                Kind::Shared if !has_shared => {}
                Kind::TagIndex | Kind::OtherTags | Kind::Shared => {
                    for (tag, key) in catalog.tag_keys.strings().iter() {
                        let is_known = vocabulary.known.contains_key(key);
                        let own_kind = if is_known { Kind::TagIndex } else { Kind::OtherTags };
                        if kind != own_kind && kind != Kind::Shared {
                            continue;
                        }
                        let is_here = |&note: &Id| {
                            !has_shared || catalog.details(note).shared == (kind == Kind::Shared)
                        };
                        let mut notes = catalog.tagged(tag).iter().filter(is_here).peekable();
                        if notes.peek().is_some() {
                            end_paragraph(&mut out);
                            write_heading(&mut out, catalog.tag_names.get(tag));
                            list(&mut out, &entries, &mut notes);
                        }
                    }
                }
                Kind::Hints => {
                    for (hint, phrase) in catalog.hints.iter() {
                        end_paragraph(&mut out);
                        write_heading(&mut out, phrase);
                        list(
                            &mut out,
                            &paths,
                            &mut catalog.notes_by_hint.get(hint).iter().copied(),
                        );
                    }
                }
                Kind::Untagged => {
                    let is_untagged = |&note: &Id| catalog.tags_by_note.get(note).is_empty();
                    list(&mut out, &entries, &mut catalog.paths.ids().filter(is_untagged));
                }
                Kind::Stale => {
                    for (note, day) in stale.iter().filter_map(|note| Some((note, note.updated()?)))
                    {
                        write_path(&mut out, note.path());
                        write_description(&mut out, note.description());
                        _ = writeln!(out, " (last updated {day})");
                    }
                }
                _ => {
                    for &(note, details) in &detailed {
                        write_line(&mut out, kind, paths.get(note), details);
                    }
                }
            }
            if out.len() == body && (kind == Kind::Shared || Kind::DETAILS.contains(&kind)) {
                out.truncate(start);
            }
        }
        out.truncate(out.trim_end_matches('\n').len() + 1);
        out
    }
}

fn end_paragraph(out: &mut String) {
    if !out.ends_with("\n\n") {
        out.push('\n');
    }
}
