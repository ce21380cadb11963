//! Which router each variable, and each stretch of a file, stands for.

use foldhash::HashMap;

use super::file::{File, RouterId};
use crate::scan::frameworks::{self, Role};
use crate::scan::parse::tokens::{Span, Tokens};
use plaintext::kinds::Language;

/// Positions are visited in order, so what has ended is dropped when it is next looked at.
pub(super) struct Scopes<'a> {
    root: RouterId,
    open: Vec<(usize, RouterId)>,
    /// Blocks that have been seen from outside, by their first position.
    ahead: HashMap<usize, (usize, RouterId)>,
    variables: HashMap<&'a str, Vec<(Span, RouterId)>>,
}

/// A named function.
pub(super) struct Function<'a> {
    pub(super) name: &'a str,
    pub(super) receiver: &'a str,
    pub(super) parameters: Span,
    pub(super) body: Span,
}

impl<'a> Scopes<'a> {
    pub(super) fn new(root: RouterId) -> Self {
        Self { root, open: Vec::new(), ahead: HashMap::default(), variables: HashMap::default() }
    }

    pub(super) fn advance_to(&mut self, at: usize) {
        while self.open.pop_if(|(end, _)| *end <= at).is_some() {}
        self.open.extend(self.ahead.remove(&at));
    }

    pub(super) fn current(&self) -> RouterId {
        self.open.last().map_or(self.root, |(_, router)| *router)
    }

    /// Makes `router` the current one throughout `block`, which lies ahead.
    pub(super) fn enter(&mut self, block: Span, router: RouterId) {
        if !block.is_empty() {
            self.ahead.insert(block.start, (block.end, router));
        }
    }

    /// Binds `name` from `start` to the end of the current block.
    pub(super) fn assign(&mut self, name: &'a str, start: usize, router: RouterId) {
        self.bind(name, start..self.open.last().map_or(usize::MAX, |(end, _)| *end), router);
    }

    pub(super) fn bind(&mut self, name: &'a str, span: Span, router: RouterId) {
        self.variables.entry(name).or_default().push((span, router));
    }

    pub(super) fn lookup(&mut self, name: &str, at: usize) -> Option<RouterId> {
        let bindings = self.variables.get_mut(name)?;
        while bindings.pop_if(|(span, _)| span.end <= at).is_some() {}
        let visible = bindings.iter().rev().take(64).find(|(span, _)| span.contains(&at));
        visible.map(|(_, router)| *router)
    }
}

impl<'a> Function<'a> {
    /// The function whose definition starts at `at`.
    pub(super) fn at(file: &File<'a>, at: usize) -> Option<Self> {
        let tokens = &file.tokens;
        let (name, receiver) = match (file.language, tokens.word(at)?) {
            (Language::Go, "func") => match tokens.group(at + 1, "(") {
                Some(receiver) => (receiver.end + 1, tokens.before(receiver.end, 1)),
                None => (at + 1, ""),
            },
            (Language::Rust, "fn") => (at + 1, ""),
            (Language::Kotlin, "fun") => (at + if tokens.is(at + 2, ".") { 3 } else { 1 }, ""),
            (Language::CSharp, _) if tokens.is(at + 1, "(") && tokens.is(at + 2, "this") => {
                (at, "")
            }
            (language, "function") if language.is_javascript() => (at + 1, ""),
            (language, "const") if language.is_javascript() => {
                let sign =
                    tokens.level(at + 2..usize::MAX).take(8).find(|&at| tokens.is(at, "="))?;
                let (parameters, body) = closure(tokens, sign + 1)?;
                return Some(Self { name: tokens.word(at + 1)?, receiver: "", parameters, body });
            }
            _ => return None,
        };
        let mut after =
            tokens.level(name + 1..usize::MAX).take(32).take_while(|&at| !tokens.is(at, ";"));
        let parameters = after.find_map(|at| tokens.group(at, "("))?;
        let body = after.find_map(|at| tokens.group(at, "{"))?;
        Some(Self { name: tokens.word(name)?, receiver, parameters, body })
    }

    /// The parameters whose type is that of a router.
    pub(super) fn routers(&self, file: &File<'a>) -> impl Iterator<Item = &'a str> {
        let tokens = &file.tokens;
        tokens.list(self.parameters.clone()).filter_map(|parameter| {
            let (first, last) = (parameter.start, parameter.end - 1);
            let (name, kind) = match file.language {
                Language::CSharp => (last, last.wrapping_sub(1)),
                _ => (first, last),
            };
            tokens
                .word(name)
                .filter(|_| first < last && frameworks::has(Role::RouterType, tokens.code(kind)))
        })
    }
}

/// The parameters and the body of the nameless function that starts at `at`.
pub(super) fn closure(tokens: &Tokens<'_>, at: usize) -> Option<(Span, Span)> {
    let at = at + usize::from(tokens.is(at, "async"));
    let has_keyword = matches!(tokens.code(at), "func" | "function");
    let at = at + usize::from(has_keyword);
    let parameters = tokens.group(at, "(").or(tokens.is(at + 1, "=>").then_some(at..at + 1))?;
    let after =
        || tokens.level(tokens.next(at)..usize::MAX).take(12).take_while(|&at| !tokens.is(at, ";"));
    let body = after().find(|&at| tokens.is(at, "{"))?;
    (has_keyword || tokens.before(body, 1) == "=>")
        .then_some((parameters, tokens.group(body, "{")?))
}
