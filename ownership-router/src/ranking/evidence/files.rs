//! The files to open: those of `code-search`, in the order that their repos' evidence gives them.

use code_search::{Evidence, FileMatch};

use super::source::{Code, LEAST_MASS};
use crate::{Repo, SourceFile};

const MOST_FILES: usize = 5;
/// A file that is this much less likely than the first is not worth opening.
const LEAST_SHARE: f32 = 0.002;
/// Without an owner, a file that the text does not point at has to be this likely.
const GOOD_FILE: f64 = 0.3;

/// A candidate file.
#[derive(Clone, Debug)]
pub(super) struct Lead {
    pub(super) file: FileMatch,
    repo: Option<usize>,
    /// Its probability, given that it is in its repo if it has one.
    probability: f32,
}

pub(super) fn leads(code: &Code, found: &Evidence) -> Vec<Lead> {
    let masses = code.masses(found, 1.0);
    let lead = |(doc, probability, file): &(u32, f32, FileMatch)| {
        let repo = code.repo_of(*doc);
        let share = repo.map_or(1.0, |repo| masses[repo] + LEAST_MASS);
        Lead { file: file.clone(), repo, probability: probability / share }
    };
    found.best.iter().map(lead).collect()
}

/// The best of `leads`. `of_repo` is each repo's probability, or `None` if there is no owner.
pub(super) fn best<'a>(leads: &'a [Lead], of_repo: Option<&[f32]>) -> Vec<&'a Lead> {
    let joint = |lead: &'a Lead| match of_repo {
        // P(file) = P(its repo) · P(file | its repo), so a repo's other evidence moves its files too.
        Some(of_repo) => {
            Some((lead.probability * lead.repo.map_or(1.0, |repo| of_repo[repo]), lead))
        }
        None => (lead.file.reason.is_exact() || lead.file.score >= GOOD_FILE)
            .then_some((lead.file.score as f32, lead)),
    };
    let mut all: Vec<_> = leads.iter().filter_map(joint).collect();
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    let least = all.first().map_or(0.0, |first| first.0 * LEAST_SHARE);
    all.into_iter().take(MOST_FILES).take_while(|one| one.0 >= least).map(|one| one.1).collect()
}

impl Lead {
    pub(super) fn describe(&self, repos: &[Repo]) -> SourceFile {
        let FileMatch { path, why, reason, line, .. } = self.file.clone();
        let repo = self.repo.map(|repo| repos[repo].name.clone()).unwrap_or_default();
        SourceFile { path, repo, line, why, reason, owners: Vec::new() }
    }
}
