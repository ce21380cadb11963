//! Find the repo and team that own a question, endpoint, event or path.
