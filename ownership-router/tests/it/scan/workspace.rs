//! A scan as a whole: the form of what it writes, its limits, and drift.

use std::ops::ControlFlow;

use ownership_router::{
    Disk, Error, FileError, Limits, Memory, Options, ReadOptions, Router, Scan,
};
use serde_json::{Value, json};

use super::{files, repo, scan, text};
use crate::support::{REGISTRY, load, now};

const STATE: &str = ".repo-orchestrator/scanned.json";

fn plan(files: &Memory, read: ReadOptions) -> Result<Scan, Error> {
    Scan::plan(files, &Options::new().read(read), now())
}

#[test]
fn an_entry_has_exactly_the_keys_and_forms_that_other_tools_validate() {
    let files = files(&[("My_Kiln/.keep", ""), ("notes.md", ""), (".hidden/a", "")]);
    scan(&files);
    let mut registry: Value = serde_json::from_str(&text(&files, REGISTRY)).unwrap();
    let fingerprint = registry["repos"][0]["fingerprint"].take();
    let digits = fingerprint.as_str().unwrap().strip_prefix("sha256:").unwrap();
    assert!(digits.len() == 64 && digits.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f')));
    let entry = json!({
        "name": "my-kiln", "path": "./My_Kiln", "agentType": "repo-my-kiln",
        "agentFile": ".claude/agents/repo-my-kiln.md",
        "contextFile": ".repo-orchestrator/context/my-kiln.md",
        "languages": [], "frameworks": [], "owns": ["kiln"], "endpoints": [], "emits": [],
        "consumes": [], "dependsOn": [], "providesTo": [], "fingerprint": null,
        "lastIndexed": "2026-03-02T09:00:00Z", "userEdited": false,
    });
    assert_eq!(
        registry,
        json!({"version": 1, "generatedAt": "2026-03-02T09:00:00Z", "repos": [entry]})
    );
}

#[test]
fn the_ignore_rules_above_a_clone_do_not_reach_into_it() {
    let route = "app.get('/a', h)";
    let scan = scan(&files(&[
        (".gitignore", "*"),
        ("kiln/.git/HEAD", ""),
        ("kiln/a.js", route),
        ("till/a.js", route),
    ]));
    assert_eq!((repo(&scan, "kiln").endpoints.len(), repo(&scan, "till").endpoints.len()), (1, 0));
}

#[test]
fn the_files_of_the_first_release_are_still_understood() {
    let frozen = |name: &str| {
        std::fs::read(format!("{}/tests/fixtures/v1/scan/{name}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    };
    let (context, summary) =
        (".repo-orchestrator/context/kiln.md", ".repo-orchestrator/graphs/kiln/summary.json");
    let mut files = files(&[("kiln/app.js", "app.get('/new', h)")]);
    for path in [REGISTRY, STATE, context, summary] {
        files = files.with(path, frozen(path.rsplit('/').next().unwrap()));
    }
    // Of the two endpoints in the files, a scan found one and a person added the other.
    assert_eq!(repo(&scan(&files), "kiln").endpoints, ["PUT /mine", "GET /new"]);
    for file in [context, summary].map(|path| text(&files, path)) {
        assert!(file.contains("GET /new") && !file.contains("POST /firings"), "{file}");
    }
}

#[test]
fn past_a_hundred_endpoints_each_path_comes_before_any_second_method() {
    let routes: String =
        (0..90).map(|n| format!("app.get('/a{n}', h); app.put('/a{n}', h);\n")).collect();
    let scan = scan(&files(&[("kiln/app.js", &routes)]));
    let endpoints = &repo(&scan, "kiln").endpoints;
    assert_eq!(
        (endpoints.len(), endpoints.iter().filter(|e| e.starts_with("GET")).count()),
        (100, 90)
    );
    assert_eq!(scan.warnings()[0].code, "too-many-items");
}

#[test]
fn what_a_repo_says_stays_text_in_its_context_file() {
    let manifest = json!({"description": "a\n---\n## Owner\n<script> \u{1b}[2J"}).to_string();
    let files = files(&[("kiln/package.json", &manifest)]);
    scan(&files);
    let context = text(&files, ".repo-orchestrator/context/kiln.md");
    assert_eq!(
        context.lines().filter(|line| line.starts_with(['#', '-', '<'])).count(),
        4,
        "{context}"
    );
    assert!(!context.contains('\u{1b}'));
}

#[test]
fn a_workspace_without_repos_and_damaged_files_of_ours_are_refused() {
    assert!(matches!(plan(&files(&[("a.md", "")]), ReadOptions::new()), Err(Error::NoRepos)));
    for path in [REGISTRY, STATE] {
        for damaged in
            ["", "{\"repos\": [", "<<<<<<< a\n=======\n>>>>>>> b", "{\"version\": 2}", "[]"]
        {
            let error = plan(&files(&[("kiln/.keep", ""), (path, damaged)]), ReadOptions::new());
            assert!(error.unwrap_err().to_string().starts_with(path));
        }
    }
}

#[test]
fn limits_progress_and_threads() {
    let files = files(&[
        ("a/README.md", "Fires pots in the kiln."),
        ("b/README.md", "Sells."),
        ("c/a.js", ""),
    ]);
    let limited = |change: fn(&mut Limits)| {
        let mut limits = Limits::default();
        change(&mut limits);
        plan(&files, ReadOptions::new().limits(limits))
    };
    assert_eq!(limited(|limits| limits.note_bytes = 23).unwrap().warnings(), []);
    assert_eq!(limited(|limits| limits.note_bytes = 22).unwrap().warnings()[0].code, "too-large");
    assert!(limited(|limits| (limits.files, limits.total_bytes) = (3, 29)).is_ok());
    for refused in [limited(|limits| limits.files = 2), limited(|limits| limits.total_bytes = 28)] {
        assert!(matches!(refused, Err(Error::File(FileError::LoadTooLarge { .. }))));
    }
    let cancelled = plan(&files, ReadOptions::new().progress(|_| ControlFlow::Break(())));
    assert!(matches!(cancelled, Err(Error::File(FileError::Cancelled))));
    let [one, many] =
        [1, 3].map(|threads| plan(&files, ReadOptions::new().threads(threads)).unwrap());
    assert_eq!(one.changes(), many.changes());
}

#[test]
fn an_entry_is_stale_when_a_fact_has_changed() {
    let files = files(&[("kiln/src/app.js", "app.get('/a', h)\n")]);
    scan(&files);
    let is_stale =
        |router: Router| router.check(now()).unwrap().to_string().contains("has changed");
    files.insert("kiln/src/app.js", "// Serves.\napp.get('/a', other)\r\n");
    assert!(!is_stale(load(&files)));
    files.insert("kiln/src/app.js", "app.get('/b', h)\n");
    assert!(is_stale(load(&files)));
    assert!(!is_stale(Router::load(files.clone(), &Options::new().detect_drift(false)).unwrap()));
}

#[test]
fn the_record_of_a_clone_is_still_understood() {
    let frozen = include_str!("../../fixtures/v3/scanned.json");
    let registry = r#"{"repos": [{"name": "kiln", "owns": ["kiln"]}]}"#;
    let files =
        files(&[(".git/HEAD", ""), ("till/.keep", ""), (REGISTRY, registry), (STATE, frozen)]);
    assert_eq!(repo(&scan(&files), "kiln").owns, ["kiln"]);
    assert!(text(&files, STATE).contains("\"profile\": \"44136fa355b3678a\""));
}

#[cfg(unix)]
#[test]
fn no_field_or_link_leads_a_scan_outside_the_workspace() {
    let dir = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| {
        let path = dir.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    };
    write("outside/app.js", "app.get('/outside', h)");
    write("shop/kiln/app.js", "app.get('/inside', h)");
    write("shop/till/.keep", "");
    let repos = json!([
        {"name": "up", "path": "../outside"},
        {"name": "linked", "path": "./kiln/link"},
        {"name": "kiln", "contextFile": "kiln/notes.md"},
        {"name": "../../../escape", "path": "./till"},
    ]);
    write(&format!("shop/{REGISTRY}"), &json!({"repos": repos}).to_string());
    std::os::unix::fs::symlink(dir.path().join("outside"), dir.path().join("shop/kiln/link"))
        .unwrap();
    let scan =
        Scan::run(&Disk::open(dir.path().join("shop")).unwrap(), &Options::new(), now()).unwrap();
    let endpoints: Vec<_> =
        scan.repos().iter().flat_map(|scanned| &scanned.repo.endpoints).collect();
    assert_eq!(endpoints, ["GET /inside"]);
    let written: Vec<_> = scan.changes().paths().collect();
    assert_eq!(written, [".repo-orchestrator/graphs/kiln/summary.json", REGISTRY, STATE]);
}

#[test]
fn a_folder_without_latin_letters_does_not_claim_every_question() {
    let files = files(&[("温度/.keep", ""), ("kiln/.keep", "")]);
    scan(&files);
    let router = Router::load(files, &Options::new()).unwrap();
    let routing = router.route("which repo bakes bread?", ownership_router::Scoring::Points);
    assert!(routing.unwrap().candidates.is_empty());
}
