//! Checks that each feature builds alone, and that the libraries stay light.

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::shell::{self, cargo};

/// What no library may depend on: an async runtime, an argument parser, HTTP, a C compiler.
const HEAVY: &[&str] = &["tokio", "clap", "ureq", "cc"];

/// A package with its flags, and what it must do without.
const LIGHT: [(&str, &[&str]); 3] = [
    ("orienteer --features embeddings", HEAVY),
    ("task-context", &["pulldown-cmark", "granit-parser", "frostem", "ignore"]),
    ("ownership-router --no-default-features", &["quick-xml", "toml", "tree-sitter"]),
];

pub(crate) fn check() -> Result<()> {
    let metadata: Value =
        serde_json::from_str(&shell::output(&mut cargo("metadata --no-deps --format-version 1"))?)?;
    let published = metadata["packages"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|package| package["publish"].is_null());
    for package in published {
        let features =
            package["features"].as_object().into_iter().flat_map(|features| features.keys());
        // The grammars are alike, so one stands for all. `default` is checked with the workspace.
        let is_grammar = |feature: &str| {
            let all = package["features"]["grammars"]
                .as_array()
                .filter(|_| package["name"] == "code-search");
            all.is_some_and(|all| all[1..].iter().any(|grammar| grammar == feature))
        };
        let is_covered =
            |feature: &&str| matches!(*feature, "default" | "grammars") || is_grammar(feature);
        for feature in features.map(String::as_str).filter(|it| !is_covered(it)).chain([""]) {
            let mut clippy = cargo("clippy --quiet --no-default-features --package");
            shell::run(clippy.args(package["name"].as_str()).args([
                "--features",
                feature,
                "--",
                "-D",
                "warnings",
            ]))?;
        }
    }
    for (package, banned) in LIGHT {
        let tree = shell::output(&mut cargo(&format!(
            "tree --edges normal,build --prefix none --package {package}"
        )))?;
        let found: Vec<_> = tree
            .lines()
            .filter_map(|line| line.split(' ').next())
            .filter(|name| banned.contains(name))
            .collect();
        ensure!(found.is_empty(), "{package} must not depend on {found:?}");
    }
    Ok(())
}
