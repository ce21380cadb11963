//! The health of a project's `.aid/` folder.

use std::collections::BTreeSet;

use jiff::Timestamp;
use plaintext::{Damage, FileError, Finding};

use crate::storage::{Scope, files, log, templates};
use crate::{Error, PhaseMismatch, Result, Snapshot, Template, remedy};

impl Snapshot {
    /// What is wrong with the checkout's tasks, their archive and backups, and the templates, each with its remedy.
    ///
    /// # Errors
    ///
    /// None at present: a file that cannot be read is a finding.
    pub fn findings(&self, now: Timestamp) -> Result<Vec<Finding>> {
        let options = self.options();
        let mut warnings = self.warnings().to_vec();
        if let Err(error) = log::lists(self.source(), self.tasks(), options, &mut warnings) {
            warnings.push(files::skipped(files::ARCHIVE, &error));
        }
        let mut findings: Vec<_> = warnings.into_iter().map(Finding::from).collect();
        let others = self.tasks().open().filter(|(place, _)| place.is_some());
        for (place, context) in [(None, &self.tasks().main)].into_iter().chain(others) {
            let path = files::path_of(&place);
            match context.age(now, options) {
                Some(age) if context.is_stale(now, options) => {
                    let name = context.name().unwrap_or_default();
                    let message =
                        format!("the task {name} has had no update for {} hours", age.as_hours());
                    findings.push(Finding::with_action("stale", path, message, remedy::RESUME));
                }
                None if context.last_updated.is_some() => {
                    let message = "`last_updated` is unreadable, so the age is unknown";
                    findings.push(Finding::with_action(
                        "unknown-age",
                        path,
                        message,
                        remedy::UPDATE,
                    ));
                }
                _ => {}
            }
        }
        if let Some(PhaseMismatch { context, state }) = self.mismatch() {
            let message =
                format!("the task is in phase {context}, and {} in {state}", files::STATE);
            findings.push(Finding::with_action(
                "phase-mismatch",
                files::CONTEXT,
                message,
                remedy::SET_PHASE,
            ));
        }
        findings.extend(self.scope().credentials());
        findings.extend(in_templates(self.scope()));
        Ok(findings)
    }
}

/// [`Snapshot::findings`], or what keeps the snapshot from being read.
pub(crate) fn findings(scope: &Scope, now: Timestamp) -> Result<Vec<Finding>> {
    let restorable = || scope.last_good(&None).is_ok();
    let finding = match Snapshot::read(scope) {
        Ok(snapshot) => return snapshot.findings(now),
        Err(Error::NoContext) if restorable() => Finding::with_action(
            "context-deleted",
            files::CONTEXT,
            "it has been deleted",
            remedy::RESTORE,
        ),
        Err(Error::NoContext) => return Err(Error::NoContext),
        Err(error) => {
            let mut finding = Finding::of_error("damaged", files::CONTEXT, &error);
            if needs_repair(&error) && restorable() {
                finding.remedy = remedy::RESTORE.to_string();
                finding.action = Some(remedy::RESTORE);
            }
            finding
        }
    };
    Ok([finding].into_iter().chain(scope.credentials()).chain(in_templates(scope)).collect())
}

fn in_templates(scope: &Scope) -> Vec<Finding> {
    match templates::all(&*scope.source, &scope.options) {
        Ok(templates) => {
            let warnings: BTreeSet<_> = templates.iter().flat_map(Template::warnings).collect();
            warnings.into_iter().cloned().map(Finding::from).collect()
        }
        Err(error) => vec![Finding::of_error("damaged", files::TEMPLATES, &error)],
    }
}

/// An upgrade or a finished merge loses less than a restore would.
fn needs_repair(error: &Error) -> bool {
    match error {
        Error::File(FileError::Damaged { damage, .. }) => {
            !matches!(damage, Damage::NewerVersion | Damage::ConflictMarkers)
        }
        other => matches!(other, Error::Shape { .. }),
    }
}
