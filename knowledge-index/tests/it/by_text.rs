//! The fallback on titles and text.

use knowledge_index::{Index, Matches, Options, Origin, Query};

use crate::support::memory;

fn find(query: impl Into<Query>) -> Matches {
    let files = memory(&[
        ("a.md", "---\ntags: [firing]\n---\n# Dampers of the kiln\n\nOpen them first."),
        (
            "b.md",
            "---\ntags: [draft]\n---\n# Safety\n\nA long day, in which gloves, masks and a damper matter.",
        ),
        ("c.md", "# Glaze\n\nFiring changes the colour."),
    ]);
    let options = Options::new().origin(Origin::Live).synonyms(["oven", "kiln"]);
    Index::load(files, &options).unwrap().find(query).unwrap().or_by_text().unwrap()
}

#[test]
fn text_counts_only_where_no_tag_matches() {
    for (query, expected, is_by_text) in [
        ("firing", &["a.md"][..], false),
        ("damper", &["a.md", "b.md"], true),
        ("damper AND gloves", &["b.md"], true),
        ("damper NOT draft", &["a.md"], true),
        ("oven", &["a.md"], true),
        ("change the zeppelin", &[], true),
    ] {
        let matches = find(query);
        let found = Vec::from_iter(matches.files().map(|file| file.path()));
        assert_eq!((&found[..], matches.is_by_text()), (expected, is_by_text), "{query}");
    }
    assert_eq!(find(Query::new("damper AND").paths(["src/a.rs"])).total(), 0);
}

#[test]
fn the_reply_says_how_the_notes_were_found() {
    let matches = find(Query::new("damper").limit(1));
    let text = matches.to_string();
    assert!(text.starts_with("No tag or hint matches: damper. Found 2 notes by title and text"));
    assert_eq!(matches.files().len(), 1);
    assert_eq!(serde_json::to_value(&matches).unwrap()["by_text"], true);
}
