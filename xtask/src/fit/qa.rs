//! The weights of vault-qa: which page, which lines, whether they answer, and whether a page bears on a task.

use std::collections::BTreeSet;

use anyhow::Result;
use vault_qa::fit::{
    self, AnswerFeatures, BearingFeatures, PageFeatures, QuoteFeatures, WEIGHTS, Weights,
};
use vault_qa::{Extractive, Inquiry, Options};

use super::{Example, Job};
use crate::eval::qa::{Labelled, Set, Table};

const PAGE: &str = "vault-qa/src/ranking/weights/page.rs";
const QUOTE: &str = "vault-qa/src/ranking/weights/quote.rs";
const ANSWER: &str = "vault-qa/src/ranking/weights/answer.rs";
const BEARING: &str = "vault-qa/src/ranking/weights/bearing.rs";
/// A smaller set is repeated up to about this many questions, but at most so often.
const SET_SIZE: usize = 600;
const MOST_REPEATS: usize = 4;
/// Unless its labels are exhaustive, a quote from the right page that lacks the labelled words may
/// still answer in others. So it counts as wrong only one time in this many.
const VOTES: usize = 7;

/// Prints each set's figures under weights fitted without its family, and writes those fitted on all.
///
/// Each model's examples are made once, under the earlier models as fitted on all sets.
pub(super) fn run(args: &crate::eval::Args) -> Result<()> {
    let (sets, mut all) = (Set::all(args, &Options::new())?, WEIGHTS);
    let job =
        |file, features, penalty, weights: &Weights, of: fn(&Labelled, Inquiry) -> Vec<Example>| {
            let mut job = Job { file, features, penalty, sets: Vec::new() };
            for set in &sets {
                let mut examples = Vec::new();
                for labelled in &set.questions {
                    let inquiry = fit::inquire(&set.vault, labelled.question.clone(), weights)?;
                    examples.extend(of(labelled, inquiry));
                }
                let repeats = (SET_SIZE / set.questions.len().max(1)).clamp(1, MOST_REPEATS);
                job.sets.push((family(set).to_owned(), vec![examples; repeats].concat()));
            }
            let weights = job.fit_without(None)?;
            job.write(&weights, args.check)?;
            anyhow::Ok((job, weights))
        };
    let (pages, fitted) = job(PAGE, PageFeatures::NAMES, 0.2, &all, page_examples)?;
    all.page = PageFeatures::from_slice(&fitted);
    let (quotes, fitted) = job(QUOTE, QuoteFeatures::NAMES, 1.0, &all, quote_examples)?;
    all.quote = QuoteFeatures::from_slice(&fitted);
    let (answers, _) = job(ANSWER, AnswerFeatures::NAMES, VOTES as f64, &all, answer_examples)?;

    let mut table = Table::default();
    for left_out in sets.iter().map(family).collect::<BTreeSet<_>>() {
        let mut weights = all;
        weights.page = PageFeatures::from_slice(&pages.fit_without(Some(left_out))?);
        weights.quote = QuoteFeatures::from_slice(&quotes.fit_without(Some(left_out))?);
        weights.answer = AnswerFeatures::from_slice(&answers.fit_without(Some(left_out))?);
        for set in sets.iter().filter(|set| family(set) == left_out) {
            let ask = |question| {
                fit::inquire(&set.vault, question, &weights)?.run(&mut Extractive::new())
            };
            set.measure(ask, false, &mut table)?;
        }
    }
    table.print();
    fit_bearing(&Set::of_tasks(args)?, &all, args.check)
}

/// Sets that are made of one another, such as `xquad-de` and `xquad-en`, are left out together.
fn family(set: &Set) -> &str {
    set.name.split('-').next().unwrap_or_default()
}

/// The choice among a question's candidates.
fn page_examples(labelled: &Labelled, inquiry: Inquiry) -> Vec<Example> {
    let mut candidates = fit::candidates(&inquiry);
    // The fit must not depend on the order that the last one gave.
    candidates.sort_by_key(|(path, _)| *path);
    let rows =
        candidates.iter().map(|(path, it)| (it.to_array().to_vec(), labelled.is_right(path)));
    vec![choice(rows, false)]
}

/// The choice among the passages of a right page.
fn quote_examples(labelled: &Labelled, mut inquiry: Inquiry) -> Vec<Example> {
    let right =
        inquiry.read_all().iter().map(|read| read.path.clone()).find(|it| labelled.is_right(it));
    let mut quotes = right.map_or(Vec::new(), |path| fit::quotes(&inquiry, &path));
    quotes.sort_by(|a, b| a.0.cmp(&b.0));
    let holds = |text: &str| labelled.is_held_by(text) == Some(true);
    vec![choice(quotes.iter().map(|(text, it, _)| (it.to_array().to_vec(), holds(text))), false)]
}

/// The votes on whether the quote from the best candidate answers.
fn answer_examples(labelled: &Labelled, mut inquiry: Inquiry) -> Vec<Example> {
    inquiry.read_all();
    let Some(&(path, _)) = fit::candidates(&inquiry).first() else { return Vec::new() };
    let quotes = fit::quotes(&inquiry, path);
    let Some((quote, _, features)) = quotes.first() else { return Vec::new() };
    let vote = |is_right| choice([(features.to_array().to_vec(), is_right)], true);
    let mut votes = vec![vote(labelled.is_answered_by(path, quote)); VOTES - 1];
    votes.push(vote(labelled.is_right(path) && labelled.is_held_by(quote) != Some(false)));
    votes
}

/// `rows` are each candidate's features, and whether it is right.
fn choice(rows: impl IntoIterator<Item = (Vec<f32>, bool)>, may_be_none: bool) -> Example {
    let (rows, are_right): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    Example { right: (0..rows.len()).filter(|&at| are_right[at]).collect(), rows, may_be_none }
}

/// Prints how the pages that would be shown fare, with each project left out.
fn fit_bearing(sets: &[Set], weights: &Weights, check: bool) -> Result<()> {
    if sets.is_empty() {
        return Ok(());
    }
    let features = BearingFeatures::NAMES;
    let (mut job, mut tasks) =
        (Job { file: BEARING, features, penalty: 0.3, sets: Vec::new() }, Vec::new());
    for set in sets {
        for task in &set.questions {
            let pages = fit::bearings(&set.vault, &task.question, weights)?;
            let pages =
                Vec::from_iter(pages.into_iter().map(|(path, it)| (it, task.is_right(&path))));
            let vote = |(it, is_right): &(BearingFeatures, bool)| {
                choice([(it.to_array().to_vec(), *is_right)], true)
            };
            job.sets.push((set.name.clone(), pages.iter().map(vote).collect()));
            tasks.push((&set.name, task.is_answerable(), pages));
        }
    }
    let [mut shown, mut right, mut served, mut needless] = [0; 4];
    for set in sets {
        let weights = BearingFeatures::from_slice(&job.fit_without(Some(&set.name))?);
        for (_, has_page, pages) in tasks.iter().filter(|task| *task.0 == set.name) {
            let pages = Vec::from_iter(pages.iter().filter(|(it, _)| it.dot(&weights) >= 0.0));
            shown += pages.len();
            right += pages.iter().filter(|page| page.1).count();
            served += usize::from(pages.iter().any(|page| page.1));
            needless += usize::from(!has_page && !pages.is_empty());
        }
    }
    let with_page = tasks.iter().filter(|task| task.1).count();
    println!("\nOf {shown} pages shown for tasks, {right} bear on them.");
    println!("{served} of {with_page} tasks with such a page get one.");
    println!("{needless} of {} tasks without one get any.", tasks.len() - with_page);
    job.write(&job.fit_without(None)?, check)
}
