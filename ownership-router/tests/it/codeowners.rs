//! The CODEOWNERS parser, against what GitHub and GitLab document.

use ownership_router::codeowners::{CodeOwners, Dialect};
use proptest::prelude::*;

use crate::support::seeded;

/// Each case is a file, a path, and its owners with spaces between them.
#[track_caller]
fn check(file: &str, cases: &[(&str, &str, &str)]) {
    for (text, path, owners) in cases {
        let parsed = CodeOwners::parse(file, text);
        assert_eq!(parsed.owners(path).join(" "), *owners, "{path} under {text:?}");
        assert_eq!(parsed.warnings(), [], "{text:?}");
    }
}

fn warned_lines(file: &CodeOwners) -> Vec<usize> {
    file.warnings().iter().filter_map(|warning| warning.line).collect()
}

#[test]
fn on_github_the_last_matching_line_decides() {
    check(
        "CODEOWNERS",
        &[
            ("* @all\nlib/* @top", "lib/x/y.rs", "@all"),
            ("* @all\nlib/* @top", "lib/y.rs", "@top"),
            ("* @all\n*.rs @rs", "a.rs", "@rs"),
            ("*.rs @rs\n* @all", "a.rs", "@all"),
            ("* @all\n/out/", "out/b", ""),
            ("/app/[sku]/ @w", "app/[sku]/p.tsx", "@w"),
            ("/app/[sku]/ @w", "app/s/p.tsx", ""),
            ("[sku]/ @w", "app/[sku]/p.tsx", "@w"),
            ("kiln/ @k", "a/b/kiln/c/d", "@k"),
            ("kiln/ @k", "a/kiln", ""),
            ("/kiln @k", "kiln/c/d", "@k"),
            ("/kiln @k", "kilns/d", ""),
            ("a/kiln @k", "x/a/kiln", ""),
            ("**/logs @k", "a/b/logs/c", "@k"),
            ("a/**/z @k", "a/z", "@k"),
            ("a/** @k", "a", ""),
            ("/* @k", "a/b", ""),
            ("cone?.md @k", "cone6.md", "@k"),
            ("Kiln @k", "kiln", ""),
            ("wood\\ ash/ @k", "wood ash/a", "@k"),
            ("* @shop/a\tpots@example.org @shop/a # @not", "a", "@shop/a pots@example.org"),
            ("\u{feff}* @all\r\n  *.rs @rs \r*.md @md", "a.rs", "@rs"),
        ],
    );
}

#[test]
fn on_gitlab_the_last_matching_line_of_each_section_decides() {
    check(
        "CODEOWNERS",
        &[
            ("* @all\n^[Web Team][2]\n*.css @w", "a.css", "@all @w"),
            ("[Data] @db\n/sql/", "sql/a.sql", "@db"),
            ("[Data] @db\n/sql/\n/sql/old.sql @old", "sql/old.sql", "@old"),
            ("[Docs]\n*.md @a\n[Web]\n*.md @w\n[DOCS]\n*.md @b", "a.md", "@b @w"),
            ("/kiln/ @@maintainer @shop/pots/glaze", "kiln/a", "@@maintainer @shop/pots/glaze"),
        ],
    );
    check(
        ".gitlab/CODEOWNERS",
        &[
            ("a/kiln.md @k", "x/a/kiln.md", "@k"),
            ("/kiln @k", "kiln/a", ""),
            ("/kiln/** @k", "kiln/a/b", ""),
            ("/kiln/**/*.md @k", "kiln/a/b/c.md", "@k"),
            ("/cone[0-9] @k", "cone6", "@k"),
            ("/cone[!0-9] @k", "cone6", ""),
            ("\\#1.md @k", "#1.md", "@k"),
            ("* @all\n!*.lock\n/a.lock @a", "a.lock", ""),
            ("* @all\n!*.lock\n[Locks]\n*.lock @a", "a.lock", "@a"),
        ],
    );
}

#[test]
fn a_folder_is_owned_by_the_lines_that_cover_all_of_it() {
    check(
        "CODEOWNERS",
        &[
            ("* @all\n/pk/a/ @a @b\n*.md @docs", "pk/a/", "@a @b"),
            ("* @all\n/pk/a/src/ @a", "pk/a/", "@all"),
            ("* @all", "", "@all"),
        ],
    );
}

#[test]
fn a_malformed_line_is_skipped_with_a_warning_and_the_rest_applies() {
    let text = "* @all\n*.rs rust-team\n!*.rs @a\n*.rs @a, @b\n/ @a\n\\#a @a\n*.rs\\\n*.md @md";
    let file = CodeOwners::parse("CODEOWNERS", text);
    assert_eq!(warned_lines(&file), [2, 3, 4, 5, 6, 7]);
    assert_eq!((file.owners("a.rs"), file.owners("a.md")), (vec!["@all"], vec!["@md"]));
}

#[test]
fn gitlab_keeps_what_it_can_of_a_malformed_line() {
    let text = "[Docs]\n* @a plain @b\n[Open\n*.md @md # ask @other";
    let file = CodeOwners::parse_as("CODEOWNERS", text, Dialect::GitLab);
    assert_eq!(warned_lines(&file), [2, 3, 4]);
    assert_eq!((file.owners("a"), file.owners("a.md")), (vec!["@a", "@b"], vec!["@md", "@other"]));
}

#[test]
fn a_section_is_required_if_any_of_its_headings_is() {
    let file = CodeOwners::parse("CODEOWNERS", "^[Web][2]\n*.css @w\n[web][0]\n^[Go][x]\n*.go @g");
    let sections = file.rules().iter().filter_map(|rule| file.section_of(rule));
    let sections: Vec<_> = sections.map(|s| (s.name(), s.is_optional(), s.approvals())).collect();
    assert_eq!(sections, [("Web", false, 2), ("Go", true, 1)]);
}

#[test]
fn many_stars_do_not_take_exponential_time() {
    let text = format!("{}b @a\n{}b @a", "*a".repeat(200), "**/a/".repeat(200));
    let file = CodeOwners::parse("CODEOWNERS", &text);
    assert!(file.owners(&"a".repeat(400)).is_empty() && file.owners(&"a/".repeat(400)).is_empty());
}

/// GitHub's rule as its manual words it: a pattern matches the path or a folder above it.
fn matches(pattern: &str, path: &str) -> bool {
    fn name(pattern: &[u8], text: &[u8]) -> bool {
        match pattern {
            [] => text.is_empty(),
            [b'*', rest @ ..] => (0..=text.len()).any(|n| name(rest, &text[n..])),
            [c, rest @ ..] => {
                !text.is_empty() && [text[0], b'?'].contains(c) && name(rest, &text[1..])
            }
        }
    }
    fn names(pattern: &[&str], path: &[&str]) -> bool {
        match pattern {
            [] => path.is_empty(),
            ["**", rest @ ..] => (0..=path.len()).any(|n| names(rest, &path[n..])),
            [first, rest @ ..] => {
                !path.is_empty()
                    && name(first.as_bytes(), path[0].as_bytes())
                    && names(rest, &path[1..])
            }
        }
    }
    let is_anchored = pattern.trim_end_matches('/').contains('/');
    let whole = if is_anchored { pattern.to_owned() } else { format!("**/{pattern}") };
    let (parts, path): (Vec<_>, Vec<_>) =
        (whole.trim_matches('/').split('/').collect(), path.split('/').collect());
    let is_file = !pattern.ends_with('/') && names(&parts, &path);
    is_file || (!whole.ends_with("/*") && (1..path.len()).any(|n| names(&parts, &path[..n])))
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_index_finds_the_line_that_trying_each_would(
        patterns in prop::collection::vec(r"/?((a|b|\*|\*\*|a\*|\?b)/){0,2}(a|b|ab|\*|\*b)/?", 1..8),
        path in "((a|b|ab)/){0,3}(a|b|ab)",
    ) {
        let file = CodeOwners::parse("CODEOWNERS", &patterns.join("\n"));
        let expected = patterns.iter().rposition(|pattern| matches(pattern, &path));
        prop_assert_eq!(file.deciding_rules(&path).first().map(|rule| rule.line() - 1), expected);
    }
}
