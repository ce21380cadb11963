//! What is read from one note.

use jiff::civil::date;
use knowledge_index::{Limits, Memory, Note, Notes, Options, ReadOptions};

fn read_with(
    options: &Options,
    bytes: impl AsRef<[u8]>,
) -> (Note, Vec<(&'static str, Option<usize>)>) {
    let notes = Notes::load(Memory::new().with("dir/My note.md", bytes), options).unwrap();
    assert!(notes.warnings().iter().all(|warning| warning.path == "dir/My note.md"));
    let warnings = notes.warnings().iter().map(|warning| (warning.code, warning.line));
    (notes.iter().next().unwrap().clone(), warnings.collect())
}

fn read(text: &str) -> Note {
    read_with(&Options::new(), text).0
}

#[test]
fn tags_are_read_in_every_form() {
    let cases: &[(&str, &[&str])] = &[
        ("\u{feff}---\ntags: [kiln]\n---", &["kiln"]),
        ("---\rtags: [kiln]\r---\r", &["kiln"]),
        ("\n---  \r\nTag:\r\n- Kiln\r\n- KILN\r\n...\r\n", &["kiln"]),
        ("---\ntags: clay, glaze\n---", &["clay", "glaze"]),
        ("---\ntags: clay glaze\n---", &["clay", "glaze"]),
        ("---\ntags: F# 8, wood firing\n---", &["f# 8", "wood firing"]),
        ("---\ntags: ['a, b', 1.10, no, 007, '', ~]\n---", &["a, b", "1.10", "no", "007"]),
        ("---\nmade: {{date}}\ntags: [clay]\n---", &["clay"]),
        ("---\ntags:\n  - #clay\n---", &["clay"]),
        ("+++\ntags = [\"clay\"]\n+++", &["clay"]),
        ("tags:: #fire/wood #[[salt glaze]]", &["fire/wood", "salt glaze"]),
        ("---\naliases:\n  - oven\ntags:\n  - clay\n---", &["clay"]),
        ("---\ntags: [Café, Cafe\u{301}, Straße, STRASSE]\n---", &["café", "straße"]),
        ("Inline tags are off: #clay", &[]),
    ];
    for (text, tags) in cases {
        let (note, warnings) = read_with(&Options::new(), text);
        assert_eq!(
            (note.tags(), &warnings[..]),
            (&Vec::from_iter(tags.iter().map(|tag| tag.to_string()))[..], &[][..]),
            "{text}"
        );
    }
}

#[test]
fn a_note_that_needs_guessing_gives_its_tags_and_a_warning() {
    let cases: [(&[u8], _); 3] = [
        (b"---\ntitle: Firing: day two\ntags: [cl\xc3\xa9]\n---", ("bad-frontmatter", Some(2))),
        (b"---\ntags: [cl\xc3\xa9]\nby: Ren\xe9\n---", ("not-utf8", Some(3))),
        (b"---\ntags: [cl\xc3\xa9]\ndate: 03/04/2026\n---", ("unknown-date", Some(3))),
    ];
    for (bytes, warning) in cases {
        let (note, warnings) = read_with(&Options::new(), bytes);
        assert_eq!(
            (note.tags(), note.updated(), warnings),
            (&["clé".to_owned()][..], None, vec![warning])
        );
    }
}

#[test]
fn a_note_that_cannot_be_read_costs_only_itself() {
    let files = Memory::new()
        .with("a.md", "tags:: a")
        .with("big.md", "x".repeat(21))
        .with("raw.md", [0; 9]);
    let mut limits = Limits::default();
    limits.note_bytes = 20;
    let notes =
        Notes::load(files, &Options::new().read(ReadOptions::new().limits(limits))).unwrap();
    assert_eq!(Vec::from_iter(notes.iter().map(Note::path)), ["a.md"]);
    let warnings = notes.warnings().iter().map(|warning| (warning.code, &*warning.path));
    assert_eq!(Vec::from_iter(warnings), [("too-large", "big.md"), ("damaged", "raw.md")]);
}

#[test]
fn inline_tags_are_words_of_the_prose() {
    let text = "#slip-cast #глина #9kg #404 https://example.org/a#top `#code` [[#part]] \\#not\n\n\
                ```\n#pragma\n```\n<!-- #hidden -->\n\n**#bold**, #a/b. #窯、x";
    let (note, _) = read_with(&Options::new().inline_tags(true), text);
    assert_eq!(note.tags(), ["slip-cast", "глина", "9kg", "bold", "a/b", "窯"]);
}

#[test]
fn the_description_is_the_first_top_heading_else_the_title_else_the_name() {
    for (text, description) in [
        ("---\ntitle: T\n---\n\n# Head\n# Second", "Head"),
        ("Intro\n## Sub\n  # The *real* `one` #\n", "The real one"),
        ("```\n# code\n```\n<!--\n# comment\n-->\n%%\n# aside\n%%\n# Live\n", "Live"),
        ("```\n# code\n```\nUnder\nlined\n===\n", "Under lined"),
        ("---\ntitle: 31415\n---\n## Sub\n    # code", "31415"),
        ("---\ntitle: Firing: day two\n---", "Firing: day two"),
        ("---\ntitle: \"two\\nlines \\e[0m\"\n---", "two lines \u{fffd}[0m"),
        ("---\ntitle: ''\n---\n#\n#tag", "My note"),
        ("#\u{a0}Pasted", "Pasted"),
        ("", "My note"),
    ] {
        assert_eq!(read(text).description(), description, "{text}");
    }
    assert!(read(&format!("# {}", "é".repeat(5000))).description().len() <= 1000);
}

#[test]
fn hints_are_never_split() {
    assert_eq!(read("---\nSemantic Hints: slow, then Cold\n---").hints(), ["slow, then Cold"]);
    assert_eq!(
        read("---\nsemantic_hints:\n- a b\n- error: 502\n- a b\n-\n---").hints(),
        ["a b", "error: 502"]
    );
}

#[test]
fn the_date_is_last_updated_else_updated_else_date() {
    for fields in [
        "date: 2020-01-01\nupdated: 2021-01-01\nLast updated: 2026-03-01",
        "date: 2020-01-01\nupdated: 2026-03-01T23:30:00-08:00",
        "date: 2026/03/01",
        "date: 1 March 2026",
        "last_updated:\ndate: March 1, 2026",
    ] {
        assert_eq!(
            read(&format!("---\n{fields}\n---")).updated(),
            Some(date(2026, 3, 1)),
            "{fields}"
        );
    }
}
