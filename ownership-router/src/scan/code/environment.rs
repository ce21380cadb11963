//! What code expects around it: environment variables, hosts and Go packages.

use super::{File, Language};
use crate::scan::facts::{Facts, Link};
use crate::scan::read::hosts;

/// Every program reads these, so they say nothing about one.
#[rustfmt::skip]
const COMMONPLACE: [&str; 14] = [
    "PORT", "HOST", "HOSTNAME", "HOME", "PATH", "PWD", "USER", "DEBUG", "ENV", "NODE_ENV",
    "RAILS_ENV", "LOG_LEVEL", "RUST_LOG", "OUT_DIR",
];

pub(super) fn read(file: &File<'_>, facts: &mut Facts) {
    let tokens = &file.tokens;
    let is_reader = |name: &str| {
        let lower = name.to_ascii_lowercase();
        lower.contains("env") || lower.starts_with("config")
    };
    let mut imports = 0..0;
    for at in tokens.all() {
        if file.language == Language::Go && tokens.is(at, "import") {
            imports = tokens.group(at + 1, "(").unwrap_or(at..at + 3);
        } else if tokens.is(at, "env") && tokens.before(at, 1) == "." && tokens.is(at + 1, ".") {
            add_variable(facts, tokens.code(at + 2), file.path);
        } else if let ("=", "process", "env") =
            (tokens.code(at), tokens.code(at + 1), tokens.code(at + 3))
            && tokens.before(at, 1) == "}"
        {
            let names = (0..at).rev().take(64).take_while(|&at| !tokens.is(at, "{"));
            names.for_each(|at| add_variable(facts, tokens.code(at), file.path));
        }
        let Some(text) = tokens.string(at) else { continue };
        if imports.contains(&at) {
            facts.need(Link::GoPath(text.to_owned()), file.path);
        } else if tokens.before(at, 2) == "getInstances" {
            // Spring Cloud's service discovery.
            facts.need(Link::Host(text.to_owned()), file.path);
        } else if is_variable(text) {
            // `getenv("X")`, `environ.get("X")` and `mapEnv(&target, "X")`.
            let opening =
                (1..8).find(|&steps| matches!(tokens.before(at, steps), "(" | "[" | ")" | ";"));
            let callee = opening.filter(|&steps| matches!(tokens.before(at, steps), "(" | "["));
            let is_read = callee.is_some_and(|steps| {
                is_reader(tokens.before(at, steps + 1))
                    || (steps == 1 && is_reader(tokens.before(at, 4)))
            });
            // A second string is a default value.
            if is_read && tokens.string(at.wrapping_sub(2)).is_none() {
                add_variable(facts, text, file.path);
            }
        } else if text.contains(':') || text.starts_with("${") {
            // A Go struct tag, or a Spring placeholder.
            let tagged = text
                .split("env:\"")
                .skip(1)
                .flat_map(|tag| tag.split('"').take(1))
                .flat_map(|names| names.split([',', ';']));
            let placeholder = text.strip_prefix("${").filter(|_| tokens.before(at, 2) == "Value");
            for name in tagged.chain(placeholder.and_then(|rest| rest.split([':', '}']).next())) {
                add_variable(facts, name, file.path);
            }
            // An address inside a sentence is there to be read.
            for host in hosts::in_text(text).filter(|_| !text.contains(' ')) {
                facts.need(Link::Host(host.to_owned()), file.path);
            }
        }
    }
}

pub(in crate::scan) fn add_variable(facts: &mut Facts, name: &str, file: &str) {
    if is_variable(name) && !COMMONPLACE.contains(&name) && !name.starts_with("CARGO_") {
        facts.env_vars.insert(name.to_owned());
        if let Some(host) = hosts::in_variable(name) {
            facts.need(Link::Host(host.to_owned()), file);
        }
    }
}

fn is_variable(name: &str) -> bool {
    (3..=128).contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_uppercase())
        && !name.ends_with('_')
        && name.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}
