//! Definitions by the look of each line and its indentation, alike for all languages.
//!
//! It is some fifty times quicker than parsing, so the index and the ranking of files rest on it.

use orienteer_search::words;
use plaintext::kinds::{self, FileKind, Language};

use super::{DEEPEST, Definition, Kind, Outline};
use crate::code::Code;

/// A longer line is data.
const LONGEST_LINE: usize = 400;

pub(super) fn outline(path: &str, code: &Code) -> Outline {
    let (language, mut inert) = (Language::of(path), Vec::new());
    for line in code.lines().map(str::trim) {
        each_inert(line, language, |part| inert.push(code.range_of(part)));
    }
    Outline { definitions: definitions(path, code), inert }
}

/// The strings and the comment of a trimmed line. In doubt it is code, as a lost use costs more.
fn each_inert<'a>(line: &'a str, language: Option<Language>, mut visit: impl FnMut(&'a str)) {
    if is_comment(line) {
        return visit(line);
    }
    let (bytes, mut at) = (line.as_bytes(), 0);
    while at < bytes.len() {
        match &bytes[at..] {
            // A division, and a lifetime.
            [b' ', b'/', b'/', ..] if language == Some(Language::Python) => {}
            [b'\'', next, after, ..]
                if language == Some(Language::Rust) && *next != b'\\' && *after != b'\'' => {}
            [b' ', b'/', b'/', b' ', ..]
            | [b' ', b'-', b'-', b' ', ..]
            | [b' ', b'#', b' ', ..] => {
                return visit(&line[at..]);
            }
            [quote @ (b'"' | b'\'' | b'`'), rest @ ..] => {
                let mut is_escaped = false;
                let Some(len) = rest.iter().position(|byte| {
                    let closes = byte == quote && !is_escaped;
                    is_escaped = *byte == b'\\' && !is_escaped;
                    closes
                }) else {
                    return;
                };
                let text = &line[at + 1..][..len];
                // Code may be put into a string.
                if !text.contains(['$', '{']) && !text.contains("\\(") {
                    visit(text);
                }
                at += len + 1;
            }
            _ => {}
        }
        at += 1;
    }
}

/// None for prose and data.
pub(crate) fn definitions(path: &str, code: &Code) -> Vec<Definition> {
    let is_schema = matches!(kinds::extension(path), "proto" | "prisma" | "graphql" | "thrift");
    if FileKind::of(path) != Some(FileKind::Code) && !is_schema && !code.is_script() {
        return Vec::new();
    }
    use Language::{C, CSharp, Cpp, Dart, Java};
    let types_lead = matches!(Language::of(path), Some(C | Cpp | CSharp | Dart | Java));
    let (mut outline, mut open, mut indents) =
        (Outline::default(), Vec::<usize>::new(), Vec::new());
    let mut last_end = 0;
    for (number, whole) in code.lines().enumerate() {
        let line = whole.trim_ascii();
        let is_directive = line.starts_with('#') && !line.starts_with("#define");
        if line.is_empty() || is_comment(line) || is_directive {
            continue;
        }
        let indent = whole.len() - whole.trim_ascii_start().len();
        let closes = line.starts_with('}') || line == "end";
        let is_label = types_lead && line.ends_with(':');
        let goes_on = line.starts_with(['{', ')', ']']) || line.starts_with("where") || is_label;
        while let Some(outer) = indents.pop_if(|outer| *outer >= indent && !goes_on) {
            let end = if closes && outer == indent { number + 1 } else { last_end };
            open.pop().into_iter().for_each(|at| outline.definitions[at].lines.end = end);
        }
        last_end = number + 1;
        if line.len() > LONGEST_LINE || open.len() == DEEPEST {
            continue;
        }
        if let Some((kind, name, owner)) = definition(line, indent == 0, types_lead) {
            let (name, owner) = (code.range_of(name), owner.map_or(0..0, |it| code.range_of(it)));
            open.push(outline.push(Definition::new(kind, name, owner, number..last_end), &open));
            indents.push(indent);
        }
    }
    open.into_iter().for_each(|at| outline.definitions[at].lines.end = last_end);
    outline.definitions
}

/// What is defined: its kind, its name, and its type where the line gives that.
type Found<'a> = (Kind, &'a str, Option<&'a str>);

/// `types_lead` is for languages in which a function starts with its type and no keyword.
#[rustfmt::skip]
fn definition(line: &str, is_top: bool, types_lead: bool) -> Option<Found<'_>> {
    if let Some(rest) = line.strip_prefix("#define ").or_else(|| line.strip_prefix("macro_rules! ")) {
        return named(Kind::Macro, rest);
    }
    let (mut rest, mut is_member) = (line, false);
    loop {
        let (word, after) = first_word(rest);
        let next = after.trim_ascii_start();
        let is_spaced = next.len() < after.len();
        let kind = match word {
            "" | "if" | "else" | "elif" | "for" | "foreach" | "while" | "switch" | "case" | "catch"
            | "try" | "do" | "return" | "new" | "throw" | "await" | "yield" | "match" | "using"
            | "lock" | "fixed" | "go" | "defer" | "import" | "assert" | "with" => return None,
            "pub" if after.starts_with('(') => {
                rest = after.split_once(')')?.1.trim_ascii_start();
                continue;
            }
            "func" if next.starts_with('(') => {
                let (receiver, rest) = next.split_once(')')?;
                let owner = receiver.split('[').next()?.rsplit([' ', '*', '(']).next();
                return named(Kind::Function, rest).filter(|_| is_top).map(|it| (it.0, it.1, owner));
            }
            "impl" if after.starts_with([' ', '<']) => return implemented(after),
            "function" if is_spaced || after.starts_with('*') => Kind::Function,
            _ if !is_spaced || next.starts_with(['=', '(']) => break,
            "def" | "defp" | "fn" | "fun" | "func" | "sub" | "proc" | "rpc" => Kind::Function,
            "class" | "record" | "object" => Kind::Class,
            "struct" | "union" | "message" | "model" => Kind::Struct,
            "interface" | "trait" | "protocol" | "service" => Kind::Interface,
            "enum" => Kind::Enum,
            "type" => Kind::Type,
            "module" | "mod" | "defmodule" => Kind::Module,
            "const" if next.starts_with("fn ") => { rest = next; continue }
            "const" | "let" | "var" | "val" if !types_lead => return binding(next, is_top),
            "public" | "protected" | "private" | "internal" | "pub" | "export" | "default" | "async"
            | "static" | "abstract" | "final" | "sealed" | "partial" | "unsafe" | "override"
            | "declare" | "local" | "open" | "data" | "readonly" | "typedef" | "suspend" => {
                is_member |= matches!(word, "public" | "protected" | "private" | "internal");
                rest = next;
                continue;
            }
            _ => break,
        };
        let found = named(kind, next.trim_start_matches(['*', '&']))?;
        let tail = next[next.find(found.1)? + found.1.len()..].trim_ascii_start();
        // Neither `struct kiln *fire(…)` nor a sentence that starts with "class" defines a type.
        let is_definition = !tail.starts_with(|c: char| c.is_alphabetic() || "*;,.".contains(c))
            || matches!(first_word(tail).0, "extends" | "implements" | "where" | "do" | "final")
            || (kind == Kind::Type && is_top);
        if is_definition { return Some(found) } else if types_lead { break } else { return None }
    }
    unannounced(rest, is_top, is_member, types_lead)
}

/// A definition that no keyword announces.
fn unannounced(line: &str, is_top: bool, is_member: bool, types_lead: bool) -> Option<Found<'_>> {
    let end = line.bytes().position(|byte| b"({=;\"'".contains(&byte)).unwrap_or(line.len());
    let (head, tail) = (line[..end].trim_ascii_end(), &line[end..]);
    if !types_lead {
        let (word, after) = first_word(line);
        if after.strip_prefix(": ").is_some_and(is_function) {
            return Some((Kind::Function, word, None));
        }
        if let Some(value) = tail.strip_prefix("= ").filter(|_| !head.contains([' ', '['])) {
            let is_constant = is_top && head == word && word.starts_with(char::is_uppercase);
            return match is_function(value) {
                true => named(Kind::Function, head),
                false => is_constant.then_some((Kind::Variable, word, None)),
            };
        }
    }
    // Type parameters follow the name, as in `Fire<T>(`.
    let head = head.strip_suffix('>').and_then(|it| it.rsplit_once('<')).map_or(head, |it| it.0);
    let start = head.trim_end_matches(|c| is_in_identifier(c) || c == ':' || c == '~');
    let (_, name, owner) = named(Kind::Function, &head[start.len()..])?;
    let is_call = tail.starts_with('(');
    if is_member
        && (is_call
            || (types_lead
                && (tail.is_empty() || tail.starts_with(['{']) || tail.starts_with("=>"))))
    {
        return Some((if is_call { Kind::Function } else { Kind::Field }, name, owner));
    }
    let has_type = start.ends_with([' ', '*', '&']) && !start.contains(['+', '?', '|', '.']);
    let is_function = match types_lead {
        true => (has_type || is_top) && !line.ends_with(';'),
        false => {
            let is_callback = tail.contains("=>") || tail.contains("function");
            matches!(start, "" | "get " | "set ")
                && line.ends_with('{')
                && tail.contains(')')
                && !is_callback
                && !tail.contains(['"', '\''])
        }
    };
    (is_call && is_function).then_some((Kind::Function, name, owner))
}

/// What follows `const`, `let` or `var`. A local counts only if it is a function.
fn binding(rest: &str, is_top: bool) -> Option<Found<'_>> {
    let (name, after) = first_word(rest);
    let value = after.split_once("= ").map_or("", |(_, value)| value);
    let kind = if is_function(value) { Kind::Function } else { Kind::Variable };
    let counts = kind == Kind::Function || (is_top && !value.starts_with("require("));
    (counts && !name.is_empty()).then_some((kind, name, None))
}

fn is_function(value: &str) -> bool {
    let value = value.strip_prefix("async ").unwrap_or(value);
    let (word, after) = first_word(value);
    word == "function"
        || after.starts_with(" =>")
        || (value.starts_with('(') && value.contains("=>"))
}

/// The type of a Rust `impl` block, from what follows the keyword.
fn implemented(mut rest: &str) -> Option<Found<'_>> {
    if let Some((_, after)) = rest.split_once(" for ") {
        rest = after;
    } else if rest.starts_with('<') {
        rest = rest.split_once("> ")?.1;
    }
    named(Kind::Impl, rest).map(|(kind, name, _)| (kind, name, None))
}

/// The name at the start of `text`, which may be a path such as `Kiln.prototype.fire`.
fn named(kind: Kind, text: &str) -> Option<Found<'_>> {
    let text = text.trim_ascii_start();
    let end = text.find(|c| !is_in_identifier(c) && !".:~".contains(c)).unwrap_or(text.len());
    let is_filler =
        |part: &&str| matches!(*part, "" | "prototype" | "self" | "this" | "module" | "exports");
    let mut parts = text[..end].rsplit(['.', ':', '~']).filter(|part| !is_filler(part));
    let name = parts.next().filter(|name| !name.starts_with(|c: char| c.is_ascii_digit()))?;
    Some((kind, name, parts.next()))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_in_identifier(c)).unwrap_or(text.len()))
}

#[inline]
pub(crate) fn is_in_identifier(c: char) -> bool {
    match c.is_ascii() {
        true => c.is_ascii_alphanumeric() || c == '_',
        false => c.is_alphanumeric() && !words::is_unspaced(c),
    }
}

/// Whether a trimmed line is a comment.
pub(crate) fn is_comment(line: &str) -> bool {
    matches!(
        line.as_bytes(),
        [b'/', b'/' | b'*', ..]
            | [b'*' | b'#']
            | [b'*', b' ' | b'/' | b'*' | b'\t', ..]
            | [b'#', b' ' | b'#', ..]
            | [b'-', b'-', b' ', ..]
            | [b'<', b'!', b'-', ..]
    )
}

/// The text between each pair of like quotes.
pub(crate) fn literals(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = memchr::memchr3(b'"', b'\'', b'`', line.as_bytes())?;
        let (quote, rest) = (line.as_bytes()[start], &line[start + 1..]);
        let end = memchr::memchr(quote, rest.as_bytes()).unwrap_or(rest.len());
        line = rest.get(end + 1..).unwrap_or_default();
        Some(&rest[..end])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn symbols(path: &str, text: &str) -> String {
        let code = Code::new(text.to_owned());
        let show = |it: &Definition| format!("{} {:?}", it.symbol(&code), it.lines);
        Vec::from_iter(definitions(path, &code).iter().map(show)).join(", ")
    }

    #[test]
    fn a_line_tells_what_it_defines() {
        for (path, line, symbol) in [
            ("a.go", "func (k *Kiln) open(x int) {", "Kiln.open"),
            ("a.rs", "pub(crate) const fn open<T>(x: T) {", "open"),
            ("a.rs", "impl<T: Hot> Fire for Kiln<T> {", "Kiln"),
            ("a.rb", "def self.open(x)", "open"),
            ("a.lua", "function Kiln:open(x)", "Kiln.open"),
            ("a.ts", "export default class Kiln extends Oven {", "Kiln"),
            ("a.js", "export const open = async () => {", "open"),
            ("a.js", "Kiln.prototype.open = function (x) {", "Kiln.open"),
            ("a.js", "  async open(x) {", "open"),
            ("a.cs", "  public static List<T> Open<T>(int x)", "Open"),
            ("a.c", "static struct kiln *open(int x,", "open"),
            ("a.cc", "void Kiln::open(int x) {", "Kiln.open"),
            ("a.py", "MAX_HEAT = 3", "MAX_HEAT"),
            ("a.java", "  private int heat = read();", ""),
            ("a.java", "  } else if (isHot(x)) {", ""),
            ("a.c", "  struct kiln next;", ""),
            ("a.js", "  const heat = read();", ""),
            ("a.js", "describe('the kiln', function () {", ""),
            ("a.py", "    class of kilns that fire (slowly)", ""),
            ("a.md", "def open(x):", ""),
        ] {
            assert_eq!(symbols(path, line).trim_end_matches(" 0..1"), symbol, "{line}");
        }
    }

    #[test]
    fn indentation_tells_where_a_definition_ends() {
        let python = "class A:\n  def f(\n  ):\n    x\n\n  def g():\n    y\nz\n";
        assert_eq!(symbols("a.py", python), "A 0..7, A.f 1..4, A.g 5..7");
        assert_eq!(symbols("a.c", "int f()\n{\n#if X\n  x;\n}\n\nint y;"), "f 0..5");
    }
}
