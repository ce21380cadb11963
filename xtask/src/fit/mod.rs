//! Fitting a ranker's weights to labelled sets.
//!
//! A ranker keeps its weights in one struct, each marked as fitted or chosen (see [`weights`]). Its
//! chore turns each set into [`Example`]s, reports each set's figures under weights that were fitted
//! without it, and writes those that were fitted on all.

mod code;
mod qa;
mod routing;
mod softmax;
mod weights;

use std::fs;

use anyhow::{Context, Result, ensure};
pub(crate) use orienteer_search::model::Example;

pub(crate) use self::softmax::Mark;
use crate::shell;

#[derive(clap::Subcommand)]
pub(crate) enum Fit {
    /// Code search's files, places, tests and companions, on issues
    Code(code::Args),
    /// The vault's ranking and confidence, on labelled questions
    Qa(crate::eval::Args),
    /// The router's weights of files and repos, on labelled tickets
    Routing(routing::Args),
}

impl Fit {
    pub(crate) fn run(self) -> Result<()> {
        match self {
            Self::Code(args) => code::run(&args),
            Self::Qa(args) => qa::run(&args),
            Self::Routing(args) => routing::run(&args),
        }
    }
}

/// One model to fit.
pub(crate) struct Job<'a> {
    /// The Rust file with the weights, relative to the checkout.
    pub(crate) file: &'a str,
    /// The name of each weight, in the order of an example's features.
    pub(crate) features: &'a [&'a str],
    /// How strongly weights are pulled towards 0. A set has hundreds of examples, so 1 is mild.
    pub(crate) penalty: f64,
    /// Each set's name and examples. Several entries may share a name, and are left out together.
    pub(crate) sets: Vec<(String, Vec<Example>)>,
}

impl Job<'_> {
    /// The weights that fit every set but `left_out`.
    pub(crate) fn fit_without(&self, left_out: Option<&str>) -> Result<Vec<f64>> {
        let marks = weights::marks(&self.read()?, self.features).context(self.file.to_owned())?;
        let kept = self.sets.iter().filter(|(name, _)| Some(&**name) != left_out);
        let examples: Vec<_> = kept.flat_map(|(_, examples)| examples).collect();
        ensure!(!examples.is_empty(), "nothing is left to fit on; give at least two sets");
        let mut rows = examples.iter().flat_map(|example| &example.rows);
        let is_sound =
            |row: &Vec<f32>| row.len() == marks.len() && row.iter().all(|x| x.is_finite());
        ensure!(rows.all(is_sound), "a candidate lacks a finite value for each feature");
        Ok(softmax::fit(&examples, &marks, self.penalty))
    }

    /// Writes the fitted ones of `weights` to the file. With `check`, it fails if they differ instead.
    pub(crate) fn write(&self, weights: &[f64], check: bool) -> Result<()> {
        let old = self.read()?;
        let new = weights::rewrite(&old, self.features, weights);
        if new != old {
            ensure!(!check, "{} is not what these sets give; fit again", self.file);
            let path = shell::root().join(self.file);
            fs::write(&path, new)?;
            // The comments are aligned by the width of the values.
            shell::run(shell::command("rustfmt").args(["--edition", "2024"]).arg(path))?;
        }
        Ok(())
    }

    fn read(&self) -> Result<String> {
        fs::read_to_string(shell::root().join(self.file)).context(self.file.to_owned())
    }
}
