//! The whole log of a checkout, which is spread over its contexts and its archive.

use plaintext::{Source, Warning, path};

use super::{archive, files};
use crate::model::tasks::Tasks;
use crate::{Context, Note, Options, Result};

/// The labelled notes of every file, archived ones first. `tasks` has the files that are read already.
pub(crate) fn lists(
    source: &dyn Source,
    tasks: &Tasks,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Vec<Note>>> {
    let mut contexts = vec![tasks.main.clone()];
    contexts.extend(tasks.others.values().map(|other| other.context.clone()));
    let is_unread = |name: &str| !tasks.others.contains_key(name.trim_end_matches(".json"));
    contexts.extend(contexts_in(source, files::TASKS, is_unread, options, warnings)?);

    let archived: u64 = contexts.iter().map(|context| context.ledger.notes_archived).sum();
    let newer: Vec<_> = contexts.into_iter().map(|context| context.session_notes).collect();
    let count = |lists: &[Vec<Note>]| lists.iter().map(Vec::len).sum::<usize>() as u64;
    let expected = archived + count(&newer);
    let lists = archive::read(source, files::ARCHIVE, usize::MAX, newer, options, warnings)?;
    if let Some(missing @ 1..) = expected.checked_sub(count(&lists)) {
        let message =
            format!("{missing} archived notes are missing; bring back the folder's files");
        warnings.push(Warning::new("archive-incomplete", files::ARCHIVE, message));
    }
    Ok(lists)
}

/// Like [`lists`], but only of enough recent files to hold about `count` notes. It ignores damage.
pub(crate) fn recent_lists(
    source: &dyn Source,
    tasks: &Tasks,
    count: usize,
    options: &Options,
) -> Result<Vec<Vec<Note>>> {
    /// How many notes to expect in the file of a finished task.
    const NOTES_A_TASK: usize = 10;
    let warnings = &mut Vec::new();
    let mut names = files::list(source, files::TASKS)?;
    names.retain(|name| !tasks.others.contains_key(name.trim_end_matches(".json")));
    let modified = |name: &String| source.modified(&path::join(files::TASKS, name)).ok().flatten();
    names.sort_by_cached_key(|name| std::cmp::Reverse(modified(name)));
    names.truncate(count.div_ceil(NOTES_A_TASK));
    let closed = contexts_in(
        source,
        files::TASKS,
        |name| names.iter().any(|kept| kept == name),
        options,
        warnings,
    )?;

    let loaded = tasks.others.values().map(|other| &other.context);
    let contexts = [&tasks.main].into_iter().chain(loaded).chain(&closed);
    let newer = contexts.map(|context| context.session_notes.clone()).collect();
    archive::read(source, files::ARCHIVE, count.div_ceil(archive::KEPT), newer, options, warnings)
}

/// The labelled contexts in `dir` whose file names `keep` accepts. A damaged one costs a warning.
pub(crate) fn contexts_in(
    source: &dyn Source,
    dir: &str,
    keep: impl Fn(&str) -> bool,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Context>> {
    let mut contexts = Vec::new();
    for name in files::list(source, dir)?.iter().filter(|name| keep(name)) {
        let path = path::join(dir, name);
        match files::read_context(source, &path, options, warnings) {
            Ok(file) => contexts.extend(file.map(|(_, context)| context)),
            Err(error) => warnings.push(files::skipped(&path, &error)),
        }
    }
    Ok(contexts)
}
