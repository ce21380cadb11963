//! The file reading and writing rules that the Orienteer crates share.
