//! What a question did not search, and so cannot say that the project lacks.

use orienteer_search::words;
use plaintext::{Warning, path};

use super::Inquiry;
use crate::store::PageStore;

/// Whether a warning says that a page, some of its lines or a folder was left out.
fn is_skip(warning: &Warning) -> bool {
    let may_be_page = path::is_page(&warning.path) || !path::file_name(&warning.path).contains('.');
    may_be_page && (warning.is_skip() || warning.code == "not-utf8")
}

/// The warnings of the load that every result repeats.
pub(crate) fn skipped(store: &PageStore) -> Vec<Warning> {
    store.warnings.iter().filter(|warning| is_skip(warning)).cloned().collect()
}

/// What is needed for `missing` words, which none of the searched pages has.
pub(super) fn needs(inquiry: &Inquiry, missing: &[&str]) -> Vec<String> {
    const WORDS_SHOWN: usize = 8;
    let files = inquiry.store.files();
    let likeliest = |files: &mut dyn Iterator<Item = &str>| {
        likeliest(&Vec::from_iter(files.filter(|file| inquiry.store.may_name(file))), missing)
    };
    let mut skipped =
        inquiry.warnings.iter().filter(|warning| is_skip(warning)).map(|warning| &*warning.path);
    let mut unread = files.unread().iter().map(String::as_str);
    let mut copies = files
        .editions()
        .values()
        .flat_map(|edition| &edition.copies)
        .map(|&file| &*files.paths()[file]);
    let others = [
        likeliest(&mut skipped).map(|files| format!("Reading of what was skipped: {files}")),
        likeliest(&mut unread).map(|files| format!("Reading of documents in other formats: {files}")),
        likeliest(&mut copies).map(|files| {
            format!("For an old version or a translation, a question that names it or is in its language: {files}")
        }),
    ];
    let others: Vec<_> = others.into_iter().flatten().collect();
    let words: Vec<_> =
        missing.iter().take(WORDS_SHOWN).map(|word| format!("\"{word}\"")).collect();
    let is_all = others.is_empty() && inquiry.store.withheld_files().is_empty();
    let absence = if is_all { "no page mentions" } else { "the pages that were searched lack" };
    std::iter::once(format!("A source on {}, which {absence}", words.join(", ")))
        .chain(others)
        .collect()
}

/// The file whose name has most of the words, and how many others there are.
fn likeliest(files: &[&str], words: &[&str]) -> Option<String> {
    let words: Vec<_> = words.iter().map(|word| words::fold(word)).collect();
    let lacks = |file: &&&str| {
        let name = words::fold(path::file_name(file));
        words.iter().filter(|word| !name.contains(&***word)).count()
    };
    let file = files.iter().min_by_key(lacks)?;
    Some(match files.len() - 1 {
        0 => format!("`{file}`"),
        others => format!("`{file}` and {others} more"),
    })
}
