//! A router knows the repos as they are now, with a registry and without.

use ownership_router::{Error, HandoffSource, Memory, Options, Router, Scan, Scoring};
use serde_json::json;

use super::{files, scan, text};
use crate::support::{REGISTRY, load, names, now};

fn shop() -> Memory {
    files(&[
        ("CODEOWNERS", "* @all\n/services/kiln/ @firing\n/services/kiln/air/ @safety\n"),
        ("services/kiln/package.json", r#"{"name": "kiln"}"#),
        (
            "services/kiln/README.md",
            "# Kiln\n\nSchedules the firings.\n\nCones bend in the heat.\n",
        ),
        (
            "services/kiln/app.js",
            "app.post('/firings', startFiring)\nbus.publish('pot.fired', pot)",
        ),
        ("services/kiln/air/damper.js", "export function openDamper() {}"),
        ("services/till/package.json", r#"{"name": "till", "dependencies": {"kiln": "*"}}"#),
        ("services/till/pay.js", "bus.subscribe('pot.fired', sell)"),
    ])
}

#[test]
fn without_a_registry_one_is_derived_and_nothing_is_written() {
    let (files, scanned) = (shop(), shop());
    scan(&scanned);
    let (before, router) = (files.paths(), load(&files));
    for text in ["the cones bend", "POST /firings fails", "openDamper hangs"] {
        let routing = router.route_default(text).unwrap();
        assert_eq!(names(&routing)[0], "kiln");
        assert_eq!(routing, load(&scanned).route_default(text).unwrap());
    }
    assert_eq!(router.impact("pot.fired").unwrap().affected().next().unwrap().name, "till");
    assert_eq!(router.graph(), load(&scanned).graph());

    let answer = router.answer("when do cones bend?", Scoring::Evidence, now()).unwrap();
    let handoff = &answer.handoffs[0];
    assert_eq!((handoff.source, &answer.notices[..]), (HandoffSource::Readme, &[][..]));
    assert_eq!(handoff.role.as_deref(), Some("Schedules the firings."));
    assert_eq!(
        handoff.citations[0].to_string(),
        "services/kiln/README.md:5: Cones bend in the heat."
    );
    assert!(matches!(router.check(now()), Err(Error::NoRegistry)));
    assert_eq!(files.paths(), before);
}

#[test]
fn entries_and_owners_follow_the_files_and_edits_win() {
    let files = shop();
    scan(&files);
    let router = load(&files);
    files.insert("CODEOWNERS", "* @new");
    files.insert("services/till/pay.js", "app.post('/refunds', h)");
    files.insert("services/yard/package.json", r#"{"description": "Stacks the firewood"}"#);
    files.insert(REGISTRY, text(&files, REGISTRY).replace("@firing", "@mine"));
    let router = router.refresh().unwrap();
    for (text, repo, team) in [
        ("POST /refunds", "till", "@new"),
        ("firewood", "yard", "@new"),
        ("openDamper", "kiln", "@mine"),
    ] {
        let first = &router.route_default(text).unwrap().candidates[0];
        assert_eq!((&*first.name, first.owners.concat()), (repo, team.into()));
        assert_eq!(router.doubt(repo, jiff::Timestamp::MAX), None);
    }
}

#[test]
fn a_candidate_has_the_owners_of_its_file() {
    for (text, team) in [("openDamper hangs", "@safety"), ("startFiring hangs", "@firing")] {
        let routing = load(&shop()).route_default(text).unwrap();
        assert_eq!([&routing.candidates[0].owners, &routing.files[0].owners], [&[team]; 2]);
    }
}

#[test]
fn a_refresh_sees_new_owners() {
    let files = files(&[("CODEOWNERS", "* @old"), ("damper.py", "def open_damper(): pass")]);
    let owners =
        |router: &Router| router.route_default("open_damper").unwrap().files[0].owners.clone();
    let router = load(&files);
    assert_eq!(owners(&router), ["@old"]);
    files.insert("CODEOWNERS", "* @new");
    assert_eq!(owners(&router.refresh().unwrap()), ["@new"]);
}

#[test]
fn one_product_is_answered_with_files_alone() {
    for manifest in ["go.mod", "notes.txt"] {
        let files = files(&[
            (manifest, "module shop"),
            ("CODEOWNERS", "* @all\ndamper.go @safety"),
            ("damper.go", "package shop\nfunc openDamper() {}"),
        ]);
        let answer =
            |text| load(&files).answer(text, Scoring::Evidence, now()).unwrap().to_string();
        assert_eq!(
            answer("openDamper hangs"),
            "Files:\n  damper.go:2: defines `openDamper` (@safety)\n"
        );
        assert_eq!(answer("banana bread"), "No file matches this.\n");
    }
}

#[test]
fn files_lead_to_the_repos_that_rely_on_them() {
    let router = load(&shop());
    let found = router.dependents_of(["./services/kiln/app.js", "services/till/pay.js"]);
    assert_eq!(
        Vec::from_iter(found.iter().map(ToString::to_string)),
        [
            "services/kiln/app.js:1: serves `POST /firings`; kiln is used by till",
            "services/kiln/app.js:2: emits `pot.fired`, consumed by till",
        ]
    );
    assert_eq!(router.owners_of(["services/kiln/air/new.js"]).unwrap()[0].owners, ["@safety"]);
}

#[test]
fn an_edit_that_changes_no_fact_changes_no_file() {
    for marker in ["services/kiln/.keep", "services/kiln/.git/HEAD"] {
        let files = shop().with(marker, "").with("services/till/z.js", "fetch('http://kiln:80/')");
        scan(&files);
        let is_clone = marker.contains(".git");
        assert_eq!(files.get(".repo-orchestrator/profiles.terms").is_some(), is_clone);
        files.insert(
            "services/kiln/app.js",
            format!("\n\n{}", text(&files, "services/kiln/app.js")),
        );
        files.insert("services/kiln/main.js", "export const glazeRecipes = []");
        files.insert("services/till/a.js", "fetch('http://kiln:80/')");
        if !is_clone {
            let readme = text(&files, "services/kiln/README.md");
            files.insert(
                "services/kiln/README.md",
                readme + "\n## Thermocouples\n\nThermocouples drift.",
            );
        }
        let scan = Scan::plan(&files, &Options::new(), jiff::Timestamp::MAX).unwrap();
        assert_eq!(Vec::from_iter(scan.changes().paths()), [""; 0]);
    }
}

#[test]
fn only_a_keyword_that_a_person_chose_is_contested() {
    let files = files(&[("pot-kiln/a.js", ""), ("pot-yard/a.js", ""), ("till/a.js", "")]);
    scan(&files);
    let report = |files: &Memory| {
        Router::load(files.clone(), &Options::new()).unwrap().check(now()).unwrap()
    };
    assert_eq!(load(&files).repos().iter().filter(|repo| repo.owns[0] == "pot").count(), 2);
    assert_eq!(report(&files).findings, []);
    let mut registry: serde_json::Value = text(&files, REGISTRY).parse().unwrap();
    registry["repos"][2]["owns"] = json!(["kiln"]);
    files.insert(REGISTRY, registry.to_string());
    assert_eq!(report(&files).findings[0].message, "`kiln` is claimed by pot-kiln, till");
}
