use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use plaintext::{
    Changes, Damage, Disk, FileError, Limits, ReadOptions, SharedStore, Source, Store, Text,
    Warning,
};
use serde::de::{Error as _, IgnoredAny};
use serde::{Deserialize, Deserializer};

const TEMPLATE: &str = include_str!("orienteer.toml");

/// Each ignore rule that a team wants, with what it is for.
const IGNORE_RULES: [(&str, &str); 2] = [
    (".orienteer/", "Locks, backups and what was learned on this machine"),
    (".aid/", "Each person's own task context"),
];

/// A team's shared settings, from `orienteer.toml`. Every key is optional, and so is the file.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The only pages that are read, in gitignore's syntax. None means all.
    #[serde(deserialize_with = "patterns")]
    pub include: Vec<String>,
    /// The files that are not read, in gitignore's syntax.
    #[serde(deserialize_with = "patterns")]
    pub exclude: Vec<String>,
    /// The knowledge folder, inside the project.
    #[serde(deserialize_with = "name")]
    pub knowledge: Option<String>,
    /// The name of the index file in the knowledge folder.
    #[serde(deserialize_with = "name")]
    pub index_file: Option<String>,
    /// Which notes are read.
    #[serde(deserialize_with = "parsed")]
    pub scope: Option<knowledge_index::Scope>,
    /// Whether a `#tag` in a note's text counts.
    pub inline_tags: bool,
    /// How repos are ranked.
    #[serde(deserialize_with = "parsed")]
    pub scoring: Option<ownership_router::Scoring>,
    /// Whose rules CODEOWNERS files follow.
    #[serde(deserialize_with = "parsed")]
    pub codeowners: Option<ownership_router::codeowners::Dialect>,
    /// Where the vault's leads come from.
    #[serde(deserialize_with = "parsed")]
    pub leads: Option<vault_qa::Leads>,
    /// The token budget of one question to the vault.
    #[serde(deserialize_with = "count")]
    pub vault_tokens: Option<usize>,
    /// How many files one question may read.
    #[serde(deserialize_with = "count")]
    pub vault_reads: Option<usize>,
    /// How many of those may be wiki pages or docs.
    #[serde(deserialize_with = "count")]
    pub vault_pages: Option<usize>,
    /// Groups of words or phrases that mean the same, in every search.
    #[serde(deserialize_with = "groups")]
    pub synonyms: Vec<Vec<String>>,
    /// Whether a sentence model that the host has granted is used. The default is that it is.
    pub model: Option<bool>,
    /// The token cap of a brief or a tool's reply.
    #[serde(deserialize_with = "count")]
    pub reply_tokens: Option<usize>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Settings {
    /// The file's name in the project's root.
    pub const FILE: &str = "orienteer.toml";

    /// Reads the settings of a project. An unknown key is a warning, as a later release may know it.
    pub fn load(source: &impl Source) -> Result<Self, FileError> {
        let mut warnings = Vec::new();
        let Some(text) =
            Text::read(source, Self::FILE, Limits::default().note_bytes, &mut warnings)?
        else {
            return Ok(Self::default());
        };
        text.refuse_conflict_markers()?;
        let settings: Self = toml::from_str(text.as_str()).map_err(|error| {
            let before =
                text.as_str().get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            let line = plaintext::line_of(before, before.len());
            let column = 1 + before.chars().rev().take_while(|c| *c != '\n').count();
            FileError::damaged(
                Self::FILE,
                Damage::Syntax { line, column, message: error.message().to_owned() },
            )
        })?;
        let unknown = |key| {
            Warning::new(
                "unknown-setting",
                Self::FILE,
                format!("`{key}` is not a setting; correct or remove it"),
            )
        };
        warnings.extend(settings.unknown.keys().map(unknown));
        Ok(Self { warnings, ..settings })
    }

    /// Sets a project up for a team: writes a commented settings file if there is none, and adds
    /// the rules that `.gitignore` lacks. Returns the changes that it made.
    pub fn init(store: &impl Store) -> Result<Changes, FileError> {
        let ((), changes) = store.update(|| {
            let mut changes = Changes::new();
            if !store.exists(Self::FILE)? {
                changes.write(Self::FILE, None, TEMPLATE);
            }
            match Text::read(store, ".gitignore", Limits::default().note_bytes, &mut Vec::new())? {
                Some(text) => {
                    text.refuse_conflict_markers()?;
                    let end = text.as_str().len();
                    changes.edit(&text, [(end..end, missing_rules(text.as_str()))])?;
                }
                None => changes.write(".gitignore", None, missing_rules("")),
            }
            Ok::<_, FileError>(((), changes))
        })?;
        Ok(changes)
    }

    pub(super) fn knowledge_path(&self, project: &SharedStore) -> Option<&str> {
        Some(self.knowledge_name()).filter(|name| self.knowledge.is_some() || project.is_dir(name))
    }

    /// Where the project's own knowledge folder is, or would be made.
    pub(super) fn knowledge_name(&self) -> &str {
        self.knowledge.as_deref().unwrap_or("knowledge")
    }

    /// `read` with the project's `include` and `exclude`.
    pub(super) fn scoped(&self, read: ReadOptions) -> ReadOptions {
        read.include(&self.include).exclude(&self.exclude)
    }

    /// The options for reading the notes in `folder`. The project's `include` and `exclude` apply only
    /// if it was opened as a part of the project, as by [`Disk::open_folder`].
    pub(super) fn notes_options(&self, folder: &impl Source) -> knowledge_index::Options {
        let options = knowledge_index::Options::new().inline_tags(self.inline_tags);
        let mut options = self.synonyms.iter().fold(options, knowledge_index::Options::synonyms);
        if let Some(name) = &self.index_file {
            options = options.index_file(name);
        }
        if let Some(scope) = self.scope {
            options = options.scope(scope);
        }
        if folder.enclosing().is_some() {
            options = options.read(self.scoped(ReadOptions::new()));
        }
        options
    }

    /// The options for scanning and routing. If `project` was opened with [`Disk::git_environment`],
    /// the CODEOWNERS of the repository around it applies.
    pub fn router_options(&self, project: Option<&Disk>) -> ownership_router::Options {
        let mut options = ownership_router::Options::new().read(self.scoped(ReadOptions::new()));
        if let Some(dialect) = self.codeowners {
            options = options.codeowners(dialect);
        }
        if let Some((root, dir)) = project.and_then(Disk::git_root) {
            options = options.git_root(root, &dir);
        }
        self.synonyms.iter().fold(options, ownership_router::Options::synonym_group)
    }

    /// The options for asking the vault.
    pub fn vault_options(&self) -> vault_qa::Options {
        let mut budget = vault_qa::Budget::new();
        if let Some(tokens) = self.vault_tokens {
            budget = budget.tokens(tokens);
        }
        if let Some(reads) = self.vault_reads {
            budget = budget.reads(reads);
        }
        if let Some(pages) = self.vault_pages {
            budget = budget.pages(pages);
        }
        let mut options = vault_qa::Options::new().read(self.scoped(ReadOptions::new()));
        if let Some(folder) = &self.knowledge {
            options = options.knowledge_folder(folder);
        }
        let options = self.synonyms.iter().fold(options, vault_qa::Options::synonyms);
        options.leads(self.leads.unwrap_or_default()).budget(budget)
    }

    /// What was odd about the file.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// The text to append to `.gitignore`. A folder that it mentions at all is the team's decision.
fn missing_rules(existing: &str) -> String {
    let is_decided = |rule: &str| {
        let first_part =
            |line| str::trim_start_matches(line, ['!', '/', '*', '#', ' ']).split('/').next();
        existing.lines().any(|line| first_part(line.trim()) == first_part(rule))
    };
    let rules = IGNORE_RULES.iter().filter(|(rule, _)| !is_decided(rule));
    let added: String = rules.map(|(rule, purpose)| format!("# {purpose}\n{rule}\n")).collect();
    let unfinished_line = !existing.is_empty() && !existing.ends_with('\n');
    if unfinished_line && !added.is_empty() { format!("\n{added}") } else { added }
}

fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    String::deserialize(deserializer)?.parse().map(Some).map_err(D::Error::custom)
}

/// An empty name would quietly stand for the whole project.
fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let name = Some(String::deserialize(deserializer)?).filter(|name| !name.trim().is_empty());
    name.map(Some)
        .ok_or_else(|| D::Error::custom("the name is empty; write one, or delete the line"))
}

/// A list of patterns, or one string with a pattern on each line.
fn patterns<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let lines = match serde_json::Value::deserialize(deserializer)? {
        serde_json::Value::String(lines) => lines,
        list => Vec::<String>::deserialize(list)
            .map_err(|_| D::Error::custom("write a list of patterns, like [\"docs/\"]"))?
            .join("\n"),
    };
    let lines = lines.lines().map(str::trim_start);
    Ok(lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(Into::into).collect())
}

/// Lists of words, or a table from a word to one or more others.
fn groups<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Vec<String>>, D::Error> {
    #[derive(Deserialize)]
    struct Words(#[serde(deserialize_with = "patterns")] Vec<String>);
    #[derive(Deserialize)]
    #[serde(untagged, expecting = r#"write groups of words, like [["PR", "pull request"]]"#)]
    enum Groups {
        Lists(Vec<Vec<String>>),
        Table(BTreeMap<String, Words>),
    }
    Ok(match Groups::deserialize(deserializer)? {
        Groups::Lists(groups) => groups,
        Groups::Table(table) => {
            table.into_iter().map(|(word, Words(others))| [vec![word], others].concat()).collect()
        }
    })
}

/// A number, with or without quotes.
fn count<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<usize>, D::Error> {
    let number = plaintext::json::integer(&serde_json::Value::deserialize(deserializer)?);
    let count = number.and_then(|number| usize::try_from(number).ok());
    count.map(Some).ok_or_else(|| D::Error::custom("write a whole number, 0 or more"))
}
