//! The real binary, run on throwaway projects.

mod cache;
mod code;
mod general;
mod home;
mod hook;
mod hook_clients;
mod leaks;
mod manual;
mod mcp;
#[cfg(feature = "embeddings")]
mod model;
mod notes;
mod notes_add;
mod repos;
mod repos_scan;
mod sandbox;
mod scope;
mod setup;
mod setup_lifecycle;
mod task;
mod task_git;
mod task_hook;
mod task_parallel;
mod task_rebase;
mod vault_answer;
mod vault_ask;
mod vault_chat;
