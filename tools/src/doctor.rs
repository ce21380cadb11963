use std::fmt;
use std::ops::Range;
use std::path::Path;

use knowledge_index::Notes;
use plaintext::{Finding, Source, count, credentials, line_of, read_each};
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
    /// `settings`, `notes`, `repos`, `vault` or `task`; and `scope` or `pages` if it has findings.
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
        let (scope, pages, faults) = match Coverage::of(call) {
            Ok((scope, pages, warnings)) => {
                (scope, pages, Ok(Vec::from_iter(warnings.into_iter().map(Finding::from))))
            }
            Err(error) => (Coverage::default(), Vec::new(), Err(error.into())),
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
            ("pages", Some(in_pages(call, &pages))),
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
        if let Some((pages, engines)) = checks.split_last_mut() {
            // A note's path starts at the knowledge folder.
            let is_known = |new: &Finding| {
                engines.iter().any(|check| {
                    let folder =
                        if check.name == "notes" { call.settings.knowledge_name() } else { "" };
                    check.findings.iter().any(|known| {
                        (known.code, known.line) == (new.code, new.line)
                            && Path::new(folder).join(&known.path) == Path::new(&new.path)
                    })
                })
            };
            pages.findings.retain(|finding| !is_known(finding));
        }
        checks.retain(|it| !(matches!(it.name, "scope" | "pages") && it.findings.is_empty()));
        Checkup { checks, scope }
    }
}

/// Each line of `pages` with a credential, and each page that cannot be read as it was meant.
fn in_pages(call: &Call<'_>, pages: &[String]) -> Result<Vec<Finding>> {
    let mut warnings = Vec::new();
    let secrets =
        read_each(&call.store(), pages, &call.toolbox.read, &mut warnings, |_, page, _| {
            let finding = |secret: Range<usize>| {
                let remedy = "remove it, and revoke it if it was ever committed";
                Finding::new(
                    "credential",
                    page.path(),
                    "holds what looks like a credential",
                    remedy,
                )
                .at_line(line_of(page.as_str(), secret.start))
            };
            Vec::from_iter(credentials::find(page.as_str()).into_iter().map(finding))
        })?;
    let mut findings = Vec::from_iter(secrets.into_iter().flatten().flatten());
    findings.dedup();
    findings.extend(warnings.into_iter().map(Finding::from));
    Ok(findings)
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
