use ownership_router::{
    Commit, Disk, Export, ExportFormat, Learning, Memory, Options, Router, Scoring, Store, Ticket,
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
    let file = "\u{feff}{\"text\":\"a\",\"owner\":7,\"id\":1}\r\n\r\noops\r\n{\"Text\":\"b\",\"Owner\":\"x\"}\r\n{\"text\":\"c\"}";
    let (tickets, warnings) = Ticket::parse_lines("t.jsonl", file).unwrap();
    assert_eq!(tickets, [Ticket::new("a", "7"), Ticket::new("b", "x")]);
    assert_eq!(warnings.iter().map(|warning| warning.line.unwrap()).collect::<Vec<_>>(), [3, 5]);
    let list = "[\n  {\"text\": \"a\", \"owner\": \"x\"}\n]";
    assert_eq!(Ticket::parse_lines("t.json", list).unwrap().0, [Ticket::new("a", "x")]);
    let error = Ticket::parse_lines("t.csv", "text,owner\na,x\n").unwrap_err();
    assert!(error.to_string().starts_with("t.csv holds no ticket"), "{error}");
}

#[test]
fn a_subject_loses_its_prefix_and_chores_are_dropped() {
    for (subject, text) in [
        ("fix(damper)!: close it fully (#12)", Some("damper close it fully")),
        ("Feat: log the heat", Some("log the heat")),
        ("Note: release the door", Some("Note: release the door")),
        ("Release valve sticks", Some("Release valve sticks")),
        ("chore(deps): update clay", None),
        ("Bump clay from 1 to 2", None),
        ("Merge branch 'main'", None),
        ("v1.2.0", None),
        ("Release v1.2.0", None),
    ] {
        assert_eq!(Ticket::from_subject(subject, "a").map(|ticket| ticket.text).as_deref(), text);
    }
}

#[test]
fn a_monorepo_commit_belongs_to_the_one_repo_that_it_changed() {
    let router =
        router(json!([{"name": "a", "path": "./pk/a"}, {"name": "ab", "path": "./pk/ab"}]));
    let tickets = router.tickets_from_commits([
        Commit::new("one", ["pk/ab/src/x.rs", "Cargo.lock"]),
        Commit::new("both", ["pk/a/x.rs", "pk/ab/x.rs"]),
        Commit::new("mostly elsewhere", ["pk/a/x.rs", "ci/a", "ci/b"]),
        Commit::new("nothing", [""; 0]),
    ]);
    assert_eq!(tickets, [Ticket::new("one", "ab")]);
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
