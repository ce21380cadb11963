use vault_qa::{
    Error, Extractive, FileError, Inquiry, Memory, Options, QuestionNotes, Vault, Verdict,
};

use crate::support::*;

/// The body of a note after `A.` has been written as its answer.
fn body_after(body: &str) -> String {
    let project = Project::with(format!("{PENDING}{body}"));
    project.submit(answered("A.")).unwrap();
    project.text(NOTE).splitn(3, "---\n").last().unwrap().replace(SOURCE, "- S")
}

#[test]
fn a_note_is_answered_on_disk_and_reported() {
    let root = tempfile::tempdir().unwrap();
    for (path, bytes) in Project::with(ASKED).all() {
        std::fs::create_dir_all(root.path().join(&path).parent().unwrap()).unwrap();
        std::fs::write(root.path().join(path), bytes).unwrap();
    }
    let notes = QuestionNotes::open(&root).unwrap();
    let report = notes.answer("cooling.md", &mut Extractive::new(), TODAY).unwrap();
    assert_eq!(
        report.to_string(),
        "## Question Answered\n\n**File**: wiki/questions/cooling.md\n**Status**: answered\n**Sources consulted**: 1 file\n**Writeback**: link in wiki/index.md\n"
    );
    let text = std::fs::read_to_string(root.path().join(NOTE)).unwrap();
    assert!(
        text.contains("14 hours") && text.contains("## Sources\n\n- `wiki/kiln.md` — "),
        "{text}"
    );
    let again = notes.answer(NOTE, &mut Extractive::new(), TODAY).unwrap_err();
    assert_eq!(again.to_string(), "Question already answered (status: answered)");
}

#[test]
fn the_first_release_wrote_this_and_it_still_reads() {
    let frozen = include_str!("../fixtures/v1/question.md");
    let project = Project::with(ASKED);
    project.submit(answered("For 14 hours.")).unwrap();
    assert_eq!(project.text(NOTE), frozen);
    let note = Project::with(frozen).notes().read(NOTE).unwrap();
    assert_eq!(
        (note.status(), note.question().text()),
        (Some("answered"), "How long does the kiln cool?")
    );
}

#[test]
fn the_question_its_tags_and_context_are_read() {
    let read = |text: &str| Project::with(text).notes().read(NOTE).unwrap();
    let note = read(
        "---\nStatus: Pending\ntags: kiln, glaze\n---\n# T\n## question:\n<!-- ask -->\nWhy? <!-- x -->\n\nAnd how?\n### Answer\nformat\n## Context\nCone 6.\n\n<Optional: more context>\n## Answer\n",
    );
    assert!(note.is_pending());
    assert_eq!(note.question().text(), "Why?\n\nAnd how?\n\n### Answer\n\nformat");
    assert_eq!(
        (note.question().tags().join("|").as_str(), note.question().context()),
        ("kiln|glaze", "Cone 6.")
    );

    for (text, title, question) in [
        ("# Why?\nIt cracked.\n## Answer", "Why?", "Why?"),
        ("# Why?\n## Question\n%% later %%\n", "Why?", "Why?"),
        ("## Question\nWhy?\nHow?", "Why?", "Why?\nHow?"),
        ("---\ntitle: Why?\n---\n", "Why?", "Why?"),
        ("```\n## Question\nno\n```", "cooling", "cooling"),
    ] {
        let note = read(text);
        assert_eq!((note.title(), note.question().text()), (title, question), "{text}");
    }
}

#[test]
fn only_status_and_answered_change_in_the_frontmatter() {
    let fields = "---\ncreated: 2031-02-03\nby: \"[[Potter]]\"\nstatus: pending  # mine\n";
    let project = Project::with(format!("{fields}---\n# Why?\n"));
    project.submit(answered("A.")).unwrap();
    let expected = fields.replace("pending", "answered") + "answered: 2026-03-02\n---\n# Why?\n";
    assert!(project.text(NOTE).starts_with(&expected));
}

#[test]
fn a_bom_and_crlf_stay() {
    let [plain, windows] = [ASKED.to_owned(), format!("\u{feff}{}", ASKED.replace('\n', "\r\n"))]
        .map(|note| {
            let project = Project::with(note);
            project.submit(answered("One.\n\nTwo.\r\nThree.")).unwrap();
            project.text(NOTE)
        });
    assert_eq!(windows, format!("\u{feff}{}", plain.replace('\n', "\r\n")));
}

#[test]
fn sections_are_filled_or_made_and_what_they_held_stays() {
    for (before, after) in [
        ("# T", "# T\n\n## Answer\n\nA.\n\n## Sources\n\n- S\n"),
        ("## Answer\n## Sources", "## Answer\n\nA.\n\n## Sources\n\n- S\n"),
        (
            "## Question\nQ\n## Mine\nm\n",
            "## Question\nQ\n\n## Answer\n\nA.\n\n## Sources\n\n- S\n\n## Mine\nm\n",
        ),
        ("# T\n\n## Sources\n- mine\n", "# T\n\n## Answer\n\nA.\n\n## Sources\n- mine\n- S\n"),
        (
            "## Answer\n<!-- leave empty -->\n\n## Sources\n\n<Filled by AI>\n",
            "## Answer\n<!-- leave empty -->\n\nA.\n\n## Sources\n\n- S\n",
        ),
        (
            "### Answer\nMy guess.\n\n---\n### Sources\n",
            "### Answer\nMy guess.\n\nAdded on 2026-03-02:\n\nA.\n\n---\n### Sources\n\n- S\n",
        ),
    ] {
        assert_eq!(body_after(before), after, "{before:?}");
    }
}

#[test]
fn an_answer_stays_inside_its_section() {
    for answer in
        ["a\n## Answer\nb\n## Sources\nc", "```rust\nopen", "<!-- open", "a\n---", "%% open"]
    {
        let project = Project::with(format!("{ASKED}\n## Later %%\n"));
        project.submit(answered(answer)).unwrap();
        assert_eq!(
            headings(&project.text(NOTE))[2..],
            ["Answer", "Sources", "Later %%"],
            "{answer}"
        );
    }
    let project = Project::with(ASKED);
    project.submit(answered("costs $1, ${x} or $&\u{1b}")).unwrap();
    assert!(project.text(NOTE).contains("\n\ncosts $1, ${x} or $&\u{fffd}\n\n"));
}

#[test]
fn no_answer_gives_a_partial_one_and_needs() {
    let project = Project::with(ASKED);
    let verdict =
        Verdict::stop("Only the firing is described.").need("# The `src/kiln/` code\nitself");
    assert!(project.submit(verdict.insight(contract())).unwrap().writeback.is_empty());
    let text = project.text(NOTE);
    assert!(text.starts_with("---\nstatus: needs-deep-session\n---\n"));
    let end = "described.\n\n## Sources\n\n- No file matched the question\n\n## Needs\n\n- \\# The `src/kiln/` code itself\n";
    assert!(text.ends_with(end), "{text}");
}

#[test]
fn answering_a_note_again_doubles_nothing() {
    let project = Project::with(ASKED);
    project.submit(with_pitfall("Do not peek").insight(contract())).unwrap();
    let once = project.all();
    project.files.insert(NOTE, project.text(NOTE).replace("status: answered", "status: pending"));
    project.submit(with_pitfall("do not peek.").insight(contract())).unwrap();
    assert_eq!(project.all(), once);
}

#[test]
fn an_edit_after_the_reading_is_a_conflict_and_survives() {
    let project = Project::with(ASKED);
    let (edited, notes) = (ASKED.replace("kiln", "glaze"), project.notes());
    let revision = notes.read(NOTE).unwrap().revision();
    let mut judge = |_: &Inquiry| {
        project.files.insert(NOTE, &edited);
        Ok(with_pitfall("Do not peek"))
    };
    let error = notes.answer(NOTE, &mut judge, TODAY).unwrap_err();
    assert!(matches!(error, Error::File(FileError::Conflict { .. })), "{error}");
    assert_eq!(project.all(), Project::with(&edited).all());
    assert_ne!(notes.read(NOTE).unwrap().revision(), revision);
    assert_eq!(Project::with(ASKED).notes().read(NOTE).unwrap().revision(), revision);
}

#[test]
fn a_host_cites_real_files_that_are_not_questions() {
    let project = Project::with(ASKED).and("src/kiln.rs", "");
    for cited in ["wiki/none.md", "../kiln.md", NOTE] {
        assert!(project.refuse(Verdict::answered("A.").cite(cited)).contains("cite a file"));
    }
    assert!(project.refuse(Verdict::answered("A.")).contains("at least one citation"));
    let report = project.submit(answered("A.").cite("[[kiln]]").cite("./src/kiln.rs")).unwrap();
    assert_eq!(report.answer.citations, [KILN, "src/kiln.rs"]);
}

#[test]
fn a_note_that_cannot_be_written_safely_is_left_alone() {
    for (note, message) in [
        ("# Why?", "has no status"),
        ("---\nstatus: pending\n---\n  ```", "never closed"),
        ("---\nstatus: pending\n---\n## Question\n```\nopen\n## Answer\n", "never closed"),
        ("---\nstatus: pending\n---\n## Answer\n<!-- open\n", "never closed"),
        ("---\nstatus: pending\n---\n<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n", "conflict markers"),
    ] {
        let error = Project::with(note).refuse(with_pitfall("Do not peek"));
        assert!(error.contains(message), "{error}");
    }
    let notes = Project::with(ASKED).notes();
    for path in [KILN, "wiki/questions/_index.md", "wiki/questions/../kiln.md", "none.md"] {
        assert!(matches!(notes.read(path), Err(Error::NoSuchQuestion { .. })), "{path}");
    }
}

#[test]
fn init_creates_what_is_missing_and_overwrites_nothing() {
    let files = Memory::new().with(INDEX, "mine").with(NOTE, ASKED);
    let notes =
        QuestionNotes::new(&Vault::load(files.clone(), &Options::new()).unwrap(), files.clone());
    assert_eq!(notes.pending().unwrap_err().remedy(), Some(vault_qa::remedy::INIT));
    assert_eq!(vault_qa::Init::run(&files, TODAY).unwrap().created.len(), 5);
    assert!(vault_qa::Init::run(&files, TODAY).unwrap().created.is_empty());
    assert_eq!(files.get(INDEX).unwrap(), b"mine");
    assert_eq!(notes.pending().unwrap().questions.len(), 1);
}

#[test]
fn an_untitled_note_asks_what_it_says_or_else_its_name() {
    let asked = |body: &str| {
        let note = Project::with(format!("{PENDING}{body}")).notes().read(NOTE).unwrap();
        note.question().text().to_owned()
    };
    assert_eq!(asked("How long does the kiln cool?\n"), "How long does the kiln cool?");
    assert_eq!(asked("A customer asked.\n"), "cooling");
}

#[test]
fn a_later_answer_takes_back_what_an_earlier_run_lacked() {
    let earlier = format!("{ASKED}\n- No file matched the question\n\n## Needs\n\n- A page\n");
    let project = Project::with(earlier);
    project.submit(answered("A.")).unwrap();
    let end = format!(
        "## Sources\n\n{SOURCE}\n\n## Needs\n\n- A page\n- Nothing more: answered on 2026-03-02\n"
    );
    assert!(project.text(NOTE).ends_with(&end), "{}", project.text(NOTE));
}
