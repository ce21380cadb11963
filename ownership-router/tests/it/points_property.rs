//! The indexed `points` model against a plain restatement of its rule.

use std::collections::BTreeSet;

use ownership_router::{Options, Router, Scoring, Synonyms};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::support::{now, router, seeded, workspace};

const WORDS: &[&str] =
    &["kiln", "kilns", "pot", "pots", "teapots", "glaze", "r0", "r1", "pot.fired", "418"];
const PATHS: &[&str] = &["/pots", "/pots/7", "/pots/:id", "/pots/:id/glaze", "/kiln", "/:id"];

fn plain_score(repo: &Value, terms: &BTreeSet<&str>) -> f64 {
    let list = |key: &str| -> Vec<&str> {
        repo.pointer(key).unwrap().as_array().unwrap().iter().filter_map(Value::as_str).collect()
    };
    let owns = list("/owns");
    let mut sum = 0;
    for &term in terms {
        let has = |key| list(key).contains(&term);
        let overlaps = |keyword: &&str| {
            term.len().min(keyword.len()) >= 4 && (term.contains(keyword) || keyword.contains(term))
        };
        let starts = |endpoint: &&str| {
            let mut pairs = term.split('/').zip(endpoint.split('/'));
            term.split('/').count() <= endpoint.split('/').count()
                && pairs.all(|(a, b)| a == b || a == ":id" || b == ":id")
        };
        let rows = [
            (5, repo["name"] == term),
            (4, term.starts_with('/') && list("/endpoints").iter().any(starts)),
            (4, has("/errorContracts/codes")),
            (3, has("/owns")),
            (3, has("/emits") || has("/consumes")),
            (1, !has("/owns") && owns.iter().any(overlaps)),
            (1, has("/languages") || has("/frameworks")),
        ];
        sum += rows.iter().filter(|row| row.1).map(|row| row.0).sum::<u32>();
    }
    f64::from(sum) / owns.len().saturating_sub(1).max(1) as f64
}

fn repos() -> impl Strategy<Value = Vec<Value>> {
    let fields =
        (vec(select(WORDS), 0..5), vec(select(PATHS), 0..3), vec(vec(select(WORDS), 0..2), 5));
    vec(fields, 1..9).prop_map(|repos| {
        let entry = |(n, (owns, endpoints, lists)): (usize, (_, _, Vec<_>))| {
            json!({
                "name": format!("r{n}"), "owns": owns, "endpoints": endpoints,
                "emits": lists[0], "consumes": lists[1], "languages": lists[2], "frameworks": lists[3],
                "errorContracts": {"codes": lists[4]},
            })
        };
        repos.into_iter().enumerate().map(entry).collect()
    })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn scores_are_those_of_the_rule(repos in repos(), said in vec(select([WORDS, PATHS].concat()), 0..6)) {
        let options = Options::new().synonyms(Synonyms::empty());
        let router = Router::load(workspace(json!(repos)), &options).unwrap();
        let candidates = router.route(&said.join(" "), Scoring::Points).unwrap().candidates;
        let terms = said.into_iter().collect();
        for candidate in &candidates {
            let repo = repos.iter().find(|repo| repo["name"] == candidate.name).unwrap();
            prop_assert_eq!(candidate.score, plain_score(repo, &terms));
        }
        let mut best: Vec<f64> = repos.iter().map(|repo| plain_score(repo, &terms)).collect();
        best.sort_by(|a, b| b.total_cmp(a));
        best.retain(|&score| score > 0.0);
        best.truncate(5);
        prop_assert_eq!(candidates.iter().map(|candidate| candidate.score).collect::<Vec<_>>(), best);
    }

    #[test]
    fn any_text_gets_a_sound_answer(values in vec("[a-cA /:.`{(*_é窯\\\\\n\u{1b}-]{0,12}", 6), pick in 0..6usize) {
        let router = router(json!([
            {"name": values[0], "owns": values, "endpoints": values, "emits": values[1], "dependsOn": values},
            {"name": values[2], "consumes": values, "dataContracts": {"sharedTables": values}},
        ]));
        let text = format!("{} {}", values[pick], values[5]);
        for scoring in [Scoring::Points, Scoring::Evidence] {
            let answer = router.answer(&text, scoring, now()).unwrap();
            let candidates = &answer.routing.candidates;
            prop_assert!(candidates.iter().all(|c| c.score > 0.0 && !c.evidence.is_empty()));
            prop_assert!(candidates.is_sorted_by(|a, b| a.score >= b.score));
            let has_escape = answer.to_string().contains('\u{1b}');
            prop_assert!(!has_escape);
        }
    }
}
