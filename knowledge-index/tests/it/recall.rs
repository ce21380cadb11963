//! Notes for a piece of work.

use knowledge_index::{Index, Options, Origin};

use crate::support::{Watched, memory};

fn recalled(index: &Index, text: &str, files: &[&str]) -> Vec<String> {
    index.recall(text, files, 3).unwrap().files.into_iter().map(|note| note.path).collect()
}

fn notes() -> Watched {
    Watched::new(memory(&[
        ("exports.md", "# Stream large exports\n\nBuilding the CSV first killed the worker."),
        ("money.md", "---\npaths: [libs/money]\n---\n# Keep cents whole\n\nFloats drift."),
        (
            "pool.md",
            "---\ntags: [postgres]\n---\n# Pooling\n\nSet statement_cache_size in db/pool.py.",
        ),
        ("kiln.md", "# 窯の温度\n\n釉薬が割れる。"),
        ("aliases.md", "- `pg` → `postgres`"),
    ]))
}

#[test]
fn a_note_comes_back_by_its_words_their_synonyms_or_its_files() {
    let index = Index::load(notes(), &Options::new().origin(Origin::Live)).unwrap();
    let cases: &[(&str, &[&str], &[&str])] = &[
        ("exporting is streamed", &[], &["exports.md"]),
        ("the spreadsheet download", &[], &["exports.md"]),
        ("what is statementCacheSize?", &[], &["pool.md"]),
        ("tune pg", &[], &["pool.md"]),
        ("釉薬について", &[], &["kiln.md"]),
        ("", &["libs/money/a.rs"], &["money.md"]),
        ("tidy libs/money/a.rs", &[], &["money.md"]),
        ("", &["db/pool.py"], &["pool.md"]),
        ("keep going, and set it up first", &[], &[]),
        ("draw a sitemap", &["web/a.ts"], &[]),
    ];
    for (text, files, expected) in cases {
        assert_eq!(recalled(&index, text, files), *expected, "{text} {files:?}");
    }
    assert_eq!(
        index.recall("floats in cents", [""; 0], 1).unwrap().files[0].words,
        ["cents", "floats"]
    );
}

#[test]
fn a_text_is_read_again_only_when_it_changes() {
    let source = notes();
    let index = Index::load(source.clone(), &Options::new().origin(Origin::Live)).unwrap();
    assert_eq!(recalled(&index, "tariff", &[]), [""; 0]);
    source.files.insert("exports.md", "# Stream large exports\n\nMind the tariff.");
    let index = index.refresh().unwrap();
    source.reads();
    assert_eq!(recalled(&index, "tariff", &[]), ["exports.md"]);
    assert_eq!(recalled(&index, "floats drift", &[]), ["money.md"]);
    assert_eq!(source.reads(), ["exports.md"]);
}
