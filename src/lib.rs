//! Bearings for coding agents, from plain files, with no model and no server.
//!
//! | Question | Crate and feature |
//! |---|---|
//! | Where is this in the source? | `code-search` |
//! | What do we know about this? | `knowledge-index` |
//! | Who owns this? | `ownership-router` |
//! | What is the answer, in the fewest tokens? | `vault-qa` |
//! | Where was I? | `task-context` |
//!
//! Each is useful alone. This crate re-exports them, and its `tools` module offers them to a model.
//! Every feature is on by default, except `grammars`, which parses source and needs a C compiler, and
//! `embeddings`, which runs a local sentence model.

#[cfg(feature = "code-search")]
pub use code_search;
#[cfg(feature = "embeddings")]
pub use embeddings;
#[cfg(feature = "knowledge-index")]
pub use knowledge_index;
#[cfg(feature = "ownership-router")]
pub use ownership_router;
#[cfg(feature = "task-context")]
pub use task_context;
#[cfg(feature = "vault-qa")]
pub use vault_qa;

#[cfg(feature = "tools")]
pub use orienteer_tools as tools;

#[cfg(all(doctest, feature = "tools"))]
mod manual;
