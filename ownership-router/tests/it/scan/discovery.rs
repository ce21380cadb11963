//! Which folders become repos.

use ownership_router::{Memory, Options, Owners, Scan, Scoring};

use super::{files, repo, scan, text, warned};
use crate::support::{REGISTRY, load, now};

const CONFIG: &str = ".repo-orchestrator/config.json";
const STATE: &str = ".repo-orchestrator/scanned.json";

/// Files that only have to exist, between spaces.
fn tree(paths: &str) -> Memory {
    let content = |path: &str| match path.rsplit('/').next() {
        Some("package.json") => "{}",
        Some("go.mod") => "module shop",
        Some("pom.xml" | "Cart.csproj") => "<project/>",
        _ => "",
    };
    paths.split_whitespace().fold(Memory::new(), |all, path| all.with(path, content(path)))
}

fn discovering(files: Memory, discovery: &str) -> Memory {
    files.with(CONFIG, format!(r#"{{"discovery": {discovery}}}"#))
}

/// Holds that a scan registers these folders, and that a check then misses none.
#[track_caller]
fn check(files: &Memory, expected: &str) -> Scan {
    let scan = scan(files);
    let router = load(files);
    let mut folders: Vec<_> = router.repos().iter().filter_map(|repo| repo.folder()).collect();
    folders.sort();
    assert_eq!(folders.join(" "), expected);
    let report = router.check(now()).unwrap();
    assert!(
        report.findings.iter().all(|one| !["unregistered-folder", "stale"].contains(&one.code)),
        "{report}"
    );
    scan
}

fn shop() -> Memory {
    files(&[
        ("pnpm-workspace.yaml", "packages:\n  - apps/*\n  - packages/*"),
        (
            "apps/till/package.json",
            r#"{"name":"@s/till","dependencies":{"@s/money":"workspace:*"}}"#,
        ),
        ("apps/till/README.md", "# Till\n\nTakes card payments at the counter."),
        ("apps/gallery/package.json", r#"{"name":"@s/gallery"}"#),
        ("packages/money/package.json", r#"{"name":"@s/money"}"#),
    ])
}

const SHOP: &str = "apps/gallery apps/till packages/money";

#[test]
fn a_first_scan_finds_the_members_and_routes_to_them() {
    let files = shop();
    let owners = Owners::load(files.clone(), &Options::new()).unwrap();
    assert_eq!(owners.of("apps/till/a.js").unwrap().repo.as_deref(), Some("till"));
    let scan = check(&files, SHOP);
    assert_eq!(
        (warned(&scan), &repo(&scan, "till").depends_on[..]),
        (vec![], &["money".into()][..])
    );
    let routing = load(&files).route("card payments fail at the counter", Scoring::Evidence);
    assert_eq!(routing.unwrap().candidates[0].name, "till");

    files.insert("packages/glaze/package.json", "{}");
    assert!(load(&files).check(now()).unwrap().to_string().contains("`packages/glaze` exists"));
    check(&files, "apps/gallery apps/till packages/glaze packages/money");
}

#[test]
fn each_kind_of_workspace_file_declares_its_members() {
    let maven = "<project><modules><module>one</module><module>x</module></modules></project>";
    for (file, text, manifest) in [
        ("Cargo.toml", "[workspace]\nmembers = ['one', 'x/*']\nexclude = ['x/old']", "Cargo.toml"),
        ("package.json", r#"{"workspaces": ["./one/", "x/{a,b}"]}"#, "package.json"),
        (
            "package.json",
            r#"{"workspaces": {"packages": ["one", "x/*", "!x/old"]}}"#,
            "package.json",
        ),
        ("pnpm-workspace.yaml", "packages: [one, 'x/**', '!**/old/**']", "package.json"),
        ("go.work", "use ./one // use ./x/old\nuse (\n\t./x/a\n\t\"./x/b\"\n)\ngo 1.22", "go.mod"),
        (
            "pyproject.toml",
            "[tool.uv.workspace]\nmembers = ['one', 'x/*']\nexclude = ['x/o*']",
            "pyproject.toml",
        ),
        ("pom.xml", maven, "pom.xml"),
        (
            "settings.gradle",
            "include ':one', 'x',\n 'x:a', ':x:b'\n// include 'x:old'",
            "build.gradle",
        ),
        (
            "settings.gradle.kts",
            "include(\"one\", \"a\")\ninclude(\":x:b\")\nproject(\":a\").projectDir = file(\"x/a\")",
            "build.gradle.kts",
        ),
    ] {
        let members =
            ["one", "x/a", "x/b", "x/old"].map(|dir| format!("{dir}/{manifest}")).join(" ");
        let files = tree(&format!("{members} x/notes/a.md docs/a.md misc/a.sh")).with(file, text);
        files.insert("x/pom.xml", maven.replace(">one<", ">a<").replace(">x<", ">b/pom.xml<"));
        if manifest != "pom.xml" {
            files.remove("x/pom.xml");
        }
        assert_eq!(warned(&check(&files, "one x/a x/b")), [], "{text}");
    }
}

#[test]
fn the_children_of_a_container_with_a_manifest_or_dockerfile_are_components() {
    let files = tree(
        "src/ad/Dockerfile src/cart/src/Cart.csproj src/flags/a.json src/test/Dockerfile \
         packages/@shop/ui/package.json gateway/main.go docs/a.md wiki/hot.md test/Dockerfile",
    );
    check(&files, "gateway packages/@shop/ui src/ad src/cart");
    // One program with a stray Dockerfile, and a clone, are not containers.
    check(&tree("src/a/a.py src/b/b.py src/c/Dockerfile docs/a.md"), "");
    check(&tree("apps/.git/HEAD apps/a/go.mod apps/b/go.mod till/a.js"), "apps till");
}

#[test]
fn a_single_package_is_one_repo_at_the_root() {
    for paths in [
        "go.mod main.go",
        "package.json src/a.js test/a.js docs/a.md docs/package.json",
        "setup.py kiln/a.py web/package.json",
        "go.mod api/a.go cmd/shop/main.go internal/a.go pkg/a.go",
        "CMakeLists.txt kiln/a.c till/a.c",
        "src/a.c include/a.h tests/a.c",
    ] {
        let files = tree(paths).with("CODEOWNERS", "* @potters");
        files.insert("app.js", "app.get('/firings', h)");
        let scan = check(&files, "");
        let repo = &scan.repos()[0].repo;
        assert_eq!((scan.repos().len(), &*repo.path, warned(&scan)), (1, ".", vec![]), "{paths}");
        assert_eq!(repo.endpoints, ["GET /firings"]);
        assert_eq!(repo.owner.team.as_deref(), Some("@potters"));
        let owners = Owners::load(files.clone(), &Options::new()).unwrap();
        assert_eq!(owners.of("src/a.js").unwrap().repo.as_ref(), Some(&repo.name));

        files.insert("knowledge/timers.md", "# Timers drift");
        assert!(Scan::plan(&files, &Options::new(), now()).unwrap().changes().is_empty());
    }
    // A manifest beside several packages is their tooling.
    check(&tree("package.json kiln/go.mod till/.git/HEAD"), "kiln till");
    check(&tree("go.mod kiln/main.go till/main.go"), "kiln till");
}

#[test]
fn a_single_package_can_be_adopted_and_can_grow_into_components() {
    let files = discovering(tree("package.json src/a.js test/a.js"), r#"{"root": "."}"#);
    scan(&files);
    files.remove(CONFIG);
    check(&files, "src test");
    let files = discovering(files, r#"{"mode": "components"}"#);
    check(&files, "");
    files.remove(CONFIG);
    files.insert("packages/ui/package.json", "{}");
    check(&files, "packages/ui src");
}

#[test]
fn namesakes_are_told_apart_by_their_folder() {
    let files = tree("apps/api/go.mod services/api/go.mod services/mail/go.mod");
    let names: Vec<_> = scan(&files).repos().iter().map(|one| one.repo.name.clone()).collect();
    assert_eq!(names, ["apps-api", "services-api", "mail"]);
}

#[test]
fn a_gradle_project_depends_on_another_by_its_path_or_accessor() {
    for dependency in ["api project(':libs:petty-cash')", "api(projects.libs.pettyCash)"] {
        let files = tree("libs/petty-cash/build.gradle")
            .with("settings.gradle", "include 'apps:till', 'libs:petty-cash'")
            .with("apps/till/build.gradle", dependency);
        assert_eq!(repo(&scan(&files), "till").depends_on, ["petty-cash"]);
    }
}

#[test]
fn the_source_of_a_root_package_is_a_component_too() {
    let manifest = "[[bin]]\npath = 'crates/core/main.rs'\n[workspace]\nmembers = ['crates/*']";
    let files = tree("crates/a/Cargo.toml crates/core/main.rs crates/notes/a.md src/lib.rs");
    check(&files.with("Cargo.toml", manifest), "crates/a crates/core src");
}

#[test]
fn a_written_root_wins_and_takes_lists_and_patterns() {
    for root in [
        r#"["apps", "packages"]"#,
        r#"["apps/*", "packages/**"]"#,
        r#""{apps,packages}""#,
        r#""*""#,
    ] {
        let files = discovering(shop(), &format!(r#"{{"root": {root}}}"#));
        assert_eq!(warned(&check(&files, SHOP)), []);
    }
    assert_eq!(warned(&check(&discovering(shop(), r#"{"root": "."}"#), "apps packages")), []);
    let teams = tree("teams/a/svc/x/a.js teams/b/svc/y/a.js teams/b/doc/z/a.js");
    let files = discovering(teams, r#"{"root": ["teams/*/svc", "gone"]}"#);
    assert_eq!(warned(&check(&files, "teams/a/svc/x teams/b/svc/y")), [("missing-folder", CONFIG)]);
    check(&discovering(shop(), r#"{"exclude": ["packages", "gal*"]}"#), "apps/till");
}

#[test]
fn a_registry_keeps_its_layout_until_the_components_are_adopted() {
    let files = discovering(shop(), r#"{"root": "."}"#);
    scan(&files);
    files.remove(CONFIG);
    let scan = check(&files, "apps packages");
    assert_eq!(warned(&scan), [("other-layout", REGISTRY)]);
    let advice = &scan.warnings()[0].message;
    assert!(advice.contains("apps/gallery, apps/till, packages/money"), "{advice}");
    files.insert(CONFIG, &advice[advice.find('{').unwrap()..=advice.rfind('}').unwrap()]);
    assert_eq!(warned(&check(&files, SHOP)), []);
    for lost in [CONFIG, STATE] {
        files.remove(lost);
        check(&files, SHOP);
    }
}

#[test]
fn a_record_with_members_is_still_understood() {
    let frozen = include_str!("../../fixtures/v2/scanned.json");
    let registry = r#"{"repos": [{"name": "till", "path": "./apps/till"}]}"#;
    let files = tree("apps/till/package.json tills/old/package.json docs/a.md");
    let report = load(&files.with(REGISTRY, registry).with(STATE, frozen)).check(now()).unwrap();
    let unregistered = report.findings.iter().filter(|one| one.code == "unregistered-folder");
    assert_eq!(unregistered.map(|one| &one.message[..11]).collect::<Vec<_>>(), ["`tills/old`"]);
}

#[test]
fn a_broken_workspace_file_costs_a_warning() {
    let scan = check(&shop().with("pnpm-workspace.yaml", "packages: ["), SHOP);
    assert_eq!(warned(&scan), [("damaged", "pnpm-workspace.yaml")]);
}

#[test]
fn the_list_mode_scans_exactly_the_listed_repos() {
    let listed = r#"{"mode": "list", "repos": [{"name": "pay", "path": "./apps/till"},
        {"name": "far", "path": "../far"}, {"name": "web", "path": "https://shop.example/web"},
        {"name": "gone", "path": "./gone"}]}"#;
    let files = discovering(shop(), listed);
    let scan = check(&files, "apps/till");
    assert_eq!(scan.repos()[0].repo.name, "pay");
    let codes: Vec<_> = scan.warnings().iter().map(|warning| warning.code).collect();
    assert_eq!(codes, ["missing-folder", "outside-root", "outside-root"]);
}

#[test]
fn the_auto_mode_takes_only_clones_and_submodules() {
    let files = tree("kiln/.git/HEAD till/.git yard/.keep docs/a.md old/.git/HEAD")
        .with(".gitmodules", "[submodule \"yard\"]\n\tpath = yard\n");
    let files = discovering(files, r#"{"mode": "auto", "root": ".", "exclude": [".git", "old"]}"#);
    check(&files, "kiln till yard");
    files.insert(CONFIG, text(&files, CONFIG).replace("auto", "magic"));
    let error = Scan::plan(&files, &Options::new(), now()).unwrap_err();
    assert!(error.to_string().contains("discovery.mode"), "{error}");
}

#[test]
fn a_member_inside_another_keeps_its_files_to_itself() {
    let files = tree("sdk/go.mod sdk/metric/go.mod")
        .with("go.work", "use ./sdk\nuse ./sdk/metric")
        .with("sdk/metric/a.js", "app.get('/a', h)");
    let scan = check(&files, "sdk sdk/metric");
    assert_eq!(["sdk", "metric"].map(|name| repo(&scan, name).endpoints.len()), [0, 1]);
}

/// The expected folders are those of `npm pkg get name --workspaces`.
#[test]
fn npms_patterns_list_what_npm_does() {
    let packages = "x/a x/vendor x/target web/legacy web/legacy/x web/new web/new/y \
        y/p y/p/sub y/p/node_modules/q";
    for (patterns, expected) in [
        ("x/*", "x/a x/target x/vendor"),
        ("x/[a-u]*", "x/a x/target"),
        ("web/!(legacy)", "web/new"),
        ("web/@(new|old)", "web/new"),
        ("y/**", "y/p y/p/sub"),
        ("web/*/* !web/legacy", "web/legacy/x web/new/y"),
        ("web/* !web/legacy web/legacy", "web/legacy web/new"),
        ("web/** !web/legacy/**", "web/new web/new/y"),
    ] {
        let root = serde_json::json!({"workspaces": Vec::from_iter(patterns.split(' '))});
        let files = tree(
            &(packages.replace(' ', "/package.json ") + "/package.json y/p/docker/Dockerfile"),
        );
        check(&files.with("package.json", root.to_string()), expected);
    }
}

#[test]
fn cargo_also_lists_the_path_dependencies_of_its_members() {
    let root = "[workspace]\nmembers = ['x/svc-[ab]', 'x/v?']\nexclude = ['y/old']\n\
        [workspace.dependencies]\nmoney = {path = 'y/money'}\nunused = {path = 'y/unused'}";
    let folders = "x/svc-a x/svc-b x/svc-c x/v1 x/v10 y/money y/unused y/old/tax y/clay y/glaze ";
    let files = tree(&folders.replace(' ', "/Cargo.toml ")).with("Cargo.toml", root);
    let needs = "[dependencies]\nmoney.workspace = true\ntax = {path = '../../y/old/tax'}\n\
        [target.'cfg(unix)'.dev-dependencies]\nclay = {path = '../../y/clay'}";
    files.insert("x/v1/Cargo.toml", needs);
    files.insert("y/clay/Cargo.toml", "[dependencies]\nglaze = {path = '../glaze'}");
    check(&files, "x/svc-a x/svc-b x/v1 y/clay y/glaze y/money");
}

#[test]
fn maven_4_lists_or_finds_its_subprojects() {
    let root = "<project><subprojects><subproject>x</subproject></subprojects></project>";
    let parent = "<project><modelVersion>4.1.0</modelVersion><packaging>pom</packaging></project>";
    let files = tree("x/a/pom.xml x/b/pom.xml x/notes/a.md");
    check(&files.with("pom.xml", root).with("x/pom.xml", parent), "x/a x/b");
}
