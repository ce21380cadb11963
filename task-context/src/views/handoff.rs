use std::fmt;

use jiff::Timestamp;
use serde::Serialize;

use super::{fit, lines};
use crate::{Note, Snapshot, remedy};

/// Where work stands, for the next session or another agent. It displays as its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Handoff {
    /// The summary.
    pub text: String,
    /// What it costs.
    pub tokens: usize,
    /// How many of its lines did not fit.
    pub left_out: usize,
}

impl Snapshot {
    /// A summary in at most `tokens` tokens: the task, its step, blockers by severity, what is next,
    /// what was written down during it, and then the other notes. Newer notes come first.
    pub fn handoff(&self, tokens: usize, now: Timestamp) -> Handoff {
        let (written, rest) = self.context().written_notes();
        self.handoff_with(&[rest, written].concat(), tokens, now)
    }

    /// [`handoff`](Self::handoff) with only what was written on this task: no events, and no notes
    /// of earlier tasks.
    pub fn summary(&self, tokens: usize, now: Timestamp) -> Handoff {
        self.handoff_with(&self.context().written_notes().0, tokens, now)
    }

    fn handoff_with(&self, notes: &[&Note], tokens: usize, now: Timestamp) -> Handoff {
        let report = self.current(now);
        let context = self.context();
        let mut all = vec![lines::task(context, report.phase)];
        all.extend(report.stale_line());
        all.extend(lines::step(context));
        all.extend(lines::blockers(context));
        all.extend(lines::next(context));
        all.extend(lines::also_open(&report.also_open));
        all.extend(lines::details(context));
        all.extend(lines::done(context));
        let before_notes = all.len();
        all.extend(notes.iter().rev().copied().map(lines::note));

        let wording = self.options().wording;
        let footer = |left: usize| {
            if all.len() - left < before_notes {
                format!("Left out: {left} lines ({})", remedy::SHOW_CURRENT.worded(wording))
            } else {
                let older = left as u64 + context.ledger.notes_archived;
                format!("Left out: {older} older notes ({})", remedy::SHOW_LOG.worded(wording))
            }
        };
        let counter = &self.options().counter;
        let (text, left_out) = fit::lines(&all, fit::Keep::First, tokens, counter, footer);
        Handoff { tokens: counter.count(&text), text, left_out }
    }
}

impl fmt::Display for Handoff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
