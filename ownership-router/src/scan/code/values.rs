//! The strings that expressions stand for.
//!
//! A value is kept as a template in which `${NAME}` is a constant, because the constant may be
//! defined in a file that has not been read yet.

use foldhash::HashMap;

use crate::scan::facts::is_variable;
use crate::scan::parse::tokens::{Span, Tokens};

const LONGEST_VALUE: usize = 512;
/// An expression with more tokens is not a path or a name.
const LONGEST_EXPRESSION: usize = 32;

/// The string constants of a repo. `None` stands for a name with several values.
#[derive(Default)]
pub(super) struct Constants {
    by_file: HashMap<(usize, String), Option<String>>,
    shared: HashMap<String, Option<String>>,
}

impl<'a> Tokens<'a> {
    /// The template of strings and names joined by `+`.
    pub(super) fn value(&self, span: Span) -> Option<String> {
        let (mut template, mut at) = (String::new(), span.start);
        if span.len() > LONGEST_EXPRESSION {
            return None;
        }
        at += usize::from(self.is(at, "&"));
        loop {
            match self.string(at) {
                Some(text) if text.len() > LONGEST_VALUE => return None,
                Some(text) if self.is_format(at) => {
                    template.push_str(
                        &text
                            .replace("{{", "\0")
                            .replace('{', "${")
                            .replace('\0', "{")
                            .replace("}}", "}"),
                    );
                }
                Some(text) => template.push_str(text),
                None => {
                    template.push_str("${");
                    while at + 2 < span.end && matches!(self.code(at + 1), "." | "::") {
                        template.push('.');
                        at += 2;
                    }
                    template.extend([self.word(at)?, "}"]);
                }
            }
            match at + 1 {
                end if end >= span.end => return Some(template),
                end if self.is(end, "+") => at += 2,
                _ => return None,
            }
        }
    }

    /// The values in a list, or the one value.
    pub(super) fn values(&self, span: Span) -> Vec<String> {
        let mut openings = self.level(span.clone()).take(6);
        let tuple = self.group(span.start, "(");
        let items = openings
            .find_map(|at| self.group(at, "[").or(self.group(at, "{")).filter(|g| !g.is_empty()));
        match tuple.or(items) {
            Some(items) => self.list(items).filter_map(|item| self.value(item)).take(16).collect(),
            None => self.value(span).into_iter().collect(),
        }
    }

    /// The argument called one of `keys`, in `arguments` or in an object among them.
    pub(super) fn named(&self, arguments: Span, keys: &[&str]) -> Option<Span> {
        let among = |span| {
            self.list(span).find_map(|item| {
                let is_it = keys.contains(&self.text(item.start)) && self.is_named(&item);
                is_it.then_some(item.start + 2..item.end)
            })
        };
        let object = |at| self.group(at, "{").or_else(|| self.group(at, "["));
        among(arguments.clone())
            .or_else(|| self.level(arguments).filter_map(object).find_map(among))
    }

    /// The arguments that have no name.
    pub(super) fn positional(&self, arguments: Span) -> impl Iterator<Item = Span> {
        self.list(arguments).filter(|item| !self.is_named(item))
    }

    /// The variable that the expression at `at` is assigned to.
    pub(super) fn assigned_to(&self, at: usize) -> Option<&'a str> {
        let sign =
            at.checked_sub(1 + usize::from(matches!(self.before(at, 1), "new" | "await")))?;
        if !matches!(self.code(sign), "=" | ":=") {
            return None;
        }
        // A type may have arguments, as in `Final[str]` and `Annotated[str, Doc("…")]`.
        let mut depth = 0;
        let type_start = (1..LONGEST_EXPRESSION).find(|&steps| {
            let code = self.before(sign, steps);
            depth += i32::from(code == "]");
            let in_type = depth > 0
                || matches!(code, "&" | "." | "<" | ">" | "|")
                || code.starts_with(char::is_alphabetic);
            depth -= i32::from(code == "[");
            !in_type || self.line(sign.wrapping_sub(steps)) != self.line(sign)
        });
        match type_start.filter(|&steps| steps > 1 && self.before(sign, steps) == ":") {
            Some(colon) => self.word(sign.checked_sub(colon + 1)?),
            None => self.word(sign.checked_sub(1)?),
        }
    }

    /// The variable that has the string at `at` unless a setting says otherwise, as in
    /// `topic = getenv("TOPIC") ?? "pots"`.
    fn default_of(&self, at: usize) -> Option<&'a str> {
        let is_default = match (self.before(at, 2), self.before(at, 1)) {
            ("?", "?" | ":") | ("|", "|") | (_, "or") => true,
            (_, mark) => {
                mark == "," && matches!(self.before(at, 4), "getenv" | "getEnv" | "get" | "fetch")
            }
        };
        let line = (0..at).rev().take(if is_default { 16 } else { 0 });
        let sign = line
            .take_while(|&other| self.line(other) == self.line(at))
            .find(|&at| matches!(self.code(at), "=" | ":="))?;
        self.assigned_to(sign + 1)
    }

    fn is_named(&self, item: &Span) -> bool {
        item.len() > 2 && matches!(self.code(item.start + 1), ":" | "=" | "=>")
    }
}

impl Constants {
    pub(super) fn collect(&mut self, tokens: &Tokens<'_>, file: usize) {
        for at in tokens.all() {
            let is_sum = tokens.is(at + 1, "+") && tokens.string(at + 2).is_some();
            // `API = ROOT` names another constant.
            let is_alias = tokens.before(at, 1) == "="
                && tokens.word(at).is_some_and(is_variable)
                && tokens.line(at + 1) != tokens.line(at);
            if tokens.string(at).is_none() && !is_sum && !is_alias {
                continue;
            }
            let member = Some(tokens.before(at, 2))
                .filter(|name| tokens.before(at, 1) == ":" && name.starts_with(char::is_uppercase));
            let Some(name) = tokens.assigned_to(at).or(member).or_else(|| tokens.default_of(at))
            else {
                continue;
            };
            let is_argument = tokens.before(at, 1) == "="
                && matches!(tokens.before(at, 3), "(" | ",")
                && matches!(tokens.code(at + 1), ")" | ",");
            if is_argument && name.starts_with(char::is_lowercase) {
                continue;
            }
            let operands = (at..).step_by(2).take(8).find(|&end| !tokens.is(end + 1, "+"));
            let value = operands.and_then(|last| tokens.value(at..last + 1));
            let define = |known: &mut Option<String>| {
                _ = known.take_if(|known| Some(&*known) != value.as_ref())
            };
            define(self.by_file.entry((file, name.to_owned())).or_insert_with(|| value.clone()));
            define(self.shared.entry(name.to_owned()).or_insert_with(|| value.clone()));
        }
    }

    /// `template` with its constants filled in. An unknown one before a path is a configurable base,
    /// and counts as empty.
    pub(super) fn resolve(&self, template: &str, file: usize) -> Option<String> {
        let mut text = template.to_owned();
        for _ in 0..8 {
            let Some((before, rest)) = text.split_once("${") else { return Some(text) };
            let (expression, after) = rest.split_once('}')?;
            let (expression, default) =
                expression.split_once(':').map_or((expression, None), |(e, d)| (e, Some(d)));
            let name = expression.rsplit('.').next().unwrap_or_default();
            // A bare lower-case name is a local variable, so a constant in another file is not it.
            let may_be_shared = name.starts_with(char::is_uppercase) || name != expression;
            let known = self
                .by_file
                .get(&(file, name.to_owned()))
                .or(self.shared.get(name).filter(|_| may_be_shared));
            let base = (before.is_empty() && after.starts_with('/')).then_some("");
            text = [before, known.and_then(Option::as_deref).or(default).or(base)?, after].concat();
        }
        None
    }
}
