//! Code search and the brief as whole processes, beside ripgrep and tantivy.

use std::fmt::Write as _;
use std::fs;
use std::io::Write as _;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use orienteer::code_search::CodeIndex;
use serde_json::Value;

use crate::measure::{Row, Setup, Target, growth, peak_memory, process, race};
use crate::vault::Language;
use crate::vault::cached::index_with_tantivy;

/// As many as are read.
const COMMITS: usize = 5_000;

/// With the index built, and checked against the disk by each call.
pub fn searches(setup: &Setup) -> Result<Vec<Row>> {
    let root = &setup.scratch.join("workspace");
    let (name, reports) = super::workspace(root)?;
    add_history(root, COMMITS)?;
    process(setup.orienteer(root, &["cache", "build"]))();
    let rg = |args: [&str; 2]| {
        let mut rg = Command::new("rg");
        rg.args(args).arg(root);
        process(rg)
    };
    let mut sums = [[0.0; 2]; 6];
    for report in &reports {
        let search = || setup.orienteer(root, &["code", "search", "--json", "--", report]);
        let found: Value = serde_json::from_slice(&search().output()?.stdout)?;
        let mut places = found["places"].as_array().into_iter().flatten();
        let place =
            places.find(|place| place["symbol"].is_string()).context("no function was found")?;
        let [path, symbol] = ["path", "symbol"].map(|key| place[key].as_str().unwrap_or_default());
        let symbol = symbol.rsplit('.').next().unwrap_or_default();
        let (mut unparsed, mut edited) = (process(search()), process(search()));
        let edit = || writeln!(fs::File::options().append(true).open(root.join(path))?);
        let mut unparsed = || {
            forget_outlines(setup);
            unparsed();
        };
        let mut edited = || {
            edit().expect("the file can be edited");
            edited();
        };
        let ours = |args: &[&str]| process(setup.orienteer(root, args));
        let (mut count, mut word) = (rg(["-c", "missing"]), rg(["-w", symbol]));
        let times = [
            race([&mut unparsed, &mut count]),
            race([&mut process(search()), &mut count]),
            race([&mut edited, &mut count]),
            race([&mut ours(&["brief", "--", report]), &mut count]),
            race([&mut ours(&["code", "refs", symbol]), &mut word]),
            race([&mut ours(&["code", "outline", path]), &mut word]),
        ];
        for (sum, time) in sums.as_flattened_mut().iter_mut().zip(times.as_flattened()) {
            *sum += time / reports.len() as f64;
        }
    }
    let rows = [
        (format!("`code search` of a new report, whole process, {name}"), "`rg -c WORD`", 2.0),
        ("… once its candidates are parsed".to_owned(), "`rg -c WORD`", 1.0),
        ("… after its best file was edited".to_owned(), "`rg -c WORD`", 1.0),
        (format!("`brief` of a report, whole process, {name}"), "`rg -c WORD`", 2.5),
        (format!("`code refs`, whole process, {name}"), "`rg -w NAME`", 1.0),
        (format!("`code outline` of a file, whole process, {name}"), "`rg -w NAME`", 1.0),
    ];
    let row = |((work, peer, most), times): ((String, _, _), _)| {
        Row::time(&work, peer, times, Target::AtMost(most))
    };
    Ok(rows.into_iter().zip(sums).map(row).collect())
}

/// With no cache, and the history to read.
pub fn first_call(setup: &Setup) -> Result<Vec<Row>> {
    let root = &setup.scratch.join("workspace");
    let (name, reports) = super::workspace(root)?;
    let paths = add_history(root, COMMITS)?;
    let search = || setup.orienteer(root, &["code", "search", "--", &reports[0]]);
    let (clear, mut run) = (|| _ = fs::remove_dir_all(&setup.cache), process(search()));
    let mut ours = || {
        clear();
        run();
    };
    let mut theirs = || index_with_tantivy(root, &paths, Language::English).expect("it builds");
    let times = race([&mut ours, &mut theirs]);
    clear();
    let size: u64 =
        paths.iter().flat_map(|path| root.join(path).metadata()).map(|it| it.len()).sum();
    let work = format!("The first `code search`, with 5,000 commits, {name}");
    Ok(vec![
        Row::time(&work, "tantivy indexing, as many threads", times, Target::AtMost(1.0)),
        Row::memory(
            "… its peak memory",
            "the source",
            [peak_memory(&search())?, size as f64],
            Target::AtMost(0.5),
        ),
    ])
}

/// The first call on ten times the files and commits.
pub fn growths(setup: &Setup) -> Result<Vec<Row>> {
    let search = |tenths: usize| {
        let root = setup.scratch.join(tenths.to_string());
        let reports = super::generated(&root, 4 * tenths)?;
        add_history(&root, COMMITS / 10 * tenths)?;
        anyhow::Ok(setup.orienteer(&root, &["code", "search", "--", &reports[0]]))
    };
    let work = "The first `code search`, 4,000 files and 5,000 commits";
    Ok(growth(work, search(1)?, search(10)?, || _ = fs::remove_dir_all(&setup.cache))?.into())
}

fn forget_outlines(setup: &Setup) {
    let projects = fs::read_dir(setup.cache.join("orienteer/projects")).expect("there is a cache");
    let files =
        projects.flatten().flat_map(|project| fs::read_dir(project.path())).flatten().flatten();
    let outlines = files.filter(|file| file.file_name().to_string_lossy().starts_with("outlines"));
    assert!(
        outlines.flat_map(|file| fs::remove_file(file.path())).count() > 0,
        "nothing was parsed"
    );
}

/// Makes `root` a repository in which each commit changes three neighbouring files, and names them
/// in its message. Returns the paths of all files.
fn add_history(root: &Path, commits: usize) -> Result<Vec<String>> {
    let paths = CodeIndex::open(root)?.paths().to_vec();
    let (mut rng, mut stream) = (fastrand::Rng::with_seed(26), String::new());
    for commit in 0..commits {
        let files =
            if commit == 0 { &paths[..] } else { &paths[rng.usize(..paths.len() - 3)..][..3] };
        let names = files.iter().take(3).filter_map(|file| file.rsplit('/').next());
        let message = format!("Mend {}", Vec::from_iter(names).join(" and "));
        writeln!(
            stream,
            "commit refs/heads/main\ncommitter bench <bench@example.com> {} +0000",
            1_700_000_000 + commit
        )?;
        writeln!(stream, "data <<END\n{message}\nEND")?;
        files.iter().try_for_each(|file| {
            writeln!(stream, "M 100644 inline {file}\ndata <<END\n{commit}\nEND")
        })?;
    }
    let git = |args: &str| {
        let mut git = Command::new("git");
        git.current_dir(root).args(args.split(' '));
        git
    };
    process(git("init -q -b main"))();
    let mut import = git("fast-import --quiet").stdin(Stdio::piped()).spawn()?;
    import.stdin.take().context("no pipe")?.write_all(stream.as_bytes())?;
    ensure!(import.wait()?.success(), "git cannot import the history");
    process(git("add -A"))();
    Ok(paths)
}
