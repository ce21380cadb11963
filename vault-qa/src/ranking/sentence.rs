//! What a sentence's form and length say of it, before any question is asked.

use crate::pages::{Form, Sentence};

const PARAGRAPH_CARRY_OVER: f32 = 0.8;
const ITEM_CARRY_OVER: f32 = 0.6;
const ROW_CARRY_OVER: f32 = 0.2;
/// The bytes over which a nearby term loses half its worth.
const HALF_LIFE: f32 = 400.0;
/// A long sentence holds more terms by chance.
const LONG_SENTENCE: f32 = 0.1;
const CODE_PRIOR: f32 = 0.8;
const POINTER_PRIOR: f32 = 0.5;

/// How much of the sense of what precedes a sentence carries over to it.
pub(crate) fn carry_over(sentence: &Sentence) -> f32 {
    match sentence.block {
        _ if !sentence.starts_block => 1.0,
        _ if sentence.follows_gap => 0.0,
        Form::Heading => 0.0,
        Form::Item => ITEM_CARRY_OVER,
        Form::TableRow | Form::Field => ROW_CARRY_OVER,
        _ => PARAGRAPH_CARRY_OVER,
    }
}

/// How much of that is left at its end.
pub(super) fn decay(sentence: &Sentence) -> f32 {
    HALF_LIFE / (HALF_LIFE + sentence.range().len() as f32)
}

/// How likely text of its kind and length is to be an answer, up to 1.
pub(super) fn prior(sentence: &Sentence) -> f32 {
    let prior = match sentence.form {
        Form::Heading => 0.0,
        Form::Code | Form::TableHead | Form::Field => CODE_PRIOR,
        _ => context_weight(sentence),
    };
    prior / (1.0 + LONG_SENTENCE * sentence.range().len() as f32 / HALF_LIFE)
}

/// How much its words say of its neighbours.
pub(super) fn context_weight(sentence: &Sentence) -> f32 {
    if sentence.form == Form::Pointer { POINTER_PRIOR } else { 1.0 }
}
