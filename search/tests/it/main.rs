//! The search layer, through its public names.

mod index;
mod ranking;
