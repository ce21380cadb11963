//! The `orienteer` command.

fn main() {}
