//! Which users each kind of edit gives.

use code_search::Change;

use crate::support::Repo;

const PAY: &str = "@retry(\n    3,\n)\ndef charge_card(x):\n    y = x\n\n    check(y)\n    return y\n\n\
    class Cart:\n    def __init__(self, n):\n        pass\n\n    def empty_it(self):\n        pass\n\n\
    class Bin:\n    def empty_it(self):\n        return 1\n";
const APP: &str = "from pay import Cart, charge_card\n\ndef buy():\n    charge_card(1)\n\n\
    def start():\n    Cart(3)\n\ndef stop(cart):\n    cart.empty_it()\n";

fn users(repo: &Repo) -> String {
    let impact = repo.index().impact(&Change::Uncommitted, 9).unwrap();
    Vec::from_iter(impact.users.iter().map(ToString::to_string)).join("\n")
}

/// The users after each replacement in the first of `files`.
fn check(files: &[(&str, &str)], cases: &[(&str, &str, &str)]) {
    let (repo, (path, text)) = (Repo::new(), files[0]);
    repo.commit("Add", files);
    for (old, new, expected) in cases {
        assert!(text.contains(old), "{old}");
        repo.write(path, text.replacen(old, new, 1));
        assert_eq!(users(&repo), *expected, "{old}");
    }
}

#[test]
fn an_edit_belongs_to_the_definition_that_it_changes() {
    let buy = "app.py:4 buy: uses `charge_card`";
    let cases = [
        ("    check(y)\n", "", buy),
        ("    3,", "    4,", buy),
        ("@retry(\n    3,\n)\n", "", buy),
        ("self, n)", "self, n, m)", "app.py:7 start: uses `Cart`"),
        (
            "    def empty_it(self):\n        pass\n",
            "",
            "app.py:10 stop: uses `Cart.empty_it`, which is gone",
        ),
        ("return 1", "return 2", ""),
        ("    y = x\n", "    # Why.\n    y = x\n\n", ""),
    ];
    check(&[("pay.py", PAY), ("app.py", APP)], &cases);
}

#[test]
fn a_file_gives_the_same_users_however_it_is_saved() {
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let text = &PAY[PAY.find("def ").unwrap()..];
    for (way, save) in ways.into_iter().enumerate() {
        let repo = Repo::new();
        repo.write("pay.py", save(text));
        repo.commit("Add", &[("app.py", APP)]);
        repo.write("pay.py", save(&text.replace("charge_card", "bill_card")));
        let gone = "uses `charge_card`, which is gone";
        assert_eq!(users(&repo), format!("app.py:4 buy: {gone}\napp.py:1: {gone}"), "{way}");
    }
}

#[test]
fn what_has_moved_is_not_gone() {
    let (repo, go) = (Repo::new(), "package p\nfunc chargeIt() {\n}\n");
    let user = "package p\nfunc buy() {\n\tchargeIt()\n}\n";
    repo.commit("Add", &[("pay.py", PAY), ("app.py", APP), ("p/a.go", go), ("p/user.go", user)]);
    repo.git("mv p/a.go p/b.go");
    assert_eq!(users(&repo), "");

    repo.git("mv pay.py till.py");
    let users_left = users(&repo);
    assert!(users_left.starts_with("app.py:4 buy: uses `charge_card`, which has moved to till.py"));
    assert!(!users_left.contains("gone"), "{users_left}");
    repo.write("app.py", APP.replace("from pay", "from till"));
    assert_eq!(users(&repo), "");
}

#[cfg(unix)]
#[test]
fn a_symlink_is_no_second_definition() {
    let repo = Repo::new();
    repo.commit("Add", &[("lib/pay.py", PAY), ("job.py", "def run():\n    charge_card(1)\n")]);
    std::os::unix::fs::symlink("lib/pay.py", repo.path("link.py")).unwrap();
    std::os::unix::fs::symlink("lib", repo.path("shared")).unwrap();
    repo.commit("Link", &[]);
    repo.write("lib/pay.py", PAY.replace("y = x", "y = 2 * x"));
    assert_eq!(users(&repo), "job.py:2 run: uses `charge_card`");
    assert_eq!(repo.index().refs("charge_card").unwrap().definitions.len(), 1);
}

#[test]
fn a_submodule_is_compared_with_the_commit_that_the_base_records() {
    let (inner, repo) = (Repo::new(), Repo::new());
    inner.commit("Add", &[("pay.py", PAY)]);
    inner.git("branch only-inside");
    let from = inner.path("").display().to_string();
    for folder in ["ext", "src/deps/deep"] {
        repo.git_with(&["-c", "protocol.file.allow=always", "submodule", "add", &from, folder]);
    }
    repo.commit("Add", &[]);
    let changed = |change| repo.index().impact(&change, 5).map(|impact| impact.changed);
    assert!(changed(Change::Uncommitted).unwrap().is_empty());

    repo.git("checkout -q -b work");
    repo.write("src/deps/deep/pay.py", "x = 1\n");
    repo.write("ext/pay.py", "x = 1\n");
    repo.git("-C ext commit -q -a -m Edit");
    let both = ["ext/pay.py", "src/deps/deep/pay.py"];
    assert_eq!(changed(Change::Uncommitted).unwrap(), both);
    repo.commit("Update", &[]);
    assert_eq!(changed(Change::Since("main".into())).unwrap(), both);
    let error = changed(Change::Since("origin/only-inside".into())).unwrap_err();
    assert!(error.to_string().contains("another revision"), "{error}");
}

#[cfg(feature = "grammars")]
#[test]
fn members_and_attributes_count() {
    let kiln =
        "#[derive(Clone, Debug)]\npub struct Kiln {\n    pub max_heat: u8,\n    pub kind: u8,\n}\n";
    let user = "fn build() {\n    Kiln::new();\n}\nfn read(k: &Kiln) {\n    k.max_heat;\n}\n\
        fn fail(e: Error) {\n    e.kind();\n}\nfn guess(other: X) {\n    other.kind;\n}\n";
    let of_type = "use.rs:2 build: uses `Kiln`\nuse.rs:4 read: uses `Kiln`";
    let renamed = "use.rs:5 read: uses `Kiln.max_heat`, which is gone\nuse.rs:2 build: uses `Kiln`";
    let cases = [
        ("Clone, ", "", of_type),
        ("}\n", "    pub age: u8,\n}\n", of_type),
        ("max_heat", "top_heat", renamed),
        ("kind: u8", "kind: u16", "use.rs:11 guess: may use `Kiln.kind`"),
    ];
    check(&[("kiln.rs", kiln), ("use.rs", user), ("run.sh", "echo $kiln.kind\n")], &cases);
}

#[test]
fn a_method_or_a_variant_is_not_the_function_of_its_name() {
    let user = "use crate::kiln;\nfn a() {\n    kiln::fire();\n}\nfn b() {\n    gun.fire();\n    Gun::fire();\n}\n\
        fn c() {\n    other::fire();\n}\n";
    let expected = "use.rs:3 a: uses `fire`\nuse.rs:10 c: may use `fire`";
    check(&[("kiln.rs", "pub fn fire() {\n    1\n}\n"), ("use.rs", user)], &[("1", "2", expected)]);
}

#[cfg(feature = "grammars")]
#[test]
fn a_field_that_other_types_have_too_counts_only_near_its_own() {
    let of = |name| format!("package a\ntype {name} struct {{\n\tMaxHeat int\n}}\n");
    let (kiln, oven, user) =
        (of("Kiln"), of("Oven"), "package c\nfunc f() {\n\tx.MaxHeat = 1\n}\n");
    let gone = "c/c.go:3 f: uses `Kiln.MaxHeat`, which is gone";
    check(&[("a/a.go", &kiln), ("c/c.go", user)], &[("MaxHeat", "Top", gone)]);
    check(&[("a/a.go", &kiln), ("b/b.go", &oven), ("c/c.go", user)], &[("MaxHeat", "Top", "")]);
}

#[cfg(feature = "grammars")]
#[test]
fn a_default_export_is_used_under_any_name() {
    let app = "import show from './price.js';\nfunction a() {\n  show(1);\n}\n";
    let job = "const tell = require('./price');\nfunction b() {\n  tell(1);\n}\n";
    for (text, name) in [
        ("export default function (n) {\n}\n", "price"),
        ("export default (n) => {\n};\n", "price"),
        ("module.exports = function (n) {\n};\n", "price"),
        ("export default function inEuros(n) {\n}\n", "inEuros"),
        ("function inEuros(n) {\n}\nexport default inEuros;\n", "inEuros"),
    ] {
        let repo = Repo::new();
        repo.commit("Add", &[("price.js", text), ("app.js", app), ("job.js", job)]);
        repo.write("price.js", text.replace("(n)", "(n, m)"));
        let expected = format!("app.js:3 a: uses `{name}`\njob.js:3 b: uses `{name}`");
        assert!(users(&repo).starts_with(&expected), "{text}: {}", users(&repo));
    }
}
