//! Answering question notes.

mod answers;
mod audience;
mod batches;
mod properties;
mod secrets;
mod support;
mod writeback;
