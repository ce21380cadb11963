//! Answers against labelled questions. A set is a `vault/` beside a `questions.jsonl`.

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;
use vault_qa::{Answer, Disk, Leads, Options, Status, Vault};

use super::{json_lines, percent};

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    #[command(flatten)]
    sets: super::Args,
    /// Where leads come from
    #[arg(long, default_value = "ranked", conflicts_with = "check")]
    leads: Leads,
    /// Print each question that was answered from a wrong page, or not found
    #[arg(long)]
    misses: bool,
}

#[derive(Deserialize)]
struct Labelled {
    question: String,
    pages: Vec<String>,
    answers: Vec<String>,
}

/// The least hit@1, hit@2, in 400 and answered right of each known set.
const FLOORS: &[(&str, [f64; 4])] = &[
    ("aws", [77.0, 85.0, 80.0, 54.0]),
    ("fairytaleqa", [92.5, 95.5, 74.0, 82.0]),
    ("xquad-de", [96.0, 98.0, 95.5, 83.0]),
    ("xquad-en", [97.5, 98.5, 97.0, 90.0]),
    ("xquad-ru", [96.5, 98.0, 95.5, 83.0]),
    ("xquad-zh", [98.0, 98.5, 96.5, 80.0]),
];
const LEAST_PRECISION: f64 = 85.0;
const MOST_TOKENS: f64 = 800.0;
/// About 400 tokens of English.
const FIRST_CHARS: usize = 1_600;

pub(super) fn run(args: &Args) -> Result<()> {
    println!(
        "| Set | hit@1 | hit@2 | in 400 | Answered right | Precision | Quote holds it | Quote chars | Reads | Tokens |"
    );
    println!("|---{}|", "|--:".repeat(9));
    let mut drops = Vec::new();
    for (name, folder) in args.sets.sets("questions.jsonl")? {
        let tally = measure(&folder, args)?;
        let figures = tally.figures();
        let cells: Vec<_> = figures.iter().map(|figure| format!("{figure:.1}")).collect();
        println!("| {name} | {} |", cells.join(" | "));
        if let Some((_, floors)) = FLOORS.iter().find(|(known, _)| *known == name) {
            let [.., precision, _, _, _, tokens] = figures;
            let holds = figures.iter().zip(floors).all(|(figure, floor)| figure >= floor);
            if !holds || precision < LEAST_PRECISION || tokens > MOST_TOKENS {
                drops.push(format!("{name} (floors {floors:?})"));
            }
        }
    }
    ensure!(!args.sets.check || drops.is_empty(), "quality fell on {}", drops.join(", "));
    Ok(())
}

fn measure(folder: &Path, args: &Args) -> Result<Tally> {
    let root = folder.join("vault");
    let vault = Vault::load(Disk::open(&root)?, &Options::new().leads(args.leads))?;
    let mut tally = Tally::default();
    for labelled in json_lines::<Labelled>(&folder.join("questions.jsonl"))? {
        let answer = vault.ask(&labelled.question)?;
        let mut pages = Vec::new();
        for page in &labelled.pages {
            pages.push(in_a_row(&std::fs::read_to_string(root.join(page))?));
        }
        let is_first = tally.add(&labelled, &pages, &answer);
        if args.misses && !is_first && (answer.status == Status::Answered || !pages.is_empty()) {
            let Labelled { question, pages, .. } = labelled;
            eprintln!(
                "{question}\n  wanted {pages:?}\n  {} from {:?}",
                answer.status, answer.leads
            );
        }
    }
    Ok(tally)
}

#[derive(Default)]
struct Tally {
    answerable: usize,
    first: usize,
    in_first_two: usize,
    /// Questions whose labelled answer stands word for word in a right page.
    verbatim: usize,
    in_passages: usize,
    answered: usize,
    answered_right: usize,
    answered_verbatim: usize,
    in_quote: usize,
    quote_chars: usize,
    reads: usize,
    tokens: usize,
}

impl Tally {
    /// Returns whether a right page came first.
    fn add(&mut self, labelled: &Labelled, pages: &[String], answer: &Answer) -> bool {
        let is_right = |path: &String| labelled.pages.contains(path);
        let is_first = answer.leads.first().is_some_and(is_right);
        let labels = labelled.answers.iter().map(|label| in_a_row(label));
        let verbatim: Vec<_> = labels
            .filter(|label| label != " " && pages.iter().any(|page| page.contains(label)))
            .collect();
        let holds = |text: &str| {
            let text = in_a_row(text);
            usize::from(verbatim.iter().any(|label| text.contains(label)))
        };
        let passages: Vec<_> =
            answer.passages.iter().map(|passage| passage.text.as_str()).collect();
        self.answerable += usize::from(!pages.is_empty());
        self.first += usize::from(is_first);
        self.in_first_two += usize::from(answer.leads.iter().take(2).any(is_right));
        self.verbatim += usize::from(!verbatim.is_empty());
        self.in_passages +=
            holds(&passages.join("\n").chars().take(FIRST_CHARS).collect::<String>());
        if answer.status == Status::Answered {
            let quote: Vec<_> =
                answer.text.lines().filter_map(|line| line.strip_prefix("> ")).collect();
            self.answered += 1;
            self.answered_right += usize::from(is_first && answer.citations.iter().all(is_right));
            self.answered_verbatim += usize::from(!verbatim.is_empty());
            self.in_quote += holds(&quote.join("\n"));
            self.quote_chars += quote.join("\n").chars().count();
            self.reads += answer.reads.len();
            self.tokens += answer.tokens;
        }
        is_first
    }

    fn figures(&self) -> [f64; 9] {
        let mean = |sum: usize| sum as f64 / self.answered.max(1) as f64;
        [
            percent(self.first, self.answerable),
            percent(self.in_first_two, self.answerable),
            percent(self.in_passages, self.verbatim),
            percent(self.answered_right, self.answerable),
            percent(self.answered_right, self.answered),
            percent(self.in_quote, self.answered_verbatim),
            mean(self.quote_chars),
            mean(self.reads),
            mean(self.tokens),
        ]
    }
}

/// Lower-case words with a space around each, so that a search finds only whole words in a row.
/// A Han character is a word. This is kept apart from the product's own splitter on purpose.
fn in_a_row(text: &str) -> String {
    let mut spaced = String::new();
    for c in text.chars().flat_map(char::to_lowercase) {
        match c {
            '一'..='鿿' => spaced.extend([' ', c, ' ']),
            _ => spaced.push(if c.is_alphanumeric() { c } else { ' ' }),
        }
    }
    spaced.split_whitespace().fold(" ".to_owned(), |row, word| row + word + " ")
}
