use ownership_router::{EvidenceKind, Memory, Options, Routing, Scan, Scoring, Verdict};
use serde_json::{Value, json};

use crate::support::{REGISTRY, load, names, now};

fn scanned() -> Memory {
    let files = Memory::new()
        .with("kiln/README.md", "# Kiln\n\nSchedules firings.\n\n## Thermocouples\n\nA thermocouple reports the heat, and `openDamper` lets it out.\n")
        .with("kiln-common/README.md", "# Shared types\n\nTypes that the kiln packages share.\n")
        .with("glazelab/README.md", "# Recipes\n\nMixes glazes.\n\n## Crazing\n\nCrazing comes from heat. Crazing is tested on tiles; see [tiles](https://kiln.example/ledger).\n")
        .with("ledger/README.md", "# Accounts\n\nKeeps invoices.\n\n窯の温度を記録します。\n");
    Scan::run(&files, &Options::new(), now()).unwrap();
    files
}

fn declare(files: &Memory, repo: &str, key: &str, value: Value) {
    let mut registry: Value = serde_json::from_slice(&files.get(REGISTRY).unwrap()).unwrap();
    let mut repos = registry["repos"].as_array_mut().unwrap().iter_mut();
    repos.find(|entry| entry["name"] == repo).unwrap()[key] = value;
    files.insert(REGISTRY, registry.to_string());
}

fn route(files: &Memory, text: &str) -> Routing {
    load(files).route(text, Scoring::Evidence).unwrap()
}

#[track_caller]
fn check(files: &Memory, text: &str, first: &str) -> Routing {
    let routing = route(files, text);
    assert_eq!(names(&routing).first(), Some(&first), "{text}: {routing:#?}");
    routing
}

#[test]
fn a_scan_makes_it_the_default() {
    assert_eq!(load(&scanned()).default_scoring(), Scoring::Evidence);
}

#[test]
fn the_projects_synonyms_count_under_evidence_only() {
    let options = Options::new().synonym_group(["firings", "bakes"]);
    let router = ownership_router::Router::load(scanned(), &options).unwrap();
    assert_eq!(names(&router.route("the bakes", Scoring::Evidence).unwrap()), ["kiln"]);
    assert_eq!(names(&router.route("the bakes", Scoring::Points).unwrap()), [""; 0]);
}

#[test]
fn it_ranks_on_documents_in_any_form_of_a_word() {
    let files = scanned();
    check(&files, "mugs are crazed", "glazelab");
    check(&files, "温度がおかしい", "ledger");
    let routing = check(&files, "open_damper does nothing", "kiln");
    assert!(
        routing.candidates[0].evidence.iter().any(|found| found.kind == EvidenceKind::Documents)
    );
}

#[test]
fn it_finds_a_name_however_it_is_spaced() {
    let files = scanned();
    check(&files, "the glaze lab is down", "glazelab");
    check(&files, "KilnCommon exports", "kiln-common");
    check(&files, "the kilns are cold", "kiln");
}

#[test]
fn what_one_repo_alone_declares_beats_any_words() {
    let files = scanned();
    declare(&files, "ledger", "endpoints", json!(["POST /batches/{id}/cost"]));
    declare(&files, "ledger", "emits", json!(["batch.costed"]));
    declare(&files, "glazelab", "endpoints", json!(["GET /{page}/{a}/{b}"]));
    for clue in ["/batches/7/cost", "batch.costed", "the ledger service", "`ledger`"] {
        let routing = check(&files, &format!("crazing glazes recipes tiles: {clue}"), "ledger");
        assert_eq!(routing.verdict, Verdict::Owner, "{routing:#?}");
    }
    // A bare name is one word among the others.
    check(&files, "crazing glazes recipes tiles in ledger", "glazelab");
}

#[test]
fn it_tells_emitters_from_consumers() {
    let files = scanned();
    declare(&files, "kiln", "emits", json!(["pot.done"]));
    declare(&files, "ledger", "consumes", json!(["pot.done"]));
    assert_eq!(names(&route(&files, "who emits pot.done?")), ["kiln", "ledger"]);
    assert_eq!(names(&route(&files, "who listens for pot.done?")), ["ledger", "kiln"]);
}

#[test]
fn it_uses_the_synonym_tables() {
    let files =
        scanned().with(".repo-orchestrator/synonyms.json", r#"{"pyrometer": ["thermocouple"]}"#);
    let routing = check(&files, "the pyrometer", "kiln");
    assert_eq!(routing.candidates[0].evidence[0].via.as_deref(), Some("pyrometer"));
}

#[test]
fn words_keep_their_weight_among_many_repos() {
    let owns = |n: usize| [format!("clay{}", n % 50), format!("glaze{}", n / 50)];
    let mut repos: Vec<_> =
        (0..2500).map(|n| json!({"name": format!("r{n}"), "owns": owns(n)})).collect();
    repos.push(json!({"name": "clay7-tools"}));
    check(&crate::support::workspace(json!(repos)), "clay7 with glaze2", "r107");
}

#[test]
fn a_shared_word_is_ambiguous_and_scores_are_probabilities() {
    let routing = route(&scanned(), "too much heat");
    assert_eq!(routing.verdict, Verdict::Ambiguous);
    assert!(routing.candidates.iter().map(|candidate| candidate.score).sum::<f64>() < 1.0);
}

#[test]
fn text_about_nothing_here_has_no_candidate() {
    let files = scanned();
    for text in [
        "",
        "thanks, keep going",
        "please fix it",
        "best banana bread recipe for a picnic with walnuts and honey",
        "今日は晴れ",
    ] {
        let routing = route(&files, text);
        assert_eq!((routing.verdict, names(&routing)), (Verdict::None, vec![]), "{text}");
    }
}

#[test]
fn a_frame_finds_the_file_that_declares_its_package_in_any_folder() {
    let files = Memory::new()
        .with("kiln/src/main/kotlin/Timer.kt", "// Fires.\npackage com.pottery.firing\n")
        .with("till/src/main/kotlin/Timer.kt", "package com.pottery.sales\n")
        .with("till/src/Thread.java", "package com.pottery.sales;\n")
        .with("yard/src/Stack.scala", "package com.pottery\npackage wood\n")
        .with("desk/Ledger.cs", "using System;\nnamespace Pottery.Books.Core;\n");
    let options = Options::new().source(ownership_router::SourceEvidence::On);
    Scan::run(&files, &options, now()).unwrap();
    let router = ownership_router::Router::load(files, &options).unwrap();
    for (frame, expected) in [
        ("com.pottery.firing.TimerKt.start(Timer.kt:2)", "kiln/src/main/kotlin/Timer.kt"),
        ("com.pottery.sales.Timer$1.run(Timer.kt:1)", "till/src/main/kotlin/Timer.kt"),
        ("com.pottery.wood.Stack.take(Stack.scala:2)", "yard/src/Stack.scala"),
        ("Pottery.Books.Core.Ledger.Close()", "desk/Ledger.cs"),
        ("java.base/java.lang.Thread.run(Thread.java:1)", ""),
    ] {
        let routing = router.route(&format!("It fails\n\tat {frame}"), Scoring::Evidence).unwrap();
        let framed = routing.files.iter().filter(|file| file.why == "the failing frame");
        assert_eq!(framed.map(|file| &*file.path).collect::<String>(), expected, "{frame}");
    }
}

#[test]
fn a_registry_without_repos_still_names_files() {
    let files = crate::support::workspace(json!([])).with("kiln/a.py", "def open_damper(): pass");
    let routing = route(&files, "open_damper hangs");
    assert_eq!((routing.verdict, &*routing.files[0].path), (Verdict::None, "kiln/a.py"));
}

#[test]
fn a_teams_synonym_reaches_the_source_even_if_it_is_built_in() {
    let files = Memory::new()
        .with("kiln/a.py", "def websocket(): pass")
        .with("till/b.py", "def charge(): pass");
    let has_source = |options: Options| {
        let router = ownership_router::Router::load(files.clone(), &options).unwrap();
        let routing = router.route("ws in the kiln service", Scoring::Evidence).unwrap();
        routing.files.iter().any(|file| file.why.contains("websocket"))
    };
    assert!(!has_source(Options::new()));
    assert!(has_source(Options::new().synonym_group(["ws", "websocket"])));
}
