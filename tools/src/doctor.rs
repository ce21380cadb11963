use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;

use knowledge_index::Notes;
use plaintext::{Finding, SharedStore, Source, Text, count, credentials, line_of, path, read_each};
use serde::Serialize;
use vault_qa::Vault;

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
        let mut covered = Covered::default();
        let results = [
            ("settings", self.store.exists(Settings::FILE).unwrap_or(true).then(|| Ok(settings?))),
            ("notes", Some(notes(call, &mut covered))),
            (
                "repos",
                Some(
                    call.router()
                        .and_then(|router| Ok(router.check(call.now.timestamp())?.findings)),
                ),
            ),
            ("vault", Vault::exists_in(&self.store).then(|| vault(call, &mut covered))),
            ("task", Some(call.tracker().check(call.now.timestamp()).map_err(Into::into))),
            ("scope", Some(faults)),
            ("pages", Some(in_pages(call, pages, &covered))),
        ];
        let checks = results.into_iter().filter_map(|(name, result)| {
            let mut findings = match result? {
                Ok(findings) => findings,
                Err(error) if error.is_absence() => return None,
                Err(error) => vec![Finding::of_error("unreadable", "", &call.explain(&error))],
            };
            Finding::word_all(&mut findings, self.wording);
            let is_shown = !(matches!(name, "scope" | "pages") && findings.is_empty());
            is_shown.then_some(Checked { name, findings })
        });
        Checkup { checks: checks.collect(), scope }
    }
}

/// What the engines' checks have done, by each file's place.
#[derive(Default)]
struct Covered {
    /// The files in which they looked for a credential, and found none.
    clean: HashSet<PathBuf>,
    found: HashSet<(PathBuf, &'static str, Option<usize>)>,
}

impl Covered {
    fn add<'a>(
        &mut self,
        folder: &SharedStore,
        files: impl Iterator<Item = &'a str>,
        findings: &[Finding],
    ) {
        self.clean.extend(files.map(|file| folder.place(file)));
        for Finding { path, code, line, .. } in findings {
            if *code == "credential" {
                self.clean.remove(&folder.place(path));
            }
            self.found.insert((folder.place(path), code, *line));
        }
    }
}

fn notes(call: &Call<'_>, covered: &mut Covered) -> Result<Vec<Finding>> {
    let (folder, options) = call.knowledge()?;
    let notes = Notes::load(folder.clone(), &options)?;
    let findings = notes.health(call.now.date())?.findings;
    covered.add(&folder, notes.iter().map(|note| note.path()), &findings);
    Ok(findings)
}

fn vault(call: &Call<'_>, covered: &mut Covered) -> Result<Vec<Finding>> {
    let vault = call.vault()?;
    let findings = vault.findings(call.now.timestamp())?;
    let is_read = |page: &&str| {
        path::is_note(page) && ["memory", "wiki"].iter().any(|it| path::is_within(page, it))
    };
    covered.add(&call.store(), vault.paths().iter().map(String::as_str).filter(is_read), &findings);
    Ok(findings)
}

/// The credentials and unreadable text that no engine has reported. An engine names only the first
/// credential of a file.
fn in_pages(call: &Call<'_>, mut pages: Vec<String>, covered: &Covered) -> Result<Vec<Finding>> {
    let (store, mut warnings) = (call.store(), Vec::new());
    pages.retain(|page| !covered.clean.contains(&store.place(page)));
    let secrets = read_each(&store, &pages, &call.toolbox.read, &mut warnings, |_, page, _| {
        credentials_in(&page)
    })?;
    let mut findings = Vec::from_iter(secrets.into_iter().flatten().flatten());
    findings.extend(warnings.into_iter().map(Finding::from));
    findings.retain(|it| !covered.found.contains(&(store.place(&it.path), it.code, it.line)));
    Ok(findings)
}

/// A finding for each line that has one.
fn credentials_in(page: &Text) -> Vec<Finding> {
    let text = page.as_str();
    let Some(first) = credentials::report(page.path(), text).map(Finding::from) else {
        return Vec::new();
    };
    let (mut lines, mut line, mut counted) = (Vec::new(), 1, 0);
    for secret in credentials::find(text) {
        line += line_of(&text[counted..], secret.start - counted) - 1;
        counted = secret.start;
        lines.push(line);
    }
    lines.dedup();
    lines.into_iter().map(|line| first.clone().at_line(line)).collect()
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
                "No problems found. This project has no notes, registry, vault or task yet.",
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
