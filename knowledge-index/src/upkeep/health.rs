//! What needs care in a knowledge folder. It reports, and edits nothing.

use std::fmt;

use jiff::civil::Date;
use plaintext::{FileError, Finding, Source, credentials, one_line, read_each};
use serde::Serialize;

use super::paths::ProjectFiles;
use super::rebuild::outline_of;
use super::similar;
use crate::catalog::Catalog;
use crate::folder::Scan;
use crate::format::IndexFile;
use crate::model::{Vocabulary, is_stamp};
use crate::remedy::REBUILD_INDEX;
use crate::{Error, Freshness, Notes, Options, Result};

/// In the plain report. A vault can have hundreds of untagged notes.
const SHOWN_OF_A_KIND: usize = 10;

/// What [`Notes::health`](crate::Notes::health) found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Health {
    /// Grouped by code, the most pressing first. A healthy folder has none.
    ///
    /// The codes are `bad-index`, `bad-alias`, `no-index`, `index-out-of-date`, `dead-entry`, those
    /// of the notes' warnings, `dead-path`, `untagged`, `stale`, `similar-tags` and `promotable-tag`.
    pub findings: Vec<Finding>,
}

impl Notes {
    /// What needs care among these notes, the aliases and the index file. It changes nothing.
    ///
    /// The notes' `paths` are checked only if [`Options::project`] is set.
    ///
    /// # Errors
    ///
    /// If the index file cannot be read. One that is damaged is a finding.
    pub fn health(&self, today: Date) -> Result<Health> {
        Health::examine(&*self.source, &self.options, &self.scan, today)
    }

    /// The findings of [`health`](Self::health) on the day of `now` in UTC. Every engine has this call.
    ///
    /// ```
    /// use knowledge_index::{Memory, Notes, Options};
    ///
    /// let notes = Notes::load(Memory::new().with("kiln.md", "# The kiln"), &Options::new())?;
    /// let findings = notes.findings(jiff::Timestamp::UNIX_EPOCH)?;
    /// assert_eq!(Vec::from_iter(findings.iter().map(|it| it.code)), ["no-index", "untagged"]);
    /// # Ok::<(), knowledge_index::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for `health`.
    pub fn findings(&self, now: jiff::Timestamp) -> Result<Vec<Finding>> {
        Ok(self.health(jiff::tz::Offset::UTC.to_datetime(now).date())?.findings)
    }
}

impl Health {
    fn examine(source: &dyn Source, options: &Options, scan: &Scan, today: Date) -> Result<Self> {
        let mut health = Self::default();
        let path = options.index_path();
        let tables = health.examine_index(source, options, scan).map(Some).or_else(|error| {
            health.findings.push(match error {
                Error::NotAnIndex { .. } | Error::File(FileError::Damaged { .. }) => {
                    Finding::of_error("bad-index", path, &error)
                }
                Error::AliasChain { .. }
                | Error::AliasConflict { .. }
                | Error::AliasIsTag { .. } => Finding::of_error("bad-alias", "", &error),
                _ => return Err(error),
            });
            Ok(None)
        })?;
        let mut warnings = scan.warnings.clone();
        // A scan looks for credentials only in what the index copies.
        warnings.retain(|warning| warning.code != "credential");
        let paths = Vec::from_iter(scan.notes().map(|note| note.path()));
        let secrets = read_each(source, &paths, &options.read, &mut Vec::new(), |_, text, _| {
            credentials::report(text.path(), text.as_str())
        })?;
        warnings.extend(secrets.into_iter().flatten().flatten());
        warnings.sort_by_key(|warning| warning.code);
        health.findings.extend(warnings.into_iter().map(Finding::from));
        // A retired note needs no more care.
        let notes = Vec::from_iter(scan.notes().filter(|note| note.retired().is_none()));
        if let Some(mut project) = ProjectFiles::of(options) {
            let dead = notes.iter().flat_map(|note| project.unmatched(note.path(), note.paths()));
            health.findings.extend(dead.map(Finding::from));
        }
        for note in notes.iter().filter(|note| note.tags().is_empty()) {
            health.add("untagged", note.path(), "has no tags", "add `tags` to the frontmatter");
        }
        for note in scan.config.stale_among(&notes, today) {
            let message = format!("was last updated {}", note.updated().unwrap_or_default());
            health.add("stale", note.path(), &message, "review the note, and set `Last updated`");
        }
        if let Some((catalog, vocabulary)) = tables {
            health.examine_tags(&catalog, &vocabulary, scan.config.notes_for_promotion());
        }
        Ok(health)
    }

    fn examine_index(
        &mut self,
        source: &dyn Source,
        options: &Options,
        scan: &Scan,
    ) -> Result<(Catalog, Vocabulary)> {
        let path = options.index_path();
        let file = IndexFile::read(source, path, options, &mut Vec::new())?;
        let old = outline_of(file.as_ref())?;
        let (catalog, vocabulary) =
            scan.for_index_file(source, options).compile(old.as_ref(), &[])?;
        if file.as_ref().is_some_and(|file| file.merged.is_some()) {
            let cause = "has a merge conflict";
            self.findings.push(Finding::with_action("bad-index", path, cause, REBUILD_INDEX));
            return Ok((catalog, vocabulary));
        }
        let freshness = Freshness::compare(options, old.as_ref(), &catalog, &vocabulary)?;
        let credential =
            file.as_ref().and_then(|file| credentials::report(path, file.saved.as_str()));
        self.findings.extend(credential.map(Finding::from));
        if !freshness.exists {
            self.findings.push(Finding::with_action(
                "no-index",
                path,
                "does not exist",
                REBUILD_INDEX,
            ));
        } else if !freshness.up_to_date {
            self.findings.push(Finding::with_action(
                "index-out-of-date",
                path,
                "is out of date",
                REBUILD_INDEX,
            ));
        }
        for entry in freshness.removed.iter().filter(|entry| !source.exists(entry).unwrap_or(false))
        {
            self.findings.push(Finding::with_action(
                "dead-entry",
                entry,
                "is in the index but does not exist",
                REBUILD_INDEX,
            ));
        }
        Ok((catalog, vocabulary))
    }

    fn examine_tags(&mut self, catalog: &Catalog, vocabulary: &Vocabulary, threshold: usize) {
        let show = |tag| {
            format!(
                "`{}` ({})",
                catalog.tag_names.get(tag),
                plaintext::count(catalog.tagged(tag).len(), "note")
            )
        };
        for (tag, commoner) in similar::pairs(catalog) {
            let message = format!("{} is much like {}", show(tag), show(commoner));
            self.add(
                "similar-tags",
                "",
                &message,
                "if they mean the same, keep one and make the other an alias",
            );
        }
        for (tag, key) in catalog.tag_keys.strings().iter() {
            if catalog.tagged(tag).len() >= threshold
                && !vocabulary.known.contains_key(key)
                && !is_stamp(key)
            {
                let message = format!("{} is not a known tag", show(tag));
                self.add(
                    "promotable-tag",
                    "",
                    &message,
                    "add it to Known Tags in the index, and rebuild",
                );
            }
        }
    }

    fn add(&mut self, code: &'static str, path: &str, message: &str, remedy: &str) {
        self.findings.push(Finding::new(code, path, message, remedy));
    }
}

impl fmt::Display for Health {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for kind in self.findings.chunk_by(|a, b| a.code == b.code) {
            writeln!(f, "{} ({})", kind[0].code, kind.len())?;
            let remedy = &kind[0].remedy;
            for finding in kind.iter().take(SHOWN_OF_A_KIND) {
                let line = finding.to_string();
                writeln!(f, "  {}", line.strip_suffix(&format!("; {remedy}")).unwrap_or(&line))?;
            }
            if kind.len() > SHOWN_OF_A_KIND {
                writeln!(f, "  … and {} more", kind.len() - SHOWN_OF_A_KIND)?;
            }
            writeln!(f, "  Fix: {}\n", one_line(remedy))?;
        }
        match self.findings.len() {
            0 => f.write_str("No problems found."),
            count => write!(f, "{}.", plaintext::count(count, "finding")),
        }
    }
}
