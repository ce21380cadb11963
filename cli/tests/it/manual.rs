//! Runs the `console` blocks of the manual. In their output, `...` stands for any lines and `[..]`
//! for any text within one.

#![cfg(unix)]

use std::path::{Path, PathBuf};

use crate::sandbox::{Run, Sandbox};

/// How the README runs the command without installing it.
const FROM_A_CHECKOUT: &str = "cargo run -q -p orienteer-cli -- --root examples/pottery";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn pages() -> Vec<PathBuf> {
    let list = |folder| {
        std::fs::read_dir(repository().join(folder)).unwrap().map(|entry| entry.unwrap().path())
    };
    let readmes = list(".").map(|folder| folder.join("README.md"));
    let all = list(".").chain(list("docs")).chain(list("docs/measurements")).chain(readmes);
    all.filter(|path| path.is_file() && path.extension().is_some_and(|extension| extension == "md"))
        .collect()
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let opening = format!("\n```{language}\n");
    page.split(&opening).skip(1).map(|rest| rest.split("\n```\n").next().unwrap()).collect()
}

#[test]
fn every_console_block_prints_what_it_shows() {
    let binaries = Path::new(env!("CARGO_BIN_EXE_orienteer")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let (mut failures, mut commands) = (String::new(), 0);
    for page in pages() {
        let (text, sandbox) = (std::fs::read_to_string(&page).unwrap(), Sandbox::sample());
        let session: String =
            blocks(&text, "console").iter().map(|block| format!("\n{block}")).collect();
        for step in session.split("\n$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let script = format!("exec 2>&1; {}", command.replace(FROM_A_CHECKOUT, "orienteer"));
            let printed =
                Run::of(sandbox.program("sh").env("PATH", &path).args(["-c", &script]), "").stdout;
            let (printed, shown) =
                (format!("{}\n", printed.trim_end()), format!("{}\n", shown.trim_end()));
            let expected = snapbox::Data::text(&shown);
            if let Err(difference) =
                snapbox::Assert::new().normalize_paths(false).try_eq(None, printed.into(), expected)
            {
                failures += &format!("{}\n$ {command}{difference}\n", page.display());
            }
            commands += 1;
        }
    }
    assert!(failures.is_empty(), "{failures}");
    assert!(commands > 0);
}

#[test]
fn every_page_with_rust_is_a_doctest() {
    let included = std::fs::read_to_string(repository().join("src/manual.rs")).unwrap();
    for page in pages() {
        let name = page.strip_prefix(repository()).unwrap().to_str().unwrap().to_owned();
        // A crate's README is its own documentation.
        if !name.ends_with("/README.md")
            && !blocks(&std::fs::read_to_string(&page).unwrap(), "rust").is_empty()
        {
            assert!(included.contains(&format!("\"../{name}\"")), "add {name} to src/manual.rs");
        }
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        for link in plaintext::markdown::links(&text).into_iter().map(|link| link.target) {
            let file = link.split('#').next().unwrap();
            assert!(page.parent().unwrap().join(file).exists(), "{}: {link}", page.display());
        }
    }
}
