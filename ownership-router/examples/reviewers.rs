//! A review bot's core: groups the changed paths on standard input by the team that owns them.
//!
//! `git diff --name-only main | cargo run -p ownership-router --example reviewers -- .`

use std::collections::BTreeMap;

use ownership_router::Owners;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = std::env::args().nth(1).unwrap_or_else(|| ".".to_owned());
    let paths: Vec<String> = std::io::stdin().lines().collect::<Result<_, _>>()?;
    let mut by_team = BTreeMap::<String, Vec<String>>::new();
    for found in Owners::open(root)?.of_each(&paths)? {
        found.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
        for team in found.owners {
            by_team.entry(team).or_default().push(found.path.clone());
        }
    }
    for (team, paths) in by_team {
        println!("{team}: {}", paths.join(", "));
    }
    Ok(())
}
