//! No credential is copied from a page into a note or a write-back.

use vault_qa::{Extractive, Insight, Memory, Options, QuestionNotes, Vault, Verdict};

#[test]
fn a_credential_stays_in_the_page_that_has_it() {
    let today = jiff::civil::date(2026, 3, 2);
    let secret = ["Zq8v", "Lk2p", "Xw7r"].concat();
    let address = format!("postgres://admin:{secret}@db");
    let pending = "---\nstatus: pending\n---\n# Where is the kiln log stored?";
    let files = Memory::new()
        .with("wiki/log.md", format!("Warning: the kiln log is stored at {address} only."))
        .with("wiki/questions/a.md", pending)
        .with("wiki/questions/b.md", pending);
    vault_qa::Init::run(&files, today).unwrap();
    let notes = QuestionNotes::new(&Vault::load(files.clone(), &Options::new()).unwrap(), files);

    let quoted = notes.answer("a.md", &mut Extractive::new().threshold(0.0), today).unwrap();
    let verdict = Verdict::answered(format!("Log in with {secret}."))
        .cite("wiki/log.md")
        .insight(Insight::contract("Log", format!("Use {address}"), "It is lost"));
    let written = notes.submit(&notes.read("b.md").unwrap(), verdict, today).unwrap();
    for report in [quoted, written] {
        let texts = report
            .changes()
            .into_iter()
            .map(|change| String::from_utf8_lossy(change.bytes().unwrap()));
        let texts: Vec<_> = texts.collect();
        assert!(texts.iter().all(|text| !text.contains(&secret)), "{texts:?}");
        assert_eq!(texts.iter().filter(|text| text.contains("redacted")).count(), 2, "{texts:?}");
        assert_eq!(report.warnings()[0].code, "credential-removed");
    }
}
