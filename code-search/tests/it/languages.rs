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
