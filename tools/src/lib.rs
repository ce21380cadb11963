//! Code search and the four engines as tools for a model, with no async runtime.
//!
//! A runtime lists the tools with their JSON Schemas and calls one by name:
//!
//! ```
//! use orienteer_tools::Toolbox;
//! use serde_json::json;
//!
//! let toolbox = Toolbox::open("../examples/pottery")?.read_only(true);
//! for tool in toolbox.definitions() {
//!     println!("{}: {}\n{}", tool.name, tool.description, tool.input_schema);
//! }
//! let reply = toolbox.call("route", json!({"question": "who handles POST /login?"}));
//! assert!(!reply.is_error && reply.text.contains("auth"));
//! # Ok::<(), orienteer_tools::Error>(())
//! ```
//!
//! Rust code can use the same tools with types, and no JSON:
//!
//! ```
//! use orienteer_tools::{FindNotes, Toolbox};
//!
//! let matches = Toolbox::open("../examples/pottery")?.run(FindNotes::new("payments"))?;
//! assert!(matches.total() > 0);
//! # Ok::<(), orienteer_tools::Error>(())
//! ```

mod brief;
mod cache;
mod call;
mod cap;
mod code;
mod coverage;
mod dispatch;
mod doctor;
mod error;
mod host;
mod impact;
mod instructions;
mod knowledge;
mod mentions;
mod notes;
mod remedies;
mod root;
mod route;
mod schema;
mod search;
mod settings;
mod structured;
mod task;
mod toolbox;
mod vault;
#[cfg(feature = "embeddings")]
mod vectors;

pub use brief::{Brief, Briefing, Section};
pub use code::{Code, Found};
pub use code_search::Git;
pub use coverage::{Coverage, Omission};
pub use dispatch::{Definition, Reply, Tool};
pub use doctor::{Checked, Checkup};
pub use error::{Error, Result};
pub use impact::{Affected, AffectedNote, Impact, Team};
pub use knowledge::{KnowledgeFinder, KnowledgeFolder, Remembered};
pub use mentions::Mentions;
pub use notes::{FindNotes, LoadNotes, Remember};
pub use plaintext::{
    Cache, CacheUsage, Disk, FileError, Finding, Progress, ReadOptions, Remedy, Store,
    TokenCounter, Warning, Wording,
};
pub use remedies::wording;
pub use root::{find_root, holds_home, is_project};
pub use route::{Route, Routed};
pub use search::{Search, Searched};
pub use settings::Settings;
pub use task::{ReadTask, TaskAction, TaskUpdated, TaskView, UpdateTask};
pub use toolbox::Toolbox;
pub use vault::{AskVault, Asked, WriteAnswer};
