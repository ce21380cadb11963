//! A ranker's weights, as its Rust file has them.
//!
//! ```text
//! pub(crate) const WEIGHTS: Weights = Weights {
//!     title: 1.25,  // fitted
//!     frame: 0.5,   // fitted, at least 0
//!     endpoint: 6.0, // chosen
//! };
//! ```

use anyhow::{Context, Result};

use super::Mark;

/// A line's name, value and mark.
fn parse(line: &str) -> Option<(&str, &str, Mark)> {
    let (field, comment) = line.split_once("//")?;
    let (name, value) = field.trim().strip_suffix(',')?.split_once(": ")?;
    let mark = match comment.trim() {
        "fitted" => Mark::Fitted,
        "fitted, at least 0" => Mark::AtLeastZero,
        comment if comment.starts_with("chosen") => Mark::Chosen(value.parse().ok()?),
        _ => return None,
    };
    Some((name, value, mark))
}

/// The mark of each of `features`. Those that a final `..Weights::ZERO` stands for are chosen.
pub(super) fn marks(file: &str, features: &[&str]) -> Result<Vec<Mark>> {
    let mark = |feature: &&str| {
        let found = file.lines().filter_map(parse).find(|(name, ..)| name == feature);
        let missing = || format!("no line `{feature}: 0.0, // fitted` or `// chosen`");
        let unlisted = file.contains("::ZERO").then_some(Mark::Chosen(0.0));
        found.map(|(.., mark)| mark).or(unlisted).with_context(missing)
    };
    features.iter().map(mark).collect()
}

/// `file` with new values on the fitted lines of `features`.
pub(super) fn rewrite(file: &str, features: &[&str], weights: &[f64]) -> String {
    let rewritten = |line: &str| {
        let (name, old, mark) = parse(line)?;
        let weight = weights[features.iter().position(|feature| *feature == name)?];
        // Adding 0 turns -0 into 0.
        let new = format!(": {:?},", (weight * 1000.0).round() / 1000.0 + 0.0);
        (!matches!(mark, Mark::Chosen(_))).then(|| line.replacen(&format!(": {old},"), &new, 1))
    };
    file.lines().map(|line| rewritten(line).unwrap_or_else(|| line.to_owned()) + "\n").collect()
}

#[test]
fn only_fitted_lines_change() {
    let file = "W {\n    a: 0.0, // fitted\n    b: 6.0, // chosen: why\n    c: 1.0, // fitted\n}\n";
    assert_eq!(marks(file, &["b", "a"]).unwrap(), [Mark::Chosen(6.0), Mark::Fitted]);
    assert!(marks(file, &["d"]).is_err());
    assert_eq!(rewrite(file, &["b", "a"], &[1.0, -0.12345]), file.replace("0.0", "-0.123"));
}
