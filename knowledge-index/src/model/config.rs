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
    /// It is `Projects/knowledge` in `home`, unless the config there names another.
    pub fn discover(home: &Path) -> Result<(PathBuf, Self)> {
        let default = home.join("Projects").join("knowledge");
        let config = match default.is_dir() {
            true => Self::read(&Disk::open(&default)?, &Limits::default())?,
            false => None,
        };
        let path = default.join(Self::FILE).display().to_string();
        let config = config.ok_or(Error::NotConfigured { path })?;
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

    /// Sets how many notes a tag needs to become a known one. The default is 3.
    #[must_use]
    pub fn promotion_threshold(self, notes: u16) -> Self {
        Self { promotion_threshold: notes, ..self }
    }

    /// Sets after how many months without an update a note is stale. The default is 6.
    #[must_use]
    pub fn staleness_months(self, months: u16) -> Self {
        Self { staleness_months: months, ..self }
    }

    pub(crate) fn read(source: &dyn Source, limits: &Limits) -> Result<Option<Self>> {
        let mut warnings = Vec::new();
        let Some(text) = Text::read(source, Self::FILE, limits.note_bytes, &mut warnings)? else {
            return Ok(None);
        };
        text.refuse_conflict_markers()?;
        let fields = Frontmatter::parse(Self::FILE, text.as_str(), limits, &mut warnings);
        let mut number = |key, default| {
            let Some(node) = fields.node(key).filter(|node| !node.is_null()) else {
                return default;
            };
            fields.string(key).and_then(|text| text.parse().ok()).unwrap_or_else(|| {
                let message = format!("`{key}` is not a whole number, so it is taken as {default}");
                warnings.push(Warning::new("bad-config", Self::FILE, message).at_line(node.line()));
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
