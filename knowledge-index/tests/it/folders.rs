//! Finding the folder, choosing its notes, and keeping up with it.

use knowledge_index::{Config, Disk, Error, Index, Memory, Notes, Options, Origin, Scope, Source};

use crate::support::{Watched, folder, is_stale_after_two_months, memory, paths, rebuild, tagged};

fn listed(source: impl Source + 'static, options: &Options) -> Vec<String> {
    let notes = Notes::load(source, options).unwrap();
    notes
        .iter()
        .map(|note| format!("{} {}", note.path(), note.tags().join(" ")).trim().to_owned())
        .collect()
}

fn live() -> Options {
    Options::new().origin(Origin::Live)
}

#[test]
fn the_config_in_the_default_folder_may_name_another() {
    let error = Config::discover(folder(&[]).path()).unwrap_err();
    assert!(matches!(error, Error::NotConfigured { .. }), "{error}");
    for (fields, expected) in [
        ("", "Projects/knowledge"),
        ("knowledge_folder: ~/kb/", "kb"),
        ("Knowledge Folder: \"~\"", ""),
        ("knowledge_folder: team", "Projects/knowledge/team"),
    ] {
        let text = format!("---\n{fields}\nstaleness_threshold_months: '2'\n---\n");
        let home = folder(&[("Projects/knowledge/aria-config.md", &text)]);
        let (found, config) = Config::discover(home.path()).unwrap();
        assert_eq!(found, home.path().join(expected));
        assert!(is_stale_after_two_months(config));
    }
}

#[test]
fn a_setting_that_is_no_number_is_named() {
    let files = memory(&[("aria-config.md", "---\nfreeform_promotion_threshold: few\n---\n")]);
    let notes = Notes::load(files, &Options::new()).unwrap();
    assert_eq!((notes.warnings()[0].code, notes.warnings()[0].line), ("bad-config", Some(2)));
}

#[test]
fn a_named_folder_needs_no_config_but_a_query_needs_an_index() {
    let dir = folder(&[("a.md", &tagged("clay"))]);
    let error = Index::open(dir.path()).unwrap_err();
    assert!(matches!(error, Error::NoIndex { .. }));
    assert!(error.to_string().starts_with("No knowledge index found"));
    let index = Index::load(Disk::open(dir.path()).unwrap(), &live()).unwrap();
    assert_eq!(paths(&index, "clay"), ["a.md"]);
    assert_eq!(std::fs::read_dir(dir.path()).unwrap().count(), 1);
}

#[test]
fn the_promoted_scope_takes_five_folders_and_tags_projects() {
    let files = [
        ("approaches/README.md", "# Approaches\n\n3\n4\n5\n\n"),
        ("approaches/deep/a.MD", ""),
        ("decisions/README.md", "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n11"),
        ("guides/index.md", ""),
        ("references/r.markdown", ""),
        ("projects/Shop/p.md", "tags:: clay"),
        ("projects/loose.md", ""),
        ("intake/i.md", ""),
        ("aliases.md", ""),
        ("index.md", "## Tag Index"),
        ("guides/node_modules/n.md", ""),
        (".obsidian/o.md", ""),
        (".gitignore", "drafts/"),
        ("guides/drafts/d.md", ""),
    ];
    let promoted = [
        "approaches/deep/a.MD",
        "decisions/README.md",
        "guides/index.md",
        "projects/Shop/p.md clay shop",
        "references/r.markdown",
    ];
    let dir = folder(&files);
    assert_eq!(listed(memory(&files), &Options::new()), promoted);
    assert_eq!(listed(Disk::open(dir.path()).unwrap(), &Options::new()), promoted);
    assert!(
        rebuild(&memory(&files))
            .to_string()
            .contains("5 in scope promoted (4 untagged, 0 stale), 3 outside it")
    );
    let all = listed(memory(&files), &Options::new().scope(Scope::All));
    assert_eq!((all.len(), &*all[5]), (8, "projects/Shop/p.md clay"));
}

#[test]
fn the_default_scope_follows_the_layout() {
    let scope =
        |files: &[(&str, &str)], options| Notes::load(memory(files), &options).unwrap().scope();
    assert_eq!(scope(&[("approaches/a.md", ""), ("guides/b.md", "")], Options::new()), Scope::All);
    assert_eq!(scope(&[("aria-config.md", "")], Options::new()), Scope::Promoted);
    assert_eq!(scope(&[], Options::new().config(Config::default())), Scope::Promoted);
    assert!(matches!("most".parse::<Scope>(), Err(Error::BadScope { .. })));
}

#[test]
fn what_the_editor_hides_is_no_note() {
    let files = memory(&[
        (".obsidian/app.json", r#"{"userIgnoreFilters":["Archive/"]}"#),
        (".obsidian/templates.json", r#"{"folder":"Templates"}"#),
        ("Archive/Shipping.md", &tagged("shipping")),
        ("Templates/Meeting.md", &tagged("meeting")),
        ("Shop.md", &tagged("shipping")),
    ]);
    assert_eq!(listed(files, &Options::new()), ["Shop.md shipping"]);
    let files = memory(&[
        ("logseq/config.edn", "{}"),
        ("logseq/bak/pages/Kiln/2026-01-04T10_00_00.000Z.Desktop.md", "tags:: kiln"),
        ("pages/Kiln.md", "tags:: kiln"),
        ("drafts/Glaze.md", ""),
    ]);
    assert_eq!(listed(files, &Options::new().exclude(["drafts/"])), ["pages/Kiln.md kiln"]);
}

#[test]
fn mdx_is_a_note() {
    let page = "---\ntags: [kiln]\n---\nimport Tabs from \"./tabs.js\";\n\n# The kiln\n\nIt cools.";
    let files = memory(&[("kiln.mdx", page)]);
    rebuild(&files);
    let index = Index::load(files, &Options::new()).unwrap();
    assert!(index.find("kiln").unwrap().to_string().ends_with("1. kiln.mdx — The kiln [kiln]"));
    assert_eq!(index.read(["kiln.mdx"], None).files[0].text, page);
    assert_eq!(index.find(knowledge_index::Query::about(["tabs.js"])).unwrap().total(), 0);
}

#[test]
fn a_home_page_named_index_is_a_note() {
    let files = memory(&[("index.md", &tagged("home"))]);
    assert_eq!(listed(files.clone(), &Options::new()), ["index.md home"]);
    let index = Index::load(files, &Options::new().origin(Origin::FileOrLive)).unwrap();
    assert_eq!(paths(&index, "home"), ["index.md"]);
}

#[cfg(unix)]
#[test]
fn a_link_that_loops_costs_nothing() {
    let dir = folder(&[("a/1.md", ""), ("z/2.md", "")]);
    std::os::unix::fs::symlink(".", dir.path().join("loop")).unwrap();
    assert_eq!(listed(Disk::open(dir.path()).unwrap(), &Options::new()), ["a/1.md", "z/2.md"]);
}

#[test]
fn a_live_index_answers_as_its_file_would() {
    let files = memory(&[
        ("a.md", "---\ntags: [zinc, ash]\nsemantic-hints: [pin holes]\n---"),
        ("b.md", &tagged("zinc")),
        ("aliases.md", "- `zn` → `zinc`"),
        ("index.md", "## Projects\n### kiln — Kiln\nRelevant tags: ash\n## Known Tags\nold"),
    ]);
    let live = Index::load(files.clone(), &live()).unwrap();
    rebuild(&files);
    let written = Index::load(files, &Options::new()).unwrap();
    assert_eq!(live.to_markdown(), written.to_markdown());
    for query in ["zn", "kiln", "holes AND ash"] {
        assert_eq!(live.find(query).unwrap().to_string(), written.find(query).unwrap().to_string());
    }
}

#[test]
fn refreshing_rereads_only_what_changed() {
    let source = Watched::new(
        Memory::new().with("a.md", tagged("x")).with("b.md", tagged("x")).with("c.md", tagged("x")),
    );
    let first = Index::load(source.clone(), &Options::new().origin(Origin::FileOrLive)).unwrap();
    source.reads();
    let same = first.refresh().unwrap();
    assert_eq!(source.reads(), [""; 0]);

    source.files.insert("a.md", tagged("y"));
    source.files.remove("b.md");
    source.files.insert("d.md", tagged("x"));
    let second = same.refresh().unwrap();
    assert_eq!(source.reads(), ["a.md", "d.md"]);
    assert_eq!(paths(&second, "x"), ["c.md", "d.md"]);
    assert_eq!(paths(&first, "x"), ["a.md", "b.md", "c.md"]);

    source.files.insert("aliases.md", "- `z` -> `y`");
    assert_eq!(paths(&second.refresh().unwrap(), "z"), ["a.md"]);

    rebuild(&source.files);
    let from_file = second.refresh().unwrap();
    assert!(second.is_live() && !from_file.is_live());
    source.reads();
    assert_eq!(paths(&from_file.refresh().unwrap(), "x"), ["c.md", "d.md"]);
    assert_eq!(source.reads(), [""; 0]);
    source.files.remove("index.md");
    assert!(from_file.refresh().unwrap().is_live());
}

#[test]
fn snapshots_cross_threads() {
    fn is_shareable<T: Clone + Send + Sync + 'static>(_: &T) {}
    let index = Index::builder().build().unwrap();
    let matches = index.find("a").unwrap();
    is_shareable(&(index, Notes::load(Memory::new(), &Options::new()).unwrap()));
    assert_eq!(std::thread::spawn(move || matches.total()).join().unwrap(), 0);
}
