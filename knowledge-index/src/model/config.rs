use std::path::{Path, PathBuf};

use jiff::ToSpan;
use jiff::civil::Date;
use plaintext::frontmatter::Frontmatter;
use plaintext::{Disk, Limits, Source, Text, Warning};

use crate::{Error, Note, Result};

/// The settings of `aria-config.md`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Config {
    knowledge_folder: Option<String>,
    promotion_threshold: u16,
    staleness_months: u16,
    pub(crate) warnings: Vec<Warning>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            knowledge_folder: None,
            promotion_threshold: 3,
            staleness_months: 6,
            warnings: Vec::new(),
        }
    }
}

impl Config {
    pub(crate) const FILE: &str = "aria-config.md";

    /// The user's own knowledge folder, and the config to pass to [`Options::config`](crate::Options::config).
    ///
    /// The config is `Projects/knowledge/aria-config.md` in `home`, else
    /// `.claude/aria-knowledge.local.md`. The folder is its `knowledge_folder`, else `Projects/knowledge`.
    ///
    /// # Errors
    ///
    /// [`Error::NotConfigured`] if there is neither file, and [`Error::File`] if one cannot be read.
    pub fn discover(home: &Path) -> Result<(PathBuf, Self)> {
        let default = home.join("Projects").join("knowledge");
        let config = match default.is_dir() {
            true => Self::read(&Disk::open(&default)?, Self::FILE, &Limits::default())?,
            false => None,
        };
        let path = default.join(Self::FILE).display().to_string();
        let config = match config {
            Some(config) => config,
            None => Self::of_plugin(home)?.ok_or(Error::NotConfigured { path })?,
        };
        let folder = match config.knowledge_folder.as_deref() {
            None => default,
            Some("~") => home.to_owned(),
            Some(named) => match named.strip_prefix("~/").or(named.strip_prefix("~\\")) {
                Some(below_home) => home.join(below_home),
                None => default.join(named),
            },
        };
        Ok((folder, config))
    }

    /// The settings of aria-knowledge's plugin for Claude Code, if they name a folder.
    fn of_plugin(home: &Path) -> Result<Option<Self>> {
        // The file is often a link into the user's dotfiles.
        let file = home.join(".claude").join("aria-knowledge.local.md").canonicalize().ok();
        let place = file.as_deref().and_then(|file| file.parent().zip(file.file_name()?.to_str()));
        let Some((folder, name)) = place else { return Ok(None) };
        let config = Self::read(&Disk::open(folder)?, name, &Limits::default())?;
        Ok(config.filter(|config| config.knowledge_folder.is_some()).map(|mut config| {
            // The plugin reads it line by line, so it need not be valid YAML.
            config.warnings.retain(|warning| warning.code != "bad-frontmatter");
            config
        }))
    }

    pub(crate) fn read(source: &dyn Source, path: &str, limits: &Limits) -> Result<Option<Self>> {
        let mut warnings = Vec::new();
        let Some(text) = Text::read(source, path, limits.note_bytes, &mut warnings)? else {
            return Ok(None);
        };
        text.refuse_conflict_markers()?;
        let fields = Frontmatter::parse(path, text.as_str(), limits, &mut warnings);
        let mut number = |key, default| {
            let Some(node) = fields.node(key).filter(|node| !node.is_null()) else {
                return default;
            };
            fields.string(key).and_then(|text| text.parse().ok()).unwrap_or_else(|| {
                let message = format!("`{key}` is not a whole number, so it is taken as {default}");
                warnings.push(Warning::new("bad-config", path, message).at_line(node.line()));
                default
            })
        };
        let default = Self::default();
        Ok(Some(Self {
            knowledge_folder: fields.string("knowledge_folder").map(String::from),
            promotion_threshold: number(
                "freeform_promotion_threshold",
                default.promotion_threshold,
            ),
            staleness_months: number("staleness_threshold_months", default.staleness_months),
            warnings,
        }))
    }

    pub(crate) fn notes_for_promotion(&self) -> usize {
        self.promotion_threshold.into()
    }

    pub(crate) fn stale_among<'a>(&self, notes: &[&'a Note], today: Date) -> Vec<&'a Note> {
        let oldest = today.saturating_sub(i32::from(self.staleness_months).months());
        let is_stale = |note: &&Note| note.updated().is_some_and(|day| day < oldest);
        notes.iter().copied().filter(is_stale).collect()
    }
}
