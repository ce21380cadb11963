//! A scan reads only what is in the project's scope.

use ownership_router::{Disk, Memory, Options, Scan};

use super::{files, repo, scan, text};
use crate::support::{load, now};

const PROFILES: &str = ".repo-orchestrator/profiles.terms";

fn names(scan: &Scan) -> Vec<&str> {
    scan.repos().iter().map(|scanned| &*scanned.repo.name).collect()
}

#[test]
fn what_git_ignores_on_one_machine_changes_no_committed_file() {
    let dir = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        let path = dir.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    write("shop/.git/info/exclude", "scratch.md\n/notes/\n/kiln/");
    write("shop/kiln/.git/info/exclude", "mine.md");
    write("shop/kiln/README.md", "Fires the pots.");
    write("shop/pay/.git/HEAD", "");
    write("shop/pay/.git/info/exclude", "scratch.md");
    write("shop/pay/README.md", "Takes the cards.");
    write("home/.config/git/ignore", "*.private.md");
    let home = dir.path().join("home").into_os_string();
    let disk = Disk::open(dir.path().join("shop")).unwrap();
    let disk = disk.git_environment(|name| (name == "HOME").then(|| home.clone()));
    let scan = Scan::run(&disk, &Options::new(), now()).unwrap();
    assert_eq!(names(&scan), ["kiln", "pay"]);
    assert!(repo(&scan, "kiln").owns.contains(&"pots".into()), "an ignored clone is read");

    for private in
        ["pay/scratch.md", "kiln/mine.md", "pay/a.private.md", "kiln/a.private.md", "notes/a.md"]
    {
        write(&format!("shop/{private}"), "My own words.");
        let check = Scan::plan(&disk, &Options::new(), now()).unwrap();
        assert!(check.changes().is_empty(), "{private}: {check}");
    }
    write("shop/kiln/scratch.md", "The rules above a clone end at it.");
    assert!(!Scan::plan(&disk, &Options::new(), now()).unwrap().changes().is_empty());
}

#[test]
fn an_ignored_file_is_not_read_by_its_name_either() {
    let scan = scan(&files(&[
        (".gitignore", "*.override.yml\nlocal.yaml"),
        ("compose.override.yml", "services: {till: {depends_on: [kiln]}}"),
        ("kiln/openapi.yaml", "openapi: 3.0.0\npaths: {/a: {$ref: local.yaml}}"),
        ("kiln/local.yaml", "get: {}"),
        ("till/a.js", ""),
    ]));
    assert!(repo(&scan, "till").depends_on.is_empty() && repo(&scan, "kiln").endpoints.is_empty());
}

#[test]
fn an_ignored_package_is_no_component() {
    let files = ["a", "b", "local"]
        .iter()
        .fold(Memory::new(), |all, name| all.with(format!("packages/{name}/package.json"), "{}"));
    files.insert(".gitignore", "local/");
    assert_eq!(names(&scan(&files)), ["a", "b"]);
    assert!(!load(&files).check(now()).unwrap().to_string().contains("local"));
}

#[test]
fn exclude_leaves_out_repos_and_files_and_include_narrows_the_documents() {
    let files = files(&[
        ("kiln/README.md", "Fires stoneware."),
        ("kiln/.git/HEAD", ""),
        ("kiln/notes.md", "Mentions porcelain."),
        ("kiln/app.js", "app.get('/new', h)"),
        ("kiln/legacy/app.js", "app.get('/old', h)"),
        ("yard/app.js", ""),
    ]);
    let options = Options::new().exclude(["legacy/", "/yard"]).include(["README.md"]);
    let scan = Scan::run(&files, &options, now()).unwrap();
    assert_eq!(
        (names(&scan), &repo(&scan, "kiln").endpoints[..]),
        (vec!["kiln"], &["GET /new".into()][..])
    );
    assert!(
        text(&files, PROFILES).contains("stonewar")
            && !text(&files, PROFILES).contains("porcelain")
    );
    let report = ownership_router::Router::load(files, &options).unwrap().check(now()).unwrap();
    assert!(report.is_healthy(), "{report}");
}

#[test]
fn an_ignored_catalog_file_reaches_no_committed_file() {
    let entity =
        "kind: Component\nmetadata: {name: kiln, description: Porcelain}\nspec: {owner: porcelain}";
    for path in ["catalog-info.yaml", "kiln/catalog-info.yaml", "kiln/local.yaml"] {
        for is_ignored in [false, true] {
            let files = files(&[
                (".gitignore", &if is_ignored { format!("/{path}") } else { String::new() }),
                (
                    "catalog-info.yaml",
                    "kind: Location\nspec: {target: kiln/*.yaml, presence: optional}",
                ),
                (path, entity),
                ("kiln/a.js", ""),
                ("till/a.js", ""),
            ]);
            scan(&files);
            let context = text(&files, ".repo-orchestrator/context/kiln.md").to_lowercase();
            assert_eq!(context.contains("porcelain"), !is_ignored, "{path}: {context}");
        }
    }
}
