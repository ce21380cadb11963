//! What holds for any vault, question, budget and judge.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use vault_qa::{
    Budget, Inquiry, Leads, Memory, Options, ReadOptions, Stage, TokenCounter, Vault, Verdict,
};

use crate::support::{BRIDGE, HOT, INDEX, Watched, seeded};

pub(crate) const PATHS: &[&str] = &[
    BRIDGE,
    HOT,
    INDEX,
    "memory/MEMORY.md",
    "wiki/kiln.md",
    "wiki/clay.md",
    "wiki/firing/_index.md",
    "wiki/firing/glaze.md",
    "docs/Глина.md",
    "docs/b.md",
    "specs/kiln.md",
];

/// Words whose keys are hard to find by scanning, and the marks that join and part them.
const PIECES: &[&str] = &[
    "kiln",
    "Kilns",
    "KILN",
    "clay",
    "glaze",
    "glazing",
    "fire",
    "Firing",
    "ﬁring",
    "happy",
    "happiness",
    "possibility",
    "possible",
    "gave",
    "give",
    "dying",
    "die",
    "skies",
    "sky",
    "max",
    "limit",
    "must",
    "userId",
    "user_id",
    r"user\_id",
    "HTTPServer",
    "server",
    "C++",
    "c",
    "6.5",
    "6",
    "the",
    "wie",
    "ist",
    "Brennofen",
    "Ofentemperatur",
    "temperatur",
    "Straße",
    "STRASSE",
    "cerámica",
    "cera\u{301}mica",
    "ceramica",
    "İznik",
    "iznik",
    "\u{212a}iln",
    "ГЛИНА",
    "глиной",
    "твёрдый",
    "твердая",
    "ΠΗΛΟΣ",
    "πηλός",
    "الفخار",
    "窯の温度",
    "温度",
    "か\u{3099}ま",
    "がま",
    "🏺",
    " ",
    " ",
    " ",
    " ",
    " ",
    " ",
    " ",
    " ",
    ". ",
    "-",
    "\n",
    "\n\n",
    "\r\n",
    "\n# ",
    "\n- ",
    "\n|a|b|\n|-|-|\n|",
    "|",
    "\n```\n",
    "**",
    "%%",
    "<!--",
    "-->",
    "](",
    ")",
    ":",
    "[[kiln]]",
    "[[clay]]",
    "[[firing/_index]]",
    "[[glaze]]",
    "Warning: ",
    "\u{a0}",
];

pub(crate) fn text(pieces: usize) -> impl Strategy<Value = String> {
    let piece = (select(PIECES), select(&["", " ", " "][..]));
    vec(piece, 0..pieces).prop_map(|pieces| pieces.into_iter().flat_map(<[_; 2]>::from).collect())
}

pub(crate) fn pages() -> impl Strategy<Value = Vec<(&'static str, String)>> {
    vec((select(PATHS), text(80)), 1..16)
}

pub(crate) fn question() -> impl Strategy<Value = String> {
    text(10).prop_map(|text| text + "?")
}

pub(crate) fn files(pages: &[(&str, String)]) -> Memory {
    pages.iter().fold(Memory::new(), |files, (path, text)| files.with(*path, text))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_judge_can_pass_the_budget(
        pages in pages(),
        question in question(),
        (reads, most_pages, tokens) in (0..7_usize, 0..4_usize, 0..500_usize),
        leads in select(&[Leads::Ranked, Leads::Links][..]),
        counts_squares in any::<bool>(),
    ) {
        // A count that grows faster than the text is more for sentences together than apart.
        let counter = match counts_squares {
            true => TokenCounter::new(|text| text.len() + text.len().pow(2) / 200),
            false => TokenCounter::default(),
        };
        let (files, budget) = (files(&pages), Budget::new().reads(reads).pages(most_pages).tokens(tokens));
        let source = Watched::new(files.clone());
        let options = Options::new().leads(leads).budget(budget).token_counter(counter.clone());
        let vault = Vault::load(source.clone(), &options).unwrap();
        let mut greedy = |_: &Inquiry| Ok(Verdict::read_on(""));
        let answer = vault.ask_with(question, &mut greedy).unwrap();

        let is_page = |stage| matches!(stage, Stage::Wiki | Stage::Doc);
        let handed_out: usize = answer.passages.iter().map(|p| counter.count(&p.heading) + counter.count(&p.text)).sum();
        prop_assert!(answer.reads.len() <= reads);
        prop_assert!(answer.reads.iter().filter(|read| is_page(read.stage)).count() <= most_pages);
        prop_assert!(handed_out <= tokens && handed_out == answer.tokens);
        prop_assert!(leads == Leads::Ranked || source.opened().len() <= reads);
        for passage in &answer.passages {
            let page = String::from_utf8(files.get(&passage.path).unwrap().to_vec()).unwrap();
            let lines: Vec<_> = page.split('\n').collect();
            prop_assert!(lines[passage.lines[0] - 1..passage.lines[1]].join("\n").contains(&passage.text));
        }
    }

    #[test]
    fn scanning_indexing_and_refreshing_give_the_same_answer(
        before in pages(),
        edits in vec((select(PATHS), proptest::option::of(text(80))), 0..3),
        questions in vec(question(), 3),
    ) {
        let files = files(&before).with("wiki/kept.md", "kept");
        let earlier = Vault::load(files.clone(), &Options::new()).unwrap();
        for (path, text) in edits {
            match text {
                Some(text) => files.insert(path, text),
                None => _ = files.remove(path),
            }
        }
        let scanning = Options::new().preload(false).read(ReadOptions::new().threads(2));
        let scanned = Vault::load(files.clone(), &scanning).unwrap();
        let indexed = Vault::load(files, &Options::new()).unwrap();
        let refreshed = earlier.refresh().unwrap();
        for question in &questions {
            let expected = indexed.ask(question).unwrap();
            prop_assert_eq!(&refreshed.ask(question).unwrap(), &expected);
            // A scan meets the warnings that an index met when it was loaded, and JSON leaves those out.
            let answer = scanned.ask(question).unwrap();
            prop_assert_eq!(&answer.reads, &expected.reads);
            prop_assert_eq!(serde_json::json!(answer), serde_json::json!(expected));
        }
    }
}
