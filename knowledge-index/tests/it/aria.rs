//! Sharing a folder with aria-knowledge, and keeping secrets out of its committed index.

use knowledge_index::{Config, Freshness, Index, Notes, Options, Origin, Selection};

use crate::support::{
    TODAY, folder, index_text, is_stale_after_two_months, memory, paths, rebuild, tagged,
};

#[test]
fn review_reports_stay_in_the_index_and_a_dropped_entry_is_named() {
    let index =
        "# Knowledge Index\n## Other Tags\n### plan\n- logs/prospect/a.md\n- logs/audit.md\n";
    let plan = tagged("plan");
    let files = memory(&[
        ("aria-config.md", ""),
        ("index.md", index),
        ("logs/prospect/a.md", &plan),
        ("logs/retrospect/b.md", &plan),
        ("logs/audit.md", &plan),
    ]);
    let rebuilt = rebuild(&files);
    let warnings = Vec::from_iter(rebuilt.warnings().iter().map(|it| (it.code, &*it.path)));
    assert_eq!(warnings, [("out-of-scope", "logs/audit.md")]);
    let index = Index::load(files, &Options::new()).unwrap();
    assert_eq!(paths(&index, "plan"), ["logs/prospect/a.md", "logs/retrospect/b.md"]);
}

#[test]
fn its_list_of_stale_notes_is_replaced_whole() {
    let stale = "## Stale Files\n\n### a.md\nLast updated: 2025-01-01 (14 months ago)\n";
    let files = memory(&[("index.md", &format!("# Knowledge Index\n\n{stale}")), ("a.md", "")]);
    rebuild(&files);
    assert!(!index_text(&files).contains("months ago"));
}

#[test]
fn a_folders_own_readme_is_no_note() {
    let lines = |count| "Words.\n".repeat(count);
    let files = memory(&[
        ("aria-config.md", ""),
        ("references/README.md", &lines(10)),
        ("decisions/README.md", &lines(11)),
        ("guides/README.md", &(tagged("x") + &lines(3))),
        ("projects/shop/README.md", &lines(30)),
        ("projects/shop/api/README.md", &lines(30)),
    ]);
    let notes = Notes::load(files, &Options::new()).unwrap();
    assert_eq!(
        Vec::from_iter(notes.iter().map(|note| note.path())),
        ["decisions/README.md", "guides/README.md", "projects/shop/api/README.md"]
    );
}

#[test]
fn the_plugins_config_names_the_users_folder() {
    let config =
        "---\nknowledge_folder: ~/kb\nstaleness_threshold_months: 2\ncritical_paths: *.sql\n---";
    let home = folder(&[(".claude/aria-knowledge.local.md", config)]);
    let (found, config) = Config::discover(home.path()).unwrap();
    assert_eq!(found, home.path().join("kb"));
    assert!(is_stale_after_two_months(config.clone()));
    assert_eq!(Notes::load(memory(&[]), &Options::new().config(config)).unwrap().warnings(), []);
}

#[test]
fn team_shared_notes_are_listed_kept_and_loaded_only_with_a_grant() {
    let shared = "## Team-Shared Tag Index\n\n### api\n\
        - ~/Projects/shop/_project-knowledge/a.md — Theirs [project: shop, scope: repo]\n\
        - ~/Projects/shop/../b.md — Outside\n\
        - ~/Projects/shopfront/c.md — Beside\n";
    let files = memory(&[
        ("index.md", &format!("# Knowledge Index\n\n{shared}")),
        ("own.md", &tagged("api")),
    ]);
    assert_eq!(rebuild(&files).warnings(), []);
    assert!(index_text(&files).contains(shared));
    assert!(Freshness::check(&files, &Options::new()).unwrap().up_to_date);

    let home =
        folder(&[("shop/_project-knowledge/a.md", "A"), ("b.md", "B"), ("shopfront/c.md", "C")]);
    let shop = knowledge_index::Disk::open(home.path().join("shop")).unwrap();
    for origin in [Origin::File, Origin::Live] {
        let loaded = |options: Options| {
            let found = Index::find_once(files.clone(), &options.origin(origin), "api").unwrap();
            assert_eq!(found.files().filter(|file| file.is_shared()).count(), 3);
            let loaded = found.read(&Selection::all(), None).unwrap();
            (loaded.files.len(), Vec::from_iter(loaded.warnings().iter().map(|it| it.code)))
        };
        assert_eq!(loaded(Options::new()), (1, vec!["not-granted"; 3]));
        let granted = Options::new().grant("~/Projects/shop", shop.clone());
        assert_eq!(loaded(granted), (2, vec!["outside-root", "not-granted"]));
    }
    let index = Index::load(files, &Options::new()).unwrap();
    assert!(index.find("api").unwrap().mark_missing().files().all(|file| !file.is_missing()));
    assert!(Index::parse(&index.to_markdown()).unwrap().notes().eq(index.notes()));
}

#[test]
fn a_credential_is_reported_and_never_copied_into_the_index() {
    let key = ["sk_", "live_", "4eC39HqLyjWDarjtT1zdp7dc"].concat();
    let escaped = key.replace('_', "\\_");
    let fields =
        format!("tags: [a, {key}]\nsemantic-hints: use {key}\naliases: {key}\ndescription: {key}");
    let note = format!("---\n{fields}\n---\n# Key {escaped}\nkeys/{key}.txt");
    let files = memory(&[
        ("a.md", &note),
        ("index.md", &format!("# Knowledge Index\n## Other Tags\n### a\n- a.md — {key}\n")),
    ]);
    let rebuilt = rebuild(&files);
    let warnings =
        Vec::from_iter(rebuilt.warnings().iter().map(|it| (it.code, &*it.path, it.line)));
    assert!(warnings.contains(&("credential", "a.md", Some(2))), "{warnings:?}");
    assert!(warnings.iter().all(|warning| warning.1 == "a.md"), "{warnings:?}");
    assert!(!index_text(&files).to_lowercase().contains("4ec39"), "{}", index_text(&files));
    assert_eq!(files.get("a.md").unwrap(), note.as_bytes());

    let clean = index_text(&files);
    for heading in ["# Knowledge Index\n", "## Other Tags\n"] {
        files.insert("index.md", clean.replace(heading, &format!("{heading}\nUse {key} here.\n")));
        assert!(rebuild(&files).warnings().iter().any(|it| it.path == "index.md"), "{heading}");
    }
    files.insert("index.md", clean);

    files.insert("b.md", format!("# B\n\nSee keys/{key}.txt"));
    files.insert("index.md", format!("{}\n## Mine\n\n{key}\n", index_text(&files)));
    assert!(rebuild(&files).warnings().iter().any(|it| it.path == "index.md"));
    let kept = files.clone();
    let findings = Notes::load(files, &Options::new()).unwrap().health(TODAY).unwrap().findings;
    let secrets = findings.iter().filter(|finding| finding.code == "credential");
    assert_eq!(Vec::from_iter(secrets.map(|finding| &*finding.path)), ["index.md", "a.md", "b.md"]);
    assert_eq!(index_text(&kept).matches("4eC39").count(), 1);
}
