//! The checks that come before a release.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::shell::{self, cargo};

const ENGINES: [&str; 5] =
    ["code-search", "knowledge-index", "ownership-router", "task-context", "vault-qa"];
const OTHER_PUBLISHED: [&str; 6] = [
    "orienteer",
    "orienteer-cli",
    "orienteer-embeddings",
    "orienteer-plaintext",
    "orienteer-search",
    "orienteer-tools",
];
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Packages every publishable crate and both wheels, then uses them and the last commit from outside.
pub(crate) fn package() -> Result<()> {
    // A fresh folder: with a used one, Cargo verifies against stale copies of sibling crates.
    let scratch = tempfile::tempdir()?;
    let (scratch, target) = (scratch.path(), scratch.path().join("target"));
    let mut package =
        cargo("package --workspace --exclude xtask --exclude orienteer-benches --target-dir");
    shell::run(package.arg(&target))?;

    let unpacked = |name: &str| target.join("package").join(format!("{name}-{VERSION}"));
    let mut patches = String::from("[patch.crates-io]\n");
    for name in ENGINES.into_iter().chain(OTHER_PUBLISHED) {
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            ensure!(unpacked(name).join(file).is_file(), "the package {name} lacks {file}");
        }
        if name != "orienteer-cli" {
            patches += &format!("{name}.path = {:?}\n", unpacked(name));
        }
    }
    fs::write(scratch.join("patches.toml"), patches)?;

    let url = format!("file://{}", shell::root().display());
    install(
        scratch,
        &[
            "--config".as_ref(),
            "patches.toml".as_ref(),
            "--path".as_ref(),
            &unpacked("orienteer-cli"),
        ],
    )?;
    install(scratch, &["--locked", "--git", &url, "orienteer-cli"].map(Path::new))?;
    for name in ENGINES.into_iter().chain(["orienteer"]) {
        depend_on(scratch, name, &format!("git = {url:?}"), "")?;
        depend_on(scratch, name, &format!("version = {VERSION:?}"), " --config ../patches.toml")?;
    }

    let kept = shell::target_dir().join("package");
    fs::create_dir_all(&kept)?;
    for name in ENGINES.into_iter().chain(OTHER_PUBLISHED) {
        let file = format!("{name}-{VERSION}.crate");
        fs::copy(target.join("package").join(&file), kept.join(file))?;
    }
    println!("The packages are in {}", kept.display());
    wheels(&["--release".into()])
}

/// Builds the wheels of the Python package and of the command, then uses them from outside.
pub(crate) fn wheels(flags: &[String]) -> Result<()> {
    let [venv, wheels] = ["venv", "wheels"].map(|name| shell::target_dir().join(name));
    let (system, programs) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let program = |name| shell::command(venv.join(programs).join(name));
    if !venv.exists() {
        shell::run(shell::command(system).args(["-m", "venv"]).arg(&venv))?;
    }
    let install = "-m pip install --quiet --constraint python/requirements.txt maturin";
    shell::run(program("python").args(install.split(' ')))?;

    if wheels.exists() {
        fs::remove_dir_all(&wheels)?;
    }
    for manifest in ["python/Cargo.toml", "cli/Cargo.toml"] {
        let mut maturin = program("maturin");
        maturin.args(["build", "--locked", "--manifest-path", manifest, "--out"]).arg(&wheels);
        // `cargo run` set these for us. ring's build script watches them, and would build anew.
        for (name, _) in std::env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                maturin.env_remove(&name);
            }
        }
        shell::run(maturin.args(flags))?;
    }
    shell::run(program("python").arg("python/scripts/check_wheels.py").arg(&wheels))?;
    println!("The wheels are in {}", wheels.display());
    Ok(())
}

/// Installs the command line from `origin`, and has it brief on the sample project.
fn install(scratch: &Path, origin: &[&Path]) -> Result<()> {
    shell::run(
        cargo("install --debug --force --root . --target-dir target")
            .args(origin)
            .current_dir(scratch),
    )?;
    let mut brief = shell::command(scratch.join("bin").join("orienteer"));
    let text = shell::output(brief.args([
        "--root",
        "examples/pottery",
        "brief",
        "retry failed payment webhooks",
    ]))?;
    ensure!(
        text.contains("SHOP-124") && text.contains("payments"),
        "the installed command printed:\n{text}"
    );
    Ok(())
}

/// Builds and runs a new program whose only dependency is `name`, from `origin`. `flags` are Cargo's.
fn depend_on(scratch: &Path, name: &str, origin: &str, flags: &str) -> Result<()> {
    let dir = scratch.join("user");
    fs::create_dir_all(dir.join("src"))?;
    let manifest = format!(
        "[package]\nname = \"user\"\nedition = \"2024\"\n\n[dependencies]\n{name}.{origin}\n"
    );
    fs::write(dir.join("Cargo.toml"), manifest)?;
    let readme = fs::read_to_string(shell::root().join("README.md"))?;
    fs::write(dir.join("src/main.rs"), program(&readme, name)?)?;
    // With this for a C compiler, any C code would fail the build.
    let mut build = cargo(&format!("build --target-dir ../target{flags}"));
    shell::run(build.env("CC", "false").current_dir(&dir))?;
    shell::run(&mut shell::command(scratch.join("target/debug/user")))?;
    Ok(fs::remove_dir_all(dir)?)
}

/// The README's example of the library `name`, as a program. The facade runs them all.
fn program(readme: &str, name: &str) -> Result<String> {
    let is_facade = name == "orienteer";
    let path = format!("{}::", name.replace('-', "_"));
    let blocks = readme.split("```rust\n").skip(1).filter_map(|rest| rest.split("\n# ").next());
    let body = Vec::from_iter(blocks.filter(|block| is_facade || block.contains(&path))).join("\n");
    ensure!(body.contains("assert"), "the README has no example of {name}");
    let imports = if is_facade { "use orienteer::*;" } else { "" };
    Ok(format!(
        "{imports}\nfn main() -> Result<(), Box<dyn std::error::Error>> {{\n{body}\nOk(())\n}}\n"
    ))
}

#[test]
fn the_readme_has_a_short_program_for_each_library() {
    let readme = fs::read_to_string(shell::root().join("README.md")).unwrap();
    for name in ENGINES {
        assert!(program(&readme, name).unwrap().lines().count() <= 10, "{name}");
    }
}
