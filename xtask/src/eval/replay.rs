//! How often a scan after each of a project's commits changes a file that would be committed.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use ownership_router::{Cache, Disk, Options, ReadOptions, Scan};

use crate::shell;

const COMMITS: usize = 300;

/// Replays the newest commits of `repository` in a clone of its own.
pub(super) fn run(repository: &Path) -> Result<()> {
    let (clone, cache) = (tempfile::tempdir()?, tempfile::tempdir()?);
    shell::output(shell::command("git").args(["clone", "-qns"]).args([repository, clone.path()]))?;
    let git = |line: &str| {
        shell::output(shell::command("git").arg("-C").arg(clone.path()).args(line.split(' ')))
    };
    let options = Options::new().read(ReadOptions::new().cache(Cache::new(cache.path())));
    let (mut changing, mut causes) = (0, BTreeMap::<String, usize>::new());
    let commits = git(&format!("rev-list --first-parent --reverse -{} HEAD", COMMITS + 1))?;
    for (number, commit) in commits.lines().enumerate() {
        git(&format!("checkout -qf {commit}"))?;
        let scan = Scan::run(&Disk::open(clone.path())?, &options, jiff::Timestamp::now())?;
        if number > 0 && !scan.changes().is_empty() {
            changing += 1;
            let keys = scan.repos().iter().flat_map(|repo| repo.changed.clone());
            let mut keys = Vec::from_iter(keys);
            keys.sort_unstable();
            keys.dedup();
            *causes.entry(keys.join(", ")).or_default() += 1;
        }
    }
    println!("{changing} of {} commits changed a file", commits.lines().count().saturating_sub(1));
    for (keys, count) in causes {
        println!(
            "{count:5} {}",
            if keys.is_empty() { "a repo, a purpose or a key file" } else { &keys }
        );
    }
    Ok(())
}
