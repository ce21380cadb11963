use std::fmt;

use serde::Serialize;

use crate::{Warning, one_line};

/// Something that a health check found wrong, and how to put it right.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name for the kind of problem, such as `stale`.
    pub code: &'static str,
    /// The file, relative to its root; empty when no one file is at fault.
    pub path: String,
    /// The line, from 1, where one is known.
    pub line: Option<usize>,
    /// What is wrong. The wording may change between releases.
    pub message: String,
    /// What to do.
    pub remedy: String,
}

impl Finding {
    /// A finding about a whole file.
    pub fn new(
        code: &'static str,
        path: impl Into<String>,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self { code, path: path.into(), line: None, message: message.into(), remedy: remedy.into() }
    }

    /// Points the finding at a line, counted from 1.
    #[must_use]
    pub fn at_line(mut self, line: usize) -> Self {
        self.line = Some(line);
        self
    }

    /// An error that stopped a check. Our errors end in their remedy, after a semicolon.
    #[doc(hidden)]
    pub fn of_error(code: &'static str, path: &str, error: &dyn fmt::Display) -> Self {
        let text = error.to_string();
        let text =
            text.strip_prefix(path).map_or(&*text, |rest| rest.trim_start_matches([':', ' ']));
        Warning::new(code, path, text).into()
    }
}

impl From<Warning> for Finding {
    fn from(Warning { code, path, line, message }: Warning) -> Self {
        let (cause, remedy) = message.rsplit_once("; ").unwrap_or((&message, "correct the file"));
        Self { line, ..Self::new(code, path, cause, remedy) }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        crate::warning::write_place(f, &self.path, self.line)?;
        write!(f, "{}; {}", one_line(&self.message), one_line(&self.remedy))
    }
}
