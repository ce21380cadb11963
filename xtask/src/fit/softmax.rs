//! Softmax regression over candidates, fitted by Newton's method.
//!
//! A candidate's logit is the dot product of the weights with its features. The fit minimises
//! `-Σ ln P(a right candidate) + penalty / 2 · |weights|²`.

use orienteer_search::model::Example;

const MOST_STEPS: usize = 50;
/// A candidate this unlikely adds nothing to the curvature that is worth its time.
const NEGLIGIBLE: f64 = 1e-4;

/// How a weight gets its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    Fitted,
    /// Fitted, but never below 0: more of the feature must not count against a candidate.
    AtLeastZero,
    Chosen(f64),
}

/// Each candidate's probability, and that of a right choice, as the ranker would work them out.
fn probabilities(example: &Example, weights: &[f64]) -> (Vec<f64>, f64) {
    let weights = Vec::from_iter(weights.iter().map(|&weight| weight as f32));
    let (all, right) = example.probabilities(&weights);
    (all.into_iter().map(f64::from).collect(), right.into())
}

/// The weights that best explain `examples`, one for each of `marks`.
pub(crate) fn fit(examples: &[&Example], marks: &[Mark], penalty: f64) -> Vec<f64> {
    let counts = |example: &&Example| example.may_be_none || !example.right.is_empty();
    let examples: Vec<_> = examples.iter().copied().filter(counts).collect();
    let start = |mark: &Mark| if let Mark::Chosen(value) = mark { *value } else { 0.0 };
    let mut weights: Vec<f64> = marks.iter().map(start).collect();
    let loss = |weights: &[f64]| {
        let surprise = |each: &&Example| -probabilities(each, weights).1.ln();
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
        let (probabilities, likelihood) = probabilities(example, weights);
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
