//! The brief's places, their tests, and the team that owns them.

use code_search::{Place, Reason, Results};
use ownership_router::{Router, Verdict};
use plaintext::kinds::FileKind;
use plaintext::{one_line, path};

use crate::Result;
use crate::call::Call;

/// The lines of the best place that are shown.
const CODE_LINES: usize = 12;
/// If all files together are less likely than this, the text is about none of them.
const LEAST_PROBABILITY: f64 = 0.1;
const MOST_REPOS: usize = 3;
/// A rival with less than this share of the leader's score is not worth a line.
const LEAST_SHARE: f64 = 0.15;

/// What a search found, less what is too unlikely, and less the pages that `vault` quotes.
pub(super) fn search(topic: &str, call: &Call<'_>) -> Result<Results> {
    let mut found = call.code()?.search(topic)?;
    let is_page = |path: &str| FileKind::of(path) == Some(FileKind::Document);
    found.files.retain(|file| !is_page(&file.path) || matches!(file.reason, Reason::Name));
    found.places.retain(|place| found.files.iter().any(|file| file.path == place.path));
    let is_likely = found.files.iter().map(|file| file.score).sum::<f64>() >= LEAST_PROBABILITY;
    let is_pointed_at = found.files.first().is_some_and(|file| file.reason.is_exact());
    Ok(if is_likely || is_pointed_at { found } else { Results::default() })
}

/// The files that the section names, best first.
pub(super) fn files(found: &Results) -> Vec<String> {
    let places = found.likely_places();
    let all = places.iter().map(|it| &it.path).chain(found.other_files(places).map(|it| &it.path));
    let mut files = Vec::new();
    all.for_each(|path| files.extend((!files.contains(path)).then(|| path.clone())));
    files
}

/// The section's text, and whether it is broken. A broken registry costs the owners, not the places.
pub(super) fn section(topic: &str, found: &Results, call: &Call<'_>) -> (String, bool) {
    let (owners, is_broken) = match owners(topic, found, call) {
        Ok(owners) => (owners, false),
        Err(error) if error.is_absence() => (Vec::new(), false),
        Err(error) => (vec![format!("The owner is unavailable: {}", call.explain(&error))], true),
    };
    ([places(found), owners].concat().join("\n"), is_broken)
}

fn places(found: &Results) -> Vec<String> {
    let (places, mut lines) = (found.likely_places(), Vec::new());
    if found.is_unsure() && !places.is_empty() {
        lines.push("Unsure which file; the likeliest:".to_owned());
    }
    for (rank, place) in places.iter().enumerate() {
        lines.push(format!("- {place}"));
        lines.extend((rank == 0).then(|| code(place)));
    }
    // A file that the text points at is worth its line and its reason.
    let (exact, others): (Vec<_>, Vec<_>) = found
        .other_files(places)
        .partition(|file| matches!(file.reason, Reason::Frame | Reason::Quote));
    lines.extend(exact.iter().map(|file| format!("- {file}")));
    let others = Vec::from_iter(others.iter().map(|file| one_line(&file.path)));
    lines.extend((!others.is_empty()).then(|| format!("Or: {}", others.join(", "))));
    let tests = found.likely_tests();
    lines.extend((!tests.is_empty()).then(|| "Tests:".to_owned()));
    lines.extend(tests.iter().map(|test| format!("- {test}")));
    lines
}

/// A short place whole. Of a long one, the key lines and those nearest to them.
fn code(place: &Place) -> String {
    let distance = |line: &usize| {
        // What follows a line says more than what comes before it.
        let from = |key: &usize| if line < key { 2 * (key - line) } else { line - key };
        place.key_lines.iter().map(from).min()
    };
    let mut lines = Vec::from_iter(place.lines[0]..=place.lines[1]);
    lines.sort_by_key(distance);
    lines.truncate(CODE_LINES);
    lines.sort_unstable();
    place.excerpt(lines).trim_end().to_owned()
}

/// The lines about who owns the places, or the text itself where the files do not settle that.
fn owners(topic: &str, found: &Results, call: &Call<'_>) -> Result<Vec<String>> {
    let router = call.router()?;
    let mut files = Vec::from_iter(found.likely_places().iter().map(|place| &place.path));
    files.dedup();
    let mut lines = Vec::new();
    if !router.is_one_product() && (files.is_empty() || lacks_source(&router, call)?) {
        lines = repos(topic, &router, call)?;
    }
    // Each group is of the files that have the same owners in the same repo.
    let mut groups = Vec::<(String, Option<String>)>::new();
    for file in router.owners_of(files)? {
        let repo = file.repo.as_ref().filter(|_| !router.is_one_product());
        lines.extend(
            repo.and_then(|repo| router.doubt(repo, call.now.timestamp()))
                .map(|it| it.worded(call.toolbox.wording).to_string()),
        );
        let owner = match (repo, file.owners.join(", ")) {
            (Some(repo), owners) if owners.is_empty() => repo.clone(),
            (Some(repo), owners) => format!("{repo} ({owners})"),
            (None, owners) => owners,
        };
        if !owner.is_empty() && groups.iter().all(|(other, _)| *other != owner) {
            // A repo that a place's path spells out needs no second path to say which place is meant.
            let is_told = repo.is_some_and(|repo| {
                file.path.split('/').any(|folder| folder == repo)
                    && !groups.iter().any(|(other, _)| other.starts_with(repo))
            });
            groups.push((owner, Some(file.path).filter(|_| !is_told)));
        }
    }
    lines.dedup();
    let named = match &groups[..] {
        [] => None,
        [(owner, _)] => Some(owner.clone()),
        all => {
            let named = all.iter().map(|(owner, file)| match file {
                Some(file) => format!("{owner} for {file}"),
                None => owner.clone(),
            });
            Some(Vec::from_iter(named).join("; "))
        }
    };
    Ok(named.map(|named| format!("Owner: {}", one_line(&named))).into_iter().chain(lines).collect())
}

/// Whether some repo is not cloned, so that no file can speak for it.
fn lacks_source(router: &Router, call: &Call<'_>) -> Result<bool> {
    let code = call.code()?;
    let has_files = |folder: &str| {
        let start = path::join(folder, "_");
        let start = &start[..start.len() - 1];
        let first = code.paths().partition_point(|path| path.as_str() < start);
        code.paths().get(first).is_some_and(|path| path.starts_with(start))
    };
    Ok(!router
        .repos()
        .iter()
        .all(|repo| path::normalize(&repo.path).is_ok_and(|it| has_files(&it))))
}

fn repos(topic: &str, router: &Router, call: &Call<'_>) -> Result<Vec<String>> {
    let routing = router.with_code(call.code()?.clone()).route(topic, call.scoring(router))?;
    let (heading, most) = match routing.verdict {
        Verdict::None => return Ok(Vec::new()),
        Verdict::Owner => ("The repo that probably owns it:", 1),
        _ => ("The repo is not certain; the likeliest:", MOST_REPOS),
    };
    let all = &routing.candidates;
    let close = all.iter().take_while(|rival| rival.score >= LEAST_SHARE * all[0].score).take(most);
    let mut lines = vec![heading.to_owned()];
    for candidate in close {
        lines.push(format!("- {}", one_line(&candidate.to_string())));
        let doubt = router.doubt(&candidate.name, call.now.timestamp());
        lines.extend(doubt.map(|it| it.worded(call.toolbox.wording).to_string()));
    }
    Ok(lines)
}
