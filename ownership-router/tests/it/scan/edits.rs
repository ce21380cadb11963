//! What a rescan keeps.

use ownership_router::{Changes, Memory, Options, RepoStatus, Scan, Store};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::{files, repo, scan, text};
use crate::support::{REGISTRY, now, seeded};

const CONTEXT: &str = ".repo-orchestrator/context/kiln.md";
const SUMMARY: &str = ".repo-orchestrator/graphs/kiln/summary.json";

fn scanned() -> Memory {
    let files =
        files(&[("kiln/README.md", "# Kiln\n\nSchedules firings daily."), ("till/.keep", "")]);
    serve(&files, &["a", "b", "c"]);
    scan(&files);
    files
}

fn serve(files: &Memory, paths: &[&str]) {
    files.insert(
        "kiln/app.js",
        paths.iter().map(|path| format!("app.get('/{path}', h)\n")).collect::<String>(),
    );
}

fn registry(files: &Memory) -> Value {
    serde_json::from_str(&text(files, REGISTRY)).unwrap()
}

fn edit_entry(files: &Memory, edit: impl FnOnce(&mut Value)) {
    let mut value = registry(files);
    edit(&mut value["repos"][0]);
    files.insert(REGISTRY, value.to_string());
}

#[track_caller]
fn replace(files: &Memory, path: &str, old: &str, new: &str) {
    assert!(text(files, path).contains(old), "{}", text(files, path));
    files.insert(path, text(files, path).replace(old, new));
}

#[test]
fn unedited_files_follow_the_source() {
    let files = scanned();
    serve(&files, &["a", "d"]);
    files.insert("kiln/README.md", "Cools the pots slowly.");
    let scan = scan(&files);
    assert_eq!(repo(&scan, "kiln").endpoints, ["GET /a", "GET /d"]);
    assert!(!repo(&scan, "kiln").user_edited);
    for file in [CONTEXT, SUMMARY].map(|path| text(&files, path)) {
        assert!(
            file.contains("GET /d") && file.contains("Cools") && !file.contains("GET /b"),
            "{file}"
        );
    }
    assert_eq!(scan.repos()[1].status, RepoStatus::Unchanged);
}

#[test]
fn edits_to_the_registry_survive_while_the_source_moves_on() {
    let files = scanned();
    edit_entry(&files, |entry| {
        entry["owns"] = json!(["cones"]);
        entry["endpoints"] = json!(["GET /b", "GET /c (cached)", "PUT /mine"]);
        entry["dependsOn"] = json!(["till"]);
        entry["owner"] = json!({"team": "Firing", "x-floor": 2});
        entry["x-mine"] = json!([1]);
    });
    serve(&files, &["a", "d"]);
    files.insert("CODEOWNERS", "* @all");
    files.insert("kiln/README.md", "Cools the pots slowly.");
    scan(&files);
    let [kiln, till] = [0, 1].map(|at| registry(&files)["repos"][at].clone());
    assert_eq!(kiln["owns"], json!(["cones"]));
    assert_eq!(kiln["endpoints"], json!(["GET /c (cached)", "PUT /mine", "GET /d"]));
    assert_eq!(kiln["owner"], json!({"team": "Firing", "x-floor": 2}));
    assert_eq!((&kiln["x-mine"], &kiln["userEdited"]), (&json!([1]), &json!(true)));
    assert_eq!((&till["providesTo"], &till["userEdited"]), (&json!(["kiln"]), &json!(false)));
    assert!(text(&files, CONTEXT).contains("owns: [cones]\n"));
}

#[test]
fn edits_to_the_frontmatter_reach_the_registry_and_the_file_keeps_its_bytes() {
    let files = scanned();
    replace(&files, CONTEXT, "owns: [kiln,", "owns: [007, no,");
    replace(&files, CONTEXT, "  - GET /a\n", "");
    replace(
        &files,
        CONTEXT,
        "emits: []",
        "emits: [] # none yet\nerrorContracts: {codes: [409], idempotent: true}",
    );
    replace(&files, CONTEXT, "daily.", "daily. Mind the cones.");
    replace(&files, CONTEXT, "\n", "\r\n");
    let edited = text(&files, CONTEXT);
    scan(&files);
    let entry = &registry(&files)["repos"][0];
    assert_eq!((&entry["owns"][0], &entry["owns"][1]), (&json!("007"), &json!("no")));
    assert_eq!(entry["endpoints"], json!(["GET /b", "GET /c"]));
    assert_eq!(entry["errorContracts"], json!({"codes": ["409"], "idempotent": true}));
    assert_eq!((&entry["userEdited"], text(&files, CONTEXT)), (&json!(true), edited.clone()));

    files.insert("kiln/more.js", "app.get('/d', h); bus.publish('pot.fired', pot)");
    assert_eq!(repo(&scan(&files), "kiln").emits, ["pot.fired"]);
    assert_eq!(text(&files, CONTEXT), edited.replacen("/c\r\n", "/c\r\n  - GET /d\r\n", 1));

    files.remove(REGISTRY);
    assert_eq!(repo(&scan(&files), "kiln").endpoints, ["GET /b", "GET /c", "GET /d"]);
}

#[test]
fn keywords_that_a_person_emptied_stay_empty() {
    let files = scanned();
    edit_entry(&files, |entry| entry["owns"] = json!([]));
    files.insert("kiln/README.md", "Cools the pots slowly.");
    assert_eq!(repo(&scan(&files), "kiln").owns, [""; 0]);
}

#[test]
fn a_context_file_that_omits_a_field_says_nothing_about_it() {
    let files = scanned();
    let mine = "---\nowns: [cones]\n---\nMine.\n";
    files.insert(CONTEXT, mine);
    files.insert(SUMMARY, "{}");
    let scan = scan(&files);
    assert_eq!(
        (&repo(&scan, "kiln").owns[..], repo(&scan, "kiln").endpoints.len()),
        (&["cones".to_owned()][..], 3)
    );
    assert_eq!((text(&files, CONTEXT), text(&files, SUMMARY)), (mine.into(), "{}".into()));
}

#[test]
fn a_registry_that_no_scan_wrote_is_added_to_and_keeps_its_layout() {
    let written = "{\"repos\": [\n\t{\"name\": \"kiln\", \"owns\": [\"cones\"], \"endpoints\": [\"GET /:x\"], \"n\": 1.50},\n\t\
        {\"name\": \"till\", \"path\": \"shop/till\", \"endpoints\": [\"GET /mine\"], \"userEdited\": true}\n]}";
    let context = "---\nemits: [pot.fired]\n---\n";
    let source = "app.get('/:id', h); app.put('/a', h)";
    let files = files(&[
        (REGISTRY, written),
        (CONTEXT, context),
        ("kiln/a.js", source),
        ("shop/till/a.js", source),
    ]);
    let scan = scan(&files);
    let (kiln, till) = (repo(&scan, "kiln"), repo(&scan, "till"));
    assert_eq!(
        [&kiln.owns[..], &kiln.endpoints, &kiln.emits].concat(),
        ["cones", "GET /:x", "PUT /a", "pot.fired"]
    );
    assert_eq!([&till.endpoints[..], &till.languages].concat(), ["GET /mine", "JavaScript"]);
    assert_eq!((scan.repos().len(), text(&files, CONTEXT)), (2, context.into()));
    assert!(text(&files, REGISTRY).contains("\n\t{\"name\": \"kiln\", \"owns\": [\"cones\"]"));
    assert!(text(&files, REGISTRY).contains("\"n\": 1.50"));
}

#[test]
fn a_damaged_context_file_is_named_and_left_alone() {
    let files = scanned();
    let conflict = "---\n<<<<<<< a\nowns: [a]\n=======\nowns: [b]\n>>>>>>> b\n---\n";
    files.insert(CONTEXT, conflict);
    let scan = scan(&files);
    assert_eq!((&*scan.warnings()[0].path, &*repo(&scan, "kiln").owns[0]), (CONTEXT, "kiln"));
    assert_eq!(text(&files, CONTEXT), conflict);
}

#[test]
fn a_repo_that_is_gone_is_removed_only_if_nobody_edited_it() {
    let without_kiln = |edit: &dyn Fn(&Memory)| {
        let files = scanned();
        edit(&files);
        ["kiln/app.js", "kiln/README.md"].into_iter().for_each(|path| _ = files.remove(path));
        let codes: Vec<_> = scan(&files).warnings().iter().map(|warning| warning.code).collect();
        (registry(&files)["repos"].as_array().unwrap().len(), files.get(CONTEXT).is_some(), codes)
    };
    assert_eq!(without_kiln(&|_| ()), (1, false, vec![]));
    let kept = (2, true, vec!["missing-folder"]);
    assert_eq!(without_kiln(&|files| replace(files, CONTEXT, "daily", "weekly")), kept);
    assert_eq!(
        without_kiln(&|files| replace(files, CONTEXT, "emits: []", "emits: [] # soon")),
        kept
    );
    assert_eq!(without_kiln(&|files| edit_entry(files, |entry| entry["x-mine"] = 1.into())), kept);
    assert_eq!(without_kiln(&|files| replace(files, SUMMARY, "daily", "weekly")), kept);
}

#[test]
fn a_scan_that_is_cut_short_after_any_write_is_finished_by_the_next() {
    let states: [fn() -> Memory; 2] = [
        || files(&[("kiln/README.md", "Cools the pots slowly."), ("till/.keep", "")]),
        || {
            let files = scanned();
            serve(&files, &["a", "d"]);
            files.insert("kiln/README.md", "Cools the pots slowly.");
            files.insert("yard/.keep", "");
            files.remove("till/.keep");
            files
        },
    ];
    for state in states {
        let whole = state();
        let changes = scan(&whole).changes().clone();
        for done in 0..changes.len() {
            let files = state();
            files.apply(&changes.iter().take(done).cloned().collect::<Changes>()).unwrap();
            scan(&files);
            let read = |files: &Memory, path| files.get(path).map(|_| text(files, path));
            changes.paths().for_each(|path| {
                assert_eq!(read(&files, path), read(&whole, path), "{path} after {done}")
            });
        }
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    /// A step changes the source, or adds an endpoint in the registry or in the context file.
    #[test]
    fn no_sequence_of_edits_and_scans_loses_an_edit(
        steps in prop::collection::vec((0..3, prop::collection::vec("[a-e]", 1..4), any::<bool>()), 1..8),
    ) {
        let files = scanned();
        let mut expected = Vec::new();
        let mut served = vec!["a".to_owned(), "b".into(), "c".into()];
        for (number, (place, paths, then_scan)) in steps.into_iter().enumerate() {
            let mine = format!("PUT /mine{number}");
            match place {
                0 => served = paths,
                1 => edit_entry(&files, |entry| entry["endpoints"].as_array_mut().unwrap().push(json!(mine))),
                _ => replace(&files, CONTEXT, "\nemits:", &format!("\n  - {mine}\nemits:")),
            }
            expected.extend((place > 0).then_some(mine));
            serve(&files, &served.iter().map(String::as_str).collect::<Vec<_>>());
            if then_scan {
                scan(&files);
            }
        }
        expected.extend(served.iter().map(|path| format!("GET /{path}")));
        let mut found = repo(&scan(&files), "kiln").endpoints.clone();
        found.sort();
        expected.sort();
        expected.dedup();
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn any_text_makes_the_round_trip_through_a_context_file(keyword in r#"[a-z#][-:#,\[\]{}'"\\&*!|>%@` \n\u{85}\u{2028}é]{0,6}[a-z:]"#) {
        let files = scanned();
        edit_entry(&files, |entry| entry["owns"] = json!([keyword]));
        prop_assert!(scan(&files).warnings().is_empty());
        files.remove(REGISTRY);
        let rebuilt = Scan::plan(&files, &Options::new(), now()).unwrap();
        prop_assert_eq!(&repo(&rebuilt, "kiln").owns, &[keyword]);
    }
}

#[test]
fn a_slip_in_a_context_file_costs_no_field() {
    let files = scanned();
    let write = |fields: &str| files.insert(CONTEXT, format!("---\nname: kiln\n{fields}\n---\n"));
    write("owner:\n  team: @kiln-team\n\toncall: night\nauthContracts:\n\trequires:\n\t- userId");
    scan(&files);
    let entry = registry(&files)["repos"][0].clone();
    assert_eq!(
        (&entry["owner"]["team"], &entry["owner"]["oncall"]),
        (&json!("@kiln-team"), &json!("night"))
    );
    assert_eq!(entry["authContracts"]["requires"], json!(["userId"]));

    write("authContracts: oops");
    assert!(!scan(&files).warnings().is_empty());
    assert_eq!(registry(&files)["repos"][0]["authContracts"], entry["authContracts"]);
}

#[test]
fn a_repo_that_is_kept_without_its_folder_keeps_its_profile() {
    const PROFILES: &str = ".repo-orchestrator/profiles.terms";
    let files = scanned().with("kiln/.git/HEAD", "");
    scan(&files);
    let before = text(&files, PROFILES);
    files.insert(".repo-orchestrator/config.json", r#"{"discovery": {"root": "typo"}}"#);
    assert!(
        scan(&files)
            .warnings()
            .iter()
            .any(|warning| warning.message.contains("`discovery.root`, typo"))
    );
    assert!(before.contains("\nfire ") && text(&files, PROFILES) == before, "{before}");
}

#[test]
fn a_later_folder_whose_made_up_name_is_taken_gets_a_number() {
    let files = files(&[("陶器/README.md", "Pots")]);
    scan(&files);
    files.insert("釉薬/README.md", "Glazes");
    let scan = scan(&files);
    assert_eq!(
        [&*repo(&scan, "unnamed").path, &*repo(&scan, "unnamed-2").path],
        ["./陶器", "./釉薬"]
    );
}

#[test]
fn a_renamed_entry_is_still_reached_by_its_host() {
    let files = scanned();
    files.insert("till/pay.js", "fetch('http://kiln:8080/fire')");
    scan(&files);
    files
        .insert(REGISTRY, text(&files, REGISTRY).replace(r#""name": "kiln""#, r#""name": "oven""#));
    assert_eq!(repo(&scan(&files), "till").depends_on, ["oven"]);
}
