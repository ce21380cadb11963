//! Softmax regression over candidates, fitted by Newton's method.
//!
//! A candidate's logit is the dot product of the weights with its features. The fit minimises
//! `-Σ ln P(a right candidate) + penalty / 2 · |weights|²`.

const MOST_STEPS: usize = 50;
/// A candidate this unlikely adds nothing to the curvature that is worth its time.
const NEGLIGIBLE: f64 = 1e-4;

/// One choice among candidates.
#[derive(Clone, Debug, Default)]
pub(crate) struct Example {
    /// Each candidate's features.
    pub(crate) rows: Vec<Vec<f32>>,
    /// The right candidates. If there is none, the example counts only if it `may_be_none`.
    pub(crate) right: Vec<usize>,
    /// Whether "none of them" is a choice too, with logit 0. With one row, this is logistic regression.
    pub(crate) may_be_none: bool,
}

/// How a weight gets its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    Fitted,
    /// Fitted, but never below 0: more of the feature must not count against a candidate.
    AtLeastZero,
    Chosen(f64),
}

impl Example {
    /// Each candidate's probability.
    pub(crate) fn probabilities(&self, weights: &[f64]) -> Vec<f64> {
        let logit = |row: &Vec<f32>| row.iter().zip(weights).map(|(&x, w)| f64::from(x) * w).sum();
        let mut all: Vec<f64> = self.rows.iter().map(logit).collect();
        let none = if self.may_be_none { 0.0 } else { f64::NEG_INFINITY };
        let top = all.iter().copied().fold(none, f64::max);
        all.iter_mut().for_each(|logit| *logit = (*logit - top).exp());
        let total = all.iter().sum::<f64>() + (none - top).exp();
        all.iter_mut().for_each(|odds| *odds /= total);
        all
    }

    /// The probability of a right choice.
    fn likelihood(&self, probabilities: &[f64]) -> f64 {
        let right = match self.right.is_empty() {
            true => 1.0 - probabilities.iter().sum::<f64>(),
            false => self.right.iter().map(|&row| probabilities[row]).sum(),
        };
        right.max(f64::MIN_POSITIVE)
    }
}

/// The weights that best explain `examples`, one for each of `marks`.
pub(crate) fn fit(examples: &[&Example], marks: &[Mark], penalty: f64) -> Vec<f64> {
    let counts = |example: &&Example| example.may_be_none || !example.right.is_empty();
    let examples: Vec<_> = examples.iter().copied().filter(counts).collect();
    let start = |mark: &Mark| if let Mark::Chosen(value) = mark { *value } else { 0.0 };
    let mut weights: Vec<f64> = marks.iter().map(start).collect();
    let loss = |weights: &[f64]| {
        let surprise = |each: &&Example| -each.likelihood(&each.probabilities(weights)).ln();
        let size: f64 = weights.iter().map(|weight| weight * weight).sum();
        examples.iter().map(surprise).sum::<f64>() + penalty / 2.0 * size
    };
    let mut least = loss(&weights);
    for _ in 0..MOST_STEPS {
        let (gradient, hessian) = derivatives(&examples, &weights, penalty);
        let can_move = |&at: &usize| match marks[at] {
            Mark::Fitted => true,
            Mark::AtLeastZero => weights[at] > 0.0 || gradient[at] < 0.0,
            Mark::Chosen(_) => false,
        };
        let free: Vec<usize> = (0..marks.len()).filter(can_move).collect();
        let equation =
            |&i: &usize| free.iter().map(|&j| hessian[i][j]).chain([gradient[i]]).collect();
        let step = solve(free.iter().map(equation).collect());
        let stepped = |halvings| {
            let mut next = weights.clone();
            for (&at, step) in free.iter().zip(&step) {
                let floor = if marks[at] == Mark::AtLeastZero { 0.0 } else { f64::NEG_INFINITY };
                next[at] = (next[at] - step / 2f64.powi(halvings)).max(floor);
            }
            (loss(&next), next)
        };
        match (0..12).map(stepped).find(|(loss, _)| *loss < least - 1e-4) {
            Some(better) => (least, weights) = better,
            None => break,
        }
    }
    weights
}

/// The loss's gradient, and the covariance of the features, which stands in for its Hessian.
fn derivatives(examples: &[&Example], weights: &[f64], penalty: f64) -> (Vec<f64>, Vec<Vec<f64>>) {
    let size = weights.len();
    let mut gradient: Vec<f64> = weights.iter().map(|weight| penalty * weight).collect();
    let mut hessian = vec![vec![0.0; size]; size];
    (0..size).for_each(|at| hessian[at][at] = penalty + 1e-9);
    let add = |sum: &mut [f64], row: &[f32], scale: f64| {
        sum.iter_mut().zip(row).for_each(|(sum, &x)| *sum += scale * f64::from(x));
    };
    for example in examples {
        let probabilities = example.probabilities(weights);
        let mut mean = vec![0.0; size];
        for (row, &p) in example.rows.iter().zip(&probabilities) {
            add(&mut gradient, row, p);
            if p > NEGLIGIBLE {
                add(&mut mean, row, p);
                for (line, &x) in hessian.iter_mut().zip(row).filter(|(_, x)| **x != 0.0) {
                    add(line, row, p * f64::from(x));
                }
            }
        }
        for (line, x) in hessian.iter_mut().zip(&mean) {
            line.iter_mut().zip(&mean).for_each(|(cell, y)| *cell -= x * y);
        }
        let likelihood = example.likelihood(&probabilities);
        for &right in &example.right {
            add(&mut gradient, &example.rows[right], -probabilities[right] / likelihood);
        }
    }
    (gradient, hessian)
}

/// Gauss-Jordan elimination. Each row ends in its right-hand side; a positive definite matrix needs no pivoting.
fn solve(mut rows: Vec<Vec<f64>>) -> Vec<f64> {
    for at in 0..rows.len() {
        let pivot: Vec<f64> = rows[at].iter().map(|cell| cell / rows[at][at]).collect();
        for row in &mut rows {
            let factor = row[at];
            row.iter_mut().zip(&pivot).for_each(|(cell, pivot)| *cell -= factor * pivot);
        }
        rows[at] = pivot;
    }
    rows.iter().map(|row| row[rows.len()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of 100 examples, `wins` are won by the first row.
    fn fitted(rows: &[&[f32]], wins: usize, marks: &[Mark]) -> Vec<f64> {
        let example = |n| Example {
            rows: rows.iter().map(|row| row.to_vec()).collect(),
            right: if n < wins { vec![0] } else { (1..rows.len()).collect() },
            may_be_none: rows.len() == 1,
        };
        let examples: Vec<_> = (0..100).map(example).collect();
        let weights = fit(&examples.iter().collect::<Vec<_>>(), marks, 1e-6);
        weights.iter().map(|weight| (weight * 100.0).round() / 100.0).collect()
    }

    #[test]
    fn a_weight_is_the_log_odds_of_its_feature() {
        // ln(75 / 25) = 1.10
        assert_eq!(fitted(&[&[1.0], &[0.0]], 75, &[Mark::Fitted]), [1.1]);
        assert_eq!(fitted(&[&[1.0]], 25, &[Mark::Fitted]), [-1.1]);
    }

    #[test]
    fn marks_hold() {
        assert_eq!(fitted(&[&[1.0]], 25, &[Mark::AtLeastZero]), [0.0]);
        assert_eq!(fitted(&[&[1.0, 1.0]], 75, &[Mark::Chosen(1.0), Mark::Fitted]), [1.0, 0.1]);
    }
}
