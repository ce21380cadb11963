//! Runs the Rust blocks of the manual as doctests.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!($path)]
        mod $name {}
    )*};
}

pages! {
    readme: "../README.md",
    agents: "../docs/agents.md",
    architecture: "../docs/architecture.md",
    cache: "../docs/cache.md",
    code_search: "../docs/code-search.md",
    embeddings: "../docs/embeddings.md",
    files: "../docs/files.md",
    knowledge_index: "../docs/knowledge-index.md",
    ownership_router: "../docs/ownership-router.md",
    pages: "../docs/pages.md",
    question_notes: "../docs/question-notes.md",
    scanning: "../docs/scanning.md",
    scope: "../docs/scope.md",
    task_context: "../docs/task-context.md",
    vault_qa: "../docs/vault-qa.md",
}
