use code_search::{Error, References, TokenCounter};

use crate::support::index;

fn uses(found: &References) -> Vec<String> {
    found.uses.iter().map(|it| format!("{}:{}", it.path, it.line)).collect()
}

#[test]
fn uses_follow_an_alias_and_pass_over_comments_and_strings() {
    let index = index(&[
        ("test/a.js", "renewLoan();\n"),
        (
            "web.js",
            "import { renewLoan as renew } from './renew';\n// renewLoan\nlog('renewLoan');\nfunction go() {\n  renew(1);\n  renewLoans();\n}\n",
        ),
        ("README.md", "renewLoan"),
    ]);
    let found = index.refs("renewLoan").unwrap();
    assert_eq!(uses(&found), ["web.js:1", "web.js:5", "test/a.js:1"]);
    assert_eq!(
        (found.uses[1].symbol.as_deref(), found.definitions.len(), found.is_ambiguous),
        (Some("go"), 1, false)
    );
}

#[test]
fn a_class_narrows_a_shared_name() {
    let class = |name| {
        format!(
            "class {name}:\n    def save(self):\n        pass\n    def close(self):\n        self.save()\n"
        )
    };
    let index = index(&[
        ("book.py", &class("Book")),
        ("reader.py", &class("Reader")),
        (
            "use.py",
            "def f(book, reader):\n    book.save()\n    reader.save()\n    Book.save(book)\n    Os.save(save)\n    shelf.next.save()\n",
        ),
    ]);
    let all = index.refs("save").unwrap();
    assert!(all.is_ambiguous && all.to_string().starts_with("2 definitions share the name"));
    let narrowed = index.refs("Reader.save").unwrap();
    assert_eq!(
        (uses(&narrowed).join(" "), narrowed.is_ambiguous),
        ("reader.py:5 use.py:3 use.py:6".to_owned(), false)
    );
    assert_eq!(uses(&index.refs("Shelf.save").unwrap()), [""; 0]);
}

#[test]
fn a_name_that_the_index_leaves_out_has_its_uses_too() {
    let index = index(&[("a.py", "def when(x):\n    pass\n"), ("b.py", "when(1)\n")]);
    assert_eq!(uses(&index.refs("when").unwrap()), ["b.py:1"]);
}

#[test]
fn a_map_has_the_most_used_first_and_fits_its_tokens() {
    let idle =
        String::from_iter((0..60).map(|n| format!("def idle_{n}(first, second):\n    pass\n")));
    let index = index(&[
        ("src/a.py", &idle),
        ("src/z.py", "def fire_kiln():\n    pass\n"),
        ("src/b.py", "fire_kiln()\nidle_7()\n"),
        ("src/c.py", "fire_kiln()\n"),
    ]);
    let map = index.outline("src/", 150).unwrap();
    assert_eq!(
        Vec::from_iter(map.symbols.iter().take(2).map(|it| &*it.name)),
        ["fire_kiln", "idle_7"]
    );
    assert_eq!(map.symbols.len() + map.omitted, 61);
    assert!(map.omitted > 0 && TokenCounter::default().count(&map.to_string()) <= 150);
    assert!(matches!(index.outline("src/none.py", 150), Err(Error::NotInScope { .. })));
}

#[test]
fn what_only_looks_like_a_string_or_a_comment_hides_no_use() {
    for (path, line) in [
        ("a.kt", r#"log("due ${fire()}")"#),
        ("a.swift", r#"log("due \(fire())")"#),
        ("a.sh", r#"echo "$(fire)""#),
        ("a.kt", r#"log("5\" disk", fire())"#),
        ("a.rs", "fn f<'a>(x: &'a str, y: &'a str) { fire() }"),
        ("a.py", "x = 7 // fire()"),
    ] {
        let found = index(&[(path, line)]).refs("fire").unwrap();
        assert_eq!(uses(&found), [format!("{path}:1")], "{line}");
    }
    let inert = index(&[("a.kt", "log(\"a \\\" fire\")\nlog('\"') // fire\n")]);
    assert_eq!(uses(&inert.refs("fire").unwrap()), [""; 0]);
}

#[test]
fn a_name_may_have_hyphens() {
    let index = index(&[("a.sh", "load-config prod\nload config\n")]);
    assert_eq!(uses(&index.refs("load-config").unwrap()), ["a.sh:1"]);
}

#[test]
fn a_use_has_the_definition_around_it_and_not_the_one_before() {
    let text =
        "class A:\n    def f(self):\n        fire()\n    fire()\nfire()\ndef fire():\n    pass\n";
    let found = index(&[("a.py", text)]).refs("fire").unwrap();
    let symbols = found.uses.iter().chain(&found.definitions).map(|it| it.symbol.as_deref());
    assert_eq!(Vec::from_iter(symbols), [Some("A.f"), Some("A"), None, Some("fire")]);
}
