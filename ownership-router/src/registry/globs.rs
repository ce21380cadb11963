//! Path patterns as workspace files write them: `*` within a name, `**` across folders, `{a,b}`.

use plaintext::{Entry, Source, path};

/// How many folders `**` goes down, and how many patterns braces may stand for.
const DEEPEST: usize = 12;
const MOST_ALTERNATIVES: usize = 256;

pub(crate) fn is_pattern(text: &str) -> bool {
    text.contains(['*', '{'])
}

/// The files that `pattern` matches, sorted.
#[cfg(feature = "owners")]
pub(crate) fn files(source: &dyn Source, pattern: &str) -> Vec<String> {
    let in_folders = |pattern: &String| {
        let mut found = Vec::new();
        for dir in folders(source, path::parent(pattern), &|_| true) {
            let entries = source.list(&dir).unwrap_or_default().into_iter();
            let wanted =
                entries.filter(|e| e.is_file() && matches(path::file_name(pattern), &e.name));
            found.extend(wanted.map(|entry| path::join(&dir, &entry.name)));
        }
        found
    };
    sorted(alternatives(pattern).iter().flat_map(in_folders).collect())
}

/// The folders that `pattern` matches, sorted. `**` goes below only those that `enters` accepts.
///
/// A name without a wildcard is not checked.
pub(crate) fn folders(
    source: &dyn Source,
    pattern: &str,
    enters: &dyn Fn(&str) -> bool,
) -> Vec<String> {
    let children = |dir: &str, part: &str| {
        let is_wanted = |entry: &Entry| is_plain_folder(entry) && matches(part, &entry.name);
        let entries = source.list(dir).unwrap_or_default().into_iter().filter(is_wanted);
        entries.map(|entry| path::join(dir, &entry.name)).collect::<Vec<_>>()
    };
    let step = |mut dirs: Vec<String>, part: &str| match part {
        "**" => {
            let mut level = dirs.clone();
            for _ in 0..DEEPEST {
                level = level.iter().flat_map(|dir| children(dir, "*")).collect();
                dirs.extend(level.iter().cloned());
                level.retain(|dir| enters(dir));
            }
            sorted(dirs)
        }
        _ if part.contains('*') => dirs.iter().flat_map(|dir| children(dir, part)).collect(),
        _ => dirs.iter().map(|dir| path::join(dir, part)).collect(),
    };
    let expand = |pattern: &String| pattern.split('/').fold(vec![String::new()], step);
    sorted(alternatives(pattern).iter().flat_map(expand).collect())
}

/// Whether a wildcard may match `entry`: it is a folder, and not hidden, `node_modules` or a link.
pub(crate) fn is_plain_folder(entry: &Entry) -> bool {
    let is_hidden = entry.name.starts_with('.') || entry.name == "node_modules";
    entry.is_dir() && entry.target.is_none() && !is_hidden
}

/// Whether `pattern` matches `path` or a folder above it.
pub(crate) fn covers(pattern: &str, path: &str) -> bool {
    let names: Vec<_> = path.split('/').collect();
    // How many names the parts so far can have matched.
    let step = |counts: Vec<usize>, part: &str| match (part, counts.first()) {
        ("**", Some(&fewest)) => (fewest..=names.len()).collect(),
        _ => {
            let fits = |count: &usize| names.get(*count).is_some_and(|name| matches(part, name));
            counts.into_iter().filter(fits).map(|count| count + 1).collect::<Vec<_>>()
        }
    };
    alternatives(pattern).iter().any(|pattern| !pattern.split('/').fold(vec![0], step).is_empty())
}

/// Whether `text` is `pattern`, in which `*` stands for anything.
pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let after = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    after.is_some_and(|rest| rest.ends_with(last))
}

/// `a/{b,c}` as `a/b` and `a/c`.
fn alternatives(pattern: &str) -> Vec<String> {
    let (mut all, mut rest) = (vec![String::new()], pattern);
    while let Some((before, after)) = rest.split_once('{')
        && let Some((choices, after)) = after.split_once('}')
    {
        let each = all.iter().flat_map(|start| {
            choices.split(',').map(move |choice| format!("{start}{before}{}", choice.trim()))
        });
        (all, rest) = (each.take(MOST_ALTERNATIVES).collect(), after);
    }
    all.into_iter().map(|start| start + rest).collect()
}

fn sorted(mut paths: Vec<String>) -> Vec<String> {
    paths.sort_unstable();
    paths.dedup();
    paths
}
