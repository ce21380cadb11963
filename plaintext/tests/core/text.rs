use orienteer_plaintext::{Damage, FileError, Text, one_line, printable};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn decode(bytes: impl Into<Vec<u8>>) -> Result<Text, FileError> {
    Text::decode("a.md", bytes, &mut Vec::new())
}

/// `text` in each form that an editor saves.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let forms = ["\n", "\r\n", "\r"].map(|line_end| {
        let text = text.replace('\n', line_end);
        let marked = format!("\u{feff}{text}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked.into_bytes(), text.into_bytes()]
    });
    forms.concat()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_form_reads_alike_and_keeps_its_form(head in "[a é🏺\n]{0,9}", tail in "[a é🏺\n]{0,9}", new in "[b ж\n]{0,9}") {
        let (before, after) = (format!("{head}\nOLD{tail}"), format!("{head}\n{new}{tail}"));
        for (bytes, expected) in saved_forms(&before).into_iter().zip(saved_forms(&after)) {
            let text = decode(bytes).unwrap();
            prop_assert!(text.as_str().lines().eq(before.lines()));
            let at = text.as_str().find("OLD").unwrap();
            prop_assert_eq!(text.splice([(at..at + 3, &new)]).unwrap(), expected);
        }
    }

    #[test]
    fn any_bytes_that_decode_survive_an_append(bytes in prop::collection::vec(any::<u8>(), 0..40)) {
        if let Ok(text) = decode(bytes.clone()) {
            let end = text.as_str().len();
            prop_assert!(text.splice([(end..end, "x")]).unwrap().starts_with(&bytes));
        }
    }
}

#[test]
fn mixed_line_ends_stay_and_new_lines_follow_the_majority() {
    let text = decode("a\r\nb\nc\r\nd\re\r\n").unwrap();
    assert_eq!(text.splice([(0..0, "x\n")]).unwrap(), b"x\r\na\r\nb\nc\r\nd\re\r\n");
}

#[test]
fn other_bytes_are_windows_1252_with_a_warning() {
    let mut warnings = Vec::new();
    let text = Text::decode("a.md", b"ok\ncaf\xe9 \x80", &mut warnings).unwrap();
    assert_eq!(text.as_str(), "ok\ncafé €");
    assert_eq!((warnings[0].code, warnings[0].line), ("not-utf8", Some(2)));
    assert_eq!(text.splice([(0..2, "—")]).unwrap(), b"\x97\ncaf\xe9 \x80");
    assert!(matches!(text.splice([(0..2, "窯")]), Err(FileError::Unencodable { .. })));
}

#[test]
fn what_is_not_text_is_refused() {
    for bytes in [&b"t\0a\0g\0"[..], b"\xff\xfea", b"\xff\xfe\x00\xd8a\0", b"\xff\xfe\0\0a\0\0\0"] {
        assert!(
            matches!(decode(bytes), Err(FileError::Damaged { damage: Damage::Binary, .. })),
            "{bytes:?}"
        );
    }
    assert_eq!(decode("one stray \0 byte").unwrap().as_str(), "one stray \0 byte");
}

#[test]
fn conflict_markers_count_outside_code_only() {
    let conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> theirs\n";
    assert!(decode(conflict).unwrap().refuse_conflict_markers().is_err());
    assert!(decode(format!("```\n{conflict}```\n")).unwrap().refuse_conflict_markers().is_ok());
    assert!(decode("Title\n=======\n").unwrap().refuse_conflict_markers().is_ok());
}

#[test]
fn printed_text_cannot_command_a_terminal() {
    assert_eq!(printable("a\x1b[2J\u{9b}\r\n\tb"), "a\u{fffd}[2J\u{fffd}\n\tb");
    assert_eq!(one_line("a\r\n\n  ## b\u{2028}c\x07"), "a ## b c\u{fffd}");
}
