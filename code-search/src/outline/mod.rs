//! The definitions in a file: parsed where there is a grammar, and else told by the look of lines.

#[cfg(feature = "tree-sitter")]
mod grammars;
pub(crate) mod guess;
#[cfg(feature = "tree-sitter")]
mod parse;
#[cfg(feature = "tree-sitter")]
mod shard;
mod store;
pub(crate) mod units;

use std::fmt;
use std::ops::Range;

use serde::Serialize;

pub(crate) use self::store::outlines;
use crate::code::Code;

/// Definitions inside more others than this are left out, which bounds the work for any file.
const DEEPEST: usize = 16;

/// What a definition defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// A function of no type.
    Function,
    /// A function of a type.
    Method,
    /// A function's declaration in C or C++, whose body is elsewhere.
    Prototype,
    /// A macro.
    Macro,
    /// A class or record.
    Class,
    /// A struct or union.
    Struct,
    /// An interface or trait.
    Interface,
    /// An enumeration.
    Enum,
    /// Any other type.
    Type,
    /// A module or namespace.
    Module,
    /// A block of Rust that gives a type methods.
    Impl,
    /// A constant, or a variable outside of any function.
    Variable,
    /// A field, property or variant of a type.
    Field,
}

/// What is known of a file's structure. It holds places, not text, so it is safe to store.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outline {
    /// In the order of their starts.
    pub(crate) definitions: Vec<Definition>,
    /// The bytes of comments and strings, in order.
    pub(crate) inert: Vec<Range<usize>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Definition {
    pub(crate) kind: Kind,
    /// The bytes of its name.
    pub(crate) name: Range<usize>,
    /// The bytes that name its type. Empty if it has none.
    pub(crate) owner: Range<usize>,
    /// Its lines, from 0.
    pub(crate) lines: Range<usize>,
    /// How many definitions are around it.
    pub(crate) depth: usize,
}

impl Kind {
    #[cfg(feature = "tree-sitter")]
    #[rustfmt::skip]
    const ALL: [Self; 13] = [
        Self::Function, Self::Method, Self::Prototype, Self::Macro, Self::Class, Self::Struct,
        Self::Interface, Self::Enum, Self::Type, Self::Module, Self::Impl, Self::Variable, Self::Field,
    ];

    pub(crate) fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Macro)
    }

    /// Whether what is defined inside it belongs to it.
    pub(crate) fn has_members(self) -> bool {
        use Kind::*;
        matches!(self, Class | Struct | Interface | Enum | Type | Module | Impl | Variable)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Outline {
    /// Adds a definition that lies inside those at `around`, outermost first.
    fn push(&mut self, mut definition: Definition, around: &[usize]) -> usize {
        let outer = around.last().map(|&at| &self.definitions[at]);
        let outer = outer.filter(|outer| outer.kind.has_members());
        let is_of_type = outer.is_some_and(|outer| outer.kind != Kind::Module);
        definition.kind = match definition.kind {
            Kind::Function if is_of_type || !definition.owner.is_empty() => Kind::Method,
            Kind::Variable if is_of_type => Kind::Field,
            kind => kind,
        };
        if let Some(outer) = outer.filter(|_| definition.owner.is_empty()) {
            definition.owner = outer.name.clone();
        }
        definition.depth = around.len();
        self.definitions.push(definition);
        self.definitions.len() - 1
    }

    /// The innermost definition that holds a line.
    pub(crate) fn around(&self, line: usize) -> Option<&Definition> {
        self.all_around(line).next()
    }

    /// The definitions that hold a line, innermost first.
    pub(crate) fn all_around(&self, line: usize) -> impl Iterator<Item = &Definition> {
        let started = self.definitions.partition_point(|it| it.lines.start <= line);
        // One at the top starts after all earlier ones have ended.
        let (earlier, mut is_past_top) = (self.definitions[..started].iter().rev(), false);
        let near =
            earlier.take_while(move |it| !std::mem::replace(&mut is_past_top, it.depth == 0));
        near.filter(move |it| it.lines.contains(&line))
    }

    /// Whether a definition is a test that lives beside the code, as in Rust.
    pub(crate) fn is_test(&self, definition: &Definition, code: &Code) -> bool {
        let above = code.line(definition.lines.start.saturating_sub(1)).trim();
        let earlier =
            self.definitions.partition_point(|it| it.lines.start <= definition.lines.start);
        let top = self.definitions[..earlier].iter().rev().take(500).find(|it| it.depth == 0);
        (above.starts_with("#[") && above.ends_with("test]"))
            || top.is_some_and(|it| {
                it.kind == Kind::Module && matches!(it.name(code), "tests" | "test")
            })
    }

    /// Whether a byte is in a comment or a string.
    pub(crate) fn is_inert(&self, at: usize) -> bool {
        let next = self.inert.partition_point(|range| range.end <= at);
        self.inert.get(next).is_some_and(|range| range.contains(&at))
    }
}

impl Definition {
    fn new(kind: Kind, name: Range<usize>, owner: Range<usize>, lines: Range<usize>) -> Self {
        Self { kind, name, owner, lines, depth: 0 }
    }

    pub(crate) fn name<'a>(&self, code: &'a Code) -> &'a str {
        code.text.get(self.name.clone()).unwrap_or_default()
    }

    pub(crate) fn owner<'a>(&self, code: &'a Code) -> Option<&'a str> {
        code.text.get(self.owner.clone()).filter(|owner| !owner.is_empty())
    }

    /// `Class.method`, or the name alone.
    pub(crate) fn symbol(&self, code: &Code) -> String {
        let name = self.name(code);
        self.owner(code).map_or_else(|| name.to_owned(), |owner| format!("{owner}.{name}"))
    }
}
