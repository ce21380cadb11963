//! Path patterns as workspace files write them: `**` across folders, `{a,b}`, and within a name
//! `*`, `?`, `[a-c]` and npm's groups, such as `!(old|tmp)`.

use plaintext::{Entry, Source, path};

/// How many folders `**` goes down, and how many patterns braces may stand for.
const DEEPEST: usize = 12;
const MOST_ALTERNATIVES: usize = 256;

pub(crate) fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '[', '{', '('])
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
        _ if is_pattern(part) => dirs.iter().flat_map(|dir| children(dir, part)).collect(),
        _ => dirs.iter().map(|dir| path::join(dir, part)).collect(),
    };
    let expand = |pattern: &String| pattern.split('/').fold(vec![String::new()], step);
    sorted(alternatives(pattern).iter().flat_map(expand).collect())
}

/// Whether a wildcard may match `entry`: it is a folder, and not hidden, `node_modules` or a link.
pub(crate) fn is_plain_folder(entry: &Entry) -> bool {
    let is_hidden = entry.name.starts_with('.') || plaintext::walk::is_installed(&entry.name);
    entry.is_dir() && entry.target.is_none() && !is_hidden
}

/// Whether `pattern` matches `path`. A final `**` also matches the folder that it is in.
pub(crate) fn matches_path(pattern: &str, path: &str) -> bool {
    let names: Vec<_> = path.split('/').collect();
    // How many names the parts so far can have matched.
    let step = |counts: Vec<usize>, part: &str| match (part, counts.first()) {
        ("**", Some(&fewest)) => (fewest..=names.len()).collect(),
        _ => {
            let fits = |count: &usize| names.get(*count).is_some_and(|name| matches(part, name));
            counts.into_iter().filter(fits).map(|count| count + 1).collect::<Vec<_>>()
        }
    };
    let matches_all =
        |pattern: &String| pattern.split('/').fold(vec![0], step).contains(&names.len());
    alternatives(pattern).iter().any(matches_all)
}

/// Whether `text` is `pattern`, or fits its wildcards.
pub(crate) fn matches(pattern: &str, text: &str) -> bool {
    let chars: Vec<char> = text.chars().collect();
    // How many characters the pattern so far can have matched, ascending.
    let (mut ends, mut rest) = (vec![0], pattern);
    while let Some(first) = rest.chars().next() {
        let Some(&least) = ends.first() else { break };
        rest = &rest[first.len_utf8()..];
        let group = rest.strip_prefix('(').and_then(|inner| inner.split_once(')'));
        let one = |fits: &dyn Fn(char) -> bool| -> Vec<usize> {
            let fitting = ends.iter().filter(|&&at| chars.get(at).is_some_and(|&c| fits(c)));
            fitting.map(|at| at + 1).collect()
        };
        ends = match (first, group, rest.split_once(']')) {
            ('!' | '@' | '?' | '+' | '*', Some((choices, after)), _) => {
                rest = after;
                group_ends(first, choices, &chars, &ends)
            }
            ('[', _, Some((class, after))) => {
                rest = after;
                one(&|c| is_in_class(class, c))
            }
            ('*', ..) => (least..=chars.len()).collect(),
            ('?', ..) => one(&|_| true),
            _ => one(&|c| c == first),
        };
    }
    pattern == text || ends.contains(&chars.len())
}

/// Where a group such as `+(a|b)` can end, if it begins at one of `starts`.
fn group_ends(sign: char, choices: &str, chars: &[char], starts: &[usize]) -> Vec<usize> {
    let mut ends = Vec::new();
    for end in 0..=chars.len() {
        let fits = |&start: &usize| {
            let text = String::from_iter(&chars[start..end]);
            choices.split('|').any(|choice| matches(choice, &text)) != (sign == '!')
        };
        let repeats = ends.iter().filter(|_| matches!(sign, '+' | '*'));
        let is_skipped = matches!(sign, '?' | '*') && starts.contains(&end);
        if is_skipped || starts.iter().chain(repeats).filter(|&&start| start <= end).any(fits) {
            ends.push(end);
        }
    }
    ends
}

fn is_in_class(class: &str, c: char) -> bool {
    let negated = class.strip_prefix(['!', '^']);
    let members: Vec<char> = negated.unwrap_or(class).chars().collect();
    negated.is_some() != class_holds(&members, c)
}

/// Whether `c` is among the characters and ranges between a pattern's brackets.
pub(crate) fn class_holds(mut members: &[char], c: char) -> bool {
    loop {
        members = match members {
            [] => return false,
            [low, '-', high, ..] if (*low..=*high).contains(&c) => return true,
            [_, '-', _, rest @ ..] => rest,
            [member, ..] if *member == c => return true,
            [_, rest @ ..] => rest,
        };
    }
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
