//! Task, step and blocker state that survives parallel agents, crashes and merges.
