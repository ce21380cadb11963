//! Reading the registry and the stored tables.

use ownership_router::{Limits, Memory, Options, ReadOptions, Router, Scoring};
use serde_json::json;

use crate::support::{REGISTRY, load, names, router, workspace};

const PROFILES: &str = ".repo-orchestrator/profiles.terms";

#[test]
fn every_field_is_read_and_written_back() {
    let entry = json!({
        "name": "a", "path": "./x/a", "agentType": "repo-b", "agentFile": "b.md", "contextFile": "c.md",
        "languages": ["Go"], "frameworks": ["Gin"], "owns": ["clay"], "endpoints": ["GET /"],
        "emits": ["e"], "consumes": ["c"], "dependsOn": ["d"], "providesTo": ["p"],
        "fingerprint": "f", "lastIndexed": "l", "userEdited": true,
        "owner": {"team": "t", "contact": "c", "oncall": "o"}, "apiVersion": "v2", "deprecates": ["v1"],
        "authContracts": {"requires": ["r"], "issues": ["i"], "scopes": ["s"]},
        "errorContracts": {"codes": ["1"], "idempotent": "partly", "retryOn": ["2"], "retryStrategy": "s"},
        "configContracts": {"envVars": ["E"], "featureFlags": ["F"]},
        "dataContracts": {"sharedTables": ["t"], "sharedCacheKeys": ["k"]},
        "serviceLevel": {"latencyTarget": "l", "throughput": "t", "availability": "a", "degradedMode": "d"},
        "testContracts": {"integrationSuite": "i", "contractTests": ["c"], "e2eScenarios": ["e"]},
    });
    assert_eq!(json!(router(json!([entry])).repos()[0]), entry);
}

#[test]
fn a_loose_entry_is_understood_and_a_bad_one_costs_a_warning() {
    let router = router(json!([
        {"name": 7, "owns": "clay, kiln", "emits": null, "owner": "@a @b", "x": 1, "errorContracts": {"codes": [401]}},
        {"name": "b", "owns": ["glaze", {"no": 1}, null, " "]},
        {"name": "B"},
        {"owns": ["lost"]},
    ]));
    let repo = router.repo("7").unwrap();
    assert_eq!(json!([repo.owns, repo.error_contracts.codes]), json!([["clay", "kiln"], ["401"]]));
    assert_eq!(repo.teams().collect::<Vec<_>>(), ["@a", "@b"]);
    assert_eq!(router.repo("B").unwrap().owns, ["glaze"]);
    let codes: Vec<_> = router.warnings().iter().map(|warning| warning.code).collect();
    assert_eq!(codes, ["bad-field", "duplicate-repo", "unnamed-repo"]);
}

#[test]
fn a_damaged_registry_is_never_taken_for_a_missing_one() {
    for (text, cause) in [
        (" ", "is empty"),
        (r#"{"repos": [{"na"#, "is cut short"),
        ("{\n<<<<<<< a\n=======\n>>>>>>> b\n}", "conflict markers"),
        (r#"{"version": "2", "repos": []}"#, "newer"),
        ("{\n\"repos\": [,]}", "line 2, column 11"),
        (r#"[{"name": "a"}]"#, "is not a registry"),
        (r#"{"repos": {"a": {}}}"#, "is not a registry"),
        (&"[".repeat(9999), "nests"),
    ] {
        let error = Router::load(Memory::new().with(REGISTRY, text), &Options::new()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_damaged_table_stops_only_the_model_that_needs_it() {
    let head = r#"{"version":1,"terms":2,"repos":[["a",10,0]]}"#;
    for (table, cause) in [
        (format!("{head}\nclay 0:5\n"), "is cut short"),
        (format!("{head}\nkiln 0:5\nclay 0:5\n"), "syntax error"),
        (r#"{"version":2}"#.to_owned(), "newer"),
    ] {
        let router =
            load(&workspace(json!([{"name": "a", "owns": ["clay"]}])).with(PROFILES, table));
        let error = router.route("clay", router.default_scoring()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(names(&router.route("clay", Scoring::Points).unwrap()), ["a"]);
    }
}

#[test]
fn files_of_the_first_version_open_with_any_line_ends() {
    for line_end in ["\n", "\r\n"] {
        let files = workspace(json!([{"name": "glazes"}, {"name": "kilns"}]));
        for (path, text) in [
            (PROFILES, include_str!("../fixtures/v1/profiles.terms")),
            (".orienteer/routing/tickets.terms", include_str!("../fixtures/v1/tickets.terms")),
            (".orienteer/routing/tickets.jsonl", include_str!("../fixtures/v1/tickets.jsonl")),
        ] {
            files.insert(path, text.replace('\n', line_end));
        }
        let router = load(&files);
        assert_eq!(names(&router.route("firing", Scoring::Evidence).unwrap()), ["kilns"]);
        assert_eq!(names(&router.route("crazing", Scoring::Evidence).unwrap()), ["glazes"]);
        let relearned = ownership_router::Learning::plan(&files, &[], &Options::new()).unwrap();
        assert_eq!((relearned.total, relearned.changes().len()), (1, 0));
    }
}

#[test]
fn refresh_sees_an_edit_and_keeps_what_did_not_change() {
    let files = workspace(json!([{"name": "a", "owns": ["kiln"]}]));
    let first = load(&files);
    files.insert(".repo-orchestrator/synonyms.json", r#"{"oven": ["kiln"]}"#);
    let second = first.refresh().unwrap();
    assert!(std::ptr::eq(first.repos(), second.repos()));
    assert_eq!(names(&second.route("oven", Scoring::Points).unwrap()), ["a"]);
    files.insert(REGISTRY, r#"{"repos": [{"name": "b"}]}"#);
    assert_eq!((&*second.refresh().unwrap().repos()[0].name, &*second.repos()[0].name), ("b", "a"));
}

#[test]
fn limits_hold_at_their_edge() {
    let files = workspace(json!([{"name": "a"}]));
    assert!(load(&files).route(&"a ".repeat(32 << 10), Scoring::Evidence).is_ok());
    let error = load(&files).route(&"a".repeat((64 << 10) + 1), Scoring::Points).unwrap_err();
    assert!(error.to_string().contains("64 KiB"), "{error}");
    let mut limits = Limits::default();
    limits.data_bytes = 10;
    let error =
        Router::load(files, &Options::new().read(ReadOptions::new().limits(limits))).unwrap_err();
    assert!(error.to_string().contains("larger than the limit"), "{error}");
}

#[test]
fn a_router_can_be_shared_between_threads() {
    let router = router(json!([{"name": "kilns"}]));
    let routing =
        std::thread::scope(|scope| scope.spawn(|| router.route("kilns", Scoring::Evidence)).join());
    assert_eq!(names(&routing.unwrap().unwrap()), ["kilns"]);
}
