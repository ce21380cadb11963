//! Answering question notes.

mod answers;
mod batches;
mod properties;
mod secrets;
mod support;
mod writeback;
