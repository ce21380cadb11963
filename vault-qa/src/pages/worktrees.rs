//! The specs of changes that are under way in git worktrees.

use orienteer_search::words;
use plaintext::{FileError, Source, Text, Warning, path, yaml};

use crate::Options;

const CONFIG: &str = "openspec/config.yaml";

/// The worktree and the folder of each active change. A configuration that cannot be used costs a warning.
pub(crate) fn active(
    source: &dyn Source,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Vec<(String, String)> {
    let changes = options.active_changes.clone().unwrap_or_else(|| {
        discover(source, options, warnings).unwrap_or_else(|error| {
            warnings.push(Warning::skipped(CONFIG, &error));
            Vec::new()
        })
    });
    changes
        .iter()
        .map(|(name, worktree)| {
            (worktree.clone(), path::join(worktree, &format!("openspec/changes/{name}")))
        })
        .collect()
}

fn discover(
    source: &dyn Source,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<(String, String)>, FileError> {
    let limits = options.read.get_limits();
    let Some(config) = Text::read(source, CONFIG, limits.note_bytes, warnings)? else {
        return Ok(Vec::new());
    };
    let documents = yaml::documents(config.as_str(), limits)
        .map_err(|damage| FileError::damaged(CONFIG, damage))?;
    let setting = |key: &str| {
        let config = documents.first()?;
        let nested = config.get("isolation").and_then(|isolation| isolation.get(key));
        nested.or_else(|| config.get(&format!("isolation.{key}")))?.as_str()
    };
    if setting("mode").is_none_or(|mode| words::fold(mode) != "worktree") {
        return Ok(Vec::new());
    }
    let root = path::normalize(&setting("root").unwrap_or(".worktrees").replace('\\', "/"))?;
    let worktrees = source.list(&root)?.into_iter().filter(|entry| entry.is_dir());
    Ok(worktrees.map(|entry| (entry.name.clone(), path::join(&root, &entry.name))).collect())
}
