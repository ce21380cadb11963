//! Cutting a file into the pieces that are ranked: functions, and windows of the rest.

use std::ops::Range;

use super::{Definition, Kind, guess};
use crate::code::Code;

/// The most lines in a piece of a function, and of anything else.
const FUNCTION_LINES: usize = 80;
const WINDOW_LINES: usize = 40;
/// A variable or field shorter than this is read with its neighbours.
const FEW_LINES: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Unit {
    /// From 0.
    pub(crate) lines: Range<usize>,
    /// The definition that it is, or is a piece of.
    pub(crate) definition: Option<usize>,
}

pub(crate) fn cut(code: &Code, definitions: &[Definition]) -> Vec<Unit> {
    let (mut owners, mut whole_until) = (vec![None; code.len()], 0);
    for (at, Definition { kind, lines, .. }) in definitions.iter().enumerate() {
        let is_slight =
            matches!(kind, Kind::Variable | Kind::Field | Kind::Prototype | Kind::Macro);
        if lines.start < whole_until || (is_slight && lines.len() < FEW_LINES) {
            continue;
        }
        if kind.is_callable() && lines.len() <= FUNCTION_LINES {
            whole_until = lines.end;
        }
        let is_lead = |line: &usize| {
            let text = code.line(*line).trim_ascii();
            guess::is_comment(text) || text.starts_with(['@', '[']) || text.starts_with("#[")
        };
        let above = (0..lines.start).rev().take(WINDOW_LINES).take_while(is_lead).count();
        if let Some(owned) = owners.get_mut(lines.start - above..lines.end.min(code.len())) {
            owned.fill(Some(at));
        }
    }
    let (mut units, mut start) = (Vec::new(), 0);
    for run in owners.chunk_by(|a, b| a == b) {
        let (definition, end) = (run[0], start + run.len());
        let is_function = definition.is_some_and(|at| definitions[at].kind.is_callable());
        let pieces = run.len().div_ceil(if is_function { FUNCTION_LINES } else { WINDOW_LINES });
        let size = run.len().div_ceil(pieces);
        for first in (start..end).step_by(size) {
            let mut lines = first..end.min(first + size);
            let is_blank = |line| code.line(line).trim_ascii().is_empty();
            while !lines.is_empty() && is_blank(lines.start) {
                lines.start += 1;
            }
            while !lines.is_empty() && is_blank(lines.end - 1) {
                lines.end -= 1;
            }
            units.extend((!lines.is_empty()).then_some(Unit { lines, definition }));
        }
        start = end;
    }
    units
}

#[test]
fn a_function_has_its_comment_and_a_long_one_is_cut_evenly() {
    let code =
        Code::new(format!("import a\n\n# Why.\ndef f():\n  x\n\ndef g():\n{}", "  y\n".repeat(99)));
    let units = cut(&code, &guess::definitions("a.py", &code));
    let lines = Vec::from_iter(units.into_iter().map(|unit| (unit.lines, unit.definition)));
    assert_eq!(lines, [(0..1, None), (2..5, Some(0)), (6..56, Some(1)), (56..106, Some(1))]);
}
