//! What code expects around it: environment variables, hosts and Go packages.

use super::file::File;
use crate::scan::facts::{Facts, Link, is_variable};
use crate::scan::hosts;
use plaintext::kinds::Language;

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
            facts.add_variable(tokens.code(at + 2), file.path);
        } else if let ("=", "process", "env") =
            (tokens.code(at), tokens.code(at + 1), tokens.code(at + 3))
            && tokens.before(at, 1) == "}"
        {
            let names = (0..at).rev().take(64).take_while(|&at| !tokens.is(at, "{"));
            names.for_each(|at| facts.add_variable(tokens.code(at), file.path));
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
                facts.add_variable(text, file.path);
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
                facts.add_variable(name, file.path);
            }
            // An address inside a sentence is there to be read.
            for host in hosts::in_text(text).filter(|_| !text.contains(' ')) {
                facts.need(Link::Host(host.to_owned()), file.path);
            }
        }
    }
}
