//! Plain search and reading.

use vault_qa::{Error, Lines, Memory, Search, SearchResults};

use crate::support::{load, studio};

fn paths(found: &SearchResults) -> Vec<&str> {
    found.results.iter().map(|result| result.passage.path.as_str()).collect()
}

#[test]
fn results_are_ranked_and_can_be_read_back() {
    let vault = load(studio());
    let found = vault.search("kiln cooling").unwrap();
    assert!(found.results.is_sorted_by(|a, b| a.score >= b.score));
    assert_eq!(
        serde_json::json!(found)["results"][0],
        serde_json::json!({"path": "wiki/kiln.md", "lines": [7, 7], "heading": "Cooling",
            "text": "The kiln cools for 14 hours.", "cut": false, "score": 1.0})
    );
    for passage in found.results.iter().map(|result| &result.passage) {
        let read = vault.read(&passage.path, passage.lines[0]..=passage.lines[1]).unwrap();
        assert!(read.text.contains(&passage.text));
    }
}

#[test]
fn a_search_is_not_held_to_the_budget_but_to_its_limit() {
    let page = |files: Memory, n| files.with(format!("{n}.md"), format!("Firing {n} went well."));
    let vault = load((0..60).fold(Memory::new(), page));
    for limit in [0, 1, 50, usize::MAX] {
        let found = vault.search(Search::new("firing").limit(limit)).unwrap();
        assert_eq!(found.results.len(), limit.min(60));
    }
}

#[test]
fn a_glob_narrows_the_search() {
    let vault = load(studio());
    let search = |glob: &str| vault.search(Search::new("celadon recipe").path(glob));
    for glob in ["wiki/glazes/c*.md", "celadon.md", "**/cel*", "./wiki/glazes/celadon.md"] {
        assert_eq!(paths(&search(glob).unwrap()), ["wiki/glazes/celadon.md"], "{glob}");
    }
    for glob in ["memory", "memory/", "memory/**"] {
        assert_eq!(paths(&search(glob).unwrap()), ["memory/session-bridge.md"], "{glob}");
    }
    assert_eq!(search("nope/**").unwrap().warnings()[0].code, "no-such-path");
    assert!(matches!(search("wiki/[a"), Err(Error::BadGlob { .. })));
}

#[test]
fn a_result_keeps_its_code_block_and_leaves_comments_out() {
    let text =
        "Start the logger:\n\n```sh\nlog --on\n```\n\n# Stop\n\nStop it. <!-- secret --> Wait.";
    let vault = load(Memory::new().with("log.md", text));
    let first = |text| vault.search(text).unwrap().results.remove(0).passage.text;
    assert_eq!(first("start logger"), "Start the logger:\n\n```sh\nlog --on\n```");
    assert_eq!(first("stop"), "Stop it.");
}

#[test]
fn only_pages_in_scope_can_be_read() {
    let hidden = [".env", "docs/.secret/a.md", "docs/ignored.md", "docs/key.pem"];
    let files = hidden.iter().fold(studio(), |files, path| files.with(*path, "raku"));
    let vault = load(files.with(".gitignore", "ignored.md"));
    for path in hidden.into_iter().chain(["../docs/wheel.md", "docs", "gone.md", "[[ignored]]"]) {
        assert!(matches!(vault.read(path, ..), Err(Error::NotInScope { .. })), "{path}");
    }
    assert_eq!(vault.search("raku").unwrap().results, []);
    assert_eq!(vault.read("./docs/wheel.md", ..).unwrap().path, "docs/wheel.md");
}

#[test]
fn lines_are_counted_from_one_and_stop_at_the_end() {
    let vault = load(Memory::new().with("a.md", "one\r\ntwo\r\nthree\r\n").with("empty.md", ""));
    let read = |lines: &str| vault.read("a.md", lines.parse::<Lines>()?).map(|read| read.text);
    for (lines, text) in [("2", "two"), ("2-9", "two\nthree"), ("3-", "three"), ("-1", "one")] {
        assert_eq!(read(lines).unwrap(), text);
    }
    assert!(matches!(read("4-5"), Err(Error::NoSuchLines { total_lines: 3, .. })));
    for lines in ["0-2", "3-2", "two", "1-2-3"] {
        assert!(matches!(read(lines), Err(Error::BadLines { .. })), "{lines}");
    }
    assert_eq!(vault.read("empty.md", ..).unwrap().text, "");
}

#[test]
fn passages_about_a_task_prefer_pages_to_the_bridge_and_skip_stray_words() {
    let vault = load(studio());
    let about = |text| vault.passages_about(text, 3).unwrap();
    assert_eq!(paths(&about("Rework the celadon recipe"))[0], "wiki/glazes/celadon.md");
    assert_eq!(about("Migrate invoices to the blue billing cluster").results, []);
}

#[test]
fn a_ticket_is_known_by_its_title_and_not_by_its_template() {
    let help =
        "# Reporting a bug\n\nSearch the existing issues first, and attach the full verbose log.";
    let vault = load(studio().with("CONTRIBUTING.md", help));
    let template = "- [x] I searched the existing issues\n<!-- Attach the full verbose log -->";
    let about = |title| vault.passages_about(format!("{title}\n\n{template}"), 3).unwrap();
    let found = about("The kiln cools too fast");
    assert_eq!(paths(&found), ["wiki/kiln.md"]);
    assert!(found.results[0].probability.is_some_and(|it| (0.3..=1.0).contains(&it)));
    assert_eq!(about("Invoices show the wrong currency").results, []);
}
