use ownership_router::{
    Disk, Export, ExportFormat, Learning, Memory, Options, Router, Scoring, Store, Ticket,
};
use serde_json::json;

use crate::support::{REGISTRY, load, names, router, workspace};

const TICKETS: &str = ".orienteer/routing/tickets.jsonl";

fn files() -> Memory {
    workspace(json!([
        {"name": "kilns", "path": "./apps/Kiln_Room", "owner": {"team": "@fire, @all"}},
        {"name": "glazes", "owner": {"team": "@all"}},
    ]))
}

fn learn(store: &impl Store, tickets: &[(&str, &str)]) -> Learning {
    let tickets: Vec<_> = tickets.iter().map(|&(text, owner)| Ticket::new(text, owner)).collect();
    Learning::run(store, &tickets, &Options::new()).unwrap()
}

#[test]
fn tickets_teach_words_and_stay_local() {
    let dir = tempfile::tempdir().unwrap();
    std::fs::create_dir(dir.path().join(".repo-orchestrator")).unwrap();
    std::fs::write(dir.path().join(REGISTRY), files().get(REGISTRY).unwrap()).unwrap();
    let before = Router::open(dir.path()).unwrap();
    let learning = learn(&Disk::open(dir.path()).unwrap(), &[("Thermocouple drifts", "kilns")]);
    assert!(learning.changes().paths().all(|path| path.starts_with(".orienteer/")));
    assert!(dir.path().join(".orienteer/.gitignore").exists());
    let route = |router: &Router| router.route("thermocouples", router.default_scoring()).unwrap();
    assert_eq!(names(&route(&before.refresh().unwrap())), ["kilns"]);
    assert_eq!(route(&before).candidates, []);
}

#[test]
fn a_ticket_counts_once_and_a_lost_table_is_built_again() {
    let files = files();
    learn(&files, &[("Too hot", "kilns"), ("Too hot", "kilns")]);
    assert!(learn(&files, &[("Too hot", "Kilns")]).changes().is_empty());
    files.insert(".orienteer/routing/tickets.terms", "");
    let error = load(&files).route("hot", Scoring::Evidence).unwrap_err();
    assert!(error.to_string().contains("is empty"), "{error}");
    assert_eq!(error.remedy(), Some(ownership_router::remedy::LEARN));
    let again = learn(&files, &[("Too hot", "kilns"), ("Crazing", "glazes")]);
    assert_eq!((again.learned, again.known, again.total), (1, 1, 2));
    assert_eq!(names(&load(&files).route("crazing", Scoring::Evidence).unwrap()), ["glazes"]);
}

#[test]
fn an_owner_is_a_name_a_folder_or_a_team_with_one_repo() {
    let owners = ["KILNS", "./apps/Kiln_Room/", "kiln_room", "@fire", "@all", "nobody"];
    let learning = learn(&files(), &owners.map(|owner| (owner, owner)));
    assert_eq!((learning.learned, learning.skipped, learning.warnings().len()), (4, 2, 2));
}

#[test]
fn damaged_tickets_are_refused_and_kept() {
    for (stored, cause) in [
        ("", "is empty"),
        ("{\"version\":1}\n{\"text\":\"a", "is cut short"),
        ("{\"version\":2}\n", "newer"),
        ("<<<<<<< a\n=======\n>>>>>>> b\n", "conflict"),
    ] {
        let files = files().with(TICKETS, stored);
        let error =
            Learning::run(&files, &[Ticket::new("hot", "kilns")], &Options::new()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(files.get(TICKETS).unwrap(), stored.as_bytes());
    }
}

#[test]
fn a_ticket_file_may_be_untidy() {
    let read = |file| read(file, &ExportFormat::new());
    let file = "\u{feff}{\"text\":\"a\",\"owner\":7,\"id\":1}\r\n\r\noops\r\n{\"Text\":\"b\",\"Owner\":\"x\"}\r\n{\"text\":\"c\"}";
    let Export { tickets, warnings, .. } = read(file).unwrap();
    assert_eq!(tickets, [Ticket::new("a", "7"), Ticket::new("b", "x")]);
    assert_eq!(warnings.iter().map(|warning| warning.line.unwrap()).collect::<Vec<_>>(), [3, 5]);
    let list = "[\n  {\"text\": \"a\", \"owner\": \"x\"}\n]";
    assert_eq!(read(list).unwrap().tickets, [Ticket::new("a", "x")]);
    let error = read("some words\n").unwrap_err();
    assert!(error.to_string().starts_with("export holds no ticket"), "{error}");
}

#[test]
fn a_monorepo_commit_belongs_to_the_one_repo_that_it_changed() {
    let router =
        router(json!([{"name": "a", "path": "./pk/a"}, {"name": "ab", "path": "./pk/ab"}]));
    let log = "\x01one|M|pk/ab/src/x.rs|M|Cargo.lock|\x01both|M|pk/a/x.rs|A|pk/ab/x.rs|\
        \x01mostly elsewhere|M|pk/a/x.rs|M|ci/a|M|ci/b|\x01nothing|";
    let tickets = router.git_logs(str::is_empty)[0].tickets(log.replace('|', "\0").as_bytes());
    assert_eq!(tickets, [Ticket::new("one", "ab")]);
}

#[test]
fn a_prefix_names_a_place_or_the_label_is_no_owner() {
    let owners = |label: &str| {
        let export = read(&format!("Summary,Labels\nHot,{label}"), &ExportFormat::new());
        export.unwrap().tickets.len()
    };
    assert_eq!(
        ["area/kilns", "Component: kilns", "svc-kilns", "my-area/kilns"].map(owners),
        [1; 4]
    );
    assert_eq!(["not-kilns", "old-kilns", "not:kilns", "blocked-by/kilns"].map(owners), [0; 4]);
}

#[test]
fn an_issue_without_a_component_goes_by_its_label() {
    let csv = "Summary,Component/s,Labels\nHot,kilns,glazes\nCrazing,,glazes";
    let tickets = read(csv, &ExportFormat::new()).unwrap().tickets;
    assert_eq!(tickets, [Ticket::new("Hot", "kilns"), Ticket::new("Crazing", "glazes")]);
}

#[test]
fn pages_of_an_export_may_follow_each_other() {
    for [text, owner] in [["title", "labels"], ["text", "owner"]] {
        let pages = ["kilns", "glazes"].map(|repo| json!([{text: "Hot", owner: repo}]).to_string());
        for between in ["", "\n"] {
            let tickets = read(&pages.join(between), &ExportFormat::new()).unwrap().tickets;
            assert_eq!(tickets, [Ticket::new("Hot", "kilns"), Ticket::new("Hot", "glazes")]);
        }
    }
}

#[test]
fn no_credential_is_stored_and_one_that_was_is_removed() {
    let key = ["sk", "live", "qzvwxjk41qzvwxjk7700"].join("_");
    let old = json!({"text": format!("Crazing with {key}"), "owner": "glazes"});
    for new in [&[][..], &[(&*format!("Too hot with {key}"), "kilns")]] {
        let files = files().with(TICKETS, format!("{{\"version\":1}}\n{old}\n"));
        assert_eq!(learn(&files, new).total, 1 + new.len());
        for path in files.paths() {
            assert!(
                !String::from_utf8(files.get(&path).unwrap()).unwrap().contains("qzvwxjk"),
                "{path}"
            );
        }
        assert_eq!(names(&load(&files).route("crazing", Scoring::Evidence).unwrap()), ["glazes"]);
    }
}

fn read(file: &str, format: &ExportFormat) -> ownership_router::Result<Export> {
    load(&files()).read_tickets("export", file, format)
}

#[test]
fn jiras_csv_is_read_as_people_save_it() {
    let expected = [
        Ticket::new("Too hot\n\nIt says \"stop\",\nthen melts", "kilns"),
        Ticket::new("Crazing", "glazes"),
    ];
    let csv = "Key|Summary|Component/s|Component/s|Description\nS-1|Too hot|Backend|Kilns|\"It says \"\"stop\"\",\nthen melts\"\nS-2|Crazing|glazes||\n";
    for delimiter in [",", ";", "\t"] {
        let file = format!("\u{feff}Open bugs\n\n{}", csv.replace('|', delimiter));
        assert_eq!(read(&file, &ExportFormat::new()).unwrap().tickets, expected);
    }
    let untidy = read(
        "Summary,Components\nBoth,\"kilns, glazes\"\nOther,Shop\nA,b,c\nHot,kilns",
        &ExportFormat::new(),
    )
    .unwrap();
    let codes: Vec<_> = untidy.warnings.iter().map(|warning| warning.code).collect();
    assert_eq!((untidy.tickets.len(), untidy.skipped), (1, 3));
    assert_eq!(codes, ["bad-ticket", "several-owners", "unknown-owner"]);
}

#[test]
fn github_issues_are_owned_by_their_labels() {
    let issues = json!([
        {"title": "Too hot", "body": "It melts", "labels": [{"name": "bug"}, {"name": "area/kilns"}]},
        {"title": "Crazing", "body": null, "labels": [{"name": "Chemistry"}]},
        {"title": "Unsorted", "body": "", "labels": []},
    ]);
    let export =
        read(&issues.to_string(), &ExportFormat::new().label("chemistry", "glazes")).unwrap();
    assert_eq!(
        export.tickets,
        [Ticket::new("Too hot\n\nIt melts", "kilns"), Ticket::new("Crazing", "glazes")]
    );
    assert_eq!(export.skipped, 1);
    assert!(read(&issues.to_string(), &ExportFormat::new().label("bug", "nobody")).is_err());
}

#[test]
fn columns_can_be_named_and_a_missing_one_is_an_error() {
    let (csv, format) = ("Betreff,Team\nZu heiß,@fire", ExportFormat::new().text_column("betreff"));
    assert_eq!(
        read(csv, &format.clone().owner_column("Team")).unwrap().tickets,
        [Ticket::new("Zu heiß", "kilns")]
    );
    let error = read(csv, &format).unwrap_err().to_string();
    assert_eq!(error, "export has no column for the owner, only `betreff`, `team`");
}

#[test]
fn the_first_releases_tickets_still_count() {
    let stored = include_str!("../fixtures/v1/tickets.jsonl");
    let ticket: serde_json::Value = serde_json::from_str(stored.lines().nth(1).unwrap()).unwrap();
    let files = workspace(json!([{"name": "other"}, {"name": ticket["owner"]}]))
        .with(TICKETS, stored)
        .with(".orienteer/routing/tickets.terms", include_str!("../fixtures/v1/tickets.terms"));
    let routing = load(&files).route_default(ticket["text"].as_str().unwrap()).unwrap();
    assert_eq!(names(&routing), [ticket["owner"].as_str().unwrap()]);
}

#[test]
fn an_issue_may_quote_json_or_a_conflict() {
    let conflict = "<<<<<<< a\nHot,kilns\n=======\nCold,kilns\n>>>>>>> b";
    for quoted in [r#"{"error": "hot"}"#, "{", conflict] {
        let text = format!("It says:\n{quoted}");
        let csv = format!("Summary,Components\n\"{}\",kilns\n", text.replace('"', "\"\""));
        assert_eq!(read(&csv, &ExportFormat::new()).unwrap().tickets, [Ticket::new(text, "kilns")]);
    }
    let error =
        read(&format!("Summary,Components\n{conflict}\n"), &ExportFormat::new()).unwrap_err();
    assert!(error.to_string().contains("conflict"), "{error}");
}

#[test]
fn a_folders_name_that_two_repos_share_is_no_owner() {
    let files = workspace(json!([
        {"name": "apps-api", "path": "./apps/api"},
        {"name": "services-api", "path": "./services/api"},
    ]));
    let learning = learn(&files, &[("Too hot", "api"), ("Too cold", "apps/api")]);
    assert_eq!((learning.learned, learning.skipped), (1, 1));
}
