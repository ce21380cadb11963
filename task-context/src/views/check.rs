//! The health of a project's `.aid/` folder.

use std::collections::BTreeSet;

use jiff::Timestamp;
use plaintext::{Damage, FileError, Finding, Source};

use crate::storage::{archive, backup, files, templates};
use crate::{Error, Options, PhaseMismatch, Result, Snapshot, Template, remedy};

pub(crate) fn findings(
    source: &dyn Source,
    snapshot: Result<Snapshot>,
    now: Timestamp,
    options: &Options,
) -> Result<Vec<Finding>> {
    let restorable = || backup::last_good(source, options).is_ok();
    let mut findings = match snapshot {
        Ok(snapshot) => in_context(&snapshot, now),
        Err(Error::NoContext) if restorable() => {
            vec![Finding::with_action(
                "context-deleted",
                files::CONTEXT,
                "it has been deleted",
                remedy::RESTORE,
            )]
        }
        Err(Error::NoContext) => return Err(Error::NoContext),
        Err(error) => {
            let mut finding = Finding::of_error("damaged", files::CONTEXT, &error);
            if needs_repair(&error) && restorable() {
                finding.remedy = remedy::RESTORE.to_string();
                finding.action = Some(remedy::RESTORE);
            }
            vec![finding]
        }
    };
    match templates::all(source, options) {
        Ok(templates) => {
            let warnings: BTreeSet<_> = templates.iter().flat_map(Template::warnings).collect();
            findings.extend(warnings.into_iter().cloned().map(Finding::from));
        }
        Err(error) => findings.push(Finding::of_error("damaged", files::TEMPLATES, &error)),
    }
    Ok(findings)
}

fn in_context(snapshot: &Snapshot, now: Timestamp) -> Vec<Finding> {
    let (context, options) = (snapshot.context(), snapshot.options());
    let mut warnings = snapshot.warnings().to_vec();
    if let Err(error) = archive::log(context, snapshot.source(), options, &mut warnings) {
        warnings.push(files::skipped(files::ARCHIVE, &error));
    }
    let mut findings: Vec<_> = warnings.into_iter().map(Finding::from).collect();
    let mut find = |code, message: String, remedy| {
        findings.push(Finding::with_action(code, files::CONTEXT, message, remedy));
    };
    match context.age(now, options) {
        Some(age) if snapshot.is_stale(now) => {
            let message = format!("the task has had no update for {} hours", age.as_hours());
            find("stale", message, remedy::RESUME);
        }
        None if context.last_updated.is_some() => {
            let message = "`last_updated` is unreadable, so the age is unknown".to_owned();
            find("unknown-age", message, remedy::UPDATE);
        }
        _ => {}
    }
    if let Some(PhaseMismatch { context, state }) = snapshot.mismatch() {
        let message = format!("the task is in phase {context}, and {} in {state}", files::STATE);
        find("phase-mismatch", message, remedy::SET_PHASE);
    }
    findings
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
