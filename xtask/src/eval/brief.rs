//! What the brief holds, and how often the hook speaks when it should not.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orienteer::tools::{Brief, Cache, Disk, ReadOptions, Toolbox};
use serde::Deserialize;
use vault_qa::Vault;

use super::percent;
use crate::data::json_lines;
use crate::issues::{self, Issue, Project};
use crate::shell;

/// The cap for questions and notes. Issues have the default one.
const TOKENS: usize = 800;
/// Small talk and chores, half of them with a word that often names a repo. A model wrote them.
const EVERYDAY: &str = include_str!("../../data/everyday-prompts.txt");

const MOST_BEHIND_ASK: f64 = 5.0;
const MOST_SPOKEN: usize = 3;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// Routing and question sets, or folders of them. The sample project is always measured
    dirs: Vec<PathBuf>,
    /// Sets of issues, and the folder of their git directories
    #[arg(long, num_args = 2, value_names = ["SETS", "MIRRORS"])]
    issues: Vec<PathBuf>,
    /// Fail if a target is missed
    #[arg(long)]
    check: bool,
    /// Print each prompt for which the hook speaks
    #[arg(long)]
    misses: bool,
}

#[derive(Deserialize)]
struct Question {
    question: String,
    pages: Vec<String>,
}

/// A measure, its figure, and whether that meets its target.
type Row = (&'static str, String, bool);

pub(super) fn run(args: &Args) -> Result<()> {
    println!("| Set | Measure | Result | Met |\n|---|---|--:|---|");
    let mut missed = 0;
    let mut show = |set: &str, rows: Vec<Row>| {
        for (measure, result, is_met) in rows {
            println!(
                "| {set} | {measure} | {result} | {} |",
                if is_met { "yes" } else { "**no**" }
            );
            missed += usize::from(!is_met);
        }
    };
    show("pottery", vec![hook(&shell::root().join("examples/pottery"), args)?]);
    for dir in &args.dirs {
        let sets = |marker| super::sets(dir, marker);
        let (reports, questions) = (sets("tickets.jsonl"), sets("questions.jsonl"));
        ensure!(reports.is_ok() || questions.is_ok(), "{} holds no set", dir.display());
        for (set, folder) in reports.unwrap_or_default() {
            show(&set, vec![hook(&folder.join("workspace"), args)?]);
        }
        for (set, folder) in questions.unwrap_or_default() {
            show(&set, vec![citations(&folder)?]);
        }
    }
    if let [sets, mirrors] = &args.issues[..] {
        let issues = issues::Args { sets: sets.clone(), mirrors: mirrors.clone() };
        for (set, all) in issues.sets()? {
            show(&set, rows(&issues.each(&all, |at, project| brief(&all[at], project))?));
        }
    }
    print!("\n{}", saved_notes()?);
    ensure!(!args.check || missed == 0, "{missed} targets were missed");
    Ok(())
}

/// Tries the hook on a copy of the workspace, whose indexes are built.
fn hook(folder: &Path, args: &Args) -> Result<Row> {
    let scratch = tempfile::tempdir()?;
    let root = scratch.path().join("workspace");
    shell::output(shell::command("cp").args(["-R", "--no-preserve=mode"]).args([folder, &root]))?;
    let read = ReadOptions::new().threads(2).cache(Cache::new(scratch.path().join("cache")));
    let toolbox = Toolbox::open(&root)?.read(read.clone());
    toolbox.build_cache(&read)?;

    let mut spoken = 0;
    for prompt in EVERYDAY.lines() {
        let said = toolbox.mentions_for_prompt(prompt, &HashSet::new())?.text;
        spoken += usize::from(!said.is_empty());
        if args.misses && !said.is_empty() {
            eprintln!("{prompt}\n{said}");
        }
    }
    let result = format!("{spoken} of {}", EVERYDAY.lines().count());
    Ok(("Everyday prompts that the hook answers", result, spoken <= MOST_SPOKEN))
}

/// What one brief holds.
struct Held {
    file: bool,
    line: bool,
    /// `None` if the fix changed no test.
    test: Option<bool>,
    tokens: usize,
    bytes: usize,
    bytes_of_docs: usize,
}

fn brief(issue: &Issue, Project { tree, read, git }: &Project) -> Result<Held> {
    let toolbox = Toolbox::on(tree.clone()).read(read.clone()).git(git.clone());
    let brief = toolbox.run(Brief::new(&issue.text))?;
    let section =
        |name| brief.sections.iter().find(|it| it.name == name).map_or("", |it| &*it.text);
    let lines = section("owner")
        .lines()
        .filter_map(|line| line.strip_prefix("- ").or(line.strip_prefix("Or: ")));
    let named = Vec::from_iter(
        lines
            .flat_map(|line| line.split([' ', ',']))
            .map(|word| word.split_once(':').unwrap_or((word, ""))),
    );
    let has_line = |(path, lines): &(&str, &str)| {
        let (first, last) = lines.trim_end_matches(':').split_once('-')?;
        Some(issue.has_line(path, [first.parse().ok()?, last.parse().ok()?]))
    };
    Ok(Held {
        file: named.iter().any(|(path, _)| issue.is_right(path)),
        line: named.iter().any(|place| has_line(place) == Some(true)),
        test: (!issue.tests.is_empty())
            .then(|| named.iter().any(|(path, _)| issue.tests.iter().any(|test| test == path))),
        tokens: brief.tokens,
        bytes: brief.text.len(),
        bytes_of_docs: section("vault").len(),
    })
}

fn rows(all: &[Held]) -> Vec<Row> {
    let at_least = |measure, least: f64, is_met: fn(&Held) -> Option<bool>| {
        let all = Vec::from_iter(all.iter().filter_map(is_met));
        let share = percent(all.iter().filter(|is_met| **is_met).count(), all.len());
        (!all.is_empty()).then(|| (measure, format!("{share:.0}%"), share >= least))
    };
    let docs =
        percent(all.iter().map(|it| it.bytes_of_docs).sum(), all.iter().map(|it| it.bytes).sum());
    let mut tokens = Vec::from_iter(all.iter().map(|it| it.tokens));
    tokens.sort_unstable();
    let rows = [
        at_least("Briefs that name a changed file", 85.0, |it| Some(it.file)),
        at_least("… a changed test", 65.0, |it| it.test),
        at_least("… a changed line", 55.0, |it| Some(it.line)),
        Some(("The share of docs in their text", format!("{docs:.0}%"), docs <= 15.0)),
        tokens
            .get(tokens.len() / 2)
            .map(|median| ("Their median tokens", median.to_string(), *median <= 700)),
    ];
    rows.into_iter().flatten().collect()
}

fn citations(set: &Path) -> Result<Row> {
    let root = set.join("vault");
    let (toolbox, vault) = (Toolbox::open(&root)?.tokens(TOKENS), Vault::open(&root)?);
    let mut questions: Vec<Question> = json_lines(&set.join("questions.jsonl"))?;
    questions.retain(|question| question.pages.iter().any(|page| root.join(page).exists()));
    let (mut cited, mut in_two) = (0, 0);
    for Question { question, pages } in &questions {
        cited += usize::from(names_any(&toolbox, question, pages)?);
        let leads = vault.ask(question)?.leads;
        in_two += usize::from(leads.iter().take(2).any(|lead| pages.contains(lead)));
    }
    let [cited, in_two] = [cited, in_two].map(|count| percent(count, questions.len()));
    let result = format!("{cited:.1}% ({in_two:.1}%)");
    Ok(("Briefs that cite a right page (`ask`'s hit@2)", result, cited >= in_two - MOST_BEHIND_ASK))
}

/// Whether a line of the brief starts with one of `paths`.
fn names_any(toolbox: &Toolbox, text: &str, paths: &[String]) -> Result<bool> {
    let limit = orienteer::vault_qa::Limits::default().query_bytes;
    let brief = toolbox.run(Brief::new(&text[..text.floor_char_boundary(limit)]))?.text;
    let mut lines = brief.lines().map(|line| line.trim_start_matches("- "));
    Ok(lines.any(|line| paths.iter().any(|path| line.starts_with(&format!("{path}:")))))
}

fn saved_notes() -> Result<super::remember::Recall> {
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path().join("knowledge");
    fs::create_dir(&folder)?;
    let (notes, toolbox) = (Disk::open(folder)?, Toolbox::open(scratch.path())?.tokens(TOKENS));
    let (options, today) = (knowledge_index::Options::new(), jiff::civil::date(2026, 1, 1));
    super::remember::measure(
        |note| Ok(knowledge_index::Added::run(&notes, &options, note, today)?.path),
        |task| {
            let sections = toolbox.run(Brief::new(task))?.sections;
            let listed = sections.iter().filter(|section| section.name == "notes");
            let lines = listed.flat_map(|section| section.text.lines());
            let path = |line: &str| Some(line.split(' ').next()?.to_owned());
            let paths = lines.filter_map(|line| line.strip_prefix("- ")).map(path);
            paths.collect::<Option<_>>().context("a note's line has no path")
        },
    )
}
