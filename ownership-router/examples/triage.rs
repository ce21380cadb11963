//! The whole crate in one sitting: scan a workspace, route reports, learn, and follow an edit.
//!
//! `cargo run -p ownership-router --example triage`

use ownership_router::{
    Basis, ExportFormat, FileReason, Hint, Learning, Memory, Options, Owners, Router, Scan,
    Scoring, Signal, Verdict,
};

const TAX: &str = r#"def tax_rate(country):
    if country not in RATES:
        raise ValueError(f"no tax rate is known for {country}")
    return RATES[country]
"#;

const REPORT: &str = r#"The nightly job dies
<!-- For photos, write to the gallery team. -->

Traceback (most recent call last):
  File "/srv/app/worker.py", line 2, in run
  File "/srv/app/invoices/tax.py", line 3, in tax_rate
ValueError: no tax rate is known for IS
"#;

/// Evidence that is in no file. A real one would ask a monitoring system.
#[derive(Debug)]
struct Alerts;

impl Signal for Alerts {
    fn hints(&self, text: &str) -> Vec<Hint> {
        let alert = Hint::new("gallery", 4.0, "its latency alert is firing");
        if text.contains("slow") { vec![alert] } else { Vec::new() }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A workspace is a folder of repos, or of a monorepo's packages. This one is in memory;
    // `Disk::open` gives the same for a real folder.
    let workspace = Memory::new()
        .with("CODEOWNERS", "/billing/ @finance\n/gallery/ @media\n/jobs/ @platform\n")
        .with("billing/README.md", "# Billing\n\nMakes invoices and works out tax.")
        .with("billing/invoices/tax.py", TAX)
        .with("gallery/README.md", "# Gallery\n\nShows photos and thumbnails.")
        .with("gallery/resize.js", "export function makeThumbnail(photo) {}")
        .with("jobs/README.md", "# Jobs\n\nRuns background tasks.")
        .with("jobs/worker.py", "def run(task):\n    task()\n");

    // One set of options serves every call. The index of the source is held in memory here; give
    // `ReadOptions::cache` to keep it.
    let options = Options::new().signal(Alerts);

    // Routing needs no scan. One writes the registry under `.repo-orchestrator/`, for a team to edit
    // and commit. The library reads no clock, so it is handed the time. `Scan::plan` is the dry run.
    let now = "2026-03-02T09:00:00Z".parse()?;
    Scan::run(&workspace, &options, now)?;

    // A router is a snapshot. It is cheap to clone, and threads can share it.
    let router = Router::load(workspace.clone(), &options)?;

    // Route a whole report. The template's comment is dropped, and the failing frame is matched to
    // our file though its path is a container's.
    let routing = router.route_default(REPORT)?;
    let owner = routing.owner().ok_or("no clear owner")?;
    assert_eq!((&*owner.name, routing.basis), ("billing", Basis::Source));
    assert_eq!((routing.files[0].reason, routing.files[0].line), (FileReason::Frame, Some(3)));
    println!("{owner}\n  {}", routing.files[0]);

    // Act on the verdict, not on the first candidate. `Ambiguous` leaves the choice to a person,
    // and text about nothing here gets no guess.
    assert_eq!(router.route_default("a recipe for banana bread")?.verdict, Verdict::None);

    // Your own evidence is weighed with the rest, and shown with it.
    println!("{}", router.route_default("everything is slow")?.candidates[0]);

    // Users say things in words that no file has. Past tickets teach those.
    let csv = "Summary,Component/s\nPictures look blurry,Media\nVAT is rounded twice,billing\n";
    let format = ExportFormat::new().label("Media", "gallery");
    let export = router.read_tickets("jira.csv", csv, &format)?;
    print!("{}", Learning::run(&workspace, &export.tickets, &options)?);

    // The snapshot has not changed. `refresh` gives a new one, and rereads only what did.
    assert_eq!(router.route_default("blurry pictures")?.verdict, Verdict::None);
    let router = router.refresh()?;
    assert_eq!(router.route_default("blurry pictures")?.candidates[0].name, "gallery");

    // An answer adds what the owner's own files say, and whether its entry is out of date.
    print!("{}", router.answer("makeThumbnail crops faces", Scoring::Evidence, now)?);

    // The owners of a path need no ranking, and no registry either.
    println!("{}", Owners::load(workspace, &options)?.of("billing/invoices/tax.py")?);

    // A bad file costs a warning, not the result. A health check gives findings with remedies.
    router.warnings().iter().for_each(|warning| println!("warning: {warning}"));
    router.findings(now)?.iter().for_each(|finding| println!("{finding}"));
    Ok(())
}
