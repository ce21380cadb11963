//! With a cache, rescans and drift checks read only what changed, and give the same results.

use std::sync::{Arc, Mutex};

use ownership_router::{
    Cache, Entry, FileError, Memory, Options, ReadOptions, Router, Scan, Source, Store, Version,
};
use proptest::prelude::*;
use serde_json::json;

use super::{files, text};
use crate::support::{REGISTRY, now, seeded};

/// Notes which files of the repos are read.
#[derive(Clone, Debug)]
struct Watched(Memory, Arc<Mutex<Vec<String>>>);

impl Source for Watched {
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        self.0.list(dir)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        self.1.lock().unwrap().extend(path.ends_with(".js").then(|| path.to_owned()));
        self.0.read(path, max_bytes)
    }

    fn version(&self, path: &str) -> Result<Option<Version>, FileError> {
        self.0.version(path)
    }
}

impl Watched {
    fn shop() -> Self {
        let paths = ["kiln/a.js", "kiln/b.js", "till/a.js"];
        Self(files(&paths.map(|path| (path, "app.get('/a', h)\n"))), Arc::default())
    }

    fn reads(&self) -> String {
        std::mem::take(&mut *self.1.lock().unwrap()).join(" ")
    }
}

fn cached(dir: &tempfile::TempDir) -> Options {
    Options::new().read(ReadOptions::new().cache(Cache::new(dir.path())))
}

fn stale(router: &Router) -> usize {
    router.check(now()).unwrap().findings.iter().filter(|one| one.code == "stale").count()
}

#[test]
fn a_rescan_reads_only_the_repos_that_changed() {
    let (shop, dir) = (Watched::shop(), tempfile::tempdir().unwrap());
    let rescan = || {
        let scan = Scan::plan(&shop, &cached(&dir), now()).unwrap();
        shop.0.apply(scan.changes()).unwrap();
        shop.reads()
    };
    assert_eq!(rescan(), "kiln/a.js kiln/b.js till/a.js");
    assert_eq!([rescan(), rescan()], ["", ""]);
    shop.0.insert("till/a.js", "app.get('/b', h)");
    assert_eq!(rescan(), "till/a.js");
    assert!(text(&shop.0, REGISTRY).contains("GET /b"));
}

#[test]
fn a_router_reads_only_the_repos_that_changed() {
    let (shop, dir) = (Watched::shop(), tempfile::tempdir().unwrap());
    Scan::run(&shop.0, &Options::new(), now()).unwrap();
    let check = || (stale(&Router::load(shop.clone(), &cached(&dir)).unwrap()), shop.reads());
    assert_eq!(check(), (0, "kiln/a.js kiln/b.js till/a.js".into()));
    assert_eq!(check(), (0, String::new()));
    shop.0.insert("till/a.js", "app.get('/b', h)");
    assert_eq!([check(), check()], [(1, "till/a.js".into()), (1, String::new())]);
}

#[test]
fn without_a_cache_a_router_remembers_across_refreshes() {
    let shop = Watched::shop();
    Scan::run(&shop.0, &Options::new(), now()).unwrap();
    let router = Router::load(shop.clone(), &Options::new()).unwrap();
    assert_eq!((stale(&router), shop.reads().is_empty()), (0, false));
    shop.0.insert(REGISTRY, text(&shop.0, REGISTRY) + "\n");
    assert_eq!((stale(&router.refresh().unwrap()), shop.reads()), (0, String::new()));
}

/// Each file, with the contents that an edit may give it.
const EDITS: [(&str, [&str; 2]); 12] = [
    ("kiln/app.js", ["app.get('/a', h)", "app.get('/b', h); fetch('http://till:80')"]),
    ("kiln/README.md", ["Fires the pots daily.", "Cools the pots slowly."]),
    ("kiln/package.json", ["{\"name\": \"kiln\"}", "{"]),
    (
        "kiln/openapi.yaml",
        ["openapi: 3.0.0\npaths: {/c: {$ref: ../.shared/c.yaml}}", "openapi: 3.0.0"],
    ),
    (".shared/c.yaml", ["get: {}", "put: {}"]),
    ("kiln/.gitignore", ["app.js", "README.md"]),
    ("yard/go.mod", ["module yard", "module garden"]),
    ("CODEOWNERS", ["* @all", "/kiln/ @pots\n* nobody"]),
    ("compose.yaml", ["services: {till: {depends_on: [kiln]}}", "services: {}"]),
    (".repo-orchestrator/config.json", ["{\"discovery\": {\"exclude\": [\"yard\"]}}", "{}"]),
    (".repo-orchestrator/context/kiln.md", ["---\nowns: [mine]\n---\n", "Just prose."]),
    (".repo-orchestrator/profiles.terms", ["", "damaged"]),
];

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_cache_changes_no_result(steps in prop::collection::vec((0..EDITS.len(), 0..4usize, any::<bool>()), 1..14)) {
        let (files, dir) = (files(&[("till/a.js", ""), ("kiln/b.js", "")]), tempfile::tempdir().unwrap());
        Scan::run(&files, &cached(&dir), now()).unwrap();
        for (file, edit, is_applied) in steps {
            match (EDITS[file], edit) {
                ((path, contents), 0 | 1) => files.insert(path, contents[edit]),
                ((path, _), 2) => _ = files.remove(path),
                _ => {}
            }
            let [plain, with_cache] = [Options::new(), cached(&dir)].map(|options| {
                let router = Router::load(files.clone(), &options).unwrap();
                let stale = (stale(&router), json!([router.repos(), router.route_default("pots").ok()]));
                let scan = Scan::plan(&files, &options, now()).unwrap();
                (stale, json!(scan), scan.changes().clone(), scan.warnings().to_vec())
            });
            prop_assert_eq!(plain, with_cache);
            if is_applied {
                Scan::run(&files, &cached(&dir), now()).unwrap();
            }
        }
    }
}
