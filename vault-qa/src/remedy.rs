//! The steps that this crate's errors, findings and warnings advise, for a caller to word.

use plaintext::Remedy;

/// Create the vault's entry files with [`Init`](crate::Init).
pub const INIT: Remedy = Remedy::new("vault-init", "initialise the vault");

/// Load a folder that has pages, or create a vault with [`Init`](crate::Init).
pub const NAME_FOLDER: Remedy =
    Remedy::new("vault-name-folder", "name another folder, or initialise a vault here");

/// Answer the waiting questions with [`QuestionNotes`](crate::QuestionNotes).
pub const ANSWER_PENDING: Remedy =
    Remedy::new("vault-answer-pending", "answer the pending questions");
