//! `orienteer cache`, and what other commands leave in the cache.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use serde_json::Value;

use crate::sandbox::{Run, Sandbox};

const ASK: [&str; 4] = ["vault", "ask", "--json", "How long does the kiln cool?"];

fn vault(pages: usize) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox
        .write("wiki/index.md", "# Index\n")
        .write("wiki/kiln.md", "The kiln cools for 14 hours.");
    for page in 0..pages {
        let words: String = (0..50).map(|word| format!("glaze{page}x{word} ")).collect();
        sandbox.write(format!("wiki/more/{page}.md"), words);
    }
    sandbox
}

fn status(sandbox: &Sandbox) -> Value {
    sandbox.run(&["cache", "status", "--json"]).json()
}

fn folder(sandbox: &Sandbox) -> PathBuf {
    status(sandbox)["folder"].as_str().unwrap().into()
}

fn uncached(sandbox: &Sandbox) -> Value {
    sandbox.run(&[&ASK[..], &["--no-cache"]].concat()).json()
}

#[test]
fn a_question_fills_the_cache_unless_told_not_to_and_leaves_the_project_alone() {
    let sandbox = vault(3);
    let (before, expected) = (sandbox.files(), uncached(&sandbox));
    assert!(!folder(&sandbox).exists() && folder(&sandbox).starts_with(sandbox.home()));
    assert_eq!(status(&sandbox)["indexed_pages"], 0);
    assert_eq!(sandbox.run(&ASK).json(), expected);
    assert!(status(&sandbox)["bytes"].as_u64().unwrap() > 0);
    assert_eq!(sandbox.run(&ASK).json(), expected);
    assert_eq!(sandbox.files(), before);

    sandbox.write("wiki/kiln.md", "The kiln cools for 20 hours.");
    assert!(sandbox.run(&ASK).ok().contains("20 hours"));
    sandbox.run(&["cache", "clear"]).ok();
    assert_eq!(status(&sandbox)["total_bytes"], 0);
}

#[test]
fn other_projects_are_cleared_when_they_are_gone_or_the_cache_is_full() {
    let sandbox = vault(0);
    let build = |name: &str, bound: &str| {
        let root = sandbox.home().join(name);
        fs::create_dir_all(&root).unwrap();
        fs::write(root.join("page.md"), "Wedge the clay.").unwrap();
        let mut build = sandbox.command(&["cache", "build", "--root", root.to_str().unwrap()]);
        Run::of(build.env("ORIENTEER_CACHE_MIB", bound), "")
    };
    let projects = || status(&sandbox)["projects"].as_array().unwrap().len();
    build("gone", "").ok();
    build("other", "").ok();
    sandbox.run(&["cache", "clear"]).ok();
    assert_eq!(projects(), 2);
    fs::remove_dir_all(sandbox.home().join("gone")).unwrap();
    sandbox.run(&ASK).ok();
    assert_eq!(projects(), 2);
    build("third", "0").ok();
    assert_eq!(projects(), 1);
    assert!(build("third", "lots").error().contains("ORIENTEER_CACHE_MIB"));
    sandbox.run(&["cache", "clear", "--all"]).ok();
    assert_eq!(projects(), 0);
}

#[test]
fn a_cache_folder_that_will_not_do_stops_a_build_but_no_question() {
    let sandbox = vault(0);
    let (before, expected) = (sandbox.files(), uncached(&sandbox));
    fs::write(sandbox.home().join("file"), "").unwrap();
    for (folder, cause) in [
        (sandbox.home().join("file"), "cannot be written"),
        (sandbox.root().join("cache"), "inside the project"),
    ] {
        let run = |args: &[&str]| Run::of(sandbox.command(args).env("XDG_CACHE_HOME", &folder), "");
        assert!(run(&["cache", "build"]).error().contains(cause));
        assert_eq!(run(&ASK).json()["passages"], expected["passages"]);
    }
    assert_eq!(sandbox.files(), before);
}

/// A limit on the size of files makes writes fail half way, as a full disk does. Unless its signal
/// is ignored, it kills the writer there.
#[cfg(unix)]
#[test]
fn a_full_disk_or_a_kill_in_mid_write_changes_no_answer() {
    let sandbox = vault(200);
    let expected = uncached(&sandbox);
    let limited = |setup: &str| {
        let script = format!("{setup} ulimit -c 0; ulimit -f 8; exec \"$0\" \"$@\"");
        let mut shell = sandbox.program("sh");
        Run::of(shell.args(["-c", &script, env!("CARGO_BIN_EXE_orienteer")]).args(ASK), "")
    };
    let mut on_full_disk = limited("trap '' XFSZ;").json();
    let warnings = on_full_disk.as_object_mut().unwrap().shift_remove("warnings").unwrap();
    assert_eq!(
        (&warnings[0]["code"], on_full_disk),
        (&"cache-unwritable".into(), expected.clone())
    );
    assert_eq!(limited("").code, -1);
    assert_eq!(sandbox.run(&ASK).json(), expected);
}

#[test]
fn processes_that_start_together_all_answer() {
    let sandbox = vault(200);
    let expected = uncached(&sandbox);
    let start = |args: &[&str]| sandbox.command(args).stdout(Stdio::piped()).spawn().unwrap();
    let (builder, askers) = (start(&["cache", "build"]), [(); 3].map(|()| start(&ASK)));
    for asker in askers {
        let answer = serde_json::from_slice::<Value>(&asker.wait_with_output().unwrap().stdout);
        assert_eq!(answer.unwrap(), expected);
    }
    assert!(builder.wait_with_output().unwrap().status.success());
    assert_eq!(sandbox.run(&ASK).json(), expected);
    // Pages that were written a moment before the first build get a new version once it has passed.
    assert_eq!(sandbox.run(&["cache", "build", "--json"]).json()["indexed_pages"], 202);
}

#[test]
fn a_build_restores_the_index_of_source_files() {
    let sandbox = Sandbox::empty();
    sandbox.write("kiln/app.js", "app.post('/firings', start)").write("till/app.js", "pay(total)");
    sandbox.run(&["repos", "scan"]).ok();
    sandbox.run(&["cache", "clear"]).ok();
    let built = sandbox.run(&["cache", "build", "--json"]).json();
    let projects = fs::read_dir(folder(&sandbox).join("projects")).unwrap();
    let mut files = projects.flat_map(|project| fs::read_dir(project.unwrap().path()).unwrap());
    let is_source = |name: &str| name.starts_with("source.") && name.ends_with(".segment");
    assert!(files.any(|file| is_source(&file.unwrap().file_name().to_string_lossy())), "{built}");
}
