//! Answering question notes.

mod answers;
mod batches;
mod properties;
mod support;
mod writeback;
