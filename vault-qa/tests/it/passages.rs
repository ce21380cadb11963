//! What is handed out and quoted from one page.

use vault_qa::{Budget, Extractive, Insight, Memory, Options, Status, TokenCounter, Vault};

use crate::support::{ask_page, load, studio};

#[test]
fn a_passage_has_its_heading_and_lines_however_the_file_was_saved() {
    let text = "---\ntags: [kiln]\n---\n# Kiln\n\nIt burns propane.\n\n## Cooling\n\nThe café kiln cools\nfor 14 hours.\n";
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [Vec<u8>; 6] = [
        text.into(),
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('é', "e\u{301}").trim_end().into(),
        utf16(text),
    ];
    for bytes in saved {
        let answer = ask_page(bytes, "How long does the CAFÉ kiln cool?");
        let best = &answer.passages[0];
        assert_eq!((&*best.heading, best.lines, best.cut), ("Cooling", [10, 11], false));
        assert!(
            answer.text.ends_with("kiln cools for 14 hours.\n\nQuoted from [[page]], lines 10-11."),
            "{answer}"
        );
        assert_eq!(answer.status, Status::Answered);
    }
}

#[test]
fn other_languages_and_identifiers_are_found() {
    for (text, question) in [
        ("窯の温度は千二百度です", "温度"),
        ("釉药需要搅拌十分钟。", "釉药需要搅拌多少分钟？"),
        ("Глину сушат в тени.", "Где сушить ГЛИНУ?"),
        ("Die Brennofentemperatur steigt langsam.", "Wie hoch ist die Temperatur?"),
        ("Los hornos se enfrían despacio.", "¿Cómo se enfria el horno?"),
        ("Çömlekler fırınlarda pişirilir.", "Çömlek nerede pişer?"),
        ("เตาเผาร้อนมาก", "เตาเผาอะไร"),
        ("가마는 천천히 식는다.", "가마"),
        ("It emits `order.created`.", "Who emits order.created?"),
        ("Pass `userId`.", "user id"),
        ("Written in C++.", "C++"),
        ("She gave it away.", "give"),
    ] {
        assert_eq!(
            ask_page(text, question).passages.first().map(|p| &*p.text),
            Some(text),
            "{question}"
        );
    }
    assert!(ask_page("Written in C#.", "C++").passages.is_empty());
}

#[test]
fn a_stem_that_starts_with_punctuation_is_found_by_a_scan() {
    let files = Memory::new().with("page.md", "See الـ_index here.");
    let vault = Vault::load(files, &Options::new().preload(false)).unwrap();
    assert_eq!(vault.ask("الـ_index").unwrap().leads, ["page.md"]);
}

#[test]
fn a_note_on_one_line_is_cut_to_the_budget() {
    let line = format!("{} the kiln cools slowly {}", "clay ".repeat(6_000), "slip ".repeat(6_000));
    let vault = load(Memory::new().with("long.md", line));
    let inquiry = vault.inquire_within("kiln cools", Budget::new().tokens(150)).unwrap();
    let answer = inquiry.run(&mut Extractive::new()).unwrap();
    assert!(answer.tokens <= 150 && answer.passages[0].cut);
    assert!(
        answer.passages[0].text.contains("kiln cools")
            && answer.passages[0].to_string().contains("[cut]")
    );
}

#[test]
fn comments_and_link_addresses_are_not_evidence() {
    let text = "Glaze twice.\n\n<!-- raku secret -->\n\n%% raku secret %%\n\n[More](raku/secret.md)\n\nFire once.";
    assert!(ask_page(text, "raku secret").passages.is_empty());
    assert!(
        ask_page(text, "glaze fire")
            .passages
            .iter()
            .all(|passage| !passage.text.contains("raku secret"))
    );
}

#[test]
fn a_quote_is_short_and_reads_on_its_own() {
    for (text, question, quote) in [
        (
            "Use **cone 6** for [stoneware](s.md)\\.\n\nSweep up.",
            "cone for stoneware",
            "> Use cone 6 for stoneware.",
        ),
        (
            "| Cone | Heat |\n|--|--|\n| 04 | 1063 |\n| 10 | 1285 |",
            "heat of cone 10",
            "> Cone: 10; Heat: 1285",
        ),
        (
            "Raku needs:\n\n- tongs\n- sawdust\n\nSweep up.",
            "raku",
            "> Raku needs:\n> - tongs\n> - sawdust",
        ),
        (
            "Start the logger:\n\n```sh\nlog --on\n```",
            "start logger",
            "> Start the logger:\n> ```\n> log --on\n> ```",
        ),
        (
            "## Why do lids stick?\n\nGlaze ran onto the rim.",
            "Why do lids stick?",
            "> Glaze ran onto the rim.",
        ),
    ] {
        let answer = ask_page(text, question);
        assert_eq!(
            (answer.status, answer.text.split("\n\n").next()),
            (Status::Answered, Some(quote))
        );
    }
}

#[test]
fn only_marked_text_becomes_an_insight() {
    let pitfall = || vec![Insight::pitfall("Wet shelves crack.")];
    for (text, insights) in [
        ("Wet shelves crack.", vec![]),
        ("Warning signs show when wet shelves crack.", vec![]),
        ("**Warning:** Wet shelves crack.", pitfall()),
        ("- Gotcha: Wet shelves crack.", pitfall()),
        ("> [!warning]\n> Wet shelves crack.", pitfall()),
        ("⚠️ Wet shelves crack.", pitfall()),
        (
            "# Drying\n\n**Contract**: Wet shelves wait, otherwise they crack.",
            vec![Insight::contract("Drying", "Wet shelves wait", "they crack.")],
        ),
    ] {
        assert_eq!(ask_page(text, "Do wet shelves crack?").insights, insights, "{text}");
    }
    for kept in ["memory/pitfalls.md", "wiki/architecture/implicit-contracts.md"] {
        let answer = load(studio().with(kept, "- Warning: Wet shelves crack."))
            .ask("Do wet shelves crack?")
            .unwrap();
        assert_eq!((answer.status, answer.insights), (Status::Answered, vec![]));
    }
}

#[test]
fn evidence_keeps_to_any_cap_and_says_what_it_left_out() {
    let sections: String = (0..6)
        .map(|n| format!("## Firing {n}\n\nThe kiln 🏺 reached cone {n} at dawn.\n\n"))
        .collect();
    let (answer, counter) = (ask_page(sections, "kiln cone"), TokenCounter::default());
    for cap in 0..250 {
        assert!(counter.count(&answer.evidence(cap, &counter)) <= cap);
    }
    assert!(answer.evidence(90, &counter).contains("left out"));
    assert_eq!(answer.evidence(2_000, &counter).matches("page.md:").count(), 6);
}

#[test]
fn a_comment_within_a_paragraph_is_not_handed_out() {
    for page in
        ["Pots dry <!-- The limit is 1200 --> slowly.", "Pots dry. <!-- The limit\nis 1200. -->"]
    {
        assert_eq!(ask_page(page, "What is the limit?").passages, []);
        assert!(
            ask_page(page, "Do pots dry?")
                .passages
                .iter()
                .all(|passage| !passage.text.contains("1200"))
        );
    }
}

#[test]
fn without_an_answer_the_evidence_is_whole_passages_in_reading_order() {
    let code = "Start the burner:\n\n```js\nburner({\n  flow: 2,\n})\n```";
    let page = format!("{code}\n\n# Care\n\nThe flow of the burner is low.");
    let answer = ask_page(page, "Who insures the low burner flow?");
    assert_eq!((answer.status, &*answer.passages[0].heading), (Status::NeedsDeepSession, "Care"));
    let evidence = answer.evidence(2_000, &TokenCounter::default());
    let places = [code, "is low", "Needs:"].map(|text| evidence.find(text).expect(&evidence));
    assert!(places.is_sorted(), "{evidence}");
}
