//! `.aid/state.json`. It belongs to AID, and we write it only to change the phase, as AID does.

use jiff::Timestamp;
use plaintext::{Changes, Source, Warning};
use serde_json::Value;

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
        let state = document.value();
        let written = state.get("current_phase").unwrap_or(&state["phase"]);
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
    let is_elsewhere = |written: &Value| Phase::from_json(written) != Some(phase);
    let copies = ["/phase", "/current_session/phase"];
    let has_stale_copy = (copies.iter().filter_map(|copy| state.pointer(copy)))
        .any(|written| !written.is_null() && is_elsewhere(written));
    if !is_elsewhere(state.get("current_phase").unwrap_or(&state["phase"])) && !has_stale_copy {
        return Ok(());
    }

    state["current_phase"] = phase.number().into();
    state["phase_name"] = phase.name().into();
    state["last_updated"] = format::stamp(now).into();
    let numbers = copies.map(|copy| (copy, Value::from(phase.number())));
    let labels = [("/phase_display", phase.name().into()), ("/phase_description", "".into())];
    for (pointer, value) in numbers.into_iter().chain(labels) {
        if let Some(field) = state.pointer_mut(pointer) {
            *field = value;
        }
    }
    // An approval is for one phase. Carried over, it would let AID skip the next sign-off.
    let approval = ["phase_approved", "feedback_provided"];
    if let Value::Object(state) = &mut state {
        if approval.iter().any(|key| state.contains_key(*key)) {
            state.extend(approval.map(|key| (key.to_owned(), Value::Bool(false))));
        }
        state.retain(|key, _| key != "phase_approved_at" && key != "phase_approval_note");
    }
    Ok(changes.edit(&text, document.rewrite(&state))?)
}
