//! What is read, in what order, and when reading stops.

use vault_qa::{Budget, Leads, Memory, Options, Question, Stage, Status, Vault};

use crate::support::{BRIDGE, HOT, INDEX, Watched, load, paths_read, studio};

#[test]
fn each_stage_answers_in_one_read() {
    let vault = load(studio());
    for (question, path, stage, words) in [
        ("Where is the spare thermocouple?", BRIDGE, Stage::Bridge, "blue drawer"),
        ("When does the open studio weekend start?", HOT, Stage::Hot, "9 May"),
        ("How long does the kiln cool?", "wiki/kiln.md", Stage::Wiki, "14 hours"),
        ("When do we grease the wheel bearing?", "docs/wheel.md", Stage::Doc, "autumn"),
        ("What must a mug handle bear?", "specs/mugs.md", Stage::Spec, "5 kg"),
    ] {
        let answer = vault.ask(question).unwrap();
        assert_eq!(
            (answer.status, paths_read(&answer)),
            (Status::Answered, vec![path]),
            "{question}"
        );
        assert_eq!((answer.reads[0].stage, &answer.citations[..]), (stage, &[path.to_owned()][..]));
        assert!(answer.text.contains(words) && answer.text.contains("Quoted from [["), "{answer}");
        assert!(answer.needs.is_empty());
    }
}

#[test]
fn a_passing_mention_in_the_bridge_is_not_enough() {
    let files = studio();
    for mention in
        ["Discussed the celadon recipe.", "Celadon recipe day.", "[[celadon|Celadon recipe]]"]
    {
        files.insert(BRIDGE, format!("# Bridge\n\n- {mention}\n"));
        let answer = load(files.clone()).ask("What is the celadon recipe?").unwrap();
        assert_eq!(answer.status, Status::Answered, "{mention}");
        assert_eq!(answer.citations, ["wiki/glazes/celadon.md"], "{mention}");
    }
    files.insert(BRIDGE, "# Bridge\n\n- Discussed the shino slip thickness.\n");
    assert_eq!(
        load(files).ask("What is the shino slip thickness?").unwrap().status,
        Status::NeedsDeepSession
    );
}

fn everywhere(text: &str) -> Memory {
    let paths =
        [BRIDGE, HOT, INDEX, "wiki/a.md", "wiki/b.md", "wiki/c.md", "docs/d.md", "specs/e.md"];
    paths.into_iter().fold(Memory::new(), |files, path| files.with(path, text))
}

#[test]
fn the_chain_is_read_in_order_and_ends_after_five_reads_and_two_pages() {
    let mut inquiry = load(everywhere("Wedge the clay twice.")).inquire("wedge clay").unwrap();
    let paths: Vec<_> = inquiry.read_all().iter().map(|read| read.path.as_str()).collect();
    assert_eq!(paths, [BRIDGE, HOT, "wiki/a.md", "docs/d.md", "specs/e.md"]);
    assert!(inquiry.read_next().is_none());
}

#[test]
fn a_spec_takes_the_last_read_when_requirements_are_asked_for() {
    let mut inquiry =
        load(everywhere("Wedge the clay twice.")).inquire("Must we wedge clay?").unwrap();
    let reads = inquiry.read_all();
    assert_eq!((reads.len(), reads[4].stage), (5, Stage::Spec));
}

#[test]
fn a_wiki_page_comes_before_a_doc_that_is_as_good() {
    let text = "Wedge the clay twice.";
    let mut inquiry = load(studio().with("docs/a.md", text).with("wiki/z.md", text))
        .inquire("wedge clay")
        .unwrap();
    assert_eq!(
        inquiry.read_all().iter().map(|read| read.stage).collect::<Vec<_>>(),
        [Stage::Wiki, Stage::Doc]
    );
}

#[test]
fn without_a_lead_nothing_is_read_and_the_needs_name_the_missing_words() {
    let answer = load(studio()).ask("Who insures the van?").unwrap();
    assert_eq!(
        (answer.status, answer.tokens, answer.confidence),
        (Status::NeedsDeepSession, 0, 0.0)
    );
    assert!(
        answer.reads.is_empty() && answer.needs[0].contains("\"insures\", \"van\""),
        "{answer}"
    );
}

#[test]
fn a_page_on_the_topic_that_lacks_the_point_gives_a_partial_answer() {
    let answer = load(studio()).ask("What is the kiln's warranty number?").unwrap();
    assert_eq!(answer.status, Status::NeedsDeepSession);
    assert!(
        answer.text.contains("closest text") && answer.needs[0].contains("warranty"),
        "{answer}"
    );
}

#[test]
fn text_that_matches_only_the_context_is_quoted_only_for_a_question_that_names_nothing() {
    let vault = load(studio());
    let ask = |text| vault.ask(Question::new(text).with_context("About the propane")).unwrap().text;
    assert_eq!(ask("Who insures the van?"), "Nothing that was read answers this.");
    assert!(ask("How does it work?").contains("> It burns propane."));
}

#[test]
fn pages_that_disagree_are_not_answered_from_and_the_unread_ones_are_named() {
    let files = studio();
    for (name, cone) in [("a", 4), ("b", 6), ("c", 8)] {
        files.insert(format!("wiki/{name}.md"), format!("Bisque goes to cone {cone}."));
    }
    let answer = load(files).ask("Which cone for bisque?").unwrap();
    assert_eq!((answer.status, answer.reads.len()), (Status::NeedsDeepSession, 2));
    assert!(answer.needs.iter().any(|need| need.contains("wiki/c.md")), "{answer}");
}

#[test]
fn tags_context_and_the_index_guide_the_ranking() {
    let files = studio()
        .with("wiki/a.md", "# Porcelain\n\nDry it slowly.")
        .with("wiki/b.md", "# Stoneware\n\nDry it slowly.");
    let first = |question: Question| load(files.clone()).ask(question).unwrap().leads.remove(0);
    assert_eq!(first(Question::new("How to dry it?").with_tags(["stoneware"])), "wiki/b.md");
    assert_eq!(
        first(Question::new("How to dry it?").with_context("It is stoneware.")),
        "wiki/b.md"
    );
    assert_eq!(first(Question::new("How to dry it?").with_tags(["porcelain"])), "wiki/a.md");
    files.insert(INDEX, "- [[b]] — planters\n- [[a]] — teacups\n");
    assert_eq!(first("How to dry planters?".into()), "wiki/b.md");
}

#[test]
fn question_notes_are_never_sources() {
    let text = "---\ntype: question\n---\nThe van is insured by the guild.";
    let files =
        studio().with("wiki/questions/van.md", "The van is insured.").with("wiki/stray.md", text);
    assert!(load(files).ask("Is the van insured?").unwrap().leads.is_empty());
}

#[test]
fn memory_files_are_leads() {
    let answer = load(studio().with("memory/MEMORY.md", "Never fire wet greenware."))
        .ask("Fire wet greenware?")
        .unwrap();
    assert_eq!((answer.status, answer.reads[0].stage), (Status::Answered, Stage::Memory));
}

#[test]
fn links_mode_follows_the_index_and_a_hub_and_opens_nothing_else() {
    let source =
        Watched::new(studio().with("wiki/orphan.md", "Tenmoku gets its black from tenmoku."));
    let vault = Vault::load(source.clone(), &Options::new().leads(Leads::Links)).unwrap();
    assert_eq!(source.opened(), [""; 0]);
    let answer = vault.ask("Where does tenmoku get its black?").unwrap();
    assert_eq!(
        source.opened(),
        [BRIDGE, HOT, INDEX, "wiki/glazes/_index.md", "wiki/glazes/tenmoku.md"]
    );
    assert_eq!((answer.status, &*answer.leads[0]), (Status::Answered, "wiki/glazes/tenmoku.md"));

    assert_eq!(vault.ask("Where is the spare thermocouple?").unwrap().status, Status::Answered);
    assert_eq!(source.opened(), [BRIDGE]);
}

#[test]
fn in_links_mode_a_hub_is_a_read_but_not_a_page_and_may_be_nested() {
    let files = studio()
        .with("wiki/glazes/ash/_index.md", "- [[nuka]]")
        .with("wiki/glazes/ash/nuka.md", "Nuka is made of rice husks.");
    let options = Options::new().leads(Leads::Links).budget(Budget::new().pages(1));
    let answer = Vault::load(files, &options).unwrap().ask("What is nuka made of?").unwrap();
    assert_eq!(paths_read(&answer), ["wiki/glazes/ash/_index.md", "wiki/glazes/ash/nuka.md"]);
}

#[test]
fn a_bridge_line_without_a_number_does_not_answer_how_many() {
    let ask = |line: &str| {
        let files = studio().with(BRIDGE, format!("# Bridge\n\n- {line}\n"));
        load(files).ask("How many times is a cracked shelf patched?").unwrap().status
    };
    assert_eq!(
        ask("Change: POT-124, patching cracked shelves, shelf by shelf"),
        Status::NeedsDeepSession
    );
    assert_eq!(ask("A cracked shelf is patched 2 times."), Status::Answered);
}

#[test]
fn a_sentence_that_the_budget_cut_short_is_no_answer() {
    let vault = Vault::load(studio(), &Options::new().budget(Budget::new().tokens(4))).unwrap();
    let answer = vault.ask("How long does the kiln cool?").unwrap();
    assert!(answer.status == Status::NeedsDeepSession && answer.text.contains('…'), "{answer}");
}

#[test]
fn a_missing_index_or_included_folder_is_named() {
    let options = Options::new().leads(Leads::Links).folder("nope");
    let vault = Vault::load(Memory::new().with("kiln.md", "Hot."), &options).unwrap();
    assert_eq!(vault.warnings()[0].path, "nope");
    assert_eq!(vault.ask("How hot is the kiln?").unwrap().all_warnings()[0].path, INDEX);
}
