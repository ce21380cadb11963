//! The retriever with a toy model, and with the real one where that has been fetched.

mod folders;
mod real;
mod retriever;
mod toy;
