//! Reading a patch that git wrote with no lines of context.

use std::ops::Range;

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct FilePatch {
    pub(crate) path: String,
    /// The lines of each hunk, from 0, before the change. An insertion is the line that it follows.
    pub(crate) old: Vec<Range<usize>>,
    /// The same after it. A deletion is the lines on both sides of it.
    pub(crate) new: Vec<Range<usize>>,
}

impl FilePatch {
    pub(super) fn whole(path: &str) -> Self {
        Self { path: path.to_owned(), ..Self::default() }
    }
}

pub(crate) fn parse(patch: &str) -> Vec<FilePatch> {
    let (mut files, mut is_numbered) = (Vec::<FilePatch>::new(), true);
    for line in patch.split('\n') {
        if let Some(names) = line.strip_prefix("diff --git ") {
            // With no renames, both names are the same.
            let second = names.get(names.len() / 2 + 1..).unwrap_or_default();
            files.push(FilePatch::whole(unquoted(second).strip_prefix("b/").unwrap_or_default()));
            is_numbered = true;
        } else if let Some(file) = files.last_mut().filter(|_| is_numbered) {
            if let Some([old, new]) = hunk(line) {
                file.old.push(old);
                file.new.push(new);
            } else if line.trim_end_matches('\r').contains('\r') {
                // A lone CR ends a line for us and not for git, so its numbers say nothing here.
                (*file, is_numbered) = (FilePatch::whole(&file.path), false);
            }
        }
    }
    files.retain(|file| !file.path.is_empty());
    files
}

fn hunk(line: &str) -> Option<[Range<usize>; 2]> {
    let (old, rest) = line.strip_prefix("@@ -")?.split_once(" +")?;
    let lines = |side: &str, if_empty: u32| {
        let (first, count) = side.split_once(',').unwrap_or((side, "1"));
        let first = first.parse::<u32>().ok()?.saturating_sub(1) as usize;
        let count = Some(count.parse().ok()?).filter(|count| *count > 0).unwrap_or(if_empty);
        Some(first..first + count as usize)
    };
    Some([lines(old, 1)?, lines(rest.split(' ').next()?, 2)?])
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
    fn a_patch_gives_the_lines_of_each_file() {
        let files = parse(
            "diff --git a/a b/c.rs b/a b/c.rs\n--- a/a b/c.rs\t\n+++ b/a b/c.rs\t\n@@ -3,2 +2,0 @@ fn f\n\
             -gone\n--- also\n@@ -9 +7,2 @@\n-x\n+diff --git a/x b/x\n+y\n\
             diff --git \"a/q\\\"é\" \"b/q\\\"é\"\nBinary files differ\n",
        );
        let first =
            FilePatch { path: "a b/c.rs".into(), old: vec![2..4, 8..9], new: vec![1..3, 6..8] };
        assert_eq!(files, [first, FilePatch::whole("q\"é")]);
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
