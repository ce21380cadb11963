//! The brief's owner, and the files to open first.

use ownership_router::{Candidate, Router, Verdict};
use plaintext::{Source, one_line, path};

use crate::Result;
use crate::call::Call;

const MOST_CANDIDATES: usize = 3;
/// A rival with less than this share of the leader's score is not worth a line.
const LEAST_SHARE: f64 = 0.15;

/// Adds the files that it names to `files`.
pub(super) fn section(topic: &str, files: &mut Vec<String>, call: &Call<'_>) -> Result<String> {
    let router = call.router()?;
    let routing = router.route(topic, call.scoring(&router))?;
    let describe = |candidate| describe(candidate, &router, routing.files.is_empty(), call);
    let mut lines = match (routing.verdict, &routing.candidates[..]) {
        (Verdict::None, _) | (_, []) => return Ok(String::new()),
        (Verdict::Owner, [owner, ..]) => vec![describe(owner)],
        (_, all @ [leader, ..]) => {
            let close = all.iter().take_while(|rival| rival.score >= LEAST_SHARE * leader.score);
            let lines = close.take(MOST_CANDIDATES).map(|rival| format!("- {}", describe(rival)));
            ["Not certain; the likeliest:".to_owned()].into_iter().chain(lines).collect()
        }
    };
    // A README that a line above names is not listed again.
    let named = lines.join("\n") + "\n";
    let new = routing.files.iter().filter(|file| !named.contains(&format!("see {}\n", file.path)));
    let new = Vec::from_iter(new.map(|file| format!("- {file}")));
    if !new.is_empty() {
        lines.push("Open first:".to_owned());
        lines.extend(new);
    }
    files.extend(routing.files.iter().map(|file| file.path.clone()));
    Ok(lines.join("\n"))
}

/// The files give their own reasons, so the repo's are shown only without them.
fn describe(candidate: &Candidate, router: &Router, with_reasons: bool, call: &Call<'_>) -> String {
    let mut line = candidate.name.clone();
    if !candidate.owners.is_empty() {
        line += &format!(" ({})", candidate.owners.join(", "));
    }
    line += &format!(", score {:.2}", candidate.score);
    if let Some(folder) =
        router.repo(&candidate.name).and_then(|repo| path::normalize(&repo.path).ok())
    {
        line.extend((!folder.is_empty()).then(|| format!(", in {folder}/")));
        line.extend(readme(&folder, call).map(|readme| format!("; see {readme}")));
    }
    if with_reasons {
        line += &format!(": {}", candidate.reasons().join("; "));
    }
    one_line(&line).into_owned()
}

fn readme(folder: &str, call: &Call<'_>) -> Option<String> {
    let entries = call.store().list(folder).ok()?.into_iter().filter(|entry| entry.is_file());
    let names = entries.map(|entry| entry.name);
    let name = names.filter(|name| path::stem(name).eq_ignore_ascii_case("readme")).min()?;
    Some(path::join(folder, &name))
}
