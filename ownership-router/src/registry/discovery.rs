//! Which folders of a workspace are repos.

use foldhash::{HashMap, HashSet};
use plaintext::{EntryKind, Limits, Source, Text, Warning, json, path, words};

use crate::registry::layout::CONFIG;
use crate::{Error, Repo, Result};

/// Build tools leave one of these in the folders that they generate.
const GENERATED_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Folder {
    /// Unique, and of the form `[a-z0-9-]+`.
    pub(crate) name: String,
    pub(crate) path: String,
}

/// Each folder directly inside the discovery root, by path.
///
/// `.gitignore` is not consulted: a workspace often ignores the very clones that it holds.
#[cfg(feature = "scan")]
pub(crate) fn folders(
    source: &dyn Source,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Folder>> {
    let mut folders = candidates(source, limits, warnings)?;
    folders.retain(|folder| !is_generated(source, folder));
    Ok(folders)
}

/// The folders that a scan would find and that hold none of `repos`.
pub(crate) fn unregistered(
    source: &dyn Source,
    repos: &[Repo],
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Folder>> {
    let paths: Vec<String> = repos.iter().filter_map(Repo::folder).collect();
    let ancestors =
        paths.iter().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at]));
    let taken: HashSet<&str> = paths.iter().map(String::as_str).chain(ancestors).collect();
    let mut folders = candidates(source, limits, warnings)?;
    folders.retain(|folder| !taken.contains(&*folder.path) && !is_generated(source, folder));
    Ok(folders)
}

/// The registry name for a folder's name. It is empty if that has no Latin letter or digit.
pub(crate) fn slug(folder_name: &str) -> String {
    let folded = words::fold(folder_name);
    let parts = folded.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("-")
}

fn candidates(
    source: &dyn Source,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Folder>> {
    let (root, excluded) = read_config(source, limits, warnings)?;
    let mut entries = source.list(&root)?;
    if entries.is_empty() && !root.is_empty() {
        let message = format!("its `discovery.root`, {root}, is missing or empty; correct it");
        warnings.push(Warning::new("missing-folder", CONFIG, message));
    }
    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    let mut folders = Vec::new();
    for entry in entries {
        let path = path::join(&root, &entry.name);
        let is_excluded = |rule: &String| matches(rule, &entry.name) || matches(rule, &path);
        if entry.name.starts_with('.')
            || matches!(&*entry.name, "node_modules" | "__MACOSX" | "__pycache__")
            || excluded.iter().any(is_excluded)
        {
            continue;
        }
        match entry.kind {
            EntryKind::Dir
                if entry.target.as_ref().is_some_and(|to| path::is_within(&root, to)) =>
            {
                warnings.push(Warning::new("skipped", path, "skipped: it is a link that loops"));
            }
            EntryKind::Dir => folders.push(Folder { name: slug(&entry.name), path }),
            EntryKind::Skipped(reason) => {
                warnings.push(Warning::new("skipped", path, format!("skipped: {reason}")));
            }
            _ => {}
        }
    }
    make_names_unique(&mut folders);
    Ok(folders)
}

/// A folder whose name is already valid keeps it, whatever sorts before it.
fn make_names_unique(folders: &mut [Folder]) {
    let is_verbatim = |folder: &Folder| folder.name == path::file_name(&folder.path);
    let verbatim = folders.iter().filter(|folder| is_verbatim(folder));
    let mut taken: HashSet<String> = verbatim.map(|folder| folder.name.clone()).collect();
    let mut tried: HashMap<String, usize> = HashMap::default();
    for folder in folders.iter_mut().filter(|folder| !is_verbatim(folder)) {
        // Not a word of questions, as `repo` is: a name that a question holds decides the owner.
        let base = if folder.name.is_empty() { "unnamed".to_owned() } else { folder.name.clone() };
        let number = tried.entry(base.clone()).or_insert(1);
        folder.name.clone_from(&base);
        while !taken.insert(folder.name.clone()) {
            *number += 1;
            folder.name = format!("{base}-{number}");
        }
    }
}

fn is_generated(source: &dyn Source, folder: &Folder) -> bool {
    let holds = |mark| source.exists(&path::join(&folder.path, mark)).unwrap_or(false);
    GENERATED_MARKS.into_iter().any(holds)
}

/// The discovery root, and the names and paths to leave out.
fn read_config(
    source: &dyn Source,
    limits: &Limits,
    warnings: &mut Vec<Warning>,
) -> Result<(String, Vec<String>)> {
    let Some(text) = Text::read(source, CONFIG, limits.note_bytes, warnings)? else {
        return Ok(Default::default());
    };
    let config = json::parse(&text, limits)?;
    let discovery = &config["discovery"];
    let root = &discovery["root"];
    if !config.is_object()
        || !(discovery.is_object() || discovery.is_null())
        || !(root.is_string() || root.is_null())
    {
        return Err(Error::invalid(CONFIG, r#"must be like {"discovery": {"root": "services"}}"#));
    }
    let normalize = |written: &str| path::normalize(&written.trim().replace('\\', "/"));
    let root = normalize(root.as_str().unwrap_or_default()).map_err(|_| {
        Error::invalid(CONFIG, "has a `discovery.root` outside the workspace; name a folder inside")
    })?;
    let excluded = json::strings(&discovery["exclude"]).filter_map(|rule| {
        normalize(rule.trim_start_matches("**/").trim_start_matches('/').trim_end_matches("/**"))
            .ok()
    });
    Ok((root, excluded.collect()))
}

/// Whether `text` is `pattern`, in which `*` stands for anything.
fn matches(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let after = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    after.is_some_and(|rest| rest.ends_with(last))
}
