use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

fn file(text: &str) -> Text {
    Text::decode("a.json", text, &mut Vec::new()).unwrap()
}

fn rewritten(text: &str, change: impl FnOnce(&mut Value)) -> String {
    let file = file(text);
    let document = Document::parse(&file, &Limits::default()).unwrap();
    let mut value = document.value().clone();
    change(&mut value);
    String::from_utf8(file.splice(document.rewrite(&value)).unwrap()).unwrap()
}

fn damage(text: &str) -> Damage {
    match Document::parse(&file(text), &Limits::default()) {
        Err(FileError::Damaged { damage, .. }) => damage,
        other => panic!("{other:?}"),
    }
}

#[test]
fn each_kind_of_damage_is_named() {
    assert_eq!(damage(" \r\n"), Damage::Empty);
    assert_eq!(damage("{\"a\": [1,"), Damage::CutShort);
    assert_eq!(damage("{\"a\": \"cu\n"), Damage::CutShort);
    let conflict = "{\n<<<<<<< HEAD\n\"a\": 1\n=======\n\"a\": 2\n>>>>>>> b\n}";
    assert_eq!(damage(conflict), Damage::ConflictMarkers);
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(Document::parse(&file(&nested(64)), &Limits::default()).is_ok());
    assert_eq!(damage(&nested(65)), Damage::TooDeep);
    assert_eq!(damage(&nested(100_000)), Damage::TooDeep);
    let syntax =
        |line, column, message: &str| Damage::Syntax { line, column, message: message.into() };
    assert_eq!(damage("{\n\"a\": 1,}"), syntax(2, 8, "trailing comma"));
    let twice = "[{\"a\": 1,\n \"\\u0061\": 2}]";
    let message = "the key \"\\u0061\" occurs twice; keep one";
    assert_eq!(damage(twice), syntax(2, 2, message));
    let lenient = parse(&file(twice), &Limits::default());
    assert_eq!(lenient.unwrap(), json!([{"a": 2}]));
}

#[test]
fn unchanged_values_keep_their_spelling() {
    let text = r#"{"z":1.10,"big":123456789012345678901234567890,"s":"\u00e9\/","n":1}"#;
    assert_eq!(
        rewritten(text, |value| value["n"] = json!([2, {"k": 3}])),
        text.replace(r#""n":1"#, r#""n":[2,{"k":3}]"#)
    );
}

#[test]
fn new_text_is_laid_out_like_its_neighbours() {
    let text = "\u{feff}{\r\n\t\"a\": [1, 2],\r\n\t\"b\": []\r\n}";
    let changed = rewritten(text, |value| {
        *value = json!({"first": 0, "a": [1, 2, 3], "b": [{"k": 1}]});
    });
    let expected = "\u{feff}{\n\t\"first\": 0,\n\t\"a\": [1, 2, 3],\n\t\"b\": [\n\t\t{\n\t\t\t\"k\": 1\n\t\t}\n\t]\n}";
    assert_eq!(changed, expected.replace('\n', "\r\n"));
}

#[test]
fn items_keep_their_bytes_when_others_come_go_or_move() {
    let text = r#"[{"id": 1, "x": 1.0e0}, {"id": 2, "x": 2.50}, {"id": 3, "x": 3.00}]"#;
    let change =
        |change: fn(&mut Vec<Value>)| rewritten(text, |v| change(v.as_array_mut().unwrap()));
    assert_eq!(
        change(|items| items.rotate_right(1)),
        r#"[{"id": 3, "x": 3.00}, {"id": 1, "x": 1.0e0}, {"id": 2, "x": 2.50}]"#
    );
    assert_eq!(
        change(|items| {
            items.remove(0);
            items[0]["y"] = json!(true);
        }),
        r#"[{"id": 2, "x": 2.50, "y": true}, {"id": 3, "x": 3.00}]"#
    );
}

#[test]
fn item_texts_are_the_source() {
    let file = file(r#"{"a": 1, "list": [ 1.50, {"k": "],"} ]}"#);
    let document = Document::parse(&file, &Limits::default()).unwrap();
    assert_eq!(document.item_texts("list"), ["1.50", r#"{"k": "],"}"#]);
    assert!(document.item_texts("a").is_empty());
}

#[test]
fn accessors_are_lenient() {
    let value = json!({"n": " 4 ", "f": 4.5, "key": 7, "one": "x", "mixed": ["a", 1, null, " "]});
    assert_eq!(integer(&value["n"]), Some(4));
    assert_eq!(integer(&value["f"]), None);
    assert_eq!(number(&json!("NaN")), None);
    assert_eq!(text(&value["key"]).unwrap(), "7");
    assert!(list(&value["absent"]).is_empty());
    assert_eq!(strings(&value["one"]).collect::<Vec<_>>(), ["x"]);
    assert_eq!(strings(&value["mixed"]).collect::<Vec<_>>(), ["a", "1"]);
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        (0..3).prop_map(Value::from),
        "[a\"\\\\,:\\]}\né]{0,2}".prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 24, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec(("[a-c\"]", inner), 0..4).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_rewrite_reads_back_as_the_new_value(old in any_value(), new in any_value()) {
        for text in [old.to_string(), pretty(&old), pretty(&old).replace(",\n", "\r\n , ")] {
            let changed = rewritten(&text, |value| *value = new.clone());
            prop_assert_eq!(&serde_json::from_str::<Value>(&changed).unwrap(), &new);
            prop_assert_eq!(&rewritten(&text, |_| {}), &text);
        }
    }
}

#[test]
fn half_a_character_is_read_as_a_replacement_and_stays_in_the_file() {
    let text = r#"{"a": "\ud83d \ud83c\udffa \\ud83d \udffa", "n": 1}"#;
    assert_eq!(
        parse(&file(text), &Limits::default()).unwrap()["a"],
        "\u{fffd} 🏺 \\ud83d \u{fffd}"
    );
    assert_eq!(rewritten(text, |value| value["n"] = 2.into()), text.replace(": 1", ": 2"));
}
