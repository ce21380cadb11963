//! Writing an index file.

use std::fmt::Write;

use super::entry::{write_description, write_heading, write_path};
use super::known::{known_tags_line, write_project};
use super::{Kind, outline::TITLE};
use crate::Note;
use crate::catalog::{Catalog, Id, Strings};
use crate::model::Vocabulary;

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

        let mut out = format!("# {TITLE}\n");
        for kind in Kind::ALL {
            end_paragraph(&mut out);
            out.extend(["## ", kind.title(), "\n\n"]);
            match kind {
                Kind::Projects => vocabulary
                    .projects
                    .values()
                    .for_each(|project| write_project(&mut out, project)),
                Kind::KnownTags => out.push_str(&known_tags_line(vocabulary)),
                Kind::TagIndex | Kind::OtherTags => {
                    for (tag, key) in catalog.tag_keys.strings().iter() {
                        if vocabulary.known.contains_key(key) == (kind == Kind::TagIndex) {
                            end_paragraph(&mut out);
                            write_heading(&mut out, catalog.tag_names.get(tag));
                            list(&mut out, &entries, &mut catalog.tagged(tag).iter());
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
