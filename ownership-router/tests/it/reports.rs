//! Routing bug reports by the source.

use ownership_router::{
    Basis, Cache, Disk, EvidenceKind, FileReason, Hint, Memory, Options, ReadOptions, Router,
    Routing, Scan, Scoring, Signal, Source, SourceEvidence, Verdict,
};
use proptest::prelude::*;

use crate::support::{names, now, seeded};

const SHOP: [(&str, &str); 5] = [
    ("cart/README.md", "# Cart\n\nHolds items."),
    ("checkout/README.md", "# Checkout\n\nPlaces the order."),
    (
        "checkout/main.go",
        "package main\nfunc sendToPostProcessor() { panic(\"order queue is closed\") }",
    ),
    ("payment/README.md", "# Payment\n\nCharges cards."),
    ("currency/app.py", "import os; v = os.environ[\"VERSION\"]"),
];

fn scanned(files: &[(&str, &str)]) -> Memory {
    let memory = files.iter().fold(Memory::new(), |all, (path, text)| all.with(path, text));
    Scan::run(&memory, &Options::new(), now()).unwrap();
    memory
}

fn load(files: &Memory, source: SourceEvidence) -> Router {
    Router::load(files.clone(), &Options::new().source(source)).unwrap()
}

fn route(files: &Memory, text: &str) -> Routing {
    load(files, SourceEvidence::On).route(text, Scoring::Evidence).unwrap()
}

#[track_caller]
fn assert_first(routing: &Routing, name: &str) {
    assert_eq!(names(routing).first(), Some(&name), "{routing:#?}");
}

#[test]
fn template_text_is_no_evidence() {
    let files = scanned(&[
        ("billing/README.md", "# Billing\n\nMakes invoices and works out tax."),
        ("search/README.md", "# Search\n\nFinds pots by name."),
        ("gallery/README.md", "# Gallery\n\nShows photos and thumbnails."),
    ]);
    let plain = route(&files, "Thumbnails are blurry");
    assert_eq!(plain.owner().unwrap().name, "gallery");
    for template in [
        "<!-- For invoices and tax, write to the billing service instead. -->",
        "- [ ] billing\r\n* [ ] search",
    ] {
        assert_eq!(route(&files, &format!("Thumbnails are blurry\n{template}")), plain);
    }
}

#[test]
fn the_failing_frame_of_our_own_code_comes_first() {
    let files = scanned(&[
        ("billing/README.md", "# Billing\n\nMakes invoices."),
        ("billing/billing/tax.py", "def rate(x): return 1/x"),
        ("jobs/README.md", "# Jobs\n\nRuns background tasks in a worker, with retry."),
        ("jobs/jobs/worker.py", "def run(): pass"),
        ("jobs/jobs/decoder.py", "def decode(): pass"),
        ("gallery/README.md", "# Gallery\n\nShows photos."),
    ]);
    let trace = r#"Traceback (most recent call last):
  File "/srv/jobs/jobs/worker.py", line 12, in run
    return task()
  File "/srv/jobs/jobs/retry.py", line 30, in wrapper
    return fn()
  File "/srv/billing/billing/tax.py", line 1, in rate
    return 1/x
  File "/usr/lib/python3.12/json/decoder.py", line 9, in loads
ZeroDivisionError: division by zero"#;
    let routing = route(&files, trace);
    assert_first(&routing, "billing");
    assert_eq!(routing.files[0].to_string(), "billing/billing/tax.py:1: the failing frame");
    assert_first(
        &load(&files, SourceEvidence::Off).route(trace, Scoring::Evidence).unwrap(),
        "billing",
    );
}

#[test]
fn a_frame_is_found_from_a_container_a_package_or_compiled_code() {
    let files = scanned(&[
        ("kiln/src/main/java/shop/kiln/Thread.java", "class Thread {}"),
        ("glaze/src/main/java/shop/glaze/Mixer.java", "class Mixer {}"),
        ("web/src/routes/index.ts", "export const routes = []"),
        ("admin/src/pages/index.ts", "export const pages = []"),
    ]);
    for (trace, file, line) in [
        (
            "at java.lang.Thread.sleep(Thread.java:5)\n at shop.glaze.Mixer.mix(Mixer.java:8)",
            "Mixer.java",
            Some(8),
        ),
        (
            "at f (/app/node_modules/x/pages/index.js:1:1)\n at g (/app/dist/routes/index.js:7:2)",
            "routes/index.ts",
            None,
        ),
    ] {
        let first = &route(&files, &format!("It crashed\n{trace}")).files[0];
        assert!(first.path.ends_with(file), "{first:?}");
        assert_eq!((first.reason, first.line), (FileReason::Frame, line));
    }
}

#[test]
fn an_identifier_or_a_message_finds_its_file() {
    let files = scanned(&SHOP);
    for (text, reason) in [
        ("nil pointer in sendToPostProcessor", FileReason::Identifier),
        ("order queue is closed", FileReason::Quote),
    ] {
        let routing = route(&files, text);
        assert_eq!(routing.owner().map(|owner| &*owner.name), Some("checkout"), "{routing:#?}");
        let file = &routing.files[0];
        assert_eq!(
            (&*file.path, &*file.repo, file.line, file.reason),
            ("checkout/main.go", "checkout", Some(2), reason)
        );
    }
}

#[test]
fn everyday_words_are_not_names_or_variables() {
    let files = scanned(&SHOP);
    assert_first(&route(&files, "cart crashes in version 2"), "cart");
    assert_first(&route(&files, "paymentservice OOMKilled"), "payment");
    let both = route(&files, "Add a retry when checkout calls the payment service");
    let is_open = both.verdict == Verdict::Ambiguous && names(&both)[..2].contains(&"checkout");
    assert!(names(&both)[0] == "checkout" || is_open, "{both:#?}");
    for text in ["git checkout main and pull", "what version of go are we on?", "yes, go ahead"] {
        assert!(!route(&files, text).files.iter().any(|file| file.is_exact()), "{text}");
    }
    assert_ne!(route(&files, "what version of go are we on?").verdict, Verdict::Owner);
    assert_eq!(route(&files, "Suggest a wine to go with grilled salmon").verdict, Verdict::None);
}

#[test]
fn a_class_beats_the_shorter_name_of_a_sibling() {
    let files = scanned(&[
        ("queue/README.md", "# Queue\n\nThe message queue."),
        ("queue/broker.py", "class Broker: pass"),
        ("queue-client/README.md", "# Queue client\n\nTalks to the queue."),
        ("queue-client/consumer.py", "class PollingConsumer: pass"),
    ]);
    assert_first(&route(&files, "PollingConsumer drops queue messages"), "queue-client");
}

#[test]
fn a_file_that_is_named_exists_and_refresh_sees_new_ones() {
    let files = scanned(&SHOP);
    let router = load(&files, SourceEvidence::On);
    let paths = |router: &Router| {
        let files = router.route("sendToPostProcessor", Scoring::Evidence).unwrap().files;
        files.into_iter().map(|file| file.path).collect::<Vec<_>>()
    };
    assert_eq!(paths(&router), ["checkout/main.go"]);
    files.remove("checkout/main.go");
    files.insert("checkout/post.go", SHOP[2].1);
    assert_eq!(paths(&router), [""; 0]);
    assert_eq!(paths(&router.refresh().unwrap()), ["checkout/post.go"]);
}

#[test]
fn the_index_is_only_a_cache() {
    let (dir, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (path, text) in SHOP.map(|(path, text)| (dir.path().join(path), text)) {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let disk = Disk::open(dir.path()).unwrap();
    let options = |source| {
        Options::new().read(ReadOptions::new().cache(Cache::new(cache.path()))).source(source)
    };
    let route = |source| {
        Router::load(disk.clone(), &options(source))
            .unwrap()
            .route_default("sendToPostProcessor")
            .unwrap()
    };
    let unready = Router::load(disk.clone(), &options(SourceEvidence::IfIndexed));
    assert!(matches!(unready, Err(ownership_router::Error::NoRegistry)));

    route(SourceEvidence::On);
    assert!(Scan::run(&disk, &options(SourceEvidence::On), now()).unwrap().warnings().is_empty());
    let indexed = route(SourceEvidence::IfIndexed);
    assert_eq!((indexed.basis, indexed.files.len()), (Basis::Source, 1));
    assert_eq!(route(SourceEvidence::Off).basis, Basis::Profiles);

    std::fs::remove_dir_all(cache.path()).unwrap();
    assert_eq!(route(SourceEvidence::On), indexed);
    for repo in disk.list("").unwrap().iter().filter(|entry| !entry.name.starts_with('.')) {
        std::fs::remove_dir_all(dir.path().join(&repo.name)).unwrap();
    }
    assert_eq!(route(SourceEvidence::On).basis, Basis::Profiles);
}

#[test]
fn a_repo_that_is_not_cloned_still_wins_on_its_profile() {
    let readme = ("kiln/README.md", "# Kiln\n\nSchedules firings and reads the thermocouple.");
    let files = scanned(&[
        readme,
        ("kiln/.git/HEAD", ""),
        ("shop/cart.py", "# reads the cart"),
        ("glaze/mix.py", "def mix(): pass"),
    ]);
    files.remove(readme.0);
    files.remove("kiln/.git/HEAD");
    assert_first(&route(&files, "the thermocouple reads low during firings"), "kiln");
}

#[test]
fn a_host_adds_its_own_evidence() {
    #[derive(Debug)]
    struct Alerts;
    impl Signal for Alerts {
        fn hints(&self, _: &str) -> Vec<Hint> {
            vec![Hint::new("Cart", f64::INFINITY, "it is paging"), Hint::new("nobody", 1.0, "")]
        }
    }
    let router = Router::load(scanned(&SHOP), &Options::new().signal(Alerts)).unwrap();
    let routing = router.route_default("cards are charged twice").unwrap();
    let evidence = &routing.owner().unwrap().evidence[0];
    assert_eq!((evidence.kind, &*evidence.to_string()), (EvidenceKind::Host, "it is paging"));
    assert_eq!(routing.warnings()[0].code, "bad-hint");
}

#[test]
fn any_text_gives_probabilities() {
    let router = load(&scanned(&SHOP), SourceEvidence::On);
    let pieces = r#"(at |File |Caused by: |Traceback |"|, line |main\.go|a\.B\.c\(|[:()/\\.#]|7|<!--|-->|https://|窯|é|cart|\r|\n| ){0,90}"#;
    let check = |text: String| {
        let routing = router.route(&text, Scoring::Evidence).unwrap();
        prop_assert!(
            routing.candidates.iter().all(|candidate| (0.0..=1.0).contains(&candidate.score))
        );
        Ok(())
    };
    proptest::test_runner::TestRunner::new(seeded(300)).run(&pieces, check).unwrap();
}

#[test]
fn a_verdict_of_none_hides_no_good_file() {
    let files = scanned(&[
        ("services/kiln/package.json", "{}"),
        ("services/till/package.json", "{}"),
        ("scripts/release.sh", "publish_nightly_tarball() { true; }"),
    ]);
    let routing = route(&files, "publish_nightly_tarball hangs");
    let file = &routing.files[0];
    assert_eq!(
        (routing.verdict, &*file.path, &*file.repo),
        (Verdict::None, "scripts/release.sh", "")
    );
}
