//! How likely a read is to hold the answer.
//!
//! Raw scores do not carry from one vault to another, so every sign here is a share or a ratio.

use crate::inquiry::Reading;
use crate::page::Form;
use crate::{Inquiry, Stage};

const BASE: f32 = -4.0;
const COVERED: f32 = 5.0;
const MARGIN: f32 = 8.0;
const OFF_PAGE: f32 = -2.0;
const INFORMATION: f32 = 1.0;

pub(super) fn of(reading: &Reading, inquiry: &Inquiry) -> f32 {
    let (query, weights, page) = (&inquiry.query, &inquiry.weights, &reading.step.lead.page);
    let share = |part: &dyn Fn(usize) -> f32| -> f32 {
        let asked = (0..query.terms.len()).filter(|&term| !query.terms[term].is_hint);
        asked.map(|term| weights.shares[term] * part(term)).sum()
    };
    let covered = share(&|term| reading.cover[term]);
    let off_page = share(&|term| 1.0 - reading.on_page[term]);
    let information = (covered * weights.information).ln_1p();
    let margin = reading.step.margin;
    //DUMP
    let only_points = page.layout().sentences[reading.chosen[0].0].form == Form::Pointer;
    let doubt = if only_points || page.stage() == Stage::Index { 0.5 } else { 1.0 };
    let odds = BASE
        + COVERED * covered
        + MARGIN * margin
        + OFF_PAGE * off_page
        + INFORMATION * information;
    doubt / (1.0 + (-odds).exp())
}
