//! Which pages a question searches, and what it says of the others.

use vault_qa::{Memory, Options, Stage, Status, Vault};

use crate::support::{ask, load, studio};

#[test]
fn a_credential_is_in_no_passage_chunk_or_term_and_is_read_as_written() {
    let token = ["ghp_", "Zq8vLk2pXw7rTn4mYb6c"].concat();
    let body = ["MIIBVgIBADANBgkqhkiG9w0BAQEFAASC"; 3].join("\n");
    let [begin, end] = ["BEGIN", "END"].map(|edge| format!("-----{edge} PRIVATE KEY-----"));
    let page = format!("```\n{begin}\n{body}\n{end}\n```\n\nThe deploy token is {token}.\n");
    let vault = load(Memory::new().with("deploy.md", page));
    let answer = vault.ask("What is the deploy token?").unwrap();
    assert_eq!(answer.passages[0].lines[1], 9);
    let found = vault.search("private key token").unwrap();
    let shown = format!("{answer:?} {found} {:?}", vault.corpus().chunks("deploy.md"));
    assert!(shown.contains("[redacted]") && !shown.contains(&token) && !shown.contains("MIIB"));
    assert!(vault.ask(&token).unwrap().needs[0].contains("no page mentions"));
    assert!(vault.read("deploy.md", 9..=9).unwrap().text.contains(&token));
}

#[test]
fn a_page_in_another_encoding_counts_as_unsearched() {
    let cp1251 = b"\xcf\xe5\xf7\xfc \xee\xf1\xf2\xfb\xe2\xe0\xe5\xf2 14 \xf7\xe0\xf1\xee\xe2";
    let files = Memory::new().with("kiln.md", cp1251).with("wheel.md", "It turns.");
    let answer = load(files).ask("Сколько остывает печь?").unwrap();
    assert!(answer.needs[0].contains("that were searched lack"), "{answer}");
    assert!(answer.needs[1].contains("kiln.md"), "{answer}");
    assert!(answer.all_warnings()[0].message.contains("UTF-8"));
}

#[test]
fn a_vault_searches_the_whole_project() {
    let files = Memory::new().with("wheel.md", "# Wheel\n\nThe wheel turns at 240 rpm.");
    vault_qa::Init::run(&files, jiff::civil::date(2026, 3, 2)).unwrap();
    assert_eq!(load(files).ask("How fast does the wheel turn?").unwrap().citations, ["wheel.md"]);
}

#[test]
fn rfcs_are_specs() {
    let files =
        studio().with("rfcs/RFC-0001-lids/rfc.md", "# Lids\n\nA teapot lid SHALL not rattle.");
    assert_eq!(load(files).ask("May a teapot lid rattle?").unwrap().reads[0].stage, Stage::Spec);
}

#[test]
fn research_is_quoted_only_with_a_mark() {
    let answer = ask(
        &[("wiki/research/ash.md", "Warning: wood ash melts at cone 9.")],
        "When does wood ash melt?",
    );
    assert!(answer.text.ends_with("That page is unverified research."), "{answer}");
    assert!(
        answer.passages[0].to_string().contains("[unverified research]")
            && answer.insights.is_empty()
    );
}

#[test]
fn lines_of_a_retired_page_are_marked() {
    let excerpt =
        load(Memory::new().with("archive/a.md", "Old.")).read("archive/a.md", ..).unwrap();
    assert_eq!(excerpt.to_string(), "archive/a.md:1-1 (of 1 lines) [archived]\nOld.");
}

#[test]
fn a_retired_page_gives_way_and_is_marked() {
    const NEW: &str = "adr/0009-postgres.md";
    for (path, old, new, mark) in [
        (
            "adr/0003-queue.md",
            "---\nstatus: superseded\nsuperseded_by: 0009-postgres.md\n---\n",
            "",
            "superseded by 0009-postgres.md",
        ),
        ("adr/0003-queue.md", "## Status\n\nSuperseded by ADR-9\n\n", "", "superseded by ADR-9"),
        (
            "adr/0003-queue.md",
            "",
            "---\nsupersedes: 0003-queue.md\n---\n",
            "superseded by adr/0009-postgres.md",
        ),
        ("adr/0003-queue.md", "---\ndeprecated: true\n---\n", "", "deprecated"),
        ("archive/queue.md", "", "", "archived"),
    ] {
        let old = format!("{old}# Job queue\n\nThe job queue uses Redis.");
        let new = format!("{new}# Move jobs to Postgres\n\nWe keep the job queue in Postgres.");
        let files = [(path, &*old), (NEW, &*new)];
        let answer = ask(&files, "What does the job queue use?");
        assert_eq!(answer.citations, [NEW], "{old}");

        let answer = ask(&files, "Is Redis used for the queue?");
        let shown: Vec<_> = answer.passages.iter().filter(|passage| passage.path == path).collect();
        assert!(
            !shown.is_empty() && shown.iter().all(|passage| passage.mark.as_deref() == Some(mark)),
            "{answer:?}"
        );
        assert!(answer.status != Status::Answered || answer.citations == [NEW], "{answer}");
    }
}

#[test]
fn the_year_of_a_deleted_decision_is_not_the_number_of_another() {
    let files = [
        ("adr/2025-01-10-kiln.md", "# Kiln\n\nThe kiln burns propane."),
        ("adr/2026-02-03-queue.md", "---\nsupersedes: 2025-06-01-redis.md\n---\nUse Postgres."),
    ];
    assert_eq!(ask(&files, "What does the kiln burn?").passages[0].mark, None);
}

#[test]
fn an_old_version_answers_only_when_it_is_named() {
    let files = [
        ("docs/limits.md", "# Limits\n\nThe upload limit is 50 MB."),
        ("versioned_docs/version-1.0/limits.md", "# Limits\n\nThe upload limit is 10 MB."),
        ("versioned_docs/version-2.0/limits.md", "# Limits\n\nThe upload limit is 50 MB."),
    ];
    let answer = ask(&files, "What is the upload limit?");
    assert_eq!((answer.status, answer.leads), (Status::Answered, vec![files[0].0.to_owned()]));
    assert_eq!(ask(&files, "What is the upload limit in version 1.0?").leads, [files[1].0]);
}

#[test]
fn a_translation_answers_only_in_its_language() {
    let files = [
        ("en/Sync.md", "# Sync\n\nSync keeps a vault for 30 days."),
        ("de/Abgleich.md", "# Sync\n\nSync behält einen Vault 30 Tage."),
        ("ja/同期.md", "# Sync\n\nSync は保管庫を30日間保存します。"),
        ("sv/Synk.md", "# Sync\n\nSync keeps a vault for 30 days. Valvet sparas i en månad."),
    ];
    for (question, page) in [
        ("How long does Sync keep a vault?", 0),
        ("Was ist ein Sync?", 1),
        ("保管庫を何日間保存しますか？", 2),
        ("Hur länge sparas valvet?", 3),
    ] {
        assert_eq!(ask(&files, question).leads, [files[page].0], "{question}");
    }
}

#[test]
fn what_was_not_searched_is_named_and_not_denied() {
    let conflict = "<<<<<<< a\nThe kiln cools.\n=======\nIt does not.\n>>>>>>> b\n";
    for (path, text) in
        [("kiln.md", conflict), ("kiln.pdf", "%PDF"), ("v1/wheel.md", "The kiln cools.")]
    {
        let files = Memory::new().with("v2/wheel.md", "The wheel turns.").with(path, text);
        for preload in [true, false] {
            let vault = Vault::load(files.clone(), &Options::new().preload(preload)).unwrap();
            for vault in [vault.refresh().unwrap(), vault] {
                let needs = vault.ask("How long does the kiln cool?").unwrap().needs.join("\n");
                assert!(needs.contains(path) && !needs.contains("no page mentions"), "{needs}");
                let answered = vault.ask("What turns?").unwrap();
                let named = answered.all_warnings().iter().filter(|warning| warning.path == path);
                assert_eq!(named.count(), usize::from(text == conflict));
            }
        }
    }
}

#[test]
fn a_plain_folder_is_not_asked_for_the_files_of_a_vault() {
    let codes = |path: &str| {
        let findings =
            load(Memory::new().with(path, "Text.")).findings(jiff::Timestamp::UNIX_EPOCH);
        Vec::from_iter(findings.unwrap().iter().map(|finding| finding.code))
    };
    assert_eq!((codes("a.md"), codes("wiki/hot.md")), (vec![], vec!["missing-file"; 2]));
}

#[test]
fn an_excluded_file_of_the_vault_is_not_missing() {
    let vault =
        Vault::load(crate::support::studio(), &Options::new().exclude(["memory/"])).unwrap();
    assert_eq!(vault.findings(jiff::Timestamp::UNIX_EPOCH).unwrap(), []);
}

#[test]
fn a_changelog_gives_way_unless_a_change_is_asked_about() {
    let log = "# Changes\n\n## 1.2.0\n\n- Added a cooling timeout for the kiln.";
    for name in ["CHANGELOG.md", "docs/release-notes/1.md", "HISTORY.md"] {
        let files = [(name, log), ("docs/use.md", "# Use\n\nCooling has a timeout, in any kiln.")];
        assert_eq!(ask(&files, "Is there a cooling timeout for the kiln?").leads[0], "docs/use.md");
        for question in ["When was a cooling timeout added?", "What about cooling in 1.2?"] {
            assert_eq!(ask(&files, question).leads[0], name, "{question}");
        }
    }
}

#[test]
fn a_page_that_only_an_old_version_has_gives_way_unless_that_is_named() {
    let old = "site/versioned_docs/version-9.x/vents.md";
    let files = [
        ("site/docs/intro.md", "Welcome."),
        ("site/versioned_docs/version-9.x/intro.md", "Welcome."),
        ("site/docs/client/air.md", "To disable venting on the kiln, set `allowVents`."),
        (old, "To disable venting on the kiln, set `vents`."),
    ];
    assert_eq!(ask(&files, "How do I disable venting on the kiln?").leads[0], files[2].0);
    assert_eq!(ask(&files, "How do I disable venting on the kiln in v9?").leads[0], old);
}

#[test]
fn pages_for_contributors_are_searched_but_not_templates() {
    let files = [
        (".github/CONTRIBUTING.md", "Every commit needs a signoff."),
        (".github/ISSUE_TEMPLATE/bug.md", "Does the commit need a signoff?"),
        ("README.md", "It fires pots."),
    ];
    let answer = ask(&files, "Do commits need a signoff?");
    assert_eq!((answer.status, answer.leads), (Status::Answered, vec![files[0].0.to_owned()]));
}
