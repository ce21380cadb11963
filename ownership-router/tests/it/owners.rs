//! The owners of paths in a workspace.

use ownership_router::codeowners::Dialect;
use ownership_router::{Damage, Error, FileError, Memory, Options, Owners};

use crate::support::REGISTRY;

fn owners(files: &[(&str, &str)]) -> Owners {
    let files = files.iter().fold(Memory::new(), |all, (path, text)| all.with(*path, *text));
    Owners::load(files, &Options::new()).unwrap()
}

#[track_caller]
fn check(files: &[(&str, &str)], path: &str, line: &str) {
    assert_eq!(owners(files).of(path).unwrap().to_string(), format!("{path}: {line}"));
}

const CATALOG: &str =
    "kind: Component\nmetadata: {name: kiln}\nspec:\n  owner: group:default/pots\n";

#[test]
fn a_component_without_an_owner_belongs_to_its_code_owners() {
    let files =
        [("CODEOWNERS", "* @all\n/pk/a/ @a @b"), ("pk/a/catalog-info.yaml", "kind: Component")];
    check(&files, "pk/a", "@a @b (repo pk; CODEOWNERS:2 /pk/a/)");
}

#[test]
fn the_sources_are_asked_in_order() {
    let registry =
        r#"{"repos": [{"name": "oven", "path": "./kiln", "owner": {"team": "Firing"}}]}"#;
    let files = [
        ("kiln/.github/CODEOWNERS", "/src/ @own"),
        ("kiln/CODEOWNERS", "* @shadowed"),
        ("docs/CODEOWNERS", "/kiln/src/ @root\n/kiln/docs/ @root\n/kiln/out/"),
        (REGISTRY, registry),
        ("kiln/catalog-info.yaml", CATALOG),
    ];
    check(&files, "kiln/src/a", "@own (repo oven; kiln/.github/CODEOWNERS:1 /src/)");
    check(&files, "kiln/docs/a", "@root (repo oven; docs/CODEOWNERS:2 /kiln/docs/)");
    check(&files, "kiln/out/a", "no owner (repo oven; docs/CODEOWNERS:3 /kiln/out/)");
    check(&files, "kiln/b/c", "group:default/pots (repo oven; kiln/catalog-info.yaml:4)");
    check(&files[..4], "kiln/b/c", &format!("Firing (repo oven; {REGISTRY})"));
    check(&files, "docs/kiln/src/a", "no owner (repo docs)");
    check(&files, "notes.md", "no owner");
}

#[test]
fn a_file_in_a_plain_folder_decides_only_what_the_root_leaves_open() {
    for own in ["src/CODEOWNERS", "src/.github/CODEOWNERS"] {
        let files = [
            (".git/HEAD", ""),
            ("CODEOWNERS", "*.rs @root"),
            (own, "* @own"),
            ("src/go.mod", ""),
            ("src/.git", ""),
        ];
        check(&files[..4], "src/a.rs", "@root (repo src; CODEOWNERS:1 *.rs)");
        check(&files[..4], "src/a.md", &format!("@own (repo src; {own}:1 *)"));
        check(&files, "src/a.rs", &format!("@own (repo src; {own}:1 *)"));
    }
}

#[test]
fn the_rules_at_a_granted_git_root_apply_to_the_workspace_inside_it() {
    let root = Memory::new().with(".github/CODEOWNERS", "* @all\n/mall/shop/kiln/ @pots");
    let shop = Memory::new().with("kiln/a", "").with("CODEOWNERS", "* @unread");
    let owners = Owners::load(shop, &Options::new().git_root(root, "mall/shop")).unwrap();
    let line = "kiln/a: @pots (repo kiln; ../../.github/CODEOWNERS:2 /mall/shop/kiln/)";
    assert_eq!(owners.of("kiln/a").unwrap().to_string(), line);
    assert_eq!(owners.of(".").unwrap().owners, ["@all"]);
}

#[test]
fn a_named_dialect_chooses_the_file_and_its_rules() {
    let files =
        Memory::new().with(".github/CODEOWNERS", "* @hub").with("CODEOWNERS", "* @lab\n!*.lock");
    let owners = |dialect: &str, path| {
        let options = Options::new().codeowners(dialect.parse().unwrap());
        Owners::load(files.clone(), &options).unwrap().of(path).unwrap().owners.concat()
    };
    assert_eq!(
        [owners("github", "a"), owners("GitLab", "a"), owners("gitlab", "a.lock")],
        ["@hub", "@lab", ""]
    );
    assert!("gitea".parse::<Dialect>().unwrap_err().to_string().contains("`github` or `gitlab`"));
}

#[test]
fn a_shared_catalog_speaks_of_each_repo_by_name() {
    let catalog =
        format!("{CATALOG}---\nkind: Component\nmetadata: {{name: till}}\nspec: {{owner: shop}}");
    let files = [("catalog-info.yaml", &*catalog), ("till/a", ""), ("yard/a", "")];
    check(&files, "till/a", "shop (repo till; catalog-info.yaml:8)");
    check(&files, "yard/a", "no owner (repo yard)");
}

#[test]
fn a_gitlab_project_is_read_by_its_rules_and_cites_each_section() {
    let files = [("CODEOWNERS", "* @all\n!*.lock"), (".gitlab-ci.yml", "")];
    check(&files, "a.lock", "no owner (CODEOWNERS:2 !*.lock)");
    let files = [("CODEOWNERS", "* @all\n[Web] @w\n*.css")];
    check(&files, "a.css", "@all @w (CODEOWNERS:1 *; CODEOWNERS:3 [Web] *.css)");
}

#[test]
fn among_many_paths_a_bad_one_costs_a_warning_and_a_file_warns_once() {
    let owners = owners(&[("CODEOWNERS", "* @all\n* nobody"), ("a/catalog-info.yaml", "spec: [")]);
    let found = owners.of_each(["a/1", "../2", "a/./3"]).unwrap();
    let codes = |at: usize| found[at].warnings().iter().map(|w| w.code).collect::<Vec<_>>();
    assert_eq!(codes(0), ["bad-codeowners-line", "damaged"]);
    assert_eq!((codes(1), codes(2)), (vec!["bad-path"], vec![]));
    assert!(found[1].owners.is_empty() && found[2].owners == ["@all"]);
    assert!(matches!(owners.of("../2"), Err(Error::File(FileError::OutsideRoot { .. }))));
}

#[test]
fn an_unfinished_merge_is_refused() {
    let error = owners(&[("CODEOWNERS", "<<<<<<< a\n* @a\n=======\n* @b\n>>>>>>> b\n")]).of("a");
    assert!(matches!(
        error,
        Err(Error::File(FileError::Damaged { damage: Damage::ConflictMarkers, .. }))
    ));
}

#[test]
fn an_edit_on_disk_shows_in_the_next_answer_and_nothing_is_written() {
    let dir = tempfile::tempdir().unwrap();
    let owners = Owners::open(dir.path()).unwrap();
    for team in ["@a", "@b"] {
        let utf16 = format!("\u{feff}* {team}\r\n")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>();
        std::fs::write(dir.path().join("CODEOWNERS"), utf16).unwrap();
        assert_eq!(owners.of("a/b").unwrap().owners, [team]);
    }
    assert_eq!(std::fs::read_dir(dir.path()).unwrap().count(), 1);
}
