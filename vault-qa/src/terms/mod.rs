//! From text to terms: the one analysis that pages and questions share.

mod key;
mod literal;
mod matcher;
mod probe;

pub(crate) use key::{TitleKey, each_token, each_visible_word, key, keys_of, title_keys_of};
pub(crate) use literal::{Literal, each_literal};
pub(crate) use matcher::Matcher;
pub(crate) use probe::{Count, Fit, Hit, IN_LABEL, Probe};
