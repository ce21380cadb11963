//! What we write, we read back, whatever it holds.

use knowledge_index::{Freshness, Index, Memory, Note, Options, Query};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{index_text, rebuild, seeded};

const PIECES: &[&str] = &[
    "a",
    "B",
    "é",
    "İ",
    "ß",
    " ",
    " — ",
    " - ",
    "—",
    ": ",
    ".md",
    ".MARKDOWN",
    ".mdx",
    "[",
    "]",
    "](",
    ")",
    ",",
    "\n",
    "\r",
    "\t",
    "\n## Tag Index\n",
    "#",
    "- ",
    "`",
    "```",
    "~~~",
    "<!--",
    "-->",
    "&#44;",
    "&",
    ";",
    "*",
    "_",
    "(",
    ">",
    "\"",
    "\\",
    " [aliases: x]",
    "(no tags in frontmatter)",
    "\u{1b}",
    "\u{a0}",
    "\u{feff}",
    "\u{2028}",
    "<<<<<<< ",
    "=======",
];

pub(crate) fn text() -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..5).prop_map(|pieces| pieces.concat())
}

fn note() -> impl Strategy<Value = Note> {
    let texts = || prop::collection::vec(text(), 0..3);
    (text(), select(&[".md", ".md", ".Markdown", ""][..]), text(), texts(), texts()).prop_map(
        |(name, extension, title, tags, hints)| {
            Note::new(name + extension, &title).with_paths(&hints).with_tags(tags).with_hints(hints)
        },
    )
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn parsing_what_was_rendered_gives_the_same_index(
        notes in prop::collection::vec(note(), 0..4),
        known in text(),
        alias in (text(), text()),
    ) {
        let builder = Index::builder().notes(notes.clone()).known_tag(&known).alias(&alias.0, &alias.1);
        let Ok(built) = builder.build() else { return Ok(()) };
        for note in &notes {
            let is_kept = built.notes().any(|kept| kept.path() == note.path());
            let is_named = built.warnings().iter().any(|warning| warning.path == note.path());
            prop_assert!(is_kept != is_named);
        }
        let text = built.to_markdown();
        let parsed = Index::parse(&text).unwrap();
        prop_assert_eq!(parsed.warnings(), [], "{}", text);
        prop_assert_eq!(Vec::from_iter(parsed.notes()), Vec::from_iter(built.notes()), "{}", text);
        prop_assert_eq!(&parsed.to_markdown(), &text);
        for tag in notes.iter().flat_map(Note::tags) {
            let query = || Query::terms(knowledge_index::Mode::Or, [tag]);
            let once = Index::find_once(Memory::new().with("index.md", &text), &Options::new(), query());
            prop_assert_eq!(once.unwrap().to_string(), parsed.find(query()).unwrap().to_string());
        }
        let query = || Query::terms(knowledge_index::Mode::Or, ["z", &alias.0]);
        let (before, after) = (built.find(query()).unwrap(), parsed.find(query()).unwrap());
        prop_assert_eq!((before.resolved(), before.total()), (after.resolved(), after.total()));
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_rebuild_settles_at_once_and_keeps_what_people_wrote(
        notes in prop::collection::vec((text(), text(), text()), 1..4),
        prose in text(),
        old in select(&["", "## Known Tags", "## Tag Index\n### x\n- x.md\n", "## Stale Files\n## Known Tags\nq\n"][..]),
    ) {
        let theirs = format!("## Mine\nx{}\n", prose.replace(['\r', '\n'], " "));
        let files = Memory::new().with("index.md", format!("# Knowledge Index\n{theirs}{old}"));
        for (number, (name, title, tag)) in notes.iter().enumerate() {
            let quoted = |text| serde_json::to_string(text).unwrap();
            let fields = format!("title: {}\ntags: [{1}]\nsemantic-hints: {1}\npaths: [{1}]\naliases: {0}\ndescription: {1}\nsuperseded_by: {0}\ndate: 2020-01-01", quoted(title), quoted(tag));
            files.insert(format!("{number}{name}.md"), format!("---\n{fields}\n---\n"));
        }
        rebuild(&files);
        let text = index_text(&files);
        prop_assert!(text.contains(&theirs), "{}", text);
        prop_assert!(!rebuild(&files).changed, "{}", text);
        prop_assert!(Freshness::check(&files, &Options::new()).unwrap().up_to_date);
        prop_assert_eq!(Index::parse(&text).unwrap().notes().len(), notes.len());
    }

    #[test]
    fn a_rebuild_of_any_mix_of_lines_settles_and_keeps_the_prose(
        lines in prop::collection::vec(select(&[
            "", "", "", "## Known Tags", "## Tag Index", "## Stale Files", "### clay", "- a.md — A", "---",
            "==", "Prose", "zinc, clay [aliases: old]", "ash [aliases: x,", "y], oak", "```", "<!-- c -->",
        ][..]), 0..16),
    ) {
        let old = format!("# Knowledge Index\n{}\n\nLast words\n", lines.join("\n"));
        let files = Memory::new()
            .with("index.md", &old)
            .with("a.md", "---\ntags: [clay, slip]\n---")
            .with("aliases.md", "- `mud` -> `clay`\n- `wood` -> `pine`\n");
        rebuild(&files);
        let text = index_text(&files);
        let is_in_brackets = lines.contains(&"ash [aliases: x,");
        prop_assert!(text.contains("Last words") || is_in_brackets, "{}", text);
        prop_assert!(!rebuild(&files).changed, "{}", text);
        prop_assert_eq!(Index::parse(&text).unwrap().find("mud").unwrap().total(), 1, "{}", text);
    }
}
