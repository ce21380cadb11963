//! Matching the names in `superseded_by` and `supersedes` with the folder's notes.

use foldhash::HashMap;
use orienteer_search::words::fold;
use percent_encoding::percent_decode_str;
use plaintext::path;

use crate::Note;
use crate::model::Retired;

/// Finds a note by any name that people give it.
pub(crate) struct Finder<'a> {
    /// Sorted by path.
    notes: &'a [&'a Note],
    /// The notes of each folded file name without its extension, and of each leading number.
    by_name: HashMap<String, Vec<usize>>,
}

impl<'a> Finder<'a> {
    pub(crate) fn new(notes: &'a [&'a Note]) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::default();
        for (at, note) in notes.iter().enumerate() {
            let stem = path::stem(note.path());
            let mut names = vec![fold(stem), fold(note.description())];
            names.extend(number(stem).map(std::borrow::Cow::Borrowed));
            names.sort_unstable();
            names.dedup();
            names
                .into_iter()
                .for_each(|name| by_name.entry(name.into_owned()).or_default().push(at));
        }
        Self { notes, by_name }
    }

    /// The note that `name` means in the note at `from`: a path from there or from the folder, else
    /// a file's name, title or number that only one other note has, here or in the whole folder.
    pub(crate) fn find(&self, name: &str, from: &str) -> Option<usize> {
        // A `#` or `%` may be part of the name, as in `C# style`, or else of a link to it.
        let linked = percent_decode_str(name.split('#').next().unwrap_or(name)).decode_utf8_lossy();
        [name, &linked].into_iter().find_map(|name| self.find_as_written(name.trim(), from))
    }

    fn find_as_written(&self, name: &str, from: &str) -> Option<usize> {
        let is_other = |&at: &usize| self.notes[at].path() != from;
        let by_path = ["", path::parent(from)].into_iter().rev().find_map(|folder| {
            let full = path::normalize(&path::join(folder, name)).ok()?;
            let find = |full: &str| self.notes.binary_search_by_key(&full, |note| note.path()).ok();
            find(&full).or_else(|| find(&format!("{full}.md"))).filter(is_other)
        });
        let only = |key: &str| {
            let mut all = Vec::from_iter(self.by_name.get(key)?.iter().copied().filter(is_other));
            if all.len() > 1 {
                all.retain(|&at| path::parent(self.notes[at].path()) == path::parent(from));
            }
            all.pop().filter(|_| all.is_empty())
        };
        let bare = if crate::model::is_note(name) { path::stem(name) } else { name };
        let is_number = !bare
            .trim_start_matches(|c: char| !c.is_ascii_digit())
            .contains(|c: char| !c.is_ascii_digit());
        by_path.or_else(|| only(&fold(bare))).or_else(|| only(number(bare).filter(|_| is_number)?))
    }
}

/// The mark of each note that has a successor, with that one's path in place of its name.
///
/// `predecessors` gives what the note at a position `supersedes`.
pub(super) fn resolve<'a>(
    notes: &[&Note],
    predecessors: impl Fn(usize) -> &'a [String],
) -> HashMap<usize, Retired> {
    let finder = std::cell::LazyCell::new(|| Finder::new(notes));
    let mut marks = HashMap::default();
    let mut mark = |old: usize, new: usize| {
        let status = notes[old].retired().map_or(Retired::SUPERSEDED, |retired| &retired.status);
        let successor = Some(notes[new].path().to_owned());
        marks.insert(old, Retired { status: status.to_owned(), successor });
    };
    for (at, note) in notes.iter().enumerate() {
        let find = |name: &str| finder.find(name, note.path());
        predecessors(at).iter().filter_map(|name| find(name)).for_each(|old| mark(old, at));
        if let Some(new) = note.details.successor().and_then(find) {
            mark(at, new);
        }
    }
    marks
}

/// `9` of `0009-queue`, `ADR-9` or `adr 009`.
fn number(name: &str) -> Option<&str> {
    let is_adr = name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("adr"));
    let rest = name[if is_adr { 3 } else { 0 }..].trim_start_matches([' ', '-', '_', '0']);
    let digits = rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    (digits > 0).then(|| &rest[..digits])
}
