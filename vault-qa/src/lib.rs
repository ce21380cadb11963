//! Answer questions from an Obsidian vault within a strict read and token budget.
