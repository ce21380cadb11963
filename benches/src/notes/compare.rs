//! The commands on notes beside grep, and the memory of a loaded index.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use knowledge_index::Index;

use super::{Corpus, tag};
use crate::measure::{Row, Setup, Target, growth, process, race};

/// Whole processes.
pub fn commands(setup: &Setup) -> Result<Vec<Row>> {
    let [small, large] = [2_000, 20_000].map(|count| setup.scratch.join(count.to_string()));
    let notes = |root: &Path, args: &[&str]| setup.orienteer(root, &[&["notes"], args].concat());
    for (root, count) in [(&small, 2_000), (&large, 20_000)] {
        Corpus::new(count).write(&root.join("knowledge"))?;
        process(notes(root, &["index"]))();
    }
    let grep = |flags: &str, term: &str, path: PathBuf| {
        let mut command = Command::new("grep");
        command.args([flags, term]).arg(path);
        process(command)
    };
    let terms = [0, 10, 100, 300].map(tag);
    let mut ours = terms.each_ref().map(|term| process(notes(&small, &["find", term])));
    let mut greps = terms.each_ref().map(|term| grep("-c", term, index_of(&small)));
    let times = race([&mut || ours.iter_mut().for_each(|run| run()), &mut || {
        greps.iter_mut().for_each(|run| run())
    }]);
    let times = times.map(|time| time / terms.len() as f64);
    let mut rows = vec![Row::time(
        "`notes find`, whole process, 2,000 notes",
        "`grep -c`",
        times,
        Target::AtMost(1.5),
    )];

    let forget = |root: &Path| _ = fs::remove_file(index_of(root));
    let (mut build, mut rebuild) =
        (process(notes(&large, &["index"])), process(notes(&large, &["index"])));
    let mut first_build = || {
        forget(&large);
        build();
    };
    let mut search = grep("-rc", &terms[0], large.join("knowledge"));
    let [first, again, theirs] = race([&mut first_build, &mut rebuild, &mut search]);
    for (work, ours) in [("`notes index`, 20,000 notes", first), ("… with nothing changed", again)]
    {
        rows.push(Row::time(work, "`grep -rc`", [ours, theirs], Target::AtMost(2.5)));
    }

    let prompt = terms.join(" ");
    let commands: [&[&str]; 5] =
        [&["index"], &["find", &terms[0]], &["surface", &prompt], &["list"], &["index", "--check"]];
    for args in commands {
        let name = if args.contains(&"--check") { "index --check" } else { args[0] };
        rows.extend(growth(
            &format!("`notes {name}`, 20,000 notes"),
            notes(&small, args),
            notes(&large, args),
            || {},
        )?);
    }
    Ok(rows)
}

/// What each further copy of an index, with every table built, adds to this process. Linux only.
pub fn memory(_: &Setup) -> Result<Vec<Row>> {
    const COPIES: usize = 4;
    let text = Corpus::new(100_000).index().to_markdown();
    let load = |_| Index::parse(&text).inspect(Index::prepare);
    let resident = || -> Result<f64> {
        let status = fs::read_to_string("/proc/self/status")?;
        let kilobytes = status.split_whitespace().skip_while(|word| *word != "VmRSS:").nth(1);
        Ok(kilobytes.unwrap_or_default().parse::<f64>()? * 1024.0)
    };
    // The first copies fill the holes that making the text left in the heap.
    let mut copies = (0..COPIES).map(load).collect::<Result<Vec<_>, _>>()?;
    let before = resident()?;
    copies.extend((0..COPIES).map(load).collect::<Result<Vec<_>, _>>()?);
    let bytes = [(resident()? - before) / COPIES as f64, text.len() as f64];
    Ok(vec![Row::memory(
        "Memory of a loaded 100,000-note index",
        "its index.md",
        bytes,
        Target::AtMost(1.5),
    )])
}

fn index_of(root: &Path) -> PathBuf {
    root.join("knowledge").join("index.md")
}
