use std::fmt;
use std::path::Path;

use knowledge_index::Notes;
use plaintext::{Finding, Source, count};
use serde::Serialize;

use super::call::Call;
use super::{Coverage, Result, Settings, Toolbox};

/// The result of every health check that applies to a project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Checkup {
    /// The checks that ran. An engine that the project does not use has none.
    pub checks: Vec<Checked>,
    /// Which pages are read, and what was left out.
    pub scope: Coverage,
}

/// What one check found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// `settings`, `notes`, `repos`, `vault` or `task`; and `scope` if it has findings.
    pub name: &'static str,
    /// What is wrong, each with its remedy. Paths of notes are relative to the knowledge folder.
    pub findings: Vec<Finding>,
}

impl Toolbox {
    /// Runs every health check that applies. It changes nothing.
    pub fn check(&self) -> Checkup {
        let loaded = Settings::load(&self.store);
        let call = &Call::with_settings(self, loaded.as_ref().cloned().unwrap_or_default());
        let settings =
            loaded.map(|settings| settings.warnings().iter().cloned().map(Finding::from).collect());
        let (scope, faults) = match Coverage::of(call) {
            Ok((scope, warnings)) => (scope, Ok(warnings.into_iter().map(Finding::from).collect())),
            Err(error) => (Coverage::default(), Err(error.into())),
        };
        let results = [
            ("settings", self.store.exists(Settings::FILE).unwrap_or(true).then(|| Ok(settings?))),
            ("notes", Some(notes(call))),
            (
                "repos",
                Some(
                    call.router()
                        .and_then(|router| Ok(router.check(call.now.timestamp())?.findings)),
                ),
            ),
            ("vault", super::vault::check(call)),
            ("task", Some(call.tracker().check(call.now.timestamp()).map_err(Into::into))),
            ("scope", Some(faults)),
        ];
        let checks = results.into_iter().filter_map(|(name, result)| {
            let mut findings = match result? {
                Ok(findings) => findings,
                Err(error) if error.is_absence() => return None,
                Err(error) => vec![Finding::of_error("unreadable", "", &call.explain(&error))],
            };
            Finding::word_all(&mut findings, self.wording);
            Some(Checked { name, findings })
        });
        let mut checks = Vec::from_iter(checks);
        checks.retain(|check| check.name != "scope" || !check.findings.is_empty());
        // The vault reads the notes too, by their path from the root.
        let of_notes = checks.iter().filter(|check| check.name == "notes");
        let known = Vec::from_iter(of_notes.flat_map(|check| check.findings.clone()));
        let folder = call.settings.knowledge_name();
        let is_known = |new: &Finding| {
            let is_same_file =
                |it: &Finding| Path::new(folder).join(&it.path) == Path::new(&new.path);
            known.iter().any(|it| (it.code, it.line) == (new.code, new.line) && is_same_file(it))
        };
        for check in checks.iter_mut().filter(|check| check.name == "vault") {
            check.findings.retain(|finding| !is_known(finding));
        }
        Checkup { checks, scope }
    }
}

impl Checkup {
    /// Adds the result of a check of the host's own.
    pub fn add(&mut self, name: &'static str, findings: Vec<Finding>) {
        self.checks.push(Checked { name, findings });
    }

    /// Whether no check found anything.
    pub fn is_healthy(&self) -> bool {
        self.checks.iter().all(|check| check.findings.is_empty())
    }
}

impl fmt::Display for Checkup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 20;
        if self.checks.is_empty() {
            f.write_str(
                "Nothing to check: this project has no notes, registry, vault or task yet.",
            )?;
            if !self.scope.is_empty() {
                writeln!(f)?;
            }
        }
        for Checked { name, findings } in &self.checks {
            match findings.len() {
                0 => writeln!(f, "{name}: ok")?,
                found => writeln!(f, "{name}: {}", count(found, "finding"))?,
            }
            findings.iter().take(SHOWN).try_for_each(|finding| writeln!(f, "  {finding}"))?;
            if findings.len() > SHOWN {
                writeln!(f, "  and {} more", findings.len() - SHOWN)?;
            }
        }
        if self.scope.is_empty() { Ok(()) } else { self.scope.fmt(f) }
    }
}

fn notes(call: &Call<'_>) -> Result<Vec<Finding>> {
    let (disk, options) = call.knowledge()?;
    Ok(Notes::load(disk, &options)?.health(call.now.date())?.findings)
}
