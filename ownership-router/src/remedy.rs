//! The steps that this crate's errors, findings and warnings advise, for a caller to word.

use plaintext::Remedy;

/// Scan a workspace that has no registry yet.
pub const FIRST_SCAN: Remedy = Remedy::new("repos-first-scan", "scan the workspace first");

/// Scan the workspace again.
pub const SCAN: Remedy = Remedy::new("repos-scan", "scan the workspace again");

/// Correct a repo's context file, then scan again.
pub const EDIT_AND_SCAN: Remedy =
    Remedy::new("repos-edit-and-scan", "edit the context file, then scan again");

/// Learn from the tickets again.
pub const LEARN: Remedy = Remedy::new("repos-learn", "learn the tickets again");

/// Look a name up in [`Router::graph`](crate::Router::graph).
pub const SEE_GRAPH: Remedy = Remedy::new("repos-see-graph", "the graph shows what is registered");

/// Say which repo a tracker's label stands for, with [`ExportFormat::label`](crate::ExportFormat::label).
pub const MAP_LABELS: Remedy = Remedy::new("repos-map-labels", "map the labels to repos");

/// Name an export's columns in the [`ExportFormat`](crate::ExportFormat).
pub const NAME_COLUMNS: Remedy = Remedy::new("repos-name-columns", "name the columns to read");
