//! The weights of vault-qa's ranking and confidence: for words alone, or with `--model` the joint ones.

use std::collections::BTreeSet;

use anyhow::Result;
use vault_qa::fit::{self, AnswerFeatures, MODELS, Models, PageFeatures};
use vault_qa::{Extractive, Inquiry, Options};

use super::{Example, Job};
use crate::eval::qa::{Labelled, Set, Table};

const WORDS: &str = "vault-qa/src/ranking/weights/words.rs";
const JOINT: &str = "vault-qa/src/ranking/weights/joint.rs";
/// A smaller set is repeated up to about this many questions, so that each has the same say.
const SET_SIZE: usize = 600;
/// A quote from the right page that lacks the labelled words may still answer in others, so it
/// counts as wrong only one time in this many.
const VOTES: usize = 10;

/// Prints each set's figures under weights fitted without it, and writes those fitted on all.
pub(super) fn run(args: &crate::eval::Args) -> Result<()> {
    let is_joint = args.model.model.is_some();
    let file = if is_joint { JOINT } else { WORDS };
    let mut sets = Set::all(args, &Options::new())?;
    // A set in a language that the model lacks is ranked by words alone.
    let has_hits =
        |set: &Set| set.questions.iter().filter(|it| fit::has_hits(&it.question)).count();
    sets.retain(|set| !is_joint || 2 * has_hits(set) > set.questions.len());

    let mut pages = Job { file, features: PageFeatures::NAMES, penalty: 0.2, sets: Vec::new() };
    for set in &sets {
        pages.sets.push((family(set).to_owned(), examples(set, &MODELS, page_examples)?));
    }
    let penalty = 0.6 * VOTES as f64;
    let answer_job = || Job { file, features: AnswerFeatures::NAMES, penalty, sets: Vec::new() };
    let models = |page: &[f64], answer: &[f64]| {
        let mut models = MODELS;
        let weights = if is_joint { &mut models.joint } else { &mut models.words };
        weights.page = PageFeatures::from_slice(page);
        weights.answer = AnswerFeatures::from_slice(answer);
        models
    };
    let fit_without = |left_out: Option<&str>| -> Result<(Vec<f64>, Vec<f64>)> {
        let (page, mut answers) = (pages.fit_without(left_out)?, answer_job());
        for set in sets.iter().filter(|set| Some(family(set)) != left_out) {
            answers
                .sets
                .push((set.name.clone(), examples(set, &models(&page, &[]), answer_examples)?));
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

/// Translations of one set, such as `xquad-de` and `xquad-en`, are left out together.
fn family(set: &Set) -> &str {
    set.name.split('-').next().unwrap_or_default()
}

fn examples(
    set: &Set,
    models: &Models,
    of: fn(&Labelled, Inquiry) -> Vec<Example>,
) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for labelled in &set.questions {
        examples.extend(of(labelled, fit::inquire(&set.vault, labelled.question.clone(), models)?));
    }
    Ok(vec![examples; (SET_SIZE / set.questions.len().max(1)).max(1)].concat())
}

/// The choice among a question's candidates.
fn page_examples(labelled: &Labelled, inquiry: Inquiry) -> Vec<Example> {
    let mut candidates = fit::candidates(&inquiry);
    // The fit must not depend on the order that the last one gave.
    candidates.sort_by_key(|(path, _)| *path);
    let right = (0..candidates.len()).filter(|&at| labelled.is_right(candidates[at].0)).collect();
    let rows = candidates.iter().map(|(_, features)| features.to_vec()).collect();
    vec![Example { rows, right, may_be_none: false }]
}

/// The votes on whether the quote from the best candidate answers.
fn answer_examples(labelled: &Labelled, inquiry: Inquiry) -> Vec<Example> {
    let Some((path, quote, features)) = fit::quote(inquiry) else { return Vec::new() };
    let vote = |is_right: bool| Example {
        rows: vec![features.to_vec()],
        right: is_right.then_some(0).into_iter().collect(),
        may_be_none: true,
    };
    let is_right = labelled.is_right(&path);
    let mut votes = vec![vote(is_right); VOTES - 1];
    votes.push(vote(is_right && labelled.is_held_by(&quote) != Some(false)));
    votes
}
