use crate::support::index;

/// Each has a type `Kiln` whose `fire` is used once, in `bake`, and stands in a comment and a string.
const SAMPLES: [(&str, &str); 12] = [
    (
        "a.rs",
        "struct Kiln;\nimpl<T> Kiln<T> {\n  fn fire(&self) {}\n}\nfn bake() { /* fire */ f(\"fire\");\n  log!(k.fire()); }",
    ),
    (
        "a.go",
        "package a\ntype Kiln struct{}\nfunc (k *Kiln[T]) fire() {}\n\nfunc bake() { f(`fire`) // fire\n  k.fire() }\n",
    ),
    (
        "a.py",
        "class Kiln:\n  @hot\n  def fire(self): pass\ndef bake():\n  '''fire''' # fire\n  x = f'{k.fire()} a'",
    ),
    (
        "a.js",
        "function Kiln() {}\n\nKiln.prototype.fire = function () {};\nconst bake = () => { // fire\n  f(/fire/, <p>fire</p>);\n  const x = `${k.fire()}`; };",
    ),
    (
        "a.ts",
        "export class Kiln<T> {\n  heat = 1;\n  fire = (a: T): void => {};\n}\nexport function bake() { f('fire'); // fire\n  k?.fire(<T>x); }",
    ),
    (
        "a.tsx",
        "interface Kiln {\n  heat: number;\n  fire(): void;\n}\nconst bake = () => <p title='fire'>fire\n  {k.fire()}</p>;",
    ),
    (
        "A.java",
        "class Kiln {\n  int heat;\n  <T> void fire() {}\n}\nclass B { void bake() { f(\"fire\"); /* fire */\n  int x = k.fire(); } }",
    ),
    (
        "a.cs",
        "namespace N; class Kiln {\n  int heat;\n  void fire() {}\n}\nclass B { void bake() { f(@\"fire\"); // fire\n  var x = $\"{k.fire()}\"; } }",
    ),
    (
        "a.cpp",
        "namespace n { class Kiln;\n\nconst int &Kiln::fire() {}\n\nvoid bake() { f(R\"(fire)\"); // fire\n  int x = k->fire(); } }",
    ),
    (
        "a.c",
        "struct Kiln {\n  int heat;\n  void (*fire)(void);\n};\nstatic char *bake(void) { f(\"fire\"); /* fire */\n  struct Kiln *x = k->fire(); }",
    ),
    (
        "a.rb",
        "class Shop::Kiln\n  HEAT = 1\n  def self.fire; end\nend\ndef bake; f('fire') # fire\n  x = \"#{k.fire}\"; end",
    ),
    (
        "a.php",
        "<?php class Kiln {\n  const HEAT = 1;\n  public function fire() {}\n}\nfunction bake() { f('fire'); // fire\n  $x = \"{$k->fire()}\"; } ?> fire",
    ),
];

#[test]
fn each_language_has_its_definitions_and_uses() {
    for (path, text) in SAMPLES {
        let found = index(&[(path, text)]).refs("fire").unwrap();
        let lines = [found.definitions, found.uses].map(|all| {
            Vec::from_iter(
                all.into_iter()
                    .map(|it| (it.line, it.symbol.unwrap_or_default().replace("B.", ""))),
            )
        });
        assert_eq!(lines, [[(3, "Kiln.fire".to_owned())], [(6, "bake".to_owned())]], "{path}");
    }
}

#[test]
fn an_outline_has_kinds_lines_and_signatures() {
    let text = "const MAX: u8 = 3;\n\npub struct Kiln {\n    heat: u8,\n}\n\nimpl Kiln {\n    /// Fires.\n    \
        pub fn fire(\n        &self,\n        hours: u8,\n    ) -> bool {\n        let x = 1;\n    }\n}\n";
    let map = index(&[("kiln.rs", text)]).outline("kiln.rs", 0).unwrap();
    let kinds = Vec::from_iter(map.symbols.iter().map(|it| format!("{} {}", it.kind, it.name)));
    assert_eq!(kinds, ["variable MAX", "struct Kiln", "field heat", "impl Kiln", "method fire"]);
    assert!(
        map.to_string()
            .ends_with("  7-15 impl Kiln\n    9-14 pub fn fire(&self, hours: u8) -> bool\n"),
        "{map}"
    );
}

#[test]
fn each_name_of_a_declaration_is_defined() {
    for (path, text, expected) in [
        ("a.py", "WIDTH, HEIGHT = 1, 2\n(a, b) = f()\n", "WIDTH HEIGHT a b"),
        ("a.go", "package a\nvar low, high int\n", "low high"),
        (
            "a.js",
            "const { open, shut: close } = damper;\nconst { x } = require('x');",
            "open close",
        ),
        (
            "a.ts",
            "enum Cone {\n  Low,\n  Mid = 2,\n  High,\n}\nconst [on] = f();",
            "Cone Low Mid High on",
        ),
        ("a.js", "export default function () {}\nexport const a = 1;", "default a"),
    ] {
        let map = index(&[(path, text)]).outline(path, 0).unwrap();
        assert_eq!(Vec::from_iter(map.symbols.iter().map(|it| &*it.name)).join(" "), expected);
    }
}

#[test]
fn a_name_is_found_as_its_language_writes_it() {
    let index = index(&[
        (
            "a.rs",
            "const HEAT: u8 = 1;\nfn a() { f!(\"{HEAT:?}\"); }\nfn b() { f!(\"{{HEAT}}\"); }\n// {HEAT}",
        ),
        (
            "a.js",
            "const user$ = 1;\nf(user$);\nf(user);\nclass A {\n  #bump() {}\n  b() { this.#bump(); }\n}",
        ),
        ("a.rb", "def pack_up\nend\n"),
        ("Rakefile", "task :a do\n  pack_up\nend\n"),
    ]);
    for (name, lines) in [
        ("HEAT", [1, 2]),
        ("user$", [1, 2]),
        ("#bump", [5, 6]),
        ("A.#bump", [5, 6]),
        ("pack_up", [1, 2]),
    ] {
        let found = index.refs(name).unwrap();
        let all = found.definitions.iter().chain(&found.uses);
        assert_eq!(Vec::from_iter(all.map(|it| it.line)), lines, "{name}");
    }
    assert_eq!(index.refs("user").unwrap().uses.len(), 1);
}
