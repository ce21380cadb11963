//! The knowledge index beside tantivy, SQLite and grep.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use knowledge_index::{Index, Matches, Query};

use super::peers::{LIMIT, Sqlite, Tantivy};
use super::{Corpus, Kind, tag};
use crate::measure::{Row, Setup, Target, each, geometric_mean, growth, process, race};

/// Queries to a loaded index. Our time includes parsing the query and searching the hints.
pub fn queries(_: &Setup) -> Result<Vec<Row>> {
    let corpus = Corpus::new(100_000);
    let (index, tantivy, sqlite) = (corpus.index(), Tantivy::new(&corpus)?, Sqlite::new(&corpus)?);
    let time = |kind: Kind| -> Result<[f64; 4]> {
        let queries = corpus.queries(kind);
        let texts = Vec::from_iter(queries.iter().map(|terms| kind.text(terms)));
        let searched = |terms: &Vec<String>| match Kind::TAGS.contains(&kind) {
            true => tantivy.search(kind, terms),
            false => tantivy.answer(kind, terms),
        };
        for (terms, text) in queries.iter().zip(&texts) {
            let found = find(&index, text);
            let ours = (found.total(), Vec::from_iter(found.files().map(|file| file.path())));
            for (total, first) in
                [searched(terms)?, tantivy.answer(kind, terms)?, sqlite.answer(kind, terms)?]
            {
                let paths = first.iter().map(|&note| corpus.notes[note as usize].path());
                ensure!(ours == (total, paths.collect()), "a peer's matches differ for {text}");
            }
        }
        // One at a time: taking turns, each would be timed with the caches that another left.
        let times = [
            race([&mut each(&texts, |text| find(&index, text))]),
            race([&mut each(&queries, searched)]),
            race([&mut each(&queries, |terms| tantivy.answer(kind, terms))]),
            race([&mut each(&queries, |terms| sqlite.answer(kind, terms))]),
        ];
        Ok(times.map(|[time]| time / queries.len() as f64))
    };

    let mut rows = Vec::new();
    let mut add = |work: &str, peer, kinds: [Kind; 4], times: [[f64; 2]; 4], target| {
        let mean = [0, 1].map(|side| geometric_mean(&times.map(|pair| pair[side])));
        rows.push(Row::time(
            &format!("{work}, 100,000 notes (geometric mean)"),
            peer,
            mean,
            Target::TimesFaster(target),
        ));
        for (kind, times) in kinds.iter().zip(times) {
            rows.push(Row::time(
                &format!("… {} alone", kind.name()),
                peer,
                times,
                Target::TimesFaster(1.0),
            ));
        }
    };
    let all = |[a, b, c, d]: [Kind; 4]| anyhow::Ok([time(a)?, time(b)?, time(c)?, time(d)?]);
    let (tags, hints) = (all(Kind::TAGS)?, all(Kind::HINTS)?);
    let work = "Tag, alias, AND and OR queries";
    for (peer, column) in [("tantivy's searcher", 1), ("tantivy's raw postings", 2), ("SQLite", 3)]
    {
        add(work, peer, Kind::TAGS, tags.map(|times| [times[0], times[column]]), 10.0);
    }
    let better = hints.map(|[ours, _, tantivy, sqlite]| [ours, tantivy.min(sqlite)]);
    add(
        "Hint substring queries",
        "the better of tantivy n-grams and FTS5 trigrams",
        Kind::HINTS,
        better,
        5.0,
    );

    let small = Corpus::new(2_000);
    let (small_index, prompts) = (small.index(), [corpus.prompts(), small.prompts()]);
    let times = [(&index, &prompts[0]), (&small_index, &prompts[1])].map(|(index, prompts)| {
        race([&mut each(prompts, |prompt| index.surface(prompt))])[0] / prompts.len() as f64
    });
    rows.push(Row::time(
        "`surface`, 200 words, 100,000 notes",
        "the same at 2,000 notes",
        times,
        Target::AtMost(2.0),
    ));
    Ok(rows)
}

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
        Target::AtMost(2.0),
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

fn find(index: &Index, text: &str) -> Matches {
    index.find(Query::new(text).limit(LIMIT)).expect("the query is valid")
}

fn index_of(root: &Path) -> PathBuf {
    root.join("knowledge").join("index.md")
}
