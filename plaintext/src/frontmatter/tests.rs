use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Text;

fn parse(text: &str) -> (Frontmatter<'_>, Vec<Warning>) {
    let mut warnings = Vec::new();
    let frontmatter = Frontmatter::parse("a.md", text, &Limits::default(), &mut warnings);
    (frontmatter, warnings)
}

fn set(text: &str, key: &str, value: &str) -> Result<String, Damage> {
    let edits = parse(text).0.set(&[(key, value)])?;
    let text = Text::decode("a.md", text, &mut Vec::new()).unwrap();
    Ok(String::from_utf8(text.splice(edits).unwrap()).unwrap())
}

#[test]
fn tags_are_read_in_every_form() {
    let cases: &[(&str, &[&str], Option<usize>)] = &[
        ("tags: [a, 'b c', \"d, e\"]", &["a", "b c", "d, e"], None),
        ("tags:\n- a\n-\n- ~\n- ''\n- '#b'", &["a", "b"], None),
        ("tags: clay, glaze", &["clay", "glaze"], None),
        ("tags: clay glaze # mine", &["clay", "glaze"], None),
        ("tags: F# 8, wood firing", &["F# 8", "wood firing"], None),
        ("TAG: [1.10, no, 007]", &["1.10", "no", "007"], None),
        ("tags:\n  - #clay\n  - ash # wood", &["clay", "ash"], None),
        ("tags: #clay #ash", &["clay", "ash"], None),
        ("tags:\n  -clay\n  -\u{a0}ash", &["clay", "ash"], None),
        ("tags:\n  * clay\n  * ash", &["clay", "ash"], Some(3)),
        ("tags: [“clay”, “ash”]", &["clay", "ash"], None),
        ("tags: #todo add some", &[], None),
        ("tags: # none yet", &[], None),
        ("tags: [#clay, #ash]", &["clay", "ash"], Some(2)),
        ("tags:\n - [[salt glaze]]", &["salt glaze"], None),
        ("tags: [[a b]], [[c]]", &["a b", "c"], Some(2)),
        ("tags:\n - kind: bowl", &["kind: bowl"], None),
        ("aliases:\n  - oven\ntags:\n  - clay", &["clay"], None),
        ("made: {{date}}\ntags: [clay]", &["clay"], None),
        ("title: Firing: day two\ntags: [clay]", &["clay"], Some(2)),
        ("tags:\n\t- clay\n\t- ash", &["clay", "ash"], Some(3)),
        ("tags: [a]\ntags: [b]", &["a", "b"], Some(3)),
        ("tags:[a, b]", &["a", "b"], Some(2)),
        ("tags: [a, b\ntitle: x", &["a", "b"], Some(3)),
        ("{\"tags\": [\"a\"]}", &["a"], None),
        ("  title: x\n  tags: [a]", &["a"], None),
        ("seo:\n  tags: [a]", &[], None),
    ];
    for (yaml, tags, warned_at) in cases {
        for line_end in ["\n", "\r\n"] {
            let text = format!("---\n{yaml}\n---\nBody").replace('\n', line_end);
            let (frontmatter, warnings) = parse(&text);
            assert_eq!(frontmatter.tags(), *tags, "{yaml}");
            assert_eq!(frontmatter.body(), "Body", "{yaml}");
            let line = warnings.first().and_then(|warning| warning.line);
            assert_eq!(line, *warned_at, "{yaml}: {warnings:?}");
        }
    }
}

#[test]
fn blocks_are_found_in_every_form() {
    let cases: &[(&str, &[&str], &str, usize)] = &[
        ("\n\n--- \ntags: a\n...  \nBody", &["a"], "Body", 0),
        ("---\ntags: a\n---", &["a"], "", 0),
        ("---\n---\nBody", &[], "Body", 0),
        ("+++\ntags = [\"clay\", 1.10]\n+++\nBody", &["clay", "1.10"], "Body", 0),
        ("+++\n[taxonomies]\ntags = [\"a\"]\n+++\n", &["a"], "", 0),
        ("+++\ntitle = oops\ntags = [\"a\"]\n+++\n", &["a"], "", 1),
        ("tags:: #fire/wood #[[salt glaze]]\n- Body", &["fire/wood", "salt glaze"], "- Body", 0),
        ("- title:: x\n  tags:: a b, c\n", &["a b", "c"], "", 0),
        ("---\ntags: a\n\nBody", &["a"], "\nBody", 1),
        ("---\nProse.\n---\n", &[], "---\nProse.\n---\n", 0),
        ("Body\n---\ntags: a\n---\n", &[], "Body\n---\ntags: a\n---\n", 0),
    ];
    for (text, tags, body, warned) in cases {
        let (frontmatter, warnings) = parse(text);
        assert_eq!(frontmatter.tags(), *tags, "{text}");
        assert_eq!((frontmatter.body(), warnings.len()), (*body, *warned), "{text}");
    }
}

#[test]
fn fields_are_text_under_any_spelling_of_the_key() {
    let text = "---\ntitle: 31415\nLast_Updated: 2031-02-03\nby: [[Potter]]\nstatus:\n - open\nhints: a, b\n---\n";
    let (frontmatter, _) = parse(text);
    assert_eq!(frontmatter.string("title").unwrap(), "31415");
    assert_eq!(frontmatter.string("last updated").unwrap(), "2031-02-03");
    assert_eq!(frontmatter.line("last-updated"), Some(3));
    assert_eq!(frontmatter.string("by").unwrap(), "[[Potter]]");
    assert_eq!(frontmatter.list("by"), ["[[Potter]]"]);
    assert_eq!(frontmatter.string("status").unwrap(), "open");
    assert_eq!(frontmatter.list("hints"), ["a, b"]);
}

#[test]
fn setting_changes_only_the_value() {
    let cases = [
        (
            "---\nby: \"[[P]]\"\nStatus:  old  # mine\n---\n",
            "---\nby: \"[[P]]\"\nStatus:  new  # mine\n---\n",
        ),
        ("---\nstatus: \"a # b\" # c\n---\n", "---\nstatus: \"new\" # c\n---\n"),
        ("---\nstatus: 'it''s # x'\n---\n", "---\nstatus: 'new'\n---\n"),
        ("---\r\nstatus:\r\na: b\r\n---\r\n", "---\r\nstatus: new\r\na: b\r\n---\r\n"),
        ("---\nstatus: # c\n  - old\n# d\n---\n", "---\nstatus: new # c\n# d\n---\n"),
        ("---\n a: b\n---\n", "---\n a: b\n status: new\n---\n"),
        ("+++\nstatus = 'old' # c\n+++\n", "+++\nstatus = \"new\" # c\n+++\n"),
        ("+++\n[t]\n+++\n", "+++\nstatus = \"new\"\n[t]\n+++\n"),
        ("status:: old\nBody", "status:: new\nBody"),
        ("a:: b", "a:: b\nstatus:: new"),
        ("Body", "---\nstatus: new\n---\nBody"),
    ];
    for (before, after) in cases {
        assert_eq!(set(before, "status", "new").unwrap(), after);
    }
    assert!(set("---\n{status: old}\n---\n", "status", "new").is_err());
    assert!(set("---\nstatus: old\n", "status", "new").is_err());
}

fn yaml_like() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &[
        "a", "b c", "é", " ", " ", ",", ", ", ":", "#", "-", "- ", "[", "]", "\"", "'", "\\", "~",
        "null", "?", "{", "&", "*", "|", "\t", "\u{a0}", "\u{2028}", "\n", "\n- ", "\n  - ",
        "\r\n",
    ];
    let value = prop::collection::vec(select(PIECES), 0..5).prop_map(|pieces| pieces.concat());
    let field = (select(&["k: %", "tags: [%]", "x y:%", "l:\n  - %"][..]), value);
    let field = field.prop_map(|(shape, value)| shape.replace('%', &value) + "\n");
    prop::collection::vec(field, 0..3).prop_map(|fields| format!("---\n{}---\n", fields.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_shortcut_agrees_with_the_parser(text in yaml_like()) {
        let block = Block::find(&text).unwrap();
        if let Some(pairs) = simple::read(&text, &Fields::split(&text, &block)) {
            let strict = yaml::documents_from_line(&text[block.content], 2, &Limits::default());
            prop_assert!(strict.is_ok(), "{strict:?}");
            let strict = strict.unwrap();
            prop_assert_eq!(&pairs[..], strict.first().map_or(&[][..], Node::pairs));
        }
    }

    #[test]
    fn a_value_that_was_set_is_read_back(text in yaml_like(), value in "[a:#\"'\\\\\n é]{0,4}") {
        let value = format!("{value}x");
        if parse(&text).1.is_empty() && let Ok(after) = set(&text, "k", &value) {
            let (frontmatter, warnings) = parse(&after);
            prop_assert_eq!(frontmatter.node("k").and_then(Node::as_str), Some(&*value));
            prop_assert_eq!(warnings, []);
        }
    }
}
