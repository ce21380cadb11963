//! Reading a patch that git wrote with no lines of context.

use std::ops::Range;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct FilePatch {
    pub(crate) path: String,
    /// The lines of each hunk, from 0, before and after. An empty side is the line that it follows.
    pub(crate) old: Vec<Range<usize>>,
    pub(crate) new: Vec<Range<usize>>,
    /// The text of the lines that are gone.
    pub(crate) removed: String,
}

pub(crate) fn parse(patch: &str) -> Vec<FilePatch> {
    let (mut files, mut renumbered) = (Vec::<FilePatch>::new(), Vec::new());
    for line in patch.split('\n') {
        if let Some(names) = line.strip_prefix("diff --git ") {
            // With no renames, both names are the same.
            let second = names.get(names.len() / 2 + 1..).unwrap_or_default();
            let path = unquoted(second).strip_prefix("b/").unwrap_or_default().to_owned();
            files.push(FilePatch { path, ..FilePatch::default() });
        } else if let Some((at, file)) = files.iter_mut().enumerate().next_back() {
            renumbered.extend(line.trim_end_matches('\r').contains('\r').then_some(at));
            if let Some([old, new]) = hunk(line) {
                file.old.push(old);
                file.new.push(new);
            } else if let Some(removed) = line.strip_prefix('-').filter(|_| !file.old.is_empty()) {
                file.removed.extend([removed, "\n"]);
            }
        }
    }
    // A lone CR ends a line for us and not for git, so its numbers say nothing of such a file.
    renumbered.dedup();
    for at in renumbered {
        let removed = files[at].removed.replace("\r\n", "\n").replace('\r', "\n");
        (files[at].old, files[at].new, files[at].removed) = (Vec::new(), Vec::new(), removed);
    }
    files.retain(|file| !file.path.is_empty());
    files
}

fn hunk(line: &str) -> Option<[Range<usize>; 2]> {
    let (old, rest) = line.strip_prefix("@@ -")?.split_once(" +")?;
    let lines = |side: &str| {
        let (first, count) = side.split_once(',').unwrap_or((side, "1"));
        let first = first.parse::<u32>().ok()?.saturating_sub(1) as usize;
        Some(first..first + count.parse::<u32>().ok()?.max(1) as usize)
    };
    Some([lines(old)?, lines(rest.split(' ').next()?)?])
}

/// Git quotes a name as C does if it holds a quote, a backslash or a control character.
fn unquoted(name: &str) -> String {
    let Some(inside) = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return name.to_owned();
    };
    let (mut plain, mut chars) = (String::new(), inside.chars());
    while let Some(c) = chars.next() {
        let escaped = if c == '\\' { chars.next() } else { None };
        plain.push(match escaped {
            None => c,
            Some(first @ '0'..='1') => {
                let digits = [first].into_iter().chain(chars.by_ref().take(2));
                u8::from_str_radix(&String::from_iter(digits), 8).map_or(c, char::from)
            }
            Some(letter) => "abtnvfr".find(letter).map_or(letter, |at| char::from(7 + at as u8)),
        });
    }
    plain
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_patch_gives_lines_and_what_was_removed() {
        let files = parse(
            "diff --git a/a b/c.rs b/a b/c.rs\n--- a/a b/c.rs\t\n+++ b/a b/c.rs\t\n@@ -3,2 +2,0 @@ fn f\n\
             -gone\n--- also\n@@ -9 +7,2 @@\n-x\n+diff --git a/x b/x\n+y\n\
             diff --git \"a/q\\\"é\" \"b/q\\\"é\"\nBinary files differ\n",
        );
        let removed = "gone\n-- also\nx\n".to_owned();
        let first = FilePatch {
            path: "a b/c.rs".into(),
            old: vec![2..4, 8..9],
            new: vec![1..2, 6..8],
            removed,
        };
        assert_eq!(files, [first, FilePatch { path: "q\"é".into(), ..FilePatch::default() }]);
    }

    #[test]
    fn a_quoted_name_has_the_escapes_of_c() {
        assert_eq!(unquoted(r#""a\\\"\t\v\033\177é""#), "a\\\"\t\x0b\x1b\x7fé");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn any_text_gives_named_files_with_both_sides(
            patch in "(diff --git |a/|b/|\n|@@ -| \\+|[0-9]{1,11}|,|-|\"|é| ){0,50}"
        ) {
            prop_assert!(parse(&patch).iter().all(|it| !it.path.is_empty() && it.old.len() == it.new.len()));
        }
    }
}
