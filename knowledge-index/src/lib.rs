//! Find the Markdown notes that matter, by tag, alias and hint phrase.
