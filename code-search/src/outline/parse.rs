//! From a syntax tree to an outline, alike for all grammars.

use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use plaintext::kinds;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::grammars::{GRAMMARS, Grammar};
use super::{DEEPEST, Definition, Kind, Outline, guess};
use crate::code::Code;

/// A syntax tree takes some fifty times the memory of its text.
const LONGEST: usize = 768 << 10;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Other,
    Defines(Kind),
    /// A function or block that is a value. What it binds is local.
    Closure,
    Comment,
    /// A string, or a piece of one. Its other children are code that is put into it.
    Text,
}

/// The row of the grammar that a file is parsed with.
pub(super) fn grammar_of(path: &str, code: &Code) -> Option<usize> {
    let extension = kinds::extension(path);
    let row = GRAMMARS.iter().position(|grammar| grammar.extensions.contains(&extension));
    row.filter(|_| code.text.len() <= LONGEST)
}

pub(super) fn outline(row: usize, path: &str, code: &Code) -> Outline {
    static ROLES: [OnceLock<Vec<Role>>; GRAMMARS.len()] = [const { OnceLock::new() }; _];
    let Some(tree) = parse(&GRAMMARS[row], &code.text) else { return guess::outline(path, code) };
    let mut outline = read(&tree, ROLES[row].get_or_init(|| roles(&GRAMMARS[row])), &code.text);
    if tree.root_node().has_error() {
        // Macros and newer syntax can derail a parse for the rest of the file.
        let guessed = guess::definitions(path, code);
        let callable = |all: &[Definition]| all.iter().filter(|it| it.kind.is_callable()).count();
        if 2 * callable(&guessed) > 3 * callable(&outline.definitions) {
            outline.definitions = guessed;
        }
    }
    outline
}

/// The bound is on steps and not on time, so that a busy machine gives the same result.
fn parse(grammar: &Grammar, text: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&(grammar.language)()).ok()?;
    // It is called every hundred steps, and real code takes less than one step a byte.
    let mut calls_left = 100 + text.len() / 50;
    let mut progress = |state: &ParseState| {
        // A step of recovery from an error is far dearer.
        calls_left = calls_left.saturating_sub(if state.has_error() { 8 } else { 1 });
        if calls_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let mut rest = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(&mut rest, None, Some(options))
}

/// The role of each kind of node, by its number.
#[rustfmt::skip]
fn roles(grammar: &Grammar) -> Vec<Role> {
    let language = (grammar.language)();
    let role = |id: u16| {
        let name = language.node_kind_for_id(id).filter(|_| language.node_kind_is_named(id))?;
        let mut rows = grammar.definitions.iter();
        let row = rows.find(|(_, nodes)| nodes.split(' ').any(|node| node == name));
        Some(match name {
            _ if let Some((kind, _)) = row => Role::Defines(*kind),
            "arrow_function" | "function_expression" | "generator_function" | "func_literal"
            | "lambda" | "lambda_expression" | "anonymous_function" | "do_block"
            | "accessor_declaration" | "operator_declaration" | "static_initializer" => Role::Closure,
            "regex" | "regex_pattern" | "jsx_text" | "text" | "char_literal" | "character_literal"
            | "rune_literal" => Role::Text,
            _ if name.contains("comment") => Role::Comment,
            _ if name.contains("string") || name.contains("doc_") => Role::Text,
            _ => Role::Other,
        })
    };
    (0..language.node_kind_count() as u16).map(|id| role(id).unwrap_or(Role::Other)).collect()
}

/// Walks the tree without recursion, as it can be of any depth.
fn read(tree: &Tree, roles: &[Role], text: &str) -> Outline {
    let role = |node: Node<'_>| *roles.get(usize::from(node.kind_id())).unwrap_or(&Role::Other);
    let (mut outline, mut cursor, mut depth) = (Outline::default(), tree.walk(), 0);
    // The definitions around the cursor, the depths of their nodes, and that of the outermost function.
    let (mut around, mut depths, mut local_from) = (Vec::new(), Vec::new(), None);
    loop {
        let node = cursor.node();
        while depths.pop_if(|outer| *outer >= depth).is_some() {
            around.pop();
        }
        local_from = local_from.filter(|outer| *outer < depth);
        let mut enters = true;
        match role(node) {
            Role::Text if node.named_child_count() > 0 => {}
            Role::Comment | Role::Text => {
                outline.inert.push(node.byte_range());
                enters = false;
            }
            Role::Closure => local_from = local_from.or(Some(depth)),
            Role::Defines(kind) if around.len() < DEEPEST => {
                let value = field(node, &["value", "right"]);
                let is_closure = value.is_some_and(|value| role(value) == Role::Closure);
                let (names, is_local) = (names(node, kind), local_from.is_some());
                let found = names
                    .iter()
                    .filter_map(|name| definition(node, *name, kind, is_closure, is_local, text));
                let added = Vec::from_iter(found.map(|it| outline.push(it, &around)));
                if let [only] = added[..]
                    && node.kind() != "enum_body"
                {
                    around.push(only);
                    depths.push(depth);
                }
                local_from = local_from.or(matches!(kind, Kind::Function).then_some(depth));
            }
            _ => {}
        }
        if enters && cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                // An enum's bare members were added before those with a value.
                outline.definitions.sort_by_key(|it| it.lines.start);
                return outline;
            }
            depth -= 1;
        }
    }
}

/// The nodes that hold the names which `node` defines.
fn names<'a>(node: Node<'a>, kind: Kind) -> Vec<Node<'a>> {
    let mut cursor = node.walk();
    let first = match node.kind() {
        _ if kind == Kind::Impl => field(node, &["type"]),
        "const_element" => node.named_child(0),
        // What is exported by default need have no name.
        "export_statement" => node.children(&mut cursor).find(|it| it.kind() == "default"),
        "enum_body" | "var_spec" | "const_spec" => {
            return node
                .children_by_field_name("name", &mut cursor)
                .filter(Node::is_named)
                .collect();
        }
        _ => field(node, &["name", "declarator", "left", "key", "property"]),
    };
    match first {
        // As in `WIDTH, HEIGHT = 1, 2` and `const { open, shut: close } = damper`.
        Some(list) if list.kind().ends_with("_pattern") || list.kind().ends_with("_list") => {
            let bound = |part| field(part, &["value", "left"]).unwrap_or(part);
            let parts = list.named_children(&mut cursor).map(bound);
            parts.filter(|it| it.kind().contains("identifier") || it.kind() == "constant").collect()
        }
        first => Vec::from_iter(first),
    }
}

fn definition(
    node: Node<'_>,
    name: Node<'_>,
    kind: Kind,
    holds_function: bool,
    is_local: bool,
    text: &str,
) -> Option<Definition> {
    let node = if node.kind() == "enum_body" { name } else { node };
    let Name { name, mut owner, is_called } = Name::of(name, text)?;
    let is_import = || {
        let value = field(node, &["value"]).and_then(|value| text.get(value.byte_range()));
        value.is_some_and(|value| value.starts_with("require("))
    };
    let kind = match (kind, field(node, &["type"]).map(|node| node.kind())) {
        (Kind::Variable | Kind::Method, _) if holds_function => Kind::Function,
        (Kind::Method, _) => return None,
        (Kind::Variable | Kind::Field, _) if is_local || is_import() => return None,
        (Kind::Variable | Kind::Field, _) if is_called => Kind::Prototype,
        (Kind::Type, Some("struct_type")) => Kind::Struct,
        (Kind::Type, Some("interface_type")) => Kind::Interface,
        // `struct kiln *next` and `mod kiln;` define nothing.
        (Kind::Class | Kind::Struct | Kind::Enum | Kind::Module, _)
            if (node.kind().ends_with("_specifier") || node.kind() == "mod_item")
                && field(node, &["body"]).is_none() =>
        {
            return None;
        }
        _ => kind,
    };
    let receiver =
        field(node, &["receiver"]).and_then(|list| field(list.named_child(0)?, &["type"]));
    if let Some(receiver) = receiver.and_then(|receiver| Name::of(receiver, text)) {
        owner = receiver.name;
    }
    let end = node.end_position();
    let first = node.start_position().row;
    let lines = first..(end.row + usize::from(end.column > 0)).max(first + 1);
    Some(Definition::new(kind, name, owner, lines))
}

struct Name {
    name: Range<usize>,
    owner: Range<usize>,
    /// Whether a list of parameters follows it.
    is_called: bool,
}

impl Name {
    /// Digs the name out of pointers, type arguments and qualifiers.
    fn of(mut node: Node<'_>, text: &str) -> Option<Self> {
        let (mut owner, mut is_called) = (0..0, false);
        for _ in 0..DEEPEST {
            if node.named_child_count() == 0 {
                return Some(Self { name: node.byte_range(), owner, is_called })
                    .filter(|it| !it.name.is_empty());
            }
            if let Some(outer) = field(node, &["scope", "object"]) {
                owner = owner_in(outer.byte_range(), text).unwrap_or(0..0);
            }
            is_called |= node.kind() == "function_declarator";
            node = match node.kind() {
                "attribute" | "subscript" | "call" => return None,
                "parenthesized_declarator" => {
                    is_called = false;
                    node.named_child(0)?
                }
                "reference_declarator"
                | "destructor_name"
                | "variable_name"
                | "pointer_type"
                | "string" => node.named_child(0)?,
                _ => field(node, &["name", "declarator", "property", "type"])?,
            };
        }
        None
    }
}

/// The type in a qualifier such as `Kiln.prototype` or `Kiln<T>`.
fn owner_in(qualifier: Range<usize>, text: &str) -> Option<Range<usize>> {
    let whole = text.get(qualifier.clone())?.trim_end_matches(".prototype").split('<').next()?;
    let name = whole.rsplit(['.', ':']).next()?;
    let end = qualifier.start + whole.len();
    let is_type = !matches!(name, "this" | "self" | "module" | "exports" | "window");
    (is_type && name.chars().all(guess::is_in_identifier)).then(|| end - name.len()..end)
}

fn field<'a>(node: Node<'a>, names: &[&str]) -> Option<Node<'a>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}
