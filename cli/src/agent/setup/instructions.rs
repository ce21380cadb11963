//! Our few lines in the instruction file that a client reads.

use std::ops::Range;

use anyhow::{Result, bail};
use plaintext::{Changes, Disk, FileError, Limits, Source, Text, line_of, path};

use super::before::Before;

const START: &str = "<!-- orienteer:start -->";
const END: &str = "<!-- orienteer:end -->";
const LINES: &str = r#"## Orienteer

- Before you start a task or ticket, run `orienteer brief "TEXT"` with its whole text. It gives the code, tests, rules and notes that matter.
- To find code when you know what it does and not its name, run `orienteer code search "TEXT"`.
- Before you finish a change, run `orienteer code impact` for the callers and tests that it affects."#;

/// Plans to add the lines at the end, or to bring those between our marks up to date.
pub(super) fn add(disk: &Disk, file: &str, changes: &mut Changes) -> Result<()> {
    // Markdown formatters and linters want the blank lines, and may still wrap the text anew.
    let block = format!("{START}\n\n{LINES}\n\n{END}");
    let is_current = |old: &str| old.split_whitespace().eq(block.split_whitespace());
    let Some(text) = read(disk, file)? else {
        changes.write(file, None, block + "\n");
        return Ok(());
    };
    let old = text.as_str();
    let edit = match find(&text)? {
        Some(range) if is_current(&old[range.clone()]) => return Ok(()),
        Some(range) => (range, block),
        None if old.is_empty() => (0..0, block + "\n"),
        None if old.ends_with('\n') => (old.len()..old.len(), format!("\n{block}\n")),
        None => (old.len()..old.len(), format!("\n\n{block}")),
    };
    Ok(changes.edit(&text, [edit])?)
}

/// Plans to undo [`add`], line breaks included.
pub(super) fn remove(disk: &Disk, file: &str, changes: &mut Changes) -> Result<()> {
    let Some(text) = read(disk, file)? else { return Ok(()) };
    let Some(range) = find(&text)? else { return Ok(()) };
    fn less_break(text: &str) -> &str {
        text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text)
    }
    let old = text.as_str();
    let (before, after) = (&old[..range.start], &old[range.end..]);
    let before = match less_break(before) {
        shorter if after.is_empty() => less_break(shorter),
        shorter if shorter.ends_with('\n') => shorter,
        _ => before,
    };
    let end = range.end + after.find('\n').map_or(after.len(), |at| at + 1);
    let is_ours = || !disk.root().join(file).is_symlink() && !Before::of(disk, file).had(&[]);
    if before.is_empty() && end == old.len() && is_ours() {
        changes.remove(file, text.bytes());
        return Ok(());
    }
    Ok(changes.edit(&text, [(before.len()..end, "")])?)
}

/// Whether `file` is a link out of the project, such as to rules that several projects share.
pub(super) fn is_outside(disk: &Disk, file: &str) -> bool {
    matches!(disk.read(file, 0), Err(FileError::OutsideRoot { .. }))
}

pub(super) fn are_in(disk: &Disk, file: &str) -> bool {
    read(disk, file).is_ok_and(|text| text.is_some_and(|text| matches!(find(&text), Ok(Some(_)))))
}

/// The root's `AGENTS.md` if `file` imports it, since other clients find the same lines there.
pub(super) fn imported_by(disk: &Disk, file: &str) -> Option<String> {
    let text = read(disk, file).ok().flatten()?;
    let imports = text.as_str().lines().filter_map(|line| line.trim().strip_prefix('@'));
    imports
        .filter_map(|import| path::normalize(&path::join(path::parent(file), import)).ok())
        .find(|import| import == "AGENTS.md")
}

fn read(disk: &Disk, file: &str) -> Result<Option<Text>> {
    Ok(Text::read(disk, file, Limits::default().note_bytes, &mut Vec::new())?)
}

/// From our first mark to the end of our second. Each is a line of its own.
fn find(text: &Text) -> Result<Option<Range<usize>>> {
    text.refuse_conflict_markers()?;
    let all = text.as_str();
    let lines = all.split_inclusive('\n').scan(0, |at, line| {
        *at += line.len();
        Some((*at - line.len(), line.trim_end()))
    });
    match Vec::from_iter(lines.filter(|(_, line)| [START, END].contains(line)))[..] {
        [] => Ok(None),
        [(start, START), (end, END)] => Ok(Some(start..end + END.len())),
        [(at, _), ..] => bail!(
            "{}:{}: it must have one {START} and then one {END}; mend or delete the marks",
            text.path(),
            line_of(all, at)
        ),
    }
}
