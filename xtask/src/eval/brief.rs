//! What the brief holds at a small cap, and how often the hook speaks when it should not.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use orienteer::tools::{Brief, Cache, Disk, ReadOptions, Toolbox};
use ownership_router::{Options, Scan, SourceEvidence};
use serde::Deserialize;
use vault_qa::Vault;

use super::{json_lines, percent};
use crate::shell;

const TOKENS: usize = 800;
/// Small talk and chores, half of them with a word that often names a repo. A model wrote them.
const EVERYDAY: &str = include_str!("../../data/everyday-prompts.txt");

const LEAST_WITH_FILE: f64 = 75.0;
const MOST_BEHIND_ASK: f64 = 5.0;
const MOST_SPOKEN: usize = 3;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// Routing and question sets, or folders of them. The sample project is always measured
    dirs: Vec<PathBuf>,
    /// Fail if a target is missed
    #[arg(long)]
    check: bool,
    /// Print each prompt for which the hook speaks
    #[arg(long)]
    misses: bool,
}

#[derive(Deserialize)]
struct Report {
    text: String,
    #[serde(default)]
    files: Vec<String>,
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
    show("pottery", workspace(&shell::root().join("examples/pottery"), &[], args)?);
    for dir in &args.dirs {
        let sets = |marker| super::sets(dir, marker);
        let (reports, questions) = (sets("tickets.jsonl"), sets("questions.jsonl"));
        ensure!(reports.is_ok() || questions.is_ok(), "{} holds no set", dir.display());
        for (set, folder) in reports.unwrap_or_default() {
            let reports = json_lines(&folder.join("tickets.jsonl"))?;
            show(&set, workspace(&folder.join("workspace"), &reports, args)?);
        }
        for (set, folder) in questions.unwrap_or_default() {
            show(&set, vec![citations(&folder)?]);
        }
    }
    print!("\n{}", saved_notes()?);
    ensure!(!args.check || missed == 0, "{missed} targets were missed");
    Ok(())
}

/// Scans a copy of the workspace, then tries the hook and the brief on it.
fn workspace(folder: &Path, reports: &[Report], args: &Args) -> Result<Vec<Row>> {
    let scratch = tempfile::tempdir()?;
    let root = scratch.path().join("workspace");
    shell::output(shell::command("cp").args(["-R", "--no-preserve=mode"]).args([folder, &root]))?;
    let read = ReadOptions::new().threads(2).cache(Cache::new(scratch.path().join("cache")));
    let options = Options::new().read(read.clone()).source(SourceEvidence::On);
    Scan::run(&Disk::open(&root)?, &options, jiff::Timestamp::UNIX_EPOCH)?;
    let toolbox = Toolbox::open(&root)?.read(read).tokens(TOKENS);

    let mut spoken = 0;
    for prompt in EVERYDAY.lines() {
        let said = toolbox.mentions_for_prompt(prompt, &HashSet::new())?.text;
        spoken += usize::from(!said.is_empty());
        if args.misses && !said.is_empty() {
            eprintln!("{prompt}\n{said}");
        }
    }
    let result = format!("{spoken} of {}", EVERYDAY.lines().count());
    let mut rows = vec![("Everyday prompts that the hook answers", result, spoken <= MOST_SPOKEN)];

    let reports = Vec::from_iter(reports.iter().filter(|report| !report.files.is_empty()));
    let mut named = 0;
    for report in &reports {
        named += usize::from(names_any(&toolbox, &report.text, &report.files)?);
    }
    if !reports.is_empty() {
        let share = percent(named, reports.len());
        rows.push((
            "Briefs that name a changed file",
            format!("{share:.1}%"),
            share >= LEAST_WITH_FILE,
        ));
    }
    Ok(rows)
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
