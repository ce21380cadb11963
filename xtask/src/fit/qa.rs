//! The weights of vault-qa's ranking and confidence.

use std::collections::BTreeSet;

use anyhow::Result;
use vault_qa::fit::{self, AnswerFeatures, MODELS, Models, PageFeatures, Weights};
use vault_qa::{Extractive, Options};

use super::{Example, Job};
use crate::eval::qa::{Set, Table};

const FILE: &str = "vault-qa/src/ranking/weights/words.rs";
/// A smaller set is repeated up to about this many questions, so that each has the same say.
const SET_SIZE: usize = 600;
/// A quote from the right page that lacks the labelled words may still answer in others, so it
/// counts as wrong only one time in this many.
const VOTES: usize = 10;

/// Prints each set's figures under weights fitted without it, and writes those fitted on all.
pub(super) fn run(args: &crate::eval::Args) -> Result<()> {
    let sets = Set::all(args, &Options::new())?;
    let mut pages =
        Job { file: FILE, features: PageFeatures::NAMES, penalty: 0.2, sets: Vec::new() };
    for set in &sets {
        pages.sets.push((family(set).to_owned(), page_examples(set)?));
    }
    let fit_without = |left_out: Option<&str>| -> Result<(Vec<f64>, Vec<f64>)> {
        let page = pages.fit_without(left_out)?;
        let mut answers = answer_job();
        for set in sets.iter().filter(|set| Some(family(set)) != left_out) {
            answers.sets.push((set.name.clone(), answer_examples(set, &models(&page, &[]))?));
        }
        Ok((page, answers.fit_without(None)?))
    };

    Table::print_head();
    for left_out in sets.iter().map(family).collect::<BTreeSet<_>>() {
        let (page, answer) = fit_without(Some(left_out))?;
        let models = models(&page, &answer);
        for set in sets.iter().filter(|set| family(set) == left_out) {
            let ask =
                |question| fit::inquire(&set.vault, question, &models)?.run(&mut Extractive::new());
            set.measure(ask, false)?.print_row(&set.name);
        }
    }
    let (page, answer) = fit_without(None)?;
    pages.write(&page, args.check)?;
    answer_job().write(&answer, args.check)
}

fn answer_job() -> Job<'static> {
    Job {
        file: FILE,
        features: AnswerFeatures::NAMES,
        penalty: 0.6 * VOTES as f64,
        sets: Vec::new(),
    }
}

/// Translations of one set, such as `xquad-de` and `xquad-en`, are left out together.
fn family(set: &Set) -> &str {
    set.name.split('-').next().unwrap_or_default()
}

fn models(page: &[f64], answer: &[f64]) -> Models {
    let mut models = MODELS;
    let weights: &mut Weights = &mut models.words;
    weights.page = PageFeatures::from_slice(page);
    weights.answer = AnswerFeatures::from_slice(answer);
    models
}

fn page_examples(set: &Set) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for labelled in &set.questions {
        let inquiry = fit::inquire(&set.vault, labelled.question.clone(), &MODELS)?;
        let mut candidates = fit::candidates(&inquiry);
        // The fit must not depend on the order that the last one gave.
        candidates.sort_by_key(|(path, _)| *path);
        let right =
            (0..candidates.len()).filter(|&at| labelled.is_right(candidates[at].0)).collect();
        let rows = candidates.iter().map(|(_, features)| features.to_vec()).collect();
        examples.extend(vec![Example { rows, right, may_be_none: false }; repeats(set)]);
    }
    Ok(examples)
}

fn answer_examples(set: &Set, models: &Models) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for labelled in &set.questions {
        let inquiry = fit::inquire(&set.vault, labelled.question.clone(), models)?;
        let Some((path, quote, features)) = fit::quote(inquiry) else { continue };
        let is_right = labelled.is_right(&path);
        let is_exact = is_right && labelled.is_held_by(&quote) != Some(false);
        for (is_right, votes) in [(is_exact, 1), (is_right, VOTES - 1)] {
            let right = Vec::from_iter(is_right.then_some(0));
            let example = Example { rows: vec![features.to_vec()], right, may_be_none: true };
            examples.extend(vec![example; votes * repeats(set)]);
        }
    }
    Ok(examples)
}

fn repeats(set: &Set) -> usize {
    (SET_SIZE / set.questions.len().max(1)).max(1)
}
