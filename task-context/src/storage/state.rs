//! `.aid/state.json`. It belongs to another tool, and we own three of its keys during a phase change.

use jiff::Timestamp;
use plaintext::{Changes, Source, Warning};

use super::files;
use crate::model::format;
use crate::{Options, Phase, Result};

/// The project's phase. A file that we cannot read costs a warning, so that it stops no note.
pub(crate) fn phase(
    source: &dyn Source,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Option<Phase> {
    let mut read = || {
        let Some(text) = files::read(source, files::STATE, options, warnings)? else {
            return Ok(None);
        };
        let document = format::parse(&text, options)?;
        let written = &document.value()["current_phase"];
        let phase = Phase::from_json(written);
        if phase.is_none() && !written.is_null() {
            let message = "`current_phase` is not a number from 0 to 5";
            warnings.push(
                Warning::new("unreadable-value", files::STATE, message)
                    .remedied_by(crate::remedy::SET_PHASE),
            );
        }
        Ok(phase)
    };
    read().unwrap_or_else(|error| {
        warnings.push(files::skipped(files::STATE, &error));
        None
    })
}

/// Plans to set the phase, if the project has the file.
pub(crate) fn set_phase(
    source: &dyn Source,
    phase: Phase,
    now: Timestamp,
    options: &Options,
    changes: &mut Changes,
) -> Result<()> {
    let Some(text) = files::read(source, files::STATE, options, &mut Vec::new())? else {
        return Ok(());
    };
    let document = format::parse(&text, options)?;
    let mut state = document.value().clone();
    if Phase::from_json(&state["current_phase"]) != Some(phase) {
        state["current_phase"] = phase.number().into();
        state["phase_name"] = phase.name().into();
        state["last_updated"] = format::stamp(now).into();
        changes.edit(&text, document.rewrite(&state))?;
    }
    Ok(())
}
