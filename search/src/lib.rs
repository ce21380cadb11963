#![doc = include_str!("../README.md")]

pub mod index;
pub mod words;
