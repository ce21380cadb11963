//! Root-relative paths. They use `/` on every system, and the root itself is `""`.

use crate::FileError;

/// `path` without `.`, `..` and doubled separators.
///
/// Fails when it is absolute or climbs out of the root.
pub fn normalize(path: &str) -> Result<String, FileError> {
    let outside = || FileError::OutsideRoot { path: path.to_owned() };
    // On Windows a colon names a drive or a stream.
    if path.starts_with(is_separator)
        || path.contains('\0')
        || (cfg!(windows) && path.contains(':'))
    {
        return Err(outside());
    }
    let mut normal = String::with_capacity(path.len());
    for part in path.split(is_separator) {
        match part {
            "" | "." => {}
            ".." if normal.is_empty() => return Err(outside()),
            ".." => normal.truncate(parent(&normal).len()),
            _ if normal.is_empty() => normal.push_str(part),
            _ => normal.extend(["/", part]),
        }
    }
    Ok(normal)
}

/// `name` inside `dir`.
pub fn join(dir: &str, name: &str) -> String {
    if dir.is_empty() || name.is_empty() { [dir, name].concat() } else { [dir, "/", name].concat() }
}

/// The folder that holds `path`.
pub fn parent(path: &str) -> &str {
    split_at_last(path, b'/').map_or("", |(dir, _)| dir)
}

/// The last part of `path`.
pub fn file_name(path: &str) -> &str {
    split_at_last(path, b'/').map_or(path, |(_, name)| name)
}

/// The last part of `path`, less its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    split_at_last(name, b'.').map(|(stem, _)| stem).filter(|stem| !stem.is_empty()).unwrap_or(name)
}

/// Whether `path` names a Markdown note.
pub fn is_note(path: &str) -> bool {
    split_at_last(path, b'.').is_some_and(|(_, ext)| {
        ext.eq_ignore_ascii_case("md") || ext.eq_ignore_ascii_case("markdown")
    })
}

/// Whether `path` names a page of prose: a note, MDX, one of Cursor's rules, reStructuredText or AsciiDoc.
pub fn is_page(path: &str) -> bool {
    let is_other = |ext: &str| {
        ["mdx", "mdc", "rst", "adoc", "asciidoc"].iter().any(|it| ext.eq_ignore_ascii_case(it))
    };
    is_note(path) || split_at_last(path, b'.').is_some_and(|(_, ext)| is_other(ext))
}

/// Whether `path` is `dir` or lies below it.
pub fn is_within(path: &str, dir: &str) -> bool {
    dir.is_empty()
        || path.strip_prefix(dir).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `a`, `a/b` and `a/b/c` for `a/b/c`.
pub fn steps(path: &str) -> impl Iterator<Item = &str> {
    let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
    ends.filter(|end| *end > 0).map(|end| &path[..end])
}

/// A path of the operating system, with `/` between its parts.
pub(crate) fn slashed(path: &std::path::Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// `rsplit_once` for an ASCII mark. On texts as short as names, that spends its time in setting up.
pub(crate) fn split_at_last(text: &str, mark: u8) -> Option<(&str, &str)> {
    let at = text.bytes().rposition(|byte| byte == mark)?;
    Some((&text[..at], &text[at + 1..]))
}

fn is_separator(c: char) -> bool {
    std::path::is_separator(c)
}
