//! Whether a new note repeats one that the folder has.

use orienteer_search::words::fold;
use plaintext::frontmatter::Frontmatter;
use plaintext::{Source, Warning, read_each};

use super::NewNote;
use crate::wording::listed;
use crate::{Note, Options, Result};

/// A shorter text, such as "Do not use it", means something else under another title.
const WORDS_THAT_STAND_ALONE: usize = 6;

/// The note that says what `new` does. If `new` replaces an `old` one, only its successor can.
pub(super) fn same_note<'a>(
    source: &dyn Source,
    options: &Options,
    notes: &[&'a Note],
    new: &NewNote,
    old: Option<&Note>,
) -> Result<Option<&'a Note>> {
    let body = new.body(options);
    let stands_alone = words(&body).nth(WORDS_THAT_STAND_ALONE - 1).is_some();
    let may_be_same = |note: &&Note| {
        let has_paths = || new.paths.iter().all(|path| note.paths().contains(path));
        old.is_none_or(|old| old.details.successor() == Some(note.path()))
            && (has_title(note, new) || (stands_alone && has_paths()))
    };
    let mut candidates = Vec::from_iter(notes.iter().copied().filter(may_be_same));
    candidates.sort_by_key(|note| note.retired().is_some());
    let paths = Vec::from_iter(candidates.iter().map(|note| note.path()));
    let is_same =
        read_each(source, &paths, &options.read, &mut Vec::new(), |_, text, warnings| {
            let fields = Frontmatter::parse(text.path(), text.as_str(), options.limits(), warnings);
            let text = fields.body().trim_start();
            let after_title = text.strip_prefix("# ").and_then(|rest| rest.split_once('\n'));
            words(after_title.map_or(text, |(_, rest)| rest)).eq(words(&body))
        })?;
    Ok(candidates
        .into_iter()
        .zip(is_same)
        .find(|(_, is_same)| *is_same == Some(true))
        .map(|(note, _)| note))
}

/// The words of a text, whatever its case, wrapping and full stops. Any other change may reverse
/// its meaning, so nothing looser counts as the same.
fn words(text: &str) -> impl Iterator<Item = std::borrow::Cow<'_, str>> {
    let bare =
        text.split_whitespace().map(|word| word.trim_end_matches(['.', ',', '!', ';', '。']));
    bare.filter(|word| !word.is_empty()).map(fold)
}

fn has_title(note: &Note, new: &NewNote) -> bool {
    words(note.description()).eq(words(&new.title))
}

pub(super) fn same_title(other: &Note, new: &NewNote) -> Option<Warning> {
    let is_replaced = other.retired().is_some() || new.supersedes.as_deref() == Some(other.path());
    let message = "has the same title and another text; if it no longer holds, supersede it";
    (has_title(other, new) && !is_replaced)
        .then(|| Warning::new("same-title", other.path(), message))
}

pub(super) fn not_merged(same: &Note, new: &NewNote) -> Option<Warning> {
    let lists = [(&new.tags, same.tags()), (&new.paths, same.paths()), (&new.hints, same.hints())];
    let lacking =
        lists.into_iter().flat_map(|(given, has)| given.iter().filter(|item| !has.contains(item)));
    let lacking = Some(listed(lacking)).filter(|lacking| !lacking.is_empty())?;
    let message =
        format!("was not edited, so it lacks {lacking}; add them by hand, or supersede it");
    Some(Warning::new("not-merged", same.path(), message))
}
