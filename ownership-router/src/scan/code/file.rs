use crate::scan::parse::tokens::Tokens;
use plaintext::kinds::Language;

/// One source file.
pub(super) struct File<'a> {
    pub(super) index: usize,
    /// In the workspace.
    pub(super) path: &'a str,
    /// In the repo.
    pub(super) relative: &'a str,
    pub(super) text: &'a str,
    pub(super) language: Language,
    pub(super) tokens: Tokens<'a>,
}

/// A file, or a function, variable or block in one, that routes can be added to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RouterId(pub(super) usize);
