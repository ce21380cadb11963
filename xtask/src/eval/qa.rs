//! Answers against labelled questions. A set is a `vault/` beside a `questions.jsonl`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use serde::Deserialize;
use vault_qa::{Answer, Disk, Leads, Options, Question, Status, Vault};

use super::percent;
use crate::data::json_lines;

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

/// A vault with its questions.
pub(crate) struct Set {
    pub(crate) name: String,
    pub(crate) vault: Vault,
    pub(crate) questions: Vec<Labelled>,
}

pub(crate) struct Labelled {
    pub(crate) question: Question,
    pages: Vec<String>,
    /// The labelled answers that stand word for word in a right page, as [`in_a_row`] gives them.
    verbatim: Vec<String>,
    /// Whether a quote answers only if it has one of those.
    is_exhaustive: bool,
    /// The row of the table that it counts in.
    row: String,
}

/// The least hit@1, hit@2, in 400, answered right and precision of each known set.
const FLOORS: &[(&str, [f64; 5])] = &[
    ("aws", [79.0, 87.0, 84.0, 53.0, 87.0]),
    ("fairytaleqa", [92.0, 95.5, 65.0, 59.0, 97.0]),
    ("ray", [45.0, 56.0, 42.0, 4.5, 60.0]),
    ("wixqa", [71.5, 84.0, 0.0, 31.0, 82.0]),
    ("xquad-de", [96.5, 98.0, 96.0, 73.0, 99.0]),
    ("xquad-en", [97.0, 98.5, 96.5, 81.0, 99.0]),
    ("xquad-ru", [96.5, 98.0, 94.0, 76.0, 99.0]),
    ("xquad-zh", [97.0, 98.5, 95.5, 84.0, 99.0]),
];
const MOST_TOKENS: f64 = 800.0;
/// About 400 tokens of English.
const FIRST_CHARS: usize = 1_600;

pub(super) fn run(args: &Args) -> Result<()> {
    let mut table = Table::default();
    for set in Set::all(&args.sets, &Options::new().leads(args.leads))? {
        set.measure(|question| set.vault.ask(question), args.misses, &mut table)?;
    }
    table.print();
    let mut drops = Vec::new();
    for (name, floors) in FLOORS {
        let Some(figures @ [.., tokens]) = table.0.get(*name).map(Row::figures) else { continue };
        if figures.iter().zip(floors).any(|(figure, floor)| figure < floor) || tokens > MOST_TOKENS
        {
            drops.push(format!("{name} (floors {floors:?})"));
        }
    }
    ensure!(!args.sets.check || drops.is_empty(), "quality fell on {}", drops.join(", "));
    Ok(())
}

impl Set {
    pub(crate) fn all(args: &super::Args, options: &Options) -> Result<Vec<Self>> {
        let sets = args.sets("questions.jsonl")?.into_iter();
        sets.map(|(name, folder)| {
            let mut set = Self::load(name, &folder.join("questions.jsonl"), options)?;
            args.model.add_hits(&mut set, &folder.join("vault")).map(|()| set)
        })
        .collect()
    }

    /// The sets of tasks, which have a `tasks.jsonl` in the same form. There need not be any.
    pub(crate) fn of_tasks(args: &super::Args) -> Result<Vec<Self>> {
        let sets = args.sets("tasks.jsonl").unwrap_or_default().into_iter();
        sets.map(|(name, set)| Self::load(name, &set.join("tasks.jsonl"), &Options::new()))
            .collect()
    }

    fn load(name: String, file: &Path, options: &Options) -> Result<Self> {
        #[derive(Deserialize)]
        struct Line {
            question: String,
            pages: Vec<String>,
            answers: Vec<String>,
            #[serde(default)]
            exhaustive: bool,
            row: Option<String>,
        }
        let (root, mut questions) = (file.with_file_name("vault"), Vec::new());
        for Line { question, pages, answers, exhaustive, row } in json_lines(file)? {
            let mut texts = Vec::new();
            for page in pages.iter().filter(|_| !exhaustive && !answers.is_empty()) {
                texts.push(in_a_row(&std::fs::read_to_string(root.join(page))?));
            }
            let verbatim = (answers.iter().map(|label| in_a_row(label)))
                .filter(|label| {
                    label != " " && (exhaustive || texts.iter().any(|text| text.contains(label)))
                })
                .collect();
            let (question, row) = (question.into(), row.unwrap_or_else(|| name.clone()));
            questions.push(Labelled { question, pages, verbatim, is_exhaustive: exhaustive, row });
        }
        Ok(Self { name, vault: Vault::load(Disk::open(&root)?, options)?, questions })
    }

    pub(crate) fn measure(
        &self,
        ask: impl Fn(Question) -> vault_qa::Result<Answer>,
        print_misses: bool,
        table: &mut Table,
    ) -> Result<()> {
        for labelled in &self.questions {
            let answer = ask(labelled.question.clone())?;
            let (question, pages) = (labelled.question.text(), &labelled.pages);
            let is_first = table.0.entry(labelled.row.clone()).or_default().add(labelled, &answer);
            if print_misses && !is_first && (answer.status == Status::Answered || !pages.is_empty())
            {
                eprintln!(
                    "{question}\n  wanted {pages:?}\n  {} from {:?}",
                    answer.status, answer.leads
                );
                eprintln!("{}\n", answer.text);
            }
        }
        Ok(())
    }
}

impl Labelled {
    pub(crate) fn is_answerable(&self) -> bool {
        !self.pages.is_empty()
    }

    pub(crate) fn is_answered_by(&self, path: &str, quote: &str) -> bool {
        self.is_right(path) && (!self.is_exhaustive || self.is_held_by(quote) == Some(true))
    }

    pub(crate) fn is_right(&self, path: &str) -> bool {
        self.pages.iter().any(|page| page == path)
    }

    /// Whether `text` has a labelled answer's words, if a right page does.
    pub(crate) fn is_held_by(&self, text: &str) -> Option<bool> {
        let text = in_a_row(text);
        (!self.verbatim.is_empty()).then(|| self.verbatim.iter().any(|label| text.contains(label)))
    }
}

#[derive(Default)]
pub(crate) struct Table(BTreeMap<String, Row>);

#[derive(Default)]
struct Row {
    unanswerable: usize,
    answered_unanswerable: usize,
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

impl Table {
    pub(crate) fn print(&self) {
        println!(
            "| Set | hit@1 | hit@2 | in 400 | Answered right | Precision | False answers | Quote holds it | Quote chars | Reads | Tokens |"
        );
        println!("|---{}|", "|--:".repeat(10));
        for (name, row) in &self.0 {
            println!("| {name} | {} |", row.figures().map(|it| format!("{it:.1}")).join(" | "));
        }
    }
}

impl Row {
    /// Returns whether a right page came first.
    fn add(&mut self, labelled: &Labelled, answer: &Answer) -> bool {
        let Labelled { pages, verbatim, .. } = labelled;
        let is_right = |path: &String| labelled.is_right(path);
        let is_first = answer.leads.first().is_some_and(is_right);
        let holds = |text: &str| usize::from(labelled.is_held_by(text) == Some(true));
        let passages: Vec<_> =
            answer.passages.iter().map(|passage| passage.text.as_str()).collect();
        self.answerable += usize::from(!pages.is_empty());
        self.unanswerable += usize::from(pages.is_empty());
        self.first += usize::from(is_first);
        self.in_first_two += usize::from(answer.leads.iter().take(2).any(is_right));
        self.verbatim += usize::from(!verbatim.is_empty());
        self.in_passages +=
            holds(&passages.join("\n").chars().take(FIRST_CHARS).collect::<String>());
        if answer.status == Status::Answered {
            let quote: Vec<_> =
                answer.text.lines().filter_map(|line| line.strip_prefix("> ")).collect();
            self.answered += 1;
            let answers = |path: &String| labelled.is_answered_by(path, &quote.join("\n"));
            self.answered_right += usize::from(is_first && answer.citations.iter().all(answers));
            self.answered_unanswerable += usize::from(pages.is_empty());
            self.answered_verbatim += usize::from(!verbatim.is_empty());
            self.in_quote += holds(&quote.join("\n"));
            self.quote_chars += quote.join("\n").chars().count();
            self.reads += answer.reads.len();
            self.tokens += answer.tokens;
        }
        is_first
    }

    fn figures(&self) -> [f64; 10] {
        let mean = |sum: usize| sum as f64 / self.answered.max(1) as f64;
        [
            percent(self.first, self.answerable),
            percent(self.in_first_two, self.answerable),
            percent(self.in_passages, self.verbatim),
            percent(self.answered_right, self.answerable),
            percent(self.answered_right, self.answered),
            percent(self.answered_unanswerable, self.unanswerable),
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
