//! Expressions such as `app.router.group("/x").get("/y", handler)`.

use crate::scan::parse::tokens::{Span, Tokens};

pub(super) struct Link<'a> {
    pub(super) name: &'a str,
    pub(super) at: usize,
    /// `None` if it is not called.
    pub(super) arguments: Option<Span>,
    /// Kotlin's block after the arguments.
    pub(super) block: Option<Span>,
}

/// A link that is called, with its arguments taken apart.
pub(super) struct Call<'c, 'a> {
    pub(super) link: &'c Link<'a>,
    pub(super) chain: &'c [Link<'a>],
    pub(super) arguments: Span,
    /// The arguments that have no name.
    pub(super) given: Vec<Span>,
    /// The value of the first of those.
    pub(super) path: Option<String>,
    /// The value of an argument called `prefix`.
    pub(super) prefix: Option<String>,
    pub(super) line: usize,
}

impl<'c, 'a> Call<'c, 'a> {
    pub(super) fn new(tokens: &Tokens<'_>, link: &'c Link<'a>, chain: &'c [Link<'a>]) -> Self {
        let arguments = link.arguments.clone().unwrap_or_default();
        let given: Vec<_> = tokens.positional(arguments.clone()).take(32).collect();
        let path = given.first().and_then(|first| tokens.value(first.clone()));
        let prefix = tokens
            .named(arguments.clone(), &["prefix", "url_prefix"])
            .and_then(|span| tokens.value(span));
        Self { link, chain, arguments, given, path, prefix, line: tokens.line(link.at) }
    }

    /// The arguments of the link called `name`, near the start of the chain.
    pub(super) fn arguments_of(&self, name: &str) -> Option<Span> {
        self.chain.iter().take(16).find(|link| link.name == name)?.arguments.clone()
    }
}

pub(super) fn is_start(tokens: &Tokens<'_>, at: usize) -> bool {
    tokens.word(at).is_some() && !is_connector(tokens.before(at, 1))
}

/// The links of the chain that starts at `at`.
pub(super) fn links<'a>(
    tokens: &Tokens<'a>,
    at: usize,
    has_blocks: bool,
) -> impl Iterator<Item = Link<'a>> {
    let mut next = Some(at);
    std::iter::from_fn(move || {
        let at = next.take()?;
        let name = tokens.word(at)?;
        let mut end = after_type_arguments(tokens, at + 1);
        let mut take = |opening| tokens.group(end, opening).inspect(|group| end = group.end + 1);
        let arguments = take("(");
        let block = has_blocks.then(|| take("{")).flatten();
        next = is_connector(tokens.code(end)).then_some(end + 1);
        Some(Link { name, at, arguments: arguments.or(block.as_ref().map(|_| 0..0)), block })
    })
}

fn is_connector(code: &str) -> bool {
    matches!(code, "." | "::" | "->" | "?.")
}

/// Skips `<T>` where a call follows it.
fn after_type_arguments(tokens: &Tokens<'_>, at: usize) -> usize {
    if !tokens.is(at, "<") {
        return at;
    }
    let mut depth = 0;
    let closing = tokens.level(at..usize::MAX).take(32).find(|&at| {
        depth += i32::from(tokens.is(at, "<")) - i32::from(tokens.is(at, ">"));
        depth == 0
    });
    closing.map(|at| at + 1).filter(|&after| tokens.is(after, "(")).unwrap_or(at)
}
